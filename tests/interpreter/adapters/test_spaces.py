"""What the OpenSpiel adapter declares must hold in games that random play never finds."""

import pytest

from rulebones.interpreter import SetupError, load, load_text
from rulebones.interpreter.adapters import spaces

from .playing import after

pyspiel = pytest.importorskip("pyspiel")
from rulebones.interpreter.adapters import open_spiel  # noqa: E402

Utility = pyspiel.GameType.Utility

DOUBLING = """game "Doubling"
  players 2
player
  track score = 0
phase main
  track stake = 1
  track settled = false
  take turns as p until settled or stake > 5000
    ask p
  add stake to first(players).score
  subtract stake from last(players).score
  if stake > 5000
    add 100 to first(players).score
  end game won by first(players)
action double "double" during main
  set stake to stake * 2
action settle "settle" during main
  set settled to true
"""
FAIR = DOUBLING.replace("add 100", "add 0")
DOUBLES = ["double"] * 13


def declared(game):
    return game.get_type().utility, game.min_utility(), game.max_utility(), game.utility_sum()


@pytest.fixture
def too_large(monkeypatch):
    """Any game passes the budget for exploring."""
    monkeypatch.setattr(spaces, "QUICK", 3)
    monkeypatch.setattr(spaces, "THOROUGH", 4)
    monkeypatch.setattr(open_spiel, "_registered", {})


def test_a_small_game_s_bounds_and_sum_are_exact():
    game = open_spiel.game(load_text(DOUBLING), payoff="score")
    assert declared(game) == (Utility.GENERAL_SUM, -(2**13), 2**13 + 100, None)
    assert after(game, *DOUBLES).returns() == [2**13 + 100, -(2**13)]


def test_scores_are_the_default_only_if_they_always_sum_to_zero():
    assert declared(game := open_spiel.game(load_text(DOUBLING))) == (Utility.ZERO_SUM, -1, 1, 0)
    assert after(game, *DOUBLES).returns() == [1, -1]
    assert declared(open_spiel.game(load_text(FAIR))) == (Utility.ZERO_SUM, -(2**13), 2**13, 0)
    assert declared(open_spiel.game(load("kuhn_poker"))) == (Utility.ZERO_SUM, -2, 2, 0)


def test_a_constant_sum_holds_in_a_game_that_is_cut_off():
    game = open_spiel.game(load_text(FAIR.replace("score = 0", "score = 5")), payoff="score", most_decisions=2)
    assert (game.get_type().utility, game.utility_sum()) == (Utility.CONSTANT_SUM, 10)
    assert after(game, "double", "double").returns() == [5, 5]
    pyspiel.random_sim_test(game, num_sims=5, serialize=True, verbose=False)


def test_a_large_game_declares_the_safe_thing(too_large):
    game = open_spiel.game(load_text(DOUBLING), payoff="score")
    assert declared(game) == (Utility.GENERAL_SUM, -(2.0**63), 2.0**63, None)
    with pytest.warns(UserWarning, match="payoff_sum=0"):
        assert after(open_spiel.game(load_text(FAIR)), "double", "settle").returns() == [1, -1]


@pytest.mark.parametrize("promise", [{"payoff_sum": 0}, {"payoff_range": (-5000, 5000)}])
def test_a_promise_is_checked_in_play(too_large, promise):
    game = open_spiel.game(load_text(DOUBLING), **promise)
    assert after(game, "double", "settle").returns() == [2, -2]
    with pytest.raises(SetupError, match=next(iter(promise))):
        after(game, *DOUBLES).returns()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"payoff_sum": 0}, r"\[8292, -8192\]"),
        ({"payoff_range": (-9, 9)}, "outside"),
        ({"payoff_range": (1, 1)}, "a lower number"),
        ({"payoff_range": 5}, "a lower number"),
        ({"payoff_sum": float("nan")}, "a number"),
        ({"payoff_sum": 0, "payoff": "win"}, "about scores"),
        ({"payoff": "gold"}, "'team'"),
        ({"most_decisions": "ten"}, "most_decisions"),
        ({"most_outcomes": -1}, "most_outcomes"),
    ],
)
def test_wrong_arguments(arguments, message):
    with pytest.raises(SetupError, match=message):
        open_spiel.game(load_text(DOUBLING), **arguments)


def won_by(winners):
    return load_text(DOUBLING.replace("won by first(players)", f"won by {winners}").replace("score = 0", "score = 1"))


def test_a_rare_lone_win_makes_rivals():
    game = open_spiel.game(won_by("if stake > 5000 then [first(players)] else players"))
    assert game.get_type().utility == Utility.ZERO_SUM
    assert (after(game, "settle").returns(), after(game, *DOUBLES).returns()) == ([0, 0], [1, -1])


def test_a_team_is_proved_by_exploring():
    assert after(open_spiel.game(won_by("[p for p in players]")), "settle").returns() == [1, 1]


def test_a_large_team_is_read_from_the_rules_or_asked_for(too_large):
    assert after(open_spiel.game(won_by("if settled then players else []")), "settle").returns() == [1, 1]
    unclear = won_by("[p for p in players]")
    with pytest.warns(UserWarning, match="payoff='team'"):
        assert declared(open_spiel.game(unclear)) == (Utility.ZERO_SUM, -1, 1, 0)
    assert after(open_spiel.game(unclear, payoff="team"), "settle").returns() == [1, 1]


def with_a_rare(line):
    return load_text(DOUBLING.replace("add 100 to first(players).score", line))


def test_a_rare_wide_chance_and_a_rare_wide_choice_fit_a_small_game():
    game = open_spiel.game(with_a_rare("pick n from 1..300 at random"), payoff="win")
    assert game.max_chance_outcomes() == len(after(game, *DOUBLES).chance_outcomes()) == 300
    game = open_spiel.game(with_a_rare("ask first(players) for n in 1..stake / 32"), payoff="win")
    assert len(after(game, *DOUBLES).legal_actions()) == 256


def test_they_fit_a_large_game_too_or_the_error_says_what_to_give(too_large):
    wide = with_a_rare("pick n from 1..300 at random")
    game = open_spiel.game(wide, payoff="win")
    assert max(after(game, *DOUBLES).legal_actions()) < game.max_chance_outcomes()
    with pytest.raises(SetupError, match="most_outcomes=300"):
        after(open_spiel.game(wide, payoff="win", most_outcomes=10), *DOUBLES)
    game = open_spiel.game(with_a_rare("ask first(players) for n in 1..300"), payoff="win")
    assert len(after(game, *DOUBLES).legal_actions()) == 300
    game = open_spiel.game(with_a_rare("ask first(players) for n in 1..stake"), payoff="win")
    with pytest.raises(SetupError, match="spare_actions"):
        after(game, *DOUBLES).legal_actions()


def test_chance_nodes_may_outnumber_decisions():
    game = open_spiel.game(load("kuhn_poker"), most_decisions=1)
    assert len(after(game, "draw King", "draw Jack", "bet").history()) <= game.max_history_length()
