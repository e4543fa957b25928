"""What cells are worth, and the encoding that they are read in."""

import pytest

from rulebones.interpreter import RulebookError

FIELDS = ["points = 0", "seats = 1", 'text = ""', "foil = false"]
SHEET = "Name,Points,Seats,Text,Foil\nAnt,X,2+,?,★\nBee,?,13+,2+,\nCat,-,,,\n"


def test_the_rulebook_says_what_odd_cells_are_worth(deck):
    directions = 'read "?", "x" as -1', 'read "{n}+" as n', 'read "-" as ""', 'read "★" as yes in foil'
    read = deck(SHEET, *directions, 'read "" as 9 in seats', 'read "13+" as 6', fields=FIELDS)
    assert (read["points"], read["seats"], read["foil"]) == ([-1, -1, 0], [2, 6, 9], [True, False, False])
    assert (read["text"], read.warnings) == (["?", "2+", ""], ())


def test_a_line_that_names_a_field_comes_first(deck):
    read = deck("Name,Points,Seats\nAnt,?,?\n", 'read "?" as 1', 'read "?" as 2 in seats', fields=FIELDS)
    assert (read["points"], read["seats"]) == ([1], [2])


def test_a_number_can_be_put_into_a_text(deck):
    assert deck("Name,Cost\nAnt,$3k\n", 'read "${n}k" as "{n}000"')["cost"] == [3000]


def test_an_unreadable_cell_is_given_a_way_out(deck):
    with pytest.raises(RulebookError) as caught:
        deck("Name,Cost\nAnt,2+\nBee,{X}\n")
    first, second = caught.value.diagnostics
    assert (str(first.span), '`read "{n}+" as n in cost`' in first.hint) == ("cards.csv:2:2", True)
    assert '`read "\\{X\\}" as … in cost`' in second.hint
    assert deck("Name,Cost\nAnt,2+\nBee,{X}\n", 'read "{n}+" as n in cost', 'read "\\{X}" as 7')["cost"] == [2, 7]


@pytest.mark.parametrize("cell", ["2-Jan", "1/2/2026", "#REF!"])
def test_a_date_or_a_failed_formula_in_an_export_is_warned_of(deck, cell):
    sheet = f"Name,Text\nAnt,{cell}\n"
    assert [str(each.span) for each in deck(sheet, fields=FIELDS).warnings] == ["cards.csv:2:2"]
    read = deck(sheet, f'read "{cell}" as "1-2" in text', fields=FIELDS)
    assert (read["text"], read.warnings) == (["1-2"], ())


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Древний дракон северных земель", "cp1251"), ("Łucznik", "windows-1250"), ("巨龙", "gbk"), ("Größe", "cp1252")],
)
def test_a_code_page_is_a_guess_until_it_is_stated(deck, name, encoding):
    data = f"Name\n{name}\n".encode(encoding)
    (warning,) = deck(data).warnings
    assert str(warning.span) == "cards.csv:2:1"
    assert "not Unicode, so it is read as" in warning.message and "read encoding" in warning.hint
    read = deck(data, f'read encoding "{encoding}"')
    assert (read["name"], read.warnings) == ([name], ())


def test_bytes_that_fit_no_known_encoding_ask_for_one(deck):
    data = "Name\n「竜」\n".encode("cp932")
    with pytest.raises(RulebookError, match=r"(?s)cards.csv:2:1: this is not text.*read encoding"):
        deck(data)
    assert deck(data, 'read encoding "cp932"')["name"] == ["「竜」"]


@pytest.mark.parametrize("encoding", ["klingon", "", "hex", "idna"])
def test_an_unknown_encoding_is_refused_at_its_line(deck, encoding):
    with pytest.raises(RulebookError, match=r"g.rules:6:3: '.*' is not an encoding"):
        deck("Name\nAnt\n", f'read encoding "{encoding}"')


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "utf-32-le"])
def test_unicode_is_no_guess(deck, encoding):
    read = deck("Name\n竜 +AGE- ~{a~}\n".encode(encoding))
    assert (read["name"], read.warnings) == (["竜 +AGE- ~{a~}"], ())


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_needs_neither_a_mark_nor_many_letters(deck, encoding):
    assert deck("".join(f"{cell}\r\n" for cell in ["Cost", *range(30)]).encode(encoding))["cost"] == [*range(30)]


def test_one_letter_at_the_end_of_a_long_file_decides_its_encoding(deck):
    data = "Notes,Name\n" + f"{'x' * 1000},Ant\n" * 300 + ",Café\n"
    assert [deck(data.encode(encoding))["name"][-1] for encoding in ("utf-8", "cp1252")] == ["Café", "Café"]
