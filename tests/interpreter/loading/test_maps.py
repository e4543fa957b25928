"""Maps and hex grids under variants, from spreadsheets, and in `show`, `diff`, saves and mutation."""

import pytest

from rulebones.interpreter import RulebookError, load, load_text, resume
from rulebones.interpreter.loading import load_rulebook
from rulebones.interpreter.loading.diff import diff
from rulebones.interpreter.loading.listing import listing
from rulebones.interpreter.loading.markdown import markdown
from rulebones.interpreter.playtest.testing.mutants import mutants_of

GAME = """game "Coast"
  players 1
piece Town
  has port = false
hex grid field of Town, 2 by 3, in staggered rows
hex grid isle of Town, 2 per side
card Ticket
  has town: Town
deck tickets of Ticket
  card "To {town}" for town in towns
player
  hex grid garden of Town, 2 by 2
phase main
  ask first(players) for to in neighbours(first(towns))
"""
TABLE = """map towns of Town
  | name  | links       |
  | Ashby | Brack, cole |
  | Brack | Ashby       |
  | Cole  |             |
  | Elm   | Brack       |
  link "Elm" to "Cole"
"""
SHEET = 'map towns of Town from "towns.csv"\n  link "Elm" to "Cole"\n'
CSV = 'Name,Links,Notes\nAshby,"Brack, cole",\nBrack,Ashby,old\nCole,,\nElm,Brack,\n'
CHANGES = {
    "": "AB AC BE CE",
    "extend map towns\n  | name | links |\n  | Fort | Cole  |": "AB AC BE CE CF",
    'extend towns from "more.csv"': "AB AC AF BE CE",
    'extend map towns\n  link "Ashby" to "Elm"\n  link "Cole" to "Elm"': "AB AC AE BE CE",
    'extend map towns\n  remove link "Brack" to "Ashby"': "AC BE CE",
    'extend map towns\n  remove link "Cole" to "Ashby"\n  remove link "Cole" to "Elm"': "AB BE",
    'remove piece "Cole" from towns': "AB BE",
    'replace piece "Ashby" with port = true': "AB AC BE CE",
    'extend piece "Ashby" with port = true': "AB AC BE CE",
    "replace map towns of Town\n  | name | links |\n  | X | Y |\n  | Y | |": "XY",
}


@pytest.fixture(params=[TABLE, SHEET], ids=["table", "sheet"])
def varied(request, tmp_path):
    (tmp_path / "coast.rules").write_text(GAME + request.param)
    (tmp_path / "towns.csv").write_text(CSV)
    (tmp_path / "more.csv").write_text("name,links\nFort,Ashby\n")

    def write(change):
        (tmp_path / "change.rules").write_text(f'variant "Change" of "coast.rules"\n{change}\n')
        return tmp_path / "change.rules"

    return write


def links(game):
    pairs = game.evaluate("[[t.name, n.name] for t in towns for n in neighbours(t)]")
    return " ".join(sorted(one[0] + other[0] for one, other in pairs if one < other))


@pytest.mark.parametrize("change", CHANGES)
def test_a_variant_changes_the_links_and_its_listing_has_the_same(varied, change):
    assert links(load(varied(change)).start()) == CHANGES[change]
    assert links(load_text(listing(load_rulebook(varied(change)))).start()) == CHANGES[change]


@pytest.mark.parametrize("title", ["Neighbours", "neighbors", "Adjacent to", "CONNECTIONS"])
def test_a_maps_sheet_may_have_another_word_for_links(tmp_path, title):
    (tmp_path / "coast.rules").write_text(GAME + SHEET)
    (tmp_path / "towns.csv").write_text(CSV.replace("Links", title))
    assert links(load(tmp_path / "coast.rules").start()) == CHANGES[""]


@pytest.mark.parametrize(
    ("sort", "field", "expected"), [("deck", "links", ""), ("deck", "adjacent", "B"), ("map", "adjacent", "B")]
)
def test_such_a_word_means_links_only_for_a_map_with_no_field_of_that_name(tmp_path, sort, field, expected):
    rules = f'piece Town\n  has {field} = ""\n{sort} towns of Town from "towns.csv"\n'
    rules += "phase main\n  ask first(players) for n in 1..2\n"
    (tmp_path / "coast.rules").write_text(f'game "Coast"\n  players 1\n{rules}')
    (tmp_path / "towns.csv").write_text("Name,Adjacent\nA,B\nB,\n")
    assert load(tmp_path / "coast.rules").start().evaluate(f'named(towns, "A").{field}') == expected


def test_the_cards_for_each_place_follow_a_variant(varied):
    change = """remove piece "Cole"
extend map towns from "more.csv"
extend deck tickets
  card "To Elm" with copies = 2
"""
    cards = load(varied(change)).start().evaluate('["{card}: {card.town}" for card in tickets]')
    assert cards == ["To Ashby: Ashby", "To Brack: Brack", "To Elm: Elm", "To Elm: Elm", "To Fort: Fort"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ('extend map towns\n  remove link "Brack" to "Cole"', 'no link from "Brack" to "Cole"'),
        ('remove link "Brack" to "Ashby"', "Indent this under 'extend map'"),
        ('link "Brack" to "Cole"', "Indent it under a 'map'"),
        ('remove piece "Cole"\nextend map towns\n  link "Cole" to "Brack"', "no place called 'Cole'"),
        ('extend piece "Cole" with links = ["Brack"]', "'link' line"),
    ],
)
def test_a_change_that_cannot_be_made_is_refused(varied, change, words):
    with pytest.raises(RulebookError, match=words):
        load(varied(change))


def test_hex_grids_are_listed_replaced_and_removed(varied):
    change = "remove hex grid isle\nreplace hex grid Player.garden of Town, 3 per side"
    listed = listing(load_rulebook(varied(change)))
    assert "hex grid field of Town, 2 by 3, in staggered rows\n" in listed and "isle" not in listed
    assert load_text(listed).start().evaluate("count(cells(first(players).garden))") == 19


def test_diff_and_markdown_tell_of_links_and_shapes(varied):
    change = """replace hex grid field of Town, 2 by 3
extend map towns
  link "Brack" to "Cole"
  remove link "Brack" to "Elm"
"""
    before, after = load_rulebook(varied("")), load_rulebook(varied(change))
    assert [(each.change, each.sort, each.name) for each in diff(before, after)] == [
        ("changed", "grid", "field"),
        ("changed", "card", "towns.Elm"),
        ("added", "link", "towns.Brack to Cole"),
    ]
    assert "| Brack | Ashby, Cole |" in markdown(after) and "hex grid isle of Town, 2 per side" in markdown(after)


def test_a_save_keeps_the_map(varied, tmp_path):
    load(varied('extend map towns\n  remove link "Ashby" to "Cole"')).start().save(tmp_path / "game.json")
    (tmp_path / "towns.csv").unlink()
    assert links(resume(tmp_path / "game.json")) == "AB BE CE"


def test_mutants_drop_a_link_and_square_a_grid(varied):
    rulebook = load_rulebook(varied(""))
    mutants = {mutant.change.words: mutant.applied_to(rulebook) for mutant in mutants_of(rulebook)}
    assert links(load_text(listing(mutants["link dropped"])).start()) == "AB AC BE"
    assert "  grid garden of Town, 2 by 2" in listing(mutants["`hex grid` → `grid`"])
