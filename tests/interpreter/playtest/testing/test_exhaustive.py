from math import comb
from textwrap import dedent

import pytest

from rulebones.interpreter import load_text, resume
from rulebones.interpreter.playtest.testing.suite import Settings, run_checks
from rulebones.interpreter.playtest.walks import running

# Only one game in 6 ** 3 * 5 ** 3 opens the lock, and no part of the code shows until all of it is right.
LOCK = """
game "Lock"
  players 1 to 3
option fault = 0
die d6: 1, 2, 3, 4, 5, 6
track right = true
track tries = 0
phase main
  for digit in [4, 2, 3]
    do attempt(digit)
  if right and fault is 2
    set tries to 1 / (tries - 3)
phase attempt(digit: number)
  ask last(players) for n in 1..5
  roll d6 as rolled
  set right to right and n is digit and rolled.pips is 7 - digit
  add 1 to tries
invariant stays_shut: at end
  expect not (right and fault is 1 and count(players) is 2)
possible opened: ended and right
"""
ENGINES = ["python", pytest.param("native", marks=pytest.mark.slow)]


@pytest.fixture(scope="module")
def lock():
    return load_text(LOCK)


def checked(rules, engine="python", **settings):
    rules = load_text(dedent(rules)) if isinstance(rules, str) else rules
    return run_checks(rules, Settings(games=0, exhaustive=True, engine=engine, **settings))


@pytest.mark.parametrize("engine", ENGINES)
def test_a_proof_covers_every_number_of_players(lock, engine):
    report = checked(lock, engine)
    # There is the start, and after each of three tries the lock is either right so far or not.
    assert (report.complete, report.walks, report.engine) == (True, [(n, 7, None) for n in (1, 2, 3)], engine)
    assert ([each.fault.name for each in report.possibles], report.failures, report.unreached) == (["opened"], [], [])


@pytest.mark.parametrize("engine", ENGINES)
def test_a_rare_breach_is_saved_as_a_game_that_replays(lock, engine, tmp_path):
    report = checked(lock.with_options({"fault": 1}), engine, failures=tmp_path)
    [failure] = report.failures
    assert (report.complete, [walk.shortfall for walk in report.walks]) == (False, [None, "failure"])
    assert (failure.fault.name, failure.decisions, failure.setup.players) == ("stays_shut", 3, 2)
    game = resume(failure.save, check=True)
    game.choose("3")
    assert [breach.name for breach in game.breaches] == ["stays_shut"]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_rare_rule_error_is_found(lock, engine):
    [failure] = checked(lock.with_options({"fault": 2}), engine).failures
    assert (failure.fault.name, failure.fault.line, failure.decisions) == ("no_rule_error", "rules.rules:12", 3)


def test_positions_that_differ_only_in_what_an_invariant_looks_back_at_are_both_checked():
    report = checked("""
        game "Back"
          players 1
        track level = 0
        phase main
          if true
            ask first(players) for n in 1..2
            set level to n
          do drain
        phase drain
          set level to 0
          ask first(players) for go in [1]
        invariant loses_one: after drain
          expect earlier(level) is level + 1
    """)
    assert [failure.fault.name for failure in report.failures] == ["loses_one"]


def test_secrets_and_simultaneous_choices_are_gone_through():
    report = checked("""
        game "Bids"
          players 3
        card Card
          has rank: number
        deck pile of Card
          | name | rank |
          | A    | 1    |
          | B    | 2    |
          | C    | 3    |
          | D    | 4    |
        player
          zone hand of Card, private
          track bid = 0
        phase main
          shuffle pile
          deal 1 from pile to p.hand for p in players
          ask each p in players for n in 1..2
            set p.bid to n * first(p.hand).rank
        invariant modest: at end
          expect [p.bid for p in players] is not [8, 3, 4]
    """)
    assert [(failure.fault.name, failure.decisions) for failure in report.failures] == [("modest", 3)]


HEAPS = """
    game "Heaps"
      players 1
    option most = 9
    track heaps = [0, 0, 0]
    phase main
      while sum(heaps) < most
        ask first(players) for n in 1..3
        set heaps to [item(heaps, k) + (if k is n then 1 else 0) for k in 1..3]
"""


@pytest.mark.parametrize("room", [0, 1_000, 10**6])
def test_positions_are_the_same_however_few_states_are_kept(monkeypatch, room):
    monkeypatch.setattr(running, "_MOST_FOR_STATES", room)
    assert checked(HEAPS).walks == [(1, comb(9 + 3, 3), None)]


def test_a_game_that_does_not_fit_is_no_proof():
    rules = load_text(dedent(HEAPS) + "track ballast = [n * 1000000007 for n in 1..200]\n", options={"most": 1000})
    report = checked(rules, memory=1)
    assert (report.complete, report.walks[0].shortfall, report.failures) == (False, "memory", [])


def test_a_roll_that_may_be_repeated_for_ever_is_no_proof():
    report = checked("""
        game "Again"
          players 1
        die coin: 1, 2
        phase main
          while true
            roll coin as r
            if r.pips is 1
              end game
    """)
    assert (report.complete, report.walks[0].shortfall, report.failures) == (False, "rare chance", [])


def test_a_possible_that_is_true_nowhere_fails_even_if_it_is_rare():
    rules = HEAPS.replace("    option most = 9\n", "").replace("most", "3")
    [failure] = checked(rules + "    possible tall: max(heaps) > 3, within 1000000 games\n").failures
    assert "is true in no position" in failure.fault.message
