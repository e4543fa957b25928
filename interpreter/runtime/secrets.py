"""Who sees which thing, and who may read which value. All that shows a game to a seat asks these functions.

Who sees a thing depends only on its zone, and on whom it has been revealed to.
"""

from collections.abc import Iterable, Sequence

from .errors import present
from .model import EVERYONE, AnonymitySet, Event, Field, Player, Routine, State, Thing, Value, Zone

_SETS_BETWEEN_PRUNINGS = 64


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
    if players is not None and len(shown) > 1:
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
