"""A deck as it was read from a spreadsheet, and the spans of its cells. The code that reads one is in `sheets/`."""

import re
import unicodedata
from functools import lru_cache

from attrs import field, frozen

from . import nodes
from .source import Source, Span

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".ods")
MAX_CELLS = 1_000_000
MAX_ROWS = 100_000
LAST_ROW = 1_048_576
LAST_COLUMN = 16_384

OWN_COLUMNS = ("name", "copies", "abilities", "description")
LINKS = "links"
"""The column that a map has as well."""

_MAX_SHOWN = 60
_BLANK = "(blank)"


@frozen
class CellSpan(Span):
    """The span of a spreadsheet's cell. An error shows the cell, marked, and then its whole row."""

    cell: str = ""
    sheet: str = ""
    """Empty unless the file is a workbook."""
    row_text: str = ""

    @property
    def text(self) -> str:
        return self.cell

    @property
    def line_text(self) -> str:
        sheet = f"sheet '{self.sheet}', " if self.sheet else ""
        place = f"{sheet}row {self.line}, column {column_letters(self.column)}"
        return f"{' ' * (self.column - 1)}{_shown(self.cell)}   in {place}: {shortened(self.row_text, 100)}"


def cell_span(source: Source, sheet: str, row: int, column: int, cell: str, row_text: str) -> CellSpan:
    width = min(len(cell), _MAX_SHOWN) or len(_BLANK)
    return CellSpan(source, row, column, row, column + width, cell, sheet, row_text)


def sheet_of(span: Span) -> str:
    """The name of the workbook's sheet that a span is in, or ""."""
    return span.sheet if isinstance(span, CellSpan) else ""


@frozen
class SheetDeck:
    """A deck read from a spreadsheet: a column for each field given, and a row for each card. Saves hold these."""

    sheet: str
    """Empty unless the file is a workbook."""
    header_row: int
    columns: tuple[tuple[str, int], ...]
    """Each field, with the number of the column that it came from."""
    rows: tuple[tuple[int, tuple[str, ...]], ...]
    """For each card, the number of its row and its cells."""
    renamed: tuple[tuple[str, str], ...] = field(default=(), eq=False, repr=False)
    """The columns whose headers are not their fields' names, each with its field."""
    skipped_columns: tuple[str, ...] = field(default=(), eq=False, repr=False)
    skipped_rows: tuple[int, ...] = field(default=(), eq=False, repr=False)

    def table(self, name: str, written: str) -> nodes.Table:
        """The deck as a node. `name` is the file's name in messages, and `written` is its path in the rulebook."""
        rows = [(self.header_row, tuple(title for title, _ in self.columns)), *self.rows]
        lines = [""] * max(number for number, _ in rows)
        for number, cells in rows:
            lines[number - 1] = " | ".join(cells)
        source = Source(name, "\n".join(lines))

        def row_of(number: int, cells: tuple[str, ...]) -> nodes.Row:
            line = lines[number - 1]
            made = tuple(
                nodes.Cell(text, span=cell_span(source, self.sheet, number, column, text, line))
                for text, (_, column) in zip(cells, self.columns, strict=True)
            )
            return nodes.Row(made, span=Span(source, number, 1, number, len(line) + 1))

        header, *cards = (row_of(*row) for row in rows)
        return nodes.Table(header, tuple(cards), written, span=header.span)


def linked_names(cell: str) -> list[str]:
    """The names in a cell of the column `links`."""
    return [name for name in map(str.strip, cell.split(",")) if name not in ("", "-")]


@lru_cache(maxsize=1024)
def column_key(text: str) -> str:
    """A header or a field's name with case and spacing normalised, for comparison: "Max HP" gives `max_hp`."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", text).casefold()).strip("_")


def column_letters(number: int) -> str:
    before, last = divmod(number - 1, 26)
    return (column_letters(before) if before else "") + chr(ord("A") + last)


def column_number(letters: str) -> int:
    return column_number(letters[:-1]) * 26 + ord(letters[-1]) - ord("A") + 1 if letters else 0


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _shown(cell: str) -> str:
    return shortened(cell, _MAX_SHOWN) or _BLANK
