"""Both back ends play each bundled rulebook alike, with every bot that native code has."""

from pathlib import Path
from random import Random

import pytest

from rulebones.interpreter import load
from rulebones.interpreter.game.scenarios import run_scenario
from rulebones.interpreter.loading.library import bundled
from rulebones.interpreter.playtest.bots.arguments import example_bots

from .lockstep import lockstep
from .reports import agreed, agreed_natively

NAMES = [each.full_name for each in bundled()]
CLUMSY = sorted((Path(__file__).parents[1] / "examples/clumsy").glob("*.rules"))


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=() if name == "game_of_bones" else pytest.mark.slow) for name in [*NAMES, *CLUMSY]],
    ids=lambda name: Path(name).stem,
)
def test_simulations(name):
    rules, games = load(name), 40 if "game_of_bones" in str(name) else 8
    for players in {min(rules.players), max(rules.players)}:
        for bot in "random", *example_bots(rules):
            assert agreed_natively(rules, games, players=players, bots=bot, by=None).played == games


@pytest.mark.slow
def test_simultaneous_questions():
    rules = load(Path(__file__).parents[1] / "examples/passing.rules")
    for bot in "random", *example_bots(rules):
        assert agreed_natively(rules, 20, players=3, bots=bot, by=None).played == 20
    game = rules.start(3, seed=1)
    for seat in 2, 1, 1:
        game.choose(game.choices_for(seat)[0])
    agreed_natively(game, 5, by="count(winners)")
    agreed(game, 2, bots="search:5", by=None)


@pytest.mark.slow
@pytest.mark.parametrize("name", [each.name for each in bundled() if not each.is_variant])
def test_scenarios(name):
    rules = load(name)
    with lockstep(rules) as counts:
        assert all(run_scenario(rules, scenario).status == "passed" for scenario in rules.scenarios)
    assert counts["agreed"] > 10 * counts["handed over"] and not counts["failed"]  # only Python has an `edit`'s code


@pytest.mark.slow
@pytest.mark.parametrize("name", ["game_of_bones", "too_many_bones", *CLUMSY], ids=lambda name: Path(name).stem)
def test_playing_on_from_a_position(name):
    game, random = load(name).start(seed=5), Random(5)
    for _ in range(3):
        for _ in range(4):
            game.choose(random.choice(game.choices))
        agreed_natively(game, 5, by="count(winners)")
