"""Leaving events early (`stop`, `cancel` and `end game`), and testing invariants."""

from collections.abc import Sequence
from typing import NoReturn

from attrs import define

from ...grammar.diagnostics import Diagnostic
from .errors import Breach, FailedExpect
from .model import Action, Ending, Event, EventEntry, Frame, Invariant, Player, RuleEntry, StackEntry, State
from .script import use_due_cues
from .stack import close, innermost_run, is_running, not_running, unwind


class Jump(Exception):
    """Unwinds generated code that has no way to return a frame. The main loop catches it and resumes the frame."""

    frame: Frame | None

    def __init__(self, frame: Frame | None) -> None:
        self.frame = frame


def jump(frame: Frame | None) -> NoReturn:
    raise Jump(frame)


@define(weakref_slot=False)
class CloseThen(Frame):
    """Takes the innermost entry off the stack, and goes on."""

    then: Frame | None

    def resume(self, state: State) -> Frame | None:
        close(state)
        return self.then


def stop(state: State, event: Event) -> Frame:
    if not is_running(state, event):
        not_running(event)
    return Stop(event)


@define(weakref_slot=False)
class Stop(Frame):
    """Ends the innermost run of an event. Its `after` rules still fire."""

    event: Event

    def resume(self, state: State) -> Frame | None:
        inner: list[StackEntry] = []
        entry = state.stack
        while entry is not None and entry.routine is not self.event:
            inner.append(entry)
            entry = entry.below
        assert isinstance(entry, EventEntry) and entry.then is not None
        inner.reverse()
        action = self._action_under_way(inner)
        if action is not None:
            # An action that stops its own phase counts as done: finish it, then stop again.
            unwind(state, action)
            return action.routine.finish(state, self)
        unwind(state, entry)
        rule = inner[0] if inner else None
        if isinstance(rule, RuleEntry) and (rule.routine.sort == "after" or rule.routine.afresh):
            return CloseThen(entry.then)
        return self.event.finish(state, entry.then)

    def _action_under_way(self, inner: list[StackEntry]) -> EventEntry | None:
        """The phase's own action that is running its body, if any. `inner` is the stack inside the phase, outermost
        first."""
        for place, entry in enumerate(inner):
            if isinstance(entry, EventEntry):
                stage = inner[place + 1].routine.sort if place + 1 < len(inner) else ""
                is_own = isinstance(entry.routine, Action) and self.event in entry.routine.phases
                return entry if is_own and stage not in ("before", "after") else None
        return None


def cancel(state: State, event: Event) -> Frame:
    """Ends the innermost run of an event without its `after` rules."""
    entry = innermost_run(state, event)
    assert entry is not None
    unwind(state, entry)
    return CloseThen(entry.then)


def end_game(state: State, winners: Sequence[Player | None], reason: str | None) -> Frame | None:
    score, players = state.compiled.score, state.players
    scores = tuple([score(state, player) for player in players]) if score else ()
    state.ending = Ending(tuple([player for player in players if player in winners]), scores, reason or "")
    if state.script is not None:
        unwind(state, None)
        return state.script.then
    state.frame, state.moves = None, ()
    return None


@define(weakref_slot=False)
class Halt(Frame):
    """Carries out `halt`: abandons the event that a scenario's `do` started, and goes on with the scenario."""

    def resume(self, state: State) -> Frame | None:
        assert state.script is not None
        unwind(state, None)
        use_due_cues(state)
        return state.script.then


def check_event(state: State, event: Event) -> None:
    """Tests an event's invariants as it ends. If they use `earlier`, that needs a snapshot from when it began."""
    if state.snapshots[event.number] is not None if event.takes_snapshot else state.checking:
        check(state, event.invariants)


def check(state: State, invariants: Sequence[Invariant]) -> None:
    """Tests the invariants, and adds the first breach of each to `state.breaches`."""
    for invariant in invariants:
        try:
            invariant.check(state)
        except FailedExpect as failed:
            if all(breach.name != invariant.name for breach in state.breaches):
                assert failed.span is not None
                message = f"the invariant '{invariant.name}' is broken: {failed.message}"
                diagnostic = Diagnostic(failed.span, message, failed.hint)
                state.breaches += (Breach(invariant.name, failed.span, failed.message, failed.values, diagnostic),)
