"""The bundled Hex, move for move against OpenSpiel's and against a version that is written on a square grid."""

from pathlib import Path
from random import Random

import pytest

from rulebones.interpreter import load
from rulebones.interpreter.playtest.simulation import simulate

pytestmark = pytest.mark.slow
CLUMSY = Path(__file__).parents[1] / "examples/clumsy/hexlink.rules"


@pytest.mark.parametrize(("size", "games"), [(2, 20), (3, 40), (4, 20), (7, 8), (11, 3)])
@pytest.mark.parametrize("swap", [False, True])
def test_it_has_the_moves_the_end_and_the_winner_of_open_spiel_s(size, games, swap):
    pyspiel = pytest.importorskip("pyspiel")
    if swap and "swap" not in pyspiel.load_game("hex").get_parameters():
        pytest.skip("this OpenSpiel has no swap rule")
    outside = pyspiel.load_game("hex", {"board_size": size} | ({"swap": True} if swap else {}))
    rules, random = load("hex", options={"size": size, "swap_rule": swap}), Random(size)
    for number in range(games):
        ours, theirs = rules.start(seed=0), outside.new_initial_state()
        while not theirs.is_terminal():
            actions = {theirs.action_to_string(action).lower(): action for action in theirs.legal_actions()}
            choices = {choice.label.lower(): choice for choice in ours.choices}
            assert (ours.over, ours.seat, choices.keys()) == (False, theirs.current_player(), actions.keys())
            label = "swap" if "swap" in actions and number % 2 else random.choice(sorted(actions))
            ours.choose(choices[label])
            theirs.apply_action(actions[label])
        assert ours.over and ours.outcome.winners == [theirs.returns().index(1)]


@pytest.mark.parametrize("options", [{}, {"size": 3, "swap_rule": True}])
def test_each_seed_gives_the_same_game_as_on_a_square_grid(options):
    ours, clumsy = (simulate(load(name, options=options), 150, seed=1, engine="python") for name in ("hex", CLUMSY))
    for figure in "seats", "length", "actions":
        assert ours[figure] == clumsy[figure]


def test_the_strategy_beats_random_play_from_the_second_seat():
    report = simulate(load("hex"), 20, bots=["random", "builder"], seed=1, engine="python")
    assert report["seats"][1]["wins"] >= 18
