"""The loop that runs a game from one decision to the next."""

from collections.abc import Callable
from typing import Any, TypeVar

from .chance import scramble
from .compiled_rules import Scenario
from .errors import FAULTS, rule_error, weigh
from .events import Jump, check, end_game
from .lifecycle import sweep
from .meter import INSTALMENT
from .routines import Frame, Move
from .state import State

Result = TypeVar("Result")


def begin(state: State, seed: int, scenario: Scenario | None = None) -> None:
    """Plays a state that was just set up as far as its first decision."""
    state.luck = scramble(seed)
    run(state, (_start, scenario or state.compiled.main))


def run(state: State, frame: Frame) -> None:
    """Goes on from a frame in place of the one that waits."""
    state.frame = frame
    advance(state, None)


def advance(state: State, move: Move | None) -> None:
    """Makes one of `state.options`. After a `RuleError` the state is of no further use."""
    frame = state.frame
    state.steps = INSTALMENT
    try:
        if state.watcher is not None and move is not None:
            state.watcher.chose(state, move)
        state.result = move
        while frame is not None:
            try:
                while frame is not None:
                    frame = frame[0](state, frame)
            except Jump as jump:
                frame = jump.frame
        if state.checking:
            check(state, state.compiled.always if state.frame else state.compiled.always + state.compiled.at_end)
        if state.watcher is not None:
            state.watcher.paused(state)
        if state.meter is not None:
            meter, state.meter = state.meter, None
            weigh(state, meter)
    except FAULTS as error:
        raise rule_error(state, error) from None
    if state.stock.patience < 0:
        sweep(state)


def attempt(state: State, code: Callable[..., Result], *arguments: Any) -> Result:
    """Calls lowered code that changes nothing, such as a label or a metric, so that its faults are rule errors."""
    steps, meter, nesting, stock = state.steps, state.meter, state.nesting, state.stock
    state.steps, state.meter = INSTALMENT, None
    try:
        return code(state, *arguments)
    except FAULTS as error:
        raise rule_error(state, error) from None
    finally:
        if state.meter is not None:
            # That was heavy work, so whatever this is inside of should look at its own meter soon.
            steps, state.stock = min(steps, 0), state.stock._replace(memory=stock.memory)
        state.steps, state.meter, state.nesting = steps, meter, nesting


def _start(state: State, frame: Frame) -> Any:
    return frame[1].run(state, (_finish,))


def _finish(state: State, _: Frame) -> None:
    if state.ending is None:
        end_game(state, (), "")
    state.frame, state.options = None, ()
