"""Equal positions have equal strings, and different ones differ."""

import subprocess
import sys
from unittest.mock import MagicMock, patch

import pytest

from rulebones.interpreter import load, load_text

from .playing import after

pytest.importorskip("pyspiel")
from open_spiel.python.algorithms.get_all_states import get_all_states

from rulebones.interpreter.adapters import open_spiel


def text_after(game, *texts):
    return str(after(game, *texts))


def game_of(body, more="", **arguments):
    return open_spiel.game(load_text(f'game "G"\n  players 1\n{more}\nphase main\n{body}\n'), **arguments)


def value_of(game):
    # It imports a solver of linear programs, which only games of simultaneous moves need.
    with patch.dict(sys.modules, {"cvxpy": MagicMock(), "cvxopt": MagicMock()}):
        from open_spiel.python.algorithms.value_iteration import value_iteration
    values = value_iteration(game, -1, 1e-9, cyclic_game=True)
    return values[str(game.new_initial_state())], len(values)


def test_marks_made_in_another_order():
    game = open_spiel.game(load("tic_tac_toe"), most_decisions=60)
    assert (
        text_after(game, "A1", "B1", "C1") == text_after(game, "C1", "B1", "A1") != text_after(game, "A1", "C1", "B1")
    )
    assert text_after(game, "A1", "A2", "B1", "B2", "C1") == text_after(game, "C1", "B2", "A1", "A2", "B1")


@pytest.mark.slow
def test_value_iteration_on_tic_tac_toe():
    assert value_of(open_spiel.game(load("tic_tac_toe"))) == (0, 5478)


@pytest.mark.slow
def test_value_iteration_on_pig():
    value, _ = value_of(open_spiel.game(load("pig", options={"goal": 10})))
    assert (1 + value) / 2 == pytest.approx(0.709424, abs=5e-7)


def test_a_round_of_bad_luck_comes_back_to_the_start_unless_the_cut_off_is_near():
    pig, unlucky = load("pig", options={"goal": 3}), ["roll", "roll 1"] * 2
    assert text_after(game := open_spiel.game(pig), *unlucky) == text_after(game)
    assert text_after(game := open_spiel.game(pig, most_decisions=5), *unlucky) != text_after(game)


@pytest.mark.parametrize(
    ("body", "more", "positions"),
    [
        # Only a local name, a loop's count or the place in the rules tells these apart. Each count includes the ends.
        ("  ask first(players) for a in 1..3\n  ask first(players) for b in [0]\n  set n to a", "track n = 0", 7),
        ("  repeat 3 times\n    ask first(players) for a in 1..2", "", 4),
        ("  do wait\n  do wait\n  do wait", "phase wait\n  ask first(players) for a in 1..2", 4),
        ("  repeat 3 times\n    ask first(players) for a in 0..1\n    add a to n", "track n = 0", 1 + 2 + 3 + 4),
        ("  ask first(players) for two in 1..3, taking 2", "", 1 + 3 + 1),
        (
            "  ask first(players) for a in 1..2\n  do wait(a)",
            "phase wait(a: number)\n  ask first(players) for b in 1..2",
            4,
        ),
    ],
)
def test_the_number_of_positions(body, more, positions):
    assert len(get_all_states(game_of(body, more), to_string=str, stop_if_encountered=False)) == positions


def test_which_copy_was_drawn_does_not_show():
    deck = "card C\n  track wear = 0\ndeck pile of C\n  | name | copies |\n  | Ace | 3 |\nzone hand of C"
    start = game_of(
        "  shuffle pile\n  deal 1 from pile to hand\n  ask first(players) for a in 1..2", deck
    ).new_initial_state()
    assert len(start.legal_actions()) == 3 and len({str(start.child(n)) for n in start.legal_actions()}) == 1


def test_a_destroyed_thing_that_is_still_named_counts():
    body = """  do make
  ask first(players) for b in 1..2"""
    more = """piece Coin
  has worth: number
zone purse of Coin
track last_coin: Coin
phase make
  ask first(players) for a in 1..2
  create Coin(worth = a) in purse as coin
  set last_coin to coin
  destroy coin"""
    game = game_of(body, more)
    assert text_after(game, "1") != text_after(game, "2")


def test_every_node_of_kuhn_poker_is_a_position_of_its_own():
    game = open_spiel.game(load("kuhn_poker"))
    assert len(get_all_states(game, include_terminals=False, include_chance_states=True, to_string=str)) == 4 + 6 * 4


@pytest.mark.slow
def test_deep_recursion():
    game = game_of(
        "  do dig(600)",
        "phase dig(n: number)\n  if n > 0\n    do dig(n - 1)\n  else\n    ask first(players) for a in [0]",
    )
    assert text_after(game) != text_after(game, "0")


@pytest.mark.slow
def test_another_process_gives_the_same_string():
    script = """
from rulebones.interpreter import load
from rulebones.interpreter.adapters import open_spiel
rules = load("pig")
rules.engine.compile_all()
print(open_spiel.game(rules).new_initial_state())
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert printed.strip() == text_after(open_spiel.game(load("pig")))
