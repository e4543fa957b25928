"""Positions are merged when nothing tells them apart, and only then."""

from textwrap import dedent, indent

import pytest

from rulebones.interpreter import load_text
from rulebones.interpreter.playtest.balance.solving import solve

PARTS = """
game "Two sides"
  players 1
enum Colour: red, blue
die coin: 1, 2
piece Token
  has size = 1
  track wear = 0
  zone pocket of Token
card Card
  has twin: Card
  track marks = 0
deck stack of Card, open
  | name | copies | twin |
  | Ace  | 2      |      |
  | King | 1      | Ace  |
deck supply of Card, open, in piles
  | name | copies |
  | Coin | 3      |
zone left of Token
zone right of Token
zone tray of Card
zone bag of Card, hidden
grid field of Token, 1 by 2
ability lucky(level: number) of Card
  "It does nothing."
define me = first(players)
phase pause
  ask me for go in [1]
"""

# A coin decides `side`, which is forgotten at once. Then comes a decision, and a win that depends on the side.
DIFFERENCES = {
    "a local": ("let n = 0", "set n to side", "n is 1"),
    "a negative number": ("let n = 0", "set n to 2 * side - 3", "n is 1"),
    "a vast number": ("let n = 0", "set n to side * 4611686018427387903 - 5", "n < 4611686018427387903"),
    "a flag": ("let f = false", "set f to side is 1", "f"),
    "a text": ('let t = ""', 'set t to "side {side}"', 't is "side 1"'),
    "an enum value": ("let c = red", "set c to if side is 1 then red else blue", "c is red"),
    "the order of a list": ("let xs = [0]", "set xs to [side, 3 - side]", "first(xs) is 1"),
    "how lists nest": ("let xs = [[0]]", "set xs to if side is 1 then [[1], [2]] else [[1, 2]]", "count(xs) is 2"),
    "a range": ("let xs = [0]", "set xs to 1..side", "count(xs) is 1"),
    "a table": ("let t = [1: 0]", "set t[1] to side", "t[1] is 1"),
    "the faces of a roll": ("let r = blank", "set r to face(pips, side) + face(pips, 3 - side)", '"{r}" is "1, 2"'),
    "a cell": ("let c = first(cells(field))", "set c to item(cells(field), side)", "c.column is 1"),
    "a zone": ("let z = left", "set z to if side is 1 then left else right\ncreate Token in left", "count(z) is 1"),
    "where a thing stands": ("", "create Token in item(cells(field), side)", "first(field).cell.column is 1"),
    "the order of a zone": ("", "move item(stack, side + 1) to stack, on top", 'first(stack).name is "Ace"'),
    "a track of a thing": ("", "set last(stack).marks to side", "last(stack).marks is 1"),
    "a made thing's field": ("", "create Token(size = side) in left", "first(left).size is 1"),
    "what a thing holds": (
        "create Token in left as a\ncreate Token in left as b",
        "create Token in item(left, side).pocket",
        "count(a.pocket) is 1",
    ),
    "which copy a name means": ("let c = last(stack)", "set c to item(stack, side)", "c is first(stack)"),
    "which copy is printed on a card": ("", "move item(stack, side) to tray", "last(stack).twin in tray"),
    "a destroyed thing": (
        "create Token in left as t",
        "set t.wear to side\ndestroy t",
        "t.wear is 1",
    ),
    "a destroyed thing that is printed on a card": (
        "",
        "set first(stack).marks to side\ndestroy first(stack)",
        "last(stack).twin.marks is 1",
    ),
    "what a reset brings back": (
        "",
        "create Token(wear = side) in left as t\nset t.wear to 0",
        "first(left).wear is 1",
        "reset left",
    ),
    "an ability's argument": ("", "grant lucky(side) to last(stack)", '"lucky 1" in abilities(last(stack))'),
    "the height of a pile": ("", "repeat side times\n  destroy first(supply)", 'copies(supply, "Coin") is 2'),
}


def two_sides(opening, marking, test, later="", more=""):
    chance = f"if true\n  pick side from 1..2 at random\n{indent(marking, '  ')}"
    main = "\n".join([opening, chance, "do pause", later, f"if {test}\n  end game won by players"])
    return load_text(f"{PARTS}{dedent(more)}phase main\n{indent(main, '  ')}\n")


def share(rules, engine="python"):
    return solve(rules, engine=engine)["seats"][0]["win_share"]


@pytest.mark.parametrize("difference", DIFFERENCES)
def test_what_the_rules_can_read_keeps_positions_apart(difference):
    assert share(two_sides(*DIFFERENCES[difference])) == 0.5


def test_so_does_the_place_in_a_loop():
    assert share(two_sides("let n = 0", "repeat 2 times\n  do pause\nset n to side", "n is 1")) == 0.5


def test_so_does_how_long_an_ability_lasts():
    more = """
        phase spell
          if true
            pick side from 1..2 at random
            if side is 1
              grant lucky(1) to last(stack)
            else
              grant lucky(1) to last(stack), during spell
          do pause
    """
    assert share(two_sides("do spell", "say side", "has_ability(last(stack), lucky)", more=more)) == 0.5


def test_so_does_whether_a_zone_is_shuffled():
    rules = two_sides(
        "move [last(stack), first(stack)] to bag",
        "shuffle bag\nif side is 1\n  move stack to tray\n  move sorted(c for c in bag by c.name) to tray\n"
        "  move skip(tray, 1) to bag\nelse\n  move stack to tray",
        'top.name is "Ace"',
        "draw top from bag to tray",
    )
    assert share(rules) == 0.75


def test_so_does_what_a_phase_reads_of_its_last_run():
    more = """
        phase echo(given: number)
          track heard: number = echo.stored
          track stored = given
    """
    assert share(two_sides("", "do echo(side)", "again.heard is 1", "do echo(0) as again", more)) == 0.5


def test_so_do_whose_turn_is_next_and_who_chose_last():
    rules = load_text(
        dedent("""
            game "Turns"
              players 2
            track done = false
            phase main
              take turns as p
                if done
                  end game won by p
                set done to true
                if true
                  pick next from players at random
                  pass turn to next
                ask p for go in [1]
        """)
    )
    assert share(rules) == 0.5


@pytest.mark.parametrize(
    ("opening", "marking"),
    [
        ("", "say side"),
        ("", "create Token in item(cells(field), side)\ncreate Token in item(cells(field), 3 - side)"),
        ("", "create Token(wear = side) in left as t\nset t.wear to 0"),
        ("", "repeat side times\n  create Token in left\ndestroy left"),
        ("deal 2 from supply to tray", "destroy item(tray, side)"),
    ],
)
def test_what_no_rule_can_read_does_not(opening, marking):
    """There is then one position at the decision, and one at the end."""
    assert solve(two_sides(opening, marking, "true"), engine="python")["positions"] == 2


@pytest.mark.slow
def test_native_code_keeps_the_same_things_apart():
    chosen = [each for name, each in DIFFERENCES.items() if name != "a vast number"]
    phases = [
        f"phase case{number}\n"
        + indent(f"{opening}\nif true\n  pick side from 1..2 at random\n{indent(marking, '  ')}\ndo pause\n", "  ")
        + indent(f"{''.join(later)}\nif {test}\n  end game won by players\n", "  ")
        for number, (opening, marking, test, *later) in enumerate(chosen)
    ]
    calls = "".join(f"  if n is {number}\n    do case{number}\n" for number in range(len(chosen)))
    rules = load_text(f"{PARTS}{''.join(phases)}phase main\n  ask me for n in 0..{len(chosen) - 1}\n{calls}")
    native, python = solve(rules, engine="native"), solve(rules, engine="python")
    assert [choice["win_share"] for choice in native["first_choices"]] == [0.5] * len(chosen)
    assert (native["engine"], native["positions"]) == ("native", python["positions"])
