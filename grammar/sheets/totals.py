"""Finds the rows of totals and statistics, by their labels and by whether they add up."""

import re
from collections import Counter
from functools import cached_property

from attrs import Factory, define

from ..spreadsheets import column_key
from .body import NO_CARD, RowVerdict, SheetBody
from .grids import SheetRow, whole_number

_TOTAL = r"totals?|sum|summe|gesamt|somme|suma|totale|totaal|razem|итого|всего|\N{GREEK SMALL LETTER SIGMA}"
"""Words for a total that could also be a card's name."""
_SURE_TOTAL = (
    r"(?:grand|sub|cards?|deck)_?totals?:?|(?:totals?|sum)_?:|(?:(?:number|#|no\.?)_of_cards|card_count|deck_size):?"
    r"|totals?_(?:(?:number|#)_)?(?:of_)?(?:cards?|count|copies|qty|quantity)(?:_in_deck)?:?"
)
_AVERAGE = r"(?:average|avg\.?|mean|median)(?:_\w+)?:?"
_STATISTIC = r"(?:min|max|minimum|maximum|count):?"
_LABEL = re.compile(f"(?P<total>{_TOTAL})|(?P<sure>{_SURE_TOTAL})|(?P<average>{_AVERAGE})|(?P<statistic>{_STATISTIC})")
_LIKE_A_TOTAL = re.compile(r"\b(?:(?:sub)?totals?|sum)\b", re.IGNORECASE)


@define(eq=False)
class _ColumnSums:
    """The sums over some cards, by column, to compare a row of totals with."""

    plain: Counter[int] = Factory(Counter)
    by_copies: Counter[int] = Factory(Counter)
    rows: int = 0
    copies: int = 0
    waiting: list[SheetRow] = Factory(list)
    """Cards that are not counted yet, since most sheets have no total to compare them with."""

    def catch_up(self, copies_column: int | None) -> None:
        for row in self.waiting:
            copies = None if copies_column is None else whole_number(row[copies_column])
            copies = 1 if copies is None else copies
            self.rows, self.copies = self.rows + 1, self.copies + copies
            for column in row.filled:
                number = whole_number(row[column]) or 0
                self.plain[column] += number
                self.by_copies[column] += number * copies
        self.waiting.clear()


class Totals:
    """Call `verdict` and then `note` on each row in order, so that the sums cover the cards above it."""

    def __init__(self, body: SheetBody) -> None:
        self._body = body
        self._all = self._section = _ColumnSums()
        self._cards = 0
        self._after_total = False

    def note(self, row: SheetRow, is_card: bool) -> None:
        if is_card:
            for sums in {self._all, self._section}:
                sums.waiting.append(row)
            self._cards, self._after_total = self._cards + 1, False
        else:
            self._section = _ColumnSums()

    def label(self, row: SheetRow) -> str:
        """The row's sort of label: the name of a group in `_LABEL`, "like" for one such as "Total War", or ""."""
        name = self._body.name(row)
        for cell in (name, row.first_cell) if name else row.cells:
            if 0 < len(cell) < 40 and not cell.isdecimal() and (found := _LABEL.fullmatch(column_key(cell))):
                return found.lastgroup or ""
        return "like" if _LIKE_A_TOTAL.search(name or row.first_cell, 0, 60) else ""

    def verdict(self, row: SheetRow) -> RowVerdict | None:
        label = self.label(row)
        if not label:
            return self._unlabelled(row)
        if label in ("average", "statistic"):
            if self._after_total and self._is_at_the_end(row):
                return RowVerdict(False, "a statistic")
            return RowVerdict(True, "a statistic") if label == "average" else None
        verdict = self._labelled(row, label)
        self._after_total = verdict is not None and not verdict.is_card
        return verdict

    def _labelled(self, row: SheetRow, label: str) -> RowVerdict | None:
        body, adds_up = self._body, any(self._adds_up(row, column) for column in row.filled)
        if label == "sure" or body.lacks_its_name(row):
            return NO_CARD if adds_up else RowVerdict(False, "a total")
        if label == "like":
            return RowVerdict(True, "a total") if adds_up or row is body.rows[-1] else None
        if not adds_up:
            return RowVerdict(True, "a total")
        if not self._is_at_the_end(row):
            return RowVerdict(body.name(row).casefold() == "sum", "a total")
        words = sum(whole_number(row[column]) is None for column in row.filled if column in body.types)
        return NO_CARD if words < 2 else RowVerdict(False, "a total")

    def _unlabelled(self, row: SheetRow) -> RowVerdict | None:
        body = self._body
        if body.lacks_its_name(row):
            may_be = self._cards > 1 and self._is_at_the_end(row) and not body.is_unset(row)
            is_total = may_be and all(self._adds_up(row, column) for column in row.filled if column in body.types)
            return RowVerdict(False, "a total") if is_total else None
        if self._cards < 3 or row is not body.rows[-1]:
            return None
        # A last row is suspect if all its numbers are sums, unless it has just one, which may match by chance.
        numbers = [column for column in row.filled if whole_number(row[column])]
        is_significant = len(numbers) > 1 or len(row.filled) < len(body.header.filled)
        is_significant |= numbers == [body.copies_column] and len(row.filled) <= 2
        is_significant &= all(row[column] != body.rows[-2][column] for column in numbers)
        is_total = bool(numbers) and is_significant and all(self._adds_up(row, column) for column in numbers)
        return RowVerdict(True, "a total") if is_total else None

    def _is_at_the_end(self, row: SheetRow) -> bool:
        return row.number > self._last_ordinary_row

    @cached_property
    def _last_ordinary_row(self) -> int:
        rows = (row for row in reversed(self._body.with_fields) if not self._body.lacks_its_name(row))
        return next((row.number for row in rows if not self.label(row)), 0)

    def _adds_up(self, row: SheetRow, column: int) -> bool:
        body, number = self._body, whole_number(row[column])
        counts_rows = column == body.name_column or column not in body.types
        for sums in self._all, self._section:
            sums.catch_up(body.copies_column)
        return any(
            number in (sums.plain[column], sums.by_copies[column])
            or (number == sums.copies and (counts_rows or column == body.copies_column))
            or (number == sums.rows and counts_rows)
            for sums in (self._all, self._section)
            if sums.rows
        )
