"""No shuffle is ignored. The odds here are exact: every way that chance can go is played."""

from collections import Counter
from fractions import Fraction
from itertools import permutations
from textwrap import indent

import pytest

from rulebones.interpreter import load_text
from rulebones.interpreter.game.scenarios import run_scenario
from rulebones.interpreter.playtest.testing.suite import Settings, run_checks
from rulebones.interpreter.runtime.model import Watcher

GAME = """game "Shuffles"
  players 1
card Card
  has cost = 1
deck pile of Card
  | name | cost |
  | A    | 1    |
  | B    | 1    |
  | C    | 2    |
zone hand of Card
track got = ""
track kept: list of Card
track n = 0
define spelled(cards: list of Card) = join([c.name for c in cards], "")
define every = [c for c in pile]
define total(cards: list of Card) = sum(c.cost for c in cards)
define same(cards: list of Card) = cards
phase spell(cards: list of Card)
  set got to spelled(cards)
phase tally(cards: list of Card)
  set n to count(cards)
"""
ORDERS = {"".join(order): Fraction(1, 6) for order in permutations("ABC")}
TOPS = dict.fromkeys("ABC", Fraction(1, 3))
CHEAP = {"AB": Fraction(1, 2), "BA": Fraction(1, 2)}


def rules_of(lines, more=""):
    return load_text(f"{GAME}{more}\nphase main\n  shuffle pile\n{indent(lines, '  ')}\n")


def odds(rules, expression="got"):
    found, waiting = Counter(), [((), Fraction(1))]
    while waiting:
        path, chance = waiting.pop()
        sizes = []

        def oracle(_state, met, _lucky, path=path, sizes=sizes):
            sizes.append(len(met.outcomes))
            return (*path, *[0] * len(sizes))[len(sizes) - 1]

        game = rules.start(seed=0, oracle=oracle)
        if len(sizes) > len(path):
            waiting += [((*path, index), chance / sizes[len(path)]) for index in range(sizes[len(path)])]
        else:
            found[game.evaluate(expression)] += chance
    return dict(found)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("for c in pile\n  add c.name to got", ORDERS),
        ("do spell(pile)", ORDERS),
        ("do spell(reversed(pile))", ORDERS),
        ("do spell(pile + hand)", ORDERS),
        ("do spell(pile - hand)", ORDERS),
        ("do spell(distinct(pile))", ORDERS),
        ("do spell(every)", ORDERS),
        ("do spell(same(same(pile)))", ORDERS),
        ("do spell(skip(pile, 0))", ORDERS),
        ("do spell(if n is 0 then pile else hand)", ORDERS),
        ("do spell([c for z in [hand, pile] for c in z])", ORDERS),
        ("let z = pile\ndo spell(z)", ORDERS),
        ("let cards: list of Card = []\nadd pile to cards\ndo spell(cards)", ORDERS),
        ("set kept to pile\nset got to spelled(kept)", ORDERS),
        ("move [c for c in pile if c.cost is 1] to hand\nset got to spelled(hand)", CHEAP),
        ("do spell(lowest(c for c in pile by c.cost))", CHEAP),
        ("do spell(take(sorted(c for c in pile by c.cost), 2))", CHEAP),
        ("set got to first(pile).name", TOPS),
        ("set got to last(pile).name", TOPS),
        ("set got to item(pile, 2).name", TOPS),
        ("set got to spelled(take(pile, 1))", TOPS),
        ("set got to first(c for c in pile).name", TOPS),
        ('set got to item(["A", "B", "C"], position(pile, named(pile, "A")))', TOPS),
        ("set got to spelled([c for c in every if c is first(pile)])", TOPS),
        ('if first(c for c in pile).cost is 2\n  set got to "C"', {"C": Fraction(1, 3), "": Fraction(2, 3)}),
        ("for c in pile\n  if n is 0\n    set got to c.name\n  add 1 to n", TOPS),
        ("for c in pile\n  set got to c.name", TOPS),
        (
            'for c in pile\n  if c.cost is 2\n    set n to 1\n  else\n    set n to 2\nset got to "{n}"',
            {"1": Fraction(1, 3), "2": Fraction(2, 3)},
        ),
        ('set got to "{pile}"', {", ".join(order): chance for order, chance in ORDERS.items()}),
        ('set got to "{[pile]}"', {", ".join(order): chance for order, chance in ORDERS.items()}),
        ('move named(pile, "C") to pile, on top\ndo spell(pile)', {"CAB": Fraction(1, 2), "CBA": Fraction(1, 2)}),
    ],
)
def test_a_statement_decides_the_order_that_it_needs(lines, expected):
    assert odds(rules_of(lines)) == expected


@pytest.mark.parametrize(
    ("more", "lines"),
    [
        ("phase look\n  track seen: list of Card = pile\n  set got to spelled(seen)", "do look"),
        ("phase look(cards: list of Card = pile)\n  do spell(cards)", "do look"),
        ("define word(cards: list of Card = pile) = spelled(cards)", "set got to word()"),
        ("piece Note\n  track word = spelled(pile)\nzone desk of Note", "create Note in desk as a\nset got to a.word"),
        ("rule r: modify same to pile", "do spell(same([]))"),
        ('define word = ""\nrule r: modify word to spelled(pile)', "set got to word"),
        ("player\n  define view = every", "do spell(first(players).view)"),
        (
            "piece Eye\n  define view = kept\npiece Spy extends Eye\n  define view = every\nzone eyes of Eye",
            "create Spy in eyes\ndo spell(first(eyes).view)",
        ),
        ("action look during main\n  let cards = every\n  require not empty(cards)\n  do spell(cards)", "do look"),
        ("rule r: before tally\n  do spell(cards)", "do tally(pile)"),
    ],
)
def test_however_the_zone_reaches_it(more, lines):
    rules = rules_of(lines, more)
    assert odds(rules) == ORDERS and not printed_order_warnings(rules)


def test_a_rules_condition_decides():
    rules = rules_of("do tally([])", 'rule r: after tally if first(c for c in pile).cost is 2\n  set got to "C"')
    assert odds(rules) == {"C": Fraction(1, 3), "": Fraction(2, 3)}


def test_a_search_by_name_decides_only_between_namesakes_that_differ():
    more = "extend deck pile\n  | name | cost | copies |\n  | D | 3 | 1 |\n  | D | 4 | 1 |\n  | E | 1 | 2 |"
    assert odds(rules_of('set n to named(pile, "D").cost', more), "n") == {3: Fraction(1, 2), 4: Fraction(1, 2)}
    assert chances_met(rules_of('move named(pile, "E") to hand', more)) == 0


@pytest.mark.parametrize("lines", ["do tally([])", "grant loud to secrets\ndo tally([])"])
def test_the_rules_of_a_shuffled_zone_in_play_fire_in_shuffled_order(lines):
    uses = "" if "grant" in lines else " uses loud"
    more = (
        "ability loud of Card\n  rule: after tally\n    add name to got\n"
        f'deck secrets of Card, in play\n  card "A"{uses}\n  card "B"{uses}'
    )
    assert odds(rules_of(f"shuffle secrets\n{lines}", more)) == CHEAP


@pytest.mark.parametrize("items", ["costly", "[c for c in costly]", "same(costly)"])
def test_whether_an_item_is_none_in_a_list_that_holds_none(items):
    rules = rules_of(
        f"let costly = [if c.cost is 1 then none else c for c in pile]\nif first({items}) is none\n  set n to 1"
    )
    assert odds(rules, "n") == {0: Fraction(1, 3), 1: Fraction(2, 3)}


def test_the_position_of_the_first_of_several_copies():
    rules = rules_of('set n to position(pile, named(pile, "E"))', 'extend deck pile\n  card "E" with copies = 2')
    assert odds(rules, "n") == {place: Fraction(5 - place, 10) for place in range(1, 5)}


def test_a_loop_decides_only_if_one_card_can_change_another():
    more = "extend card Card\n  track hp = 1"
    assert chances_met(rules_of("for c in pile\n  set c.hp to c.hp + c.cost", more)) == 0
    assert chances_met(rules_of("for c in pile\n  set c.hp to sum(other.hp for other in pile)", more)) == 3


def test_values_made_from_face_down_cards_are_offered_in_shuffled_order():
    rules = rules_of("ask first(players) for one in [[c] for c in pile], unless forced\ndo spell(one)")
    firsts = set()
    for seed in range(40):
        game = rules.start(seed=seed)
        game.choose(game.choices[0])
        firsts.add(game.evaluate("got"))
    assert firsts == set(TOPS)


@pytest.mark.parametrize(("label", "warned"), [("dig", True), ("pay {x}", False)])
def test_a_blind_choice_among_values_in_printed_order_is_warned_of(label, warned):
    rules = rules_of(PLAY, f'action a "{label}" during main\n  choose x in [c.cost for c in pile]\n  set n to x')
    assert bool(printed_order_warnings(rules)) == bool(failures(rules)) == warned


@pytest.mark.parametrize(("lines", "reported"), [("", False), ('set named(pile, "E").hp to 2\n', True)])
def test_pure_code_may_search_among_copies_for_as_long_as_they_are_alike(lines, reported):
    more = """extend card Card
  track hp = 1
extend deck pile
  card "E" with copies = 3
action a "fetch {one}" during main
  let one = named(pile, "E")
  move one to hand"""
    rules = rules_of(lines + PLAY, more)
    assert not printed_order_warnings(rules) and bool(failures(rules)) == reported


def test_an_edit_decides():
    rules, spelled = rules_of("ask first(players) for x in 1..2"), set()
    for seed in range(60):
        game = rules.start(seed=seed)
        game.edit("for c in pile\n  add c.name to got")
        spelled.add(game.evaluate("got"))
    assert spelled == set(ORDERS)


def chances_met(rules, watcher=None):
    met = []
    rules.start(seed=0, watcher=watcher, oracle=lambda _state, chance, lucky: met.append(chance.sort) or lucky)
    return met.count("draw")


@pytest.mark.parametrize(
    "lines",
    [
        "set n to count(pile) + count(reversed(pile + hand)) + count(every) + total(same(pile))",
        "set n to max(c.cost for c in pile) + first(sorted(c.cost for c in pile))",
        "if any(c.cost > 1 for c in pile) and not empty(pile) and pile is not [] and pile is not hand\n  set n to 1",
        "if first(c for c in pile if c.cost is 1) is not none\n  set n to 1",
        'if named(pile, "B") in every\n  move named(pile, "B") to hand',
        "let cheap = [c for c in pile if c.cost is 1]\nset n to count(cheap)",
        "do tally(pile)",
        "for c in pile if c.cost > 0\n  if c.cost is 1\n    add c.cost to n\n  else\n    subtract 1 from n",
        "let found = false\nfor c in pile\n  if c.cost is 2\n    set found to true",
        "pick c from pile at random",
        "destroy [c for c in pile if c.cost is 1]",
        "do spell(hand - pile)",
    ],
)
def test_counting_and_testing_decide_nothing(lines):
    assert chances_met(rules_of(lines)) == 0


def test_reading_the_top_decides_only_the_top():
    assert chances_met(rules_of("set got to first(pile).name")) == 1


def test_a_game_goes_the_same_way_whether_or_not_anyone_listens():
    rules = rules_of('say "{spelled(pile)}"')
    assert chances_met(rules) == chances_met(rules, Watcher()) == 3


def printed_order_warnings(rules):
    return [warning for warning in rules.warnings if "printed order" in warning.message]


def failures(rules):
    return [finding.fault.name for finding in run_checks(rules, Settings(games=4, seed=1)).failures]


PURE = [
    "metric m = TOP",
    "possible p: TOP is 1 or ended",
    "invariant i\n  let top = TOP\n  expect top is not 2",
    "player\n  define score = TOP",
    'action a during main\n  ask first(players) for x in 1..2 "Pay {TOP}?"',
    "action a during main\n  require TOP is 1\n  set n to 1",
    "action a during main\n  set n to 1\nrule r: forbid a if TOP is 2",
    "action a during main\n  choose x in 0..TOP\n  set n to x",
]
PLAY = "ask first(players), optional\nask first(players) for x in 1..2"


@pytest.mark.parametrize("more", PURE)
def test_pure_code_that_needs_the_order_is_warned_of_and_reported(more):
    rules = rules_of(PLAY, more.replace("TOP", "first(every).cost"))
    assert [warning.span.line_text for warning in printed_order_warnings(rules)] == ["define every = [c for c in pile]"]
    assert failures(rules) == ["no_shuffle_ignored"]


@pytest.mark.parametrize("more", PURE)
def test_it_is_not_reported_where_the_order_could_not_have_mattered(more):
    rules = rules_of(PLAY, more.replace("TOP", "first(lowest(c for c in pile by c.cost)).cost"))
    assert printed_order_warnings(rules) and not failures(rules)


@pytest.mark.parametrize("more", PURE)
def test_pure_code_that_counts_is_not_warned_of(more):
    assert not printed_order_warnings(rules_of(PLAY, more.replace("TOP", "total(every)")))


def test_a_zone_that_is_never_shuffled_is_not_warned_of():
    assert not printed_order_warnings(rules_of(PLAY, "deck box of Card\nmetric m = spelled(box)"))


def test_an_invariant_may_compare_a_shuffled_zone_with_its_earlier_self():
    rules = rules_of("do tally([])", "invariant untouched: after tally\n  expect every is earlier(every)")
    assert not failures(rules)


@pytest.mark.parametrize(
    ("test", "warnings"), [('spelled(pile) is "ABC"', 1), ("count(spelled(pile) for x in 1..2) is 2", 0)]
)
def test_a_scenario_that_relies_on_printed_order_passes_with_a_warning(test, warnings):
    result = run_scenario(rules_of(PLAY, f"scenario s\n  shuffle pile\n  expect {test}"), "s")
    assert (result.status, len(result.warnings)) == ("passed", warnings)
