"""Shortest ways across a grid, through free cells. Of several, the one whose steps come first row by row is taken."""

from .model import Cell, RouteSearch, State, Thing


def way_between(state: State, start: Cell, end: Cell) -> list[Cell]:
    """The cells between two of one grid. There are none if there is no way."""
    if start.zone.cell_bits:
        return _way_by_bits(state, start, end)
    first, came_from = start.zone.cells[0].index, _kept_search(state, start, end)
    way: list[Cell] = []
    here = came_from[end.index - first]
    while here is not None and here is not start:
        way.append(here)
        here = came_from[here.index - first]
    way.reverse()
    return way


def _way_by_bits(state: State, start: Cell, end: Cell) -> list[Cell]:
    """Spreads out from the end a whole ring of cells at a time, and then walks back through the rings."""
    grid = start.zone
    free, row = grid.cell_bits & ~end.bit, grid.columns + 1
    for thing in state.contents[grid.index]:
        taken = state.cell_of[thing.index]
        free &= ~taken.bit if taken else -1
    rings: list[int] = []
    ring = end.bit
    while ring and not (beside := ring << 1 | ring >> 1 | ring << row | ring >> row) & start.bit:
        ring = beside & free
        free ^= ring
        rings.append(ring)
    way: list[Cell] = []
    here = start
    while rings and ring:
        ring = rings.pop()
        here = next((neighbour for neighbour in here.neighbours if neighbour.bit & ring), end)
        way.append(here)
    return way if start is not end else []


def _kept_search(state: State, start: Cell, end: Cell) -> list[Cell | None]:
    """The last search is kept. It stops at the end, unless rules turn out to ask for the ways from one cell to many."""
    grid, first = start.zone, start.zone.cells[0].index
    occupants, last = state.occupants[first : first + len(grid.cells)], grid.last_search
    goal: Cell | None = end
    if last is not None and last.start is start and last.occupants == occupants:
        if last.end is None or last.came_from[end.index - first] is not None:
            return last.came_from
        goal = None
    search = grid.last_search = RouteSearch(start, goal, occupants, _search(start, goal, occupants, first))
    return search.came_from


def _search(start: Cell, end: Cell | None, occupants: list[Thing | None], first: int) -> list[Cell | None]:
    """Breadth first. `first` is the index of the grid's first cell."""
    came_from: list[Cell | None] = [None] * len(occupants)
    came_from[start.index - first] = start
    frontier: list[Cell] = [start]
    for here in frontier:
        for neighbour in here.neighbours:
            place = neighbour.index - first
            if came_from[place] is None:
                came_from[place] = here
                if neighbour is end:
                    return came_from
                if occupants[place] is None:
                    frontier.append(neighbour)
    return came_from
