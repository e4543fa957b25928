"""Reading a thing's fields and zones.

Once set-up is over, generated code reads them by offset. Code that may run earlier (first values, `show` and the sizes
of grids) uses the functions here, which report a read of something that is not there yet.
"""

from .errors import NONE_HINT, NotSetUp, none_error
from .model import UNFILLED, Field, FirstValue, FixedValue, Routine, State, Thing, Value, Zone, ZonePlan
from .subset import inlined


def printed_field(thing: Thing, offset: int) -> Value:
    value = thing.printed[offset]
    if value is UNFILLED:
        raise _no_first_value(thing)
    return value


def track_slot(thing: Thing, offset: int) -> int:
    if thing.at < 0:
        raise _no_first_value(thing)
    return thing.at + offset


def own_zone(thing: Thing, offset: int) -> Zone:
    if offset >= len(thing.zones):
        raise _no_first_value(thing)
    return thing.zones[offset]


def game_zone(state: State, plan: ZonePlan) -> Zone:
    zone = state.values[plan.slot]
    if not isinstance(zone, Zone):
        raise NotSetUp(none_error().message, NONE_HINT)
    return zone


def _no_first_value(thing: Thing) -> NotSetUp:
    message = f"this reads a field of a {thing.kind.name} that has no first value yet"
    return NotSetUp(message, "Does one read its own 'show'?")


def field_value(state: State, thing: Thing, field: Field) -> Value:
    return state.values[thing.at + field.offset] if field.tracked else thing.printed[field.offset]


def tracks_of(state: State, thing: Thing) -> list[Value]:
    return state.values[thing.at : thing.at + thing.kind.track_count]


def evaluate(state: State, first: FirstValue, thing: Thing | None) -> Value:
    return first.value if isinstance(first, FixedValue) else first.code(state, thing)


@inlined
def fill(state: State, thing: Thing, field: Field, usual: FirstValue) -> None:
    """Gives a field its first value. `usual` is the one that the thing's kind has for it."""
    value = evaluate(state, thing.given.get(field) or usual, thing)
    if field.tracked:
        state.values[thing.at + field.offset] = value
    else:
        thing.printed[field.offset] = value


def assign(state: State, owner: Thing | Routine | None, name: str, slot: int, value: Value) -> None:
    """Sets a slot and tells the watcher. If there is no watcher, generated code may write the slot directly."""
    old, state.values[slot] = state.values[slot], value
    if state.watcher is not None:
        state.watcher.changed(state, owner, name, slot, old)
