"""Adds the guards that keep secrets from code that acts for one seat: strategies, boards, notes and a player's `eval`.

Guarded code raises `Unseen` rather than read or test a thing that `state.viewer` cannot see, or a private track that
is not theirs. Its texts read as they do to that seat.

Comparing two lists could tell whether an unseen thing in one is an unseen thing in the other. That is safe if the seat
sees all of either list, since a thing that it sees is plainly not one that it cannot see.
"""

from collections.abc import Callable
from typing import TypeVar

from attrs import evolve, frozen

from ... import ir
from ...runtime import generated, secrets
from ...runtime.built_ins import Gives, Takes, items
from ..kinds import KindFacts

AnyNode = TypeVar("AnyNode", bound=ir.Node)


def add_guards(node: AnyNode, kinds: KindFacts) -> AnyNode:
    return ir.rewritten(node, _Guards(kinds).visit)


@frozen
class _Guards:
    kinds: KindFacts

    def visit(self, node: ir.Node) -> ir.Node:
        if isinstance(node, ir.Change):
            # Setting a value tells nothing about it.
            target = ir.map_children(node.target, self.visit)
            value = ir.rewritten(node.value, self.visit)
            compares = isinstance(node, ir.Subtract | ir.Remove)
            return evolve(node, target=target, value=self._all_seen(value) if compares else value)
        node = ir.map_children(node, self.visit)
        match node:
            case ir.ReadField(owner=None) if node.field.private:
                return _never_seen(node)
            case ir.ReadEventValue() | ir.ReadPhaseValue() | ir.ReadResult() if node.value.private:
                return _never_seen(node)
            case ir.ReadField() if node.owner is not None:
                owner = _through(secrets.owned_thing, node.owner) if node.field.private else node.owner
                return evolve(node, owner=self._seen(owner))
            case ir.ReadZone() | ir.ReadProperty() if node.owner is not None:
                return evolve(node, owner=self._seen(node.owner))
            case ir.CallDefine() | ir.Default():
                return evolve(node, mode=node.mode._replace(guarded=True))
            case ir.Can():
                return evolve(node, guarded=True)
            case ir.CallBuiltIn():
                return self._built_in(node)
            case ir.IsKind():
                return evolve(node, thing=self._seen(node.thing))
            case ir.Same() if isinstance(node.left.type, ir.Kind) and node.right.type is not ir.NONE:
                return evolve(node, left=self._seen(node.left), right=self._seen(node.right))
            case ir.Same() if ir.ListOf in (type(node.left.type), type(node.right.type)) and self._may_tell(node):
                test = ir.CallRuntime(node.span, ir.FLAG, generated.seen_equal, _lists_of(node))
                return ir.Not(node.span, ir.FLAG, test) if node.negated else test
            case ir.Combine(operator="-") if self._may_tell(node):
                return ir.CallRuntime(node.span, node.type, generated.seen_without, _lists_of(node))
            case ir.Contains() if isinstance(node.right.type, ir.ZoneOf):
                test = ir.CallRuntime(node.span, ir.FLAG, secrets.seen_in, (node.left, node.right))
                return ir.Not(node.span, ir.FLAG, test) if node.negated else test
            case ir.Contains():
                return evolve(node, left=self._sought(node.left))
            case ir.Text() | ir.Combine(type=ir.TEXT):
                return _through(generated.as_viewed, node)
        return node

    def _built_in(self, node: ir.CallBuiltIn) -> ir.Expression:
        first, rest = self._seen(node.arguments[0]), map(self._sought, node.arguments[1:])
        if node.function.takes[0] is Takes.THINGS:
            first = _through(secrets.seen_things, ir.as_list(first))
        elif node.function.body is items.distinct and isinstance(first.type, ir.ListOf):
            first = self._all_seen(first)
        call = evolve(node, arguments=(first, *rest))
        describes_items = node.function.gives is Gives.TEXT and node.function.takes[0] is Takes.LIST
        return _through(generated.as_viewed, call) if describes_items else call

    def _seen(self, thing: ir.Expression) -> ir.Expression:
        return _through(secrets.seen_thing, thing) if self.kinds.may_be_unseen(thing.type) else thing

    def _all_seen(self, value: ir.Expression) -> ir.Expression:
        """Guards a thing, or every thing in a list or a zone."""
        listed = ir.as_list(value)
        return (
            _through(secrets.seen_throughout, listed) if self.kinds.may_be_unseen(ir.innermost(listed.type)) else value
        )

    def _may_tell(self, node: ir.Binary) -> bool:
        """Whether both sides may hold unseen things."""
        return all(self.kinds.may_be_unseen(ir.innermost(side.type)) for side in _lists_of(node))

    def _sought(self, item: ir.Expression) -> ir.Expression:
        """Guards what is looked for in a list. A zone is found as itself, whatever it holds."""
        return self._all_seen(item) if isinstance(item.type, ir.ListOf) else self._seen(item)


def _lists_of(node: ir.Binary) -> tuple[ir.Expression, ir.Expression]:
    return ir.as_list(node.left), ir.as_list(node.right)


def _through(guard: Callable[..., object], value: ir.Expression) -> ir.Expression:
    return ir.CallRuntime(value.span, value.type, guard, (value,))


def _never_seen(node: ir.Expression) -> ir.Expression:
    return ir.CallRuntime(node.span, node.type, secrets.never_seen, ())
