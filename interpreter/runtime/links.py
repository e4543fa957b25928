"""Breadth-first searches along the links of a board, which is a grid or a map.

They work on positions: a cell's in `zone.cells`, or a place's in `zone.places`. A search keeps a list with one number
for each position. That is `_CLOSED` if the search may not go there, `_OPEN` until it does, and then the steps it took.
"""

from collections.abc import Sequence
from typing import Final, TypeAlias

from .errors import UnlocatedError, present
from .meter import charge, charge_for_cache
from .model import Cell, State, Thing, Zone
from .subset import inlined
from .texts import with_article

Place: TypeAlias = Cell | Thing

_OPEN: Final = -1
_CLOSED: Final = -2
_NOWHERE: Final = -1
_LARGEST_CACHED: Final = 500
"""The most places that a map can have if its distances are to be kept, since they grow as the square of that."""


def lay_map(zone: Zone, places: Sequence[Thing]) -> None:
    zone.places = tuple(places)
    zone.neighbours = tuple([tuple([places[other] for other in linked]) for linked in zone.links])


@inlined
def map_of(state: State, place: Thing) -> Zone:
    zone = state.where[place.index]
    if zone is None or not zone.places:
        raise UnlocatedError(f"this needs a place, and was given {with_article(place.kind.name)} that is on no map")
    return zone


@inlined
def position_on(board: Zone, place: Place) -> int:
    return place.index - board.cells[0].index if isinstance(place, Cell) else place.id - board.places[0].id


def distance(state: State, start: Place, end: Place, through: Sequence[Place | None] | None) -> int | None:
    board = _board_of(state, start)
    if board is not _board_of(state, end):
        return None
    origin = position_on(board, start)
    found = _steps_to(state, board, position_on(board, end), origin, through)[origin]
    return found if found >= 0 else None


def route(state: State, start: Place, end: Place, through: Sequence[Place | None] | None) -> Sequence[Place]:
    board = _board_of(state, start)
    if board is not _board_of(state, end):
        return ()
    here = position_on(board, start)
    steps = _steps_to(state, board, position_on(board, end), here, through)
    way: list[int] = []
    while steps[here] > 1:
        charge(state, 1 + (len(board.links[here]) >> 2))
        nearer = steps[here] - 1
        here = next((other for other in board.links[here] if steps[other] == nearer), here)
        way.append(here)
    return _places_at(board, way)


def group(state: State, start: Place, among: Sequence[Place | None]) -> Sequence[Place]:
    board = _board_of(state, start)
    steps = _opened(state, board, among)
    return _places_at(board, _spread(state, board, steps, position_on(board, start), _NOWHERE))


def groups(state: State, among: Sequence[Place | None]) -> Sequence[Sequence[Place]]:
    searches: dict[Zone, list[int]] = {}
    found: list[Sequence[Place]] = []
    for each in among:
        place = present(each)
        board = _board_of(state, place)
        if board not in searches:
            searches[board] = _opened(state, board, among)
        steps, origin = searches[board], position_on(board, place)
        if steps[origin] == _OPEN:
            found.append(_places_at(board, _spread(state, board, steps, origin, _NOWHERE)))
    return tuple(found)


@inlined
def _board_of(state: State, place: Place) -> Zone:
    return place.zone if isinstance(place, Cell) else map_of(state, place)


def _places_at(board: Zone, positions: list[int]) -> Sequence[Place]:
    if board.cells:
        return tuple([board.cells[position] for position in positions])
    return tuple([board.places[position] for position in positions])


def _opened(state: State, board: Zone, among: Sequence[Place | None]) -> list[int]:
    """A search that may go only to those of the places that are on this board."""
    if not board.links:
        charge_for_cache(state, len(board.cells))
        first = board.cells[0].index
        board.links = tuple([tuple([other.index - first for other in cell.neighbours]) for cell in board.cells])
    charge(state, len(among) + (len(board.links) >> 4))
    steps = [_CLOSED] * len(board.links)
    for each in among:
        place = present(each)
        if _board_of(state, place) is board:
            steps[position_on(board, place)] = _OPEN
    return steps


@inlined
def _steps_to(state: State, board: Zone, end: int, start: int, through: Sequence[Place | None] | None) -> list[int]:
    """The steps to `end` from `start`, and from every position that is nearer. With no list, the board is a map."""
    if through is None and len(board.places) <= _LARGEST_CACHED:
        return board.distances[end] if board.distances and board.distances[end] else _new_distances(state, board, end)
    steps = _opened(state, board, board.places if through is None else through)
    steps[start] = _OPEN
    _spread(state, board, steps, end, start)
    return steps


def _new_distances(state: State, board: Zone, end: int) -> list[int]:
    steps = [_OPEN] * len(board.places)
    charge_for_cache(state, _work(board, _reached(board, steps, end, _NOWHERE)))
    distances = board.distances.copy() if board.distances else [steps[:0] for _ in steps]
    distances[end] = steps
    board.distances = distances
    return steps


def _spread(state: State, board: Zone, steps: list[int], origin: int, goal: int) -> list[int]:
    reached = _reached(board, steps, origin, goal)
    charge(state, _work(board, reached))
    return reached


def _reached(board: Zone, steps: list[int], origin: int, goal: int) -> list[int]:
    """Fills in the steps from the origin, as far as the goal. Gives the positions in the order they were reached."""
    links, reached = board.links, [origin]
    steps[origin] = 0
    for here in reached:
        if here == goal:
            break
        further = steps[here] + 1
        for other in links[here]:
            if steps[other] == _OPEN:
                steps[other] = further
                reached.append(other)
    return reached


def _work(board: Zone, reached: list[int]) -> int:
    """A cell has few neighbours, but a place may have any number."""
    return len(reached) + (0 if board.cells else sum([len(board.links[each]) for each in reached]) >> 2)
