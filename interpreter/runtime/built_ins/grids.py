"""The built-in functions about grids: cells, and the ways between them."""

from collections.abc import Sequence

from .. import limits
from ..errors import UnlocatedError, too_long
from ..meter import charge, charge_for_cache
from ..model import Cell, State, Zone
from ..routes import way_between
from .declaring import Gives, Order, Takes, built_in

_DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))
_MOST_LENGTHS_KEPT = 8


@built_in("cells(grid)", Takes.GRID, gives=Gives.CELLS, order=Order.IGNORED, distinct=True)
def cells(grid: Zone) -> Sequence[Cell]:
    """Every cell, row by row."""
    if not grid.cells:
        raise UnlocatedError(f"'{grid.plan.name}' is not a grid")
    return grid.cells


@built_in("cell(grid, row, column)", Takes.GRID, Takes.NUMBER, Takes.NUMBER, gives=Gives.CELL, order=Order.IGNORED)
def cell(grid: Zone, row: int, column: int) -> Cell | None:
    """That cell, or none off the edge."""
    place = (row - 1) * grid.columns + column - 1
    return grid.cells[place] if 0 <= place < len(cells(grid)) and 1 <= column <= grid.columns else None


@built_in("neighbours(cell)", Takes.CELL, gives=Gives.CELLS, distinct=True)
def neighbours(here: Cell) -> Sequence[Cell]:
    """The cells above, left, right and below."""
    return here.neighbours


@built_in("distance(cell, cell)", Takes.CELL, Takes.CELL, gives=Gives.NUMBER)
def distance(start: Cell, end: Cell) -> int:
    """The orthogonal steps between two cells, whatever stands in the way."""
    return abs(start.row - end.row) + abs(start.column - end.column)


@built_in("route(cell, cell)", Takes.CELL, Takes.CELL, gives=Gives.CELLS)
def route(state: State, start: Cell, end: Cell) -> Sequence[Cell]:
    """The free cells on a shortest way between two cells, without the ends.

    Of several shortest ways, it takes the one whose steps come first row by row.
    """
    grid = start.zone
    if grid is not end.zone:
        return ()
    charge(state, len(grid.cells))
    return tuple(way_between(state, start, end))


@built_in("lines(grid, length)", Takes.GRID, Takes.NUMBER, gives=Gives.LINES, order=Order.IGNORED)
def lines(state: State, grid: Zone, length: int) -> Sequence[Sequence[Cell]]:
    """Every straight or diagonal run of so many cells."""
    found = grid.lines.get(length)
    return _new_lines(state, grid, length) if found is None else found


def _new_lines(state: State, grid: Zone, length: int) -> Sequence[Sequence[Cell]]:
    directions = _DIRECTIONS if length > 1 else _DIRECTIONS[:1] if length == 1 else ()
    charge_for_cache(state, len(cells(grid)))
    runs = [
        (place, down * grid.columns + across)
        for place, start in enumerate(grid.cells)
        for down, across in directions
        if cell(grid, start.row + down * (length - 1), start.column + across * (length - 1))
    ]
    if len(runs) * length > limits.ITEMS:
        too_long()
    charge_for_cache(state, len(runs) * length)
    found = tuple(tuple(grid.cells[place + step * stride] for step in range(length)) for place, stride in runs)
    grid.lines = {} if len(grid.lines) > _MOST_LENGTHS_KEPT else grid.lines.copy()
    grid.lines[length] = found
    return found
