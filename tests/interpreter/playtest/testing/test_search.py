"""Faults that plain random play would all but never meet."""

import pytest

from rulebones.interpreter import RuleError, resume

WALK = """
    game "Walk"
      players 1 to 4
    option size = 5, from 1 to 8
    option wide = 10, from 1 to 100000
    option foggy = false
    option loose = 3
    track steps = 0
    track streak = 0
    die d6: 1, 2, 3, 4, 5, 6
    phase main
      take turns as walker
        ask walker
    action step during main
      add 1 to steps
      add 1 to streak
    action rest during main
      set streak to 0
    action quit during main
      end game
"""


def only_failure(report):
    (failure,) = report.failures
    return failure


def breaks_again(failure):
    """Opens the save as a person would, and makes the choice that it names."""
    game = resume(failure.save, check=True)
    assert not game.breaches
    game.choose(game.notes["message"].split('chooses "')[1].split('"')[0])
    return [breach.name for breach in game.breaches]


def test_a_player_count_with_option_values(check):
    failure = only_failure(
        check(
            WALK + "    invariant odd\n      expect not (count(players) is 3 and size is 7 and foggy and steps > 0)",
            500,
        )
    )
    assert failure.setup == (3, {"size": 7, "foggy": True})
    assert failure.decisions == 1


def test_one_value_of_a_wide_option(check):
    failure = only_failure(check(WALK + "    invariant odd\n      expect wide is not 4321", 500))
    assert (failure.setup, failure.decisions) == ((1, {"wide": 4321}), 0)


@pytest.mark.slow
def test_pinned_options_and_players_stay_put_and_an_unbounded_one_stays_close(check):
    text = WALK + "    invariant pinned\n      expect size is 2 and count(players) is 3 and loose in 1..5"
    assert not check(text, options={"size": 2}, players=3).failures
    assert only_failure(check(WALK + "    invariant moves\n      expect loose is 3")).setup.options.keys() == {"loose"}


@pytest.mark.slow
def test_a_long_run_of_one_action(check):
    failure = only_failure(check(WALK + "    invariant short\n      expect streak < 60", 20))
    assert failure.decisions == 60
    assert breaks_again(failure) == ["short"]


@pytest.mark.slow
def test_a_fault_after_twelve_thousand_steps(check, monkeypatch):
    monkeypatch.setattr("rulebones.interpreter.playtest.testing.shrinking._WORK", 20_000)
    rules = """
    invariant short
      expect steps < 12000
    rule stop_there: after step if steps > 12000
      end game
    """
    failure = only_failure(check(WALK + rules, 12))
    assert failure.decisions == 12000
    assert breaks_again(failure) == ["short"]


def test_a_rare_roll_comes_again_from_the_save(check):
    throw = """
    track thrown = 0
    action throw during main
      roll 10 of d6 as rolled
      set thrown to rolled.pips
    invariant no_jackpot
      expect thrown < 60
    """
    failure = only_failure(check(WALK + throw))
    assert failure.decisions == 1
    assert breaks_again(failure) == ["no_jackpot"]


@pytest.mark.slow
def test_a_rare_pick_that_divides_by_zero(check):
    guess = """
    action guess during main
      pick drawn from 1..50000 at random
      set streak to 1 / (drawn - 777)
    """
    failure = only_failure(check(WALK + guess, 500))
    assert (failure.fault.name, failure.decisions) == ("no_rule_error", 1)
    with pytest.raises(RuleError, match="divides by zero"):
        resume(failure.save).choose("guess")


def test_a_depth_that_only_a_strategy_survives_to(check):
    report = check(
        """
        game "Doors"
          players 1
        track depth = 0
        phase main
          while depth < 40
            ask first(players)
        action open "open {door}" during main
          choose door in 1..10
          if door is not depth * 7 % 10 + 1
            end game
          add 1 to depth
        strategy knowing
          prefer open by 1 if door is depth * 7 % 10 + 1
        invariant shallow
          expect depth < 30
        """,
        10,
    )
    assert only_failure(report).decisions == 30


def test_a_lost_game_is_taken_back_to_go_deeper(check):
    report = check(
        """
        game "Thin ice"
          players 1
        track steps = 0
        phase main
          while steps < 150
            ask first(players)
          end game won by players
        action step during main
          pick crack from 1..2000 at random
          if crack % 50 < 2
            end game
          add 1 to steps
        possible crossed: not empty(winners)
        """,
        300,
    )
    assert [finding.decisions for finding in report.possibles] == [150]
