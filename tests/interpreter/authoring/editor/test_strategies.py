"""What an editor is told about a strategy's parameters and its base. A ‸ in a line is the cursor."""

import pytest

from rulebones.interpreter.authoring.editor.analysis import Analysis
from rulebones.interpreter.authoring.editor.completion import complete
from rulebones.interpreter.authoring.editor.cursor import declared_at, referent_at
from rulebones.interpreter.authoring.editor.signatures import signature

RULES = """game "G"
  players 1
card Gem
phase main
  ask first(players) for n in 1..3
strategy plus(favourite: name of Gem, most = 1)
  prefer n during main by most if favourite is "Opal"
"""


def cursor(tmp_path, lines):
    path, text = tmp_path.resolve() / "g.rules", RULES + lines
    *above, before = text.partition("‸")[0].split("\n")
    texts = {path: text.replace("‸", "")}
    return Analysis(path, texts), texts, path, len(above) + 1, len(before) + 1


@pytest.mark.parametrize(
    ("lines", "described", "declared_on"),
    [
        ('strategy s extends ‸plus("Opal")', "strategy plus(favourite: name of Gem, most = 1)", 6),
        ('strategy s extends plus("Opal", ‸most = 2)', "most: number", 6),
        ('strategy s(keen = true) extends plus("Opal")\n  prefer n during main by 1 if ‸keen', "keen: flag", 8),
        ('strategy ‸s(k = 1) extends plus("Opal", k)', "strategy s(k = 1) extends plus", 8),
    ],
)
def test_hover_and_definition(tmp_path, lines, described, declared_on):
    analysis, texts, path, line, column = cursor(tmp_path, lines)
    referent = referent_at(analysis, path, texts[path].split("\n")[line - 1], line, column)
    assert (signature(referent), declared_at(referent).line) == (described, declared_on)


@pytest.mark.parametrize(
    ("lines", "offered"),
    [
        ("strategy s ‸", "extends"),
        ("strategy s extends ‸", "plus"),
        ("strategy s(keen = 1)\n  prefer n during main by ‸", "keen"),
    ],
)
def test_completion(tmp_path, lines, offered):
    assert offered in [each.label for each in complete(*cursor(tmp_path, lines))]
