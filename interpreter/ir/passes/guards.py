"""Adds the guards that keep secrets from code that acts for one seat: strategies, boards, notes and a player's `eval`.

Guarded code raises `Unseen` rather than read or test a thing that `state.viewer` cannot see, or a value that the
seat does not know. A text keeps its secret parts marked, so only comparing one needs a guard.

Comparing two lists could tell whether an unseen thing in one is an unseen thing in the other. That is safe if the seat
sees all of either list, since a thing that it sees is plainly not one that it cannot see.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

from attrs import evolve, frozen

from ... import ir
from ...runtime import guards, model
from ...runtime.built_ins import Gives, Takes, items, piles
from .. import low
from ..kinds import KindFacts
from ..secrecy import Name, SecretFacts

AnyNode = TypeVar("AnyNode", bound=ir.Node)

SHADOW = low.Native(model.Value)
_COMPARING = (ir.Same, ir.Contains, ir.Compare)


def add_guards(node: AnyNode, facts: SecretFacts) -> AnyNode:
    return ir.rewritten(node, _Guards(facts, facts.kinds, InPlainSight()).visit)


class InPlainSight(NamedTuple):
    """What the readers of a text know, though they may not see the things concerned."""

    of_self: bool = False
    """All of `self`. A `show` is hidden as a whole from those who cannot see its thing."""
    places: frozenset[ir.Value] = frozenset()
    """Where these things lie. A player who chooses a face-down thing from a zone points at it."""
    place_of_self: bool = False


def add_noting_guards(node: ir.Expression, facts: SecretFacts, known: InPlainSight) -> ir.Expression:
    """For code that runs only to note who could work a value out. It is the same node if everyone could."""
    return ir.rewritten(node, _Guards(facts, facts.kinds, known).visit)


@frozen
class _Guards:
    facts: SecretFacts
    kinds: KindFacts
    known: InPlainSight

    def visit(self, node: ir.Node) -> ir.Node:
        if isinstance(node, ir.Change):
            # Setting a value tells nothing about it.
            target = ir.map_children(node.target, self.visit)
            value = ir.rewritten(node.value, self.visit)
            compares = isinstance(node, ir.Subtract | ir.Remove)
            return evolve(node, target=target, value=self._all_seen(self._compared(value)) if compares else value)
        is_known_place = self._is_known_place(node)
        node = ir.map_children(node, self.visit)
        if is_known_place:
            return node
        if self._compares(node):
            node = ir.map_children(node, lambda part: self._compared(cast(ir.Expression, part)))
        match node:
            case ir.ReadField(owner=None) if node.field.private:
                return _with_shadow(guards.revealed_value, node)
            case ir.ReadEventValue() | ir.ReadPhaseValue() | ir.ReadResult() if node.value.private:
                return _with_shadow(guards.revealed_value, node)
            case ir.ReadLocal() | ir.ReadEventValue() | ir.ReadPhaseValue() | ir.ReadResult():
                return _with_shadow(guards.known_value, node) if self.facts.is_followed(node) else node
            case ir.ReadField() if node.owner is not None:
                name = ir.Literal(node.span, ir.TEXT, node.field.name)
                owner = _through(guards.readable_field, node.owner, name) if node.field.private else node.owner
                return _with(node, owner=self._seen(owner))
            case ir.ReadZone() | ir.ReadProperty() if node.owner is not None:
                return _with(node, owner=self._seen(node.owner))
            case ir.Default():
                return evolve(node, mode=node.mode._replace(guarded=True))
            case ir.CallDefine():
                return self._ruled(evolve(node, mode=node.mode._replace(guarded=True)), node.define)
            case ir.Can():
                return self._ruled(evolve(node, guarded=True), node.action)
            case ir.CallBuiltIn():
                return self._built_in(node)
            case ir.IsKind():
                return _with(node, thing=self._seen(node.thing))
            case ir.Same() if isinstance(node.left.type, ir.Kind) and node.right.type is not ir.NONE:
                return _with(node, left=self._seen(node.left), right=self._seen(node.right))
            case ir.Same() if ir.ListOf in (type(node.left.type), type(node.right.type)) and self._may_tell(node):
                test = ir.CallRuntime(node.span, ir.FLAG, guards.seen_equal, _lists_of(node))
                return ir.Not(node.span, ir.FLAG, test) if node.negated else test
            case ir.Combine(operator="-") if self._may_tell(node):
                return ir.CallRuntime(node.span, node.type, guards.seen_without, _lists_of(node))
            case ir.Contains() if isinstance(node.right.type, ir.ZoneOf):
                test = ir.CallRuntime(node.span, ir.FLAG, guards.seen_in, (node.left, node.right))
                return ir.Not(node.span, ir.FLAG, test) if node.negated else test
            case ir.Contains():
                return _with(node, left=self._sought(node.left))
            case ir.Comprehension() if node.key is not None:
                return _with(node, key=self._compared(node.key))
        return node

    def _is_known_place(self, node: ir.Node) -> bool:
        if isinstance(node, ir.ReadProperty) and node.name in ("cell", "holder"):
            return self.known.place_of_self and isinstance(ir.unnarrowed(node.owner), ir.This)
        if isinstance(node, ir.Contains):
            thing, zone = node.left, node.right
        elif isinstance(node, ir.CallBuiltIn) and node.function.body is items.position:
            zone, thing = node.arguments
        else:
            return False
        thing = ir.unnarrowed(thing)
        is_pointed_at = isinstance(thing, ir.ReadEventValue) and thing.value in self.known.places
        return is_pointed_at and isinstance(zone.type, ir.ZoneOf)

    def _ruled(self, node: ir.Expression, subject: ir.Action | ir.Define) -> ir.Expression:
        return _through(guards.under_seen_rules, node) if self.facts.has_unseen_rules(subject) else node

    def _compares(self, node: ir.Node) -> bool:
        """Whether the result could tell what a text among the operands says."""
        if isinstance(node, ir.CallBuiltIn):
            return node.function.gives is not Gives.TEXT
        return isinstance(node, _COMPARING) or (isinstance(node, ir.Combine) and node.operator == "-")

    def _compared(self, node: ir.Expression) -> ir.Expression:
        """A text that was made in play keeps the secrets that it mentions."""
        if not (self.facts.has_secrets and _has_texts(node.type)):
            return node
        if isinstance(node, ir.ReadField) and node.field.kind and not node.field.changes:
            is_made_in_play = any(kind.created for kind in node.field.kind.family())
        else:
            is_made_in_play = not isinstance(node, ir.Literal | ir.ReadOption)
        return _through(guards.compared_text, node) if is_made_in_play else node

    def _built_in(self, node: ir.CallBuiltIn) -> ir.Expression:
        first, rest = self._seen(node.arguments[0]), map(self._sought, node.arguments[1:])
        if node.function.body is piles.copies and isinstance(first.type, ir.ZoneOf):
            first = _through(guards.seen_zone, first)  # as a list it would have only the top of each pile
        elif node.function.takes[0] is Takes.THINGS:
            first = _through(guards.seen_things, ir.as_list(first))
        elif node.function.body is items.distinct and isinstance(first.type, ir.ListOf):
            first = self._all_seen(first)
        arguments = (first, *rest)
        return node if arguments == node.arguments else evolve(node, arguments=arguments)

    def _seen(self, thing: ir.Expression) -> ir.Expression:
        if self.known.of_self and isinstance(ir.unnarrowed(thing), ir.This):
            return thing
        return _through(guards.seen_thing, thing) if self.kinds.may_be_unseen(thing.type) else thing

    def _all_seen(self, value: ir.Expression) -> ir.Expression:
        """Guards a thing, or every thing in a list or a zone."""
        listed = ir.as_list(value)
        return (
            _through(guards.seen_throughout, listed) if self.kinds.may_be_unseen(ir.innermost(listed.type)) else value
        )

    def _may_tell(self, node: ir.Binary) -> bool:
        """Whether both sides may hold unseen things."""
        return all(self.kinds.may_be_unseen(ir.innermost(side.type)) for side in _lists_of(node))

    def _sought(self, item: ir.Expression) -> ir.Expression:
        """Guards what is looked for in a list. A zone is found as itself, whatever it holds."""
        return self._all_seen(item) if isinstance(item.type, ir.ListOf) else self._seen(item)


def _has_texts(found: ir.Type) -> bool:
    if isinstance(found, ir.TableOf):
        return found.key is ir.TEXT or _has_texts(found.value)
    return _has_texts(found.item) if isinstance(found, ir.ListOf) else found is ir.TEXT


def _lists_of(node: ir.Binary) -> tuple[ir.Expression, ir.Expression]:
    return ir.as_list(node.left), ir.as_list(node.right)


def _with(node: AnyNode, **parts: Any) -> AnyNode:
    """The node with these parts, or the node itself if it has them already."""
    return node if all(getattr(node, name) is part for name, part in parts.items()) else evolve(node, **parts)


def _through(guard: Callable[..., object], value: ir.Expression, *more: ir.Expression) -> ir.Expression:
    return ir.CallRuntime(value.span, value.type, guard, (value, *more))


def _with_shadow(guard: Callable[..., object], name: Name | ir.ReadField) -> ir.Expression:
    return _through(guard, name, ir.ReadShadow(name.span, SHADOW, name))
