"""Runs the steps that turn a spreadsheet's bytes into a deck."""

from collections.abc import Sequence

from .. import nodes
from ..diagnostics import Diagnostic, RulebookError, harmless
from ..spreadsheets import MAX_CELLS, MAX_ROWS, SheetDeck, column_key, column_letters
from .cards import CardFinder
from .cells import CellReader
from .columns import SheetColumns
from .grids import SheetRow, tidy
from .locating import LocatedTable, Locator
from .report import SheetReport
from .request import SheetRequest
from .selection import SettledRows
from .titles import Titles
from .values import CellValues


def read_sheet(request: SheetRequest, data: bytes | str) -> tuple[SheetDeck, list[Diagnostic]]:
    """The deck and the warnings about it. A `RulebookError` holds the warnings too, since a guess may be its cause."""
    report = SheetReport(request)
    try:
        return _read(report, data), report.warnings
    except RulebookError as error:
        raise RulebookError([*report.warnings, *error.diagnostics]) from None


def _read(report: SheetReport, data: bytes | str) -> SheetDeck:
    titles, selection = Titles(report.request), SettledRows(report.request)
    locator = Locator(report, titles, selection)
    table = locator.locate(data)
    rows = _within_limits(report, table)
    first = table.header or next(iter(rows), SheetRow(1, []))
    locator.warn_of_encoding([first, *rows])

    columns = SheetColumns(report, titles, table.header, first)
    values = CellValues(report.request)
    columns.bind_the_rest([row for row in rows if row.number > columns.header.number], values)
    if not columns.bindings:
        hint = report.write(("read column A as name", "or the like"))
        raise report.error(first, 0, "no column here gives any of the deck's fields", hint)
    finder = CardFinder(report, columns, titles, selection)
    cards = finder.cards(rows)
    _refuse_spilled_cells(report, columns, cards)
    left_out = columns.left_out(cards)
    columns.warn_of_left_out(left_out)

    cells = CellReader(report, columns.bindings, values)
    texts = tuple((row.number, cells.read(row)) for row in cards)
    for row in rows:
        if not row.filled and not finder.is_skipped(row):  # a card of formulas with no values still needs a warning
            cells.read(row)
    cells.warn()

    headers = (
        (columns.header[binding.column] or column_letters(binding.column + 1), binding.field.name)
        for binding in columns.bindings
    )
    numbers = {row.number for row in cards}
    return SheetDeck(
        harmless(tidy(report.sheet)),
        first.number,
        tuple((binding.field.name, binding.column + 1) for binding in columns.bindings),
        texts,
        tuple((harmless(title), field) for title, field in headers if column_key(title) != column_key(field)),
        tuple(harmless(columns.header[column]) or column_letters(column + 1) for column in left_out),
        tuple(row.number for row in rows if row.number not in numbers),
    )


def _within_limits(report: SheetReport, table: LocatedTable) -> list[SheetRow]:
    """Every row but the header. Raises an error if there are too many rows or cells."""
    rows: list[SheetRow] = []
    header = table.header or SheetRow(0, [])
    width = max(header.filled, default=0) + 1
    width = max(width, len(report.request.every(nodes.ReadColumn)), len(report.request.every(nodes.SkipRowsIf)))
    below = 0
    for row in table.grid.rows():
        below += row.number > header.number
        if below > MAX_ROWS:
            raise report.error(row, 0, f"this deck goes past the limit of {MAX_ROWS:,} rows")
        if below * width > report.request.max_cells:
            raise report.error(row, 0, f"the spreadsheets go past the limit of {MAX_CELLS:,} cells in all")
        if row is not header:
            rows.append(row)
    return rows


def _refuse_spilled_cells(report: SheetReport, columns: SheetColumns, cards: Sequence[SheetRow]) -> None:
    """Refuses a row that is longer than the header, since a separator in an unquoted cell shifts the later cells."""
    width, settled = len(columns.header.cells), columns.skipped | {binding.column for binding in columns.bindings}
    for row in cards if width else ():
        if spilled := [column for column in range(width, len(row.cells)) if row[column] and column not in settled]:
            skip = nodes.SkipColumns(tuple(nodes.Column(number=column + 1) for column in spilled[:20]))
            hint = f"Put quotes around a cell that holds the separator. {report.write((skip, 'if it is a note'))}"
            raise report.error(row, spilled[0], f"row {row.number} has more cells than the header", hint)
