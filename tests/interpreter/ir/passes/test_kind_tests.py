"""A failed `expect` shows the values of its parts, even those that a failed test of a kind kept from running."""

import pytest

from rulebones.interpreter import load_text

GAME = """
game "Party"
  players 1
card Hero
card Mage extends Hero
  has mana = 3
  zone spells of Hero
  define power = mana * 2
card Thief extends Hero
  has loot = 77
  zone sack of Hero
zone party of Hero
define mana_of(mage: Mage) = mage.mana
define all_mana(mages: list of Mage) = sum(mage.mana for mage in mages)
phase main
  create %s in party
invariant magic: at end
  for x in party
    expect %s
"""


def shown(kind, condition):
    (breach,) = load_text(GAME % (kind, condition)).start(check=True).breaches
    return dict(breach.values)


@pytest.mark.parametrize(
    ("part", "value"),
    [
        ("mana_of(first([x]))", "3"),
        ("x.mana", "3"),
        ("x.power", "6"),
        ("count(x.spells)", "0"),
        ("mana_of(x)", "3"),
        ("all_mana([x])", "3"),
    ],
)
def test_a_part_is_shown_only_for_a_thing_that_has_it(part, value):
    assert shown("Mage", f"x is Mage and {part} > 100")[part] == value
    assert set(shown("Thief", f"x is Mage and {part} > 100").values()) <= {"Thief", "[Thief]"}


def test_so_is_a_part_of_a_comprehension():
    assert shown("Thief", "all(y is Mage and y.mana > 0 for y in party)") == {"y": "Thief"}
    assert shown("Thief", "x is Mage and all(x.mana < 0 for y in party)") == {"x": "Thief"}
