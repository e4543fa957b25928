"""Binds a sheet's columns to the deck's fields, and warns of columns that are left out but may matter."""

import re
from collections import defaultdict
from collections.abc import Sequence

from attrs import frozen

from .. import nodes
from ..diagnostics import Diagnostic, RulebookError, did_you_mean
from ..printing.directions import direction_line
from ..spreadsheets import LINKS, column_key, column_letters
from .grids import SheetRow, tidy, whole_number
from .report import SheetReport, can_be_typed, listed, quoted
from .request import DeckField, duplicate_error
from .titles import Certainty, Titles, is_synonym
from .values import CellValues

_MAX_COMPARED = 200
_NOTES = re.compile(r"(?:^|_)(?:notes?|comments?|remarks?|todo|to_do)(?:_|$)")
_FOR_PRINTING = re.compile(
    r"^@|(?:^|_)(?:id|art|artwork|artist|image|img|picture|icon|illustration|file|filename|url|back|front|background"
    r"|frame|border|template|layout|font|flavou?r)s?\d*(?:_|$)"
)
_LIKE_A_NUMBER = re.compile(r"\D{0,2}\d{1,18}(?:\W{1,3}\d{1,18}|\D{0,10})")
_MAY_COUNT = re.compile(r"(?:number|num|no|nr|n|x|#)[.:]?")


@frozen
class Binding:
    """A column, and the field that it gives."""

    column: int
    field: DeckField
    match: Certainty | None
    """How well the header matches, or `None` if a `read column` line made the binding."""


class SheetColumns:
    def __init__(self, report: SheetReport, titles: Titles, header: SheetRow | None, first: SheetRow) -> None:
        """If there is no header, warnings point at the `first` row."""
        self._report, self._request, self._titles = report, report.request, titles
        self.header = header or SheetRow(0, [])
        self._shown = header or first
        self._by_key: dict[str, list[int]] = defaultdict(list)
        for column, title in enumerate(self.header.cells):
            self._by_key[column_key(title)].append(column)
        self.bindings = self._stated_bindings()
        self.skipped = self._stated_skips()
        self._name_column: int | None = None

    def find(self, column: nodes.Column) -> int:
        """The one column that a direction names."""
        found = self._all(column)
        if not found:
            raise RulebookError([Diagnostic(column.span, *self._missing(column))])
        if len(found) > 1:
            letters = listed([column_letters(each + 1) for each in found], "or")
            message = f"{self._report.where} has several columns headed '{column.title}'"
            raise RulebookError([Diagnostic(column.span, message, f"Name it by its letter: {letters}.")])
        return found[0]

    def _all(self, column: nodes.Column) -> list[int]:
        if column.number:
            return [column.number - 1]
        alike = self._by_key.get(column_key(title := tidy(column.title)), [])
        return [each for each in alike if self.header[each] == title] or alike

    def _missing(self, column: nodes.Column) -> tuple[str, str]:
        titles = [title for title in self.header.cells if title][:_MAX_COMPARED]
        known = f"Row {self.header.number} has {listed([*map(quoted, titles)])}." if titles else "It has no header."
        return f"{self._report.where} has no column '{column.title}'", did_you_mean(column.title, titles) or known

    def _stated_bindings(self) -> list[Binding]:
        stated: dict[DeckField, nodes.ReadColumn] = {}
        for direction in self._request.every(nodes.ReadColumn):
            field = self._request.field(direction.field)
            if stated.setdefault(field, direction) is not direction:
                raise duplicate_error(stated[field], direction, f"there are two columns for '{field.name}'")
        return [Binding(self.find(direction.column), field, None) for field, direction in stated.items()]

    def _stated_skips(self) -> set[int]:
        skipped: set[int] = set()
        for column in dict.fromkeys(each for line in self._request.every(nodes.SkipColumns) for each in line.columns):
            skipped.update(found := self._all(column))
            if not found and len(self._report.warnings) < _MAX_COMPARED:
                self._report.warn_at(column, *self._missing(column))
        return skipped

    # Binding the other columns by their headers

    def bind_the_rest(self, rows: Sequence[SheetRow], values: CellValues) -> None:
        self._refuse_empty_places(rows)
        taken, given = (
            self.skipped | {binding.column for binding in self.bindings},
            {binding.field for binding in self.bindings},
        )
        offers: dict[DeckField, list[Binding]] = defaultdict(list)
        for column, title in enumerate(self.header.cells):
            meaning = self._titles.meaning(title)
            if meaning and column not in taken and meaning.field not in given:
                offers[meaning.field].append(Binding(column, meaning.field, meaning.match))
        unfilled = [field for field in self._request.fields.values() if field not in given and field not in offers]
        for field, offered in offers.items():
            if any(is_synonym(other, field) for other in unfilled if field.name in ("name", "copies", LINKS)):
                offered = [
                    binding
                    for binding in offered
                    if binding.match not in (Certainty.SYNONYM, Certainty.DOUBTFUL_SYNONYM)
                ]
            if suited := [
                binding
                for binding in offered
                if binding.match is Certainty.EXACT or _cells_agree(binding, rows, values)
            ]:
                self.bindings.append(self._best(sorted(suited, key=lambda binding: binding.match or 0)))
        self.bindings.sort(key=lambda binding: binding.column)
        self._name_column = self.column_of("name")

    def column_of(self, field: str) -> int | None:
        return next((binding.column for binding in self.bindings if binding.field.name == field), None)

    def name(self, row: SheetRow) -> str:
        return "" if self._name_column is None else row[self._name_column]

    def _refuse_empty_places(self, rows: Sequence[SheetRow]) -> None:
        """Refuses a column past the sheet's last: `read column HP as hp` names the 224th, where "HP" was meant."""
        width = max(len(row.cells) for row in (self.header, *rows))
        for column in self._request.columns_read():
            if column.number > width:
                message = f"{self._report.where} does not go as far as column {column_letters(column.number)}"
                raise RulebookError([Diagnostic(column.span, message, "A column's header goes in quotes.")])

    def _best(self, bindings: list[Binding]) -> Binding:
        best, *others = bindings
        name, reading = best.field.name, self._read_as(best.column, best.field)
        if others and others[0].match is Certainty.EXACT:
            hint = self._report.write((reading, "or the letter of the right one"))
            raise self._report.error(self.header, others[0].column, f"there are two columns for '{name}'", hint)
        start = f"the column {self.called(best.column)} is read as '{name}', which is a guess"
        if others and best.match is not Certainty.EXACT:
            message = f"{start}: it could be {listed([self.called(binding.column) for binding in others], 'or')}"
            self._report.warn(self.header, best.column, message, self._report.write((reading, "or the right column")))
        elif best.match is Certainty.DOUBTFUL_SYNONYM:
            hint = self._report.write((reading, "if that is right"), (self._skip([best.column]), "if not"))
            self._report.warn(self.header, best.column, start, hint)
        return best

    # Columns that are left out

    def left_out(self, cards: Sequence[SheetRow]) -> dict[int, list[str]]:
        """The filled cells of each column that gives no field."""
        bound = {binding.column for binding in self.bindings}
        cells: dict[int, list[str]] = {column: [] for column in self.header.filled if column not in bound}
        for row in cards:
            for column, cell in enumerate(row.cells):
                if cell and column not in bound:
                    cells.setdefault(column, []).append(cell)
        return dict(sorted(cells.items()))

    def warn_of_left_out(self, left_out: dict[int, list[str]]) -> None:
        given = {binding.field for binding in self.bindings}
        unfilled = [field for field in self._request.fields.values() if field not in given][:_MAX_COMPARED]
        settled = self.skipped | {self.find(each.column) for each in self._request.every(nodes.SkipRowsIf)}
        doubtful: dict[int, list[DeckField]] = {}
        for column in [column for column in left_out if column not in settled][:_MAX_COMPARED]:
            if field := self._near_miss(column, left_out[column], unfilled):
                ways = (self._read_as(column, field), "if it is"), (self._skip([column]), "if not")
                message = f"the column {self.called(column)} is not a field, so it is left out"
                hint = f"Is it '{field.name}'? {self._report.write(*ways)}"
                self._report.warn(self._shown, column, message, hint)
            elif fields := [field for field in unfilled if self._could_give(column, left_out[column], field)]:
                doubtful[column] = fields
        if doubtful:
            self._warn_of_doubtful(doubtful)

    def _near_miss(self, column: int, cells: list[str], unfilled: list[DeckField]) -> DeckField | None:
        key, meaning = column_key(self.header[column]), self._titles.meaning(self.header[column])
        if meaning and meaning.field in unfilled:
            return next((field for field in unfilled if is_synonym(field, meaning.field)), meaning.field)
        if _MAY_COUNT.fullmatch(key) and self._request.fields["copies"] in unfilled and not _numbers_the_rows(cells):
            return self._request.fields["copies"]
        hint = did_you_mean(key[:60].rstrip(".:"), (field.name for field in unfilled))
        return next((field for field in unfilled if f"'{field.name}'" in hint), None)

    def _could_give(self, column: int, cells: list[str], field: DeckField) -> bool:
        if not cells or not field.expected or self.is_notes(column):
            return False
        if _FOR_PRINTING.search(column_key(self.header[column])):
            return False
        numbers = sum(whole_number(cell) is not None for cell in cells)
        if field.name == "copies":
            return numbers == len(cells) and not _numbers_the_rows(cells)
        if field.type == "number":
            return 2 * sum(bool(_LIKE_A_NUMBER.fullmatch(cell)) for cell in cells) >= len(cells)
        if field.type == "flag":
            marks = {cell.casefold() for cell in cells}
            return len(marks) <= 2 and all(len(mark) < 6 and whole_number(mark) in (None, 0, 1) for mark in marks)
        return field.name != "name" or numbers < len(cells)

    def _warn_of_doubtful(self, doubtful: dict[int, list[DeckField]]) -> None:
        columns = list(doubtful)
        fields = sorted(dict.fromkeys(field for each in doubtful.values() for field in each), key=_copies_last)
        names = listed([self.called(column) for column in columns])
        subject = f"the columns {names} are" if len(columns) > 1 else f"the column {names} is"
        message = f"{subject} left out, and no column gives {listed([f'{field.name!r}' for field in fields], 'or')}"
        example = self._read_as(columns[0], min(doubtful[columns[0]], key=_copies_last))
        ways = (example, "or the like to use a column"), (self._skip(columns), "if the game has no need of it")
        self._report.warn(self._shown, columns[0], message, self._report.write(*ways))

    def is_notes(self, column: int) -> bool:
        return bool(_NOTES.search(column_key(self.header[column])))

    # How messages name a column

    def called(self, column: int) -> str:
        return quoted(self.header[column]) if self.header[column] else column_letters(column + 1)

    def _written(self, column: int) -> nodes.Column:
        title = self.header[column]
        is_alone = len(self._by_key.get(column_key(title), ())) == 1
        return nodes.Column(title) if can_be_typed(title) and is_alone else nodes.Column(number=column + 1)

    def _read_as(self, column: int, field: DeckField) -> str:
        return direction_line(nodes.ReadColumn(self._written(column), nodes.Name(field.name)))

    def _skip(self, columns: list[int]) -> nodes.SkipColumns:
        return nodes.SkipColumns(tuple(map(self._written, columns)))


def _cells_agree(binding: Binding, rows: Sequence[SheetRow], values: CellValues) -> bool:
    """Whether a column's cells suit the field, when its header only resembles the field's name."""
    cells = [row[binding.column] for row in rows if row[binding.column]]
    if not cells:
        return True
    if binding.field.name == "name":
        return binding.match is not Certainty.SYNONYM or any(whole_number(cell) is None for cell in cells)
    if binding.field.name == "copies" and _numbers_the_rows(cells):
        return False
    if binding.field.type != "number":
        return True
    numbers = sum(whole_number(cell) is not None or values.of(cell, binding.field) is not None for cell in cells)
    return 2 * numbers >= len(cells)


def _numbers_the_rows(cells: list[str]) -> bool:
    """Whether the cells count up by one, as row numbers do."""
    first = whole_number(cells[0]) if len(cells) > 3 else None
    return first is not None and all(whole_number(cell) == first + place for place, cell in enumerate(cells))


def _copies_last(field: DeckField) -> bool:
    return field.name == "copies"
