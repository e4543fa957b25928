"""Making, resetting and destroying things."""

from collections.abc import Mapping, Sequence
from typing import Any

from . import limits
from .errors import Fault, charge
from .grids import lay_cells
from .live import refresh, set_grants
from .references import reachable
from .secrets import mixes, set_mixes, viewers
from .state import State, Stock
from .things import GRANTS, REVEALED, TRACKS, Field, Kind, Player, Thing, Zone, ZonePlan
from .zones import arrive, take_out

_FRESH = (None, 0, None, ())
_EARLY, _MOST_SHARED = 100, 1000
_new_tuple = tuple.__new__  # twice as quick as a named tuple's own constructor


def count_in(state: State, count: int) -> int:
    """Makes room for more things, and gives the id of the first."""
    made, present, destroyed, patience, spare, memory = state.stock
    if present + count > limits.THINGS:
        raise Fault(f"this passes the limit of {limits.THINGS:,} things")
    state.stock = _new_tuple(Stock, (made + count, present + count, destroyed, patience, spare, memory))
    return made


def allocate(state: State, thing: Thing, number: int, key: str, name: str, previous: Thing | None = None) -> None:
    """Gives a new thing its slots and zones: new ones, or those of a destroyed thing of its kind."""
    kind, values = thing.kind, state.values
    charge(state, kind.size + len(kind.fields) + 4 * len(kind.zones))
    thing.id, thing.key, thing.name = number, key, name
    thing.at = slot = previous.at if previous else len(values)
    values[slot : slot + kind.size] = _FRESH + (None,) * len(kind.tracked)
    slot += TRACKS
    for attribute in kind.tracked:
        setattr(thing, attribute, slot)
        slot += 1
    thing.zones = ()
    for place, plan in enumerate(kind.zones):
        zone = make_zone(state, plan, thing, previous.zones[place] if previous else None)
        setattr(thing, plan.attribute, zone)
        thing.zones += (zone,)


def make_zone(state: State, plan: ZonePlan, holder: Thing | None, previous: Zone | None = None) -> Zone:
    values = state.values
    if previous:
        zone = Zone(plan, holder, previous.index, previous.slot)
    else:
        zone = Zone(plan, holder, len(state.contents), len(values) if plan.visibility == "hidden" else 0)
        state.contents.append([])
        values += (0, 0) if zone.slot else ()
    if plan.size is not None:
        try:
            rows, columns = plan.size(state)
        except (AttributeError, IndexError):
            hint = "Use numbers, options and 'count(players)'."
            raise Fault("the size of this grid reads something that is not there yet", hint, plan.span) from None
        if rows < 1 or columns < 1:
            raise Fault(f"a grid of {rows} by {columns} has no cells", span=plan.span)
        try:
            count_in(state, rows * columns)
        except Fault as fault:
            raise Fault(fault.message, span=plan.span) from None
        lay_cells(zone, rows, columns, previous.cells[0].slot if previous else len(values))
        values += () if previous else (None,) * (rows * columns)
    return zone


def fill(state: State, thing: Thing, field: Field) -> None:
    """Gives a field its first value."""
    value = thing.given[field] if field in thing.given else thing.kind.fields[field]
    if callable(value):
        value = value(state, thing)
    if field.tracked:
        state.values[getattr(thing, field.attribute)] = value
    else:
        setattr(thing, field.attribute, value)


def printed_look(thing: Thing) -> tuple[Any, ...]:
    return (thing.kind, thing.name, *[getattr(thing, attribute) for attribute in thing.kind.printed])


def create(state: State, kind: Kind, name: str, given: Mapping[Field, Any], target: Any) -> Thing:
    values, number = state.values, count_in(state, 1)
    if number > _EARLY or not kind.shareable or state.stock.spare or type(name) is not str:
        thing = _make(state, kind, number, name, given)
    elif known := kind.early.get(key := (number, len(values), name, *given, *given.values())):
        # All that changes about a thing is in its slots, so the many runs of a small game can share their things.
        thing = known
        values += thing.first_slots
    else:
        thing = _make(state, kind, number, name, given)
        if len(kind.early) < _MOST_SHARED and all(each in given or not callable(v) for each, v in kind.fields.items()):
            kind.early[key] = thing
    arrive(state, thing, None, target)
    return thing


def _make(state: State, kind: Kind, number: int, name: str, given: Mapping[Field, Any]) -> Thing:
    previous = None
    if kind in state.stock.spare:
        spare = dict(state.stock.spare)
        previous, rest = spare.pop(kind)
        state.stock = state.stock._replace(spare=spare | {kind: rest} if rest else spare)
    thing = kind.make()
    thing.card, thing.given, thing.grants = None, given, ()
    allocate(state, thing, number, f"+{number}", name, previous)
    for field in kind.fields:
        fill(state, thing, field)
    thing.first_slots = state.values[thing.at : thing.at + kind.size]
    thing.unique = bool(kind.zones)
    thing.look = thing if thing.unique else printed_look(thing)
    return thing


def reset(state: State, things: Sequence[Thing]) -> None:
    for thing in things:
        charge(state, thing.kind.size)
        for field in thing.kind.fields:
            if field.tracked:
                slot = getattr(thing, field.attribute)
                old = state.values[slot]
                fill(state, thing, field)
                if state.watcher is not None and state.values[slot] != old:
                    state.watcher.changed(state, thing, field.name, slot, old)
        set_grants(state, thing, thing.grants)


def destroy(state: State, things: Sequence[Thing]) -> None:
    values = state.values
    doomed = list(things)
    for thing in doomed:
        for zone in thing.zones:
            doomed += state.contents[zone.index]
    charge(state, len(doomed))
    for thing in doomed:
        if isinstance(thing, Player):
            raise Fault("a player cannot be destroyed")
        zone = values[thing.at]
        if zone is None:
            continue
        values[thing.at + REVEALED] = viewers(values, thing)
        take_out(state, thing, zone)
        values[thing.at] = None
        if zone.in_play and (thing.kind.active or values[thing.at + GRANTS]):
            refresh(state, [thing])
        made, present, destroyed, patience, spare, memory = state.stock
        gone = 1 + sum(len(own.cells) for own in thing.zones)
        state.stock = Stock(made, present - gone, (thing, destroyed), patience - 1, spare, memory)
        if state.watcher is not None:
            state.watcher.moved(state, thing, zone, None)


def sweep(state: State) -> None:
    """Frees the slots of destroyed things that nothing refers to, so that a long game's copies do not grow.

    Only at a decision, when no thing is held in a Python variable.
    """
    referred = reachable(state)
    made, present, destroyed, _, spare, memory = state.stock
    spare = dict(spare)
    kept: Any = None
    while destroyed is not None:
        thing, destroyed = destroyed
        if thing in referred:
            kept = (thing, kept)
        elif thing.card is None:
            spare[thing.kind] = (thing, spare.get(thing.kind))
            state.values[thing.at + GRANTS : thing.at + thing.kind.size] = [()] * (thing.kind.size - GRANTS)
    state.stock = Stock(made, present, kept, 32 + present // 8, spare, memory)
    set_mixes(state, [[thing for thing in mix if thing.card or thing in referred] for mix in mixes(state)])
