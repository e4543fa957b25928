"""Decides, event by event, whether a step goes on: breakpoints, watches, tracing and broken invariants."""

from collections.abc import Callable, Hashable
from typing import Literal

from ...game.engine import Engine
from ...runtime.model import Routine, State, Watcher
from ..narration import reading, sees
from ..outbox import Outbox
from ..records.citations import Citation
from ..records.explanations import BreakReached, EventReached, StopReason
from ..records.updates import PauseRequest, Stopped, Watched
from ..seats import Seats
from ..sight import Sight
from ..suspension import Progress
from .breakpoints import Breakpoint, WatchedExpression
from .citing import breach_reason, citation_of, trace_line
from .tracer import Happening, Tracer

PauseTarget = Literal["step", "next"] | Breakpoint
"""Where to pause once: at the next event, at the next turn, or at a breakpoint."""


class Debugger:
    """The breakpoints, watches and other settings of the debugger. They are kept when the rules are reloaded."""

    def __init__(self) -> None:
        self.target: PauseTarget | None = None
        self.breakpoints: list[Breakpoint] = []
        self.watches: list[WatchedExpression] = []
        self.tracing = False
        self._watched: dict[Hashable, str] = {}
        """The value that each reader was last told, for each watch."""

    @property
    def active(self) -> bool:
        return bool(self.target or self.breakpoints or self.watches or self.tracing)

    def add_watch(self, watched: WatchedExpression, sight: Sight) -> None:
        self._watched.pop((watched.text, sight.reader), None)
        self.watches.append(watched)

    def changed_watches(self, sight: Sight, citation: Citation | None = None) -> list[Watched]:
        changes = []
        for watched in self.watches:
            new, key = watched.text_of_value(sight), (watched.text, sight.reader)
            if new is not None and new != self._watched.get(key):
                changes.append(Watched(watched.text, self._watched.get(key), new, citation))
                self._watched[key] = new
        return changes

    def breakpoints_reached(self, sight: Sight, happening: Happening | None) -> list[StopReason]:
        numbered: list[tuple[int | None, Breakpoint]] = [*enumerate(self.breakpoints, 1)]
        numbered += [(None, self.target)] if isinstance(self.target, Breakpoint) else []
        return [BreakReached(number, each.written) for number, each in numbered if each.reached(sight, happening)]


class StepMonitor:
    """Applies the debugger to one step, which is run again after each pause (see `suspension`)."""

    def __init__(self, debugger: Debugger, engine: Engine, seats: Seats, outbox: Outbox, progress: Progress) -> None:
        self._debugger, self._engine, self._seats = debugger, engine, seats
        self._outbox, self._progress = outbox, progress
        self.traced = debugger.active
        """Tracing is slow, so it is done only if needed. It is fixed for the step, since every run must count alike."""
        self.heard: list[Happening] = []
        self._breaches_told = 0

    def watchers(self, state: State) -> list[Watcher]:
        """The watchers for a run of the step that starts from this state."""
        self.heard, self._breaches_told = [], max(self._breaches_told, len(state.breaches))
        may_break = state.checking and any(event.invariants for event in state.compiled.events.values())
        watchers: list[Watcher] = [_AfterEachRoutine(self._check)] if may_break else []
        return [*watchers, Tracer(self._hear, self._seats.secretive)] if self.traced else watchers

    def _sight(self, state: State) -> Sight:
        return Sight(self._engine, state, self._seats.reader)

    def _hear(self, state: State, happening: Happening) -> None:
        debugger, sight = self._debugger, self._sight(state)
        self.heard.append(happening)
        if not self._progress.arrive() or not sees(sight.reader, happening.viewers):
            return
        line = trace_line(happening, sight.reader)
        if debugger.tracing:
            self._outbox.add(line)
        for change in debugger.changed_watches(sight, line.citation):
            self._outbox.add(change)
        reasons = debugger.breakpoints_reached(sight, happening)
        stepped = debugger.target == "step" and happening.sort not in ("choice", "weigh")
        if reasons or stepped or (debugger.target == "next" and happening.sort == "turn"):
            event = EventReached(reading(happening.text, sight.reader), citation_of(happening, sight.reader))
            self._pause([*reasons, event])

    def _check(self, state: State) -> None:
        if self._progress.arrive() and (reasons := self._new_breaches(self._sight(state))):
            self._pause(reasons)

    def _pause(self, reasons: list[StopReason]) -> None:
        self._debugger.target = None
        suspension = self._progress.suspension(PauseRequest())
        self._outbox.add_news()
        self._outbox.add(Stopped(tuple(reasons)))
        raise suspension

    def finish(self, state: State) -> bool:
        """Call once the step is over. Returns whether play should be held at the decision that it reached."""
        debugger, sight = self._debugger, self._sight(state)
        for change in debugger.changed_watches(sight):
            self._outbox.add(change)
        reasons = self._new_breaches(sight) + debugger.breakpoints_reached(sight, None)
        if not reasons and debugger.target != "step":
            return False
        debugger.target = None
        self._outbox.add_news()
        self._outbox.add(Stopped(tuple(reasons)))
        return True

    def _new_breaches(self, sight: Sight) -> list[StopReason]:
        new, self._breaches_told = sight.state.breaches[self._breaches_told :], len(sight.state.breaches)
        return [breach_reason(sight, breach) for breach in new]


class _AfterEachRoutine(Watcher):
    def __init__(self, call: Callable[[State], None]) -> None:
        self._call = call

    def left(self, state: State, routine: Routine) -> None:
        self._call(state)
