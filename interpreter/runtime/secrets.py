"""The one visibility rule: who sees a thing follows from its zone, and from what was revealed."""

from collections.abc import Iterable, Sequence
from typing import Any

from .errors import Unseen
from .state import State
from .things import EVERYONE, REVEALED, Player, Thing, Zone


def viewers(values: list[Any], thing: Thing) -> int:
    """A bit for each seat that sees the thing."""
    seen: int = 0
    while True:
        revealed: int = values[thing.at + REVEALED]
        seen |= revealed
        zone: Zone | None = values[thing.at]
        if zone is None:
            return seen
        if zone.viewers is not None:
            return seen | zone.viewers
        assert zone.holder is not None
        if zone.private:
            return seen | owner_bit(values, zone.holder)
        thing = zone.holder


def zone_viewers(values: list[Any], zone: Zone) -> int:
    if zone.viewers is not None:
        return zone.viewers
    assert zone.holder is not None
    return owner_bit(values, zone.holder) if zone.private else viewers(values, zone.holder)


def owner_bit(values: list[Any], thing: Thing | None) -> int:
    """The bit of the player that a thing belongs to, who alone sees what is private to it."""
    while thing is not None and not isinstance(thing, Player):
        zone = values[thing.at]
        thing = zone.holder if zone else None
    return 0 if thing is None else 1 << thing.index


def sees(state: State, seat: int, thing: Thing) -> bool:
    return bool(viewers(state.values, thing) >> seat & 1)


def mix(state: State, things: Sequence[Thing]) -> None:
    """Notes that someone who did not see these things can no longer tell them apart."""
    state.steps -= len(things) >> 2
    earlier = state.mixes
    count = earlier[2] + 1 if earlier else 1
    state.mixes = (things, earlier, count)
    if count & 63 == 0:
        # A long game mixes the same things again and again.
        set_mixes(state, widest(map(frozenset, mixes(state))))


def mixes(state: State) -> list[Sequence[Thing]]:
    """Earliest first."""
    found, link = [], state.mixes
    while link is not None:
        found.append(link[0])
        link = link[1]
    return found[::-1]


def set_mixes(state: State, groups: Iterable[Iterable[Thing]]) -> None:
    state.mixes = None
    for group in groups:
        state.mixes = (tuple(group), state.mixes, 0)


def widest(groups: Iterable[frozenset[Thing]]) -> list[frozenset[Thing]]:
    """Without those that add nothing to another."""
    found = [group for group in dict.fromkeys(groups) if len(group) > 1]
    holding: dict[Thing, list[frozenset[Thing]]] = {}
    for group in found:
        for thing in group:
            holding.setdefault(thing, []).append(group)
    return [group for group in found if not any(group < other for other in holding[next(iter(group))])]


def reveal(state: State, things: Sequence[Thing], players: Iterable[Player] | None) -> None:
    state.steps -= len(things)
    bits = EVERYONE if players is None else sum({1 << player.index for player in players})
    if players is not None and len(things) > 1:
        # The others cannot tell what the viewers then do with which.
        mix(state, tuple(things))
    for thing in things:
        state.values[thing.at + REVEALED] |= bits
        if state.watcher is not None:
            state.watcher.revealed(state, thing, bits)


# Code that acts for `state.viewer` (strategies, boards, a player's questions) reads through these guards.


def seen_thing(state: State, thing: Thing) -> Thing:
    if thing is not None:
        zone = state.values[thing.at]
        if (zone is None or zone.viewers != EVERYONE) and not viewers(state.values, thing) >> state.viewer & 1:
            raise Unseen(thing)
    return thing


def owned_thing(state: State, thing: Thing) -> Thing:
    if thing is not None and not owner_bit(state.values, thing) >> state.viewer & 1:
        raise Unseen
    return thing


def seen_things(state: State, things: Sequence[Thing]) -> Sequence[Thing]:
    for thing in things:
        seen_thing(state, thing)
    return things


def seen_in(state: State, thing: Thing | None, zone: Zone) -> bool:
    if thing is None:
        return False
    if not zone_viewers(state.values, zone) >> state.viewer & 1:
        seen_thing(state, thing)
    return state.values[thing.at] is zone


def never_seen() -> Any:
    raise Unseen
