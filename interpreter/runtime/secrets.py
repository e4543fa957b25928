"""Who sees which thing. That depends only on the thing's zone, and on whom it has been revealed to."""

from collections.abc import Iterable, Sequence
from typing import NoReturn

from .errors import present
from .model import EVERYONE, AnonymitySet, Event, Player, Routine, State, Thing, Value, Zone

_SETS_BETWEEN_PRUNINGS = 64


class Unseen(Exception):
    """Code that acts for one seat tried to read something that the seat cannot see."""

    thing: Thing | None
    """The unseen thing, or `None` if seeing a thing would not have helped, as with a private field."""

    def __init__(self, thing: Thing | None = None) -> None:
        self.thing = thing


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
        return 0 if isinstance(owner, Event) and name in owner.private else EVERYONE
    for field in state.compiled.tracks if owner is None else owner.kind.fields:
        if field.private and field.name == name:
            return owner_bit(state, owner)
    return EVERYONE if owner is None else thing_viewers(state, owner)


def thing_viewers(state: State, thing: Thing) -> int:
    """The seats that may read a thing's open fields and its abilities. A player's are open wherever the player is."""
    return EVERYONE if isinstance(thing, Player) else viewers(state, thing)


def sees(state: State, seat: int, thing: Thing) -> bool:
    return bool(viewers(state, thing) >> seat & 1)


def reveal(state: State, things: Sequence[Thing | None], players: Sequence[Player | None] | None) -> None:
    """Shows the things to these players, or to everyone if `players` is `None`."""
    state.steps -= len(things)
    shown = [present(thing) for thing in things]
    seats = EVERYONE
    if players is not None:
        seats = 0
        for player in players:
            seats |= 1 << present(player).index
        if len(shown) > 1:
            # These players can now choose among the things, and the other seats cannot tell which they chose.
            anonymize(state, shown)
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


def anonymize(state: State, things: Sequence[Thing]) -> None:
    """Notes that a seat that does not see these things can no longer tell them apart. The list is kept, not copied."""
    state.steps -= len(things) >> 2
    earlier = state.anonymity
    count = 1 if earlier is None else earlier.since_pruning + 1
    if earlier is not None and _lies_within(things, earlier.things):
        things, earlier = earlier.things, earlier.earlier  # as when a hand is passed on card by card
    state.anonymity = AnonymitySet(things, earlier, count)
    if count == _SETS_BETWEEN_PRUNINGS:
        _prune(state)


def _prune(state: State) -> None:
    """A long game shuffles the same things again and again, so sets that add nothing are dropped."""
    groups = anonymity_sets(state)
    in_first: list[Thing | None] = [None] * len(state.where)
    for thing in groups[0]:
        in_first[thing.index] = thing
    others = [group for group in groups[1:] if not all(in_first[thing.index] is thing for thing in group)]
    if others or len(groups[0]) < 2:
        replace_anonymity_sets(state, maximal_sets([frozenset(group) for group in [groups[0], *others]]))
    else:  # as when the first is a whole deck
        state.anonymity = AnonymitySet(groups[0], None, 0)


def _lies_within(things: Sequence[Thing], others: Sequence[Thing]) -> bool:
    """A quick test, which may miss a subset that is in another order."""
    skipped = len(others) - len(things)
    return skipped >= 0 and all(thing is others[skipped + place] for place, thing in enumerate(things))


def anonymity_sets(state: State) -> list[Sequence[Thing]]:
    """The groups of things that have been mixed up, earliest first."""
    found: list[Sequence[Thing]] = []
    link = state.anonymity
    while link is not None:
        found.append(link.things)
        link = link.earlier
    return found[::-1]


def replace_anonymity_sets(state: State, groups: Iterable[Iterable[Thing]]) -> None:
    state.anonymity = None
    for group in groups:
        state.anonymity = AnonymitySet(tuple(group), state.anonymity, 0)


def maximal_sets(groups: Iterable[frozenset[Thing]]) -> list[frozenset[Thing]]:
    """The groups of two or more things that are not contained in another."""
    found = [group for group in dict.fromkeys(groups) if len(group) > 1]
    holding: dict[Thing, list[frozenset[Thing]]] = {}
    for group in found:
        for thing in group:
            holding.setdefault(thing, []).append(group)
    return [group for group in found if not any(group < other for other in holding[_any_of(group)])]


def _any_of(group: frozenset[Thing]) -> Thing:
    return present(next((thing for thing in group), None))


# Code that acts for `state.viewer` (strategies, boards, a player's questions) reads through these guards.


def seen_thing(state: State, thing: Thing | None) -> Thing | None:
    zone = None if thing is None else state.where[thing.index]
    return thing if thing is None or (zone is not None and zone.viewers == EVERYONE) else _seen_closely(state, thing)


def _seen_closely(state: State, thing: Thing) -> Thing:
    if not viewers(state, thing) >> state.viewer & 1:
        raise Unseen(thing)
    return thing


def owned_thing(state: State, thing: Thing | None) -> Thing | None:
    if thing is not None and not owner_bit(state, thing) >> state.viewer & 1:
        raise Unseen
    return thing


def seen_things(state: State, things: Sequence[Thing | None]) -> Sequence[Thing | None]:
    for thing in things:
        seen_thing(state, thing)
    return things


def seen_throughout(state: State, value: Value) -> Value:
    """Guards every thing in a list, or in the lists inside it."""
    if isinstance(value, Thing):
        seen_thing(state, value)
    elif isinstance(value, tuple):
        for item in value:
            seen_throughout(state, item)
    return value


def seen_in(state: State, thing: Thing | None, zone: Zone | None) -> bool:
    """The guarded form of `thing in zone`."""
    if thing is None or zone is None:
        return False
    if not zone_viewers(state, zone) >> state.viewer & 1:
        seen_thing(state, thing)
    return state.where[thing.index] is zone


def never_seen() -> NoReturn:
    raise Unseen
