"""Determinization: dealing afresh the things that a seat cannot see.

Things change places only within an anonymity set, earliest set first. So a stack that was sorted in the open and then
shuffled keeps its own cards, and a deck made of two others may hold any of their unseen ones. Whatever referred to the
thing in a place then refers to the thing that has taken it.
"""

from collections.abc import Mapping
from typing import NamedTuple

from . import limits
from .decks import printed_order
from .errors import present
from .generator import Shuffler
from .live import refresh
from .model import RuleEntry, State, Thing, Zone
from .references import Relabeller
from .secrets import anonymity_sets, maximal_sets, replace_anonymity_sets, sees


class ZonePlace(NamedTuple):
    zone_index: int
    place: int

    @property
    def rank(self) -> int:
        """A number that sorts as the tuple does, but more quickly."""
        return self.zone_index * (limits.THINGS + 1) + self.place


def redeal(state: State, seat: int, random: Shuffler) -> dict[Thing, Thing]:
    """Deals the seat's unseen things again, in place. Returns a map from each thing that moved to its replacement."""
    positions = {
        thing: ZonePlace(zone.index, place)
        for zone in state.zones()
        if zone.viewers is None or not zone.viewers >> seat & 1
        for place, thing in enumerate(state.contents[zone.index])
        if not sees(state, seat, thing)
    }
    for owner in _owners_at_work(state):
        positions.pop(owner, None)
    swaps = {thing: thing for thing in positions}
    renamed: list[list[Thing]] = []
    unseen = [frozenset([thing for thing in things if thing in positions]) for things in anonymity_sets(state)]
    for things in maximal_sets(unseen):
        renamed.append([swaps[thing] for thing in things])
        for group in _exchangeable(state, sorted(things, key=lambda thing: positions[thing].rank), swaps):
            dealt = sorted([swaps[thing] for thing in group], key=printed_order)
            random.shuffle(dealt)
            for gone, come in zip(group, dealt, strict=True):
                swaps[gone] = come
    replace_anonymity_sets(state, renamed)
    swaps = {old: new for old, new in swaps.items() if old is not new}
    if swaps:
        swap_things(state, swaps, positions)
    return swaps


def _owners_at_work(state: State) -> list[Thing]:
    """The things that must not be swapped: the owners of running rules, and the unseen owners of offered actions."""
    running = [entry.live.owner for entry in state.entries() if isinstance(entry, RuleEntry) and entry.live.owner]
    offered = [move.live.owner for move in state.moves if move.live.owner]
    return running + [owner for owner in offered if not sees(state, state.seat, owner)]


def _exchangeable(state: State, things: list[Thing], swaps: dict[Thing, Thing]) -> list[list[Thing]]:
    """Splits a set so that no thing can land in a zone that does not take its kind, or inside itself."""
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


def swap_things(state: State, swaps: Mapping[Thing, Thing], positions: Mapping[Thing, ZonePlace]) -> None:
    """Replaces each key of `swaps` with its value, in its zone and in all that refers to it.

    `positions` says where each key lies.
    """
    where, revealed, cell_of = state.where.copy(), state.revealed.copy(), state.cell_of.copy()
    zones: set[Zone] = set()
    for gone, come in swaps.items():
        position = positions[gone]
        state.contents[position.zone_index][position.place] = come
        state.where[come.index] = where[gone.index]
        state.revealed[come.index] = revealed[gone.index]
        state.cell_of[come.index] = cell_of[gone.index]
        zones.add(present(where[gone.index]))
    for zone in zones:
        above, things = state.above_undecided[zone.index], state.contents[zone.index]
        past = above + state.undecided[zone.index]
        things[above:past] = sorted(things[above:past], key=printed_order)
    copier = Relabeller(swaps)
    state.values, state.occupants = copier.relabel(state.values), copier.relabel(state.occupants)
    state.grants, state.expiring = copier.relabel(state.grants), copier.relabel(state.expiring)
    state.frame, state.stack = copier.relabel(state.frame), copier.relabel(state.stack)
    state.moves = copier.relabel(list(state.moves))
    if any(zone.in_play for zone in zones):
        refresh(state, list(swaps))
