"""Creating, resetting and destroying things."""

from collections.abc import Mapping, Sequence

from .allocation import count_in, count_out, new_index, take_reusable
from .errors import NoOwner, NotSetUp, UnlocatedError, present
from .fields import fill, tracks_of
from .grid_shapes import count_cells, lay_cells
from .live import refresh, set_grants
from .meter import charge
from .model import (
    UNFILLED,
    Card,
    Cell,
    Field,
    FirstValue,
    FixedValue,
    Kind,
    Player,
    State,
    Thing,
    ThingLink,
    Value,
    Zone,
    ZonePlan,
)
from .piles import uncover
from .references import reachable
from .secrets import viewers
from .subset import inlined
from .zones import arrive, take_out


@inlined
def blank_thing(
    kind: Kind, number: int, origin: str, name: str, card: Card | None, given: Mapping[Field, FirstValue], index: int
) -> Thing:
    """A thing that has no tracks or zones yet, and nothing in its printed fields."""
    return Thing(kind, number, origin, name, card, given, index, [UNFILLED for _ in range(kind.printed_count)])


@inlined
def allocate(state: State, thing: Thing, previous: Thing | None = None) -> None:
    """Gives a thing its tracks and zones. It reuses the room of `previous`, a destroyed thing of its kind, if given."""
    kind = thing.kind
    charge(state, 4 + kind.track_count + len(kind.fields) + 4 * len(kind.zones))
    if previous is None:
        thing.at = len(state.values)
        for _ in range(kind.track_count):
            state.values.append(None)
    else:
        thing.at = previous.at
    for plan in kind.zones:
        thing.zones += (make_zone(state, plan, thing, previous.zones[len(thing.zones)] if previous else None),)


def make_zone(state: State, plan: ZonePlan, holder: Thing | None, previous: Zone | None = None) -> Zone:
    zone = Zone(plan, holder, previous.index if previous else len(state.contents))
    if previous is None:
        state.contents.append([])
        state.undecided.append(0)
        state.above_undecided.append(0)
    if plan.size is None:
        return zone
    try:
        size = plan.size(state)
    except (NotSetUp, NoOwner):
        message = "the size of this grid reads something that is not there yet"
        raise UnlocatedError(message, "Use numbers, options and 'count(players)'.", plan.span) from None
    count = count_cells(plan, size)
    try:
        count_in(state, count)
    except UnlocatedError as error:
        raise UnlocatedError(error.message, span=plan.span) from None
    if previous is not None and count <= len(previous.cells):
        lay_cells(zone, size, previous.cells[0].index)
    else:
        lay_cells(zone, size, len(state.occupants))
        state.occupants += [None] * count
    return zone


def printed_look(thing: Thing) -> Value:
    return (*thing.printed, thing.name, thing.kind.number)


def create(
    state: State, kind: Kind, name: str, fields: Sequence[Field], values: Sequence[Value], target: Zone | Cell
) -> Thing:
    """Makes a new thing in a zone or on a cell. The `create` line gives `values` for `fields`, in the same order."""
    number = count_in(state, 1)
    given: dict[Field, FirstValue] = {}
    for place, field in enumerate(fields):
        if field.tracked:  # a `reset` needs it again
            given[field] = FixedValue(values[place])
    previous = take_reusable(state, kind) if kind in state.reusable else None
    thing = blank_thing(kind, number, "", name, None, given, previous.index if previous else new_index(state))
    allocate(state, thing, previous)
    for field, first in kind.fields.items():
        if not field.tracked and field in fields:
            thing.printed[field.offset] = values[fields.index(field)]
        else:
            fill(state, thing, field, first)
    if kind.track_count:
        thing.first_tracks = tracks_of(state, thing)
    thing.unique = bool(kind.zones)
    thing.look = thing if thing.unique else printed_look(thing)
    arrive(state, thing, None, target)
    return thing


def reset(state: State, things: Sequence[Thing | None]) -> None:
    for each in things:
        thing = present(each)
        charge(state, 4 + thing.kind.track_count)
        for field, first in thing.kind.fields.items():
            if field.tracked:
                slot = thing.at + field.offset
                old = state.values[slot]
                fill(state, thing, field, first)
                if field.private:
                    state.values[slot + 1] = None
                if state.watcher is not None and state.values[slot] != old:
                    state.watcher.changed(state, thing, field.name, slot, old)
        set_grants(state, thing, thing.grants)


def destroy(state: State, things: Sequence[Thing | None]) -> None:
    """Destroys the things, and whatever is in the zones that they hold."""
    doomed = [present(thing) for thing in things]
    for thing in doomed:
        for own in thing.zones:
            doomed += state.contents[own.index]
    charge(state, len(doomed))
    for thing in doomed:
        if isinstance(thing, Player):
            raise UnlocatedError("a player cannot be destroyed")
        zone = state.where[thing.index]
        if zone is None:
            continue
        if state.watcher is not None:
            state.watcher.leaving(state, thing, zone, False)
        state.revealed[thing.index] = viewers(state, thing)
        take_out(state, thing, zone)
        state.where[thing.index] = None
        if zone.in_play and (thing.kind.active or state.grants[thing.index]):
            refresh(state, [thing])
        count_out(state, thing)
        for own in thing.zones:
            state.things_present -= len(own.cells)
        if state.watcher is not None:
            state.watcher.moved(state, thing, zone, None)
        if state.compiled.has_piles and zone.piles:
            uncover(state, zone, thing)


def collect_garbage(state: State) -> None:
    """Frees the places of destroyed things that nothing refers to, so that a long game's state does not grow.

    It is safe only at a decision, when no thing is held in a local variable.
    """
    referred = reachable(state)
    reusable = dict(state.reusable)
    link, state.destroyed = state.destroyed, None
    while link is not None:
        thing, link = link.thing, link.rest
        if thing in referred:
            state.destroyed = ThingLink(thing, state.destroyed)
        elif not thing.origin:
            reusable[thing.kind] = ThingLink(thing, reusable.get(thing.kind))
            state.revealed[thing.index] = 0
            state.grants[thing.index] = ()
            state.values[thing.at : thing.at + thing.kind.track_count] = [None] * thing.kind.track_count
    state.reusable = reusable
    state.until_collection = 32 + state.things_present // 8
