"""Gives the text of each field of each card, after the deck's `read "…" as …` lines, and warns of suspect cells."""

import re
from collections import defaultdict
from collections.abc import Sequence

from .. import nodes
from ..limits import find_control_character
from ..printing.expressions import print_expression
from ..spreadsheets import column_letters
from .columns import Tie
from .grids import Row
from .report import Report, listed, quoted
from .request import Field
from .titles import Match
from .values import Values

_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_EXPORTED_DATE = re.compile(rf"\d\d?-{_MONTH}|{_MONTH}-\d\d|\d\d?/\d\d?/20\d\d")
_FAILED_FORMULA = re.compile(r"#(?:REF!|N/A|NAME\?|VALUE!|DIV/0!|NUM!|NULL!|ERROR!|SPILL!|CALC!)|Err:\d{3}")

_DOUBTS = {
    "date": "holds the date or time {text}, which is what a spreadsheet program makes of 1-2, 1/2 or 1:2",
    "formula": "holds the formula {text} but no value for it, so it is read as {value}",
    "failure": "holds {text}, which is what a formula gives when it fails",
    "blank": "is blank, so it is read as 1 copy, though some card-printing tools print none",
}


class CellReader:
    def __init__(self, report: Report, ties: Sequence[Tie], values: Values) -> None:
        self._report, self._ties, self._values = report, ties, values
        self._fields = {tie.column: tie.field for tie in ties}
        self._doubts: dict[tuple[Tie, str], list[tuple[Row, str]]] = defaultdict(list)

    def read(self, row: Row) -> tuple[str, ...]:
        if row.merged or row.suspects or self._values.are_stated:
            return tuple(self._cell(row, tie) for tie in self._ties)
        # Most cells are a plain word or number, about which there is nothing to ask.
        cells = ((row[tie.column], tie) for tie in self._ties)
        return tuple(text if text.isdecimal() or text.isalpha() else self._cell(row, tie) for text, tie in cells)

    def _cell(self, row: Row, tie: Tie) -> str:
        column = self._source(row, tie) if row.merged else tie.column
        text, suspect = row[column], row.suspects.get(column)
        for written in (suspect.text, text) if suspect else (text,):
            if (value := self._values.of(written, tie.field)) is not None:
                return value
        if control := find_control_character(text):
            place = f"row {row.number}, column {column_letters(column + 1)}"
            message = f"{place} holds the control character U+{ord(control[0]):04X}"
            raise self._report.error(row, column, message, "Type the cell again without it.")
        if suspect:
            self._doubts[tie, suspect.sort].append((row, suspect.text))
        elif tie.field.type == "text" and (_EXPORTED_DATE.fullmatch(text) or _FAILED_FORMULA.fullmatch(text)):
            self._doubts[tie, "failure" if text[0] in "#E" else "date"].append((row, text))
        elif tie.field.name == "copies" and not text and row.filled and tie.match not in (Match.EXACT, None):
            self._doubts[tie, "blank"].append((row, text))
        return text

    def _source(self, row: Row, tie: Tie) -> int:
        """A cell that is merged sideways gives its value to each field of the same type, other than texts."""
        _, left = row.merged.get(tie.column, (0, tie.column))
        other = self._fields.get(left)
        return left if other and other.type == tie.field.type != "text" else tie.column

    def warn(self) -> None:
        for (tie, sort), found in self._doubts.items():
            (row, text), *others = found
            letters, value = column_letters(tie.column + 1), row[tie.column]
            doubt = _DOUBTS[sort].format(text=quoted(text), value=quoted(value) if value else "blank")
            message = f"cell {letters}{row.number}, for '{tie.field.name}', {doubt}"
            if others:
                message += f"; the same goes for {listed([f'{letters}{row.number}' for row, _ in others])}"
            self._report.warn(row, tie.column, message, self._way_out(sort, text, tie.field))

    def _way_out(self, sort: str, text: str, field: Field) -> str:
        def read_as(value: str) -> str:
            return f"read {print_expression(nodes.Text((text,)))} as {value} in {field.name}"

        if sort == "blank":
            return self._report.write((read_as("1"), "if that is right"), (read_as("0"), "if not"))
        hint = self._report.write((read_as('"…"' if field.type == "text" else "…"), "with what it should be"))
        return f"{hint} Or open the file in a spreadsheet program and save it." if sort == "formula" else hint
