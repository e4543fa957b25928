"""A panel with several captions for each item, as rows and columns."""

from collections.abc import Sequence

from rich.text import Text

from .layout import clipped, flow, words

_NARROWEST_LAST = 12


def table(rows: Sequence[Sequence[Text]], width: int, whole: bool) -> list[Text]:
    """Draws rows in columns, leaving out empty columns. The last one is wrapped if `whole`, and otherwise clipped."""
    cells, sizes = _used_columns(rows)
    if not sizes:
        return []
    if not _can_align(sizes, width):
        return [line for row in cells for line in _folded(_unaligned(row), width, 0, whole)]
    start = _span(sizes) - sizes[-1]
    lines: list[Text] = []
    for *fixed, last in cells:
        lead = Text().join(clipped(cell, size, pad=True) + " " for cell, size in zip(fixed, sizes, strict=False))
        first, *rest = _folded(last, width, start, whole)
        lines += [lead + first, *rest]
    return lines


def fits(rows: Sequence[Sequence[Text]], width: int) -> bool:
    """Whether each row takes one line. This is much quicker than drawing the table to see."""
    cells, sizes = _used_columns(rows)
    if sizes and not _can_align(sizes, width):
        return all(_unaligned(row).cell_len <= width for row in cells)
    return _span(sizes) <= width


def spaced(rows: Sequence[Sequence[Text]], width: int) -> Sequence[Sequence[Text]]:
    """The rows with a wider gap between their columns, if each still takes one line."""
    cells, sizes = _used_columns(rows)
    if _span(sizes) + len(sizes) - 1 > width:
        return rows
    return [[*(cell + " " for cell in row[:-1]), *row[-1:]] for row in cells]


def _used_columns(rows: Sequence[Sequence[Text]]) -> tuple[list[list[Text]], list[int]]:
    """The rows without their empty columns, and the widths of the others."""
    used = [place for place in range(max(map(len, rows))) if any(row[place:][:1] and row[place] for row in rows)]
    cells = [[row[place] if place < len(row) else Text() for place in used] for row in rows]
    return cells, [max(row[place].cell_len for row in cells) for place in range(len(used))]


def _span(sizes: Sequence[int]) -> int:
    return sum(sizes) + len(sizes) - 1


def _can_align(sizes: Sequence[int], width: int) -> bool:
    return _span([*sizes[:-1], min(sizes[-1], _NARROWEST_LAST)]) <= width


def _unaligned(row: Sequence[Text]) -> Text:
    return Text(" ").join(filter(None, row))


def _folded(text: Text, width: int, start: int, whole: bool) -> list[Text]:
    """Wraps text that starts at column `start`. Later lines are indented to match, if that leaves them enough room."""
    if not whole or start + text.cell_len <= width:
        return [clipped(text, width - start)]
    pieces = words(text, width - max(start, 2))
    first = flow(pieces, width - start)[0]
    indent = max(2, start) if start <= width // 2 or text.cell_len - first.cell_len <= width - start else 4
    rest = flow(words(text[len(first) :], width - indent), width - indent)
    return [first, *(Text(" " * indent) + line for line in rest if line)]
