"""Directions: the `read`, `skip` and `keep` lines under a deck, which say how its spreadsheet is to be read."""

from attrs import frozen

from .base import Node
from .expressions import Name, Text


@frozen
class Column(Node):
    """A column, by its header (`"Header"`) or its position (`B` or `2`). `number` counts from 1; 0 means by header."""

    title: str = ""
    number: int = 0


@frozen
class RowLabel(Node):
    """`"Total"`: each row that has this as its name or as its first filled cell."""

    text: str


@frozen
class RowRange(Node):
    """`7`, `7 to 9`, or `7 to end`, which has no `last`."""

    first: int
    last: int | None


@frozen
class ReadSheet(Node):
    """`read sheet "Name"`"""

    title: str


@frozen
class ReadEncoding(Node):
    """`read encoding "name"`"""

    encoding: str


@frozen
class ReadHeader(Node):
    """`read row 3 as header`"""

    row: int


@frozen
class ReadColumn(Node):
    """`read column "Header" as field`"""

    column: Column
    field: Name


@frozen
class ReadCells(Node):
    """`read "?", "X" as value [in field, other]`. `{n}` in a pattern matches a whole number, for the value to use."""

    patterns: tuple[Text, ...]
    value: Text
    fields: tuple[Name, ...] = ()


@frozen
class SkipColumns(Node):
    """`skip column "Notes", F`"""

    columns: tuple[Column, ...]


@frozen
class SettleRows(Node):
    """`keep row "Total", 7` or `skip rows 20 to end`"""

    keep: bool
    rows: tuple[RowLabel | RowRange, ...]


@frozen
class SkipRowsIf(Node):
    """`skip rows if column "Type" is [not] "Item", "Spell"`"""

    column: Column
    negated: bool
    values: tuple[str, ...]


Direction = ReadSheet | ReadEncoding | ReadHeader | ReadColumn | ReadCells | SkipColumns | SettleRows | SkipRowsIf
