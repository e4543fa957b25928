"""Folds queries about an action or an ability that a variant has removed into `false`.

`can(action)` and `has_ability(thing, ability)` become false, and a block under `if can(action)` is dropped. So a later
release of a game can add such a query, and a variant that removes the action still loads.
"""

from collections.abc import Iterator

from attrs import evolve, frozen

from ...grammar import nodes
from .names import keyword
from .outline import Outline

_QUERIES = {"action": "can", "ability": "has_ability"}


def with_removed_queries_folded(outline: Outline, declarations: list[nodes.Node]) -> list[nodes.Node]:
    queries = frozenset(_queries_about_removed(outline))
    return [*map(_Folder(queries).node, declarations)] if queries else declarations


def _queries_about_removed(outline: Outline) -> Iterator[tuple[str, str]]:
    """Each query as its function and the removed name, unless the rules declare either of them again."""
    slots = [slot for alike in outline.directory.values() for slot in alike]
    there = {(keyword(slot.node), slot.name) for slot in slots if slot.is_there}
    for slot in slots:
        sort = keyword(slot.node)
        if sort in _QUERIES and there.isdisjoint([(sort, slot.name), ("define", _QUERIES[sort])]):
            yield _QUERIES[sort], slot.name


@frozen
class _Folder:
    queries: frozenset[tuple[str, str]]

    def node(self, node: nodes.Node) -> nodes.Node:
        if self._is_false(node):
            return nodes.Flag(False, span=node.span)
        if isinstance(node, nodes.If):
            node = self._without_dead_branches(node)
        return nodes.rewrite(node, lambda child: None if self._does_nothing(child) else self.node(child))

    def _is_false(self, node: nodes.Node) -> bool:
        if not (isinstance(node, nodes.Call) and node.arguments and node.owner is None):
            return False
        subject = node.arguments[-1].value
        return isinstance(subject, nodes.Name) and (node.name.text, subject.text) in self.queries

    def _live_branches(self, node: nodes.If) -> tuple[nodes.Branch, ...]:
        return tuple(branch for branch in node.branches if not self._is_false(branch.condition))

    def _does_nothing(self, node: nodes.Node) -> bool:
        return isinstance(node, nodes.If) and not node.otherwise and not self._live_branches(node)

    def _without_dead_branches(self, node: nodes.If) -> nodes.If:
        if live := self._live_branches(node):
            return node if len(live) == len(node.branches) else evolve(node, branches=live)
        always = nodes.Branch(nodes.Flag(True, span=node.span), node.otherwise, span=node.span)
        return evolve(node, branches=(always,), otherwise=())
