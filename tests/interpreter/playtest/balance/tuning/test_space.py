from itertools import islice, product

import pytest

from rulebones.interpreter import SetupError, load_text
from rulebones.interpreter.playtest.balance.tuning.guessing import Guesser
from rulebones.interpreter.playtest.balance.tuning.space import Space

RULES = load_text("""
game "Dials"
  players 1
enum Pace: slow, steady, fast
option a = 5
option b = 0
option c = 3, from 1 to 9
option fog = false
option pace = steady
phase main
  end game
""")


@pytest.mark.parametrize("a", [range(1, 7), range(4, 12), range(7, 10), range(-3, 2), range(5, 6), range(0, 12, 4)])
def test_every_setting_comes_once_and_in_order_of_steps(a):
    vary = {"a": a, "b": [4, -1, 9], "fog": [False, True], "pace": ["slow", "steady", "fast"]}
    space = Space(RULES, vary, 1)
    points = list(space.nearest_first())
    assert sorted(points) == sorted(product(*vary.values())) and space.count == len(points)
    steps = [abs(a - 5) + abs(b) + fog + (pace != "steady") for a, b, fog, pace in points]
    assert steps == sorted(steps) == [space.steps(point) for point in points]


def test_a_vast_range_is_not_written_out():
    space = Space(RULES, {"a": range(-(2**63) + 1, 2**63), "b": range(10**18)}, 1)
    assert sorted(islice(space.nearest_first(), 4)) == [(4, 0), (5, 0), (5, 1), (6, 0)]
    guess = Guesser(space, 1).guess([(5, 0)], 1000)
    assert guess in space and space.steps(guess) < 1000


def test_guesses_stay_in_the_space_and_below_the_bound():
    space = Space(RULES, {"a": range(8, 60), "b": [-20, 2, 30], "pace": ["slow", "fast"]}, 1)
    guesser = Guesser(space, 1)
    guesses = {guesser.guess([(40, 30, "slow")], 25) for _ in range(2000)}
    assert all(each in space and space.steps(each) < 25 for each in guesses) and len(guesses) > 10


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ({}, "at least one name"),
        ({"c": range(5, 11)}, "goes from 1 to 9"),
        ({"c": range(5, 5)}, "no values"),
        ({"c": 5}, "a range or a list"),
        ({"pase": ["slow"]}, "pace"),
        ({"pace": ["quick"]}, "cannot be 'quick'"),
        ({"a": range(0, 10**18, 2)}, "limit of 10,000"),
    ],
)
def test_wrong_values_are_refused(vary, message):
    with pytest.raises(SetupError, match=message):
        Space(RULES, vary, 1)
