"""The bundled deck-builder, draft and trick-taking game, against versions that use none of the words for card games."""

from math import hypot, sqrt
from pathlib import Path

import pytest

from rulebones.interpreter import load, load_text
from rulebones.interpreter.playtest.simulation import simulate

from .line_counts import count_lines

ROOT = Path(__file__).parents[2]
CLUMSY = {
    "fiefdom": "fiefdom",
    "dumpling_cart": "dumplings",
    "trumps": "trumps",
    "hex": "hexlink",
    "fever_coast": "fever",
}
STANDARD_ERRORS = 4
"""About sixty figures are compared, so a narrower bound would fail by luck."""


def clumsy(name):
    return ROOT / f"tests/examples/clumsy/{CLUMSY[name]}.rules"


@pytest.mark.parametrize("name", CLUMSY)
def test_a_game_of_each_kind_has_a_third_fewer_lines_of_rules(name):
    assert 3 * count_lines(ROOT / f"rulebooks/{name}/{name}.rules").rules <= 2 * count_lines(clumsy(name)).rules


def figures(report):
    """The mean and the standard deviation of the game's length, and of each seat's score and wins."""
    found = [(each["mean"], each["sd"]) for each in (report["length"], *(seat["score"] for seat in report["seats"]))]
    return found + [(seat["win_rate"], sqrt(seat["win_rate"] * (1 - seat["win_rate"]))) for seat in report["seats"]]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "games", "seatings"),
    [
        ("fiefdom", 1000, [["money"], ["plus(Scribe)", "money"], ["random"] * 3]),
        ("dumpling_cart", 3000, [["hungry", "random"], ["random"] * 3, ["hungry"] * 5]),
        ("trumps", 5000, [["random"] * 3, ["thrifty", "random", "thrifty", "thrifty"]]),
    ],
)
def test_it_plays_the_same_within_sampling_error(name, games, seatings):
    ours, theirs = load(name), load(clumsy(name))
    for bots in seatings:
        new = simulate(ours, games, players=len(bots), bots=bots, seed=1)
        old = simulate(
            theirs, games, players=len(bots), bots=[bot.replace("plus(Scribe)", "scribe") for bot in bots], seed=2
        )
        assert new["errors"] == old["errors"] == 0
        for (mean, spread), (old_mean, old_spread) in zip(figures(new), figures(old), strict=True):
            assert abs(mean - old_mean) <= STANDARD_ERRORS * hypot(spread, old_spread) / sqrt(games), bots


@pytest.mark.slow
def test_money_reaches_four_shires_in_17_turns():
    """Players of deck-builders with these coins and prices have long known the figure, which is rounded."""
    assert round(simulate(load("fiefdom"), 2000, players=1, bots=["money"], seed=1)["metrics"]["turns"]["mean"]) == 17


def test_a_supply_takes_the_same_room_however_many_copies_it_has():
    rich = load_text('variant "Rich" of "fiefdom"\nextend card "Penny" with copies = 1000000000\n')
    assert rich.start(2, seed=1).state.size() == load("fiefdom").start(2, seed=1).state.size()
