import json
import random
from collections import Counter

import pytest

from rulebones.interpreter import SecretError, load, load_text
from rulebones.interpreter.playtest.bots.players import bot_named
from rulebones.interpreter.session.narration import Narrator, reading

CARDS = """
game "Cards"
  players 2
card Card
  has rank: number
deck low of Card
  | name  | rank |
  | One   | 1    |
  | Two   | 2    |
  | Three | 3    |
  | Four  | 4    |
deck high of Card
  | name   | rank |
  | Eleven | 11   |
  | Twelve | 12   |
zone face_down of Card, hidden
player
  zone hand of Card, private
define me = first(players)
define you = last(players)
"""

GUESSING = """
game "Guessing"
  players 2
die d6: 1, 2, 3, 4, 5, 6
player
  track code = 0, private
phase main
  for p in players
    roll d6 as rolled
    set p.code to rolled.pips
  ask last(players) for hidden_bid in 1..3, secretly
  ask first(players) for bid in 1..3
  end game "{hidden_bid}"
strategy peeker
  prefer bid during main by 1 if bid is last(players).code
"""


def cards(main, seed=0):
    return load_text(CARDS + main).start(seed=seed)


def samples(game, seat, expression, count=120):
    return Counter(json.dumps(game.resample(seat, seed=seed).evaluate(expression)) for seed in range(count))


def test_a_fresh_deal_keeps_the_view_and_the_choices_and_plays_on():
    rules, chooser = load("game_of_bones"), random.Random(0)
    game = rules.start(players=3, seed=4)
    while not game.over:
        for seat in range(3):
            fresh = game.resample(seat, seed=chooser.getrandbits(32))
            assert fresh.view(seat) == game.view(seat)
            hand = fresh.evaluate("distinct([bone.value for bone in wizard.hand])")
            assert {int(choice.label.split()[1]) for choice in fresh.choices} == set(hand)
        game.choose(chooser.choice(game.choices))


def test_a_fresh_deal_does_not_depend_on_the_secrets():
    game = load("game_of_bones").start(seed=4)
    other = game.resample(0, seed=99)
    secret = "[[bone.value for bone in p.hand] for p in players]"
    assert other.evaluate(secret) != game.evaluate(secret)
    one, two = game.resample(0, seed=1), other.resample(0, seed=1)
    for _ in range(10):
        assert one.evaluate(secret) == two.evaluate(secret)
        one.choose(one.choices[0])
        two.choose(two.choices[0])


def test_thinking_uses_none_of_the_games_luck():
    rules = load("game_of_bones")
    game, twin = rules.start(seed=4), rules.start(seed=4)
    game.resample(0, seed=1).choose(game.choices[0])
    bot_named(rules, "greedy")(game, random.Random(0))
    for each in game, twin:
        each.choose(each.choices[0])
    assert game.view(0) == twin.view(0)


def test_decks_that_were_never_mixed_stay_apart():
    game = cards("""
phase main
  shuffle low
  shuffle high
  deal 1 from low to you.hand
  deal 1 from high to you.hand
  ask me for n in 1..2
""")
    assert set(samples(game, 0, "[c.rank for c in you.hand]")) == {
        f"[{a}, {b}]" for a in (1, 2, 3, 4) for b in (11, 12)
    }


def test_a_deck_made_from_a_shuffled_one_may_hold_any_of_its_cards():
    game = cards("""
phase main
  shuffle low
  deal 1 from low to high
  shuffle high
  ask me for n in 1..2
""")
    assert set(samples(game, 0, "[c.rank for c in high]")) == {f"[{rank}, 11, 12]" for rank in (1, 2, 3, 4)}


def test_a_card_played_face_down_could_be_any_of_the_hand():
    game = cards("""
phase main
  move low to you.hand
  ask you for card in you.hand
  move card to face_down
  ask me for n in 1..2
""")
    game.choose("Two")
    assert set(samples(game, 0, "first(face_down).rank")) == {"1", "2", "3", "4"}


def test_what_was_revealed_stays_known_to_its_viewer_alone():
    game = cards("""
phase main
  shuffle low
  draw top from low
  reveal top to me
  ask me for n in 1..2
""")
    assert len(samples(game, 0, "first(low).rank")) == 1
    assert len(samples(game, 1, "first(low).rank")) == 4
    assert game.view(0)["zones"]["low"][0]["name"] == game.evaluate("first(low).name")
    assert game.view(1)["zones"]["low"] == [None] * 4


def test_choices_among_unseen_things_tell_nothing():
    rules, taken = (
        load_text(
            CARDS
            + "phase main\n  shuffle low\n  do rob\nphase rob\n  ask me\n  ask me for n in 1..2\n"
            + 'action grab "take {card}" during rob\n  choose card in low\n  move card to me.hand\n'
        ),
        Counter(),
    )
    for seed in range(200):
        game = rules.start(seed=seed)
        assert [choice.label for choice in game.choices] == ["take a Card", *(f"take a Card ({n})" for n in (2, 3, 4))]
        game.choose("take a Card")
        taken[game.evaluate("first(me.hand).rank")] += 1
    assert all(25 <= taken[rank] <= 75 for rank in (1, 2, 3, 4))


def test_a_label_does_not_print_an_unseen_field():
    game = cards('phase main\n  ask me\naction grab "take {card.rank}" during main\n  choose card in high\n')
    assert [choice.label for choice in game.choices] == ["take ?", "take ? (2)"]


@pytest.mark.parametrize(
    "part", ["first(me.hand).rank", "sum(c.rank for c in me.hand)", "rank_of(card)", "best", "again"]
)
@pytest.mark.parametrize(("target", "told"), [("face_down", "put ?"), ("face_up", "put 11")])
def test_a_label_keeps_a_secret_however_it_is_reached_unless_the_move_shows_it(part, target, told):
    game = cards(
        f"""
zone face_up of Card
define rank_of(c: Card) = c.rank
define best = max(c.rank for c in me.hand)
phase main
  deal 1 from high to me.hand
  ask me
action put "put {{{part}}}" during main
  choose card in me.hand
  let worth = card.rank
  let again = worth
  move card to {target}
"""
    )
    assert game.choices[0].label == "put 11"
    game.state.watcher = narrator = Narrator()
    game.choose("put 11")
    assert reading(narrator.lines[0].text, 1) == f"Player 1: {told}"


def test_secret_rolls_and_choices_are_decided_afresh():
    game = load_text(GUESSING).start(seed=1)
    game.choose("2")
    assert set(samples(game, 0, "last(players).code")) == set("123456")
    assert len(samples(game, 0, "first(players).code")) == 1
    bids = Counter()
    for seed in range(90):
        fresh = game.resample(0, seed=seed)
        fresh.choose("1")
        bids[fresh.outcome.reason] += 1
    assert all(15 <= bids[bid] <= 45 for bid in "123")
    assert "code" not in game.view(0)["players"][1].get("values", {})


def test_a_strategy_that_reaches_for_a_secret_only_guesses():
    rules, hits, tries = load_text(GUESSING), 0, 0
    bot = bot_named(rules, "peeker")
    for seed in range(240):
        game = rules.start(seed=seed)
        game.choose("1")
        if (code := game.evaluate("last(players).code")) <= 3:
            hits, tries = hits + (bot(game, random.Random(seed)) + 1 == code), tries + 1
    assert hits / tries == pytest.approx(1 / 3, abs=0.17)


@pytest.mark.parametrize(
    "expression",
    [
        "sum(c.rank for c in you.hand)",
        'named(you.hand, "One") is none',
        "first(you.hand).name",
        "first(you.hand) in low",
    ],
)
def test_a_seat_cannot_work_out_what_it_cannot_see(expression):
    game = cards("phase main\n  shuffle low\n  deal 2 from low to you.hand\n  ask me for n in 1..2\n")
    assert game.evaluate("[count(you.hand), count(low)]", seat=0) == [2, 2]
    assert game.evaluate("you.hand", seat=0) == ["a Card", "a Card"]
    assert game.evaluate(expression, seat=1) == game.evaluate(expression)
    with pytest.raises(SecretError):
        game.evaluate(expression, seat=0)
