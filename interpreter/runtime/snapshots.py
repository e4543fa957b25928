"""The state as an event began, which `earlier` reads."""

from typing import Any

from .errors import charge
from .references import referred_to
from .state import State


def snapshot(state: State) -> State:
    charge(state, (len(state.values) >> 5) + (len(state.contents) >> 2))
    twin = state.clone()
    forget_snapshots(twin)
    return twin


def forget_snapshots(state: State) -> None:
    for slot in state.compiled.snapshots:
        state.values[slot] = None


def looking_back(state: State, slot: int, *held: Any) -> State:
    """The snapshot in a slot, for code that is given these values.

    A thing among them that was created since has no slots there, or has those of a destroyed one. So it is added, in no
    zone and as it was created.
    """
    before: State = state.values[slot] or state
    if before.stock.made == state.stock.made:
        return before
    newcomers = [thing for thing in referred_to(list(held)) if thing.id >= before.stock.made]
    if not newcomers:
        return before
    twin = snapshot(before)
    charge(state, len(newcomers) + (len(state.values) >> 5))
    twin.values += [None] * (len(state.values) - len(twin.values))
    twin.contents += [[] for _ in state.contents[len(twin.contents) :]]
    for thing in newcomers:
        twin.values[thing.at : thing.at + thing.kind.size] = thing.first_slots
        for zone in thing.zones:
            twin.contents[zone.index] = []
            twin.values[zone.slot] = 0
            for cell in zone.cells:
                twin.values[cell.slot] = None
    return twin
