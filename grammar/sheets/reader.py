"""From a file's bytes to a deck's reading, a step at a time."""

from collections.abc import Sequence

from .. import nodes
from ..diagnostics import Diagnostic, RulebookError, harmless
from ..spreadsheets import MOST_CELLS, MOST_ROWS, Reading, column_key, column_letters
from .cards import CardFinder
from .cells import CellReader
from .columns import Columns
from .grids import Row, tidy
from .locating import Locator, Table
from .report import Report
from .request import Request
from .selection import Selection
from .titles import Titles
from .values import Values


def read_sheet(request: Request, data: bytes | str) -> tuple[Reading, list[Diagnostic]]:
    """The deck and the warnings about it. A `RulebookError` holds the warnings too, since a guess may be its cause."""
    report = Report(request)
    try:
        return _read(report, data), report.warnings
    except RulebookError as error:
        raise RulebookError([*report.warnings, *error.diagnostics]) from None


def _read(report: Report, data: bytes | str) -> Reading:
    titles, selection = Titles(report.request), Selection(report.request)
    locator = Locator(report, titles, selection)
    table = locator.locate(data)
    rows = _within_limits(report, table)
    first = table.header or next(iter(rows), Row(1, []))
    locator.warn_of_encoding([first, *rows])

    columns = Columns(report, titles, table.header, first)
    values = Values(report.request)
    columns.tie_the_rest([row for row in rows if row.number > columns.header.number], values)
    if not columns.ties:
        hint = report.write(("read column A as name", "or the like"))
        raise report.error(first, 0, "no column here gives any of the deck's fields", hint)
    finder = CardFinder(report, columns, titles, selection)
    cards = finder.cards(rows)
    _refuse_spilled_cells(report, columns, cards)
    left_out = columns.left_out(cards)
    columns.warn_of_left_out(left_out)

    cells = CellReader(report, columns.ties, values)
    texts = tuple((row.number, cells.read(row)) for row in cards)
    for row in rows:
        if not row.filled and not finder.is_skipped(row):  # formulas with no values may be all that a card has
            cells.read(row)
    cells.warn()

    headers = ((columns.header[tie.column] or column_letters(tie.column + 1), tie.field.name) for tie in columns.ties)
    numbers = {row.number for row in cards}
    return Reading(
        harmless(tidy(report.sheet)),
        first.number,
        tuple((tie.field.name, tie.column + 1) for tie in columns.ties),
        texts,
        tuple((harmless(title), field) for title, field in headers if column_key(title) != column_key(field)),
        tuple(harmless(columns.header[column]) or column_letters(column + 1) for column in left_out),
        tuple(row.number for row in rows if row.number not in numbers),
    )


def _within_limits(report: Report, table: Table) -> list[Row]:
    """Every row but the header."""
    rows: list[Row] = []
    header = table.header or Row(0, [])
    width = max(header.filled, default=0) + 1
    width = max(width, len(report.request.every(nodes.ReadColumn)), len(report.request.every(nodes.SkipRowsIf)))
    below = 0
    for row in table.grid.rows():
        below += row.number > header.number
        if below > MOST_ROWS:
            raise report.error(row, 0, f"this deck goes past the limit of {MOST_ROWS:,} rows")
        if below * width > report.request.most_cells:
            raise report.error(row, 0, f"the spreadsheets go past the limit of {MOST_CELLS:,} cells in all")
        if row is not header:
            rows.append(row)
    return rows


def _refuse_spilled_cells(report: Report, columns: Columns, cards: Sequence[Row]) -> None:
    """A separator that should have been in quotes shifts the rest of its row."""
    width, settled = len(columns.header.cells), columns.skipped | {tie.column for tie in columns.ties}
    for row in cards if width else ():
        if spilled := [column for column in range(width, len(row.cells)) if row[column] and column not in settled]:
            skip = nodes.SkipColumns(tuple(nodes.Column(number=column + 1) for column in spilled[:20]))
            hint = f"Put quotes around a cell that holds the separator. {report.write((skip, 'if it is a note'))}"
            raise report.error(row, spilled[0], f"row {row.number} has more cells than the header", hint)
