"""The built-in functions that only a grid has: its cells and its straight lines."""

from collections.abc import Sequence

from .. import limits
from ..errors import UnlocatedError, present, too_long
from ..grid_shapes import cell_at, stepped
from ..meter import charge_for_cache
from ..model import Cell, State, Zone
from .declaring import Gives, Order, Takes, built_in

_DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))
_HEX_DIRECTIONS = ((0, 1), (1, 0), (1, -1))
_MOST_LENGTHS_KEPT = 8


@built_in("cells(grid)", Takes.GRID, gives=Gives.PLACES, order=Order.IGNORED, distinct=True)
def cells(grid: Zone) -> Sequence[Cell]:
    """Every cell, row by row."""
    if not grid.cells:
        raise UnlocatedError(f"'{grid.plan.name}' is not a grid")
    return grid.cells


@built_in("cell(grid, row, column)", Takes.GRID, Takes.NUMBER, Takes.NUMBER, gives=Gives.CELL, order=Order.IGNORED)
def cell(grid: Zone, row: int, column: int) -> Cell | None:
    """That cell, or none off the edge. A name that is written out will do too, as in cell(grid, "D1")."""
    found = cell_at(grid, row, column)
    if found is None and not grid.cells and column > 0:
        raise UnlocatedError(f"'{grid.plan.name}' is not a grid")
    return found


@built_in("lines(grid, length)", Takes.GRID, Takes.NUMBER, gives=Gives.LINES, order=Order.IGNORED)
def lines(state: State, grid: Zone, length: int) -> Sequence[Sequence[Cell]]:
    """Every straight run of so many cells. On a square grid, that includes the diagonals."""
    found = grid.lines.get(length)
    return _new_lines(state, grid, length) if found is None else found


def _new_lines(state: State, grid: Zone, length: int) -> Sequence[Sequence[Cell]]:
    every = _HEX_DIRECTIONS if grid.has_hexes else _DIRECTIONS
    directions = every if length > 1 else every[:1] if length == 1 else ()
    charge_for_cache(state, len(cells(grid)))
    runs = [
        (start, down, across)
        for start in grid.cells
        for down, across in directions
        if stepped(start, down * (length - 1), across * (length - 1))
    ]
    if len(runs) * length > limits.ITEMS:
        too_long()
    charge_for_cache(state, len(runs) * length)
    found = tuple(
        tuple(present(stepped(start, down * step, across * step)) for step in range(length))
        for start, down, across in runs
    )
    grid.lines = {} if len(grid.lines) > _MOST_LENGTHS_KEPT else grid.lines.copy()
    grid.lines[length] = found
    return found
