"""One declaration is all that a new built-in function needs."""

import pytest

from rulebones.interpreter import RulebookError, RuleError, load_text
from rulebones.interpreter.runtime.built_ins.declaring import BUILT_INS, Gives, Takes, built_in

GAME = """
game "Halves"
  players 1
define nothing = first([n for n in 1..0])
phase main
  end game "{%s}"
"""


@pytest.fixture(autouse=True)
def half():
    @built_in("half(number)", Takes.NUMBER, gives=Gives.NUMBER)
    def half(number: int) -> int:
        """Half of a number, rounded down."""
        return number // 2

    yield
    del BUILT_INS["half"]


def test_a_rulebook_can_call_it():
    assert load_text(GAME % "half(9) + 1").start().outcome.reason == "5"


@pytest.mark.parametrize("wrong", ["half(true)", "half(1, 2)", "first(half(2))"])
def test_the_checker_knows_what_it_takes_and_gives(wrong):
    with pytest.raises(RulebookError) as refused:
        load_text(GAME % wrong)
    assert [each.span.line for each in refused.value.diagnostics if each.severity == "error"] == [6]


def test_it_is_never_given_none():
    with pytest.raises(RuleError, match=r"(?s)rules:6.*none"):
        load_text(GAME % "half(nothing)").start()
