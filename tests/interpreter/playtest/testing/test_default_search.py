"""A search that is not given a number of games sizes itself by counting, and steers toward what is rare."""

from textwrap import dedent
from types import SimpleNamespace

import pytest

from rulebones.interpreter import load, load_text
from rulebones.interpreter.playtest.testing import search, suite
from rulebones.interpreter.playtest.testing.suite import Settings, run_checks
from rulebones.interpreter.runtime.bulk.testing import costs
from rulebones.interpreter.runtime.bulk.testing.novelty import Archive
from rulebones.interpreter.runtime.bulk.testing.styles import Style
from rulebones.interpreter.runtime.bulk.testing.trials import Trials

TOPPLING = """
    variant "Toppling" of "game_of_bones"
    rule topple: after play if count(skeleton.bones) >= 11
      move first(skeleton.bones) to bone_pile
"""

COIN = """
    game "Coin"
      players 1
    track call = 0
    phase main
      ask first(players) for side in 1..2
      set call to side
"""

# Random play gets through 12 doors once in 3 ** 12 games, which is about half a million.
DOORS = """
    game "Doors"
      players 1
    track depth = 0
    phase main
      while depth < 12
        ask first(players) for door in 0..2
        if door is not depth * depth % 7 % 3
          end game
        add 1 to depth
    possible through: depth is 12
"""

# The same with a count in base 4, whose digits take all their values early. Only the positions are new.
DIGITS = """
    game "Digits"
      players 1
    track ones = 0
    track fours = 0
    phase main
      for step in 1..15
        ask first(players) for door in 0..2
        if door is not step * step % 7 % 3
          for n in 0..3
            set fours to n
          set ones to 0
          set fours to 0
          end game
        set ones to step % 4
        set fours to step / 4
    possible through: ones is 3 and fours is 3
"""


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"hand_size": 5, "table_size": 5}])
@pytest.mark.parametrize("seed", range(2))
def test_a_fault_that_needs_eleven_bones_on_one_skeleton_is_found(check, options, seed):
    report = check(TOPPLING, None, options, engine="auto", seed=seed)
    (failure,) = (each for each in report.failures if each.fault.name == "a_play_spends_one_bone")
    assert failure.decisions == 11  # a choice plays one bone
    assert report.ended_early == "failure"


def test_the_number_of_games_depends_on_the_budget_and_not_on_the_clock(monkeypatch):
    monkeypatch.setattr(suite, "_FEWEST_GAMES", 0)

    def games(budget, seconds_a_reading):
        now = iter(range(0, 10**12, seconds_a_reading))
        monkeypatch.setattr(search, "time", SimpleNamespace(time=now.__next__))
        monkeypatch.setattr(suite, "BUDGET", costs.SECOND * budget // 100)
        return run_checks(load("tic_tac_toe"), Settings(scenarios=False, engine="python")).games

    assert 0 < games(2, 1) == games(2, 1000) < games(5, 1)


def test_a_budget_that_the_openings_use_up_still_leaves_games_for_drawn_plans(check, monkeypatch):
    monkeypatch.setattr(suite, "BUDGET", 1)
    monkeypatch.setattr(suite, "_FEWEST_GAMES", 30)
    assert 30 <= check(COIN, None).games < 60


def test_it_stops_soon_after_a_failure_and_blames_no_possible_for_that(check, monkeypatch):
    monkeypatch.setattr(suite, "_AFTER_A_FAILURE", costs.SECOND // 20)
    text = COIN + "    invariant heads\n      expect call < 2\n    possible edge: call is 3"
    report = check(text, None)
    assert ([each.fault.name for each in report.failures], report.ended_early) == (["heads"], "failure")
    assert report.games < 100


def test_a_number_of_games_is_played_in_full_after_a_failure(check, monkeypatch):
    monkeypatch.setattr(suite, "_AFTER_A_FAILURE", 0)
    report = check(COIN + "    invariant heads\n      expect call < 2", 50)
    assert (report.games, report.ended_early, len(report.failures)) == (50, None, 1)


def test_it_stops_when_there_is_no_new_game_to_play(check, monkeypatch):
    monkeypatch.setattr(suite, "_REPEATS", 50)
    report = check(COIN, None)
    assert (report.ended_early, report.failures) == ("repeats", [])
    assert 50 <= report.games < 200


def gets_through(text, **steering):
    rules = load_text(dedent(text).lstrip())
    sought = list(rules.compiled.possibles.values())
    job = Trials(rules.initial_state(1), [Style()], 0, 3000, sought=sought, stops_at_possible=True, **steering)
    while job.step():
        pass
    return bool(job.sightings)


def test_steering_reaches_a_value_that_takes_many_lucky_choices():
    assert gets_through(DOORS, steers=True) and not gets_through(DOORS)


def test_steering_reaches_a_position_whose_values_are_all_common():
    assert gets_through(DIGITS, steers=True, positions=Archive()) and not gets_through(DIGITS, steers=True)
