"""Takes one step, with all that may interrupt it: real dice and cards, the debugger, and rule errors."""

from contextlib import suppress

from ..game.history import Act, forcing, perform
from ..game.pending import with_pending
from ..runtime.errors import RuleError
from ..runtime.model import Oracle
from .debugger.breakpoints import Breakpoint
from .debugger.debugger import Debugger, StepMonitor
from .debugger.tracer import Happening, Tracer
from .opening import Preferences
from .outbox import Outbox
from .real_table.dice import DiceOracle, RealDice
from .real_table.draws import RealDraws
from .records.updates import PauseRequest, ScenarioFailed
from .seats import Seats
from .secret_luck import with_secret_luck
from .suspension import Asking, Progress, Suspended
from .timeline import Timeline


class StepRunner:
    def __init__(
        self, timeline: Timeline, seats: Seats, outbox: Outbox, debugger: Debugger, preferences: Preferences
    ) -> None:
        self._timeline, self._seats, self._outbox, self._debugger = timeline, seats, outbox, debugger
        self._real_dice, self._scenario = preferences.real_dice, timeline.start.scenario is not None
        self._luck_key = "" if self._scenario else preferences.luck_key
        real_draws = preferences.real_draws and not self._scenario
        self._draws = RealDraws(timeline, seats, outbox, self._real_dice) if real_draws else None
        self._monitor: StepMonitor | None = None
        self.faulted = False
        """The last step failed or broke an invariant."""
        self.failures = 0

    def take(self, act: Act, automatic: bool) -> Asking[bool]:
        """Takes a step, and returns whether play should be held after it. An interrupted step changes nothing."""
        timeline, debugger = self._timeline, self._debugger
        breaches, target, self.faulted = len(timeline.state.breaches), debugger.target, False
        progress, dice = Progress(timeline.note_stop), RealDice(self._outbox.add)
        monitor = self._monitor = StepMonitor(debugger, timeline.rules.engine, self._seats, self._outbox, progress)
        try:
            fated = (yield from self._draws.settle(act)) if self._draws else None
            table = DiceOracle(dice, progress) if self._real_dice else None
            while True:
                act, oracle = (fated.act, forcing(fated.outcomes)) if fated else (act, table)
                progress.restart()
                try:
                    yield from self._run(act, automatic, monitor, oracle)
                    break
                except Suspended as suspended:
                    request = suspended.request
                self._outbox.add_news()
                dice.waiting += yield request
        except BaseException as error:
            self.faulted |= isinstance(error, RuleError)
            self.failures += self.faulted
            debugger.target = None
            timeline.give_up()
            self._outbox.bookmarks.rewind()
            raise
        self.faulted = len(timeline.state.breaches) > breaches
        dice.report_unused()
        held = monitor.finish(timeline.state)
        if isinstance(target, Breakpoint) and debugger.target is not target:
            self._seats.takeovers = {}  # the bots were playing only to reach that breakpoint
        return held

    def _run(self, act: Act, automatic: bool, monitor: StepMonitor, oracle: Oracle | None) -> Asking[None]:
        """One run of the step. A scenario that fails is paused there before its error is raised."""
        timeline = self._timeline
        oracle = with_secret_luck(with_pending(oracle, timeline.game.past, timeline.state, act), self._luck_key)
        try:
            timeline.attempt(act, automatic, monitor.watchers(timeline.state), oracle)
        except RuleError as error:
            if self._scenario:
                self.faulted = True
                timeline.note_stop()
                self._outbox.add_news()
                self._outbox.add(ScenarioFailed(str(error)))
                yield PauseRequest()
            raise

    def happenings(self) -> list[Happening]:
        """What has happened so far in a step that is under way."""
        recorder = self._timeline.under_way
        if recorder is None or self._monitor is None:
            return []
        if self._monitor.traced:
            return self._monitor.heard
        # A broken invariant paused the step while tracing was off, so replay it with a tracer up to that point.
        found: list[Happening] = []
        state, breaches = self._timeline.state.clone(), len(recorder.stopped_at.breaches)
        secretive = self._seats.secretive
        state.watcher = Tracer(lambda now, each: found.extend([each] * (len(now.breaches) < breaches)), secretive)
        state.oracle = forcing([index for _, index in recorder.met])
        with suppress(RuleError):
            perform(self._timeline.rules.engine, state, recorder.act)
        return found
