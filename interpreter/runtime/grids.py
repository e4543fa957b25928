"""Cells and the ways between them."""

from . import limits
from .errors import Fault, charge, too_long
from .state import State
from .things import Cell, Zone

_STEPS = ((-1, 0), (0, -1), (0, 1), (1, 0))
_DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


def lay_cells(zone: Zone, rows: int, columns: int, first_slot: int) -> None:
    zone.columns = columns
    zone.cells = tuple(
        Cell(zone, place // columns + 1, place % columns + 1, first_slot + place) for place in range(rows * columns)
    )
    for here in zone.cells:
        around = (cell(zone, here.row + down, here.column + across) for down, across in _STEPS)
        here.neighbours = tuple(filter(None, around))


def cells(zone: Zone) -> tuple[Cell, ...]:
    if not zone.cells:
        raise Fault(f"'{zone.plan.name}' is not a grid")
    return zone.cells


def cell(zone: Zone, row: int, column: int) -> Cell | None:
    place = (row - 1) * zone.columns + column - 1
    return zone.cells[place] if 0 <= place < len(cells(zone)) and 1 <= column <= zone.columns else None


def route(state: State, start: Cell, end: Cell) -> tuple[Cell, ...]:
    """Of several shortest ways, the one whose steps come first row by row."""
    zone = start.zone
    if zone is not end.zone:
        return ()
    charge(state, len(zone.cells))
    # Rules ask for the ways from one cell to many, so the last search is kept.
    position = (start, state.values[zone.cells[0].slot : zone.cells[-1].slot + 1])
    searched, came_from = zone.last_search
    if searched != position:
        came_from = _search(state, start)
        zone.last_search = position, came_from
    way = []
    here = came_from.get(end, start)
    while here is not start:
        way.append(here)
        here = came_from[here]
    return tuple(way[::-1])


def _search(state: State, start: Cell) -> dict[Cell, Cell]:
    values, came_from, frontier = state.values, {start: start}, [start]
    for here in frontier:
        for neighbour in here.neighbours:
            if neighbour not in came_from:
                came_from[neighbour] = here
                if values[neighbour.slot] is None:
                    frontier.append(neighbour)
    return came_from


def lines(state: State, zone: Zone, length: int) -> tuple[tuple[Cell, ...], ...]:
    if length not in zone.lines:
        directions = _DIRECTIONS if length > 1 else _DIRECTIONS[:length] if length == 1 else ()
        charge(state, len(cells(zone)))
        runs = [
            (start, down, across)
            for start in zone.cells
            for down, across in directions
            if cell(zone, start.row + down * (length - 1), start.column + across * (length - 1))
        ]
        if len(runs) * length > limits.ITEMS:
            too_long()
        charge(state, len(runs) * length)
        if len(zone.lines) > 8:
            zone.lines.clear()
        zone.lines[length] = tuple(
            tuple(zone.cells[_place(start) + step * (down * zone.columns + across)] for step in range(length))
            for start, down, across in runs
        )
    return zone.lines[length]


def _place(here: Cell) -> int:
    return (here.row - 1) * here.zone.columns + here.column - 1
