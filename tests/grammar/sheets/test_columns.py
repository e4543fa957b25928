"""Which column gives which field."""

import pytest

from rulebones.interpreter import RulebookError


@pytest.mark.parametrize(
    "header",
    [
        "Name,Qty,Cost",
        "Title,Quantity,cost (gold)",
        "Card Name,Count,Cost [£]",
        "Beast,# of copies,Card Cost",
        "Beast name,No. of Cards,Cost:",
        "label,item-count,COST* 💰",
        "[name],[copies],[cost]",
        "#Name,Copies (max),{cost}",
        "Card,Anzahl,Cost\uff08gold\uff09",
        "Card Title,# in deck,Cost",
    ],
)
def test_common_headers_are_read_unasked(deck, header):
    read = deck(f"{header}\nAnt,2,1\nBee,1,5\n")
    assert (read["name"], read["cost"], read.warnings) == (["Ant", "Ant", "Bee"], [1, 1, 5], ())


def test_copies_may_be_written_as_so_many_times(deck):
    assert deck("Name,Qty\nAnt,x2\nBee,3\u00d7\n", fields=[])["name"] == ["Ant"] * 2 + ["Bee"] * 3


def test_a_field_of_the_kind_comes_before_a_synonym(deck):
    read = deck("Title,Count\nAnt,3\n", fields=['title = ""', "count = 0"])
    assert (read["name"], read["title"], read["count"], read.warnings) == (["Beast"], ["Ant"], [3], ())


def test_a_fields_own_name_comes_before_any_other(deck):
    read = deck("Title,Name,Qty,Copies,Cost (old),Cost\nSir,Ant,9,2,7,1\n")
    assert (read["name"], read["cost"], read.warnings) == (["Ant", "Ant"], [1, 1], ())


def test_words_in_brackets_may_be_part_of_a_fields_name(deck):
    read = deck(
        "Name,Cost (wood),Cost (gold),MaxHP\nAnt,1,2,3\n", fields=["cost_gold = 0", "cost_wood = 0", "max_hp = 0"]
    )
    assert (read["cost_wood"], read["cost_gold"], read["max_hp"], read.warnings) == ([1], [2], [3], ())


def test_columns_for_printing_and_numbering_are_left_out_in_silence(deck):
    rows = "".join(f"{n},{n},Ant {n},ant.png,7,weak\n" for n in range(1, 6))
    assert deck(f"#,Card,Title,Image,Font size,Notes\n{rows}", fields=[]).warnings == ()


@pytest.mark.parametrize(
    ("sheet", "fields", "place", "guessed", "settled"),
    [
        ("Name,Duplicates\nAnt,3\n", [], "1:2", 1, [3, 1]),
        ("Name,Number\nAnt,3\n", [], "1:2", 1, [3, 1]),
        ("Name,Amount\nAnt,3\n", [], "1:2", 3, [3, 1]),
        ("Name,Qty (2p),Qty (4p)\nAnt,3,6\n", [], "1:2", 3, [3]),
        ("Name,Qty\nAnt,3\n", ["quantity = 0"], "1:2", 1, [1, 1]),
        ("Name,Qty\nAnt,3\nBee,\n", [], "3:2", 4, [4, 3]),
        ("Name,Price,Copies\nAnt,3,2\n", ["cost = 0"], "1:2", 2, [2, 2]),
        ("Name,Csot\nAnt,three\n", ['cost = ""'], "1:2", 1, [1, 1]),
        ("Name,1-effect\nAnt,Bite\n", ['effect = ""'], "1:2", 1, [1, 1]),
        (",Cost\nAnt,3\n", ["cost = 0"], "1:1", 1, [1, 1]),
        ("Name,,Cost\nAnt,4,3\n", ["cost = 0"], "1:2", 1, [4, 1]),
    ],
)
def test_a_doubtful_column_is_warned_of_and_each_way_out_settles_it(deck, sheet, fields, place, guessed, settled):
    read = deck(sheet, fields=fields)
    assert ([str(each.span) for each in read.warnings], len(read["name"])) == ([f"cards.csv:{place}"], guessed)
    assert [(len(again["name"]), again.warnings) for again in read.ways_out()] == [(n, ()) for n in settled]


@pytest.mark.parametrize("cells", [("2+", "3+", "4+", "2+"), ("1", "2", "3", "4")])
def test_a_count_that_is_not_of_copies_is_left_out_with_a_warning(deck, cells):
    read = deck("Name,Count\n" + "".join(f"Ant {n},{cell}\n" for n, cell in enumerate(cells)), fields=[])
    assert (len(read["name"]), [str(each.span) for each in read.warnings]) == (4, ["cards.csv:1:2"])


def test_any_column_can_be_tied_to_any_field(deck):
    directions = 'read column "wie" as name', "read column B as copies", "read column 4 as cost", 'skip column "Cost"'
    read = deck("Wie,Duplicates,Cost,1-x\nAnt,2,9,4\n", *directions)
    assert (read["name"], read["cost"], read.warnings) == (["Ant", "Ant"], [4, 4], ())


def test_one_column_can_give_two_fields(deck):
    directions = [f'read column "Players" as {field}' for field in ("fewest", "most")]
    directions += ['read "{a}-{b}" as a in fewest', 'read "{a}-{b}" as b in most']
    read = deck("Name,Players\nAnt,2-5\nBee,3\n", *directions, fields=["fewest = 0", "most = 0"])
    assert (read["fewest"], read["most"]) == ([2, 3], [5, 3])


BY_LETTER = "read column A as name", "read column B as cost"


@pytest.mark.parametrize("sheet", ["Ant;3\nCount;1\n", "Ant,3\nCount,1\n", "Ant\t3,0\nCount\t1,0\n"])
def test_a_sheet_with_no_header_is_read_by_letter(deck, sheet):
    read = deck(sheet, *BY_LETTER)
    assert (read["name"], read["cost"], read.warnings) == (["Ant", "Count"], [3, 1], ())


def test_letters_may_be_used_under_a_known_header(deck):
    read = deck("Name,Preis\nAnt,3\n", *BY_LETTER)
    assert (read["name"], read["cost"], read.warnings) == (["Ant"], [3], ())


def test_a_first_row_that_may_be_an_unknown_header_is_warned_of(deck):
    assert deck("Tier,Preis\nAnt,3\n", *BY_LETTER)["name"] == ["Ant"]
    assert deck("Tier,Preis\nAnt,3\n", *BY_LETTER, "read row 1 as header").warnings == ()
    read = deck("Tier\nAnt\n", BY_LETTER[0], fields=[])
    assert [(again["name"], again.warnings) for again in read.ways_out()] == [(["Ant"], ()), (["Tier", "Ant"], ())]


def test_a_cards_type_is_not_taken_for_the_header(deck):
    read = deck("Title,Type\nSlash,Cost\nParry,Skill\n", 'skip column "Type"')
    assert read["name"] == ["Slash", "Parry"]


def test_a_header_of_one_known_word_under_a_full_row_is_a_guess(deck):
    read = deck("Carta,Tipo\nSlash,Text\nParry,Skill\n", "skip column A", fields=['text = ""'])
    assert "row 2 is read as the header, which is a guess: it could be row 1" in read.warnings[0].message
    assert read.ways_out()[0].warnings == ()


@pytest.mark.parametrize(
    ("sheet", "directions", "place", "words"),
    [
        ("Name,Cost\nAnt,1\n", ['read column "Kost" as cost'], "g.rules:6:15", "Did you mean 'Cost'?"),
        ("Name,Cost\nAnt,1\n", ['read column "Cost" as kost'], "g.rules:6:25", "has no field 'kost'"),
        ("Name,HP\nAnt,1\n", ["read column HP as cost"], "g.rules:6:15", "header goes in quotes"),
        ("Name,P,P\nAnt,1,2\n", ['read column "P" as cost'], "g.rules:6:15", "by its letter: B or C"),
        ("Name,Cost,cost\nAnt,1,2\n", [], "cards.csv:1:3", "`read column B as cost`"),
        ("Name,Cost\nAnt,1\n", ["read column A as cost", "read column B as cost"], "g.rules:7:3", "two columns"),
        ("Name,Cost\nAnt,1\n", ["read row 9 as header"], "g.rules:6:3", "row 9 is not among"),
        ("Name,Cost\nAnt,1\n", ["read row 1 as header"] * 2, "g.rules:7:3", "said twice"),
        ("Name,Cost\nAnt,1\n", ['read sheet "A"'], "g.rules:6:3", "has no sheets"),
        ("Name,Cost\nAnt,1\n", ['skip column "Name", B'], "cards.csv:1:1", "no column here gives any"),
        ("Ant;3\n", [], "cards.csv:1:1", "`read column A as name`"),
        ("Name,Cost\nAnt,1,weak\n", [], "cards.csv:2:3", "`skip column C`"),
    ],
)
def test_a_mistake_is_placed_and_explained(deck, sheet, directions, place, words):
    with pytest.raises(RulebookError) as caught:
        deck(sheet, *directions)
    (error,) = caught.value.diagnostics
    assert str(error.span) == place and words in str(error)


def test_a_column_that_is_skipped_cannot_stop_the_deck(deck):
    read = deck("Name,Cost,Abilities\nAnt,1,Bites \x1b hard,weak\n", 'skip columns "Abilities", D')
    assert (read["cost"], read.warnings) == ([1], ())
