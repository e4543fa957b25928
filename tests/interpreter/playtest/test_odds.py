from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from math import comb

import pytest

from rulebones.interpreter import SecretError, SetupError, load, load_text
from rulebones.interpreter.playtest.odds import odds

BOX = """game "Box"
  players 2
option dice = 3
symbols hit, guard
die d6: 1, 2, 3, 4, 5, 6
die fight: hit, hit, hit 2, hit + guard, guard, blank
card Card
  has rank: number
deck pile of Card
  | name  | copies | rank |
  | Ace   | 4      | 1    |
  | Other | 48     | 0    |
player
  zone hand of Card, private
  track note = 2, private
phase main
  shuffle pile
  for p in players
    deal 5 from pile to p.hand
  ask first(players) for n in 1..2
  peek 1 from pile as top
  reveal top to first(players)
  ask first(players) for m in 1..2
"""


@pytest.fixture(scope="module")
def box():
    return load_text(BOX)


def chances(outcomes):
    counts = Counter(outcomes)
    return {outcome: Fraction(count, counts.total()) for outcome, count in counts.items()}


def hypergeometric(good, among, drawn):
    ways = {n: comb(good, n) * comb(among - good, drawn - n) for n in range(drawn + 1)}
    return {n: Fraction(count, comb(among, drawn)) for n, count in ways.items() if count}


@pytest.mark.parametrize("question", ["2d6", "2 of d6", "roll 2 of d6", "d6 + d6", "[d6, d6]", "(dice - 1) of d6"])
def test_two_dice(box, question):
    assert odds(box, question).totals == {"pips": {n: Fraction(6 - abs(n - 7), 36) for n in range(2, 13)}}


def test_sums_and_differences(box):
    found = odds(box, "2 of d6 - d6 + 1")
    assert found.totals["pips"] == chances(a + b - c + 1 for a, b, c in product(range(1, 7), repeat=3))
    assert (found.mean("pips"), found.at_least("pips", 12)) == (Fraction(9, 2), Fraction(1, 216))


def test_symbols_apart_and_together(box):
    assert odds(box, "40 of fight").totals["guard"] == {
        n: Fraction(comb(40, n) * 2 ** (40 - n), 3**40) for n in range(41)
    }
    found = odds(box, "2 of fight")
    assert found.totals["hit"] == chances(map(sum, product([1, 1, 2, 1, 0, 0], repeat=2)))
    assert sum(found.combinations.values()) == 1
    assert found.combinations["hit + guard"] == Fraction(2 * 2 + 2, 36)  # a hit and a guard, or both and a blank


def test_a_draw_from_the_printed_deck(box):
    found = odds(box, "5 from pile")
    assert found.totals["rank"] == hypergeometric(4, 52, 5)
    assert found.at_least_one == {"Ace": 1 - Fraction(comb(48, 5), comb(52, 5)), "Other": 1}
    needs = [7, 7, 7, 8, 8, 9, 9, 10, 10, 10, 15, 20]
    assert odds(load("game_of_bones"), "3 from crypt").totals["needs"] == chances(map(sum, combinations(needs, 3)))


def test_a_draw_in_play_goes_by_what_the_seat_knows(box):
    game = next(
        g for seed in range(99) if (g := box.start(2, seed)).evaluate("sum(c.rank for c in last(players).hand)")
    )
    own, other = game.evaluate("[sum(c.rank for c in p.hand) for p in players]")
    assert odds(game, "3 from pile", seat=0).totals["rank"] == hypergeometric(4 - own, 47, 3)
    assert odds(game, "3 from last(players).hand", seat=0).totals["rank"] == hypergeometric(4 - own, 47, 3)
    assert odds(game, "3 from pile").totals["rank"] == hypergeometric(4 - own - other, 42, 3)
    game.choose("1")
    assert odds(game, "1 from pile", seat=0).totals["rank"] == {game.evaluate("first(pile).rank"): 1}
    assert odds(game, "1 from pile", seat=1).totals["rank"] == hypergeometric(4 - other, 47, 1)
    with pytest.raises(SecretError):
        odds(game, "last(players).note of d6", seat=0)


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("2 of d7", "The dice are: d6, fight"),
        ("d6 +", "missing"),
        ("(0 - 1) of d6", "from 0 up"),
        ("501 of d6", "at most 500"),
        ("2 of players", "not a die"),
        ("53 from pile", "holds 52"),
        ("0 from pile", "draws nothing"),
        ("1 from pile + d6", "stands alone"),
    ],
)
def test_a_question_with_no_answer(box, question, words):
    with pytest.raises(SetupError, match=words):
        odds(box, question)
