"""Who sees which thing, and who may read which value. All that shows a game to a seat asks these functions.

Who sees a thing depends only on its zone, and on whom it has been revealed to.
"""

from collections.abc import Sequence

from .errors import present
from .model import EVERYONE, Event, Field, Player, Routine, State, Thing, Value, Zone


class Unseen(Exception):
    """Code that acts for one seat tried to read something that the seat cannot see."""


def viewers(state: State, thing: Thing) -> int:
    """A bit for each seat that sees the thing."""
    seen = 0
    while True:
        seen |= state.revealed[thing.index]
        zone = state.where[thing.index]
        if zone is None:
            return seen
        if zone.viewers is not None:
            return seen | zone.viewers
        assert zone.holder is not None
        if zone.private:
            return seen | owner_bit(state, zone.holder)
        thing = zone.holder


def zone_viewers(state: State, zone: Zone) -> int:
    if zone.viewers is not None:
        return zone.viewers
    assert zone.holder is not None
    return owner_bit(state, zone.holder) if zone.private else viewers(state, zone.holder)


def owner_bit(state: State, thing: Thing | None) -> int:
    """The bit of the seat that owns a thing, or 0. Only that seat sees the thing's private fields and zones."""
    while thing is not None and not isinstance(thing, Player):
        zone = state.where[thing.index]
        thing = zone.holder if zone else None
    return 0 if thing is None else 1 << thing.index


def track_viewers(state: State, owner: Thing | Routine | None, name: str, slot: int) -> int:
    """The seats that may read a value now. The arguments are those of `Watcher.changed`."""
    if isinstance(owner, Routine):
        if not isinstance(owner, Event) or owner.end == owner.past:
            return EVERYONE
        return event_value_viewers(state, owner, name, state.values[slot + owner.past - owner.first])
    for field in state.compiled.tracks if owner is None else owner.kind.fields:
        if field.private and field.name == name:
            shadow = state.values[slot + 1] if field.tracked else None
            revealed = 0 if shadow is None else who_knows(state, shadow)
            return owner_bit(state, owner) | revealed & (EVERYONE if owner is None else thing_viewers(state, owner))
    return EVERYONE if owner is None else thing_viewers(state, owner)


def field_viewers(state: State, thing: Thing | None, field: Field) -> int:
    """The seats that may read a field of a thing, or with `None`, a track of the game itself."""
    if not field.private:
        return EVERYONE if thing is None else thing_viewers(state, thing)
    return track_viewers(state, thing, field.name, field.slot if thing is None else thing.at + field.offset)


def event_value_viewers(state: State, event: Event, name: str, shadow: Value) -> int:
    """The seats that may read a value of some run of an event, given the value's shadow in that run."""
    if shadow is None:
        return 0 if name in event.private else EVERYONE
    return who_knows(state, shadow)


def who_knows(state: State, shadow: Value) -> int:
    """The seats that know a value which has this shadow. See `shadows.py`."""
    assert isinstance(shadow, tuple)
    known, seeing = 0, EVERYONE if len(shadow) > 1 else 0
    for part in shadow:
        if isinstance(part, Thing):
            seeing &= viewers(state, part)
        elif isinstance(part, int):
            known = part
    return known | seeing


def thing_viewers(state: State, thing: Thing) -> int:
    """The seats that may read a thing's open fields and its abilities. A player's are open wherever the player is."""
    return EVERYONE if isinstance(thing, Player) else viewers(state, thing)


def sees(state: State, seat: int, thing: Thing) -> bool:
    return bool(viewers(state, thing) >> seat & 1)


def seats_of(players: Sequence[Player | None] | None) -> int:
    """The seats of these players, or every seat if `players` is `None`."""
    if players is None:
        return EVERYONE
    seats = 0
    for player in players:
        seats |= 1 << present(player).index
    return seats


def reveal(state: State, things: Sequence[Thing | None], players: Sequence[Player | None] | None) -> None:
    """Shows the things to these players, or to everyone if `players` is `None`."""
    state.steps -= len(things)
    shown = [present(thing) for thing in things]
    seats = seats_of(players)
    for thing in shown:
        state.revealed[thing.index] |= seats
        if state.watcher is not None:
            state.watcher.revealed(state, thing, seats)
    if players is not None and state.watcher is not None:
        state.watcher.revealed_privately(state, shown)


def cover(state: State, source: Zone, target: Zone) -> None:
    """Turns a zone's revealed things face down before one of them is taken, or those left would tell which it was.

    The seat that made the last choice still sees them, and so do those who will see where the thing goes.
    """
    knowing, things = zone_viewers(state, target) | 1 << state.seat, state.contents[source.index]
    state.steps -= len(things) >> 4
    for thing in things:
        state.revealed[thing.index] &= knowing
