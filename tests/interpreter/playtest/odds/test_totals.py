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
        ("2 of d7", "called 'd7'"),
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


ARMOURY = """game "Armoury"
  players 2
die d6: 1, 2, 3, 4, 5, 6
die coin_die: 0, 1
die spare: 2, 4
die loaded_die: 6
die rigged: 5
card Weapon
  has sides: die
card Giant
  has left_fist: die
  has right_fist: die = spare
card Charm
  track power: die = coin_die
deck rack of Weapon, open
  | name          | copies | sides    |
  | Rain of Bolts | 1      | 1, 3     |
  | Jack-in-a-Box | 1      | 10, 20   |
  | axe           | 3      | coin_die |
  | Stick         | 1      |          |
  | 3 Fates       | 1      | 7, 9     |
deck war_chest of Weapon
  | name        | sides |
  | Ogre's Maul | 4, 8  |
deck hills of Giant, open
  | name | left_fist |
  | Gog  | 5, 7      |
deck charms of Charm
  | name |
  | Fang |
player
  zone hand of Charm, private
phase main
  roll d6 as rolled
  draw charm from charms to first(players).hand
  set charm.power to d6
  ask first(players) for n in 1..2
phase given_luck
  roll loaded_die as rolled
scenario lucky
  do given_luck
  roll rigged as rolled
"""


@pytest.fixture(scope="module")
def armoury():
    return load_text(ARMOURY)


@pytest.mark.parametrize(
    ("question", "mean"),
    [
        ("axe", Fraction(1, 2)),
        ("3 AXE", Fraction(3, 2)),
        ("axe x3", Fraction(3, 2)),
        ("3 of axe", Fraction(3, 2)),
        ("4 Coin Dice", 2),
        ("[coin die, d6]", 4),
        ("rain of bolts", 2),
        ("2 of Rain of Bolts - Jack-in-a-Box + 1", 2 * 2 - 15 + 1),
        ("3 Fates", 8),
        ("2 3 Fates", 16),
        ("Ogre's Maul", 6),
        ("Ogre's Maul's sides x2", 12),
        ("Gog's left fist + gog's right_fist", 6 + 3),
        ("first(rack)", 2),
        ("loaded die", 6),
    ],
)
def test_a_die_goes_by_the_name_on_the_screen(armoury, question, mean):
    assert odds(armoury, question).mean("pips") == mean


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("Gog", "Say which: Gog's left fist, Gog's right fist"),
        ("stick", "Stick has no die"),
        ("2 Rain of Blots", "Did you mean 'Rain of Bolts'"),
        ("maul", "Did you mean 'Ogre's Maul'"),
        ("2 from war chest", "holds 1"),
    ],
)
def test_a_name_with_no_one_die(armoury, question, words):
    with pytest.raises(SetupError, match=words):
        odds(armoury, question)


@pytest.mark.parametrize("question", ["loaded", "rigge", "x.y"])
def test_a_die_that_only_scenarios_roll_is_never_suggested(armoury, question):
    with pytest.raises(SetupError) as raised:
        odds(armoury, question)
    assert "loaded die" not in str(raised.value) and "rigged" not in str(raised.value)
    assert "The dice are: d6, coin die." in str(raised.value)


def test_a_thing_out_of_sight_has_its_printed_die(armoury):
    game = armoury.start(players=2, seed=1)
    assert odds(game, "Fang", seat=0).mean("pips") == Fraction(7, 2)
    assert odds(game, "Fang", seat=1).mean("pips") == Fraction(1, 2)
    with pytest.raises(SecretError):
        odds(game, "first(first(players).hand)", seat=1)
