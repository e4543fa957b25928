"""`extend card`, `new card`, and the warnings about entries that lose or miss a card."""

import pytest

from rulebones.interpreter import RulebookError, load
from rulebones.interpreter.loading.diff import ColumnChange, diff

BASE = """game "Base"
  players 1
card Card
  has cost = 0
  has cards = 0
deck supply of Card, open{sheet}
{contents}
phase main
  end game
"""
TABLE = "  | name | copies | cost | cards |\n  | Scribe | 10 | 4 | 3 |\n  | Page | 1 | 2 | 0 |"


@pytest.fixture
def rules(tmp_path):
    (tmp_path / "cards.csv").write_text("name,copies,cost,cards\nScribe,10,4,3\nPage,1,2,0\n")

    def make(*variants, sheet=False, entries=""):
        contents = entries if sheet else f"{TABLE}\n{entries}"
        (tmp_path / "base.rules").write_text(BASE.format(sheet=', from "cards.csv"' * sheet, contents=contents))
        paths = [tmp_path / f"v{number}.rules" for number in range(len(variants))]
        for path, lines in zip(paths, variants, strict=True):
            path.write_text(f'variant "{path.stem}" of "base.rules"\n{lines}\n')
        return load(tmp_path / "base.rules", paths)

    return make


def cards(rules, name="Scribe"):
    return rules.start().evaluate(f'[[c.cost, c.cards] for c in supply if c.name is "{name}"]')


def warnings(rules):
    return [f"{each.message} {each.hint}" for each in rules.warnings if not each.cosmetic]


@pytest.mark.parametrize("sheet", [False, True])
def test_replacing_a_card_resets_it_and_names_the_way_to_keep_the_rest(rules, sheet):
    replaced = rules('replace card "Scribe" with cost = 5', sheet=sheet)
    (warning,) = warnings(replaced)
    assert cards(replaced) == [[5, 0]]
    assert "copies (10), cards (3)" in warning and """'extend card "Scribe" with cost = 5'""" in warning
    extended = rules('extend card "Scribe" with cost = 5', sheet=sheet)
    assert cards(extended) == [[5, 3]] * 10 and not warnings(extended)


@pytest.mark.parametrize(
    "lines",
    [
        'replace card "Scribe" with cost = 5, cards = 0, copies = 1',
        'replace card "Page" with cost = 5',
        'remove card "Scribe"\nextend deck supply\n  new card "Scribe" with cost = 5',
    ],
)
def test_a_replacement_that_loses_nothing_unasked_is_not_warned_of(rules, lines):
    assert not warnings(rules(lines, sheet=True))


def test_extending_a_card_changes_its_entry_and_keeps_the_rest(rules):
    entry = '  card "Scribe" with cost = 6, cards = 1\n    define worth = 1'
    extended = rules('extend card "Scribe" in supply with cost = 7\n  replace define worth = 2', entries=entry)
    assert cards(extended) == [[7, 1]] * 10 and extended.start().evaluate('named(supply, "Scribe").worth') == 2


def test_variants_may_extend_different_fields_of_a_card_but_not_the_same_one(rules):
    dear, rich = 'extend card "Scribe" with cost = 5', 'extend card "Scribe" with cards = 9'
    assert cards(rules(dear, rich, dear)) == [[5, 9]] * 10
    with pytest.raises(RulebookError, match="conflict: 'v1' sets the cost of 'Scribe', which 'v0' sets to another"):
        rules(dear, 'extend card "Scribe" with cost = 6')


def test_extending_a_card_that_is_not_there_is_an_error(rules):
    with pytest.raises(RulebookError, match="Did you mean 'Scribe'"):
        rules('extend card "Scirbe" with cost = 5')


@pytest.mark.parametrize("in_a_variant", [False, True])
def test_an_entry_that_misses_the_sheet_is_a_card_of_its_own_with_a_warning(rules, in_a_variant):
    def having(entry):
        return rules(f"extend deck supply\n{entry}", sheet=True) if in_a_variant else rules(sheet=True, entries=entry)

    missed, meant = having('  card "Scirbe" with cost = 5'), having('  new card "Scirbe" with cost = 5')
    (warning,) = warnings(missed)
    assert "cards.csv" in warning and "Did you mean 'Scribe'" in warning and 'new card "Scirbe"' in warning
    assert cards(missed, "Scirbe") == cards(meant, "Scirbe") == [[5, 0]] and not warnings(meant)


def test_beside_a_table_only_another_spelling_of_a_row_is_warned_of(rules):
    assert not warnings(rules(entries='  card "Imp"'))
    assert warnings(rules(entries='  card "scribe"'))


def test_a_new_card_cannot_have_a_row(rules):
    with pytest.raises(RulebookError, match="has a row"):
        rules(sheet=True, entries='  new card "Scribe"')


def test_replacing_a_card_warns_that_its_own_rules_are_lost(rules):
    entry = '  card "Imp"\n    rule grin: after main\n      say "Hee."'
    assert "own declarations (grin)" in warnings(rules('replace card "Imp" with cost = 2', entries=entry))[0]


def test_an_extended_card_differs_as_a_changed_row(rules):
    (change,) = diff(rules().rulebook, rules('extend card "Scribe" with cost = 5').rulebook)
    assert (change.change, change.name, change.columns) == (
        "changed",
        "supply.Scribe",
        (ColumnChange("cost", "4", "5"),),
    )
