"""What every node shares."""

from collections.abc import Iterator

from attrs import field, fields, frozen

from ..source import NOWHERE, Span


@frozen
class Node:
    """Two nodes are equal when they say the same, wherever they stand."""

    span: Span = field(default=NOWHERE, eq=False, repr=False, kw_only=True)


def children(node: Node) -> Iterator[Node]:
    for attribute in fields(type(node)):
        value = getattr(node, attribute.name)
        for item in value if isinstance(value, tuple) else (value,):
            if isinstance(item, Node):
                yield item


def walk(node: Node) -> Iterator[Node]:
    """The node and everything under it, in source order."""
    waiting = [node]
    while waiting:
        current = waiting.pop()
        yield current
        waiting.extend(reversed(list(children(current))))
