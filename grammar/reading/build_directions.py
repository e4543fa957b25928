"""Builds the nodes of `read`, `skip` and `keep` lines."""

import re

from .. import nodes
from ..nodes import Expression, Name, Number, Text
from ..spreadsheets import LAST_COLUMN, LAST_ROW, column_number
from .build_statements import StatementBuilder
from .fragments import plain
from .tokens import Token, between, mistake


class DirectionBuilder(StatementBuilder):
    def read_sheet(self, title: Text) -> nodes.ReadSheet:
        return nodes.ReadSheet(plain(title))

    def read_encoding(self, encoding: Text) -> nodes.ReadEncoding:
        return nodes.ReadEncoding(plain(encoding))

    def read_header(self, row: Number) -> nodes.ReadHeader:
        return nodes.ReadHeader(_row_number(row))

    def read_cells(self, patterns: tuple[Text, ...], value: Expression, *fields: Name | None) -> nodes.ReadCells:
        shared = set.intersection(*(set(_placeholders(pattern)) for pattern in patterns))
        if not isinstance(value, Text):
            word = value.span.text.replace(" ", "")
            value = Text((value if isinstance(value, Name) and value in shared else word,), span=value.span)
        for placeholder in _placeholders(value):
            if placeholder not in shared:
                raise mistake(placeholder.span, f"each text before 'as' needs {{{placeholder.text}}} in it", _BRACES)
        return nodes.ReadCells(patterns, value, tuple(filter(None, fields)))

    def negative(self, sign: Token, number: Number) -> Number:
        return Number(-number.value, span=between(sign.span, number.span))

    def skip_columns(self, *columns: nodes.Column) -> nodes.SkipColumns:
        return nodes.SkipColumns(columns)

    def skip_rows(self, *rows: nodes.RowLabel | nodes.RowRange) -> nodes.SettleRows:
        return nodes.SettleRows(False, rows)

    def keep_rows(self, *rows: nodes.RowLabel | nodes.RowRange) -> nodes.SettleRows:
        return nodes.SettleRows(True, rows)

    def skip_rows_if(self, column: nodes.Column, test: Name, values: tuple[Text, ...]) -> nodes.SkipRowsIf:
        return nodes.SkipRowsIf(column, test.text == "is not", tuple(map(plain, values)))

    def texts(self, *texts: Text) -> tuple[Text, ...]:
        return texts

    def column(self, written: Text | Name | Number) -> nodes.Column:
        if isinstance(written, Text):
            return nodes.Column(plain(written), span=written.span)
        if isinstance(written, Name) and not re.fullmatch("[A-Z]{1,3}", written.text):
            raise mistake(written.span, "a column's header goes in quotes", f'Write "{written.text}".')
        number = column_number(written.text) if isinstance(written, Name) else written.value
        if not 1 <= number <= LAST_COLUMN:
            raise mistake(written.span, "columns go from A or 1 to XFD or 16384", "A column's header goes in quotes.")
        return nodes.Column(number=number, span=written.span)

    def row_label(self, label: Text) -> nodes.RowLabel:
        return nodes.RowLabel(plain(label), span=label.span)

    def row_range(self, first: Number, last: Number | None) -> nodes.RowRange:
        last = last or first
        if _row_number(last) < _row_number(first):
            raise mistake(last.span, "a range of rows goes from the first to the last")
        return nodes.RowRange(first.value, last.value, span=between(first.span, last.span))

    def last_rows(self, first: Number) -> nodes.RowRange:
        return nodes.RowRange(_row_number(first), None, span=first.span)


_BRACES = "A name in braces stands for any whole number, as in: read \"{n}+\" as n. Write '\\{' for a plain brace."


def _placeholders(text: Text) -> list[Name]:
    for part in text.parts:
        if not isinstance(part, str | Name):
            raise mistake(part.span, "only a name can stand in these braces", _BRACES)
    return [part for part in text.parts if isinstance(part, Name)]


def _row_number(number: Number) -> int:
    if not 1 <= number.value <= LAST_ROW:
        raise mistake(number.span, f"rows go from 1 to {LAST_ROW}")
    return number.value
