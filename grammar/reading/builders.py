"""Finds the function that builds each grammar rule's node, for Lark to call."""

from collections.abc import Callable
from functools import partial

from attrs import fields, frozen

from .. import nodes
from ..syntax import syntax
from .build_declarations import DeclarationBuilder

Builder = Callable[..., object]


@frozen
class ParsedLine:
    node: nodes.Node
    rule: str
    """The name of the line rule that it matched."""
    block_rule: str
    """The line rule that says which block it takes: its own, or after `replace`, that of the new declaration."""


class Builders:
    """What Lark calls a transformer: it has an attribute for each rule, which is called with the rule's parts."""

    def __getattr__(self, rule: str) -> Callable[[list[object]], object]:
        build = None if rule.startswith("_") else builder_of(rule)
        if build is None:
            raise AttributeError(rule)
        return partial(_build_line, rule, build) if rule in syntax().lines else lambda parts: build(*parts)


def builder_of(rule: str) -> Builder | None:
    """The builders' method of that name, or else the node class: `end_game` builds `nodes.EndGame`."""
    method: Builder | None = getattr(DeclarationBuilder(), rule, None)
    if method or rule not in syntax().lines:
        return method
    node_class = getattr(nodes, rule.title().replace("_", ""), None)
    return partial(_from_parts, node_class) if isinstance(node_class, type) else None


def _from_parts(node_class: type[nodes.Node], *parts: object) -> nodes.Node:
    """The parts fill the fields in order. One that was left out takes its default, and `body` waits for the block."""
    names = [field.name for field in fields(node_class) if not field.kw_only]
    given: dict[str, object] = {"body": ()} if "body" in names else {}
    unfilled = [name for name in names if name not in given][: len(parts)]
    given |= {name: part for name, part in zip(unfilled, parts, strict=True) if part is not None}
    make: Callable[..., nodes.Node] = node_class
    return make(**given)


def _build_line(rule: str, build: Builder, parts: list[object]) -> ParsedLine:
    inner = next((part for part in parts if isinstance(part, ParsedLine)), None)
    node = build(*(part.node if isinstance(part, ParsedLine) else part for part in parts))
    assert isinstance(node, nodes.Node)
    return ParsedLine(node, rule, inner.block_rule if inner else rule)
