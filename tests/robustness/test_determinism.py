"""A seed gives one game, whatever Python does with its hashes.

RULEBONES_OTHER_PYTHON may name another Python with Rulebones installed, which is then held to the same games.
"""

import os
import subprocess
import sys

import pytest

PLAY = """
import random
from rulebones.interpreter import load
from rulebones.interpreter.playtest.bots.players import bot_named
from rulebones.interpreter.playtest.simulation import simulate
from rulebones.interpreter.game.records import digest

TABLES = ("game_of_bones", 3, "search:8"), ("wild_bones", 2, "greedy"), ("too_many_bones", 2, "veteran")
for name, players, bot in TABLES:
    rules, thinking = load(name), random.Random(1)
    game, decide = rules.start(players, seed=5), bot_named(rules, bot)
    while not game.over:
        print(game.choices.labels, digest(game.state))
        game.choose(game.choices[decide(game, thinking)])
    print(game.outcome, game.view(0), digest(game.resample(0, seed=2).state))
print(simulate(load("game_of_bones"), 50, seed=1)["metrics"])
"""


@pytest.mark.slow
def test_the_same_games_under_other_hashes():
    pythons = [sys.executable, os.environ.get("RULEBONES_OTHER_PYTHON", sys.executable)]
    running = [
        subprocess.Popen([python, "-P", "-c", PLAY], env=os.environ | {"PYTHONHASHSEED": seed}, stdout=subprocess.PIPE)
        for python, seed in zip(pythons, ("1", "2"), strict=True)
    ]
    first, second = (process.communicate()[0].splitlines() for process in running)
    assert [process.returncode for process in running] == [0, 0]
    assert len(first) > 100 and first == second
