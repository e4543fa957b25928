"""Which rows are cards."""

import pytest

HEAD = "Name,Copies,Cost\n"
IMP, ORC, ELF = "Imp,,2\n", "Orc,2,3\n", "Elf,1,4\n"
CARDS = ["Imp", "Orc", "Orc", "Elf"]


@pytest.mark.parametrize(
    "sheet",
    [
        f"{HEAD}{IMP}{ORC}{ELF}Total,4,\n",
        f"{HEAD}{IMP}{ORC}{ELF}Total,3,9\n",
        f"{HEAD}{IMP}{ORC}{ELF}TOTALS:,,12\n",
        f"{HEAD}{IMP}{ORC}{ELF}\nGrand Total,4,\n",
        f"{HEAD}{IMP}{ORC}{ELF},Total,9\n",
        f"{HEAD}{IMP}{ORC}{ELF}Total cards,4\n# the end\n",
        f"{HEAD}{IMP}{ORC}Subtotal,3,\n{ELF}Sub-total,1,\nTotal,4,\n",
        f"Total cards:,4\n{HEAD}{IMP}{ORC}{ELF}",
        f"# name, then cost\n{HEAD}# cheap ones,\n{IMP}// dear ones\n{ORC}{ELF}",
        f"{HEAD}{IMP}---,---,---\n{ORC}{ELF}",
        f"Card\n{HEAD}{IMP}{ORC}{HEAD}{ELF}",
    ],
)
def test_what_is_surely_no_card_is_left_out_in_silence(deck, sheet):
    read = deck(sheet)
    assert (read["name"], read.warnings) == (CARDS, ())


@pytest.mark.parametrize(
    ("row", "is_card"),
    [
        ("Total,1,7", True),
        ("Sum,1,5", True),
        ("Total War,1,5", True),
        ("Average,1,3", True),
        ("Grand total,1,70", False),
        ("# Ant,1,1", True),
        ("//Ant,1,1", False),
        ("#Ant,1,1", True),
        ("#cheap ones", False),
        ("RARES,,", True),
        ("Rares,,", True),
        ("--- Rares ---,,", False),
        (",1,", True),
        (",0,0", False),
    ],
)
def test_a_doubtful_row_is_warned_of_and_can_be_skipped_or_kept(deck, row, is_card):
    read = deck(f"{HEAD}{IMP}{ORC}{row}\n{ELF}")
    assert [each.span.line for each in read.warnings] == [4]
    assert len(read["name"]) == 4 + is_card
    skipped, kept = read.ways_out()
    assert (skipped["name"], skipped.warnings) == (CARDS, ())
    assert (len(kept["name"]), kept.warnings) == (4 if row == ",0,0" else 5, ())


@pytest.mark.parametrize(
    ("sheet", "line"),
    [
        (f"{HEAD}{IMP}{ORC}{ELF},4,\n", 5),
        (f"{HEAD}{IMP}{ORC}{ELF}Total,4,\nAverage,,2.75\n", 6),
        (f"{HEAD}{IMP}{ORC}Total,3,\n{ELF}", 4),
        (f"{HEAD}{IMP}{ORC}{ELF},Rare ones,\n", 5),
        (f"{HEAD}{IMP}{ORC}{ELF}Name,Cost,Copies\n", 5),
        (f"{HEAD}{IMP}{ORC}{ELF}# one, two, three, four\n", 5),
        (f"Ant,1,1\n{HEAD}{IMP}{ORC}{ELF}", 1),
    ],
)
def test_a_row_that_is_left_out_by_a_guess_is_warned_of(deck, sheet, line):
    read = deck(sheet)
    assert (read["name"], [each.span.line for each in read.warnings]) == (CARDS, [line])
    assert deck(sheet, f"skip row {line}").warnings == ()


def test_a_last_row_that_adds_up_is_warned_of_whatever_its_label(deck):
    assert [each.span.line for each in deck(f"{HEAD}{IMP}{ORC}{ELF}All of them,4,\n").warnings] == [5]


@pytest.mark.parametrize(
    "sheet",
    [
        "Name,Cost\n#1 Fan,1\nTotal Recall,7\nMax,2\nCount,9\n",
        "Name,Cost\nAnt,2\nBee,\nCat,\nDog,\n",
        "Colour,Name,Cost\n#f00,Ant,1\n#00ff00,Bee,2\n#abc,Cat,4\n#0000ff,Dog,9\n",
        "Name,Cost\n#ant,1\n#bee,2\n#cat,4\n#dog,9\n",
        "Cost\n1\n2\n3\n6\n",
        "Name\nAnt\nBEE\nCat\nDog\n",
    ],
)
def test_odd_cards_stay_cards_in_silence(deck, sheet):
    read = deck(sheet, *['skip column "Colour"'] * sheet.startswith("Colour"))
    assert (len(read["name"]), read.warnings) == (4, ())


def test_rows_with_only_a_label_are_cards(deck):
    read = deck("Label,Cost\nAnt,2\nBee,\nCat,\n")
    assert (read["name"], read["cost"], read.warnings) == (["Ant", "Bee", "Cat"], [2, 0, 0], ())
    read = deck("Image,Cost\nant.png,2\nbee.png,\ncat.png,\n")
    assert read["cost"] == [2, 0, 0]
    assert [(again["cost"], again.warnings) for again in read.ways_out()] == [([2], ()), ([2, 0, 0], ())]
    read = deck("Image,Cost\nant.png,2\n,3\ncat.png,\n")
    assert [(again["cost"], again.warnings) for again in read.ways_out()] == [([2, 3], ()), ([2, 3, 0], ())]


def test_many_doubtful_rows_make_one_warning_with_one_way_out(deck):
    read = deck("Name,Foil\nAnt,TRUE\nBee,FALSE\n" + ",FALSE\n" * 900, fields=["foil = false"])
    assert (read["name"], "`skip rows 4 to 903`" in read.warnings[0].hint) == (["Ant", "Bee"], True)


MIXED = "Name,Type,Cost\nImp,Monster,1\nRope,Item,2\nOrc,Boss,4\nMap,item,8\n"


@pytest.mark.parametrize(
    ("directions", "names"),
    [
        (['skip rows if column "Type" is "Item"'], ["Imp", "Orc"]),
        (['skip rows if column B is not "Monster", "Boss"'], ["Imp", "Orc"]),
        (['skip rows if column "Type" is "Item"', 'keep row "Map"'], ["Imp", "Orc", "Map"]),
        (['skip rows "rope", 4 to end'], ["Imp"]),
        (["skip rows 2 to 3, 3 to 4"], ["Map"]),
    ],
)
def test_the_rulebook_can_take_part_of_a_sheet(deck, directions, names):
    read = deck(MIXED, *directions)
    assert (read["name"], read.warnings) == (names, ())


@pytest.mark.parametrize(
    ("direction", "words"),
    [
        ('skip row "Ropes"', "Did you mean 'Rope'?"),
        ("skip row 40", "has no card there"),
        ("keep rows 2 to 3", "leaves no other row out"),
        ('skip rows if column "Type" is "Itme"', "no row of 'cards.csv' has 'Itme' in the column 'Type'"),
        ('skip column "Tpye"', "has no column 'Tpye'"),
    ],
)
def test_a_direction_that_does_nothing_is_warned_of(deck, direction, words):
    (warning,) = deck(MIXED, direction).warnings
    assert (warning.span.source.name, warning.span.line) == ("g.rules", 6) and words in str(warning)
