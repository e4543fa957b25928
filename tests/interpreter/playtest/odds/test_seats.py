"""The odds of a formula go by what the asking seat knows."""

from fractions import Fraction
from math import comb

import pytest

from rulebones.interpreter import SecretError, SetupError, load_text
from rulebones.interpreter.playtest.odds import odds

from .table import TABLE

CRYPT = """game "Crypt"
  players 2
card Ghost
  has size: number
  track fed = 0
deck pile of Ghost
  | name  | copies | size |
  | Small | 3      | 1    |
  | Large | 2      | 2    |
player
  zone hand of Ghost, private
phase main
  shuffle pile
  deal 2 from pile to last(players).hand
  set first(last(players).hand).fed to 1
  {clue}
  ask first(players) for n in 1..2
"""


@pytest.fixture(scope="module")
def table():
    return load_text(TABLE)


@pytest.mark.parametrize("zone", ["pack", "Player 2's hand"])
def test_the_seats_own_cards_are_counted(table, zone):
    game = table.start(2, 1)
    held = game.evaluate("[count(c for c in first(players).hand if c.suit is s) for s in Suit]")
    expected = Fraction(sum(comb(13 - own, 3) for own in held), comb(48, 3))
    assert odds(game, f"3 from {zone}: flush(drawn)", 0).chance == expected
    mine = "[c for c in first(players).hand if c.suit is first(drawn).suit]"
    assert odds(game, f"1 from {zone}: count({mine})", 0).mean() == Fraction(sum(n * (13 - n) for n in held), 48)


@pytest.mark.slow
def test_a_card_that_was_shown_is_known_only_to_that_seat(table):
    game = table.start(2, 1)
    game.choose("1")
    top = game.evaluate("first(pack).rank")
    assert odds(game, "1 from pack: first(drawn).rank", 0).totals["value"] == {top: 1}
    assert len(odds(game, "1 from pack: first(drawn).rank", 1).totals["value"]) == 13
    others = game.evaluate("sum(c.rank for c in first(players).hand)") + top
    assert odds(game, "2 from pack: sum(c.rank for c in drawn)", 0).mean() == top + Fraction(416 - others, 47)
    assert odds(game, "2 from pack: last(drawn).rank").totals["value"] == {game.evaluate("item(pack, 2).rank"): 1}


@pytest.mark.slow
def test_order_is_answered_where_it_is_known_or_makes_no_difference(table):
    game = table.start(2, 1)
    second = game.evaluate("item(first(players).hand, 2).rank")
    assert odds(game, "2 from Player 1's hand: last(drawn).rank", 0).totals["value"] == {second: 1}
    best = odds(game, "2 from pack: first(highest(c for c in drawn by c.rank)).rank", 0)
    assert best.totals == odds(game, "2 from pack: max(c.rank for c in drawn)", 0).totals
    for samples in None, 50:
        with pytest.raises(SetupError, match="depends on the order of cards that Player 1 cannot see"):
            odds(game, "2 from pack: first(drawn).rank", 0, samples=samples)
    assert odds(table, "2 from pack: first(drawn).rank > last(drawn).rank", 0).chance == Fraction(24, 51)


def answer(game, question, samples):
    try:
        return odds(game, question, 0, samples=samples)
    except (SecretError, SetupError) as error:
        return type(error), str(error)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("question", "refusal"),
    [
        ("2 from pile: sum(g.size for g in drawn)", None),
        ("2 from Player 2's hand: count(distinct(drawn))", None),
        ('2 from Player 2\'s hand: named(drawn, "Large") is none', None),
        ("2 from Player 2's hand: first(drawn).size", SetupError),
        ("2 from Player 2's hand: 1 / (sum(g.size for g in drawn) - 3)", SetupError),
        ("1 from pile: first(drawn).fed", SecretError),
        ("1 from pile: first(drawn) in last(players).hand", SecretError),
        ("1 from pile: first(drawn).holder is none", SecretError),
        ("1 from pile: first(drawn).size + sum(g.size for g in last(players).hand)", SecretError),
        ('1 from pile: "{drawn}"', SecretError),
        ('1 from pile: "{first(drawn).size} {last(players).hand}"', None),
    ],
)
def test_games_that_a_seat_cannot_tell_apart_give_it_the_same_answer(question, refusal):
    rules = load_text(CRYPT.format(clue=""))
    games = {str(game.evaluate("last(players).hand")): game for seed in range(20) if (game := rules.start(2, seed))}
    assert len(games) == 4
    for samples in None, 30:
        first, *others = [answer(game, question, samples) for game in games.values()]
        assert all(other == first for other in others)
        assert (first[0] if isinstance(first, tuple) else None) is refusal


def test_a_private_track_is_refused(table):
    with pytest.raises(SecretError):
        odds(table.start(2, 1), "d6: rolled.pips > last(players).bid", 0)
    assert odds(table.start(2, 1), "d6: rolled.pips > last(players).bid", 1).chance == Fraction(4, 6)


@pytest.mark.slow
def test_a_clue_makes_it_an_estimate():
    game = load_text(CRYPT.format(clue='say "{sum(g.size for g in last(players).hand)}"')).start(2, 1)
    found = odds(game, "3 from pile: sum(g.size for g in drawn)", 0)
    assert not found.is_exact and found.deals
    assert found.totals["value"] == {game.evaluate("sum(g.size for g in pile)"): 1}
