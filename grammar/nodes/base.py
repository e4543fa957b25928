"""The base class of all nodes, and the ways to read and rewrite a tree without knowing its nodes' fields."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from attrs import evolve, field, fields, frozen

from ..source import NOWHERE, Span


@frozen
class Node:
    """Equality ignores the span, so two nodes with the same content are equal wherever they were written."""

    span: Span = field(default=NOWHERE, eq=False, repr=False, kw_only=True)


_N = TypeVar("_N", bound=Node)


def children(node: Node) -> Iterator[Node]:
    for attribute in fields(type(node)):
        value = getattr(node, attribute.name)
        for item in value if isinstance(value, tuple) else (value,):
            if isinstance(item, Node):
                yield item


def walk(node: Node) -> Iterator[Node]:
    """The node and everything under it, parents first."""
    waiting = [node]
    while waiting:
        current = waiting.pop()
        yield current
        waiting.extend(reversed(list(children(current))))


def rewrite(node: _N, change: Callable[[Node], Node | None]) -> _N:
    """The node with `change(child)` in place of each child, in the order of `children`. `None` removes a child.

    It goes one level deep, so `change` recurses where it needs to. If no child changes, the result is `node` itself.
    """
    changes: dict[str, object] = {}
    for attribute in fields(type(node)):
        value = getattr(node, attribute.name)
        if isinstance(value, Node):
            if (child := change(value)) is not value:
                changes[attribute.name] = child
        elif isinstance(value, tuple):
            items = [change(item) if isinstance(item, Node) else item for item in value]
            if any(new is not old for new, old in zip(items, value, strict=True)):
                changes[attribute.name] = tuple(item for item in items if item is not None)
    return with_fields(node, **changes) if changes else node


def with_fields(node: _N, **changes: object) -> _N:
    """`attrs.evolve` for a node whose class is known only at run time, which the type checker would refuse."""
    return evolve(node, **changes)  # type: ignore[arg-type]
