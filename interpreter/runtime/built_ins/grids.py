"""The built-in functions about grids: cells, and the ways between them."""

from collections.abc import Sequence

from .. import limits
from ..errors import UnlocatedError, too_long
from ..meter import charge, charge_for_cache
from ..model import Cell, RouteSearch, State, Zone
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
    # Rules ask for the ways from one cell to many, so the last search is kept.
    occupants, search = state.occupants[grid.cells[0].index : grid.cells[-1].index + 1], grid.last_search
    if search is None or search.start is not start or search.occupants != occupants:
        search = grid.last_search = RouteSearch(start, occupants, _search(state, start))
    way: list[Cell] = []
    here = search.came_from.get(end, start)
    while here is not start:
        way.append(here)
        here = search.came_from[here]
    return tuple(way[::-1])


def _search(state: State, start: Cell) -> dict[Cell, Cell]:
    """Breadth first. Gives each cell that can be reached with the one before it on the way."""
    came_from, frontier = {start: start}, [start]
    for here in frontier:
        for neighbour in here.neighbours:
            if neighbour not in came_from:
                came_from[neighbour] = here
                if state.occupants[neighbour.index] is None:
                    frontier.append(neighbour)
    return came_from


@built_in("lines(grid, length)", Takes.GRID, Takes.NUMBER, gives=Gives.LINES, order=Order.IGNORED)
def lines(state: State, grid: Zone, length: int) -> Sequence[Sequence[Cell]]:
    """Every straight or diagonal run of so many cells."""
    found = grid.lines.get(length)
    if found is None:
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
        if len(grid.lines) > _MOST_LENGTHS_KEPT:
            grid.lines.clear()
        found = tuple(tuple(grid.cells[place + step * stride] for step in range(length)) for place, stride in runs)
        grid.lines[length] = found
    return found
