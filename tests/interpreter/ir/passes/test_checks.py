"""A check is added wherever play could go wrong, and left out only where it cannot."""

import pytest

from rulebones.interpreter import ir
from rulebones.interpreter.ir import low
from rulebones.interpreter.ir.passes.checks import add_checks
from rulebones.interpreter.runtime.model import State


def strict(state: State, number: int) -> int:
    return number


def lenient(state: State, number: int | None) -> int | None:
    return number


@pytest.fixture
def checks(found):
    return lambda *body: len(found(low.CheckPresent, add_checks(body)))


def test_a_runtime_function_s_annotations_say_where_none_is_checked(at, number, checks):
    assert checks(at.run(strict, number)) == 1
    assert checks(at.run(lenient, number)) == 0
    assert checks(at.run(strict, at.call(lenient, 1))) == 1
    assert checks(at.run(strict, at.call(strict, 1))) == 0


def test_a_variable_is_checked_once_until_it_is_set_again(at, number, checks):
    use = at.run(strict, number)
    assert checks(use, use) == 1
    assert checks(use, at.assign(number, at.slot(0)), use) == 2
    assert checks(at.assign(number, 3), use) == 0


def test_a_slot_is_checked_at_every_use(at, checks):
    use = at.run(strict, at.slot(0))
    assert checks(use, use) == 2


def test_a_test_for_none_spares_only_the_code_that_it_guards(at, number, checks):
    use, is_there = at.run(strict, number), at.is_present(number)
    assert checks(at.when(is_there, use)) == 0
    assert checks(at.when(is_there, use), use) == 1
    assert checks(at.unless(is_there, use)) == 1
    assert checks(at.unless(is_there, at.returns(0)), use) == 0


def test_a_check_that_may_be_skipped_spares_nothing_after_it(at, number, checks):
    use = at.run(strict, number)
    assert checks(at.when(at.slot(0), use), use) == 2
    assert checks(low.Evaluate(at.span, at.both(at.slot(0), at.call(strict, number))), use) == 2
    assert checks(low.ForEach(at.span, low.Variable(ir.NUMBER), at.tuple_of(), (use,)), use) == 2


def test_a_later_turn_of_a_loop_may_find_what_an_earlier_one_set(at, number, checks):
    use = at.run(strict, number)
    assert checks(at.assign(number, 3), low.Loop(at.span, (use,))) == 0
    assert checks(at.assign(number, 3), low.Loop(at.span, (use, at.assign(number, None)))) == 1


@pytest.mark.parametrize(
    ("operator", "right", "may_be_zero", "may_overflow"),
    [
        ("+", 1, False, True),
        ("*", 2, False, True),
        ("/", 2, False, False),
        ("/", 0, True, False),
        ("/", -1, False, True),  # the smallest number has no opposite in 64 bits
        ("/", "unknown", True, True),
        ("%", 2, False, False),
        ("%", "unknown", True, False),
    ],
)
def test_arithmetic(at, number, found, operator, right, may_be_zero, may_overflow):
    operation = low.Operation(
        at.span, operator, at.value(number), at.slot(0) if right == "unknown" else at.value(right)
    )
    body = add_checks((at.returns(operation),))
    assert len(found(low.CheckDivisor, body)) == may_be_zero
    assert len(found(low.CheckRange, body)) == may_overflow
