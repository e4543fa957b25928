"""Shadows, which say who knows the present value of a name that may hold a secret.

A shadow is an ordinary value, so that slots and frames can hold it. It is `None` if everyone knows. Otherwise it is a
list of a set of seats and then some things, and a seat that is not in the set knows once it sees all of those things.
`secrets.who_knows` reads one. The shadow of a private track is the other way round: it is `None` until the track is
revealed, and again once the track changes.
"""

from collections.abc import Sequence

from .model import EVERYONE, Event, Player, Routine, State, Thing, Value
from .secrets import owner_bit, seats_of, who_knows


def shadow_of(seats: int, things: Sequence[Thing]) -> Value:
    return None if seats == EVERYONE else (seats, *dict.fromkeys(things))


def things_in(value: Value) -> list[Thing]:
    """The things in a value, however deep in its lists."""
    found: list[Thing] = []
    if isinstance(value, Thing):
        found.append(value)
    elif isinstance(value, tuple):
        for item in value:
            found += things_in(item)
    return found


def known_to(player: Player | None) -> Value:
    """The shadow of a player's secret answer, or with `None`, of a secret roll or pick."""
    return (0 if player is None else 1 << player.index,)


def both(state: State, one: Value, other: Value) -> Value:
    """The shadow of a value that is worked out from two others."""
    if one is None or who_knows(state, one) == EVERYONE:
        return other
    if other is None or who_knows(state, other) == EVERYONE:
        return one
    first, second = things_in(one), things_in(other)
    return shadow_of(who_knows(state, one) & who_knows(state, other), [*first, *second] if first and second else [])


def entrusted(state: State, shadow: Value, owner: Thing | None) -> Value:
    """The shadow of a value that has been put in a private track of this thing."""
    return None if shadow is None else shadow_of(who_knows(state, shadow) | owner_bit(state, owner), things_in(shadow))


def in_slot(state: State, slot: int) -> Value:
    """For a name that several phases share. The slot is -1 if the running phase keeps no shadows."""
    return None if slot < 0 else state.values[slot]


def put_in_slot(state: State, slot: int, shadow: Value) -> None:
    if slot >= 0:
        state.values[slot] = shadow


def begin_event(state: State, event: Event) -> None:
    """Gives an event's parameters the shadows of their arguments, and its tracks none."""
    given, state.shadows = state.shadows, ()
    for place in range(event.end - event.past):
        state.values[event.past + place] = given[place] if place < len(given) else None


def proceed_with(state: State, event: Event) -> None:
    """An `instead of` rule gives a running event other arguments for a while, so both sets count from now on."""
    given, state.shadows = state.shadows, ()
    for place, shadow in enumerate(given):
        state.values[event.past + place] = both(state, state.values[event.past + place], shadow)


def reveal_track(
    state: State, owner: Thing | Routine | None, name: str, slot: int, players: Sequence[Player | None] | None
) -> None:
    """Shows a private track to these players, or to everyone if `players` is `None`."""
    seats, place = seats_of(players), slot + 1
    if isinstance(owner, Event):
        place = slot + owner.past - owner.first if owner.end > owner.past else -1
    shadow = in_slot(state, place)
    put_in_slot(state, place, (seats if shadow is None else seats | who_knows(state, shadow),))
    if state.watcher is not None:
        state.watcher.track_revealed(state, owner, name, slot, seats)
