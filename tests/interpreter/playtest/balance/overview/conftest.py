from textwrap import dedent

import pytest

from rulebones.interpreter import load_text
from rulebones.interpreter.playtest.balance.overview import overview


@pytest.fixture(scope="session")
def studied():
    """Studies the text of a game after its header. There is no ladder unless its games are given."""

    def study(text, games=200, seats=2, **settings):
        rules = load_text(f'game "Test"\n  players {seats}\n{dedent(text)}')
        return overview(rules, games, **{"seed": 1, "engine": "python", "ladder_games": 0, **settings})

    return study
