"""What the search knows, and what it takes its rivals to know. `tests/native/test_search.py` has the other back end."""

from pathlib import Path
from random import Random

import pytest

from rulebones.interpreter import load, load_text
from rulebones.interpreter.playtest.bots.players import bot_named
from rulebones.interpreter.playtest.simulation import simulate
from rulebones.interpreter.runtime.knowledge.dealer import Dealer

SECRETS = Path(__file__).parents[3] / "examples/secrets"

HIDE = """game "Hide"
  players 2
player
  track box = 0
phase main
  let hider = first(players)
  let seeker = last(players)
  ask hider for way in ["draw", "hide"]
  if way is "draw"
    end game
  {asking}
  end game won by (if hider.box is seeker.box then seeker else hider)
"""
IN_TURN = """ask hider for hidden in 1..4{manner}
  ask seeker for sought in 1..4
  set hider.box to hidden
  set seeker.box to sought"""
TOGETHER = """ask each p in players for chosen in 1..4
    set p.box to chosen"""

TRAP = """game "Trap"
  players 1
die coin: 0, 1
phase main
  ask first(players) for n in 0..1
  roll coin as tossed
  end game won by [p for p in players if tossed.pips / n is 1]
"""

GAMBLE = """game "Gamble"
  players 2 to 3
phase main
  ask first(players) for way in ["draw", "gamble"]
  if way is "draw"
    end game
  pick n from 1..100 at random
  end game won by (if n <= 42 then first(players) else last(players))
"""


def first_seats_wins(name, games):
    report = simulate(load(SECRETS / f"{name}.rules"), games, bots={0: "search:8"}, seed=1, engine="python")
    return report["seats"][0]["win_rate"]


def choice_of(name, game, seed=1):
    return game.choices[bot_named(game.rules, name).decide(game, Random(seed), None)].label


@pytest.mark.parametrize(("name", "chance"), [("bot_reads_burn", 1 / 4), ("bot_reads_secret", 1 / 3)])
def test_it_guesses_a_secret_as_often_as_luck_would(name, chance):
    assert first_seats_wins(name, 200) == pytest.approx(chance, abs=0.1)  # three standard errors


@pytest.mark.parametrize("name", ["passed", "seen_card_odds"])
def test_it_remembers_a_card_that_it_watched_go(name):
    assert first_seats_wins(name, 30) == 1


def burnt_cards():
    rules = load(SECRETS / "bot_reads_burn.rules")
    return [rules.start(seed=seed) for seed in range(8)]


def cards_in_mind():
    rules = load(SECRETS / "bot_reads_secret.rules")
    games = [rules.start(seed=seed) for seed in range(3)]
    for place, game in enumerate(games):
        game.choose(game.choices[place])
    return games


def sealed_answers():
    rules = load_text(HIDE.format(asking=TOGETHER))
    games = [rules.start(seed=box) for box in range(4)]
    for box, game in enumerate(games, 1):
        game.choose("hide")
        game.choose(str(box))
    return games


@pytest.mark.parametrize("positions", [burnt_cards, cards_in_mind, sealed_answers])
def test_it_chooses_alike_in_games_that_its_seat_cannot_tell_apart(positions):
    games = positions()
    choices = [{choice_of("search:12", game, seed) for game in games} for seed in range(6)]
    assert all(len(each) == 1 for each in choices) and len(set.union(*choices)) > 1


@pytest.mark.parametrize(
    ("asking", "way"),
    [(IN_TURN.format(manner=""), "draw"), (IN_TURN.format(manner=", secretly"), "hide"), (TOGETHER, "hide")],
    ids=["open", "secret", "simultaneous"],
)
def test_in_its_tree_a_rival_sees_only_open_answers(asking, way):
    """The hider always loses to a seeker who saw the box, and otherwise wins three games in four."""
    game = load_text(HIDE.format(asking=asking)).start(seed=1)
    assert {choice_of("search:1000", game, seed) for seed in range(2)} == {way}


@pytest.mark.parametrize(("players", "way"), [(2, "draw"), (3, "gamble")])
def test_a_draw_is_worth_a_fair_share_of_a_win(players, way):
    """The gamble wins 42% of the time, which is between a third and a half."""
    assert choice_of("search:1500", load_text(GAMBLE).start(players, seed=1)) == way


def test_a_rule_error_in_a_try_is_a_loss():
    assert choice_of("search:40", load_text(TRAP).start(seed=1)) == "1"


def test_it_searches_a_game_that_has_been_edited():
    game = load(SECRETS / "seen_card_odds.rules").start(seed=1)
    game.edit('say "A job cannot replay this."')
    game.choose(choice_of("search:9", game))
    assert game.outcome.winners == [0]


@pytest.mark.parametrize("budget", [2, 9, 10, 100])
def test_it_spends_most_of_its_budget_and_no_more(budget):
    game = load("pig").start(seed=1)
    while len(game.choices) < 2:
        game.choose(game.choices[0])
    job = bot_named(game.rules, f"search:{budget}:4:random").searched(game, Random(1), None)
    assert budget - 2 < job.tries <= budget and not job.search.halving.steady


@pytest.mark.parametrize("budget", [2, 9, 10, 60])
def test_without_luck_it_spends_its_budget_and_takes_the_most_tried_choice(budget):
    game = load("tic_tac_toe").start(seed=1)
    halving = bot_named(game.rules, f"search:{budget}").searched(game, Random(1), None).search.halving
    assert halving.steady and halving.tries == budget
    assert halving.running[0].node.visits == max(each.node.visits for each in halving.candidates)


def test_costly_deals_are_shared_among_many_tries(monkeypatch):
    def deals(cost):
        monkeypatch.setattr(Dealer, "step", lambda dealer: step(dealer) or setattr(dealer, "work", cost))
        return bot.searched(game, Random(1), None).search.deals.made

    game, step = burnt_cards()[0], Dealer.step
    bot = bot_named(game.rules, "search:40")
    assert deals(1) >= 10 and deals(1000) == 4 and deals(10**6) == 1  # each pass tries four choices at most
