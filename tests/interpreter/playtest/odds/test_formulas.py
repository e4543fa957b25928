"""The odds of conditions and numbers, against known mathematics."""

import subprocess
import sys
from fractions import Fraction
from math import comb

import pytest

from rulebones.interpreter import SetupError, load, load_text
from rulebones.interpreter.playtest.odds import odds

from .table import TABLE

HANDS = comb(52, 5)


@pytest.fixture(scope="module")
def table():
    return load_text(TABLE)


@pytest.mark.parametrize(
    ("question", "ways", "among"),
    [
        ("5 d6: full_house(rolled)", 300, 7776),
        ("5d6: of_a_kind(rolled)", 6, 7776),
        ("roll 5 of d6 as cup: run(pips_of(cup))", 240, 7776),
        ("10 d6: any(f.pips is 6 for f in rolled.faces)", 6**10 - 5**10, 6**10),
        ("60 d6: rolled.pips <= 61", 61, 6**60),
        ("3 fight: rolled.hit is 0 and rolled.guard > 0", 2**3 - 1, 6**3),
        ("d6 as mine, d6 as yours: mine.pips > yours.pips", 15, 36),
        ("face(pips, 6) + face(pips, 6) + 3 d6: of_a_kind(rolled)", 1, 216),
        ("0 d6: empty(rolled.faces)", 1, 1),
        ("d6: rolled.pips > 6", 0, 1),
        ("5 from pack: flush(drawn)", 5148, HANDS),
        ("2 from pack: any(a is not b and a.rank is b.rank for a in drawn for b in drawn)", 3, 51),
        ('2 from pack: named(pack, "14 of spades") in drawn', 2, 52),
        ("1 from pack, d6: first(drawn).rank is rolled.pips", 5, 6 * 13),
        # These depend on the order.
        ("3 d6: first(rolled.faces).pips is 6", 1, 6),
        ("3 d6: pips_of(rolled) is [3, 2, 1]", 1, 216),
        ("d6 + d4: first(rolled.faces).pips > last(rolled.faces).pips", 14, 24),
        ("2 of [d4, d6]: item(rolled.faces, 2).pips is 6", 1, 6),
        ('2 d6: "{rolled}" is "6, 1"', 1, 36),
        ("2 from pack: first(drawn).rank > last(drawn).rank", 24, 51),
        ("4 from pack: flush(take(drawn, 2)) and flush(skip(drawn, 2))", 12 * (11 * 10 + 39 * 12), 51 * 50 * 49),
    ],
)
def test_a_condition(table, question, ways, among):
    found = odds(table, question)
    assert found.chance == Fraction(ways, among) and found.is_exact


def test_four_dice_without_the_lowest(table):
    found = odds(table, "4 d6: rolled.pips - min(pips_of(rolled))")
    assert found.mean() == Fraction(15869, 1296)
    assert (found.totals["value"][3], found.at_least("value", 18)) == (Fraction(1, 1296), Fraction(21, 1296))


def test_poker_hands_by_rank(table):
    found = odds(table, '5 from pack: if straight(drawn) then "run" else join(groups([c.rank for c in drawn]), "")')
    ways = {"14": 624, "23": 3744, "run": 10240, "113": 54912, "122": 123552, "1112": 1098240, "11111": 1302540 + 5108}
    assert found.values == {name: Fraction(count, HANDS) for name, count in ways.items()}


def test_an_enum_value(table):
    assert odds(table, "2 from pack: max(c.suit for c in drawn)").values["clubs"] == Fraction(comb(13, 2), comb(52, 2))


def test_with_no_seat_a_text_names_the_card(table):
    assert odds(table, '1 from pack: "{first(drawn)}"').values["2 of clubs"] == Fraction(1, 52)


def test_which_of_two_equal_rolls_is_kept_depends_on_the_order(table):
    pairs = "[a + b for a in rolled.faces for b in rolled.faces if a.pips + b.pips is 4]"
    kept = f"any(f.pips is 2 for pair in distinct({pairs}) for f in pair.faces)"
    # Of three d4 with a 2 among them, only the orders of 1, 2, 3 that start with 1 or 3 make 1 + 3 before 2 + 2.
    assert odds(table, f"3 d4: {kept}").chance == Fraction(4**3 - 3**3 - 4, 4**3)


@pytest.mark.slow
def test_options_and_a_variants_modify_rule_apply(table, tmp_path):
    assert odds(table.with_options({"needed": 4}), "5 d6: of_a_kind(rolled)").chance == Fraction(156, 7776)
    (tmp_path / "table.rules").write_text(TABLE)
    (tmp_path / "kind.rules").write_text(
        'variant "Kind" of "table.rules"\n'
        "rule five_count: modify full_house to true if of_a_kind(dice)\n"
        "rule six_first: modify of_a_kind to false if first(dice.faces).pips is 6\n"
    )
    assert odds(load(tmp_path / "kind.rules"), "5 d6: full_house(rolled)").chance == Fraction(305, 7776)


def test_a_modify_rule_may_be_what_reads_the_order():
    rules = load_text(TABLE + "rule six_first: modify full_house to true if first(dice.faces).pips is 6\n")
    assert odds(rules, "5 d6: full_house(rolled)").chance == Fraction(1296 + 250, 7776)


@pytest.mark.slow
def test_many_different_faces_and_cards():
    rows = "\n".join(f"  | C{n} | {n} |" for n in range(1, 1201))
    rules = load_text(
        f'game "Many"\n  players 1\ndie big: {", ".join(map(str, range(1, 1201)))}\n'
        f"card Card\n  has n: number\ndeck pile of Card\n  | name | n |\n{rows}\nphase main\n  end game\n"
    )
    assert odds(rules, "big: max(f.pips for f in rolled.faces)").mean() == Fraction(1201, 2)
    assert odds(rules, "1 from pile: max(c.n for c in drawn)").mean() == Fraction(1201, 2)
    assert odds(rules, "1 from pile").mean("n") == Fraction(1201, 2)


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("5 d6:", "missing after the colon"),
        (": true", "missing"),
        ("d6,: rolled.pips", "missing"),
        ("5 d6 as cup", "needs a colon"),
        ("5 d6: full_house(roled)", "'rolled' is a roll"),
        ("5 d6: rolled.faces", "its type is list of roll"),
        ("5 d6: 1 < 2", "nothing after the colon uses 'rolled'"),
        ("2 d6 as lying: lies_high and lying.pips > 0", "'lies_high' reads the game's own 'lying'"),
        ("2 d6 + 1: rolled.pips", "only dice may be added"),
        ("d6 - d4: rolled.pips", "only dice may be added"),
        ("d6, d4: rolled.pips", "two parts are called 'rolled'"),
        ("1 from pack as a, 1 from pack as b: a is b", "only one draw"),
        ("53 from pack: flush(drawn)", "holds 52"),
        ("1 from pack: first(drawn) is first(pack)", "order of 'pack'"),
        ("d6: first(c.rank for c in pack) > rolled.pips", "order of 'pack'"),
        ("2 d6: 12 / (rolled.pips - 7)", "(?s)zero.*when rolled is a total of 7"),
        ("2 d6: 12 / (first(rolled.faces).pips * 10 + last(rolled.faces).pips - 52)", "when rolled is 5, 2"),
        ("1 from pack: 1 / (first(drawn).rank - 9)", "when drawn is 9 of clubs"),
        ("d6: first(n for n in pips_of(rolled) if n < 6)", "none, and not a number, when rolled is 6"),
        ("10 d6: first(rolled.faces).pips", "60,466,176 outcomes to try, since their order may matter.*--sample"),
        ("7 from pack: flush(drawn) and straight(drawn)", "133,784,560 outcomes"),
        ("500 d6: first(rolled.faces).pips", r"about 10\^389 outcomes"),
    ],
)
def test_a_formula_with_no_answer(table, question, words):
    with pytest.raises(SetupError, match=words):
        odds(table, question)


@pytest.mark.slow
def test_the_intervals_of_samples_cover_the_truth(table):
    means = [odds(table, "10 d6: first(rolled.faces).pips", samples=500, seed=n).mean_interval() for n in range(20)]
    flushes = [odds(table, "2 from pack: flush(drawn)", samples=500, seed=n) for n in range(20)]
    # Fewer than 17 of 20 true 95% intervals cover with a chance of 1.6%.
    assert sum(low < 3.5 < high < low + 0.4 for low, high in means) >= 17
    assert sum(low < 12 / 51 < high < low + 0.1 for low, high in (each.interval(each.chance) for each in flushes)) >= 17


def test_sampling_is_marked_and_repeats_with_its_seed(table):
    found, again, other = (odds(table, "9 d6: rolled.pips", samples=50, seed=seed) for seed in (1, 1, 2))
    assert not found.is_exact and found.samples == 50 and found == again != other
    for question, samples in ("2 d6", 10), ("d6: rolled.pips", 0):
        with pytest.raises(SetupError, match="sample"):
            odds(table, question, samples=samples)


def test_outcomes_that_the_formula_cannot_tell_apart_are_tried_once(table):
    def outcomes(question):
        counts = []
        odds(table, question, progress=lambda _, count: counts.append(count))
        return counts[-1]

    assert outcomes("5 d6: rolled.pips") == 26
    assert outcomes("5 d6: full_house(rolled)") == comb(10, 5)
    assert outcomes("4 d6: sum(f for f in rolled.faces if f.pips > 3).pips") == comb(9, 4)
    assert outcomes("5 from pack: flush(drawn)") == comb(8, 3)


@pytest.mark.slow
def test_icepool_is_imported_only_when_it_is_needed():
    code = "import sys, rulebones.repl.cli.commands.odds; sys.exit('icepool' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
