"""Setting a card's number has to play exactly as editing the rulebook does."""

import pickle
from pathlib import Path

import pytest

from rulebones.interpreter import RulebookError, SetupError, load, load_text, resume
from rulebones.interpreter.backends.python import PythonBackend
from rulebones.interpreter.game.variant_lines import variant_lines
from rulebones.interpreter.playtest.simulation import simulate

MARKET = """game "Market"
  players 2
enum Goods: wood, cut_stone
option glut = false
card Card
  has cost: number
  has points = 1
  has price: table of Goods to number = [wood: 1]
  has flavour = "plain"
  track wear = cost * 2
  define worth = points + sum(values(price)) + wear
card Coin
  has value: number
ability tax(rate: number) of Card
  rule: after buy
    add rate to buyer.score
ability levy(low: number, high: number) of Card
  rule: after buy
    add high - low to buyer.score
deck stall of Card, open
  | name         | cost | points | price              | abilities       | description |
  | Scribe       | 4    |        |                    |                 | Costs 4.    |
  | Mr. O'Neil   | 2    | 2      | wood: 2            | tax 1           |             |
  | 書記         | 3    | 3      |                    | levy 1 2, tax 2 |             |
  | E=mc2 {"x"}  | 1    | 0      |                    |                 |             |
  | Twin         | 1    | 5      |                    |                 |             |
  card "Hut" with cost = count(players) + 1, price = [cut_stone: 1], copies = if glut then 1 else 0
deck spare of Card
  | name | cost |
  | Twin | 6    |
  | Rat  | 7    |
  | Rat  | 8    |
card Good
  has points: number
deck supply of Good, in piles
  | name  | copies | points |
  | Penny | 3      | 1      |
player
  deck purse of Coin
    | copies | value |
    | 2      | 1     |
    | 3      | 2     |
  zone owned of Card, in play
  track score = 0
phase main
  for p in players
    shuffle p.purse
    draw coin from p.purse to p.purse
    add coin.value to p.score
  for round in 1..2
    for p in players
      do turn(p)
  add sum(card.cost for card in spare) to first(players).score
  end game won by highest(p for p in players by p.score)
phase turn(buyer: Player)
  ask buyer
action buy "buy {card}" during turn
  choose card in stall
  move card to buyer.owned
  add card.worth to buyer.score
action beg "beg {good}" during turn
  choose good in supply
  add good.points * copies(supply, good.name) to buyer.score
  destroy good
action rest "rest" during turn
  add 1 to buyer.score
"""
SCRIBE = "| Scribe       | 4    |        |"
EDITS = {
    "a cell": ({"Scribe.cost": 9}, SCRIBE, "| Scribe | 9 | |"),
    "a default": ({"Scribe.points": -6}, SCRIBE, "| Scribe | 4 | -6 |"),
    "a track": ({"Scribe.wear": 30}, '  card "Hut"', '  card "Scribe" with wear = 30\n  card "Hut"'),
    "a second copy": ({"Scribe.copies": 3}, '  card "Hut"', '  card "Scribe" with copies = 3\n  card "Hut"'),
    "no copies": ({"Scribe.copies": 0}, '  card "Hut"', '  card "Scribe" with copies = 0\n  card "Hut"'),
    "formulas": (
        {"Hut.copies": 2, "Hut.cost": 0},
        "count(players) + 1, price = [cut_stone: 1], copies = if glut then 1 else 0",
        "0, price = [cut_stone: 1], copies = 2",
    ),
    "a dot in a name": ({"mr. o\N{RIGHT SINGLE QUOTATION MARK}neil.Cost": "7"}, "O'Neil   | 2", "O'Neil | 7"),
    "another script": ({"書記.points": 11}, "| 3    | 3 ", "| 3 | 11 "),
    "quotes and braces": ({'"E=mc2 {"x"}".points': 8}, "| 1    | 0 ", "| 1 | 8 "),
    "one of two decks": ({"spare.Twin.cost": 1}, "| Twin | 6", "| Twin | 1"),
    "one of two rows": ({"Rat#2.cost": 1}, "| Rat  | 8", "| Rat | 1"),
    "both rows": ({"Rat.cost": 1}, "7    |\n  | Rat  | 8", "1 |\n  | Rat | 1"),
    "both rows and then one": ({"Rat.cost": 1, "Rat#1.cost": 2}, "7    |\n  | Rat  | 8", "2 |\n  | Rat | 1"),
    "one row and then both": ({"Rat#1.cost": 2, "Rat.cost": 1}, "7    |\n  | Rat  | 8", "1 |\n  | Rat | 1"),
    "an unnamed row": ({"Coin#2.value": 9, "purse.Coin#2.copies": 1}, "| 3      | 2     |", "| 1 | 9 |"),
    "a pile": ({"Penny.copies": 1, "Penny.points": 4}, "| Penny | 3      | 1 ", "| Penny | 1 | 4 "),
    "an empty pile": ({"Penny.copies": 0}, "| Penny | 3 ", "| Penny | 0 "),
    "an ability": ({"Mr. O'Neil.tax": 5}, "tax 1", "tax 5"),
    "an ability's second number": ({"書記.levy_high": 7}, "levy 1 2", "levy 1 7"),
    "a table's own value": ({"Mr. O'Neil.price.wood": -90}, "| wood: 2 ", "| wood: -90 "),
    "a table": ({"Mr. O'Neil.price.cut_stone": 4}, "| wood: 2 ", "| wood: 2, cut stone: 4 "),
}


@pytest.fixture(scope="module")
def market():
    return load_text(MARKET)


def played(rules, games=30, engine="python", **more):
    rows = []
    report = simulate(rules, games, seed=1, engine=engine, each_game=rows.append, **more)
    assert not report["failures"]
    return rows, report["seats"], report["actions"]


@pytest.mark.parametrize(("settings", "old", "new"), EDITS.values(), ids=EDITS)
def test_a_setting_an_edit_and_a_variant_play_alike(market, write, settings, old, new):
    assert MARKET.count(old) == 1
    changed = market.with_options(settings)
    write("market.rules", MARKET)
    Path("v.rules").write_text("\n".join(['variant "V" of "market.rules"', *variant_lines(changed)]), encoding="utf-8")
    expected = played(load_text(MARKET.replace(old, new)))
    assert expected != played(market)
    assert played(changed) == expected
    assert played(load("v.rules")) == expected


def test_settings_reach_a_spreadsheet(write):
    table = MARKET[MARKET.index("deck spare") : MARKET.index("card Good")]
    write("market.rules", MARKET.replace(table, 'deck spare of Card from "spare.csv"\n'))
    write("spare.csv", "Name,Cost\nOld Ox,6\n")
    changed = load("market.rules", options={"old_ox.cost": 2, "Old Ox.copies": 4})
    write("spare.csv", "Name,Cost,Copies\nOld Ox,2,4\n")
    assert played(changed) == played(load("market.rules"))
    assert changed.options == {"glut": False, "Old Ox.cost": 2, "Old Ox.copies": 4}


def test_a_sweep_compiles_no_python(market, monkeypatch):
    market.engine.compile_all()
    played(market)
    monkeypatch.setattr(PythonBackend, "__init__", None)
    monkeypatch.setattr(PythonBackend, "compile", None)
    for settings, _, _ in EDITS.values():
        played(market.with_options(settings), 3)


@pytest.mark.slow
def test_a_sweep_shares_one_native_module(market, monkeypatch):
    played(market, engine="native")
    monkeypatch.setattr("rulebones.interpreter.backends.wasm.compiling.new_machine", None)
    for settings, _, _ in EDITS.values():
        changed = market.with_options(settings)
        assert played(changed, engine="native") == played(changed)


SEARCH = """game "Search"
  players 1
card Card
  track mark = 0
deck pile of Card
  | name | copies |
  | Key  | 1      |
  | Junk | 1      |
player
  track score = 0
phase main
  set first(pile).mark to 1
  shuffle pile
  set first(players).score to named(pile, "Key").mark
"""


def test_a_search_by_name_follows_the_shuffle_once_copies_can_differ():
    rules = load_text(SEARCH)
    two, three = (rules.with_options({"Key.copies": copies}) for copies in (2, 3))
    assert played(two) == played(load_text(SEARCH.replace("Key  | 1", "Key  | 2")))
    assert {row.scores for row in played(two)[0]} == {(0,), (1,)}
    assert two.engine is three.engine
    assert two.with_options({"Key.copies": 1}).engine is rules.with_options({"Junk.copies": 2}).engine is rules.engine


@pytest.mark.parametrize(
    ("name", "value"),
    {
        "glut": False,
        "Scribe.cost": 4,
        "Scribe.points": 1,
        "Scribe.wear": 8,
        "Scribe.copies": 1,
        "Hut.copies": 0,
        "Hut.cost": 3,
        "Hut.price.wood": None,
        "Hut.price.cut_stone": 1,
        "Penny.copies": 3,
        "Coin#2.copies": 3,
        "Rat.points": 1,
        "書記.tax": 2,
    }.items(),
)
def test_a_setting_can_be_read(market, name, value):
    assert market.setting(name) == value


def test_what_is_read_follows_other_settings(market):
    changed = market.with_options({"Scribe.cost": 5, "glut": True}).with_options({"Penny.copies": 0})
    names = "Scribe.cost", "Scribe.wear", "Hut.copies", "Penny.points"
    assert [changed.setting(name) for name in names] == [5, 10, 1, 1]
    assert market.setting("Scribe.cost") == 4
    with pytest.raises(SetupError, match=r"differs from row to row.*'Rat#1.cost'"):
        market.setting("Rat.cost")


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("Scrib.cost", 1, "no card 'Scrib'. Did you mean 'Scribe'?"),
        ("Scribe.cots", 1, "no number 'cots'. Did you mean 'cost'?"),
        ("Scribe", 1, "write 'Scribe.cost'"),
        ("Twin.cost", 1, "Write 'stall.Twin.cost' or 'spare.Twin.cost'."),
        ("spare.cost", 1, "The cards of that deck are: spare.Twin, Rat."),
        ("Rat#3.cost", 1, "Its rows are 'Rat#1' to 'Rat#2'."),
        ("Scribe.flavour", 1, "'flavour' is not a number"),
        ("Scribe.worth", 1, "worked out by a define"),
        ("Scribe.cost", "x", "'Scribe.cost' needs a whole number, not 'x'"),
        ("Scribe.cost", 2.5, "needs a whole number"),
        ("Scribe.cost", True, "needs a whole number"),
        ("Scribe.cost", 2**63, "limit of 64 bits"),
        ("Scribe.copies", -1, "cannot be less than 0"),
    ],
)
def test_a_wrong_setting_is_explained(market, name, value, message):
    with pytest.raises(SetupError) as refused:
        market.with_options({name: value})
    assert message in str(refused.value)


def test_too_many_copies_are_refused_at_the_card():
    with pytest.raises(RulebookError, match=r"rules.rules:22:.*limit"):
        load_text(MARKET, options={"Scribe.copies": 10**9})


COAST = """game "Coast"
  players 1
piece Town
  has size = 1
  has height = 0
card Ticket
map towns of Town
  | name  | size |
  | Ashby | 2    |
deck tickets of Ticket
  card "To {town}" for town in towns with copies = town.size
phase main
  ask first(players) for n in 1..2
"""


def test_a_map_keeps_its_places_and_what_cards_are_made_from():
    coast = load_text(COAST)
    assert coast.with_options({"Ashby.height": 3}).start().evaluate("first(towns).height") == 3
    with pytest.raises(SetupError, match="place on a map"):
        coast.with_options({"Ashby.copies": 2})
    with pytest.raises(SetupError, match='in a variant: extend piece "Ashby" in towns with size'):
        coast.with_options({"Ashby.size": 3})


def test_a_variant_reaches_a_card_that_is_made_for_a_place(write):
    (line,) = variant_lines(load(write("coast.rules", COAST), options={"To Ashby.copies": 5}))
    assert load(write("v.rules", f'variant "V" of "coast.rules"\n{line}')).start().evaluate("count(tickets)") == 5
    with pytest.raises(RulebookError, match=r"(?s)no card \"To Ashbee\" in 'tickets'.*Did you mean 'To Ashby'"):
        load(write("v.rules", f'variant "V" of "coast.rules"\n{line.replace("Ashby", "Ashbee")}'))


@pytest.mark.parametrize("line", ['extend card "Coin#3"', 'extend card "Rat#1" in stall', 'extend card "Scribe#1"'])
def test_a_variant_cannot_name_a_row_that_is_not_there(write, line):
    write("market.rules", MARKET)
    with pytest.raises(RulebookError, match="have no card"):
        load(write("v.rules", f'variant "V" of "market.rules"\n{line} with copies = 2'))


def test_a_description_that_quotes_the_old_number_gets_a_warning(market):
    def new_warnings(settings):
        return [each.message for each in market.with_options(settings).warnings if each not in market.warnings]

    assert new_warnings({"Scribe.cost": 5}) == [
        "the description of 'Scribe' still says 4, although 'cost' has been changed"
    ]
    assert new_warnings({"Scribe.cost": 4}) == new_warnings({"Scribe.points": 5}) == []


def test_saves_and_pickles_keep_the_settings(market, tmp_path):
    game = market.with_options({"Scribe.cost": 9, "Scribe.copies": 2, "Rat#2.cost": 0}).start(seed=1)
    game.choose("buy Scribe")
    game.save(tmp_path / "game.json")
    for opened in resume(tmp_path / "game.json"), pickle.loads(pickle.dumps(game)):
        assert opened.evaluate('named(stall, "Scribe").cost') == 9
        assert opened.evaluate("[card.cost for card in spare]") == [6, 7, 0]
