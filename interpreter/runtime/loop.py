"""The main loop: a trampoline that resumes one frame after another until the game needs a decision."""

from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from attrs import define

from . import limits
from .events import Jump, check, end_game
from .generator import scramble
from .lifecycle import collect_garbage
from .locating import PLAY_ERRORS, rule_error
from .meter import end_instalment
from .model import Frame, Move, Scenario, Segment, State

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")


@define(weakref_slot=False)
class Enter(Frame):
    """Starts code that can pause: the phase `main`, a scenario, or statements typed during a game."""

    start: Callable[[State, Frame], Frame | None]
    then: Frame

    def resume(self, state: State) -> Frame | None:
        return self.start(state, self.then)


@define(weakref_slot=False)
class Finish(Frame):
    """The last frame of every game."""

    def resume(self, state: State) -> Frame | None:
        if state.ending is None:
            end_game(state, (), "")
        state.frame, state.moves = None, ()
        return None


def begin(state: State, seed: int) -> None:
    """Plays a state that was just set up as far as its first decision."""
    state.luck = scramble(seed)
    run(state, Enter(state.compiled.start, Finish()))


def begin_scenario(state: State, seed: int, scenario: Scenario) -> None:
    """It is apart from `begin`, so that native code for ordinary games leaves the scenarios out."""
    state.luck = scramble(seed)
    run(state, Enter(scenario.start, Finish()))


def run(state: State, frame: Frame) -> None:
    """Plays on from this frame, and drops the one that was waiting."""
    state.frame = frame
    advance(state, None)


def advance(state: State, move: Move | None) -> None:
    """Makes one of `state.moves`, if given, and plays to the next decision. A `RuleError` leaves the state unusable."""
    frame = state.frame
    state.steps = limits.INSTALMENT
    try:
        if move is not None:
            if state.watcher is not None:
                state.watcher.chose(state, move)
            state.move = move
        while frame is not None:
            try:
                frame = frame.code(state, frame) if type(frame) is Segment else frame.resume(state)
            except Jump as jump:
                frame = jump.frame
        if state.checking:
            check(state, state.compiled.always if state.frame else state.compiled.always + state.compiled.at_end)
        if state.watcher is not None:
            state.watcher.paused(state)
        end_instalment(state)
        state.meter = None
    except PLAY_ERRORS as error:
        raise rule_error(state, error) from None
    if state.until_collection < 0:
        collect_garbage(state)


def attempt(state: State, code: Callable[[State, *Arguments], Result], *arguments: *Arguments) -> Result:
    """Calls code that only reads the game, such as a label or a metric.

    The call has its own budget of steps, and its errors become `RuleError`s.
    """
    steps, meter, nesting, until_measuring = state.steps, state.meter, state.nesting, state.until_measuring
    state.steps, state.meter = limits.INSTALMENT, None
    try:
        return code(state, *arguments)
    except PLAY_ERRORS as error:
        raise rule_error(state, error) from None
    finally:
        if state.meter is not None:
            # The call took a while. If it interrupted play, ending that instalment makes play check its deadline.
            steps = min(steps, 0)
        state.steps, state.meter, state.nesting, state.until_measuring = steps, meter, nesting, until_measuring
