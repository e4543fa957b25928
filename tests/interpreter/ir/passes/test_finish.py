"""Small functions of the low IR, put through every pass and run."""

import pytest

from rulebones.interpreter import ir, load
from rulebones.interpreter.backends.python import PythonBackend
from rulebones.interpreter.ir import low, passes
from rulebones.interpreter.ir.lowering.building import FRAME, continuation
from rulebones.interpreter.runtime.model import Frame

DIGITS = (1, 2, 3, 4, 5)


@pytest.fixture
def state():
    state = load("pig").initial_state(2).clone()
    state.steps, state.answer = 100, 0
    return state


@pytest.fixture
def digit():
    return low.Variable(ir.NUMBER, optional=False)


def steps_of(state, at, *body):
    before = state.steps
    PythonBackend().compile(low.Function(at.span, (), None, lambda: body))(state)
    return before - state.steps


def test_a_loop_costs_a_step_for_each_turn_that_it_takes(state, at, digit):
    def loop(*body):
        return low.ForEach(at.span, digit, at.value(at.record(DIGITS)), body)

    assert steps_of(state, at, loop()) == 5
    assert steps_of(state, at, loop(at.when(at.compare(digit, "==", 2), low.Break(at.span)))) == 2
    assert steps_of(state, at, loop(loop())) == 5 + 5 * 5


@pytest.fixture
def counting(at, digit):
    """Adds up the digits but for 2, pausing before each, and stops at 4."""
    then, total = continuation(), low.Variable(ir.NUMBER, optional=False)
    turn = (
        at.when(at.compare(digit, "==", 2), low.Continue(at.span)),
        at.suspend(at.value),
        at.assign(total, at.offset(total, digit)),
        low.Store(at.span, at.state("answer"), at.value(total)),
        at.when(at.compare(digit, "==", 4), low.Break(at.span)),
    )
    body = (at.declare(total, 0), low.ForEach(at.span, digit, at.record(DIGITS), turn), at.returns(then))
    return low.Function(at.span, (then,), FRAME, lambda: body, pauses=True)


def totals_from(frame, state, last):
    totals = {}
    while frame is not last:
        frame = frame.resume(state)
        totals[state.answer] = frame
    return totals


def test_a_paused_loop_keeps_its_variables_and_its_ways_out(state, counting):
    last = Frame()
    totals = totals_from(PythonBackend().compile(counting)(state, last), state, last)
    assert list(totals) == [0, 1, 1 + 3, 1 + 3 + 4]


def test_a_frame_can_be_resumed_twice_as_by_two_copies_of_a_game(state, counting):
    last = Frame()
    after_one = totals_from(PythonBackend().compile(counting)(state, last), state, last)[1]
    for copy in state.clone(), state.clone():
        assert list(totals_from(after_one, copy, last)) == [1 + 3, 1 + 3 + 4]


def test_a_back_end_meets_no_pause_and_no_statement_inside_an_expression(state, at, digit, counting, found):
    doubled = low.Inline(at.span, (at.returns(at.offset(digit, digit)),), ir.NUMBER, optional=False)
    tripled = low.Function(at.span, (digit,), ir.NUMBER, lambda: (at.returns(at.offset(doubled, digit)),))
    assert PythonBackend().compile(tripled)(state, 7) == 21
    for function in counting, tripled:
        assert not [node for part in passes.finish(function) for node in found(low.Suspend | low.Inline, part.body)]
