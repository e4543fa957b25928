"""A grid of hexes. Its columns slant or zigzag, so each empty hex shows its own name."""

from collections import defaultdict

from rich.text import Text

from ....interpreter.session.records.boards import GridPanel
from .grids import MOST_ROWS, cell_lines, nicknamed
from .layout import centred, clipped, flow, run_of, shortened, styled
from .panels import title_of

Cells = dict[tuple[int, int], list[Text]]
"""The lines of text in each cell, by its row and column."""


class _Canvas:
    """Pieces of text, each at a line and a column of the screen."""

    def __init__(self) -> None:
        self._pieces: dict[int, dict[int, Text]] = defaultdict(dict)

    def put(self, line: int, at: int, text: Text | str) -> None:
        self._pieces[line][at] = styled(text, "dim") if isinstance(text, str) else text

    def lines(self) -> list[Text]:
        margin = min(min(pieces) for pieces in self._pieces.values())
        drawn = []
        for _, pieces in sorted(self._pieces.items()):
            drawn.append(line := Text())
            for at, text in sorted(pieces.items()):
                line.append(" " * (at - margin - line.cell_len)).append_text(text)
        return drawn


def hex_grid(panel: GridPanel, width: int, ruled: bool, tall: bool = False) -> list[Text]:
    """Draws hexes as wide as their texts if there is room. A `tall` one has a line for each caption."""
    items = {(each.row, each.column): each.item for each in panel.occupants}
    cells = {
        (row, column): cell_lines(items.get((row, column)))[: None if tall else 1]
        for row, (first, last) in enumerate(panel.spans[:MOST_ROWS], 1)
        for column in range(first, min(last, first + width) + 1)
    }
    widest = max(text.cell_len for texts in cells.values() for text in texts)
    size = min(max(3, widest), width) | 1  # an odd width, so that half a hex and its wall is a whole number
    while _span(panel, cells, size) > width and size > 1:
        size -= 2
    cells, canvas = _fitted(panel, cells, size), _Canvas()
    if panel.shape == "staggered columns":
        _draw_flat_topped(canvas, panel, cells, size)
    else:
        _draw_pointed(canvas, panel, cells, size, ruled and size > 1)
    lines = canvas.lines()
    if panel.rows > MOST_ROWS or any(line.cell_len > width for line in lines):
        lines.append(styled(f"… of {panel.rows} by {len(panel.columns)}", "dim"))
    return [clipped(line, width) for line in (flow([title_of(panel)], width) if panel.title else []) + lines]


def _half_steps(panel: GridPanel, row: int, column: int) -> int:
    """How far across a cell lies, in halves of a hex."""
    return 2 * column + {"staggered rows": (row - 1) % 2, "staggered columns": 0}.get(panel.shape, row - 1)


def _span(panel: GridPanel, cells: Cells, size: int) -> int:
    steps = [_half_steps(panel, *place) for place in cells]
    return (max(steps) - min(steps) + 2) * (size + 1) // 2 + max(map(len, _row_names(panel, cells).values())) + 2


def _row_names(panel: GridPanel, cells: Cells) -> dict[int, str]:
    """The first and the last cell of each row, from which a player can count along a row that is full."""
    spans = {row: panel.spans[row - 1] for row, _ in cells}
    return {row: run_of(*(f"{panel.columns[end - 1]}{row}" for end in ends)) for row, ends in spans.items()}


def _vacant(panel: GridPanel, row: int, column: int, size: int) -> Text:
    """As much of an empty cell's name as fits. It is in lower case, so that it does not look like a piece."""
    letter = panel.columns[column - 1].lower()
    return styled(next(text for text in (f"{letter}{row}", letter, "·") if len(text) <= size), "dim")


def _fitted(panel: GridPanel, cells: Cells, size: int) -> Cells:
    """Gives every cell the same width and height."""
    height = max(map(len, cells.values()))
    (firsts,) = nicknamed([[texts[0] for texts in cells.values()]], size)
    fitted = {}
    for (place, texts), first in zip(cells.items(), firsts, strict=True):
        top = shortened(first, size) if first else _vacant(panel, *place, size)
        lines = [top, *texts[1:], *[Text()] * (height - len(texts))]
        fitted[place] = [centred(line, size) for line in lines]
    return fitted


def _draw_pointed(canvas: _Canvas, panel: GridPanel, cells: Cells, size: int, ruled: bool) -> None:
    half, pitch = (size + 1) // 2, max(map(len, cells.values())) + ruled
    for (row, column), texts in cells.items():
        left, top = _half_steps(panel, row, column) * half, row * pitch
        for line, text in enumerate(texts, top):
            canvas.put(line, left + 1, text)
            for at in (left, left + 2 * half) if ruled else ():
                canvas.put(line, at, "│")
        for line, edges in ((top - 1, "/\\"), (top + pitch - 1, "\\/")) if ruled else ():
            canvas.put(line, left + half // 2, edges[0])
            canvas.put(line, left + half + half // 2, edges[1])
    names = _row_names(panel, cells)
    margin = min(_half_steps(panel, *place) for place in cells) * half - max(map(len, names.values())) - 1
    for row, name in names.items():
        canvas.put(row * pitch, margin, name)


def _draw_flat_topped(canvas: _Canvas, panel: GridPanel, cells: Cells, size: int) -> None:
    half = max(map(len, cells.values())) // 2 + 1
    for (row, column), texts in cells.items():
        left, top = column * (size + 1), (2 * row + (column - 1) % 2) * half
        for line in range(2 * half):
            canvas.put(top + line, left, "/" if line < half else "\\")
            canvas.put(top + line, left + size + 1, "\\" if line < half else "/")
        for line, text in enumerate(texts, top):
            canvas.put(line, left + 1, text)
        for line in top - 1, top + 2 * half - 1:
            canvas.put(line, left + 1, "_" * size)
        if column == 1:
            canvas.put(top, left - len(str(row)) - 1, str(row))
        if row == 1:
            canvas.put(2 * half - 2, left + 1, centred(styled(panel.columns[column - 1], "dim"), size))
