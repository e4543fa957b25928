"""Rule errors, and how Python's own errors in lowered code become them.

Lowered code checks for neither `none` nor zero. Its line numbers index a table of tree nodes, `SITES` in its globals,
so the error that Python raises leads back to what the author wrote. Line 0 leaves the blame to the caller.
"""

import sys
from collections.abc import Iterable, Sequence
from traceback import walk_tb
from types import FrameType
from typing import Any, NoReturn

from attrs import frozen

from ...grammar import nodes
from ...grammar.diagnostics import Diagnostic
from ...grammar.source import NOWHERE, Span
from . import limits
from .meter import INSTALMENT, Meter
from .routines import Routine
from .state import State
from .things import Thing

_CHAIN_SHOWN = 12


class RuleError(Exception):
    """The rules asked for something that cannot be done."""

    def __init__(self, diagnostic: Diagnostic, chain: tuple[str, ...] = ()) -> None:
        super().__init__(diagnostic, chain)
        self.diagnostic = diagnostic
        self.chain = chain
        """The names of the running phases, actions and rules, outermost first."""

    def __str__(self) -> str:
        return str(self.diagnostic)


class Fault(Exception):
    """A rule error that has yet to be given its line and chain."""

    def __init__(self, message: str, hint: str = "", span: Span | None = None) -> None:
        self.message = message
        self.hint = hint
        self.span = span


class Unmet(Fault):
    """An `expect` failed."""

    def __init__(self, span: Span, reason: str, values: Sequence[tuple[str, str]]) -> None:
        found = "\n".join(f"  {written} is {value}" for written, value in values)
        super().__init__(reason or "this does not hold", found, span)
        self.values = tuple(values)


class Unseen(Exception):
    """Code that acts for one seat reached for something that the seat cannot see: a thing, if one is given."""


@frozen
class Breach:
    """A broken invariant."""

    name: str
    span: Span
    reason: str
    values: tuple[tuple[str, str], ...]
    """The parts of the failed `expect` as they are written, each with its value."""
    diagnostic: Diagnostic

    def __str__(self) -> str:
        return str(self.diagnostic)


FAULTS = (Fault, ArithmeticError, AttributeError, LookupError, MemoryError, RecursionError, TypeError, ValueError)
UNFORESEEN = "Rulebones cannot carry out this line"


def rule_error(state: State, error: Exception) -> Exception:
    """The rule error behind one of `FAULTS`, or the error itself if the rules are not to blame."""
    site = _innermost(reversed(list(walk_tb(error.__traceback__))))
    fault = error if isinstance(error, Fault) else _translate(error, site)
    if fault is None:
        return error
    running = state.running()
    span = fault.span or (site.span if site else running[-1].span if running else NOWHERE)
    hint = "\n".join(filter(None, [fault.hint, _chain_text(running)]))
    return RuleError(Diagnostic(span, fault.message, hint), tuple(routine.name for routine in running))


def current_span() -> Span | None:
    """The line of the rulebook that is being run."""

    def callers() -> Iterable[tuple[FrameType, int]]:
        frame: FrameType | None = sys._getframe()
        while frame:
            yield frame, frame.f_lineno
            frame = frame.f_back

    site = _innermost(callers())
    return site.span if site else None


def _innermost(frames: Iterable[tuple[FrameType, int]]) -> nodes.Node | None:
    for frame, line in frames:
        if line and "SITES" in frame.f_globals:
            site: nodes.Node = frame.f_globals["SITES"][line]
            return site
    return None


def _translate(error: Exception, site: nodes.Node | None) -> Fault | None:
    if isinstance(error, RecursionError):
        return Fault("this goes round in circles, or passes the limit on nesting")
    if isinstance(error, MemoryError):
        return _out_of_memory()
    # An oracle or a watcher may have errors of its own.
    if type(error).__module__ != "builtins" or (site is None and "NoneType" not in str(error)):
        return None
    if isinstance(error, ZeroDivisionError):
        return Fault("this divides by zero")
    if isinstance(error, OverflowError):
        return Fault(f"this list is longer than the limit of {limits.ITEMS:,} items")
    if "NoneType" in str(error):
        if isinstance(site, nodes.Field | nodes.Call) and site.owner is not None:
            message = f"'{site.owner.span.text}' is none here, so it has no '{site.name.text}'"
        else:
            message = "this needs a value, but something in it is none"
        return Fault(message, "Guard it with 'if … is not none'.")
    if isinstance(error, AttributeError) and isinstance(error.obj, Thing):
        kind, hint = error.obj.kind.name, "It has changed since its kind was tested. Test it again."
        if hasattr(type(error.obj), error.name or ""):
            return Fault(f"this reads a field of a {kind} that has no first value yet", "Does one read its own 'show'?")
        if isinstance(site, nodes.Field | nodes.Call) and site.owner is not None:
            return Fault(f"'{site.owner.span.text}' is a {kind} here, which has no '{site.name.text}'", hint)
        return Fault(f"something here is a {kind}, which lacks a field that is read", hint)
    hint = "This is a fault in Rulebones. Saying the same thing in another way may get round it."
    return Fault(f"{UNFORESEEN} ({type(error).__name__}: {error})", hint)


def _chain_text(running: Sequence[Routine]) -> str:
    names = [routine.name for routine in running]
    if len(names) > _CHAIN_SHOWN:
        names[_CHAIN_SHOWN // 2 : -_CHAIN_SHOWN // 2] = [f"… {len(names) - _CHAIN_SHOWN} more …"]
    return f"While running: {' > '.join(names)}" if names else ""


def more_steps(state: State) -> None:
    """The next instalment, if there is one to be had."""
    meter = state.meter = state.meter or Meter()
    left = meter.steps + state.steps
    if left < 0 or meter.out_of_time():
        limit = f"{limits.STEPS:,} steps" if left < 0 else f"{limits.SECONDS} seconds of work"
        hint = "Look for a loop that never ends or never asks."
        raise Fault(f"this passes the limit of {limit} between two decisions", hint)
    weigh(state, meter)
    state.steps = min(left, INSTALMENT)
    meter.steps = left - state.steps


def weigh(state: State, meter: Meter) -> None:
    if growth := meter.growth():
        state.stock = state.stock._replace(memory=state.stock.memory + growth)
        if state.stock.memory > limits.MEGABYTES << 20:
            raise _out_of_memory()


def _out_of_memory() -> Fault:
    hint = "Look for long lists or texts that are kept, or for a loop that never ends."
    return Fault(f"this passes the limit of {limits.MEGABYTES} MB of memory for one game", hint)


def overflow() -> NoReturn:
    raise Fault(f"this number passes the limit of 64 bits ({limits.LARGEST:,})")


def too_long() -> NoReturn:
    raise Fault(f"this passes the limit of {limits.ITEMS:,} items in a list or a text")


def board_too_long() -> NoReturn:
    raise Fault(f"this passes the limit of {limits.PANELS:,} lines shown on a board")


def too_many_combinations() -> NoReturn:
    raise Fault(f"this passes the limit of {limits.COMBINATIONS:,} combinations tried for one decision")


def defines_too_deep(name: str) -> NoReturn:
    raise Fault(f"'{name}' passes the limit of defines {limits.DEFINE_DEPTH} deep", "Does it use itself without end?")


def not_running(event: Any) -> NoReturn:
    raise Fault(f"'{event.name}' is not running")


def charge(state: State, steps: int) -> None:
    state.steps -= steps
    if state.steps < 0:
        more_steps(state)
