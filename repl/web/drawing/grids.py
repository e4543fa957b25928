"""Where the cells of a grid lie."""

from typing import NamedTuple

from ....interpreter.session.records.boards import GridPanel, ItemView

_LONG = 2 / 3**0.5
"""A hex's length from corner to corner, if it is 1 from side to side."""
_LONGEST_MARK = 2


class CellPlace(NamedTuple):
    name: str
    left: float
    top: float
    item: ItemView | None


class GridLayout(NamedTuple):
    """Lengths are in widths of a square cell."""

    cells: list[CellPlace]
    outline: str
    """`square`, or `hex-pointed` or `hex-flat` by the top of the hex."""
    cell_width: float
    cell_height: float
    width: float
    height: float
    is_wordy: bool
    """Whether it has pieces that need more room than a mark such as X."""


def grid_layout(panel: GridPanel) -> GridLayout:
    items = {(each.row, each.column): each.item for each in panel.occupants}
    cells = [
        CellPlace(
            f"{panel.columns[column - 1]}{row}", *_corner(panel.shape, row - 1, column - 1), items.get((row, column))
        )
        for row, (first, last) in enumerate(panel.spans, 1)
        for column in range(first, last + 1)
    ]
    margin = min(cell.left for cell in cells)
    cells = [cell._replace(left=cell.left - margin) for cell in cells]
    outline = {"square": "square", "staggered columns": "hex-flat"}.get(panel.shape, "hex-pointed")
    wide, high = _LONG if outline == "hex-flat" else 1, _LONG if outline == "hex-pointed" else 1
    width, height = max(cell.left for cell in cells) + wide, max(cell.top for cell in cells) + high
    return GridLayout(cells, outline, wide, high, width, height, not all(map(is_mark, items.values())))


def is_mark(item: ItemView) -> bool:
    return len(item.texts) == 1 and len(item.texts[0]) <= _LONGEST_MARK


def _corner(shape: str, row: int, column: int) -> tuple[float, float]:
    if shape == "square":
        return column, row
    if shape == "staggered columns":
        return column * _LONG * 0.75, row + column % 2 / 2
    return column + (row % 2 if shape == "staggered rows" else row) / 2, row * _LONG * 0.75
