"""What `none` does in every operator, function and statement, as the table in docs/language.md says."""

import pytest

from rulebones.interpreter import RuleError, load_text
from rulebones.interpreter.runtime.built_ins import BUILT_INS, Takes

RULES = """
game "None"
  players 2
symbols hit
die d2: 1, 2
card Gem
  has worth = 1
  track wear = 0
  define twice = worth * 2
ability shiny of Gem
  rule: after main
    add 1 to wear
deck bag of Gem, open
  card "Opal"
zone bare of Gem
grid mat of Gem, 2 by 2
track n = 0
define no_number = first(1..0)
define no_flag = first([true for k in 1..0])
define no_text = first(["a" for k in 1..0])
define no_list = first([[1] for k in 1..0])
define no_flags = first([[true] for k in 1..0])
define no_gem = first(bare)
define no_gems = first([[gem for gem in bag] for k in 1..0])
define no_player = first([p for p in players if false])
define no_zone = first([bag for k in 1..0])
define no_grid = first([mat for k in 1..0])
define no_cell = cell(mat, 9, 9)
define no_cells = first([cells(mat) for k in 1..0])
define no_die = first([d2 for k in 1..0])
define no_roll = first([blank for k in 1..0])
define no_symbol = first([hit for k in 1..0])
phase main
  ask first(players) for k in 1..2
"""
VALUES = {
    "no_number is none and no_gem is no_gem and no_list is not [] and no_number is not 0": True,
    "no_number in [1, no_number] and no_number not in [1] and no_number not in 0..9": True,
    "no_gem in bag or first(bag) in no_zone or no_gem is Gem": False,
    "not no_flag": True,
    "if no_flag then 1 else 2": 2,
    "no_flag and true": None,
    "no_flag or true": True,
    "false or no_flag": None,
    "[1 for k in 1..2 if no_flag]": [],
    "[any([no_flag]), all([no_flag]), any(no_flag for k in 1..2), all(no_flag for k in 1..2)]": [False] * 4,
    '"{no_number} {no_gem} {no_list}" + no_text': "none none nonenone",
    'join([1, no_number], "+")': "1+none",
    "[1, no_number, no_number] - [no_number]": [1, None],
    "distinct([no_number, no_number])": [None],
    "count([no_number])": 1,
    "[1, no_number] < [2, no_number]": True,
    "sorted([no_number])": [None],
    "empty(no_list)": True,
    "last(no_list)": None,
    "item(no_list, 0)": None,
    "named(bag, no_text)": None,
    "position([1, no_number], no_number)": 2,
    'replaced("a", no_text, "b")': "a",
    "amount(face(hit, 1), no_symbol)": 0,
}
ERRORS = [
    *(f"no_number {operator} 1" for operator in ("+", "-", "*", "/", "%", "<", "<=", ">", ">=", "..")),
    *(f"1 {operator} no_number" for operator in ("+", "-", "*", "/", "%", "<", "<=", ">", ">=", "..")),
    "-no_number",
    'no_text < "a"',
    "no_roll + blank",
    "no_list + [1]",
    "[1] - no_list",
    "1 in no_list",
    "[no_number] < [1]",
    "[k for k in no_list]",
    "sum([1, no_number])",
    "sum(no_number for k in 1..2)",
    "sum([no_roll])",
    "min(1, no_number)",
    "max([1, 2, no_number])",
    "sorted([1, no_number])",
    "highest(k for k in 1..2 by no_number)",
    'named([no_gem], "Opal")',
    "empty(no_zone)",
]
ARGUMENTS = {
    Takes.NUMBER: ("1", "no_number"),
    Takes.TEXT: ('"a"', "no_text"),
    Takes.SYMBOL: ("hit", "no_symbol"),
    Takes.ROLL: ("blank", "no_roll"),
    Takes.DIE: ("d2", "no_die"),
    Takes.THING: ("first(bag)", "no_gem"),
    Takes.PLAYER: ("first(players)", "no_player"),
    Takes.PLACE: ("cell(mat, 1, 1)", "no_cell"),
    Takes.PLACES: ("cells(mat)", "no_cells"),
    Takes.ZONE: ("bag", "no_zone"),
    Takes.GRID: ("mat", "no_grid"),
    Takes.LIST: ("[1, 2]", "no_list"),
    Takes.THINGS: ("bag", "no_gems"),
    Takes.ITEM: ("1", "no_number"),
    Takes.AMOUNTS: ("[1]", "no_list"),
    Takes.FLAGS: ("[true]", "no_flags"),
    Takes.ORDERED: ("[1]", "no_list"),
    Takes.KEYED: ("[1]", "no_list"),
    Takes.ABILITY: ("shiny", None),
}
LENIENT = {("empty", 0), ("last", 0), ("named", 1), ("position", 1), ("replaced", 1), ("amount", 1)}
"""The arguments that may be `none`, by function and place."""


@pytest.fixture(scope="module")
def rules():
    return load_text(RULES)


@pytest.mark.parametrize("seat", [None, 0])
@pytest.mark.parametrize("expression", VALUES)
def test_where_none_is_a_value(rules, expression, seat):
    assert rules.start().evaluate(expression, seat) == VALUES[expression]


@pytest.mark.parametrize("expression", ERRORS)
def test_where_none_is_a_rule_error(rules, expression):
    with pytest.raises(RuleError, match="this needs a value, but something in it is none"):
        rules.start().evaluate(expression)


@pytest.mark.parametrize(
    "expression",
    ["no_gem.worth", "no_gem.wear", "no_gem.twice", "no_gem.holder", "no_player.seat", "no_cell.row", "no_roll.hit"],
)
def test_none_has_no_fields(rules, expression):
    owner, field = expression.split(".")
    with pytest.raises(RuleError, match=f"'{owner}' is none here, so it has no '{field}'"):
        rules.start().evaluate(expression)


def calls_with_one_none():
    for name, function in BUILT_INS.items():
        for place, wanted in enumerate(function.takes):
            if wanted in ARGUMENTS and ARGUMENTS[wanted][1] and (name, place) not in LENIENT:
                given = [ARGUMENTS[each][at == place] for at, each in enumerate(function.takes)]
                yield f"{name}({', '.join(given)})"


@pytest.mark.parametrize("call", list(calls_with_one_none()))
def test_every_other_argument_of_every_function_refuses_none(rules, call):
    with pytest.raises(RuleError, match="something in it is none"):
        rules.start().evaluate(call)


@pytest.mark.parametrize(
    "statement",
    [
        "add no_number to n",
        "set no_gem.wear to 1",
        "move no_gem to bare",
        "move [no_gem] to bare",
        "move bag to no_zone",
        "move first(bag) to no_cell",
        "deal no_number from bag to bare",
        "deal 1 from no_zone to bare",
        "draw gem from no_zone",
        "peek 1 from no_zone as top",
        "shuffle no_zone",
        "reveal no_gem",
        "reveal bag to no_player",
        "reveal bag to first([players for k in 1..0])",
        "create Gem in no_zone",
        "destroy no_gem",
        "reset no_gem",
        "grant shiny to no_gem",
        "revoke shiny from no_gem",
        "roll no_die as r",
        "roll no_number of d2 as r",
        "for k in no_list\n  add 1 to n",
        "repeat no_number times\n  add 1 to n",
        "take turns as p from no_player\n  end game",
        "ask no_player for k in 1..2",
        "ask first(players) for k in no_list",
    ],
)
def test_a_statement_that_has_to_use_none_fails_on_its_line(rules, statement):
    with pytest.raises(RuleError) as failed:
        rules.start().edit(f"set n to 0\n{statement}")
    assert "is none" in failed.value.diagnostic.message and failed.value.diagnostic.span.line == 2


@pytest.mark.parametrize(
    ("statements", "n"),
    [
        ("set n to no_number", None),
        ("pick k from no_list at random\nset n to k", None),
        ("if no_flag\n  set n to 1\nelse\n  set n to 2", 2),
        ("while no_flag\n  add 1 to n", 0),
        ("deal 0 from no_zone to no_zone\nmove bare to no_zone\ndraw gem from bare to no_zone", 0),
        ("ask no_player for ks in 1..2, taking 0\nset n to count(ks) + 1", 1),
    ],
)
def test_a_statement_that_has_no_use_for_it_goes_on(rules, statements, n):
    game = rules.start()
    game.edit(statements)
    assert game.evaluate("n") == n


def test_a_game_that_none_wins_has_no_winner(rules):
    game = rules.start()
    game.edit("end game won by no_player")
    assert game.outcome.winners == []
