"""Too Many Bones can be won by sense and not by luck. The close figures come from tests/benchmarks/balance.py."""

from random import Random

import pytest

from rulebones.interpreter import Game, load
from rulebones.interpreter.playtest.bots.players import bot_named

SIZES = (1, 2, 3, 4)
GAMES = 16


@pytest.fixture(scope="module")
def rules():
    return load("too_many_bones")


def played(rules, bot_name, players, seed, check=False):
    game, bot, random = rules.start(players, seed, check=check), bot_named(rules, bot_name), Random(seed)
    for _ in range(10_000):
        if game.over:
            assert not game.breaches
            return game
        game.choose(game.choices[bot(game, random)])
    pytest.fail(f"seed {seed} has stalled")


def wins(games):
    return sum(bool(game.outcome.winners) for game in games)


@pytest.fixture(scope="module")
def adventures(rules):
    return {size: [played(rules, "veteran", size, GAMES * size + number) for number in range(GAMES)] for size in SIZES}


@pytest.mark.slow
@pytest.mark.parametrize("size", SIZES)
def test_the_veteran_wins_some_and_loses_some(adventures, size):
    # With a true rate of 40% to 60%, all 16 go one way for fewer than 1 set of seeds in 3,000.
    assert 0 < wins(adventures[size]) < GAMES


@pytest.mark.slow
def test_the_veteran_wins_a_quarter_to_three_quarters(adventures):
    games = [game for size in SIZES for game in adventures[size]]
    assert 0.25 <= wins(games) / len(games) <= 0.75


@pytest.mark.slow
def test_random_play_hardly_ever_wins(rules):
    tables = {size: rules.with_options({"party_size": size}) for size in SIZES}
    assert wins(played(tables[1 + seed % 4], "random", 1, seed, check=True) for seed in range(40)) < 2


@pytest.mark.slow
def test_the_veteran_takes_one_gearloc_a_player(adventures):
    for size in SIZES:
        assert {game.evaluate("count(gearlocs)") for game in adventures[size]} == {size}


@pytest.mark.slow
def test_the_veteran_has_no_favourite_tyrant_or_gearloc(rules, adventures):
    games = [game for size in SIZES for game in adventures[size]]
    box = rules.start()
    assert {game.evaluate("the_tyrant") for game in games} == set(box.evaluate("[boss for boss in tyrants]"))
    assert len({game.evaluate("first(gearlocs).name") for game in games}) == box.evaluate("count(roster)")


@pytest.mark.parametrize("size", SIZES)
def test_the_veteran_runs_a_whole_party_without_reading_a_secret(rules, size, monkeypatch):
    monkeypatch.setattr(Game, "resample", lambda *_: pytest.fail("the strategy read what its seat cannot see"))
    game = played(rules.with_options({"party_size": size}), "veteran", 1, size, check=True)
    assert game.evaluate("count(gearlocs)") == size
