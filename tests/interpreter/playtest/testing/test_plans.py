import sys
from collections import Counter
from random import Random

import pytest

from rulebones.interpreter import load, load_text
from rulebones.interpreter.playtest.testing.exploring import explore
from rulebones.interpreter.playtest.testing.plans import Plan, PlanSpace

PARTY = """game "Party"
  players 1
card Hero
deck heroes of Hero
  | name |
  | Ann  |
  | Bob  |
option party = ["Ann"], from heroes
phase main
  end game
"""


def test_a_setup_lists_rows_only_when_they_differ_from_the_default():
    space, pick = PlanSpace.of(load_text(PARTY)), Random(1).choice
    assert {tuple(space.setup(pick).options.get("party", ())) for _ in range(50)} == {(), ("Bob",)}


def drawn(space, seed, plans):
    found = []
    explore(space, seed, plans, 2, True, found.append)
    return found


def test_a_seed_draws_the_same_plans_and_another_seed_others():
    space = PlanSpace.of(load("game_of_bones"))
    assert len(drawn(space, 1, 9)) == 9
    assert drawn(space, 1, 9) == drawn(space, 1, 9) != drawn(space, 2, 9)


def test_runs_of_one_plan_try_every_number_of_players():
    space = PlanSpace.of(load("game_of_bones"))
    counts = Counter(plan.setup.players for seed in range(45) for plan in drawn(space, seed, 1))
    assert min(counts[players] for players in (2, 3, 4)) >= 5  # 15 are expected, give or take 3.2


def test_a_failing_plan_is_shrunk_to_the_simplest_that_fails():
    failing = []

    def fails(plan):
        if plan.setup.players > 2 and "table_size" in plan.setup.options:
            failing.append(plan)
        return plan in failing

    explore(PlanSpace.of(load("game_of_bones")), 0, 50, 2, True, fails, fails)
    assert failing[-1] == Plan((3, {"table_size": 1}), (("random", "", "fair", 32, 0, ()),) * 2) != failing[0]


def test_an_error_in_playing_a_plan_is_not_taken_for_a_failure():
    with pytest.raises(ZeroDivisionError):
        explore(PlanSpace.of(load_text(PARTY)), 0, 9, 1, True, lambda _: 1 / 0, pytest.fail)


@pytest.mark.filterwarnings("error")
def test_a_recursion_limit_that_the_rules_raise_holds_for_later_plans_and_afterwards():
    before, seen = sys.getrecursionlimit(), []

    def play(_):
        seen.append(sys.getrecursionlimit())
        sys.setrecursionlimit(before + 5000)

    try:
        explore(PlanSpace.of(load("game_of_bones")), 0, 3, 1, True, play)
        assert [*seen[1:], sys.getrecursionlimit()] == [before + 5000] * 3 and seen[0] >= before
    finally:
        sys.setrecursionlimit(before)
