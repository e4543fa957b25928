"""The guards through which code reads when it acts for one seat: strategies, boards, notes and a player's questions.

A guard raises `Unseen` rather than let `state.viewer` read a secret. While the viewer is `NOTING` it never raises, and
notes who could have read the secret. That is how a label's parts and a name's value get their shadows (see
`shadows.py`).
"""

from collections.abc import Sequence

from .lists import without, written_out
from .model import EVERYONE, Noting, State, Thing, TogetherEntry, Value, Zone
from .secret_text import SecretText
from .secrets import Unseen, field_viewers, thing_viewers, viewers, who_knows, zone_viewers
from .shadows import shadow_of, things_in

NOTING = -1


def _require(state: State, seats: int, things: Sequence[Thing]) -> None:
    """Only these seats may go on. Any other would have to see all the things, and if there are none it never could."""
    if seats == EVERYONE:
        return
    noting = state.noting
    if state.viewer == NOTING and noting is not None:
        noting.seats &= seats
        noting.things += things
        noting.is_final = noting.is_final or not things
    elif not seats >> state.viewer & 1:
        raise Unseen


def start_noting(state: State) -> Noting:
    """Working out a text may run a `show`, which notes too, so the record says what to go back to."""
    noting = Noting(EVERYONE, [], False, state.viewer, state.noting)
    state.viewer, state.noting = NOTING, noting
    return noting


def stop_noting(state: State, noting: Noting, value: Value) -> Value:
    """Gives the shadow of the value that was worked out since `start_noting`."""
    state.viewer, state.noting = noting.outer_viewer, noting.outer
    if noting.is_final:
        return shadow_of(noting.seats, ())
    if isinstance(value, Thing) and value in noting.things:  # a search found it, so seeing it tells the result
        return shadow_of(noting.seats, (value,))
    return shadow_of(noting.seats, noting.things)


# Things


def seen_thing(state: State, thing: Thing | None) -> Thing | None:
    zone = None if thing is None else state.where[thing.index]
    return thing if thing is None or (zone is not None and zone.viewers == EVERYONE) else _seen_closely(state, thing)


def _seen_closely(state: State, thing: Thing) -> Thing:
    seats = viewers(state, thing)
    if state.viewer == NOTING or not seats >> state.viewer & 1:
        _require(state, seats, (thing,))
    return thing


def seen_things(state: State, things: Sequence[Thing | None]) -> Sequence[Thing | None]:
    for thing in things:
        seen_thing(state, thing)
    return things


def seen_zone(state: State, zone: Zone) -> Zone:
    seen_things(state, state.contents[zone.index])
    return zone


def seen_throughout(state: State, value: Value) -> Value:
    """Guards every thing in a list, or in the lists inside it."""
    for thing in things_in(value):
        seen_thing(state, thing)
    return value


def seen_in(state: State, thing: Thing | None, zone: Zone | None) -> bool:
    """The guarded form of `thing in zone`."""
    if thing is None or zone is None:
        return False
    _require(state, zone_viewers(state, zone) | viewers(state, thing), (thing,))
    return state.where[thing.index] is zone


def seen_equal(state: State, left: Sequence[Value] | None, right: Sequence[Value] | None) -> bool:
    """The guarded form of `is` between two lists of things."""
    _see_either(state, left, right)
    return written_out(state, left) == written_out(state, right)


def seen_without(state: State, items: Sequence[Value], unwanted: Sequence[Value]) -> Sequence[Value]:
    """The guarded form of `-` between two lists of things."""
    _see_either(state, items, unwanted)
    return without(state, items, unwanted)


def _see_either(state: State, left: Value, right: Value) -> None:
    things = things_in(left)
    _require(state, _seeing_all(state, things) | _seeing_all(state, things_in(right)), things)


def _seeing_all(state: State, things: Sequence[Thing]) -> int:
    seats = EVERYONE
    for thing in things:
        seats &= thing_viewers(state, thing)
    return seats


def things_in_play(state: State) -> list[Thing]:
    found: list[Thing] = [thing for zone in state.zones() if zone.in_play for thing in state.contents[zone.index]]
    for entry in state.entries():
        if isinstance(entry, TogetherEntry):
            found += entry.lingering
    return found


def under_seen_rules(state: State, value: Value) -> Value:
    """Guards a value that the rules or actions of a face-down thing could change, whether or not one does."""
    seen_things(state, things_in_play(state))
    return value


# Values


def readable_field(state: State, thing: Thing | None, name: str) -> Thing | None:
    """Guards the owner of a private field."""
    if thing is not None:
        for field in thing.kind.fields:
            if field.name == name:
                _require(state, field_viewers(state, thing, field), ())
    return thing


def known_value(state: State, value: Value, shadow: Value) -> Value:
    """Guards a name that may hold a secret."""
    if shadow is not None:
        _require(state, who_knows(state, shadow), things_in(shadow))
    return value


def revealed_value(state: State, value: Value, shadow: Value) -> Value:
    """Guards a private track of the game or of a phase."""
    _require(state, 0 if shadow is None else who_knows(state, shadow), ())
    return value


# Texts


def compared_text(state: State, value: Value) -> Value:
    """Guards a text, or the texts in a list, that are about to be compared. They may mention secrets."""
    if isinstance(value, SecretText):
        for part in value.parts:
            if not isinstance(part, str):
                _require(state, part.viewers, ())
                compared_text(state, part.shown)
    elif isinstance(value, tuple):
        for item in value:
            compared_text(state, item)
    return value
