"""Finds the deck's table in a file: its encoding and separator or its sheet, and its header row.

The separator, the sheet and the header are all found the same way: by which of them names the most of the deck's
columns.
"""

import re
from collections import Counter
from collections.abc import Sequence

from attrs import frozen

from .. import nodes
from ..decoding import decode_text, guessed_encoding_message
from ..diagnostics import Diagnostic, RulebookError, did_you_mean
from ..spreadsheets import column_key
from ..workbooks import UnreadableWorkbook, Workbook, open_workbook
from .grids import Grid, SheetRow, file_error, sheet_grid, text_grids, tidy, whole_number
from .report import SheetReport, listed, quoted
from .selection import SettledRows
from .titles import Certainty, Titles


@frozen
class LocatedTable:
    grid: Grid
    header: SheetRow | None
    score: tuple[int, int]
    """How many of the deck's columns the header names, and how many of them exactly."""


class Locator:
    def __init__(self, report: SheetReport, titles: Titles, selection: SettledRows) -> None:
        self._report, self._titles, self._selection = report, titles, selection
        self._request = request = report.request
        bindings = request.every(nodes.ReadColumn)
        self._by_place = {
            binding.column.number - 1: request.field(binding.field) for binding in bindings if binding.column.number
        }
        named = request.columns_read()
        named += (column for each in request.every(nodes.SkipColumns) for column in each.columns)
        self._named = {column_key(tidy(column.title)) for column in named if column.title}
        self._stated_header = request.only(nodes.ReadHeader)
        self._guessed_encoding = ""

    def locate(self, data: bytes | str) -> LocatedTable:
        name = self._request.file
        is_workbook = data[:4] in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0") or name.lower().endswith((".xlsx", ".ods"))
        if misplaced := self._request.only(nodes.ReadEncoding if is_workbook else nodes.ReadSheet):
            why = "is a workbook, which needs no encoding" if is_workbook else "is a text file, which has no sheets"
            raise RulebookError([Diagnostic(misplaced.span, f"'{name}' {why}", "Remove this line.")])
        table = self._in_workbook(data) if is_workbook and isinstance(data, bytes) else self._in_text(data)
        if table.header is None and (self._stated_header or not self._by_place):
            raise self._no_header(table.grid)
        self._warn_of_header(table)
        return table

    def _no_header(self, grid: Grid) -> RulebookError:
        if stated := self._stated_header:
            message = f"row {stated.row} is not among the first filled rows of {self._report.where}"
            return RulebookError([Diagnostic(stated.span, message, "Give the number that the spreadsheet shows.")])
        first = next(grid.rows(), SheetRow(1, []))
        fields = ", ".join(sorted(field.name for field in self._request.fields.values()))
        ways = ('read column "Header" as name', "for each header"), ("read column A as name", "if there are none")
        hint = f"No header near the top is any of: {fields}. {self._report.write(*ways)}"
        return self._report.error(first, 0, "no row here names the deck's columns", hint)

    # The header

    def _table(self, grid: Grid) -> LocatedTable:
        if stated := self._stated_header:
            header = next((row for row in grid.top() if row.number == stated.row), None)
            return LocatedTable(grid, header, self._score(header) if header else (0, 0))
        best = LocatedTable(grid, None, (0, 0))
        for row in grid.top():
            could_win = (len(row.filled) + len(row.merged), True) > _rank(best) and not self._selection.names(row)
            if could_win and (score := self._score(row))[0]:
                best = max(best, LocatedTable(grid, row, score), key=_rank)
        return best

    def _warn_of_header(self, table: LocatedTable) -> None:
        """Warns if the header may really be a card: it has just one known word, and a row above it is as full."""
        if table.header is None or self._stated_header or table.score[0] > 1:
            return
        width = max(2, len(table.header.filled))
        above = (row for row in table.grid.top() if row.number < table.header.number)
        if rival := next((row for row in above if len(row.filled) >= width and not self._selection.names(row)), None):
            number = table.header.number
            message = f"row {number} is read as the header, which is a guess: it could be row {rival.number}"
            hint = self._report.write((nodes.ReadHeader(number), "or the number of the right row"))
            self._report.warn(table.header, next(iter(table.header.filled), 0), message, hint)

    def _score(self, row: SheetRow) -> tuple[int, int]:
        exact: set[str] = set()
        loose: set[str] = set()
        for column, cell in enumerate(row.cells):
            meaning = self._titles.meaning(cell)
            if cell and self._named and column_key(cell) in self._named:
                exact.add(column_key(cell))
            elif meaning and self._by_place.get(column, meaning.field) is meaning.field:
                agrees = meaning.match is Certainty.EXACT or column in self._by_place
                (exact if agrees else loose).add(column_key(meaning.field.name))
        # A card may be called "Count", or be of the type "Card".
        if not exact and (self._by_place or any(whole_number(cell) is not None for cell in row.cells)):
            return 0, 0
        return len(exact | loose), len(exact)

    # Text files

    def _in_text(self, data: bytes | str) -> LocatedTable:
        name, stated = self._request.file, self._request.only(nodes.ReadEncoding)
        try:
            text, self._guessed_encoding = decode_text(name, data, self._name_an_encoding(), _codec(stated))
        except (LookupError, ValueError):
            assert stated is not None
            raise RulebookError([Diagnostic(stated.span, _unknown(stated), _ENCODINGS)]) from None
        tables = {separator: self._table(grid) for separator, grid in text_grids(name, text).items()}
        return tables[max(tables, key=lambda separator: _separator_rank(tables[separator], separator))]

    def _name_an_encoding(self) -> str:
        return f"{self._report.write((nodes.ReadEncoding('cp1251'), 'or whichever it is in'))} {_ENCODINGS}"

    def warn_of_encoding(self, rows: Sequence[SheetRow]) -> None:
        doubtful = ((row, column) for row in rows for column, cell in enumerate(row.cells) if not cell.isascii())
        if self._guessed_encoding and (found := next(doubtful, None)):
            row, column = found
            message = guessed_encoding_message(self._guessed_encoding, quoted(row[column]))
            way = nodes.ReadEncoding(self._guessed_encoding), "if that is right, or else name another"
            self._report.warn(row, column, message, f"{self._report.write(way)} {_ENCODINGS}")

    # Workbooks

    def _in_workbook(self, data: bytes) -> LocatedTable:
        workbook = self._opened(data)
        if stated := self._request.only(nodes.ReadSheet):
            self._report.sheet = name = self._stated_sheet(stated, workbook)
            sheets = self._opened(data, name)["sheets"] if name in workbook["hidden"] else workbook["sheets"]
            return self._table(sheet_grid(next(sheet for sheet in sheets if sheet["name"] == name)))
        tables = [self._table(sheet_grid(sheet)) for sheet in workbook["sheets"]]
        deck = column_key(self._request.deck)
        chosen = next((table for table in tables if column_key(table.grid.sheet) == deck), None)
        if chosen is None:
            chosen = self._guess_sheet(tables, [name for name in workbook["hidden"] if self._is_near(name)])
        self._report.sheet = chosen.grid.sheet
        return chosen

    def _opened(self, data: bytes, *hidden_sheet: str) -> Workbook:
        try:
            return open_workbook(data, *hidden_sheet)
        except UnreadableWorkbook as error:
            hint = "Copy the cards to a new sheet, or save them as CSV."
            raise file_error(self._request.file, 1, 1, str(error), hint) from None

    def _stated_sheet(self, stated: nodes.ReadSheet, workbook: Workbook) -> str:
        names = [*(sheet["name"] for sheet in workbook["sheets"]), *workbook["hidden"]]
        if alike := [name for name in names if column_key(name) == column_key(stated.title)]:
            return stated.title if stated.title in alike else alike[0]
        hint = did_you_mean(stated.title, names) or f"It has {listed([*map(quoted, names)])}."
        raise RulebookError([Diagnostic(stated.span, f"'{self._request.file}' has no sheet '{stated.title}'", hint)])

    def _guess_sheet(self, tables: list[LocatedTable], hidden: list[str]) -> LocatedTable:
        filled = [table for table in tables if table.grid.top()]
        fitting = [table for table in filled if table.header or self._by_place]
        if not fitting:
            return next(iter(filled), LocatedTable(Grid("", iter(())), None, (0, 0)))
        chosen = max(fitting, key=lambda table: (self._is_near(table.grid.sheet), table.score))
        # A sheet with a name like the deck's is a rival even if none of its headers is known.
        rivals = (table for table in filled if table in fitting or self._is_near(table.grid.sheet))
        if others := [*(table.grid.sheet for table in rivals if table is not chosen), *hidden]:
            self._report.sheet = name = chosen.grid.sheet
            message = f"the deck '{self._request.deck}' is read from the sheet '{name}', which is a guess:"
            message += f" it could be {listed([*map(quoted, others)], 'or')}"
            row = chosen.header or chosen.grid.top()[0]
            hint = self._report.write((nodes.ReadSheet(name), "or the name of the right sheet"))
            self._report.warn(row, next(iter(row.filled), 0), message, hint)
        return chosen

    def _is_near(self, sheet: str) -> bool:
        return _stem(sheet) in {_stem(self._request.deck), _stem(self._request.kind)} - {()}


_ENCODINGS = (
    "Excel saves Central European text as cp1250, Cyrillic as cp1251, Greek as cp1253, Japanese as cp932, Chinese as"
    " gbk or big5, and Korean as cp949."
)


def _codec(stated: nodes.ReadEncoding | None) -> str:
    if stated and (not stated.encoding or column_key(stated.encoding) in ("idna", "punycode")):  # not for files
        raise LookupError
    return stated.encoding if stated else ""


def _unknown(stated: nodes.ReadEncoding) -> str:
    return f"'{stated.encoding}' is not an encoding that a spreadsheet can be read in"


def _rank(table: LocatedTable) -> tuple[int, bool]:
    """Ranks candidate headers by the columns that they name. In a tie, a title such as "Card" loses."""
    named, exactly = table.score
    return named, exactly > 0 or (table.header is not None and len(table.header.filled) > 1)


def _separator_rank(table: LocatedTable, separator: str) -> tuple[int, ...]:
    """Ranks a separator by the header that it gives. If it gives none, by how many rows it cuts to the same width."""
    top = table.grid.top()
    if table.header and table.score[0]:
        width = len(table.header.cells)
        return table.score[0], all(len(row.cells) <= width for row in top if row.number > table.header.number)
    widths = Counter(len(row.cells) for row in top if len(row.cells) > 1)
    # A comma loses a tie, since it is the likeliest of the separators to be part of a cell.
    return 0, max(widths.values(), default=0), separator != ","


def _stem(name: str) -> tuple[str, ...]:
    """A name reduced so that "Monsters", "Monster cards" and `monster_deck` are equal."""
    words = (re.sub(r"(?:ies|es|[sey])$", "", word) for word in column_key(name).split("_"))
    return tuple(word for word in words if word not in ("deck", "pil", "card", "list"))
