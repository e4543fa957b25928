"""Sheets, merged cells, dates and formulas."""

import datetime
import io
import zipfile

import pytest
from odf import opendocument, table, text

from rulebones.interpreter import RulebookError

BOOK = {"file": "book.xlsx"}
OLD, NEW = [["Name", "Cost"], ["Old", 1]], [["Name", "Cost"], ["New", 9]]


def test_a_guess_between_sheets_says_so_until_one_is_named(deck, workbook):
    data = workbook(Notes=[["to do"]], Draft=OLD, Final=NEW)
    (warning,) = deck(data, **BOOK).warnings
    assert "the sheet 'Draft', which is a guess: it could be 'Final'" in warning.message
    read = deck(data, 'read sheet "final"', **BOOK)
    assert (read["name"], read.warnings) == (["New"], ())
    with pytest.raises(RulebookError, match=r"(?s)has no sheet 'Finale'.*Did you mean 'Final'"):
        deck(data, 'read sheet "Finale"', **BOOK)


def test_a_sheet_with_the_decks_name_is_sure_and_one_like_it_is_the_guess(deck, workbook):
    data = workbook(Monsters=OLD, Items=NEW)
    exact, near = (deck(data, deck=name, **BOOK) for name in ("items", "item_deck"))
    assert (exact["name"], len(exact.warnings), near["name"], len(near.warnings)) == (["New"], 0, ["New"], 1)


def test_a_hidden_sheet_is_read_only_by_name(deck, workbook):
    data = workbook(Cards=NEW, Archive=OLD, hidden=["Archive"])
    assert [(read["name"], read.warnings) for read in (deck(data, **BOOK),)] == [(["New"], ())]
    assert deck(data, 'read sheet "Archive"', **BOOK)["name"] == ["Old"]


def test_merged_cells_give_their_value_to_each_card_and_banners_are_no_cards(deck, workbook):
    rows = [["Name", "Cost", "Power", "Notes"], ["Commons"], ["Imp", 5, 1, "a"], [None, None, None, "b"]]
    rows += [["Orc", None, 2], ["Rares"], ["Elf", 7]]
    data = workbook(Cards=rows, merge=["A2:D2", "A3:A4", "B3:B5", "A6:C6", "B7:C7"])
    read = deck(data, fields=["cost = 0", "power = 0"], **BOOK)
    assert (read["name"], read["cost"], read["power"]) == (["Imp", "Orc", "Elf"], [5, 5, 7], [1, 2, 7])
    assert read.warnings == ()


def test_a_name_merged_over_two_rows_of_values_is_warned_of(deck, workbook):
    read = deck(workbook(Cards=[["Name", "Cost"], ["Imp", 1], [None, 2]], merge=["A2:A3"]), **BOOK)
    assert [(again["name"], again.warnings) for again in read.ways_out()] == [(["Imp"], ()), (["Imp", "Imp"], ())]


def test_a_header_of_two_rows_is_read_by_its_lower_one(deck, workbook):
    rows = [["Name", "Price"], [None, "Gold", "Wood"], ["Imp", 1, 2]]
    read = deck(workbook(Cards=rows, merge=["A1:A2", "B1:C1"]), fields=["gold = 0", "wood = 0"], **BOOK)
    assert (read["name"], read["gold"], read["wood"], read.warnings) == (["Imp"], [1], [2], ())


def test_a_date_is_warned_of_with_its_sheet_and_cell(deck, workbook):
    data = workbook(Cards=[["Name", "Range", "Art due"], ["Imp", datetime.date(2026, 1, 2), datetime.date(2026, 3, 4)]])
    (warning,) = deck(data, fields=['range = ""'], **BOOK).warnings
    assert all(words in str(warning) for words in ("book.xlsx:2:2", "cell B2", "sheet 'Cards'", "holds the date"))
    read = deck(data, 'read "2026-01-02" as "1-2" in range', fields=['range = ""'], **BOOK)
    assert (read["range"], read.warnings) == (["1-2"], ())


FORMULAS = [["Name", "Cost"], ["Imp", "=2*3"], ["Orc", "=B2+1"]]


def with_values(data, cell):
    """The workbook as a program that saves a value with each formula would write it."""
    saved, result = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    with zipfile.ZipFile(result, "w") as copy:
        for name in saved.namelist():
            copy.writestr(name, saved.read(name).replace(b"<v />", cell).replace(b"<v></v>", cell))
    return result.getvalue()


def test_a_formula_with_no_value_is_warned_of(deck, workbook):
    data = workbook(Cards=FORMULAS)
    (warning,) = deck(data, **BOOK).warnings
    assert "cell B2, for 'cost', holds the formula '=2*3' but no value" in warning.message and "B3" in warning.message
    read = deck(data, 'read "=2*3" as 6 in cost', 'read "" as 7 in cost', **BOOK)
    assert (read["cost"], read.warnings) == ([6, 7], ())


def test_a_saved_value_is_believed_unless_it_is_a_0_that_awaits_working_out(deck, workbook):
    saved, awaiting = (deck(with_values(workbook(Cards=FORMULAS), v), **BOOK) for v in (b"<v>6</v>", b"<v>0</v>"))
    assert (saved["cost"], saved.warnings, len(awaiting.warnings)) == ([6, 6], (), 1)


def test_a_row_of_nothing_but_such_formulas_is_not_lost_in_silence(deck, workbook):
    read = deck(workbook(Cards=[["Name"], ["Imp"], ["=Other!A1"]]), **BOOK)
    assert [str(each.span) for each in read.warnings] == ["book.xlsx:3:1"]


def test_an_ods_file_has_merged_cells_and_formulas_too(deck):
    def words(value, **more):
        made = table.TableCell(valuetype="string", **more)
        made.addElement(text.P(text=value))
        return made

    five = table.TableCell(valuetype="float", value=5, numberrowsspanned=2)
    rows = [[words("Name"), words("Cost")], [words("Commons", numbercolumnsspanned=2), table.CoveredTableCell()]]
    rows += [[words("Imp"), five], [words("Orc"), table.CoveredTableCell()]]
    rows += [[words("Elf"), table.TableCell(formula="of:=1+1")]]
    document, sheet, buffer = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Cards"), io.BytesIO()
    for cells in rows:
        sheet.addElement(row := table.TableRow())
        for cell in cells:
            row.addElement(cell)
    document.spreadsheet.addElement(sheet)
    document.write(buffer)
    read = deck(buffer.getvalue(), file="book.ods")
    assert (read["name"], read["cost"]) == (["Imp", "Orc", "Elf"], [5, 5, 0])
    assert [str(each.span) for each in read.warnings] == ["book.ods:5:2"]
