"""Copies of the state from when an event began, which an invariant reads with `earlier`."""

from .meter import charge
from .model import Event, Locals, State
from .references import referred_to


def snapshot(state: State) -> State:
    charge(state, (state.size() >> 5) + (len(state.contents) >> 2))
    twin = state.clone()
    forget_snapshots(twin)
    return twin


def forget_snapshots(state: State) -> None:
    state.snapshots = [None] * len(state.snapshots)


def looking_back(state: State, event: Event, locals: Locals) -> State:
    """The state in which to evaluate `earlier(…)`, whose expression reads these local variables.

    That is the event's snapshot, unless a variable refers to a thing that was created after it. Such a thing is added
    to a copy of the snapshot, in no zone and with the tracks that it was created with.
    """
    before = state.snapshots[event.number] or state
    if before.things_made == state.things_made:
        return before
    newcomers = [thing for thing in referred_to(locals) if thing.id >= before.things_made]
    if not newcomers:
        return before
    twin = snapshot(before)
    charge(state, len(newcomers) + (state.size() >> 5))
    _grow_to_match(twin, state)
    for thing in newcomers:
        twin.where[thing.index] = twin.cell_of[thing.index] = None
        twin.revealed[thing.index] = 0
        twin.grants[thing.index] = ()
        twin.values[thing.at : thing.at + thing.kind.track_count] = thing.first_tracks
        for zone in thing.zones:
            twin.contents[zone.index] = []
            twin.undecided[zone.index] = 0
            for cell in zone.cells:
                twin.occupants[cell.index] = None
    return twin


def _grow_to_match(twin: State, state: State) -> None:
    things, zones = len(state.where) - len(twin.where), len(state.contents) - len(twin.contents)
    twin.values += [None] * (len(state.values) - len(twin.values))
    twin.occupants += [None] * (len(state.occupants) - len(twin.occupants))
    twin.where += [None] * things
    twin.revealed += [0] * things
    twin.cell_of += [None] * things
    twin.grants += [()] * things
    twin.contents += [[] for _ in range(zones)]
    twin.undecided += [0] * zones
    twin.above_undecided += [0] * zones
