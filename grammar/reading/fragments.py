"""Temporary nodes for lines and parts of lines. The assembler merges them into the real nodes of the tree."""

from collections.abc import Iterable
from typing import Any

from attrs import frozen

from .. import nodes
from ..source import Span
from .tokens import mistake

Fields = dict[str, Any]
"""Keyword arguments for a node's class. Their types depend on the class, which only the grammar's rule decides."""


@frozen
class Description(nodes.Node):
    text: str


@frozen
class Conflicts(nodes.Node):
    variants: tuple[nodes.Text, ...]


@frozen
class WithUses(nodes.Node):
    """The `with field = value` and `uses ability` parts of an entry or a scenario."""

    settings: tuple[nodes.Argument, ...] = ()
    uses: tuple[nodes.Use, ...] = ()


@frozen
class Else(nodes.Node):
    """`else`, or with a condition `else if`."""

    condition: nodes.Expression | None = None
    body: nodes.Block = ()


@frozen
class Owned(nodes.Node):
    """A declaration written as `Owner.name`, which is allowed only after `replace`."""

    owner: nodes.Name
    declaration: nodes.Declaration


@frozen
class Arguments:
    items: tuple[nodes.Argument, ...]
    span: Span


@frozen
class Modifier:
    """A part of a line that may come in any order, such as `, in play`, with the node's fields that it sets."""

    label: str
    """What an error calls it."""
    fields: Fields
    span: Span | None = None


def fields_of(modifiers: Iterable[Modifier | None], subject: Span) -> Fields:
    fields: Fields = {}
    for modifier in filter(None, modifiers):
        if fields.keys() & modifier.fields.keys():
            raise mistake(modifier.span or subject, f"this line gives {modifier.label} twice", "Keep one of them.")
        fields |= modifier.fields
    return fields


def items_of(arguments: Arguments | None) -> tuple[nodes.Argument, ...]:
    return arguments.items if arguments else ()


def plain(text: nodes.Text) -> str:
    """The content of a text that may not hold `{values}`."""
    for part in text.parts:
        if not isinstance(part, str):
            raise mistake(part.span, "nothing can be filled into this text", "Write '\\{' for a plain brace.")
    return "".join(map(str, text.parts))


def as_name(name: nodes.Name | nodes.Text) -> nodes.Name:
    return name if isinstance(name, nodes.Name) else nodes.Name(plain(name), span=name.span)
