"""Moving things between zones and cells."""

from collections.abc import Sequence

from .errors import UnlocatedError, present
from .live import refresh
from .meter import charge
from .model import EVERYONE, Cell, State, Thing, Zone
from .piles import put_back, require_pile, uncover
from .secret_text import as_seen
from .secrets import cover
from .subset import inlined
from .texts import describe, with_article, zone_name


def move(state: State, thing: Thing, target: Zone | Cell, on_top: bool = False, place: int = -1) -> None:
    """`place` is given if the thing is taken for where it lies in its zone, as the top one is."""
    source = state.where[thing.index]
    arrive(state, thing, source, target, on_top, lift(state, thing, source, target, place))


@inlined
def lift(state: State, thing: Thing, source: Zone | None, target: Zone | Cell, place: int) -> int:
    """The first half of a move, which `arrive` completes. It gives the place that the thing had."""
    if source is None:
        raise UnlocatedError(f"{_name(state, thing)} is in no zone to be moved from", "Has it been destroyed?")
    if state.compiled.covers_reveals and place < 0 and source.viewers != EVERYONE and not source.cells:
        cover(state, source, target if isinstance(target, Zone) else target.zone)
    if state.watcher is not None:
        state.watcher.leaving(state, thing, source, place >= 0)
    if state.ledger is not None:
        state.ledger.leaving(state, thing, target, place >= 0)
    place = take_out(state, thing, source, place)
    if state.compiled.has_piles and source.piles:
        uncover(state, source, thing)
    return place


def move_all(state: State, things: Sequence[Thing | None], target: Zone | Cell | None, on_top: bool) -> None:
    charge(state, len(things))
    for thing in reversed(things) if on_top else things:
        move(state, present(thing), present(target), on_top)


@inlined
def take_out(state: State, thing: Thing, zone: Zone, place: int = -1) -> int:
    """Takes a thing out of its zone's list, and gives the place that it had."""
    if zone.places:
        raise _fixed_map(zone)
    index = zone.index
    things = state.contents[index]
    if place < 0:
        place = things.index(thing)
    state.steps -= place >> 4
    del things[place]
    if state.undecided[index]:
        above = state.above_undecided[index]
        if place < above:
            state.above_undecided[index] = above - 1
        elif place < above + state.undecided[index]:
            state.undecided[index] -= 1
    if zone.cells and (cell := state.cell_of[thing.index]) is not None:
        state.occupants[cell.index] = state.cell_of[thing.index] = None
    return place


@inlined
def arrive(
    state: State, thing: Thing, source: Zone | None, target: Zone | Cell, on_top: bool = False, old_place: int = -1
) -> None:
    """Puts a thing that is in no zone's list into a zone or onto a cell."""
    zone = target if isinstance(target, Zone) else target.zone
    things = state.contents[zone.index]
    is_piled = state.compiled.has_piles and zone.plan.in_piles
    if is_piled:
        require_pile(state, zone, thing)
    if not zone.unlimited and zone is target and is_full(state, zone):
        name = as_seen(zone_name(state, zone), None)
        raise UnlocatedError(f"there is no room for {_name(state, thing)}: {name} is full")
    if thing.zones:
        _refuse_own_zone(state, thing, zone)
    if zone.cells:
        _put_on_cell(state, thing, target if isinstance(target, Cell) else _first_free_cell(state, zone))
    elif zone.places:
        raise _fixed_map(zone)
    elif on_top:
        things.insert(0, thing)
        if state.undecided[zone.index]:
            state.above_undecided[zone.index] += 1
    else:
        things.append(thing)
    state.where[thing.index] = zone
    state.revealed[thing.index] = 0
    if (zone.in_play or (source is not None and source.in_play)) and (thing.kind.active or state.grants[thing.index]):
        keeps_its_place = source is zone and old_place >= 0 and things[old_place] is thing
        if not keeps_its_place:
            refresh(state, [thing])
    if state.watcher is not None:
        state.watcher.moved(state, thing, source, target)
    if is_piled:
        put_back(state, zone, thing)


def _fixed_map(zone: Zone) -> UnlocatedError:
    hint = "To put things at a place, give its kind a zone. To close a place, give its kind a track."
    return UnlocatedError(f"'{zone.plan.name}' is a map, so nothing can enter or leave it", hint)


def _refuse_own_zone(state: State, thing: Thing, zone: Zone | None) -> None:
    while zone is not None and zone.holder is not None:
        if zone.holder is thing:
            raise UnlocatedError(f"{_name(state, thing)} cannot be moved into a zone that it holds")
        charge(state, 1)
        zone = state.where[zone.holder.index]


def _first_free_cell(state: State, zone: Zone) -> Cell:
    first = zone.cells[0].index
    return zone.cells[state.occupants.index(None, first) - first]


def _put_on_cell(state: State, thing: Thing, cell: Cell) -> None:
    """Puts a thing on a cell, and into the grid's list, which is kept in the order of the cells."""
    occupant = state.occupants[cell.index]
    if occupant is not None:
        raise UnlocatedError(f"{cell} is taken by {_name(state, occupant)}")
    state.occupants[cell.index], state.cell_of[thing.index] = thing, cell
    things = state.contents[cell.zone.index]
    place = len(things)
    state.steps -= place >> 2
    things.append(thing)
    while place:
        before = state.cell_of[things[place - 1].index]
        if before is None or before.index < cell.index:
            break
        things[place] = things[place - 1]
        place -= 1
    things[place] = thing


@inlined
def is_full(state: State, zone: Zone) -> bool:
    count, holds = len(state.contents[zone.index]), zone.plan.holds
    return 0 < len(zone.cells) <= count or (holds is not None and count >= holds(state, zone.holder))


# Where the checker cannot prove that a zone takes what is moved into it, generated code calls one of these. Each
# returns what it has checked.


def fitting_thing(thing: Thing, target: Zone | Cell) -> Thing:
    plan = target.plan if isinstance(target, Zone) else target.zone.plan
    if not thing.kind.is_a(plan.kind):
        found = with_article(thing.kind.name)
        raise UnlocatedError(f"'{plan.name}' is a zone of {plan.kind.name}, and this is {found}")
    return thing


def fitting_things(things: Sequence[Thing | None], target: Zone | Cell | None) -> Sequence[Thing | None]:
    for thing in things:
        fitting_thing(present(thing), present(target))
    return things


def fitting_zone(state: State, source: Zone, target: Zone | Cell | None) -> Zone:
    fitting_things(state.contents[source.index], target)
    return source


def _name(state: State, thing: Thing) -> str:
    return as_seen(describe(state, thing), None)
