"""The story, styled by what each line is."""

from collections.abc import Iterable

from rich.text import Text

from ....interpreter.session.records.views import StoryLine
from .layout import styled
from .panels import faces

_STYLES = {"choice": "bold", "secret": "bold", "move": "dim", "edit": "magenta", "end": "bold green", "mark": "red"}
_UNINDENTED = ("choice", "secret", "edit", "end", "mark")


def news(lines: Iterable[StoryLine]) -> list[Text]:
    return [Text("" if line.sort in _UNINDENTED else "  ") + _styled(line) for line in lines]


def _styled(line: StoryLine) -> Text:
    if line.sort == "roll":
        return styled(f"{line.text}: ") + Text(" ").join(faces(line.items))
    return styled(f"{line.text}: {', '.join(line.items)}" if line.items else line.text, _STYLES.get(line.sort, ""))
