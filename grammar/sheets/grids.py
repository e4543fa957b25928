"""A file's bytes as rows of cells: one grid for each sheet of a workbook, or for each separator that a text may use."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain, islice
from typing import Literal

from attrs import Factory, define, frozen

from ..diagnostics import Diagnostic, RulebookError
from ..source import Source, Span
from ..spreadsheets import LAST_ROW
from ..workbooks import Sheet, Value

HEADER_WITHIN = 50
"""How many filled rows are searched for the header."""

_END = "\ue000end"
_FENCE = re.compile(r"^[ \t]*(?:`{3,}|~{3,})\w*[ \t]*$", re.MULTILINE)
_SPACES = re.compile(r"[^\S\x1c-\x1f\x85]+")
_NUMBER = re.compile(r"([+-]?\d{1,18})(?:[.,]0+)?")


@frozen
class Suspect:
    """A workbook's cell that may not hold what its author typed: it became a date, or is a formula with no value."""

    sort: Literal["date", "formula"]
    text: str


@define(eq=False)
class SheetRow:
    """A row that is not blank. Its number counts from 1, and its columns from 0."""

    number: int
    cells: list[str]
    """With spaces normalised. A cell that is merged with one above it has that one's text."""
    merged: Mapping[int, tuple[int, int]] = {}
    """For each cell that is merged into another, the other's row and column."""
    suspects: Mapping[int, Suspect] = {}

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @cached_property
    def filled(self) -> list[int]:
        """The columns whose cells are not blank and not merged into another."""
        return [column for column, cell in enumerate(self.cells) if cell and column not in self.merged]

    @cached_property
    def first_cell(self) -> str:
        return next(filter(None, self.cells), "")


@define(eq=False)
class Grid:
    sheet: str
    """Empty unless the file is a workbook."""
    _rest: Iterator[SheetRow]
    _top: list[SheetRow] = Factory(list)
    _error: RulebookError | None = None

    def top(self) -> list[SheetRow]:
        """The rows that may hold the header. Only `rows` reports errors, since this may be the wrong separator."""
        try:
            self._top.extend(islice(self._rest, HEADER_WITHIN - len(self._top)))
        except RulebookError as error:
            self._error = error
        return self._top

    def rows(self) -> Iterator[SheetRow]:
        """Every row. It can be iterated only once."""
        yield from self._top
        if self._error:
            raise self._error
        yield from self._rest


def tidy(cell: str) -> str:
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell.replace("\ufeff", "").replace("\u200b", ""))
    return " ".join(cell.split()) if cell.isprintable() else _SPACES.sub(" ", cell).strip(" ")


def whole_number(cell: str) -> int | None:
    return int(found[1]) if (found := _NUMBER.fullmatch(cell)) else None


def file_error(name: str, row: int, column: int, message: str, hint: str = "") -> RulebookError:
    return RulebookError([Diagnostic(Span(Source(name, ""), row, column, row, column), message, hint)])


def text_grids(name: str, text: str) -> dict[str, Grid]:
    """A grid for each separator that the text may use, the likeliest first."""
    text = _FENCE.sub("", text.removesuffix("\x1a"))
    if declared := re.match(r'"?sep=([^"\n]).*', text, re.IGNORECASE):
        return {declared[1]: Grid("", _split(name, text[declared.end() :], declared[1]))}
    separators = "\t,;|" if name.lower().endswith(".tsv") else ",;\t|"
    absent = [
        separator for separator in separators if separator not in text
    ]  # these all give one column, so one is enough
    return {each: Grid("", _split(name, text, each)) for each in separators if each not in absent[1:]}


def _split(name: str, text: str, separator: str) -> Iterator[SheetRow]:
    # The strict reader refuses a stray space after a quote. The lenient one does not report an unclosed quote, so
    # a sentinel line is added at the end: an unclosed quote swallows it.
    lines = chain((line[0] for line in re.finditer(r".*\n|.+", text)), [_END])
    number = 0
    try:
        for number, cells in enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=separator != " "), 1):
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                raise file_error(name, number, len(cells), f"a quote opened in row {number} is never closed")
            if number > LAST_ROW:
                raise file_error(name, number, 1, f"this sheet goes on past the limit of row {LAST_ROW:,}")
            if any(tidied := [cell if cell.isascii() and cell.isalnum() else tidy(cell) for cell in cells]):
                yield SheetRow(number, tidied)
    except csv.Error:
        message = f"a cell in row {number + 1} goes past the limit of {csv.field_size_limit():,} characters"
        raise file_error(name, number + 1, 1, message, "Is a quote left open?") from None


def sheet_grid(sheet: Sheet) -> Grid:
    return Grid(sheet["name"], iter(_sheet_rows(sheet)))


def _sheet_rows(sheet: Sheet) -> Iterable[SheetRow]:
    values = dict(sheet["rows"])
    merged: dict[int, dict[int, tuple[int, int]]] = {}
    for number, column, top, left in sheet["merged"]:
        merged.setdefault(number, {})[column] = top, left
    formulas: dict[int, dict[int, Suspect]] = {}
    for number, column, text in sheet["formulas"]:
        formulas.setdefault(number, {})[column] = Suspect("formula", tidy(text))
    for number in sorted(values.keys() | formulas.keys()):
        row = list(values.get(number, ()))
        for column, (top, left) in merged.get(number, {}).items():
            row[column] = values[top][left] if left == column and top in values else ""
        dates = {column: Suspect("date", value[0]) for column, value in enumerate(row) if isinstance(value, list)}
        yield SheetRow(number, list(map(_text, row)), merged.get(number, {}), dates | formulas.get(number, {}))


def _text(value: Value) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        # Spreadsheets show 15 digits, so a formula that gives 2.9999999999999996 reads 3 to its author.
        return str(int(value)) if value.is_integer() and abs(value) < 2**63 else f"{value:.15g}"
    return value[0] if isinstance(value, list) else tidy(str(value))
