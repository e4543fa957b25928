"""Nodes that live only while a file is read: the assembler folds each into the tree's own."""

from attrs import frozen

from .. import nodes
from ..source import Span
from .tokens import mistake


@frozen
class Description(nodes.Node):
    text: str


@frozen
class Conflicts(nodes.Node):
    variants: tuple[nodes.Text, ...]


@frozen
class Fittings(nodes.Node):
    """`with …` and `uses …`"""

    settings: tuple[nodes.Argument, ...] = ()
    uses: tuple[nodes.Use, ...] = ()


@frozen
class Else(nodes.Node):
    """`else`, or with a condition `else if`."""

    condition: nodes.Expression | None = None
    body: nodes.Block = ()


@frozen
class Owned(nodes.Node):
    """A declaration that names its owner, which only `replace` may."""

    owner: nodes.Name
    declaration: nodes.Declaration


@frozen
class Arguments:
    items: tuple[nodes.Argument, ...]
    span: Span


def plain(text: nodes.Text) -> str:
    for part in text.parts:
        if not isinstance(part, str):
            raise mistake(part.span, "nothing can be filled into this text", "Write '\\{' for a plain brace.")
    return "".join(map(str, text.parts))


def as_name(name: nodes.Name | nodes.Text) -> nodes.Name:
    return name if isinstance(name, nodes.Name) else nodes.Name(plain(name), span=name.span)
