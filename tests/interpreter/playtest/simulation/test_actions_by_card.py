import pytest

from rulebones.interpreter import load_text
from rulebones.interpreter.playtest.simulation import Setup, Simulation, simulate

# Whatever the order, every game plays each card once, rings the bell once at the Axe, and answers one question.
CHORES = """game "Chores"
  players 1
option trap = false
die d4: 1, 2, 3, 4
card Card
  has value = 0
piece Bell
  track rung = false
  action ring "ring at {target}" during work if not rung
    choose target in shed
    set rung to true
deck hand of Card, open
  | name | copies | value |
  | Mop  | 2      |       |
  |      | 3      | 1     |
  |      | 1      | 2     |
deck shed of Card, open
  card "Axe"
deck tower of Bell, open, in play
  piece "Tom"
zone done of Card
phase main
  create Card(name = "Rag") in hand
  do work
  ask first(players) for tool in shed
  ask first(players) for n in 1..2
  roll d4 as rolled
  if trap and 1 / (rolled.pips - 1) > 0
    say "Safe."
phase work
  for step in 1..8
    ask first(players)
action play "play {card}" during work
  choose card in hand
  move card to done
"""
EACH_GAME = {
    "play": (7, {"Card#1": 3, "Mop": 2, "Card#2": 1, "Rag": 1}),
    "Bell.ring": (1, {"Tom": 1}),
    "n during main": (1, {}),
    "tool during main": (1, {"Axe": 1}),
}


@pytest.fixture(scope="module")
def chores():
    return load_text(CHORES, options={"trap": True})


def each_game(report):
    return {
        name: (taken["per_game"], {card: part["per_game"] for card, part in taken["cards"].items()})
        for name, taken in report["actions"].items()
    }


@pytest.mark.parametrize(
    "how",
    [
        {"engine": "python"},
        {"bots": lambda game, random: random.choice(game.choices)},
        pytest.param({"engine": "native", "jobs": 2}, marks=pytest.mark.slow),
    ],
)
def test_each_choice_of_a_finished_game_counts_for_one_card(chores, how):
    report = simulate(chores, 40, seed=1, by_card=True, **how)
    assert report["errors"] and each_game(report) == EACH_GAME
    assert list(report["actions"]["play"]["cards"]) == list(EACH_GAME["play"][1])


def test_splitting_changes_nothing_else(chores):
    whole, split = (simulate(chores, 20, seed=1, engine="python", by_card=flag) for flag in (False, True))
    for taken in split["actions"].values():
        del taken["cards"]
    assert whole == split | {"seconds": whole["seconds"]}


@pytest.mark.slow
def test_native_code_counts_without_handing_over(chores):
    run = Simulation(Setup(chores.with_options({"trap": False}), seed=1, by_card=True), 20, engine="native")
    run.run()
    assert not run.handed_over and each_game(run.report()) == EACH_GAME
