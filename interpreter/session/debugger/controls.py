"""The debugger as a session's caller uses it."""

from collections.abc import Callable

from ..errors import Refused
from ..records.updates import Watched
from ..sight import Sight
from .breakpoints import Breakpoint, WatchedExpression
from .debugger import Debugger


class DebuggerControls:
    """Breakpoints, watches and tracing. An expression with a mistake or a secret raises, as in `Viewpoint.evaluate`."""

    def __init__(self, debugger: Debugger, sight: Callable[[], Sight]) -> None:
        self._debugger, self._sight = debugger, sight

    @property
    def tracing(self) -> bool:
        """Whether updates have a `TraceLine` for every event."""
        return self._debugger.tracing

    @tracing.setter
    def tracing(self, on: bool) -> None:
        self._debugger.tracing = on

    @property
    def breakpoints(self) -> tuple[str, ...]:
        return tuple(each.written for each in self._debugger.breakpoints)

    def routine_names(self) -> tuple[str, ...]:
        """The phases, actions and rules that a breakpoint can name."""
        compiled = self._sight().state.compiled
        return (*compiled.events, *compiled.rules)

    def add_breakpoint(self, text: str) -> None:
        """Takes the `NAME` of a phase, action or rule, `NAME if CONDITION`, or a `CONDITION` to wait for."""
        self._debugger.breakpoints.append(Breakpoint.parse(text, self._sight()))

    def watches(self) -> tuple[tuple[str, str | None], ...]:
        """Each watched expression with its value, if it has one here."""
        return tuple((watched.text, watched.text_of_value(self._sight())) for watched in self._debugger.watches)

    def add_watch(self, expression: str) -> tuple[Watched, ...]:
        """Adds a watch, and returns the watched values that the reader has not been shown yet."""
        watched, sight = WatchedExpression(expression), self._sight()
        watched.check(sight)
        self._debugger.add_watch(watched, sight)
        return tuple(self._debugger.changed_watches(sight))

    def clear(self, text: str = "") -> int:
        """Removes the breakpoint or watch with this number or text, or all if there is no text. Returns how many."""
        debugger = self._debugger
        kept = [each for at, each in enumerate(debugger.breakpoints, 1) if text and text not in (str(at), each.written)]
        watches = [watched for watched in debugger.watches if text and text != watched.text]
        removed = len(debugger.breakpoints) + len(debugger.watches) - len(kept) - len(watches)
        if text and not removed:
            raise Refused(f"There is no break or watch '{text[:60]}'.")
        debugger.breakpoints, debugger.watches, debugger.target = kept, watches, debugger.target if text else None
        return removed
