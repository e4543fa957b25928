"""The built-in functions about what touches what. They take the cells of any grid, or the places of a map."""

from collections.abc import Sequence

from .. import links
from ..errors import UnlocatedError
from ..grid_shapes import hex_distance
from ..links import Place
from ..meter import charge
from ..model import Cell, State, Thing
from ..routes import way_between
from .declaring import Gives, Takes, built_in, for_maps, with_one_more


@built_in("neighbours(place)", Takes.PLACE, gives=Gives.PLACES, distinct=True)
def neighbours(here: Cell) -> Sequence[Cell]:
    """The cells that share a side with a cell, or the places that are linked to a place."""
    return here.neighbours


@for_maps("neighbours")
def neighbours_on_map(state: State, here: Thing) -> Sequence[Thing]:
    board = links.map_of(state, here)
    return board.neighbours[links.position_on(board, here)]


@built_in("distance(place, place [, through])", Takes.PLACE, Takes.PLACE, gives=Gives.NUMBER)
def distance(start: Cell, end: Cell) -> int:
    """The fewest steps between two places, whatever stands in the way, or none if no way joins them."""
    if not start.zone.has_hexes and not end.zone.has_hexes:
        return abs(start.row - end.row) + abs(start.column - end.column)
    if start.zone.plan.shape != end.zone.plan.shape:
        raise UnlocatedError(f"{start} and {end} are on grids of different shapes, so they have no distance")
    return hex_distance(start, end)


@for_maps("distance")
def distance_on_map(state: State, start: Thing, end: Thing) -> int | None:
    return links.distance(state, start, end, None)


@with_one_more("distance", Takes.PLACES)
def distance_through(state: State, start: Place, end: Place, through: Sequence[Place | None]) -> int | None:
    return links.distance(state, start, end, through)


@built_in("route(place, place [, through])", Takes.PLACE, Takes.PLACE, gives=Gives.PLACES)
def route(state: State, start: Cell, end: Cell) -> Sequence[Cell]:
    """The places on a shortest way between two, without the ends. On a grid, it goes through free cells.

    Of several shortest ways, it takes the one whose steps come first on the board.
    """
    grid = start.zone
    if grid is not end.zone:
        return ()
    charge(state, len(grid.cells))
    return tuple(way_between(state, start, end))


@for_maps("route")
def route_on_map(state: State, start: Thing, end: Thing) -> Sequence[Place]:
    return links.route(state, start, end, None)


@with_one_more("route", Takes.PLACES)
def route_through(state: State, start: Place, end: Place, through: Sequence[Place | None]) -> Sequence[Place]:
    return links.route(state, start, end, through)


@built_in("group(place, among)", Takes.PLACE, Takes.PLACES, gives=Gives.PLACES, distinct=True)
def group(state: State, start: Place, among: Sequence[Place | None]) -> Sequence[Place]:
    """The place, and all of the list that can be reached from it without leaving the list, nearest first."""
    return links.group(state, start, among)


@built_in("groups(among)", Takes.PLACES, gives=Gives.GROUPS)
def groups(state: State, among: Sequence[Place | None]) -> Sequence[Sequence[Place]]:
    """A list of places, split into the groups that are connected within it."""
    return links.groups(state, among)
