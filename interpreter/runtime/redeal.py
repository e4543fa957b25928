"""Dealing afresh the things that a seat cannot see.

Things change places only within the groups that were once mixed out of sight, earliest group first. So a stack that was
sorted in the open and then shuffled keeps its own cards, and a deck made of two others may hold any of their unseen
ones. Whatever referred to the thing in a place refers to the one that is there now.
"""

from random import Random
from typing import Any

from .live import refresh
from .references import relabel
from .secrets import mixes, sees, set_mixes, widest
from .state import State
from .things import CELL, REVEALED, WHERE, Thing, Zone
from .zones import printed_order


def redeal(state: State, seat: int, random: Random) -> dict[Thing, Thing]:
    """Changes the state, and gives for each thing that moved the one that took its place."""
    values = state.values
    places = {
        thing: (zone.index, place)
        for zone in state.zones()
        if zone.viewers is None or not zone.viewers >> seat & 1
        for place, thing in enumerate(state.contents[zone.index])
        if not sees(state, seat, thing)
    }
    for owner in _owners_at_work(state):
        places.pop(owner, None)
    swaps = {thing: thing for thing in places}
    renamed = []
    for mix in widest(frozenset(places.keys() & mix) for mix in mixes(state)):
        renamed.append([swaps[thing] for thing in mix])
        for group in _exchangeable(values, sorted(mix, key=places.__getitem__), swaps):
            dealt = sorted([swaps[thing] for thing in group], key=printed_order)
            random.shuffle(dealt)
            swaps.update(zip(group, dealt, strict=True))
    set_mixes(state, renamed)
    swaps = {old: new for old, new in swaps.items() if old is not new}
    if swaps:
        swap_things(state, swaps, places)
    return swaps


def _owners_at_work(state: State) -> list[Any]:
    """A rule or action that is under way belongs to its own thing and no other."""
    rules = [entry[3][1] for entry in state.entries() if entry[0].sort in ("before", "after", "instead of")]
    return rules + [move[0][1] for move in state.options if move[0][1] and not sees(state, state.seat, move[0][1])]


def _exchangeable(values: list[Any], mix: list[Thing], swaps: dict[Thing, Thing]) -> list[list[Thing]]:
    """Splits a mix so that no thing can land in a zone that does not take its kind, or inside itself."""
    members = set(mix)
    kinds = list(dict.fromkeys(values[thing.at].plan.kind.make for thing in mix))
    groups: dict[tuple[bool, ...], list[Thing]] = {}
    for thing in mix:
        holder = values[thing.at].holder
        while holder is not None and holder not in members:
            holder = values[holder.at] and values[holder.at].holder
        if holder is None:
            groups.setdefault(tuple([isinstance(swaps[thing], kind) for kind in kinds]), []).append(thing)
    return list(groups.values())


def swap_things(state: State, swaps: dict[Thing, Thing], places: dict[Thing, tuple[int, int]]) -> None:
    old, done = state.values, dict[int, Any]()
    hooks = state.compiled.hooks
    values = state.values = [
        relabel(value, swaps, done) if isinstance(value, Thing | tuple) and value and slot not in hooks else value
        for slot, value in enumerate(old)
    ]
    zones: set[Zone] = set()
    for gone, come in swaps.items():
        index, place = places[gone]
        state.contents[index][place] = come
        for offset in WHERE, REVEALED, CELL:
            values[come.at + offset] = old[gone.at + offset]
        zones.add(old[gone.at])
    for zone in zones:
        if values[zone.slot]:
            undecided = slice(values[zone.slot + 1], values[zone.slot + 1] + values[zone.slot])
            things = state.contents[zone.index]
            things[undecided] = sorted(things[undecided], key=printed_order)
    roots = (state.frame, state.stack, list(state.options))
    state.frame, state.stack, state.options = relabel(roots, swaps, done)
    if any(zone.in_play for zone in zones):
        refresh(state, list(swaps))
