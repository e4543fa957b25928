import io
import random
import sys
import zipfile
from xml.sax.saxutils import escape

import pytest

from rulebones.grammar.diagnostics import Diagnostic, RulebookError
from rulebones.grammar.sheets import reader
from rulebones.grammar.sheets.request import DeckField, SheetRequest
from rulebones.grammar.spreadsheets import column_key

TYPES = {"name": "text", "copies": "number", "max_hp": "number", "flying": "flag"}
FIELDS = {name: DeckField(name, sort, expected=True) for name, sort in TYPES.items()}
CARDS = [["name", "max_hp", "flying"], ["Éowyn", "5", "yes"], ["Crème Brûlée", "12", ""]]
CLEAN = "name,max_hp,flying\nÉowyn,5,yes\nCrème Brûlée,12,\n"


def read(data, name="cards.csv", deck="pile", **more):
    request = SheetRequest(name, deck, "Beast", FIELDS, **more)
    reading, _ = reader.read_sheet(request, data.encode() if isinstance(data, str) else data)
    return reading.table(name, name)


def texts(table):
    return [[cell.text for cell in row.cells] for row in (table.header, *table.rows)]


def refusal(data, name="cards.csv", **more):
    with pytest.raises(RulebookError) as caught:
        read(data, name, **more)
    return str(caught.value)


def packed(parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def xlsx_cell(value):
    if isinstance(value, str):
        return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    return f'<c t="b"><v>{value:d}</v></c>' if isinstance(value, bool) else f"<c><v>{value}</v></c>"


def xlsx(more="", parts=None, **sheets):
    main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

    def links(*targets):
        items = "".join(f'<Relationship Id="{to}" Type="{office}/{sort}" Target="{to}.xml"/>' for sort, to in targets)
        return f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{items}</Relationships>'

    listed = "".join(f'<sheet name="{name}" sheetId="{n}" r:id="{name}"/>' for n, name in enumerate(sheets, 1))
    files = {
        "_rels/.rels": links(("officeDocument", "xl/workbook")),
        "xl/workbook.xml": f'<workbook {main} xmlns:r="{office}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": links(*(("worksheet", name) for name in sheets)),
    }
    for name, rows in sheets.items():
        body = "".join(f"<row>{''.join(map(xlsx_cell, row))}</row>" for row in rows)
        files[f"xl/{name}.xml"] = f"<worksheet {main}><sheetData>{body}{more}</sheetData></worksheet>"
    return packed(files | (parts or {}))


def ods_cell(value):
    if isinstance(value, str):
        return f'<table:table-cell office:value-type="string"><text:p>{escape(value)}</text:p></table:table-cell>'
    return f'<table:table-cell office:value-type="float" office:value="{value}"/>'


def ods(rows, more=""):
    body = "".join(f"<table:table-row>{''.join(map(ods_cell, row))}</table:table-row>" for row in rows)
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    sheet = f'<office:spreadsheet><table:table table:name="Cards">{body}{more}</table:table></office:spreadsheet>'
    content = f"<office:document-content {spaces}><office:body>{sheet}</office:body></office:document-content>"
    mimetype = "application/vnd.oasis.opendocument.spreadsheet"
    return packed({"mimetype": mimetype, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def repeated(cell):
    cell = cell.replace("<table:table-cell", '<table:table-cell table:number-columns-repeated="16384"')
    return f'<table:table-row table:number-rows-repeated="1048000">{cell}</table:table-row>'


SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 with no mark": CLEAN.encode("utf-16-le"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "My cards, second draft\nName\n\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\n", "\n,,\n\n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "spaces": CLEAN.replace(",", " ,\u00a0"),
    "quotes and spaces": 'name, "max_hp" ,flying\n"Éowyn" ,5,yes\n"Crème\nBrûlée",12\n',
    "decomposed accents": CLEAN.replace("É", "E\u0301"),
    "totals": CLEAN + "Total,17,\n",
    "units": CLEAN.replace("\nÉ", "\n,points,(yes or no)\nÉ"),
    "types": CLEAN.replace("\nÉ", "\ntext,Number,yes/no\nÉ"),
    "a Markdown fence": f"```csv\n{CLEAN}```\n",
    "a Markdown table": "|name|max_hp|flying|\n|---|--:|:---|\n|Éowyn|5|yes|\n|Crème Brûlée|12||\n",
    "header twice": CLEAN.replace("\nC", "\nname,max_hp,flying\nC"),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_as_people_save_it_gives_the_same_cards(how):
    assert texts(read(SAVED[how])) == CARDS


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        ("Größe", "cp1252"),
        ("Æther “œil” \u2013 £5", "cp1252"),
        ("é", "cp1252"),
        ("Café", "cp1252"),
        ("Ñandú", "cp1252"),
        ("Déjà vu à la città", "cp1252"),
        ("Mañana Þór", "cp1252"),
        ("Древний дракон северных земель", "cp1251"),
        ("北の国の古いドラゴンと魔法使い", "cp932"),
        ("竜", "utf-16"),
    ],
)
def test_a_short_file_keeps_its_letters(word, encoding):
    for end in "\n", "":
        assert texts(read(f"name\n{word}{end}".encode(encoding))) == [["name"], [word]]


@pytest.mark.parametrize("header", ["Max HP", "max_hp", " MAX-HP ", "Max\u00a0 Hp"])
def test_headers_match_in_any_case_and_spacing(header):
    assert column_key(header) == "max_hp"


def test_a_decimal_comma_stays_in_its_cell():
    assert texts(read("Max HP\n5,0\n")) == [["max_hp"], ["5,0"]]
    assert texts(read("name;Max HP\nA, B, C;5,0\n"))[1] == ["A, B, C", "5,0"]


def test_a_row_of_notes_alone_is_no_card():
    assert texts(read("name,notes\nImp,weak\n,needs art\n")) == [["name"], ["Imp"]]


def test_a_cell_is_placed_by_file_row_and_column():
    cell = read("Cards\n\n,name,max_hp\n,Imp,lots\n").rows[0].cells[1]
    assert cell.span.text == "lots"
    assert str(Diagnostic(cell.span, "not a number")).splitlines() == [
        "cards.csv:4:3: not a number",
        "    4 |   lots   in row 4, column C: Imp | lots",
        "      |   ^^^^",
    ]


@pytest.mark.parametrize(
    ("data", "start"),
    [
        ("name,max_hp\nImp,\x1b[2J\n", "cards.csv:2:2: row 2, column B holds the control character U+001B"),
        ("name\nI\u202emp\n", "cards.csv:2:1: row 2, column A holds the control character U+202E"),
        ('name,max_hp\nImp,"1\nOgre,2\n', "cards.csv:2:2: a quote opened in row 2 is never closed"),
        ("name,max_hp\nImp, the small,1\n", "cards.csv:2:3: row 2 has more cells than the header"),
        ("Imp,1\nOgre,2\n", "cards.csv:1:1: no row here names the deck's columns"),
        ("", "cards.csv:1:1: no row here names the deck's columns"),
        pytest.param("name\n" + "x" * 200_000, "cards.csv:2:1: a cell in row 2 goes past the limit", id="long cell"),
    ],
)
def test_a_bad_file_is_refused_at_its_place(data, start):
    message = refusal(data)
    assert message.startswith(start)
    assert "\x1b" not in message


def test_the_limits_on_cells_and_rows(monkeypatch):
    assert len(read(CLEAN, max_cells=6).rows) == 2
    assert refusal(CLEAN, max_cells=5).startswith("cards.csv:3:1: the spreadsheets go past the limit of 1,000,000")
    monkeypatch.setattr(reader, "MAX_ROWS", 2)
    assert len(read(CLEAN).rows) == 2
    assert refusal(CLEAN + "Imp\n").startswith("cards.csv:4:1: this deck goes past the limit of 2 rows")


def test_mangled_text_is_read_or_refused():
    chance = random.Random(1)
    for _ in range(200):
        data = bytearray(CLEAN.encode())
        for _ in range(3):
            data[chance.randrange(len(data))] = chance.choice(b'",;\n\r\0\xff\xe9 ')
        try:
            table = read(bytes(data))
        except RulebookError as error:
            assert str(error).startswith("cards.csv:")
        else:
            assert all(len(row.cells) == len(table.header.cells) for row in table.rows)


TYPED = [["Draft"], [], CARDS[0], ["Éowyn ", 5.0, "yes"], ["Crème Brûlée", 11.999999999999998]]


def test_workbooks_give_the_same_cards():
    for table in read(xlsx(Notes=[["to do"]], Cards=TYPED), "cards.xlsx"), read(ods(TYPED), "cards.ods"):
        assert texts(table) == CARDS
        assert table.rows[0].span.line == 4


def test_the_sheet_named_after_the_deck_comes_first():
    data = xlsx(Heroes=CARDS, Foes=[["name", "flying"], ["Imp", True]])
    assert texts(read(data, "cards.xlsx", deck="foes"))[1:] == [["Imp", "TRUE"]]


def test_blank_cells_to_the_edge_of_a_sheet_cost_nothing():
    assert texts(read(ods(TYPED, repeated("<table:table-cell/>")), "cards.ods")) == CARDS


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the reader's cap on memory")
@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("corner.xlsx", lambda: xlsx('<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>', Cards=CARDS)),
        ("far.xlsx", lambda: xlsx('<row r="300000"><c r="Z300000"><v>1</v></c></row>', Cards=CARDS)),
        ("repeats.ods", lambda: ods(CARDS, repeated(ods_cell(1)))),
        ("bomb.xlsx", lambda: xlsx(parts={"xl/sharedStrings.xml": b" " * 105_000_000}, Cards=CARDS)),
    ],
)
def test_a_small_workbook_cannot_fill_memory(name, make):
    message = refusal(make(), name)
    assert message.startswith(f"{name}:1:1: ")
    assert "limit of" in message


def test_a_broken_formula_is_not_read_as_blank():
    data = xlsx('<row><c r="B2" t="e"><f>Z9</f><v>#REF!</v></c></row>', Cards=CARDS[:1])
    assert texts(read(data, "cards.xlsx"))[1] == ["", "#REF!", ""]


@pytest.mark.parametrize("row", ["Flag,,", "Rat,five,", ",1O,", ",,yes", "(blank),3,"])
def test_a_first_row_that_may_be_a_card_is_not_taken_for_units(row):
    assert texts(read(CLEAN.replace("\nÉ", f"\n{row}\nÉ")))[1] == row.split(",")


def test_a_card_may_be_called_total():
    assert texts(read(CLEAN + "Total,3,\n"))[-1] == ["Total", "3", ""]


def test_a_damaged_workbook_says_so():
    assert "damaged" in refusal(xlsx(Cards=CARDS)[:300], "cards.xlsx")
