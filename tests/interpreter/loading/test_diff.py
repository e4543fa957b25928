from pathlib import Path

import pytest
from attrs import astuple

from rulebones.interpreter.loading import load_rulebook, rulebook_from_text
from rulebones.interpreter.loading.diff import ColumnChange, diff

HEAD = 'game "G"\n  players 2\ncard K\n  has max_hp = 1\n  has flying = false\n'


def summary(a, b):
    return [(found.change, found.sort, found.name) for found in diff(a, b)]


@pytest.mark.parametrize(
    ("patch", "expected"),
    [
        ("set size to 5", []),
        ("set size to 3", [("changed", "option", "size")]),
        ("zone bag of Unit\nremove rule first", [("removed", "rule", "first"), ("added", "zone", "bag")]),
        ("replace has Unit.hp = 2", [("changed", "field", "Unit.hp")]),
        ("player\n  track gold = 0", [("added", "field", "Player.gold")]),
        ("replace piece Hero", [("changed", "kind", "Hero")]),
        ("remove rule Unit.before_turn", [("removed", "rule", "Unit.before_turn")]),
        ("remove rule old_owl.hoot", [("removed", "rule", "units.Old Owl.hoot")]),
        ('remove card "Orc"', [("removed", "card", "units.Orc")]),
        ('replace piece "Orc" in units with hp = 9', [("changed", "card", "units.Orc")]),
        ("  players 3", [("changed", "players", "players")]),
        ('remove rule first\nrule first: after turn\n  say "first"', [("changed", "rule order", "after turn")]),
    ],
)
def test_a_variant_differs_by_just_what_it_says(patch, expected, write):
    patched = load_rulebook(write("a.rules", f'variant "A" of "base.rules"\n{patch}\n'))
    assert summary(load_rulebook("base.rules"), patched) == expected


def test_a_change_has_both_texts_and_places(variant):
    [found] = diff(load_rulebook("base.rules"), load_rulebook(variant("a", "set size to 3")))
    assert (found.before, found.after) == ("option size = 5, from 1 to 9", "option size = 3, from 1 to 9")
    assert (str(found.before_place), str(found.after_place)) == ("base.rules:5:1", "a.rules:2:13")


def test_layout_comments_and_place_are_no_difference(write):
    text = Path("base.rules").read_text().replace("zone spent of Unit\n", "# gone\n").replace("  ", "    ")
    assert diff(load_rulebook("base.rules"), rulebook_from_text(text + "zone  spent of Unit  # here\n")) == []


def test_a_spreadsheet_and_a_table_of_the_same_cards_are_no_difference(write):
    write("cards.csv", "Flying;Notes;Max HP;Name;Copies\nTRUE;fast;5,0;Imp;1\n")
    sheet = load_rulebook(write("g.rules", HEAD + 'deck d of K from "cards.csv"\n'))
    assert (
        diff(sheet, rulebook_from_text(HEAD + "deck d of K\n  | name | max_hp | flying |\n  | Imp | 5 | yes |\n")) == []
    )


def rows(header, *lines):
    return rulebook_from_text(HEAD + "deck d of K\n" + "".join(f"  | {line} |\n" for line in (header, *lines)))


def test_rows_are_compared_column_by_column():
    [found] = diff(rows("name | max_hp", "Imp | 1", "Orc | 2"), rows("name | max_hp", "Orc | 3", "Imp | 1"))
    assert (found.name, found.columns) == ("d.Orc", (ColumnChange("max_hp", "2", "3"),))


def test_rows_with_no_name_are_matched_by_what_they_say():
    changed, added = diff(rows("copies | max_hp", "8 | 1", "8 | 2"), rows("copies | max_hp", "6 | 2", "8 | 1", "1 | 9"))
    assert changed.columns == (ColumnChange("copies", "8", "6"),)
    assert (added.change, added.after) == ("added", "copies = 1, max_hp = 9")


TWO_PARTS = """deck cards of K
  | name | max_hp |
  | Imp  | 2      |
  card "Imp"
    "It bites."
    define bite = 1
enum Reach: near, far
strategy calm
  prefer wait by 1
"""


@pytest.mark.parametrize(
    ("patch", "expected"),
    [
        ('remove card "Imp"', [("removed", "cards.Imp", "two.rules", 8, ())]),
        ('extend card "Imp" with max_hp = 3', [("changed", "cards.Imp", "a.rules", 2, (("max_hp", "2", "3"),))]),
        (
            'replace card "Imp" with max_hp = 2\n  define bite = 2',
            [
                ("changed", "cards.Imp", "a.rules", 2, (("description", "It bites.", ""),)),
                ("changed", "cards.Imp.bite", "a.rules", 3, ()),
            ],
        ),
        ("extend enum Reach: beyond", [("changed", "Reach", "a.rules", 2, ())]),
        ("extend strategy calm\n  prefer wait by 2", [("changed", "calm", "a.rules", 3, ())]),
    ],
)
def test_a_row_and_its_entry_are_one_card_and_a_change_cites_the_variant(patch, expected, write, variant):
    base = load_rulebook(write("two.rules", HEAD + TWO_PARTS))
    found = diff(base, load_rulebook(variant("a", patch, of="two")))
    places = [each.after_place or each.before_place for each in found]
    assert [
        (each.change, each.name, place.source.name, place.line, tuple(map(astuple, each.columns)))
        for each, place in zip(found, places, strict=True)
    ] == expected
