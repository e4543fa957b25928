"""What an editor is told about a face. A ‸ in a line is the cursor."""

import pytest

from rulebones.interpreter.authoring.editor.completion import complete
from rulebones.interpreter.authoring.editor.cursor import referent_at
from rulebones.interpreter.authoring.editor.signatures import signature

from .test_strategies import cursor

RING = "card Ring\n  has carats = 9\n"


def offered(tmp_path, lines):
    return [each.label for each in complete(*cursor(tmp_path, RING + lines))]


@pytest.mark.parametrize(
    ("lines", "word"),
    [
        ("  ‸", "face"),
        ("  face\n    ‸", "corner"),
        ("  face\n    if carats > 9\n      ‸", "picture"),
        ("  face\n    corner ‸", "carats"),
        ("  face\n    corner 1\nreplace face ‸", "Ring"),
    ],
)
def test_completion(tmp_path, lines, word):
    assert word in offered(tmp_path, lines)


def test_a_faces_lines_are_not_offered_elsewhere(tmp_path):
    words = offered(tmp_path, "  face\n    corner 1\n  when main\n    ‸")
    assert "say" in words and "corner" not in words


def test_hover(tmp_path):
    analysis, texts, path, line, column = cursor(tmp_path, RING + "  face\n    corner ‸carats")
    assert "carats: number" in signature(referent_at(analysis, path, texts[path].split("\n")[line - 1], line, column))
