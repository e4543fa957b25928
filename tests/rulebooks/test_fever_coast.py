"""The bundled Fever Coast plays as the version that was written before the language had maps."""

from math import hypot, sqrt
from pathlib import Path

import pytest

from rulebones.interpreter import load, load_text
from rulebones.interpreter.playtest.simulation import simulate

pytestmark = pytest.mark.slow
GAMES = 2000
LAST_CARD = "  move card to sick_discards\n  do infect(card.town, 3)\n"


@pytest.fixture(scope="module")
def both():
    text = (Path(__file__).parents[1] / "examples/clumsy/fever.rules").read_text(encoding="utf-8")
    # That version has a rule error when a Surge finds no sickness card, which other tests look for.
    mended = text.replace(LAST_CARD, "  if card is not none\n" + LAST_CARD.replace("  ", "    "))
    return load("fever_coast"), load_text(f"{mended}\nmetric outbreaks = outbreaks\n")


def figures(report):
    """The mean and the standard deviation of each."""
    shares = {name: report["endings"].get(name, 0) / GAMES for name in ("Cured.", "Too many outbreaks.")}
    amounts = {"length": report["length"], "outbreaks": report["metrics"]["outbreaks"]}
    found = {name: (share, sqrt(share * (1 - share))) for name, share in shares.items()}
    return found | {name: (each["mean"], each["sd"]) for name, each in amounts.items()}


def test_the_towns_have_the_same_roads(both):
    ours, clumsy = (rules.start(2, seed=0) for rules in both)
    roads = clumsy.evaluate("[[other.name for other in town.roads] for town in towns]")
    assert ours.evaluate("[[other.name for other in neighbours(town)] for town in towns]") == roads


@pytest.mark.parametrize(("players", "bot"), [(2, "medic"), (4, "medic"), (3, "random")])
def test_it_plays_the_same_within_sampling_error(both, players, bot):
    reports = [simulate(rules, GAMES, players=players, bots=bot, seed=seed) for seed, rules in enumerate(both)]
    assert [report["games"] for report in reports] == [GAMES, GAMES]
    ours, clumsy = map(figures, reports)
    for name, (mean, spread) in ours.items():
        assert abs(mean - clumsy[name][0]) <= 3 * hypot(spread, clumsy[name][1]) / sqrt(GAMES), name
