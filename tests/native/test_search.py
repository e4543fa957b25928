"""Both back ends search alike, and make the same fresh deals for a strategy that reads something hidden."""

from contextlib import suppress
from itertools import count
from pathlib import Path
from random import Random

import pytest

from rulebones.interpreter import RuleError, load, load_text
from rulebones.interpreter.backends.wasm.host import Host
from rulebones.interpreter.playtest.bots.players import bot_named
from rulebones.interpreter.playtest.simulation import compare, simulate
from rulebones.interpreter.runtime.bulk.search.searching import OneSearch
from rulebones.interpreter.session import Opening, Preferences, Session

from .reports import agreed, agreed_natively

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parents[1] / "examples"
AUCTION = """game "Auction"
  players 2 to 3
die d3: 1, 2, 3
card Lot
  has worth: number
deck lots of Lot
  | worth |
  | 1     |
  | 2     |
  | 3     |
  | 4     |
  | 5     |
  | 6     |
player
  zone hand of Lot, private
  track bid = 0
  track score = 0
phase main
  shuffle lots
  for p in players
    deal 2 from lots to p.hand
  repeat 2 times
    roll d3 as prize, secretly
    ask each p in players for coins in 0..2
      set p.bid to coins
    for p in highest(q for q in players by q.bid)
      add prize.pips + sum(lot.worth for lot in p.hand) / 4 - p.bid to p.score
  end game won by highest(p for p in players by p.score)
strategy nosy
  prefer coins during main by coins * (first(last(players).hand).worth - 3)
"""
MISHAPS = """game "Mishaps"
  players 1
option mishap = "divide"
die d4: 0, 0, 0, 1
track total = 0
track nobody: Player
player
  track gold = 0
phase main
  roll d4 as hidden, secretly
  if mishap is "deal"
    set total to 1 / hidden.pips
  ask first(players) for way in ["bold", "safe"]
  if way is "safe"
    end game won by [p for p in players if mishap is not "large"] "safe"
  if mishap is "divide"
    set total to 1 / total
  if mishap is "read none"
    set total to nobody.gold
  expect mishap is not "expect"
  if mishap is "large"
    set total to 4611686018427387903 * (1 + count(players))
  end game won by players "bold"
"""


@pytest.fixture(scope="module")
def mishaps():
    return load_text(MISHAPS)


@pytest.fixture(scope="module")
def auction():
    return load_text(AUCTION)


@pytest.fixture
def finished(monkeypatch):
    """For each job that native code is given, whether it finished it."""
    found, run = [], Host.run
    monkeypatch.setattr(Host, "run", lambda *given: found.append(run(*given)) or found[-1])
    return found


@pytest.mark.parametrize(
    ("name", "bots", "games"),
    [
        ("tic_tac_toe", "search:150", 3),
        ("game_of_bones", ["search:6:4", "greedy"], 1),
        (EXAMPLES / "clumsy/trumps.rules", ["search:8:random", "thrifty", "random"], 1),
    ],
    ids=["proofs", "scores", "created cards"],
)
def test_simulations(name, bots, games):
    agreed_natively(load(name), games, bots=bots)


@pytest.mark.parametrize("bots", ["search:30:random", ["search:20", "random", "nosy"]])
def test_secret_and_simultaneous_answers(auction, bots):
    agreed_natively(auction, 2, players=3, bots=bots)


def test_playing_on_from_the_middle_of_a_simultaneous_question(auction):
    game = auction.start(3, seed=1)
    game.choose("1", seat=2)
    agreed_natively(game, 2, bots="search:20")


def test_a_strategy_that_peeks_is_left_to_python_only_at_first(auction, finished):
    agreed_natively(auction, 30, bots="nosy")
    assert finished.count(False) == 1 < len(finished)


@pytest.mark.parametrize("mishap", ["divide", "read none", "expect"])
def test_a_rule_error_in_a_try_stays_native(mishaps, mishap):
    run = agreed_natively(mishaps.with_options({"mishap": mishap}), 3, bots="search:6")
    assert run.report()["endings"] == {"safe": 3}


def test_a_rule_error_in_a_deal_stays_native(mishaps):
    """The real game is past the line that most other histories fail at."""
    game = next(game for seed in count() if (game := started(mishaps.with_options({"mishap": "deal"}), seed)))
    agreed_natively(game, 3, bots="search:6")


def test_a_number_that_only_python_can_hold_is_no_rule_error(mishaps):
    run = agreed(mishaps.with_options({"mishap": "large"}), 3, bots="search:6")
    assert run.handed_over == 3 and run.report()["endings"] == {"bold": 3}


def started(rules, seed):
    with suppress(RuleError):
        return rules.start(seed=seed)


def test_a_comparison(auction):
    reports = [compare(auction, auction, 2, bots="search:9", seed=1, engine=engine) for engine in ("python", "native")]
    assert [report.pop("engine") for report in reports] == ["python", "native"]
    assert {**reports[0], "seconds": 0} == {**reports[1], "seconds": 0}


@pytest.mark.parametrize("edited", [False, True])
def test_each_decision_of_a_game(auction, finished, edited):
    game, bot, machine = auction.start(seed=2), bot_named(auction, "search:60"), auction.engine.machine(OneSearch)
    if edited:
        game.edit("add 1 to first(players).score")
    while not game.over:
        ours, theirs = (bot.searched(game, Random(1), each) for each in (None, machine))
        assert (ours.choice, ours.tries) == (theirs.choice, theirs.tries)
        game.choose(game.choices[ours.choice])
    assert finished == [True] * 4


def test_a_search_is_native_beside_a_user_s_bot(auction, finished):
    agreed(auction, 2, bots=["search:20", lambda game, random: random.choice(game.choices)])
    assert finished == [True] * 4


def test_a_session_s_hints_and_bots_are_native(auction, finished):
    session = Session(Opening.new(auction, seed=1, preferences=Preferences(bots={1: "search"})), bot_named)
    session.play_on()
    session.choose(0, session.hint(0, "search").index)
    assert len(finished) >= 2 and all(finished)


def test_auto_compiles_before_the_first_long_game():
    rules = load(EXAMPLES / "clumsy/hexlink.rules", options={"size": 4})
    report = simulate(rules, 3, bots="search", seed=1)
    assert (report["engine"], report["seats"][0]["wins"]) == ("native", 3)  # the first player has a proven win
