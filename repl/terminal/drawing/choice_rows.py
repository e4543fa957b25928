"""Numbered choices in rows: in columns, under the words that they share, or each beside its note."""

from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from .layout import clipped, columns, flow, folded_over, hanging, styled
from .tables import table

_FEW = 8
_NOTE = "italic"


class MenuItem(NamedTuple):
    number: Text
    label: str
    action: str
    note: str = ""

    def text(self) -> Text:
        return self.number + styled(self.label)


def plain_layouts(items: Sequence[MenuItem], width: int) -> Iterator[list[Text]]:
    """The ways to lay out choices without their notes, the roomiest first."""
    actions = [list(run) for _, run in groupby(items, lambda item: item.action)]
    yield _in_columns(actions if len(items) > _FEW else [items], width)
    yield [line for group in _rows(actions, 3) for line in _by_stem(group, width)]
    yield flow(map(MenuItem.text, items), width, "  ")


def noted_layouts(items: Sequence[MenuItem], width: int, column: int) -> list[list[Text]]:
    """One action's choices with their notes, the roomiest first. Where each has a row, its note is at `column`."""
    if len(items) > 1 and len({item.note for item in items}) == 1:
        return [_with_shared_note(_by_stem(items, width), items[0].note, width)]
    if len(items) > 1 and all(item.text().cell_len + cell_len(item.note) <= width // 3 for item in items):
        inline = [item._replace(label=f"{item.label} ({item.note})") if item.note else item for item in items]
        return [_by_stem(inline, width)]
    return [[line for item in items for line in _beside_note(item, width, at)] for at in (column, 0)]


def _beside_note(item: MenuItem, width: int, column: int) -> list[Text]:
    label, note = item.text(), styled(item.note, _NOTE)
    if label.cell_len > width * 2 // 3:
        return folded_over(label, width) + (_under(note, width) if note else [])
    return table([[clipped(label, max(column, label.cell_len) + 1, pad=True), note]], width, whole=True)


def _under(note: Text, width: int) -> list[Text]:
    return table([[Text("   "), note]], width, whole=True)


def _with_shared_note(lines: list[Text], text: str, width: int) -> list[Text]:
    note = styled(text, _NOTE)
    if lines[-1].cell_len + 2 + note.cell_len <= width:
        return [*lines[:-1], lines[-1] + "  " + note]
    return lines + _under(note, width)


def _rows(actions: Sequence[Sequence[MenuItem]], fewest: int) -> Iterator[Sequence[MenuItem]]:
    """Groups choices into rows. An action with at least `fewest` choices gets its own, and the others share."""
    for small, run in groupby(actions, key=lambda group: len(group) < fewest):
        alike = list(run)
        yield from [[item for group in alike for item in group]] if small else alike


def _in_columns(actions: Sequence[Sequence[MenuItem]], width: int) -> list[Text]:
    lines: list[Text] = []
    for group in _rows(actions, 2):
        texts = [*map(MenuItem.text, group)]
        if any(text.cell_len > width for text in texts):
            lines += (line for text in texts for line in folded_over(text, width))
        else:
            in_a_row = flow(texts, width, "   ")
            lines += in_a_row if len(in_a_row) == 1 else columns(texts, width)
    return lines


def _by_stem(items: Sequence[MenuItem], width: int) -> list[Text]:
    """Lays choices out with the words that start all of their labels written only once."""
    places = zip(*(item.label.split(" ")[:-1] for item in items), strict=False)
    stem = " ".join(words[0] for words in takewhile(lambda words: len(set(words)) == 1, places))
    title = styled(stem + "…", "bold")
    # A label cut down to a bare number would look like a choice's number.
    numbered = any(item.label[len(stem) + 1 :].isdecimal() for item in items)
    if not stem or len(items) < 2 or title.cell_len > width // 3 or numbered:
        return flow(map(MenuItem.text, items), width, "  ")
    rests = (item._replace(label=item.label[len(stem) + 1 :]).text() for item in items)
    return hanging(title, flow(rests, width - title.cell_len - 1, "  "), title.cell_len + 1)
