"""Tells cards from the other rows of a sheet: comments, headings, units, totals and notes.

Each test gives a verdict or passes. A verdict that is sure is silent, and one that is a guess says why. A guess leans
towards keeping a row that could be a card, since a designer notices a card too many sooner than one too few.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from attrs import Factory, define, frozen

from ..spreadsheets import column_key
from .columns import Columns
from .grids import Row, whole_number
from .titles import Titles

_ABOUT_A_COLUMN = re.compile(
    r"\(.*\)|\[.*\]|:?-{2,}:?|units?:?|text|string|number|int(eger)?|flag|bool(ean)?|y(es)?/no?", re.IGNORECASE
)
_COMMENT = re.compile(r"#+(?:\s|$)|##|//|/\*")
_MAYBE_COMMENT = re.compile(r"[#;](?![0-9a-f]{3,8}$|\d|(?:ref|n/a|name|value|div|num|null)\b)", re.IGNORECASE)
_DECORATED = re.compile(r"[-=*~_\u2014\u2500\u2550]{2}.*|[-=*~\u2013\u2014] .* [-=*~\u2013\u2014]")
_TOTAL = re.compile(r"totals?|sum|summe|gesamt|somme|suma|totale|totaal|razem|итого|всего|σ")  # noqa: RUF001
_SURE_TOTAL = re.compile(
    r"(?:grand|sub|card|cards|deck)_?totals?:?|(?:totals?|sum)_?:|(?:number|#|no\.?)_of_cards:?|card_count:?|deck_size:?"
    r"|totals?_(?:(?:number|#)_)?(?:of_)?(?:cards?|count|copies|qty|quantity)(?:_in_deck)?:?"
)
_LIKE_A_TOTAL = re.compile(r"(?:^|[_(])(?:(?:sub)?totals?|sum)(?:$|[_:)])")
_AVERAGE = re.compile(r"(?:average|avg\.?|mean|median)(?:_\w+)?:?")
_STATISTIC = re.compile(rf"{_AVERAGE.pattern}|(?:min|max|minimum|maximum|count):?")


@frozen
class Verdict:
    is_card: bool
    doubt: str = ""
    """What the row looks like, if the verdict is a guess."""


_CARD, _NO_CARD = Verdict(True), Verdict(False)


@define
class _Sums:
    """What a row of totals could say of some cards, by column."""

    plain: Counter[int] = Factory(Counter)
    by_copies: Counter[int] = Factory(Counter)
    rows: int = 0
    copies: int = 0


class Classifier:
    """Is shown the rows under the header in order, and told which of them became cards."""

    def __init__(self, columns: Columns, titles: Titles, rows: Sequence[Row], top: int) -> None:
        """`rows` are those that the rulebook does not skip, and `top` is the number of the first of all."""
        self._top = top
        self._columns, self._titles, self._rows, self._header = columns, titles, rows, columns.header
        self._types = {tie.column: tie.field.type for tie in columns.ties}
        places = {tie.field.name: tie.column for tie in columns.ties}
        self._name_column, self._copies_column = places.get("name"), places.get("copies")
        self._telling = [row for row in rows if any(row[column] for column in self._types)]
        named = [bool(self.name(row)) for row in self._telling if self.name(row) or not self._is_unset(row)]
        self._is_named = 2 * sum(named) >= len(named) > 0
        self._all, self._section = _Sums(), _Sums()
        self._after_total = False

    def name(self, row: Row) -> str:
        return "" if self._name_column is None else row[self._name_column]

    def verdict(self, row: Row) -> Verdict:
        filled = row.filled
        if not filled:
            return _NO_CARD
        tests = self._comment, self._header_again, self._first_row, self._total, self._heading, self._nameless
        return next(filter(None, (test(row, filled) for test in tests)), _CARD)

    def note(self, row: Row, is_card: bool) -> None:
        if not is_card:
            self._section = _Sums()
            return
        self._after_total = False
        copies = None if self._copies_column is None else whole_number(row[self._copies_column])
        copies = 1 if copies is None else copies
        numbers = [(column, number) for column, cell in enumerate(row.cells) if cell and (number := whole_number(cell))]
        for sums in self._all, self._section:
            sums.rows, sums.copies = sums.rows + 1, sums.copies + copies
            for column, number in numbers:
                sums.plain[column] += number
                sums.by_copies[column] += number * copies

    def looks_like_a_card(self, row: Row) -> bool:
        """For a row above the header."""
        numbers = [row[column] for column, sort in self._types.items() if sort == "number" and row[column]]
        if not numbers or self._total_label(row) or _COMMENT.match(row.first_cell):
            return False
        return all(whole_number(cell) is not None for cell in numbers) and bool(self.name(row) or not self._is_named)

    # Comments and headers

    def _comment(self, row: Row, filled: list[int]) -> Verdict | None:
        if not (_COMMENT.match(row.first_cell) or _MAYBE_COMMENT.match(row.first_cell)) or self._first_column_is_marked:
            return None
        if not _COMMENT.match(row.first_cell):
            may_be_a_card = len(filled) > 1 or len(self._header_columns) == 1
            return Verdict(may_be_a_card, "a comment") if self._types.keys() & set(filled) else None
        if len(filled) == 1:
            return _NO_CARD
        fits = all(self._fits(row, column) for column in filled)
        return Verdict(fits and self.name(row).startswith("#"), "a comment")

    def _fits(self, row: Row, column: int) -> bool:
        """Whether a cell is under the header, and is a number if it has to be."""
        is_read = self._types.get(column) != "number" or whole_number(row[column]) is not None
        return is_read and column < len(self._header.cells)

    @cached_property
    def _first_column_is_marked(self) -> bool:
        """Whether it holds tags or colours, which all start with a sign."""
        return len(self._rows) > 1 and all(row.first_cell.startswith(("#", ";")) for row in self._telling)

    def _header_again(self, row: Row, filled: list[int]) -> Verdict | None:
        if filled == self._header_columns and all(row[column] == self._header[column] for column in filled):
            return _NO_CARD
        if any(top <= self._header.number for top, _ in row.merged.values()):
            return Verdict(False, "a part of the header") if self._types.keys() & set(filled) else _NO_CARD
        if len(filled) > 1 and self._titles.meaning(self.name(row) or row.first_cell):
            known = [column for column in filled if self._titles.meaning(row[column])]
            is_name = self._name_column is not None and self.name(row) == self._header[self._name_column]
            if (len(known) > 1 or is_name) and all(whole_number(row[column]) is None for column in filled):
                return Verdict(False, "the header of another table, whose columns may differ")
        return Verdict(True, "a header") if column_key(self.name(row)) == "name" else None

    @cached_property
    def _header_columns(self) -> list[int]:
        return self._header.filled

    def _first_row(self, row: Row, filled: list[int]) -> Verdict | None:
        if not self._telling or row is not self._telling[0]:
            return None
        if self._header.cells:
            return _NO_CARD if self._tells_of_columns(row) else None
        numbers = [row[column] for column, sort in self._types.items() if sort == "number" and row[column]]
        if row.number != self._top or any(character.isdigit() for cell in numbers for character in cell):
            return None
        return Verdict(not any(cell[:1].isalpha() and len(cell) > 1 for cell in numbers), "a header")

    def _tells_of_columns(self, first: Row) -> bool:
        """Whether a row is units or types: `(kg)`, `number`, or with no name, words over numbers."""
        others = self._telling[1:]
        if not others:
            return False
        told = [column for column in self._types if first[column] and not _ABOUT_A_COLUMN.fullmatch(first[column])]
        has_names = all(map(self.name, others))

        def counts_in(column: int) -> bool:
            below = [whole_number(row[column]) for row in others if row[column]]
            return bool(below) and None not in below and not re.search(r"\d", first[column])

        if told:
            return has_names and self._name_column not in told and all(map(counts_in, told))
        # A card may well be called "Flag" or "(blank)".
        return any(first[column] for column in self._types if not (has_names and column == self._name_column))

    # Totals

    def _total(self, row: Row, filled: list[int]) -> Verdict | None:
        label = self._total_label(row)
        if not label:
            return self._unlabelled_total(row, filled)
        if _STATISTIC.fullmatch(label):
            if self._after_total and row.number > self._last_ordinary_row:
                return Verdict(False, "a statistic")
            return Verdict(True, "a statistic") if _AVERAGE.fullmatch(label) else None
        adds_up, is_last = any(self._adds_up(row, column) for column in filled), row.number > self._last_ordinary_row
        if _SURE_TOTAL.fullmatch(label) or (self._is_named and not self.name(row)):
            verdict = _NO_CARD if adds_up else Verdict(False, "a total")
        elif _TOTAL.fullmatch(label) and adds_up:
            is_bare = sum(whole_number(row[column]) is None for column in filled if column in self._types) < 2
            verdict = _NO_CARD if is_last and is_bare else Verdict(label == "sum" and not is_last, "a total")
        elif _TOTAL.fullmatch(label) or adds_up or row is self._rows[-1]:
            verdict = Verdict(True, "a total")
        else:
            return None
        self._after_total = not verdict.is_card
        return verdict

    def _total_label(self, row: Row) -> str:
        name = self.name(row)
        for label in (
            column_key(cell) for cell in ([name, row.first_cell] if name else row.cells) if 0 < len(cell) < 40
        ):
            if _TOTAL.fullmatch(label) or _SURE_TOTAL.fullmatch(label) or _STATISTIC.fullmatch(label):
                return label
        label = column_key((name or row.first_cell)[:60])
        return label if _LIKE_A_TOTAL.search(label) else ""

    @cached_property
    def _last_ordinary_row(self) -> int:
        ordinary = (row for row in reversed(self._telling) if self.name(row) or not self._is_named)
        return next((row.number for row in ordinary if not self._total_label(row)), 0)

    def _adds_up(self, row: Row, column: int) -> bool:
        number, counts_rows = whole_number(row[column]), column == self._name_column or column not in self._types
        return any(
            number in (sums.plain[column], sums.by_copies[column])
            or (number == sums.copies and (counts_rows or column == self._copies_column))
            or (number == sums.rows and counts_rows)
            for sums in (self._all, self._section)
            if sums.rows
        )

    def _unlabelled_total(self, row: Row, filled: list[int]) -> Verdict | None:
        if self._is_named and not self.name(row):
            is_total = self._all.rows > 1 and not self._is_unset(row)
            is_total = is_total and all(self._adds_up(row, column) for column in filled if column in self._types)
            return Verdict(False, "a total") if is_total and row.number > self._last_ordinary_row else None
        if self._all.rows < 3 or row is not self._rows[-1]:
            return None
        # Whatever its label says, a last row that only adds up the copies, or every column of numbers, is suspect.
        numbers = [column for column in filled if whole_number(row[column])]
        is_sparse = len(filled) < len(self._header_columns) or len(numbers) > 1
        is_sparse |= numbers == [self._copies_column] and len(filled) <= 2
        is_total = bool(numbers) and is_sparse and all(self._adds_up(row, column) for column in numbers)
        return Verdict(True, "a total") if is_total else None

    # Headings between the cards

    def _heading(self, row: Row, filled: list[int]) -> Verdict | None:
        if all(_DECORATED.fullmatch(row[column]) for column in filled) and len(self._header_columns) != 1:
            is_a_line = not any(character.isalnum() for column in filled for character in row[column])
            return _NO_CARD if is_a_line else Verdict(len(filled) > 1, "a heading")
        if len(filled) > 1 or self._inherits(row):
            return None
        column, text = filled[0], row[filled[0]]
        if any(left == column and self._header[each] for each, (_, left) in row.merged.items()):
            return _NO_CARD
        if _DECORATED.fullmatch(text):
            return Verdict(True, "a heading")
        if (
            self._types.get(column) == "number"
            and len(text) > 3
            and text[0].isalpha()
            and not any(map(str.isdigit, text))
        ):
            return Verdict(False, "a heading") if len(self._types) > 1 else None
        if column not in self._types or (self._is_named and column != self._name_column):
            return None
        stands_out = text.endswith((":", ".")) or (
            text.isupper() and len(text) > 3 and not self._is_in_capitals(column)
        )
        return Verdict(True, "a heading or a note") if stands_out or self._cards_say_more else None

    def _is_in_capitals(self, column: int) -> bool:
        return 2 * self._capitals[column] > len(self._telling)

    @cached_property
    def _capitals(self) -> Counter[int]:
        return Counter(column for row in self._telling for column in self._types if row[column].isupper())

    @cached_property
    def _cards_say_more(self) -> bool:
        """Whether rows of one cell are the fewer, and all the others fill some column that is not a flag's."""
        fuller = [row for row in self._telling if len(row.filled) > 1]
        if len(fuller) < 2 or 2 * len(fuller) < len(self._telling):
            return False
        always = set.intersection(*(set(row.filled) for row in fuller))
        return sum(self._types.get(column) != "flag" for column in always) > 1

    def _inherits(self, row: Row) -> bool:
        return any(row[column] for column in row.merged if column in self._types)

    # Rows with no name of their own

    def _nameless(self, row: Row, filled: list[int]) -> Verdict | None:
        gives = [column for column in filled if column in self._types]
        if self._name_column in row.merged and self.name(row):
            return Verdict(True, "more of the card above, whose name is merged into it") if gives else _NO_CARD
        if not gives:
            return self._gives_no_field(filled)
        if not self._is_named or self.name(row):
            return None
        if self._is_unset(row):
            return Verdict(False, "an unused row")
        return Verdict(True, "a note or an unused row, since it has no name")

    def _is_unset(self, row: Row) -> bool:
        """Whether it has only what empty checkboxes and formulas leave in the rows under the cards."""
        return all(row[column].casefold() in ("", "false", "0") for column in self._types)

    def _gives_no_field(self, filled: list[int]) -> Verdict:
        """A row whose only cells are in columns that are left out is a note, unless every card has such a cell."""
        if self._label_columns.isdisjoint(filled):
            return _NO_CARD
        if self._is_named:
            return Verdict(False, "a note, since it has no name") if len(filled) > 1 else _NO_CARD
        return Verdict(True, "a note, since it gives no field")

    @cached_property
    def _label_columns(self) -> set[int]:
        always = set.intersection(*(set(row.filled) for row in self._telling or self._rows))
        return {column for column in always if not self._columns.is_notes(column)}
