from functools import cache
from pathlib import Path

import pytest

from rulebones.interpreter import load
from rulebones.interpreter.playtest.bots.players import bot_named
from rulebones.interpreter.session import Opening, Preferences, Session

TESTS = Path(__file__).parents[2]


@cache
def rules_called(name):
    """A bundled game, or one of the rulebooks that the prompt's tests play."""
    paths = (TESTS / folder / f"{name}.rules" for folder in ("repl/play", "examples"))
    return load(next((path for path in paths if path.exists()), name))


@pytest.fixture
def sit():
    """Opens a session, and plays it as far as its first request or its first decision for a person."""

    def open_session(rules, seed=1, players=None, **preferences):
        rules = rules_called(rules) if isinstance(rules, str) else rules
        session = Session(Opening.new(rules, players, seed, preferences=Preferences(**preferences)), bot_named)
        session.play_on()
        return session

    return open_session


@pytest.fixture
def choose():
    """Types an entry for the seat that is waited for."""

    def choose_as_typed(session, text):
        (seat,) = session.waiting
        return session.enter(seat, text)

    return choose_as_typed
