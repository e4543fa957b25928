"""From a file as a spreadsheet program writes it to the cards in a game."""

import csv
import io
from pathlib import Path

import openpyxl
import pytest
from odf import opendocument, table, text

from rulebones.interpreter import load

GAME = """
    game "Herd"
      players 1
    card Beast
      has max_hp: number
      has flying: flag
    deck herd of Beast from "FILE", open
    phase main
      say "{count(herd)} beasts"
"""
CARDS = [["Zoë", 5, True], ["Zoë", 5, True], ["Crème, Brûlée", 12, False], ["Wren", 1, True], ["Kite", -3, True]]
ROWS = [
    ["The herd, second draft"],
    [],
    ["Notes", " Flying", "Max HP ", "NAME", "Copies"],
    ["too strong?", True, 5.0, " Zoë ", 2],
    [],
    ["", "", "12,0", "Crème, Brûlée", ""],
    ["", "x", "1.0", "Wren", 1],
    ["new; untried", "Yes", -3, "Kite", ""],
]


def write_text(path, rows, separator=",", encoding="utf-8"):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows([str(c).replace("True", "TRUE") for c in row] for row in rows)
    path.write_bytes(buffer.getvalue().encode(encoding))


def write_xlsx(path, rows):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me first"])
    sheet = workbook.create_sheet("Cards")
    for row in rows:
        sheet.append(row)
    sheet.merge_cells("A1:E1")
    workbook.save(path)


def write_ods(path, rows):
    def cell(value):
        if isinstance(value, bool):
            return table.TableCell(valuetype="boolean", booleanvalue=value)
        if not isinstance(value, str):
            return table.TableCell(valuetype="float", value=value)
        made = table.TableCell(valuetype="string")
        made.addElement(text.P(text=value))
        return made

    document, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Cards")
    for row in rows:
        sheet.addElement(line := table.TableRow())
        for value in row or [""]:
            line.addElement(cell(value))
    document.spreadsheet.addElement(sheet)
    document.save(str(path))


WRITERS = {
    "commas.csv": write_text,
    "semicolons.csv": lambda path, rows: write_text(path, rows, ";", "cp1252"),
    "marked.CSV": lambda path, rows: write_text(path, rows, ",", "utf-8-sig"),
    "tabs.tsv": lambda path, rows: write_text(path, rows, "\t"),
    "unicode.txt": lambda path, rows: write_text(path, rows, "\t", "utf-16"),
    "book.xlsx": write_xlsx,
    "book.ods": write_ods,
}


@pytest.fixture(params=WRITERS)
def saved(request, write):
    def save(rows):
        write("g.rules", GAME.replace("FILE", request.param))
        WRITERS[request.param](Path(request.param), rows)
        return request.param

    return save


def test_the_cards_are_the_same(saved):
    name = saved(ROWS)
    rules = load("g.rules")
    game = rules.start()
    columns = [game.evaluate(f"[beast.{field} for beast in herd]") for field in ("name", "max_hp", "flying")]
    assert [list(card) for card in zip(*columns, strict=True)] == CARDS
    assert ["Windows-1252" in warning.message for warning in rules.warnings] == [True] * (name == "semicolons.csv")


def test_a_bad_cell_and_a_near_header_are_placed(saved, bones):
    name = saved([*ROWS[:2], ["Notes", "Flyng", *ROWS[2][2:]], *ROWS[3:], ["", "", 2.5, "Half", ""]])
    ran = bones("check", "g.rules")
    assert ran.status == 1
    assert f"{name}:3:2: warning: the column 'Flyng' is not a field" in ran.out
    assert f"{name}:9:3: in the column 'max_hp', '2.5' is not a whole number" in ran.out


def test_check_gives_each_decks_source_and_number_of_cards(write, bones):
    write(
        "g.rules",
        GAME.replace("FILE", "book.xlsx").replace(
            ", open", ', open\n      new card "Elk" with max_hp = 1, flying = false'
        ),
    )
    write_xlsx(
        Path("book.xlsx"), [["The herd"], ["Title", "Qty", "Max HP", "Flying", "Art"], ["Imp", 3, 1, "x"], ["Total", 3]]
    )
    assert bones("check", "g.rules").out.splitlines() == [
        "deck herd: 4 cards",
        "  3 from book.xlsx, sheet 'Cards'",
        "    read 'Title' as name, 'Qty' as copies",
        "    columns left out: 'Art'",
        "    rows left out: 1 and 4",
        "  1 from g.rules",
        "Checked g.rules: no mistakes found.",
    ]
    (deck,) = bones("check", "g.rules", "--json").json["decks"]
    assert (deck["name"], deck["cards"]) == ("herd", 4)
    assert deck["sources"][0] == {
        "file": "book.xlsx",
        "sheet": "Cards",
        "cards": 3,
        "renamed_columns": {"name": "Title", "copies": "Qty"},
        "skipped_columns": ["Art"],
        "skipped_rows": [1, 4],
    }


def test_show_and_diff_give_the_cards_that_directions_lead_to(write, bones):
    write("mixed.csv", "Beast,HP,Wings,Type\nImp,?,x,foe\nElk,4,no,pet\n")
    directions = ['read column "HP" as max_hp', "read column C as flying", 'read "?" as 2']
    write("g.rules", GAME.replace("FILE", "mixed.csv").replace(", open", "\n      ".join([", open", *directions])))
    lines = ['replace deck herd of Beast from "mixed.csv", open', *directions[:2], 'read "?" as 3']
    write("v.rules", 'variant "V" of "g.rules"\n' + "\n  ".join([*lines, 'skip rows if column "Type" is "pet"']))
    write("whole.rules", bones("show", "v.rules").out)
    assert list(load("whole.rules").start().evaluate("[beast.max_hp for beast in herd]")) == [3]
    changes = [line.split("  (")[0] for line in bones("diff", "g.rules", "v.rules", "--brief").out.splitlines()]
    assert changes[:2] == ["removed card herd.Elk", "changed card herd.Imp"]


def test_one_deck_can_take_two_sheets_of_a_workbook(write):
    book = openpyxl.Workbook()
    for title, name in ("Base", "Imp"), ("Expansion", "Elk"):
        sheet = book.create_sheet(title)
        sheet.append(["Name", "Max HP", "Flying"])
        sheet.append([name, 1, "no"])
    book.save("book.xlsx")
    more = '\n      read sheet "Base"\n    extend deck herd from "book.xlsx"\n      read sheet "Expansion"'
    rules = load(write("g.rules", GAME.replace("FILE", "book.xlsx").replace(", open", ", open" + more)))
    assert (list(rules.start().evaluate("[beast.name for beast in herd]")), rules.warnings) == (["Imp", "Elk"], ())
