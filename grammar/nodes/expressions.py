"""Expressions and written types."""

from typing import Literal

from attrs import frozen

from .base import Node


@frozen
class Expression(Node):
    pass


@frozen
class Name(Expression):
    """Any name, where it is declared as well as where it is used."""

    text: str


@frozen
class Number(Expression):
    """Never negative: `-1` is a `Unary`."""

    value: int


@frozen
class Flag(Expression):
    value: bool


@frozen
class Nothing(Expression):
    """`none`"""


@frozen
class Self(Expression):
    """`self`"""


@frozen
class Text(Expression):
    """`"{who} wins"`. A backslash makes the next `"`, `{`, `}` or backslash plain."""

    parts: tuple[str | Expression, ...]


@frozen
class ListOf(Expression):
    """`[a, b]`"""

    items: tuple[Expression, ...]


@frozen
class Clause(Node):
    """`for name in source [if condition]`"""

    name: Name
    source: Expression
    condition: Expression | None = None


@frozen
class Comprehension(Expression):
    """`item for … [for …] [by key]`, in square brackets or as a function's argument."""

    item: Expression
    clauses: tuple[Clause, ...]
    key: Expression | None = None


@frozen
class Field(Expression):
    """`owner.name`"""

    owner: Expression
    name: Name


@frozen
class Argument(Node):
    """`[name =] value`"""

    value: Expression
    name: Name | None = None


@frozen
class Call(Expression):
    """`[owner.]name(arguments)`"""

    name: Name
    arguments: tuple[Argument, ...]
    owner: Expression | None = None


@frozen
class Unary(Expression):
    operator: Literal["-", "not"]
    operand: Expression


Operator = Literal["or", "and", "is", "is not", "in", "not in", "<", "<=", ">", ">=", "..", "+", "-", "*", "/", "%"]


@frozen
class Binary(Expression):
    """From loosest to tightest: `or`, `and`, `not`, comparisons (no chains), `..`, `+ -`, `* / %`, unary `-`."""

    operator: Operator
    left: Expression
    right: Expression


@frozen
class Conditional(Expression):
    """`if condition then chosen else otherwise`"""

    condition: Expression
    chosen: Expression
    otherwise: Expression


@frozen
class TypeName(Node):
    """`number`, `Bone`, or with `of`: `list of T`, `zone of K`."""

    name: Name
    of: "TypeName | None" = None
