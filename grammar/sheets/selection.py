"""The rows that a deck's `keep` and `skip` lines name."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from .. import nodes
from ..spreadsheets import LAST_ROW
from .grids import SheetRow, tidy
from .request import SheetRequest

Rows = nodes.RowLabel | nodes.RowRange


class RowSet:
    def __init__(self, written: Iterable[Rows]) -> None:
        self.written = list(written)
        self._labels = {folded(each.text) for each in self.written if isinstance(each, nodes.RowLabel)}
        ranges = [each for each in self.written if isinstance(each, nodes.RowRange)]
        self._firsts = sorted(each.first for each in ranges)
        self._lasts = sorted(each.last or LAST_ROW for each in ranges)

    def holds(self, row: SheetRow, name: str = "") -> bool:
        """Whether the row is in the set. `name` is the name of its card, if the columns are known yet."""
        if bisect_right(self._firsts, row.number) > bisect_left(self._lasts, row.number):
            return True
        return bool(self._labels) and not self._labels.isdisjoint(labels(row, name))


class SettledRows:
    """The rows that a deck's directions keep or skip, which the reader therefore need not guess about."""

    def __init__(self, request: SheetRequest) -> None:
        directions = request.every(nodes.SettleRows)
        self.kept = RowSet(rows for each in directions if each.keep for rows in each.rows)
        self.skipped = RowSet(rows for each in directions if not each.keep for rows in each.rows)

    def names(self, row: SheetRow) -> bool:
        return self.kept.holds(row) or self.skipped.holds(row)


def folded(text: str) -> str:
    """A text from the rulebook, normalised for comparison with cells."""
    return tidy(text).casefold()


def labels(row: SheetRow, name: str) -> set[str]:
    return {row.first_cell.casefold(), name.casefold()} - {""}


def any_within(rows: nodes.RowRange, numbers: Sequence[int]) -> bool:
    """Whether any of the sorted `numbers` is in the range."""
    return bisect_left(numbers, rows.first) < bisect_right(numbers, rows.last or LAST_ROW)
