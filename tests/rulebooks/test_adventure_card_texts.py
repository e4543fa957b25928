"""Each loot, keyword, Tyrant and scripted choice does what its text says, by the scenarios in card_texts/adventure/."""

import csv
import re
from pathlib import Path

import pytest

from rulebones.interpreter import load
from rulebones.interpreter.game.scenarios import run_scenario
from rulebones.interpreter.loading.library import FOLDER

TEXTS = Path(__file__).parent / "card_texts" / "adventure"
GAME = FOLDER / "too_many_bones"
CONTENT = GAME / "content"

pytestmark = pytest.mark.slow


def rows(pattern):
    return [row for path in CONTENT.glob(pattern) for row in csv.DictReader(path.read_text("utf-8").splitlines())]


def cards_that_need_scenarios():
    """Every loot, and whatever else has a script or an ability. A choice that is only a row is compared with it."""
    paths = [path for path in CONTENT.rglob("*.rules") if "gearlocs" not in path.relative_to(CONTENT).parts]
    scripts = "".join(path.read_text("utf-8") for path in [*paths, GAME / "variants" / "new_tyrant.rules"])
    return {
        *(row["name"] for row in rows("loot/*.csv")),
        *(row["name"] for row in rows("*/*choices.csv") if row.get("abilities")),
        *re.findall(r'^  (?:card|piece) "(.+?)".*\n(?:    ".*\n)*    [a-z]', scripts, re.MULTILINE),
        *re.findall(r"^ability (\w+).* of (?:Baddie|Tyrant)", scripts, re.MULTILINE),
    }


@pytest.mark.parametrize("variant", ["adventure.rules", "new_tyrant.rules"])
def test_every_card_does_what_its_text_says(variant):
    rules = load(TEXTS / variant)
    results = {name: run_scenario(rules, name) for name in rules.scenarios if name.startswith("text_")}
    assert results
    assert {name: result.problem for name, result in results.items() if result.status != "passed"} == {}


def test_every_card_has_a_scenario():
    written = "".join(path.read_text("utf-8") for path in TEXTS.glob("*.rules"))
    cards = cards_that_need_scenarios()
    assert {"Turnip Broth", "plated", "tariff", "Magpie King", "Pay the toll", "Light the fuse"} <= cards
    slugs = {card: re.sub("[^a-z]", "_", card.lower().replace("'", "")) for card in cards}
    assert [card for card in sorted(cards) if f"\nscenario text_{slugs[card]}_" not in written] == []
