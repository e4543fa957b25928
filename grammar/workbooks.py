"""Opens an xlsx or ods file and gives its cells' raw values.

This file runs itself as a subprocess, under a cap on memory, to do so. The library (calamine) allocates a sheet's whole
rectangle, so a file of a few hundred bytes with a cell in the far corner asks for hundreds of gigabytes, and a failed
allocation cannot be caught.
"""

import io
import json
import posixpath
import re
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import product
from typing import TypedDict
from xml.etree import ElementTree

MEGABYTE = 1024 * 1024
MAX_MEMORY = 600 * MEGABYTE
MAX_UNPACKED = 100 * MEGABYTE
MAX_TEXT = 10 * MEGABYTE
MAX_AREA = 5_000_000
MAX_SECONDS = 10

_ERROR_CELL = re.compile(rb'(<(?:x:)?c [^<>]{0,80})t="e"')
_FORMULA_WITHOUT_VALUE = re.compile(rb"(?:</(?:\w+:)?f>|<(?:\w+:)?f [^<>]*/>)(?!\s*<(?:\w+:)?v>(?!0?<))")

Value = str | float | bool | list[str]
"""A date, a time or a duration is its text in a list."""
_Range = tuple[tuple[int, int], tuple[int, int]]
_Formula = tuple[int, int, str]


class Sheet(TypedDict):
    """Rows count from 1, and columns from 0."""

    name: str
    rows: list[tuple[int, list[Value]]]
    """The rows that are not blank, each with its number."""
    merged: list[tuple[int, int, int, int]]
    """For each cell of those rows that is merged into another, its row and column and then the other's."""
    formulas: list[_Formula]
    """The row, the column and the text of each formula that was saved without a value."""


class Workbook(TypedDict):
    sheets: list[Sheet]
    hidden: list[str]
    """The names of the sheets that were not read."""


class UnreadableWorkbook(Exception):
    pass


@lru_cache(maxsize=1)
def open_workbook(data: bytes, hidden_sheet: str = "") -> Workbook:
    """The visible sheets, or only `hidden_sheet` if that is given. Cached, since decks often share a workbook."""
    request = json.dumps(hidden_sheet).encode() + b"\n" + data
    command = [sys.executable, "-P", __file__]
    try:
        done = subprocess.run(command, input=request, capture_output=True, timeout=MAX_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        raise UnreadableWorkbook(f"opening this workbook goes past the limit of {MAX_SECONDS} seconds") from None
    # The subprocess first prints the message to use if it is killed, and then its result, so the last line counts.
    lines = done.stdout.splitlines(keepends=True)
    answers = [line for line in lines if line.endswith(b"\n")] or [b'"the workbook reader could not be started"']
    answer: str | Workbook = json.loads(answers[-1])
    if isinstance(answer, str):
        raise UnreadableWorkbook(answer)
    return answer


def main() -> None:
    _cap_memory()
    _answer(f"opening this workbook goes past the limit of {MAX_MEMORY // MEGABYTE} MB of memory")
    try:
        _answer(_read(json.loads(sys.stdin.buffer.readline()), sys.stdin.buffer.read()))
    except MemoryError:
        raise
    except BaseException:  # A panic in the library is no Exception.
        _answer(f"this workbook is damaged, locked with a password, or spread past the limit of {MAX_AREA:,} cells")


def _answer(answer: str | Workbook) -> None:
    sys.stdout.write(json.dumps(answer, default=lambda date: [str(date)]) + "\n")
    sys.stdout.flush()


def _cap_memory() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError, OSError):  # There is a lower cap already, or the system has none.
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))


def _read(hidden_sheet: str, data: bytes) -> str | Workbook:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
        return f"this workbook unpacks to more than the limit of {MAX_UNPACKED // MEGABYTE} MB"
    repacked = _repacked(archive)
    archive, workbook = zipfile.ZipFile(io.BytesIO(repacked)), CalamineWorkbook.from_filelike(io.BytesIO(repacked))
    is_ods = "content.xml" in archive.namelist()
    extras = _ods_extras(archive) if is_ods else _xlsx_extras(archive)
    result = Workbook(sheets=[], hidden=[])
    area = text = 0
    for about in (about for about in workbook.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet):
        if about.name != hidden_sheet if hidden_sheet else about.visible != SheetVisibleEnum.Visible:
            result["hidden"].append(about.name)
            continue
        sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=not is_ods)
        last_row, last_column = sheet.end or (0, 0)
        area += (last_row + 1) * (last_column + 1)
        if area > MAX_AREA:
            return f"this workbook spreads over more than the limit of {MAX_AREA:,} cells, counting blank ones"
        numbered = enumerate(sheet.to_python(skip_empty_area=False), 1)
        rows = {number: row for number, row in numbered if any(str(value).strip() for value in row)}
        text += sum(len(value) for row in rows.values() for value in row if isinstance(value, str))
        if text > MAX_TEXT:
            return f"this workbook holds more than the limit of {MAX_TEXT // MEGABYTE} MB of text"
        ranges, formulas = extras.get(about.name, ([], []))
        merged = [
            (row + 1, column, top + 1, left)
            for (top, left), (bottom, right) in (ranges if is_ods else sheet.merged_cell_ranges)
            for row, column in product(range(top, min(bottom, last_row) + 1), range(left, min(right, last_column) + 1))
            if row + 1 in rows and (row, column) != (top, left)
        ]
        result["sheets"].append(Sheet(name=about.name, rows=[*rows.items()], merged=merged, formulas=formulas))  # type: ignore[list-item]
    return result


def _repacked(archive: zipfile.ZipFile) -> bytes:
    """A copy in which no part is longer than its header says, and errors such as #REF! are texts instead of blanks."""
    result = io.BytesIO()
    with zipfile.ZipFile(result, "w") as copy:
        for part in archive.infolist():
            with archive.open(part) as file:
                copy.writestr(part.filename, _ERROR_CELL.sub(rb'\1t="str"', file.read(part.file_size)))
    return result.getvalue()


# The library reports neither formulas nor an ods file's merged cells, so these are read from the XML.

_Extras = dict[str, tuple[list[_Range], list[_Formula]]]


def _xlsx_extras(archive: zipfile.ZipFile) -> _Extras:
    parts = set(archive.namelist())
    if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= parts:
        return {}
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): posixpath.join("/xl", link.get("Target", ""))[1:] for link in links}
    # A program that cannot compute formulas may save 0 for each, and set this flag to have them computed on opening.
    zero_is_no_value = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.iterfind("{*}calcPr"))
    extras: _Extras = {}
    for sheet in map(_attributes, book.iterfind("{*}sheets/{*}sheet")):
        part = targets.get(sheet.get("id"), "")
        if part in parts and _FORMULA_WITHOUT_VALUE.search(xml := archive.read(part)):
            extras[sheet["name"]] = [], list(_xlsx_formulas(xml, zero_is_no_value))
    return extras


def _xlsx_formulas(xml: bytes, zero_is_no_value: bool) -> Iterator[_Formula]:
    number = 0
    for _, row in ElementTree.iterparse(io.BytesIO(xml)):
        if _local(row.tag) != "row":
            continue
        number, column = int(row.get("r", number + 1)), -1
        for cell in row:
            letters = cell.get("r", "").rstrip("0123456789")[::-1]
            column = sum((ord(c) - 64) * 26**place for place, c in enumerate(letters)) - 1 if letters else column + 1
            formula, value = cell.findtext("{*}f"), cell.findtext("{*}v")
            is_saved = (value is not None and cell.get("t") == "str") or value not in (None, "", "0" * zero_is_no_value)
            if formula is not None and not is_saved:
                yield number, column, f"={formula}"
        row.clear()


def _ods_extras(archive: zipfile.ZipFile) -> _Extras:
    xml = archive.read("content.xml")
    extras: _Extras = {}
    ranges: list[_Range] = []
    formulas: list[_Formula] = []
    row = column = 0
    for _, element in ElementTree.iterparse(io.BytesIO(xml)) if re.search(b"-spanned=|:formula=", xml) else ():
        tag, about = _local(element.tag), _attributes(element)
        if tag in ("table-cell", "covered-table-cell"):
            height, width = (int(about.get(f"number-{each}-spanned", 1)) for each in ("rows", "columns"))
            if height * width > 1:
                ranges.append(((row, column), (row + height - 1, column + width - 1)))
            if "formula" in about and about.get("value-type", "error") == "error" and not _shows_nothing(element):
                formulas.append((row + 1, column, about["formula"].removeprefix("of:")))
            column += int(about.get("number-columns-repeated", 1))
        elif tag == "table-row":
            row, column = row + int(about.get("number-rows-repeated", 1)), 0
            element.clear()
        elif tag == "table":
            extras[about.get("name", "")] = ranges, formulas
            ranges, formulas, row = [], [], 0
    return extras


def _shows_nothing(cell: ElementTree.Element) -> bool:
    """LibreOffice saves a formula that gives an empty text as an empty paragraph."""
    return cell.findtext("{*}p") == ""


def _attributes(element: ElementTree.Element) -> dict[str, str]:
    return {_local(name): value for name, value in element.attrib.items()}


def _local(name: str) -> str:
    return name.rpartition("}")[2]


if __name__ == "__main__":
    main()
