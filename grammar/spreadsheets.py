"""Reads a spreadsheet, as people save them, into a table.

The separator, the sheet and the header row are all found the same way: by which of them names the most columns that
the deck's kind can have.
"""

import csv
import io
import json
import re
import subprocess
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

from attrs import frozen

from . import nodes
from .diagnostics import Diagnostic, RulebookError
from .limits import find_control_character
from .source import Source, Span

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".ods")
MOST_CELLS = 1_000_000
MOST_ROWS = 100_000
LAST_ROW = 1_048_576
HEADER_WITHIN = 50
"""How many filled rows are searched for the header."""
WORKBOOK_SECONDS = 10

OWN_COLUMNS = ("name", "copies", "abilities", "description")
_END = "\ue000end"
_FENCE = re.compile(r"^[ \t]*(?:`{3,}|~{3,})\w*[ \t]*\r?$", re.MULTILINE)
_NUMBER = re.compile(r"-?\d{1,18}")
_ABOUT_A_COLUMN = re.compile(
    r"\(.*\)|\[.*\]|:?-{2,}:?|units?:?|text|string|number|int(eger)?|flag|bool(ean)?|y(es)?/no?", re.IGNORECASE
)

_Row = tuple[int, list[str]]
"""A row that is not blank, with its number."""


@frozen
class CellSpan(Span):
    """The place of a cell. Its excerpt is the cell, marked, and then the row that it stands in."""

    cell: str = ""

    @property
    def text(self) -> str:
        return self.cell

    @property
    def line_text(self) -> str:
        row = _shortened(self.source.lines[self.line - 1], 100)
        return (
            f"{' ' * (self.column - 1)}{_shown(self.cell)}   in row {self.line}, column {_letters(self.column)}: {row}"
        )


@lru_cache(maxsize=1024)
def column_key(text: str) -> str:
    """What a header or a field's name comes to when case and spacing are ignored: "Max HP" gives `max_hp`."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", text).casefold()).strip("_")


def read_table(
    name: str, data: bytes, fields: Iterable[str], *, deck: str = "", most_cells: int = MOST_CELLS
) -> nodes.Table:
    """The table in a file, for a kind that has `fields`. In a workbook, a sheet named after `deck` comes first."""
    known = frozenset(map(column_key, (*fields, *OWN_COLUMNS)))
    is_workbook = data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) or name.lower().endswith((".xlsx", ".ods"))
    rows = iter(_workbook_rows(name, data, known, deck) if is_workbook else _text_rows(name, data, known))
    top = list(islice(rows, HEADER_WITHIN))
    found, index = _find_header(top, known)
    if not found:
        hint = f"A row near the top should hold some of: {', '.join(sorted(known))}."
        raise _error(name, top[0][0] if top else 1, 1, "no row here names the deck's columns", hint)
    header = top[index]
    return _table(name, header, _card_rows(name, header, chain(top[index + 1 :], rows), known, most_cells))


def _find_header(rows: list[_Row], known: frozenset[str]) -> tuple[int, int]:
    """How many columns the likeliest header names, and its index."""
    counts = [len(known & {column_key(_tidy(cell)) for cell in set(cells)}) for _, cells in rows[:HEADER_WITHIN]]
    return (max(counts), counts.index(max(counts))) if counts else (0, 0)


def _card_rows(name: str, header: _Row, rows: Iterable[_Row], known: frozenset[str], most_cells: int) -> list[_Row]:
    """The rows that say something about a card, tidied, and as wide as the header."""
    titles = _tidy_row(name, header)
    used = [index for index, title in enumerate(titles) if title and column_key(title) in known]
    width = max(index for index, title in enumerate(titles, 1) if title)
    kept: list[_Row] = []
    for number, raw in rows:
        if any(map(str.strip, raw[len(titles) :])):
            hint = "Put quotes around a cell that holds the separator, or give this column a header."
            raise _error(name, number, len(titles) + 1, f"row {number} has more cells than the header", hint)
        cells = _tidy_row(name, (number, raw[:width]))
        cells += [""] * (width - len(cells))
        if any(cells[index] for index in used) and cells != titles[:width]:
            kept.append((number, cells))
        if len(kept) > MOST_ROWS:
            raise _error(name, number, 1, f"this deck goes past the limit of {MOST_ROWS:,} rows")
        most_cells -= width
        if most_cells < 0:
            raise _error(name, number, 1, f"the spreadsheets go past the limit of {MOST_CELLS:,} cells in all")
    kept = kept[1:] if _starts_with_units(titles, used, kept) else kept
    return kept[:-1] if _ends_in_totals(kept) else kept


def _starts_with_units(titles: list[str], used: list[int], rows: list[_Row]) -> bool:
    """Whether the first row only tells about the columns: `(kg)`, `number`, or with no name, words over numbers."""
    if len(rows) < 2:
        return False
    first, *others = (cells for _, cells in rows)
    told = [index for index in used if first[index] and not _ABOUT_A_COLUMN.fullmatch(first[index])]

    def counts_in(index: int) -> bool:
        below = [cells[index] for cells in others if cells[index]]
        return bool(below) and not re.search(r"\d", first[index]) and all(map(_NUMBER.fullmatch, below))

    names = [index for index in used if column_key(titles[index]) == "name" and all(row[index] for row in others)]
    if told:
        return bool(names) and names[0] not in told and all(map(counts_in, told))
    # A card may well be called "Flag" or "(blank)".
    return any(first[index] for index in used if index not in names)


def _ends_in_totals(rows: list[_Row]) -> bool:
    """Whether the last row is labelled as a total, and does add up a column."""
    if len(rows) < 2 or not {"total", "totals", "sum"} & {column_key(cell).rstrip(":") for cell in rows[-1][1]}:
        return False
    columns = zip(*(cells for _, cells in rows), strict=True)
    return any(last == str(sum(int(cell) for cell in above if _NUMBER.fullmatch(cell))) for *above, last in columns)


def _table(name: str, header: _Row, rows: list[_Row]) -> nodes.Table:
    titles = _tidy_row(name, header)
    columns = [index for index, title in enumerate(titles) if title]
    rows = [(header[0], titles), *rows]
    lines = [""] * rows[-1][0]
    for number, cells in rows:
        lines[number - 1] = " | ".join(cells[index] for index in columns)
    source = Source(name, "\n".join(lines))

    def row_of(number: int, cells: list[str]) -> nodes.Row:
        made = tuple(nodes.Cell(cells[index], span=place(number, index + 1, cells[index])) for index in columns)
        return nodes.Row(made, span=Span(source, number, 1, number, len(lines[number - 1]) + 1))

    def place(number: int, column: int, text: str) -> Span:
        return CellSpan(source, number, column, number, column + len(_shown(text)), text)

    first, *others = (row_of(*row) for row in rows)
    return nodes.Table(first, tuple(others), name, span=first.span)


def _tidy_row(name: str, row: _Row) -> list[str]:
    number, cells = row
    for column, cell in enumerate(cells, 1):
        if cell and (control := find_control_character(cell.replace("\r", " ").replace("\u2028", " "))):
            message = f"row {number}, column {_letters(column)} holds the control character U+{ord(control[0]):04X}"
            raise _error(name, number, column, message, "Type the cell again without it.")
    return [cell and _tidy(cell) for cell in cells]


def _tidy(cell: str) -> str:
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell.replace("\ufeff", "").replace("\u200b", ""))
    return " ".join(cell.split())


def _text_rows(name: str, data: bytes, known: frozenset[str]) -> Iterator[_Row]:
    text = _FENCE.sub("", _decode(name, data).removesuffix("\x1a"))
    declared = re.match(r'"?sep=([^"\r\n])', text, re.IGNORECASE)
    separators = declared[1] if declared else "\t,;|" if name.lower().endswith(".tsv") else ",;\t|"

    def merit(separator: str) -> tuple[int, bool]:
        top: list[_Row] = []
        with suppress(RulebookError):
            top.extend(islice(_split(name, text[:200_000], separator), HEADER_WITHIN))
        found, index = _find_header(top, known)
        return found, all(len(cells) <= len(top[index][1]) for _, cells in top[index:])

    return _split(name, text, max(separators, key=merit))


def _decode(name: str, data: bytes) -> str:
    if b"\0" not in data:
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    from charset_normalizer import from_bytes

    # A few words are too little to tell code pages apart, so the usual ones are tried alone first.
    usual = ["utf_32", "utf_16", "utf_16_le", "utf_16_be", "utf_8"] if b"\0" in data else ["cp1252"]
    match = from_bytes(data, cp_isolation=usual, threshold=0.5).best() or from_bytes(data).best()
    if match is None:
        raise _error(name, 1, 1, "this file is not text in any known encoding", "Save it as CSV in UTF-8.")
    return str(match).removeprefix("\ufeff")


def _split(name: str, text: str, separator: str) -> Iterator[_Row]:
    # The strict reader refuses a stray space after a quote. The lenient one hides an unclosed quote, unless it is
    # seen to swallow a line put at the end.
    lines = chain(io.StringIO(text, newline=None), [_END])
    number = 0
    try:
        for number, cells in enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=separator != " "), 1):
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                raise _error(name, number, len(cells), f"a quote opened in row {number} is never closed")
            if number > LAST_ROW:
                raise _error(name, number, 1, f"this sheet goes on past the limit of row {LAST_ROW:,}")
            if any(map(str.strip, cells)):
                yield number, cells
    except csv.Error:
        message = f"a cell in row {number + 1} goes past the limit of {csv.field_size_limit():,} characters"
        raise _error(name, number + 1, 1, message, "Is a quote left open?") from None


def _workbook_rows(name: str, data: bytes, known: frozenset[str], deck: str) -> list[_Row]:
    command = [sys.executable, "-P", str(Path(__file__).with_name("workbooks.py"))]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=WORKBOOK_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        raise _error(name, 1, 1, f"opening this workbook goes past the limit of {WORKBOOK_SECONDS} seconds") from None
    # The reader says why it may be killed before it starts, and how it went if it lives.
    lines = done.stdout.splitlines(keepends=True)
    answers = [line for line in lines if line.endswith(b"\n")] or [b'"the workbook reader could not be started"']
    answer: str | list[tuple[str, list[_Row]]] = json.loads(answers[-1])
    if isinstance(answer, str):
        raise _error(name, 1, 1, answer, "Copy the cards to a new sheet, or save them as CSV.")

    def merit(sheet: tuple[str, list[_Row]]) -> tuple[bool, int]:
        return column_key(sheet[0]) == column_key(deck), _find_header(sheet[1], known)[0]

    return max(answer, key=merit)[1] if answer else []


def _error(name: str, row: int, column: int, message: str, hint: str = "") -> RulebookError:
    return RulebookError([Diagnostic(Span(Source(name, ""), row, column, row, column), message, hint)])


def _shown(cell: str) -> str:
    return _shortened(cell, 60) or "(blank)"


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _letters(column: int) -> str:
    before, last = divmod(column - 1, 26)
    return (_letters(before) if before else "") + chr(ord("A") + last)
