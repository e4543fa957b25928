"""Native code deals just as Python does, so a search makes the same choices on both."""

from pathlib import Path

import pytest

from rulebones.interpreter import load
from rulebones.interpreter.playtest.simulation import simulate

pytestmark = pytest.mark.slow


def results(rules, engine):
    rows = []
    simulate(rules, 1, bots=["search:6", "random"], seed=1, engine=engine, each_game=rows.append)
    return rows


@pytest.mark.parametrize("name", ["liars_dice", "code_breaking"])
def test_games_whose_secrets_are_values(name):
    rules = load(Path(__file__).parent / f"{name}.rules")
    assert results(rules, "native") == results(rules, "python")
