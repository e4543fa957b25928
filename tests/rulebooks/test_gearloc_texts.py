"""Each Gearloc card does what its text says, by the scenarios in card_texts/gearlocs/."""

import csv
import re
from pathlib import Path

import pytest

from rulebones.interpreter.game.rules import from_rulebook
from rulebones.interpreter.game.scenarios import run_scenario
from rulebones.interpreter.loading import load_rulebook
from rulebones.interpreter.loading.library import FOLDER

TEXTS = Path(__file__).parent / "card_texts"
GAME = FOLDER / "too_many_bones"

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def rules():
    return from_rulebook(load_rulebook(TEXTS / "gearlocs.rules"))


def test_every_card_does_what_its_text_says(rules):
    results = [run_scenario(rules, name) for name in rules.scenarios if name.startswith("text_")]
    assert results
    assert [result.problem for result in results if result.problem] == []


def test_every_card_has_a_scenario(rules):
    sheets = [*GAME.glob("content/gearlocs/*.csv"), *GAME.glob("variants/new_gearloc/*.csv")]
    cards = ["Wick", *(row["name"] for path in sheets for row in csv.DictReader(path.read_text("utf-8").splitlines()))]
    prefixes = {card: f"text_{re.sub('[^a-z]', '_', card.lower())}_" for card in cards}
    assert len(cards) == 5 * (1 + 16 + 5)
    assert [card for card in cards if not any(name.startswith(prefixes[card]) for name in rules.scenarios)] == []
