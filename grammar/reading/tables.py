"""Turns rows of `| cells |` into tables, by the patterns in `rules.lark`."""

import re
from collections.abc import Callable, Iterator

from attrs import evolve

from ..diagnostics import Diagnostic
from ..nodes import Cell, Row, Table
from ..source import Source, Span
from ..syntax import syntax
from .tokens import SourceLine, between, composed, with_plain_spaces

_CELL = re.compile(syntax().patterns["CELL"])
_ESCAPE = re.compile(syntax().patterns["CELL_ESCAPE"])
_COMMENT = re.compile(syntax().patterns["ROW_COMMENT"])
_DASHES = re.compile(syntax().patterns["DASHES"])


class TableReader:
    def __init__(self, source: Source, reject: Callable[[SourceLine, Diagnostic], None]) -> None:
        self.reject = reject
        # Short rows are padded, so under a very wide header they would make a small file into a huge tree.
        self.blanks_left = self.blank_limit = 2000 + len(source.text)

    def tables(self, lines: list[SourceLine]) -> Iterator[Table]:
        """The tables in a run of rows. After a gap, a row that looks like a header starts another."""
        rows = [Row(tuple(_cells(line)), span=line.span) for line in lines]
        header: Row | None = None
        columns: set[str] = set()
        body: list[Row] = []
        for index, (line, row) in enumerate(zip(lines, rows, strict=True)):
            if _is_ruler(row, under_header=header is not None and rows[index - 1].span == header.span):
                continue
            if header is None or _starts_table(rows, index, columns):
                if header:
                    yield _table(header, body)
                header, body = _without_comment(row), []
                columns = {cell.text.casefold() for cell in header.cells}
            elif mistake := self._misfit(row, len(header.cells)):
                self.reject(line, mistake)
            else:
                body.append(_fitted(row, len(header.cells)))
        if header:
            yield _table(header, body)

    def _misfit(self, row: Row, width: int) -> Diagnostic | None:
        surplus = next((cell for cell in row.cells[width:] if cell.text), None)
        if surplus and not surplus.text.startswith("#"):
            message = f"this row has more cells than the {width} of its header"
            return Diagnostic(surplus.span, message, "Add a column, or write '\\|' for a bar inside a cell.")
        self.blanks_left -= max(0, width - len(row.cells))
        if self.blanks_left < 0 and width > len(row.cells):
            message = f"short rows leave out more cells than this file's limit of {self.blank_limit}"
            return Diagnostic(row.span, message, "Write each row to its end, or use a narrower table.")
        return None


def _cells(line: SourceLine) -> Iterator[Cell]:
    text, number = with_plain_spaces(line.span.line_text).rstrip(), line.span.line
    for found in _CELL.finditer(text):
        written = found[1]
        if found.end() == len(text):  # no bar closes it
            written = _COMMENT.sub("", written)
            if not written.strip():
                return
        content = written.strip()
        column = found.start(1) + 1 + written.index(content)
        span = Span(line.span.source, number, column, number, column + len(content))
        yield Cell(composed(_ESCAPE.sub(r"\1", content)), span=span)


def _is_ruler(row: Row, under_header: bool) -> bool:
    """Whether it is Markdown's `|---|`. Single dashes count only right under the header: elsewhere they are values."""
    return all(_DASHES.fullmatch(cell.text) and (under_header or len(cell.text) > 1) for cell in row.cells)


def _starts_table(rows: list[Row], index: int, columns: set[str]) -> bool:
    if rows[index].span.line == rows[index - 1].span.line + 1:
        return False
    if index + 1 < len(rows) and _is_ruler(rows[index + 1], under_header=False):
        return True
    words = [cell.text.casefold() for cell in rows[index].cells]
    return any(word in columns for word in words) and all(word[:1].isalpha() for word in words)


def _without_comment(header: Row) -> Row:
    comment = next((i for i, cell in enumerate(header.cells) if i and cell.text.startswith("# ")), None)
    return evolve(header, cells=header.cells[:comment])


def _fitted(row: Row, width: int) -> Row:
    end = evolve(row.span, column=row.span.end_column)
    padding = tuple(Cell("", span=end) for _ in range(width - len(row.cells)))
    return evolve(row, cells=row.cells[:width] + padding)


def _table(header: Row, rows: list[Row]) -> Table:
    return Table(header, tuple(rows), span=between(header.span, (rows[-1] if rows else header).span))
