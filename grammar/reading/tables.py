"""Rows of `| cells |` to tables."""

import re
from collections.abc import Callable, Iterator

from attrs import evolve

from ..diagnostics import Diagnostic
from ..nodes import Cell, Row, Table
from ..source import Span
from .tokens import Line, between, composed, with_plain_spaces

_CELL = re.compile(r"\|((?:\\[|\\]|[^|])*+)")
_ESCAPE = re.compile(r"\\([|\\])")
_COMMENT = re.compile(r"(^|\s)#.*")
_RULE = re.compile(r":?-+:?")


def read_tables(lines: list[Line], reject: Callable[[Line, Diagnostic], None]) -> Iterator[Table]:
    """The tables in a run of rows. After a gap, a row that looks like a header starts another."""
    rows = [Row(tuple(_cells(line)), span=line.span) for line in lines]
    header: Row | None = None
    body: list[Row] = []
    for index, (line, row) in enumerate(zip(lines, rows, strict=True)):
        if _is_rule(row, under_header=header is not None and rows[index - 1].span == header.span):
            continue
        if header is None or _starts_table(rows, index, header):
            if header:
                yield _table(header, body)
            header, body = _without_comment(row), []
        elif surplus := _surplus(row, len(header.cells)):
            message = f"this row has more cells than the {len(header.cells)} of its header"
            reject(line, Diagnostic(surplus.span, message, "Add a column, or write '\\|' for a bar inside a cell."))
        else:
            body.append(_fitted(row, len(header.cells)))
    if header:
        yield _table(header, body)


def _cells(line: Line) -> Iterator[Cell]:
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


def _is_rule(row: Row, under_header: bool) -> bool:
    """Markdown's `|---|`. Further down, a lone dash is a value."""
    return all(_RULE.fullmatch(cell.text) and (under_header or len(cell.text) > 1) for cell in row.cells)


def _starts_table(rows: list[Row], index: int, header: Row) -> bool:
    if rows[index].span.line == rows[index - 1].span.line + 1:
        return False
    if index + 1 < len(rows) and _is_rule(rows[index + 1], under_header=False):
        return True
    columns = {cell.text.casefold() for cell in header.cells if cell.text}
    words = [cell.text.casefold() for cell in rows[index].cells]
    return any(word in columns for word in words) and all(word[:1].isalpha() for word in words)


def _without_comment(header: Row) -> Row:
    comment = next((i for i, cell in enumerate(header.cells) if i and cell.text.startswith("# ")), None)
    return evolve(header, cells=header.cells[:comment])


def _surplus(row: Row, width: int) -> Cell | None:
    first = next((cell for cell in row.cells[width:] if cell.text), None)
    return None if first is None or first.text.startswith("#") else first


def _fitted(row: Row, width: int) -> Row:
    end = evolve(row.span, column=row.span.end_column)
    padding = tuple(Cell("", span=end) for _ in range(width - len(row.cells)))
    return evolve(row, cells=row.cells[:width] + padding)


def _table(header: Row, rows: list[Row]) -> Table:
    return Table(header, tuple(rows), span=between(header.span, (rows[-1] if rows else header).span))
