"""Decides, happening by happening, whether play goes on. It pauses by calling a prompt from inside the step."""

from collections.abc import Callable, Hashable
from typing import Literal

from rich.text import Text

from ....interpreter import Breach, RulebookError, RuleError, SecretError
from ....interpreter.runtime.model import Routine, State, Watcher
from ....interpreter.runtime.ordering import SHUFFLES
from ....interpreter.session.debugger.stops import UNKNOWN, Probe, Stop
from ....interpreter.session.debugger.tracer import Happening, Tracer
from ....interpreter.session.narration import sees
from ....interpreter.session.sight import Sight
from ..drawing.layout import styled
from ..drawing.screen import Screen
from .citing import place, source_line, traced

Goal = Literal["step", "next"] | Stop


class Stepper:
    def __init__(self, screen: Screen, sight: Callable[[State], Sight], pause: Callable[[list[Text]], None]) -> None:
        self.goal: Goal | None = None
        self.breaks: list[Stop] = []
        self.watches: list[Probe] = []
        self.tracing = False
        self.tracer: Tracer | None = None
        """Of the step under way."""
        self.heard: list[Happening] = []
        self._screen = screen
        self._sight = sight
        self._pause = pause
        self._watched: dict[Hashable, str] = {}
        self._breaches = 0

    def watchers(self, state: State, secretive: Callable[[], bool]) -> list[Watcher]:
        """For the next step. Tracing is slow, so it is only done when asked for."""
        self.heard, self._breaches = [], len(state.breaches)
        may_break = state.checking and any(event.invariants for event in state.compiled.events.values())
        debugging = self.goal or self.breaks or self.watches or self.tracing
        self.tracer = Tracer(self._hear, secretive()) if debugging else None
        return [*([_Inspector(self._check)] if may_break else []), *([self.tracer] if self.tracer else [])]

    def _hear(self, state: State, happening: Happening) -> None:
        sight = self._sight(state)
        self.heard.append(happening)
        if not sees(sight.reader, happening.viewers):
            return
        if self.tracing:
            self._show([traced(happening, sight.reader)])
        follows = sees(sight.reader, happening.cause_viewers)
        self.report_watches(sight, place(happening.span if follows else None))
        stepped = self.goal == "step" and happening.sort not in ("choice", "weigh")
        reason = self._stop_reached(sight, happening)
        if reason or stepped or (self.goal == "next" and happening.sort == "turn"):
            self.goal = None
            text = traced(happening._replace(span=None, causes=()), sight.reader)
            lines = [styled("▸ ", "bold blue") + text, *source_line(happening.span if follows else None)]
            self._pause([*reason, *lines])

    def _stop_reached(self, sight: Sight, happening: Happening | None) -> list[Text]:
        stops = [(f"Break {number}", stop) for number, stop in enumerate(self.breaks, 1)]
        stops += [("Reached", self.goal)] if isinstance(self.goal, Stop) else []
        return [styled(f"{title}: {stop.written}", "bold") for title, stop in stops if stop.reached(sight, happening)]

    def _check(self, state: State) -> None:
        if lines := self._new_breaches(self._sight(state)):
            self.goal = None
            self._pause(lines)

    def after_step(self, state: State) -> list[Text] | None:
        """Why play should wait at this decision, if it should."""
        sight = self._sight(state)
        self.tracer, self.heard = None, []
        self.report_watches(sight, Text())
        reasons = self._new_breaches(sight) + self._stop_reached(sight, None)
        if not reasons and self.goal != "step":
            return None
        self.goal = None
        return reasons

    def _new_breaches(self, sight: Sight) -> list[Text]:
        new, self._breaches = sight.state.breaches[self._breaches :], len(sight.state.breaches)
        return [line for breach in new for line in breach_lines(sight, breach)]

    def report_watches(self, sight: Sight, where: Text) -> None:
        for probe in self.watches:
            value, key = probe.value(sight), (probe.text, sight.reader)
            if value is not UNKNOWN and (now := sight.contents_or_text(value)[:500]) != self._watched.get(key):
                before = f"{self._watched[key]} → " if key in self._watched else ""
                self._watched[key] = now
                self._show([styled(f"watch {probe.text}: {before}{now}", "magenta") + where])

    def watch(self, probe: Probe, sight: Sight) -> None:
        self._watched.pop((probe.text, sight.reader), None)
        self.watches.append(probe)
        self.report_watches(sight, Text())

    def _show(self, lines: list[Text]) -> None:
        self._screen.show(part for line in lines for part in self._screen.wrap(line))


def breach_lines(sight: Sight, breach: Breach) -> list[Text]:
    """The values inside it are shown only where the reader could have worked them out."""

    def known(written: str, value: str) -> bool:
        try:
            return sight.reader is None or sight.text(sight.evaluate(written)) == value
        except (RulebookError, RuleError, SecretError):
            return False

    if breach.name == SHUFFLES:
        return [styled(f"A shuffle is ignored: {breach.reason}.", "bold red"), *source_line(breach.span)]
    values = [styled(f"  {written} is {value}") for written, value in breach.values if known(written, value)]
    whole = len(values) == len(breach.values)
    reason = f": {breach.reason}" if sight.reader is None else "."
    hidden = [] if whole else [styled("  With --author, every value in it is shown.", "dim")]
    headline = styled(f"The invariant '{breach.name}' is broken{reason}", "bold red")
    return [headline, *source_line(breach.span), *values, *hidden]


class _Inspector(Watcher):
    def __init__(self, check: Callable[[State], None]) -> None:
        self._check = check

    def left(self, state: State, routine: Routine) -> None:
        self._check(state)
