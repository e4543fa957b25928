from random import Random

import pytest

from rulebones.interpreter import IllegalChoice, load, load_text
from rulebones.interpreter.playtest.bots.players import bot_named
from rulebones.interpreter.playtest.simulation import simulate

GUESS = """game "Guess"
  players 2
card Card
  has rank: number
deck pile of Card
  | rank |
  | 1    |
  | 2    |
  | 3    |
die d3: 1, 2, 3
player
  zone hand of Card, private
  zone shown of Card
  track note = 0, private
phase main
  let guesser = first(players)
  let other = last(players)
  shuffle pile
  {before}
  ask guesser for guess in 1..3
  {later}
  end game won by (if guess is {answer} then guesser else other)
"""
SECRETS = {
    "a hand": ("deal 1 from pile to other.hand", 'say ""', "first(other.hand).rank"),
    "a deck": ('say ""', "draw top from pile", "top.rank"),
    "a decided card": ("draw top from pile", 'say ""', "top.rank"),
    "a coming die": ('say ""', "roll d3 as rolled", "rolled.pips"),
    "a secret roll": ("roll d3 as rolled, secretly", 'say ""', "rolled.pips"),
    "a secret choice": ("ask other for hidden in 1..3, secretly", 'say ""', "hidden"),
    "a private track": ("roll d3 as rolled\n  set other.note to rolled.pips", 'say ""', "other.note"),
}
OPEN = {
    "a card": ("deal 1 from pile to other.shown", 'say ""', "first(other.shown).rank"),
    "its own hand": ("deal 1 from pile to guesser.hand", 'say ""', "first(guesser.hand).rank"),
    "a roll": ("roll d3 as rolled", 'say ""', "rolled.pips"),
}

VAULT = """game "Vault"
  players 1
die coin: 0, 1
phase main
  ask first(players) for way in ["door", "vault"]
  if way is "door"
    roll coin as tossed
    end game won by [p for p in players if tossed.pips is 1] "door"
  for step in 1..12
    do dial(step)
  end game won by players "vault"
phase dial(step: number)
  ask first(players) for digit in 0..3
  if digit is not step % 4
    end game "vault"
strategy burglar
  prefer digit during dial by 1 if digit is step % 4
"""

RELAY = """game "Relay"
  players 3
die d3: 1, 2, 3
track carried = 0
phase main
  for p in players
    roll d3 as wanted
    ask p for given in 1..3
    if given is wanted.pips
      add 1 to carried
  end game won by [p for p in players if carried is 3]
"""


def guessing(before, later, answer):
    return load_text(GUESS.format(before=before, later=later, answer=answer))


def wins(rules, bots, games):
    return simulate(rules, games, bots=bots, seed=1, engine="python")["seats"][0]["win_rate"]


def trying_each(game, _):
    """A cheat, if it could be one."""
    for choice in game.choices:
        trial = game.clone()
        trial.choose(choice)
        if trial.outcome.winners == [0]:
            return choice
    raise AssertionError


@pytest.mark.parametrize("bot", ["search:9", trying_each])
@pytest.mark.parametrize("secret", SECRETS)
def test_a_bot_guesses_a_secret_no_better_than_luck(secret, bot):
    assert wins(guessing(*SECRETS[secret]), {0: bot}, 60) == pytest.approx(1 / 3, abs=0.22)


@pytest.mark.parametrize("bot", ["search:9", trying_each])
@pytest.mark.parametrize("seen", OPEN)
def test_but_it_uses_what_it_may_see(seen, bot):
    assert wins(guessing(*OPEN[seen]), {0: bot}, 15) == 1


def test_a_strategy_that_reaches_for_a_secret_gets_a_guess():
    text = GUESS.format(before="deal 1 from pile to other.hand", later='say ""', answer="first(other.hand).rank")
    rules = load_text(
        text + "strategy peeking\n  prefer guess during main by 1 if guess is first(last(players).hand).rank"
    )
    assert wins(rules, "peeking", 60) == pytest.approx(1 / 3, abs=0.22)


@pytest.mark.parametrize("name", ["search:10", "search:10:random", "greedy", "random"])
def test_thinking_leaves_the_game_and_its_luck_alone(name):
    rules, random = load("game_of_bones", options={"hand_size": 2, "table_size": 2}), Random(1)
    game, twin, bot = rules.start(2, seed=5), rules.start(2, seed=5), bot_named(rules, name)
    for _ in range(12):
        place = bot(game, random)
        for each in game, twin:
            each.choose(each.choices[place])
        assert [game.view(seat) for seat in (0, 1)] == [twin.view(seat) for seat in (0, 1)]
    assert game.state.luck == twin.state.luck


def test_search_plays_for_the_team():
    assert wins(load_text(RELAY), "search:300", 8) == 1  # random play wins 1 in 27


@pytest.mark.parametrize(
    ("bot", "way"), [("search:60:burglar", "vault"), ("search:60", "vault"), ("search:60:random", "door")]
)
def test_playouts_follow_a_strategy(bot, way):
    """The strategy says nothing of the first choice, and random play opens the vault once in 4 ** 12 tries."""
    assert simulate(load_text(VAULT), 5, bots=bot, seed=1, engine="python")["endings"] == {way: 5}


def test_a_metric_guides_playouts_that_are_cut_short():
    rules = load_text(
        'game "Climb"\n  players 1\ntrack height = 0\nphase main\n  repeat 20 times\n'
        "    ask first(players) for step in 0..1\n    add step to height\n"
        "  end game won by [p for p in players if height > 10]\nmetric top = height\n"
    )
    assert simulate(rules, 2, bots="search:2:0:top", seed=1)["metrics"]["top"]["min"] == 20


@pytest.mark.parametrize(
    ("moves", "best"),
    [
        ("A1 A2 B1 B2", {"C1"}),  # win rather than block
        ("A1 B2 B1", {"C1"}),
        ("A1", {"B2"}),  # all else loses
        ("A1 B2 C3", {"B1", "A2", "C2", "B3"}),  # a corner allows a fork
    ],
)
def test_search_finds_the_only_good_squares(moves, best):
    game = load("tic_tac_toe").start(seed=0)
    for square in moves.split():
        game.choose(square)
    assert game.choices[bot_named(game.rules, "search").decide(game, Random(1), None)].label in best


def test_a_user_s_bot_may_give_a_label_and_spoil_its_game():
    def first_free(game, _):
        label = game.choices[0].label
        while not game.over:
            game.choose(game.choices[-1])
        return label

    # Row by row, X gets C1, B2 and A3 with the seventh mark.
    report = simulate(load("tic_tac_toe"), 3, bots=first_free, seed=1)
    assert (report["bots"], report["seats"][0]["wins"], report["decisions"]) == (["first_free"] * 2, 3, 21)


@pytest.mark.parametrize("answer", ["Z9", 0, None])
def test_a_user_s_bot_must_give_a_legal_choice(answer):
    with pytest.raises(IllegalChoice, match="the bot chose"):
        simulate(load("tic_tac_toe"), 1, bots=lambda *_: answer)
