"""Generated dice, decks and formulas. The expected odds come from every face and card in every order, one by one."""

from collections import Counter
from fractions import Fraction
from itertools import permutations, product
from math import comb
from random import Random

import pytest

from rulebones.interpreter import ir, load_text
from rulebones.interpreter.playtest.odds import handfuls, odds
from rulebones.interpreter.runtime.loop import attempt
from rulebones.interpreter.runtime.values import combine

FACES = ["1", "2", "3", "-1", "hit", "hit 2", "hit + 1", "1 + hit", "blank"]
RULES = """game "Generated"
  players 1
symbols hit
{dice}
card Card
  has pips: number
  has hit: number
  track worn = 0
  define worth = pips
card Rare extends Card
  define worth = pips + 5
deck pile of Card
  | name | copies | pips | hit |
{cards}
deck rares of Rare
  | name | pips | hit |
  | R    | 1    | 1   |
zone box of Card
track marked: Card
rule: modify Card.worth to result + 1 if it.hit > 1 {marks}
define same_faces(xs: list of roll) = xs
define same_cards(xs: list of Card) = xs
define top(xs: list of number) = if empty(xs) then 0 else first(xs)
phase main
  move first(rares) to pile
  shuffle pile
  set marked to named(pile, "A")
  set marked.worn to 2
  peek {peeked} from pile as seen
  ask first(players) for n in 1..2
"""
LISTS = [
    "reversed({xs})",
    "take({xs}, 2)",
    "skip({xs}, 1)",
    "distinct({xs})",
    "[x for x in {xs} if {x} > 0]",
    "sorted(x for x in {xs} by {x})",
    "highest(x for x in {xs} by {x})",
    "({xs} + {whole})",
    "({whole} - {xs})",
    "{same}({xs})",
]
NUMBERS = [
    "count({xs})",
    "sum({x} for x in {xs})",
    "sum({x} * {x} for x in {xs})",
    "top([{x} for x in {xs}])",
    "top(sorted({x} for x in {xs}))",
    "count(distinct({x} for x in {xs}))",
    "count(x for x in {xs} for y in {whole} if x is y)",
    "sum(position({whole}, x) for x in {xs})",
    "(if {xs} is {whole} then 1 else 0)",
    "(if first({same}([if {x} > 1 then x else none for x in {xs}])) is none then 1 else 0)",
]
OF_DICE = [
    "rolled.pips * rolled.hit",
    "sum({xs}).hit",
    "top([f.pips for f in sum({xs}).faces])",
    "sum(first(r.faces).hit for r in distinct(a + b for a in {whole} for b in {whole}))",
    '(if "{{rolled}}" < "2" then 1 else 0)',
    '(if join({xs}, "") < "2" then 1 else 0)',
]
OF_CARDS = [
    "count(x for x in {xs} if x is Rare)",
    "count(x for x in {xs} if x is marked)",
    'count(x for x in {xs} if x.name is "B")',
    'count(x for x in {xs} if "{{x}}" is "B")',
    "count({xs} - [marked])",
    'copies({xs}, "A") + 3 * copies(drawn, first(drawn).name)',
    '(if "B" in [x.name for x in {xs}] then 1 else 0)',
    "count(x for x in {xs} if x.pips > x.hit or x is Rare)",
    "sum(6 / x.pips for x in {xs} if x.pips > count({xs}) - 4 and x.pips * count(drawn) > 0)",
    "sum(values([x.name: x.pips for x in {xs}]))",
    "top([x.pips for x in [1: {xs}, 2: drawn][1]])",
    "top([x.hit for x in first(values([n: [x for x in {xs} if x.pips >= n] for n in 0..1]))])",
    "top([key for key in [{x}: 1 for x in {xs}]])",
    '(if named({xs}, "A") is none then 7 else named(drawn, "A").worn)',
]


def generated_rules(random):
    dice = [f"die d{n}: {', '.join(random.choices(FACES, k=random.randint(1, 4)))}" for n in range(3)]
    cards = [
        f"  | {name} | {random.randint(1, 2)} | {random.randint(0, 2)} | {random.randint(0, 2)} |" for name in "ABC"
    ]
    marks = random.choice(["", "or it is marked"])
    return load_text(
        RULES.format(dice="\n".join(dice), cards="\n".join(cards), marks=marks, peeked=random.randint(0, 2))
    )


def generated_formula(random, whole, same, numbers, fields):
    def filled(template, items):
        return template.format(xs=items, whole=whole, same=same, x=f"x.{random.choice(fields)}")

    items = whole
    for _ in range(random.randint(0, 2)):
        items = filled(random.choice(LISTS), items)
    return filled(random.choice(NUMBERS + numbers), items)


def by_brute_force(game, formula, name, outcomes):
    _, code = game.rules.engine.compile_formula(game.state, formula, (name,), guarded=False)
    counts = Counter(attempt(game.state, code, (outcome,)) for outcome in outcomes)
    return {value: Fraction(count, counts.total()) for value, count in counts.items()}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(15))
def test_generated_formulas(seed):
    random = Random(seed)
    game = generated_rules(random).start(1, seed)
    program, state = game.rules.engine.program, game.state
    for _ in range(15):
        names = random.choices(list(program.dice), k=random.randint(1, 4))
        formula = generated_formula(random, "rolled.faces", "same_faces", OF_DICE, ["pips", "hit"])
        rolls = map(combine, product(*(program.dice[name].faces for name in names)))
        expected = by_brute_force(game, formula, ir.Local("rolled", type=ir.ROLL), rolls)
        assert odds(game, f"{' + '.join(names)}: {formula}").totals["value"] == expected, formula

        count = random.randint(1, 4)
        formula = generated_formula(random, "drawn", "same_cards", OF_CARDS, ["pips", "hit", "worth", "worn"])
        pile, decided = state.contents[0], state.above_undecided[0]
        hands = [(*pile[:decided], *rest)[:count] for rest in permutations(pile[decided:], max(0, count - decided))]
        expected = by_brute_force(game, formula, ir.Local("drawn", type=ir.ListOf(program.types["Card"])), hands)
        assert odds(game, f"{count} from pile: {formula}").totals["value"] == expected, formula


@pytest.mark.parametrize("at_once", [1, 6, 4000])
def test_handfuls_are_the_same_however_they_are_split(monkeypatch, at_once):
    monkeypatch.setattr(handfuls, "_MOST_AT_ONCE", at_once)
    monkeypatch.setattr(handfuls, "_MOST_KEPT", at_once)
    sizes = [2, 1, 3, 1, 1]
    items = [name for name, size in zip("abcde", sizes, strict=True) for _ in range(size)]
    rolls = list(handfuls.rolls("abcde", sizes, 4))
    assert dict(rolls) == Counter(tuple(sorted(faces)) for faces in product(items, repeat=4))
    assert len(rolls) == handfuls.count_rolls(5, 4)
    cards = [[name] * size for name, size in zip("abcde", sizes, strict=True)]
    hands, in_order = list(handfuls.hands(cards, 4)), list(handfuls.ordered_hands(cards, 4))
    assert dict(in_order) == Counter(permutations(items, 4))
    assert {hand: ways * 24 for hand, ways in hands} == Counter(tuple(sorted(hand)) for hand in permutations(items, 4))
    assert sum(ways for _, ways in hands) == comb(8, 4)
    assert [len(hands), len(in_order)] == [handfuls.count_hands(sizes, 4, ordered=each) for each in (False, True)]
