"""The rows under a header, with what is true of them as a whole, against which one row is judged."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from attrs import frozen

from .columns import Columns
from .grids import Row


@frozen
class Verdict:
    is_card: bool
    doubt: str = ""
    """What the row looks like, if the verdict is a guess."""


CARD, NO_CARD = Verdict(True), Verdict(False)


class Body:
    def __init__(self, columns: Columns, rows: Sequence[Row]) -> None:
        """`rows` are those that the rulebook does not skip."""
        self.columns, self.header, self.rows = columns, columns.header, rows
        self.types = {tie.column: tie.field.type for tie in columns.ties}
        self.name_column, self.copies_column = columns.column_of("name"), columns.column_of("copies")
        self.with_fields = [row for row in rows if self.gives_a_field(row)]
        named = [bool(self.name(row)) for row in self.with_fields if self.name(row) or not self.is_unset(row)]
        self.is_named = 2 * sum(named) >= len(named) > 0
        """Whether most cards have names, so that a row with none is odd."""

    def name(self, row: Row) -> str:
        return self.columns.name(row)

    def lacks_its_name(self, row: Row) -> bool:
        return self.is_named and not self.name(row)

    def gives_a_field(self, row: Row) -> bool:
        return any(row[column] for column in self.types)

    def is_unset(self, row: Row) -> bool:
        """Whether it has only what empty checkboxes and formulas leave in the rows under the cards."""
        return all(row[column].casefold() in ("", "false", "0") for column in self.types)

    def numbers(self, row: Row) -> list[str]:
        """Its filled cells that ought to be numbers."""
        return [row[column] for column, sort in self.types.items() if sort == "number" and row[column]]

    def is_in_capitals(self, column: int) -> bool:
        return 2 * self._capitals[column] > len(self.with_fields)

    @cached_property
    def _capitals(self) -> Counter[int]:
        return Counter(column for row in self.with_fields for column in self.types if row[column].isupper())

    @cached_property
    def starts_with_signs(self) -> bool:
        """Whether the first column holds tags or colours, which all start as a comment would."""
        return len(self.rows) > 1 and all(row.first_cell.startswith(("#", ";")) for row in self.with_fields)

    @cached_property
    def cards_say_more(self) -> bool:
        """Whether rows of one cell are the fewer, and all the others fill two columns that are not flags."""
        fuller = [row for row in self.with_fields if len(row.filled) > 1]
        if len(fuller) < 2 or 2 * len(fuller) < len(self.with_fields):
            return False
        return sum(self.types.get(column) != "flag" for column in _always_filled(fuller)) > 1

    @cached_property
    def label_columns(self) -> set[int]:
        """Those that every card fills, such as its picture's."""
        return {column for column in _always_filled(self.with_fields or self.rows) if not self.columns.is_notes(column)}


def _always_filled(rows: Sequence[Row]) -> set[int]:
    return set(rows[0].filled).intersection(*(row.filled for row in rows))
