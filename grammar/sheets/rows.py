"""Tells cards from the other rows of a sheet: comments, headers, units, totals, headings and notes.

Each test gives a verdict, or `None` to leave the row to the next test. A verdict that is a guess has a `doubt`, which
becomes a warning. Guesses lean towards keeping a row, since a designer notices a card too many sooner than one too few.
"""

import re

from .body import CARD, NO_CARD, RowVerdict, SheetBody
from .grids import SheetRow, whole_number
from .titles import Titles
from .totals import Totals

_ABOUT_A_COLUMN = re.compile(
    r"\(.*\)|\[.*\]|:?-{2,}:?|units?:?|text|string|number|int(eger)?|flag|bool(ean)?|y(es)?/no?", re.IGNORECASE
)
_COMMENT = re.compile(r"#+(?:\s|$)|##|//|/\*")
_MAYBE_COMMENT = re.compile(r"[#;](?![0-9a-f]{3,8}$|\d|(?:ref|n/a|name|value|div|num|null)\b)", re.IGNORECASE)
"""A `#` or `;` that does not start a colour, a card's number or a formula's error."""
_DECORATED = re.compile(r"[-=*~_\u2014\u2500\u2550]{2}.*|[-=*~\u2013\u2014] .* [-=*~\u2013\u2014]")
_WORDS = re.compile(r"[^\W\d_]\D{3,}")


class Classifier:
    """Call `verdict` and then `note` on each row in order, since totals depend on the cards above them."""

    def __init__(self, body: SheetBody, titles: Titles, top: int) -> None:
        """`top` is the number of the sheet's first filled row."""
        self._body, self._header, self._titles, self._top = body, body.header, titles, top
        self._totals = Totals(body)
        self.note = self._totals.note

    def verdict(self, row: SheetRow) -> RowVerdict:
        if not row.filled:
            return NO_CARD
        if row.number < self._header.number:
            return self._above_the_header(row)
        verdict = self._comment(row) or self._header_again(row) or self._first_row(row) or self._totals.verdict(row)
        return verdict or self._heading(row) or self._nameless(row) or CARD

    def _above_the_header(self, row: SheetRow) -> RowVerdict:
        numbers = self._body.numbers(row)
        if not numbers or self._totals.label(row) or _COMMENT.match(row.first_cell) or self._body.lacks_its_name(row):
            return NO_CARD
        return RowVerdict(False, "a card above the header") if None not in map(whole_number, numbers) else NO_CARD

    def _comment(self, row: SheetRow) -> RowVerdict | None:
        body, is_plain = self._body, _COMMENT.match(row.first_cell)
        if not (is_plain or _MAYBE_COMMENT.match(row.first_cell)) or body.starts_with_signs:
            return None
        if not is_plain:
            may_be_a_card = len(row.filled) > 1 or len(self._header.filled) == 1
            return RowVerdict(may_be_a_card, "a comment") if body.gives_a_field(row) else None
        if len(row.filled) == 1:
            return NO_CARD
        fits = None not in map(whole_number, body.numbers(row)) and row.filled[-1] < len(self._header.cells)
        return RowVerdict(fits and body.name(row).startswith("#"), "a comment")

    def _header_again(self, row: SheetRow) -> RowVerdict | None:
        header, name = self._header, self._body.name(row)
        if row.filled == header.filled and all(row[column] == header[column] for column in row.filled):
            return NO_CARD
        if any(top <= header.number for top, _ in row.merged.values()):
            return RowVerdict(False, "a part of the header") if self._body.types.keys() & row.filled else NO_CARD
        is_wordy = len(row.filled) > 1 and not any(map(str.isdecimal, row.cells))
        if is_wordy and self._titles.meaning(name or row.first_cell):
            known = [column for column in row.filled if self._titles.meaning(row[column])]
            if len(known) > 1 or (name and name == self._body.name(header)):
                return RowVerdict(False, "the header of another table, whose columns may differ")
        return RowVerdict(True, "a header") if name.casefold() == "name" else None

    def _first_row(self, row: SheetRow) -> RowVerdict | None:
        if not self._body.with_fields or row is not self._body.with_fields[0]:
            return None
        if self._header.cells:
            return NO_CARD if self._describes_columns(row) else None
        numbers = self._body.numbers(row)
        if row.number != self._top or any(character.isdigit() for cell in numbers for character in cell):
            return None
        return RowVerdict(not any(cell[:1].isalpha() and len(cell) > 1 for cell in numbers), "a header")

    def _describes_columns(self, first: SheetRow) -> bool:
        """Whether the first row gives units or types (`(kg)`, `number`), or has no name and words above numbers."""
        body, others = self._body, self._body.with_fields[1:]
        if not others:
            return False
        unexplained = [
            column for column in body.types if first[column] and not _ABOUT_A_COLUMN.fullmatch(first[column])
        ]
        has_names = all(map(body.name, others))

        def counts_in(column: int) -> bool:
            below = [whole_number(row[column]) for row in others if row[column]]
            return bool(below) and None not in below and not re.search(r"\d", first[column])

        if unexplained:
            return has_names and body.name_column not in unexplained and all(map(counts_in, unexplained))
        # A card may well be called "Flag" or "(blank)".
        return any(first[column] for column in body.types if not (has_names and column == body.name_column))

    def _heading(self, row: SheetRow) -> RowVerdict | None:
        if all(_DECORATED.fullmatch(row[column]) for column in row.filled):
            if len(self._header.filled) == 1:
                return RowVerdict(True, "a heading")
            is_a_line = not any(character.isalnum() for cell in row.cells for character in cell)
            return NO_CARD if is_a_line else RowVerdict(len(row.filled) > 1, "a heading")
        if len(row.filled) > 1 or any(row[column] for column in row.merged if column in self._body.types):
            return None
        return self._lone_cell(row, row.filled[0])

    def _lone_cell(self, row: SheetRow, column: int) -> RowVerdict | None:
        body, text = self._body, row[column]
        if any(left == column and self._header[each] for each, (_, left) in row.merged.items()):
            return NO_CARD  # a banner
        if body.types.get(column) == "number" and _WORDS.fullmatch(text):
            return RowVerdict(False, "a heading") if len(body.types) > 1 else None
        if column not in body.types or body.lacks_its_name(row):
            return None
        is_in_capitals = text.isupper() and len(text) > 3 and not body.is_in_capitals(column)
        stands_out = is_in_capitals or text.endswith((":", ".")) or body.most_rows_are_fuller
        return RowVerdict(True, "a heading or a note") if stands_out else None

    def _nameless(self, row: SheetRow) -> RowVerdict | None:
        body = self._body
        has_its_own = not body.types.keys().isdisjoint(row.filled)
        if body.name_column in row.merged and body.name(row):
            return RowVerdict(True, "more of the card above, whose name is merged into it") if has_its_own else NO_CARD
        if not has_its_own:
            return self._gives_no_field(row)
        if not body.lacks_its_name(row):
            return None
        if body.is_unset(row):
            return RowVerdict(False, "an unused row")
        return RowVerdict(True, "a note or an unused row, since it has no name")

    def _gives_no_field(self, row: SheetRow) -> RowVerdict:
        """Judges a row that fills only columns which are left out. It is a note, unless every card fills one."""
        body = self._body
        if all(map(body.columns.is_notes, row.filled)):
            return NO_CARD
        has_a_label = not body.label_columns.isdisjoint(row.filled)
        if not body.is_named:
            return RowVerdict(has_a_label, "a note, since it gives no field")
        return RowVerdict(False, "a note, since it has no name") if has_a_label and len(row.filled) > 1 else NO_CARD
