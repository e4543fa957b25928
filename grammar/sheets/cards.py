"""Decides which rows are cards: by the deck's directions where they say, and otherwise by a guess with a warning."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from .. import nodes
from ..diagnostics import did_you_mean
from .body import CARD, RowVerdict, SheetBody
from .columns import SheetColumns
from .grids import SheetRow
from .report import SheetReport, can_be_typed, listed, quoted
from .rows import Classifier
from .selection import Rows, SettledRows, any_within, folded, labels
from .titles import Titles

_MAX_LABELS = 8
_MAX_UNUSED = 20


class CardFinder:
    def __init__(self, report: SheetReport, columns: SheetColumns, titles: Titles, selection: SettledRows) -> None:
        self._report, self._columns, self._titles, self._selection = report, columns, titles, selection
        self._name = columns.name
        self._tests: dict[tuple[int, bool], set[str]] = {}
        """The values of `skip rows if`, by the column tested and whether the test is `is not`."""
        for direction in report.request.every(nodes.SkipRowsIf):
            key, values = (columns.find(direction.column), direction.negated), set(map(folded, direction.values))
            known = self._tests.setdefault(key, values)
            self._tests[key] = known & values if direction.negated else known | values

    def is_skipped(self, row: SheetRow) -> bool:
        """Whether the deck's directions leave the row out. `keep` overrules `skip`."""
        if self._is_kept(row):
            return False
        fails = any((row[column].casefold() in cells) != negated for (column, negated), cells in self._tests.items())
        return fails or self._selection.skipped.holds(row, self._name(row))

    def cards(self, rows: Sequence[SheetRow]) -> list[SheetRow]:
        header = self._columns.header.number
        wanted = [row for row in rows if not self.is_skipped(row)]
        below = [row for row in wanted if row.number > header]
        classifier = Classifier(SheetBody(self._columns, below), self._titles, rows[0].number if rows else 0)
        cards, overruled = [], []
        guesses: dict[RowVerdict, list[SheetRow]] = defaultdict(list)
        for row in wanted:
            verdict = classifier.verdict(row)
            if verdict is not CARD and self._is_kept(row):
                verdict = CARD
                overruled.append(row.number)
            classifier.note(row, verdict.is_card)
            cards += [row] * verdict.is_card
            if verdict.doubt:
                guesses[verdict].append(row)
        known = Counter(label for row in rows for label in labels(row, self._name(row)))
        for verdict, guessed in guesses.items():
            self._warn(verdict, guessed, known)
        for _, unused in zip(range(_MAX_UNUSED), self._unused_directions(rows, known, overruled), strict=False):
            self._report.warn_at(*unused)
        return cards

    def _is_kept(self, row: SheetRow) -> bool:
        return self._selection.kept.holds(row, self._name(row))

    def _warn(self, verdict: RowVerdict, rows: list[SheetRow], known: Counter[str]) -> None:
        first, *others = rows
        fate = "is read as a card, but may be" if verdict.is_card else "is not read as a card, since it seems to be"
        message = f"row {first.number}, {quoted(self._name(first) or first.first_cell)}, {fate} {verdict.doubt}"
        if others:
            message += f"; the same goes for row{'s' * (len(others) > 1)} {listed([str(row.number) for row in others])}"
        written = self._written(rows, known)
        ways = (nodes.SettleRows(False, written), "for no card"), (nodes.SettleRows(True, written), "for a card")
        column = (self._columns.column_of("name") or 0) if self._name(first) else first.filled[0]
        self._report.warn(first, column, message, self._report.write(*ways))

    def _written(self, rows: list[SheetRow], known: Counter[str]) -> tuple[Rows, ...]:
        """The rows as a hint names them: by unique labels, which survive sorting the sheet, or else by number."""
        texts = [self._name(row) or row.first_cell for row in rows]
        counts = Counter(text.casefold() for text in texts)
        can_use_labels = all(can_be_typed(text) and any(map(str.isalpha, text)) for text in texts)
        can_use_labels &= all(map(self._name, rows)) or len(counts) == len(rows)
        if (
            can_use_labels
            and len(counts) <= _MAX_LABELS
            and all(known[label] == count for label, count in counts.items())
        ):
            return tuple(map(nodes.RowLabel, dict.fromkeys(texts)))
        runs = groupby(enumerate(rows), key=lambda pair: pair[1].number - pair[0])
        numbers = ([row.number for _, row in run] for _, run in runs)
        return tuple(nodes.RowRange(run[0], run[-1]) for run in numbers)

    def _unused_directions(
        self, rows: Sequence[SheetRow], known: Counter[str], overruled: list[int]
    ) -> Iterator[tuple[nodes.Node, str, str]]:
        """Warnings for directions that have no effect, and so are probably misspelt or left from an earlier sheet."""
        where, numbers = self._report.where, [row.number for row in rows]
        for written in (*self._selection.skipped.written, *self._selection.kept.written):
            if isinstance(written, nodes.RowLabel) and folded(written.text) not in known:
                hint = did_you_mean(written.text, (self._name(row) or row.first_cell for row in rows[:2000]))
                yield written, f"no row of {where} is called '{written.text}'", hint or "Remove it."
            elif isinstance(written, nodes.RowRange) and written.last and not any_within(written, numbers):
                yield written, f"{where} has no card there", "Remove it, or give the number that the spreadsheet shows."
        for written in () if self._tests or self._selection.skipped.written else self._selection.kept.written:
            if (
                isinstance(written, nodes.RowRange)
                and written.first != written.last
                and not any_within(written, overruled)
            ):
                yield written, "these rows are cards anyway, and `keep` leaves no other row out", _SKIP_THE_OTHERS
        cells = {column: {row[column].casefold(): row[column] for row in rows} for column, _ in self._tests}
        for test in self._report.request.every(nodes.SkipRowsIf):
            column = self._columns.find(test.column)
            for value in (value for value in test.values if value and folded(value) not in cells[column]):
                hint = did_you_mean(value, list(cells[column].values())[:2000]) or "Remove it."
                yield test, f"no row of {where} has '{value}' in the column {self._columns.called(column)}", hint


_SKIP_THE_OTHERS = "To read only these, skip the others, as in `skip rows 20 to end`."
