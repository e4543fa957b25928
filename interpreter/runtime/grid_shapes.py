"""Where the cells of square and hex grids lie, and which of them touch.

Hexes are measured along two **axes**, down and across, which are the rows and columns of a rhombus. A hexagon is a
rhombus without two of its corners. On a staggered grid one axis slants, and so gains one on every second row or column.
"""

from typing import Final

from .errors import UnlocatedError
from .model import SET_BITS, Cell, GridSize, Zone, ZonePlan
from .subset import inlined

_HEX_STEPS: Final = ((-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0))


def count_cells(plan: ZonePlan, size: GridSize) -> int:
    """A hexagon's `size` has the length of its side as both numbers."""
    if size.rows < 1 or size.columns < 1:
        written = f"{size.rows} per side" if plan.shape == "hexagon" else f"{size.rows} by {size.columns}"
        raise UnlocatedError(f"a grid of {written} has no cells", span=plan.span)
    return 3 * size.rows * (size.rows - 1) + 1 if plan.shape == "hexagon" else size.rows * size.columns


def lay_cells(zone: Zone, size: GridSize, first_index: int) -> None:
    if zone.plan.shape == "square":
        _lay_squares(zone, size.rows, size.columns, first_index)
    elif zone.plan.shape == "hexagon":
        _lay_hexes(zone, 2 * size.rows - 1, 2 * size.rows - 1, size.rows - 1, first_index)
    else:
        _lay_hexes(zone, size.rows, size.columns, 0, first_index)


def _lay_squares(zone: Zone, rows: int, columns: int, first_index: int) -> None:
    cells = [
        Cell(zone, place // columns + 1, place % columns + 1, first_index + place) for place in range(rows * columns)
    ]
    zone.columns, zone.cells = columns, tuple(cells)
    zone.lattice = zone.cells
    for place, cell in enumerate(cells):
        steps = (-columns, cell.row > 1), (-1, cell.column > 1), (1, cell.column < columns), (columns, cell.row < rows)
        cell.neighbours = tuple([cells[place + step] for step, is_inside in steps if is_inside])
        if (rows + 1) * (columns + 1) <= SET_BITS:
            cell.bit = 1 << place + cell.row - 1
            zone.cell_bits |= cell.bit


def _lay_hexes(zone: Zone, rows: int, columns: int, corner: int, first_index: int) -> None:
    """`corner` is how many cells are missing from the start of the first row, and from the end of the last."""
    cells: list[Cell] = []
    lattice: list[Cell | None] = []
    for row in range(1, rows + 1):
        for column in range(1, columns + 1):
            if corner + 2 <= row + column <= rows + columns - corner:
                cells.append(Cell(zone, row, column, first_index + len(cells)))
                lattice.append(cells[-1])
            else:
                lattice.append(None)
    zone.columns, zone.cells, zone.lattice, zone.has_hexes = columns, tuple(cells), tuple(lattice), True
    for cell in cells:
        around = [stepped(cell, down, across) for down, across in _HEX_STEPS]
        cell.neighbours = tuple(sorted([each for each in around if each is not None], key=lambda each: each.index))


@inlined
def cell_at(grid: Zone, row: int, column: int) -> Cell | None:
    place = (row - 1) * grid.columns + column - 1
    return grid.lattice[place] if 0 <= place < len(grid.lattice) and 1 <= column <= grid.columns else None


def stepped(start: Cell, down: int, across: int) -> Cell | None:
    """The cell that is so far along each axis from another, if the grid has one there."""
    grid, row, column = start.zone, start.row + down, start.column + across
    return cell_at(
        grid,
        row + _row_gain(grid, column) - _row_gain(grid, start.column),
        column + _column_gain(grid, row) - _column_gain(grid, start.row),
    )


def hex_distance(start: Cell, end: Cell) -> int:
    grid = start.zone
    down = end.row - start.row - _row_gain(grid, end.column) + _row_gain(grid, start.column)
    across = end.column - start.column - _column_gain(grid, end.row) + _column_gain(grid, start.row)
    return (abs(down) + abs(across) + abs(down + across)) >> 1


@inlined
def _row_gain(grid: Zone, column: int) -> int:
    return (column - 1) >> 1 if grid.plan.shape == "staggered columns" else 0


@inlined
def _column_gain(grid: Zone, row: int) -> int:
    return (row - 1) >> 1 if grid.plan.shape == "staggered rows" else 0
