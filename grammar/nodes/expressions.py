"""Expressions and written types."""

from __future__ import annotations

from typing import Literal

from attrs import frozen

from .base import Node


@frozen
class Name(Node):
    """Any name, where it is declared as well as where it is used."""

    text: str


@frozen
class Number(Node):
    """Never negative: `-1` is a `Unary`."""

    value: int


@frozen
class Flag(Node):
    value: bool


@frozen
class Nothing(Node):
    """`none`"""


@frozen
class Self(Node):
    """`self`"""


@frozen
class Text(Node):
    """`"{who} wins"`. A backslash escapes `"`, `{`, `}` or a backslash."""

    parts: tuple[str | Expression, ...]


@frozen
class ListOf(Node):
    """`[a, b]`"""

    items: tuple[Expression, ...]


@frozen
class Clause(Node):
    """`for name in source [if condition]`"""

    name: Name
    source: Expression
    condition: Expression | None = None


@frozen
class Comprehension(Node):
    """`item for … [for …] [by key]`, in square brackets or as a function's argument."""

    item: Expression
    clauses: tuple[Clause, ...]
    key: Expression | None = None


@frozen
class Pair(Node):
    """`key: value`"""

    key: Expression
    value: Expression


@frozen
class TableOf(Node):
    """`[key: value, …]`, or `[key: value for …]`, which has one pair."""

    pairs: tuple[Pair, ...]
    clauses: tuple[Clause, ...] = ()


@frozen
class Lookup(Node):
    """`table[key]`"""

    table: Expression
    key: Expression


@frozen
class Field(Node):
    """`owner.name`"""

    owner: Expression
    name: Name


@frozen
class Argument(Node):
    """`[name =] value`"""

    value: Expression
    name: Name | None = None


@frozen
class Call(Node):
    """`[owner.]name(arguments)`"""

    name: Name
    arguments: tuple[Argument, ...]
    owner: Expression | None = None


@frozen
class Unary(Node):
    operator: Literal["-", "not"]
    operand: Expression


Operator = Literal["or", "and", "is", "is not", "in", "not in", "<", "<=", ">", ">=", "..", "+", "-", "*", "/", "%"]


@frozen
class Binary(Node):
    """From loosest to tightest: `or`, `and`, `not`, comparisons (no chains), `..`, `+ -`, `* / %`, unary `-`."""

    operator: Operator
    left: Expression
    right: Expression


@frozen
class Conditional(Node):
    """`if condition then chosen else otherwise`"""

    condition: Expression
    chosen: Expression
    otherwise: Expression


@frozen
class TypeName(Node):
    """`number`, `Bone`, or with `of`: `list of T`, `zone of K`, `table of K to T`."""

    name: Name
    of: TypeName | None = None
    to: TypeName | None = None


Expression = (
    Name
    | Number
    | Flag
    | Nothing
    | Self
    | Text
    | ListOf
    | Comprehension
    | TableOf
    | Lookup
    | Field
    | Call
    | Unary
    | Binary
    | Conditional
)
