"""Reads each card's cells, applying the deck's `read "…" as …` lines, and warns of suspect cells."""

import re
from collections import defaultdict
from collections.abc import Sequence

from .. import nodes
from ..limits import find_control_character
from ..printing.expressions import print_expression
from ..spreadsheets import column_letters
from .columns import Binding
from .grids import SheetRow
from .report import SheetReport, listed, quoted
from .request import DeckField
from .titles import Certainty
from .values import CellValues

_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_EXPORTED_DATE = re.compile(rf"\d\d?-{_MONTH}|{_MONTH}-\d\d|\d\d?/\d\d?/20\d\d")
_FAILED_FORMULA = re.compile(r"#(?:REF!|N/A|NAME\?|VALUE!|DIV/0!|NUM!|NULL!|ERROR!|SPILL!|CALC!)|Err:\d{3}")

_WARNINGS = {
    "date": "holds the date or time {text}, which is what a spreadsheet program makes of 1-2, 1/2 or 1:2",
    "formula": "holds the formula {text} but no value for it, so it is read as {value}",
    "failure": "holds {text}, which is what a formula gives when it fails",
    "blank": "is blank, so it is read as 1 copy, though some card-printing tools print none",
}


class CellReader:
    def __init__(self, report: SheetReport, bindings: Sequence[Binding], values: CellValues) -> None:
        self._report, self._bindings, self._values = report, bindings, values
        self._fields = {binding.column: binding.field for binding in bindings}
        self._doubts: dict[tuple[Binding, str], list[tuple[SheetRow, str]]] = defaultdict(list)

    def read(self, row: SheetRow) -> tuple[str, ...]:
        if row.merged or row.suspects or self._values.are_stated:
            return tuple(self._cell(row, binding) for binding in self._bindings)
        # A shortcut: most cells are a plain word or number, which needs none of the checks.
        cells = ((row[binding.column], binding) for binding in self._bindings)
        return tuple(
            text if text.isdecimal() or text.isalpha() else self._cell(row, binding) for text, binding in cells
        )

    def _cell(self, row: SheetRow, binding: Binding) -> str:
        column = self._source(row, binding) if row.merged else binding.column
        text, suspect = row[column], row.suspects.get(column)
        for written in (suspect.text, text) if suspect else (text,):
            if (value := self._values.of(written, binding.field)) is not None:
                return value
        if control := find_control_character(text):
            place = f"row {row.number}, column {column_letters(column + 1)}"
            message = f"{place} holds the control character U+{ord(control[0]):04X}"
            raise self._report.error(row, column, message, "Type the cell again without it.")
        if suspect:
            self._doubts[binding, suspect.sort].append((row, suspect.text))
        elif binding.field.type == "text" and (_EXPORTED_DATE.fullmatch(text) or _FAILED_FORMULA.fullmatch(text)):
            self._doubts[binding, "failure" if text[0] in "#E" else "date"].append((row, text))
        elif (
            binding.field.name == "copies" and not text and row.filled and binding.match not in (Certainty.EXACT, None)
        ):
            self._doubts[binding, "blank"].append((row, text))
        return text

    def _source(self, row: SheetRow, binding: Binding) -> int:
        """The column to read. A cell merged across columns gives its value to each field of one type, except texts."""
        _, left = row.merged.get(binding.column, (0, binding.column))
        other = self._fields.get(left)
        return left if other and other.type == binding.field.type != "text" else binding.column

    def warn(self) -> None:
        for (binding, sort), found in self._doubts.items():
            (row, text), *others = found
            letters, value = column_letters(binding.column + 1), row[binding.column]
            doubt = _WARNINGS[sort].format(text=quoted(text), value=quoted(value) if value else "blank")
            message = f"cell {letters}{row.number}, for '{binding.field.name}', {doubt}"
            if others:
                message += f"; the same goes for {listed([f'{letters}{row.number}' for row, _ in others])}"
            self._report.warn(row, binding.column, message, self._hint(sort, text, binding.field))

    def _hint(self, sort: str, text: str, field: DeckField) -> str:
        def read_as(value: str) -> str:
            return f"read {print_expression(nodes.Text((text,)))} as {value} in {field.name}"

        if sort == "blank":
            return self._report.write((read_as("1"), "if that is right"), (read_as("0"), "if not"))
        hint = self._report.write((read_as('"…"' if field.type == "text" else "…"), "with what it should be"))
        return f"{hint} Or open the file in a spreadsheet program and save it." if sort == "formula" else hint
