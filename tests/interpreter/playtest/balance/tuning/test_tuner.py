"""Tuning on lotteries, in which seat 1 wins with a chance that the rulebook states in thousandths."""

from functools import cache

import pytest

from rulebones.interpreter import SetupError, load_text
from rulebones.interpreter.playtest.balance.tuning import Tuning, tune
from rulebones.interpreter.playtest.simulation import Setup

FAIR = {"wins": (0.45, 0.55)}


@cache
def lottery(chance, more="", winner="if ticket <= chance then first(players) else last(players)"):
    return load_text(f"""
game "Lottery"
  players 2
option a = 0
option b = 0
option c = 0
track ticket = 0
define chance = {chance}
phase main
  pick n from 1..1000 at random
  set ticket to n
  end game won by {winner}
metric low_ticket = ticket <= chance
metric exact = chance
{more}
""")


def tuned(rules, vary, targets=FAIR, **more):
    return tune(rules, vary, targets, **{"seed": 1, "games": 200, "test_games": 30, "engine": "python"} | more)


def test_the_nearest_of_several_answers_is_taken():
    report = tuned(lottery("200 + 100 * abs(a) + (if a < 0 then -100 else 0)"), {"a": range(-6, 7)})
    assert (report["met"], report["settings"], report["complete"]) == (True, {"a": 3}, True)
    low, high = report["answer"]["figures"]["wins"]["interval"]
    assert 0.45 <= low < 0.5 < high <= 0.55
    assert report["before"]["figures"]["wins"]["value"] == pytest.approx(0.2, abs=0.1)


def test_a_figure_need_not_move_one_way():
    """Raising `a` comes nearer and nearer, and meets the target only at 6."""
    report = tuned(lottery("if a is -4 then 500 else 200 + 50 * a"), {"a": range(-4, 7)})
    assert report["settings"] == {"a": -4}


def test_steps_add_up_over_the_names():
    report = tuned(lottery("3 * a + 7 * b"), {"a": range(10), "b": range(10)}, {"exact": (27, 27)}, games=8)
    assert (report["settings"], report["answer"]["steps"]) == ({"a": 2, "b": 3}, 5)
    assert not report["answer"]["figures"]["exact"]["edge"] and not report["edges"]


@pytest.mark.parametrize("seed", range(4))
def test_of_equal_changes_a_clear_one_is_preferred_to_one_on_the_edge(seed):
    rules = lottery("if a is 0 then 100 else if a < 0 then 402 else 500")
    assert tuned(rules, {"a": range(-1, 2)}, {"wins": (0.4, 0.6)}, seed=seed, games=32)["settings"] == {"a": 1}


def test_rules_that_meet_the_targets_are_left_alone():
    report = tuned(lottery("500 + a"), {"a": range(-5, 6)}, {"low_ticket": (0.3, None)})
    assert (report["settings"], report["tried"]) == ({"a": 0}, 1)


def test_the_present_value_is_no_answer_outside_the_range():
    report = tuned(lottery("500 + a"), {"a": range(3, 6)}, {"low_ticket": (0.3, None)})
    assert report["settings"] == {"a": 3}


def test_every_target_must_be_met():
    targets = {"wins": (0.25, 0.95), "exact": (700, None)}
    assert tuned(lottery("200 + 100 * a"), {"a": range(9)}, targets, games=50)["settings"] == {"a": 5}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(5))
def test_close_calls_get_the_games_that_they_need(seed):
    """Six settings lie a point outside, where 1,000 games would let one through, and the next a point inside."""
    rules = lottery("if a < 6 then 440 else if a is 6 then 460 else 500")
    report = tuned(rules, {"a": range(9)}, seed=seed, games=1000, engine="auto")
    assert report["settings"] == {"a": 6}


def test_a_figure_on_the_edge_is_named_whichever_way_it_falls():
    rules, outcomes = lottery("if a is 0 then 450 else 700"), set()
    for seed in range(8):
        report = tuned(rules, {"a": range(2)}, {"wins": (0.45, 0.95)}, seed=seed, games=16)
        outcomes.add(report["settings"]["a"])
        named = report["answer"] if report["settings"] == {"a": 0} else report["edges"][0]
        assert named["settings"] == {"a": 0} and named["figures"]["wins"]["edge"] and named["games"] == 64 * 16
    assert outcomes == {0, 1}


def test_a_lucky_setting_fails_its_confirmation_and_the_search_goes_on():
    """With a = 1, seat 1 wins only on the tickets that the search's first games happen to draw."""
    setup = Setup(lottery("0"), seed=1)
    drawn = [setup.start(setup.seed_of(number)).evaluate("ticket") for number in range(40)]
    rules = lottery(f"if a is 2 or (a is 1 and ticket in {drawn}) then 1000 else 0")
    report = tuned(rules, {"a": range(3)}, {"wins": (0.6, None)}, games=40)
    assert report["settings"] == {"a": 2}
    assert [each["settings"] for each in report["unconfirmed"]] == [{"a": 1}]


def test_a_rare_prize_is_not_missed():
    """The prize is worth `a` a game, and the first games of a setting seldom hold one."""
    rules = lottery("0", "metric prize = if ticket <= 5 then 200 * a else 0")
    assert tuned(rules, {"a": [0, 2]}, {"prize": (1, None)}, games=100)["settings"] == {"a": 2}


def test_without_an_answer_the_nearest_is_shown():
    report = tuned(lottery("if a is 4 then 350 else 280 - a"), {"a": range(8)})
    assert (report["met"], report["complete"], report["tried"], report["answer"]) == (False, True, 8, None)
    assert report["settings"] == report["nearest"][0]["settings"] == {"a": 4}


@pytest.mark.parametrize(
    "winner",
    ["if ticket <= chance then players else []", "[each for each in players if ticket <= chance]"],
)
@pytest.mark.parametrize("chance", ["300 * a", "1000 - 200 * a"])
def test_wins_of_a_co_operative_game_is_its_win_rate(winner, chance):
    report = tuned(lottery(chance, winner=winner), {"a": range(4)}, {"wins": (0.5, 0.7)})
    assert report["co_operative"] and report["settings"] == {"a": 2}


def test_rivals_who_always_tie_have_half_each():
    rules = lottery("0", winner="highest(each for each in players by a * each.seat)")
    report = tuned(rules, {"a": range(-2, 3)})
    assert not report["co_operative"] and report["settings"] == {"a": 0}


BREAKING = """
game "Breaking"
  players 2 to 3
option a = 0
track turns = 0
card Token
deck tokens of Token
  card "Token" with copies = if a is 1 then -1 else 1
phase main
  if a is 2
    set turns to 1 / (a - 2)
  do turn
  while a is 3
    do turn
  end game
phase turn
  ask first(players) for n in 1..40
  set turns to n
invariant no_forty
  expect a is not 4 or turns < 40
invariant no_third
  expect a is not 5 or count(players) < 3
metric changed = a > 0
"""


@pytest.mark.slow
def test_settings_that_break_the_game_are_named_and_passed_over(monkeypatch):
    monkeypatch.setattr("rulebones.interpreter.runtime.limits.DECISIONS", 300)
    report = tuned(load_text(BREAKING), {"a": range(8)}, {"changed": (0.5, None)}, games=20, test_games=600)
    assert report["settings"] == {"a": 6}
    sorts = {each["settings"]["a"]: each["sort"] for each in report["problems"]}
    assert sorts == {1: "load", 2: "error", 3: "unfinished", 4: "invariant", 5: "invariant"}
    assert "no_forty" in report["problems"][3]["message"] and "3 players" in report["problems"][4]["message"]


def test_a_setting_is_not_blamed_for_another_option():
    rules = lottery("a", "invariant b_is_zero\n  expect b is 0")
    assert tuned(rules, {"a": range(3)}, {"exact": (1, 5)}, games=8, test_games=200)["settings"] == {"a": 1}


@pytest.mark.slow
def test_a_large_space_is_searched_within_the_budget():
    """Of a million settings, the fewest steps to 2a + 3b + 5c = 400 are c = 80, and 88,560 settings have fewer."""
    vary = dict.fromkeys("abc", range(100))
    report = tuned(lottery("2 * a + 3 * b + 5 * c"), vary, {"exact": (398, 450)}, games=16, budget=900_000)
    assert report["met"] and report["answer"]["steps"] == 80
    assert not report["complete"] and 0 < report["tried_below"] < 80 and report["tried"] < 900_000 / 250


def test_guessing_goes_on_past_a_setting_that_breaks_the_game():
    rules = lottery("a", "invariant not_the_first\n  expect a is not 7000")
    report = tuned(rules, {"a": range(10**6)}, {"exact": (6999.5, 9000)}, games=8, budget=400_000)
    assert report["settings"] == {"a": 7001} and [each["settings"] for each in report["problems"]] == [{"a": 7000}]


def test_a_spent_budget_is_not_called_complete():
    report = tuned(lottery("a"), {"a": range(10**6)}, {"exact": (None, -100)}, games=8, budget=20_000)
    assert not report["met"] and not report["complete"] and report["tried"] < 200
    assert report["settings"] == {"a": 0}


@pytest.mark.slow
def test_jobs_and_engines_give_the_same_report():
    rules = lottery("if a is 1 and ticket < 20 then 1 / (a - 1) else 300 + 100 * a")
    reports = [
        tuned(rules, {"a": range(5)}, jobs=jobs, engine=engine) for jobs, engine in [(1, "python"), (2, "native")]
    ]
    assert [report.pop("engine") for report in reports] == ["python", "native"]
    assert reports[0] | {"seconds": 0} == reports[1] | {"seconds": 0}
    assert reports[0]["settings"] == {"a": 2} and len(reports[0]["problems"]) == 1


@pytest.mark.parametrize("stage", ["Searching", "Confirming", "Checking the invariants"])
def test_ctrl_c_never_leaves_an_unchecked_answer(stage):
    def press(tuning):
        if tuning.stage == stage and len(tuning.candidates) > 1:
            raise KeyboardInterrupt

    setup = Setup(lottery("100 + 400 * a"), seed=1)
    tuning = Tuning(setup, {"a": range(3)}, {"wins": (0.3, 0.7)}, games=100, engine="python")
    tuning.run(progress=press)
    report = tuning.report()
    assert report["interrupted"] and not report["met"] and not report["complete"] and report["nearest"]


@pytest.mark.parametrize(
    ("targets", "message"),
    [
        ({}, "at least one target"),
        ({"win": (0, 1)}, "wins"),
        ({"wins": (45, 55)}, "0%..100%"),
        ({"wins": (0.6, 0.4)}, "low to high"),
        ({"wins": 0.5}, "lowest and its highest"),
        ({"exact": (None, None)}, "lowest and its highest"),
        ({"word": (1, 2)}, "not a number or a flag"),
    ],
)
def test_wrong_targets_are_refused(targets, message):
    with pytest.raises(SetupError, match=message):
        tuned(lottery("0", 'metric word = "a"'), {"a": range(3)}, targets)
