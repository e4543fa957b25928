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
    saved(ROWS)
    rules = load("g.rules")
    game = rules.start()
    columns = [game.evaluate(f"[beast.{field} for beast in herd]") for field in ("name", "max_hp", "flying")]
    assert [list(card) for card in zip(*columns, strict=True)] == CARDS
    assert rules.warnings == ()


def test_a_bad_cell_and_a_near_header_are_placed(saved, bones):
    name = saved([*ROWS[:2], ["Notes", "Flyng", *ROWS[2][2:]], *ROWS[3:], ["", "", 2.5, "Half", ""]])
    ran = bones("check", "g.rules")
    assert ran.status == 1
    assert f"{name}:3:2: warning: the column 'Flyng' is not a field" in ran.out
    assert f"{name}:9:3: in the column 'max_hp', '2.5' is not a whole number" in ran.out


def test_another_word_for_copies_or_name_is_warned_of(tmp_path):
    (tmp_path / "cards.csv").write_text("Card Name;Qty;Cost;Notes\nTea;4;1;hot")
    (tmp_path / "g.rules").write_text(
        'game "G"\n  players 1\ncard C\n  has cost = 0\ndeck d of C from "cards.csv"\nphase main\n  say count(d)'
    )
    assert [each.hint for each in load(tmp_path / "g.rules").warnings] == [
        f"Did you mean '{field}'?" for field in ("name", "copies")
    ]
