from textwrap import dedent

import pytest

from rulebones.interpreter import load_text
from rulebones.interpreter.playtest.testing.suite import Settings, run_checks


@pytest.fixture
def check(tmp_path):
    """Tests a rulebook's text, saving its failures in the test's own folder."""

    def run(text, games=200, options=None, engine="python", **settings):
        rules = load_text(dedent(text).lstrip(), options=options)
        return run_checks(rules, Settings(games=games, failures=tmp_path / "failures", engine=engine, **settings))

    return run


@pytest.fixture
def short_limit(monkeypatch):
    """Gives up on a game after 3,000 decisions."""
    monkeypatch.setattr("rulebones.interpreter.runtime.limits.DECISIONS", 3000)
