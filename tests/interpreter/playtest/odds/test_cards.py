"""Large hands, refilled decks, piles and tables. The expected odds come from counting."""

from fractions import Fraction
from math import comb

import pytest

from rulebones.interpreter import SetupError, load_text
from rulebones.interpreter.playtest.odds import odds

from .table import TABLE

BUILDER = """game "Builder"
  players 2
enum Good: ore, wood
card Card
  has coins: number
  has gives: table of Good to number = [ore: coins, wood: 1]
deck supply of Card, in piles
  | name   | copies | coins |
  | Stone  | 9      | 0     |
  | Copper | 9      | 1     |
  | Gold   | 9      | 3     |
deck market of Card, refilled from spent
  card "Stall" with coins = 5
deck spent of Card
  card "Rag" with coins = 0
  card "Cart" with coins = 1
player
  zone pile of Card, hidden, refilled from discards
  zone hand of Card, private
  zone discards of Card{discards}
phase main
  let p = first(players)
  deal 1 of "Gold" from supply to p.pile
  deal 2 of "Copper" from supply to p.pile
  shuffle p.pile
  deal {dealt} from p.pile to p.{target}
  deal 2 of "Stone" from supply to p.discards
  deal 2 of "Copper" from supply to p.discards
  {clue}
  ask p for n in 1..2
"""
COINS = "sum(c.coins for c in drawn)"


def builder(dealt=2, target="hand", discards="", clue="", seed=1):
    return load_text(BUILDER.format(dealt=dealt, target=target, discards=discards, clue=clue)).start(2, seed)


@pytest.fixture(scope="module")
def table():
    return load_text(TABLE + "define is_lady(c: Card) = c.rank is 12 and c.suit is spades\n")


@pytest.fixture(scope="module")
def game():
    return builder()


@pytest.mark.parametrize(
    "formula",
    [
        'any(c.name is "12 of spades" for c in drawn)',
        'copies(drawn, "12 of spades") > 0',
        'named(drawn, "12 of spades") is not none',
        '"12 of spades" in [c.name for c in drawn]',
        "any(c.rank is 12 and c.suit is spades for c in drawn)",
        "any(is_lady(c) for c in drawn)",
    ],
)
def test_one_card_in_a_large_hand(table, formula):
    assert odds(table, f"13 from pack: {formula}").chance == Fraction(13, 52)


def test_copies_of_unseen_cards(table):
    game = table.start(2, 1)
    held = game.evaluate("[c.name for c in first(players).hand]")
    name = next(name for rank in range(2, 15) if (name := f"{rank} of clubs") not in held)
    assert odds(game, f'13 from pack: copies(drawn, "{name}") > 0', 0).chance == Fraction(13, 48)


def test_a_part_that_fails_stops_the_answer_only_if_it_is_reached(table):
    guarded = "2 from pack: any(12 / (c.rank - 2) is 12 for c in drawn if c.rank > 2)"
    assert odds(table, guarded).chance == 1 - Fraction(comb(48, 2), comb(52, 2))
    with pytest.raises(SetupError, match="divides by zero"):
        odds(table, "1 from pack: any(12 / (c.rank - 2) is 12 for c in drawn)")


def test_too_many_sorts_of_card(table):
    with pytest.raises(SetupError, match=r"tells 52 sorts of card apart.*read fewer fields"):
        odds(table, "13 from pack: flush(drawn) and straight(drawn)")


def with_two_discards(left):
    """Two of two Stones and two Coppers give 0, 1 or 2 coins in 1, 4 and 1 ways. `left` is the deck's last card."""
    chances = {}
    for coins, chance in left.items():
        for more, ways in enumerate([1, 4, 1]):
            chances[coins + more] = chances.get(coins + more, 0) + chance * Fraction(ways, 6)
    return chances


@pytest.mark.parametrize("discards", ["", ", hidden"])
def test_a_draw_goes_on_into_the_discards(discards):
    game = builder(discards=discards)
    last_card = 5 - game.evaluate("sum(c.coins for c in first(players).hand)")
    for seat, left in (None, {last_card: 1}), (0, {last_card: 1}), (1, {1: Fraction(2, 3), 3: Fraction(1, 3)}):
        assert odds(game, "3 from Player 1's pile", seat).totals["coins"] == with_two_discards(left)
        assert odds(game, f"3 from Player 1's pile: {COINS}", seat).totals["value"] == with_two_discards(left)


@pytest.mark.parametrize("dealt", [1, 2, 3])
def test_a_card_is_in_the_deck_or_in_the_discards_but_not_both(dealt):
    found = odds(builder(dealt, "discards", ", hidden"), '4 from Player 1\'s pile: copies(drawn, "Gold")', 1)
    chance = Fraction(3 - dealt, 3) + Fraction(dealt, 3) * Fraction(1 + dealt, 4 + dealt)
    assert found.is_exact and found.totals["value"] == {0: 1 - chance, 1: chance}


def test_what_is_left_comes_before_the_discards(game):
    assert odds(game.rules, "2 from market: first(drawn).coins * 10 + last(drawn).coins").totals["value"] == {
        50: Fraction(1, 2),
        51: Fraction(1, 2),
    }
    shuffled = builder(dealt=0)
    assert odds(shuffled, "4 from Player 1's pile: first(drawn).coins is 3").chance == Fraction(1, 3)
    assert odds(shuffled, "4 from Player 1's pile: last(drawn).coins is 0").chance == Fraction(1, 2)


@pytest.mark.slow
def test_an_estimate_goes_on_into_the_discards_and_reports_progress():
    clue = 'if any(c.coins is 3 for c in p.hand)\n    say "Rich."\n  else\n    say "Poor."'
    game, reports = builder(clue=clue), []
    last_card = 5 - game.evaluate("sum(c.coins for c in first(players).hand)")
    found = odds(game, "3 from Player 1's pile", 1, progress=lambda *report: reports.append(report))
    assert found.deals and found.totals["coins"] == with_two_discards({last_card: 1})
    assert len(reports) >= found.deals and all(0 <= done <= most for done, most in reports)
    assert reports[-1][0] > 0.9 * reports[-1][1]


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("6 from Player 1's pile", "'pile' holds 1 and 'discards' holds 4, so 6 cannot be drawn from them"),
        ("2 from supply", "'supply' is in piles"),
        (f"5 from supply: {COINS}", "'supply' is in piles"),
    ],
)
def test_draws_that_have_no_odds(game, question, message):
    with pytest.raises(SetupError, match=message):
        odds(game, question, 0)


def test_tables_on_cards_and_in_formulas(game):
    left = {1: Fraction(2, 3), 3: Fraction(1, 3)}
    for formula in "sum(c.gives[ore] for c in drawn)", "sum(sum(values(c.gives)) for c in drawn) - count(drawn)":
        assert odds(game, f"3 from Player 1's pile: {formula}", 1).totals["value"] == with_two_discards(left)
    with pytest.raises(SetupError, match="is not a condition, number, text or enum value"):
        odds(game, "1 from market: first(drawn).gives")


@pytest.mark.parametrize(
    ("question", "hint"),
    [
        ("5 d6: run(rolled)", "[f.pips for f in rolled.faces]"),
        ("5 d6: run(rolled.faces)", "[f.pips for f in rolled.faces]"),
        ("5 d6: max(rolled)", "[f.pips for f in rolled.faces]"),
        ("5 from pack: run(drawn)", "[x.rank for x in drawn]"),
    ],
)
def test_the_hint_where_numbers_are_wanted(table, question, hint):
    with pytest.raises(SetupError) as error:
        odds(table, question)
    assert hint in str(error.value)
