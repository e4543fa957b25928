"""The two promises of the knowledge model, against a list of every history of small generated games."""

from collections import Counter
from random import Random

import pytest

from rulebones.interpreter import load_text
from rulebones.interpreter.game.history import steps_of
from rulebones.interpreter.playtest.odds import odds

from .brute_force import groups, shown, world
from .small_games import CHOICES, FILTERS, MOVES, WORKINGS, dealing_game, small_game

SEEDS = [*range(3), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(3, 40))]


def late_groups(text, random):
    """A few of the groups of histories that the first player cannot tell apart, from the longer half."""
    found = sorted(groups(load_text(text), 0), key=lambda group: -len(steps_of(group[0].game.past)))
    return random.sample(found[: max(2, len(found) // 2)], min(2, len(found)))


@pytest.mark.parametrize("seed", SEEDS)
def test_fresh_deals_reach_every_world_that_agrees_and_no_other(seed):
    check_fresh_deals(small_game(seed), Random(seed))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(15))
def test_fresh_deals_and_odds_follow_every_way_of_dealing(seed):
    check_fresh_deals(dealing_game(seed), Random(seed))
    check_odds(dealing_game(seed), Random(seed))


def check_fresh_deals(text, random):
    for group in late_groups(text, random):
        game, worlds, reached = random.choice(group).game, {world(history.game) for history in group}, set()
        for number in range(100 * len(worlds)):
            reached.add(world(game.resample(0, seed=number)))
            if reached >= worlds and number >= 10:
                break
        assert reached == worlds


@pytest.mark.parametrize("seed", SEEDS)
def test_games_that_look_the_same_get_the_same_fresh_deal_which_looks_the_same_too(seed):
    random = Random(seed)
    for group in late_groups(small_game(seed + 100), random):
        deals = [history.game.resample(0, seed=1) for history in random.sample(group, min(4, len(group)))]
        assert len({world(deal) for deal in deals}) == 1
        assert shown(deals[0], 0) == shown(group[0].game, 0)


def true_chances(group, question):
    """The chance of each card: its chance in each history, weighted by how likely that history is."""
    found, total = Counter(), sum(history.chance for history in group)
    for game, chance in group:
        found.update({name: each * chance / total for name, each in odds(game, question).at_least_one.items()})
    return dict(found)


@pytest.mark.parametrize("seed", SEEDS)
def test_odds_are_those_of_the_histories_that_agree(seed):
    random, statements = Random(seed), [MOVES + CHOICES, MOVES[:4] + FILTERS, MOVES + CHOICES + WORKINGS][seed % 3]
    check_odds(small_game(seed + 200, copies=False, statements=statements), random, with_formula=3 <= seed < 12)


def check_odds(text, random, with_formula=False):
    for group in late_groups(text, random):
        game = random.choice(group).game
        for zone in "pile", "bin", "you.hand":
            if held := game.evaluate(f"count({zone})"):
                question = f"{random.randint(1, max(1, held - 1))} from {zone}"
                found, expected = odds(game, question, 0), true_chances(group, question)
                assert found.at_least_one == (pytest.approx(expected, abs=0.08) if found.deals else expected)
                if with_formula:  # a formula goes by the same count of the cards
                    name = min(expected)
                    holds = odds(game, f'{question}: any(card.name is "{name}" for card in drawn)', 0)
                    assert (holds.chance, holds.deals) == (found.at_least_one.get(name, 0), found.deals)
