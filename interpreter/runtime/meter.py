"""The budget for the work between two decisions.

Counting steps makes the limit the same on every machine, but some steps take far longer than others, so time is limited
too. Steps are handed out in instalments, and the clock is read only between two of them. Nearly every decision needs
just its first instalment, and so never reads the clock or makes a `Meter`.
"""

from time import thread_time

from . import limits
from .errors import UnlocatedError, circular, defines_too_deep
from .memory import check_memory
from .model import Meter, State
from .recursion import SHALLOW, allow_depth
from .subset import inlined


@inlined
def charge(state: State, steps: int) -> None:
    state.steps -= steps
    if state.steps < 0:
        more_steps(state)


def charge_for_cache(state: State, steps: int) -> None:
    """Charges for filling a cache that games share. The work counts toward the limits on time and memory only.

    If it used up steps, a game's count would depend on whether another game had filled the cache first.
    """
    _meter(state).steps += steps
    charge(state, steps)


def reenter(state: State) -> None:
    """Counts a call from the runtime back into the rules. The caller lowers `state.reentries` when the call ends."""
    if state.reentries >= limits.REENTRIES:
        raise circular()
    state.reentries += 1
    if state.reentries > SHALLOW:
        allow_depth(state.nesting + state.reentries)


def go_deeper(state: State, define: str) -> None:
    """For a call of a recursive define that is more than `SHALLOW` deep."""
    if state.nesting > limits.DEFINE_DEPTH:
        defines_too_deep(define)
    allow_depth(state.nesting + state.reentries)


def deadline() -> float:
    """For a decision that starts now."""
    return thread_time() + limits.SECONDS


def is_late(meter: Meter) -> bool:
    return thread_time() > meter.deadline


def _meter(state: State) -> Meter:
    if state.meter is None:
        state.meter = Meter(state.step_limit - limits.INSTALMENT, deadline())
    return state.meter


def more_steps(state: State) -> None:
    """Hands out the next instalment, unless the game has passed a limit."""
    meter = _meter(state)
    left = meter.steps + state.steps
    if left < 0 or is_late(meter):
        limit = f"{limits.STEPS:,} steps" if left < 0 else f"{limits.SECONDS} seconds of work"
        hint = "Look for a loop that never ends or never asks."
        raise UnlocatedError(f"this passes the limit of {limit} between two decisions", hint)
    end_instalment(state)
    state.steps = meter.instalment = min(left, limits.INSTALMENT)
    meter.steps = left - state.steps


@inlined
def end_instalment(state: State) -> None:
    """Counts the steps that were used, and measures the game's memory if they may have filled it."""
    instalment = limits.INSTALMENT if state.meter is None else state.meter.instalment
    state.until_measuring -= instalment - state.steps
    if state.until_measuring < 0:
        check_memory(state)
