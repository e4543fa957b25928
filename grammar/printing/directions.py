"""`read`, `skip` and `keep` lines."""

import re
from collections.abc import Iterable
from typing import assert_never

from .. import nodes
from ..spreadsheets import column_letters
from .expressions import print_expression as show


def direction_line(direction: nodes.Direction) -> str:
    match direction:
        case nodes.ReadSheet(title):
            return f"read sheet {_texts([title])}"
        case nodes.ReadEncoding(encoding):
            return f"read encoding {_texts([encoding])}"
        case nodes.ReadHeader(row):
            return f"read row {row} as header"
        case nodes.ReadColumn(column, field):
            return f"read column {_column(column)} as {field.text}"
        case nodes.ReadCells(patterns, value, fields):
            within = f" in {', '.join(field.text for field in fields)}" if fields else ""
            return f"read {', '.join(map(show, patterns))} as {_value(value)}{within}"
        case nodes.SkipColumns(columns):
            return f"skip column{'s' * (len(columns) > 1)} {', '.join(map(_column, columns))}"
        case nodes.SettleRows(keep, rows):
            listed = ", ".join(map(_rows, rows))
            several = len(rows) > 1 or (isinstance(rows[0], nodes.RowRange) and rows[0].first != rows[0].last)
            return f"{'keep' if keep else 'skip'} row{'s' * several} {listed}"
        case nodes.SkipRowsIf(column, negated, values):
            return f"skip rows if column {_column(column)} is {'not ' * negated}{_texts(values)}"
        case _:
            assert_never(direction)


def _texts(texts: Iterable[str]) -> str:
    return ", ".join(show(nodes.Text((text,))) for text in texts)


def _column(column: nodes.Column) -> str:
    return column_letters(column.number) if column.number else _texts([column.title])


def _rows(rows: nodes.RowLabel | nodes.RowRange) -> str:
    if isinstance(rows, nodes.RowLabel):
        return _texts([rows.text])
    return str(rows.first) if rows.first == rows.last else f"{rows.first} to {rows.last or 'end'}"


def _value(value: nodes.Text) -> str:
    match value.parts:
        case (nodes.Name(name),):
            return name
        case (str(word),) if re.fullmatch(r"0|-?[1-9][0-9]{0,17}|yes|no", word):
            return word
    return show(value)
