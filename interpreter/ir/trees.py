"""Walking and rewriting trees of attrs nodes, for both the typed IR and the low one."""

from collections.abc import Callable, Iterator
from typing import TypeVar, cast

from .expressions import Expression, Narrow, Node, ZoneAsList
from .types import ListOf, ZoneOf

__all__ = ["alike", "as_list", "children", "map_children", "rewritten", "unnarrowed", "walk"]

AnyNode = TypeVar("AnyNode", bound=Node)


def children(node: Node) -> list[Node]:
    found: list[Node] = []
    for name in node.__match_args__:
        value = getattr(node, name)
        if isinstance(value, Node):
            found.append(value)
        elif type(value) is tuple:
            found += [item for item in value if isinstance(item, Node)]
    return found


def walk(*roots: Node | None) -> Iterator[Node]:
    """Each node and everything under it, parents first."""
    waiting = [root for root in reversed(roots) if root is not None]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(children(node))


def map_children(node: AnyNode, rewrite: Callable[[Node], Node]) -> AnyNode:
    """A copy with each child rewritten, or the node itself if none changed. A child must be replaced by its like."""
    values, changed = [], False
    for name in node.__match_args__:
        new = old = getattr(node, name)
        if isinstance(old, Node):
            new = rewrite(old)
            changed = changed or new is not old
        elif type(old) is tuple:
            new = tuple([rewrite(item) if isinstance(item, Node) else item for item in old])
            changed = changed or any(one is not other for one, other in zip(new, old, strict=True))
        values.append(new)
    return cast(Callable[..., AnyNode], type(node))(*values) if changed else node


def alike(one: object, other: object) -> bool:
    """Whether two trees say the same, wherever they stand."""
    if isinstance(one, Node) and type(one) is type(other):
        names: tuple[str, ...] = one.__match_args__
        return all(alike(getattr(one, name), getattr(other, name)) for name in names if name != "span")
    if isinstance(one, tuple) and isinstance(other, tuple):
        return len(one) == len(other) and all(map(alike, one, other))
    return one == other


def unnarrowed(node: Expression) -> Expression:
    while isinstance(node, Narrow):
        node = node.thing
    return node


def as_list(node: Expression) -> Expression:
    """A zone's contents as a list. Anything else stays as it is."""
    return ZoneAsList(node.span, ListOf(node.type.item), node) if isinstance(node.type, ZoneOf) else node


def rewritten(node: AnyNode, rewrite: Callable[[Node], Node]) -> AnyNode:
    """Applies a rewrite that turns an expression into an expression, and any other node into one of its own class."""
    return cast(AnyNode, rewrite(node))
