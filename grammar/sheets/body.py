"""The rows under a header, and facts about them as a whole, which help to judge whether one row is a card."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from attrs import frozen

from .columns import SheetColumns
from .grids import SheetRow


@frozen
class RowVerdict:
    is_card: bool
    doubt: str = ""
    """If the verdict is a guess, what else the row may be, as in "a total"."""


CARD, NO_CARD = RowVerdict(True), RowVerdict(False)


class SheetBody:
    def __init__(self, columns: SheetColumns, rows: Sequence[SheetRow]) -> None:
        """`rows` are those that the rulebook does not skip."""
        self.columns, self.header, self.rows = columns, columns.header, rows
        self.types = {binding.column: binding.field.type for binding in columns.bindings}
        self.name_column, self.copies_column = columns.column_of("name"), columns.column_of("copies")
        self.with_fields = [row for row in rows if self.gives_a_field(row)]
        named = [bool(self.name(row)) for row in self.with_fields if self.name(row) or not self.is_unset(row)]
        self.is_named = 2 * sum(named) >= len(named) > 0
        """Whether most rows have names, which makes a row without one suspect."""

    def name(self, row: SheetRow) -> str:
        return self.columns.name(row)

    def lacks_its_name(self, row: SheetRow) -> bool:
        return self.is_named and not self.name(row)

    def gives_a_field(self, row: SheetRow) -> bool:
        return any(row[column] for column in self.types)

    def is_unset(self, row: SheetRow) -> bool:
        """Whether its fields hold only blanks, FALSE and 0, as checkboxes and formulas leave in unused rows."""
        return all(row[column].casefold() in ("", "false", "0") for column in self.types)

    def numbers(self, row: SheetRow) -> list[str]:
        """The row's filled cells in the columns of number fields."""
        return [row[column] for column, sort in self.types.items() if sort == "number" and row[column]]

    def is_in_capitals(self, column: int) -> bool:
        return 2 * self._capitals[column] > len(self.with_fields)

    @cached_property
    def _capitals(self) -> Counter[int]:
        return Counter(column for row in self.with_fields for column in self.types if row[column].isupper())

    @cached_property
    def starts_with_signs(self) -> bool:
        """Whether every row starts with `#` or `;`, so that those mark tags or colours and not comments."""
        return len(self.rows) > 1 and all(row.first_cell.startswith(("#", ";")) for row in self.with_fields)

    @cached_property
    def most_rows_are_fuller(self) -> bool:
        """Whether a row with one filled cell is unusual here.

        It is if at least half the rows fill several cells, and those all fill the same two columns other than flags.
        """
        fuller = [row for row in self.with_fields if len(row.filled) > 1]
        if len(fuller) < 2 or 2 * len(fuller) < len(self.with_fields):
            return False
        return sum(self.types.get(column) != "flag" for column in _always_filled(fuller)) > 1

    @cached_property
    def label_columns(self) -> set[int]:
        """The columns, other than notes, that every card fills, such as one of pictures."""
        return {column for column in _always_filled(self.with_fields or self.rows) if not self.columns.is_notes(column)}


def _always_filled(rows: Sequence[SheetRow]) -> set[int]:
    return set(rows[0].filled).intersection(*(row.filled for row in rows))
