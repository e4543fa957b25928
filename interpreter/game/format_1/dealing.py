"""How version 0.1.0 dealt again the things that a seat could not see. Do not improve it: old saves depend on each draw.

Things change places only within a mix, earliest mix first.
"""

from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from ...runtime.errors import present
from ...runtime.model import RuleEntry, State, Thing
from ..swapping import ZonePlace, swap_things
from .mixes import Mix, widest
from .sight import sees


class Deal(NamedTuple):
    swaps: dict[str, str]
    """For the key of each thing that moved, the key of the thing that took its place."""
    mixes: list[Mix]
    """The groups that were shuffled, in order. They replace the game's mixes."""


def deal_again(state: State, mixes: Iterable[Mix], seat: int, random: Random) -> Deal:
    """Changes the state."""
    places = {
        thing: ZonePlace(zone.index, place)
        for zone in state.zones()
        if zone.viewers is None or not zone.viewers >> seat & 1
        for place, thing in enumerate(state.contents[zone.index])
        if not sees(state, seat, thing)
    }
    for owner in _owners_at_work(state):
        places.pop(owner, None)
    unseen = {thing.key: thing for thing in places}
    swaps = {thing: thing for thing in places}
    shuffled: list[Mix] = []
    for mix in widest(frozenset(unseen.keys() & mix) for mix in mixes):
        things = sorted([unseen[key] for key in mix], key=places.__getitem__)
        shuffled.append(frozenset(swaps[thing].key for thing in things))
        for group in _exchangeable(state, things, swaps):
            dealt = sorted([swaps[thing] for thing in group], key=lambda thing: thing.id)
            random.shuffle(dealt)
            swaps.update(zip(group, dealt, strict=True))
    swaps = {old: new for old, new in swaps.items() if old is not new}
    if swaps:
        swap_things(state, swaps, places)
    return Deal({old.key: new.key for old, new in swaps.items()}, shuffled)


def _owners_at_work(state: State) -> list[Thing]:
    """The things that must not be swapped: the owners of running rules, and the unseen owners of offered actions."""
    running = [entry.live.owner for entry in state.entries() if isinstance(entry, RuleEntry) and entry.live.owner]
    offered = [move.live.owner for move in state.moves if move.live.owner]
    return running + [owner for owner in offered if not sees(state, state.seat, owner)]


def _exchangeable(state: State, things: list[Thing], swaps: dict[Thing, Thing]) -> list[list[Thing]]:
    """Splits a mix so that no thing can land in a zone that does not take its kind, or inside itself."""
    members = set(things)
    kinds = list(dict.fromkeys(present(state.where[thing.index]).plan.kind for thing in things))
    groups: dict[tuple[bool, ...], list[Thing]] = {}
    for thing in things:
        zone = state.where[thing.index]
        while zone is not None and zone.holder is not None and zone.holder not in members:
            zone = state.where[zone.holder.index]
        if zone is None or zone.holder is None:
            groups.setdefault(tuple([swaps[thing].kind.is_a(kind) for kind in kinds]), []).append(thing)
    return list(groups.values())
