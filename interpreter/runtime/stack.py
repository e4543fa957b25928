"""The stack of running events, rules and loops."""

from collections.abc import Sequence
from typing import NoReturn, TypeVar

from . import limits
from .errors import UnlocatedError
from .live import expire, in_play, refresh
from .meter import charge, more_steps
from .model import (
    TOGETHER,
    TURNS,
    Action,
    Event,
    EventEntry,
    Frame,
    LiveRule,
    LoopEntry,
    Player,
    RuleEntry,
    SavedRun,
    StackEntry,
    State,
    Thing,
    TogetherEntry,
    TurnsEntry,
)
from .subset import python_only

Member = TypeVar("Member", bound=Thing | None)


def open_saving(state: State, event: Event, then: Frame | None) -> None:
    """Puts an event on the stack with the values of its outer run. The caller sets its own and tells the watcher."""
    number = event.number
    saved = SavedRun(state.values[event.first : event.end], state.expiring[number], state.snapshots[number])
    state.stack = EventEntry(state.stack, event, then, saved)
    state.runs[number] += 1
    state.expiring[number] = ()
    if event.nests:
        state.depth += 1
        if state.depth > limits.FRAMES:
            raise UnlocatedError(f"this passes the limit of {limits.FRAMES:,} frames", _cycle(state))
        charge(state, 2)


@python_only
def _cycle(state: State) -> str:
    names = [routine.name for routine in state.running()]
    if names[-1] not in names[:-1]:
        return ""
    start = len(names) - 2 - names[-2::-1].index(names[-1])
    return f"These set one another off in a cycle: {' > '.join(names[start:])}."


def open_rule(state: State, live: LiveRule) -> None:
    state.stack = RuleEntry(state.stack, live.routine, live)
    state.steps -= 1
    if state.steps < 0:
        more_steps(state)
    if state.watcher is not None:
        state.watcher.entered(state, live.routine)


def close(state: State) -> None:
    """Takes the innermost entry off the stack."""
    entry = state.stack
    assert entry is not None
    if state.watcher is not None and not isinstance(entry, LoopEntry):
        state.watcher.left(state, entry.routine)
    if type(entry) is EventEntry:
        if entry.saved is not None:
            _restore(state, entry.routine, entry.saved)
    elif type(entry) is TurnsEntry:
        state.next_turn = entry.outer_next_turn
    state.stack = entry.below
    if type(entry) is TogetherEntry:
        refresh(state, entry.lingering)


def _restore(state: State, event: Event, saved: SavedRun) -> None:
    number = event.number
    if event.ends_grants:
        expire(state, event)
    state.kept = state.values[event.first : event.end]
    state.values[event.first : event.end] = saved.values
    state.runs[number] -= 1
    state.expiring[number] = saved.expiring
    state.snapshots[number] = saved.snapshot
    state.depth -= event.nests


def unwind(state: State, entry: StackEntry | None) -> None:
    """Closes everything above an entry."""
    while state.stack is not entry:
        close(state)


def innermost_run(state: State, event: Event) -> EventEntry | None:
    entry = state.stack
    while entry is not None:
        if entry.routine is event and isinstance(entry, EventEntry):
            return entry
        entry = entry.below
    return None


def is_running(state: State, event: Event) -> bool:
    return state.runs[event.number] > 0 if event.saves_values else innermost_run(state, event) is not None


def not_running(event: Event) -> NoReturn:
    raise UnlocatedError(f"'{event.name}' is not running")


def in_its_phase(state: State, action: Action) -> bool:
    for phase in action.phases:  # noqa: SIM110
        if is_running(state, phase):
            return True
    return False


def within_phase(state: State, action: Action) -> None:
    """Refuses to `do` an action outside its phases."""
    if not in_its_phase(state, action):
        not_running(action.phases[0])


def slot_of(state: State, phases: Sequence[Event], slots: Sequence[int]) -> int:
    """For a name that several phases declare, gives its slot in the innermost of them that is running."""
    entry = state.stack
    while entry is not None:
        if entry.routine in phases:
            return slots[phases.index(entry.routine)]
        entry = entry.below
    not_running(phases[0])


def begin_together(state: State, things: Sequence[Member]) -> Sequence[Member]:
    charge(state, len(things))
    lingering: list[Thing] = [thing for thing in things if thing is not None and in_play(state, thing)]
    state.stack = TogetherEntry(state.stack, TOGETHER, tuple(lingering))
    return things


def begin_turns(state: State) -> None:
    state.stack = TurnsEntry(state.stack, TURNS, state.next_turn)
    state.next_turn = None


def pass_turn(state: State, player: Player) -> None:
    entry = state.stack
    while entry is not None and entry.routine is not TURNS:
        entry = entry.below
    if entry is None:
        raise UnlocatedError("no 'take turns' loop is running, so there is no turn to pass")
    state.next_turn = player


def next_turn(state: State, player: Player) -> Player:
    """Whose turn follows this player's."""
    passed, state.next_turn = state.next_turn, None
    return passed or player.next
