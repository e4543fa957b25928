"""Masks the parts of a label or a `show` text that read a secret, so that only those who share the secret read them.

Where a part plainly reads a field of one thing, it is shown to the seats that see that thing. Where it tests a thing's
kind, name or abilities, or reads through a define, a `let` or a longer path, it is worked out again with guards for
each seat, and shown to those for whom that succeeds.
"""

from collections.abc import Sequence
from typing import TypeVar

from attrs import evolve, frozen

from ... import ir
from ...runtime import texts
from ...runtime.built_ins import Takes
from ..kinds import KindFacts
from .guards import add_guards

AnyNode = TypeVar("AnyNode", bound=ir.Node)
_Read = ir.ReadField | ir.ReadZone | ir.ReadProperty | ir.CallDefine


def mask_label(label: AnyNode, lets: Sequence[ir.Let], kinds: KindFacts) -> AnyNode:
    """`lets` are those of the action's heading."""
    return ir.rewritten(label, _Masking(kinds, {line.local: line for line in lets}, masks_own=True).visit)


def mask_show(text: AnyNode, kinds: KindFacts) -> AnyNode:
    """The whole text is hidden from those who cannot see its thing, so the thing's open fields need no mask."""
    return ir.rewritten(text, _Masking(kinds, {}, masks_own=False).visit)


@frozen
class _Masking:
    kinds: KindFacts
    lets: dict[ir.Local | ir.Parameter, ir.Let]
    masks_own: bool

    def visit(self, node: ir.Node) -> ir.Node:
        if isinstance(node, ir.Text):
            return evolve(node, parts=tuple(each if isinstance(each, str) else self._part(each) for each in node.parts))
        return ir.map_children(node, self.visit)

    def _part(self, node: ir.Expression) -> ir.Expression:
        text, is_indirect = ir.rewritten(node, self.visit), False
        bound = {clause.local for clause in ir.walk(node) if isinstance(clause, ir.Clause)}
        for part in ir.walk(node):
            match part:
                case ir.ReadLocal() if part.local in self.lets:
                    is_indirect |= not _masks_itself(part)
                case ir.CallDefine() if part.arguments or part.owner is None:
                    is_indirect = True
                case ir.Can():
                    is_indirect = True
                case ir.IsKind():
                    is_indirect |= self.kinds.may_be_unseen(part.thing.type)
                case ir.CallBuiltIn() if part.function.takes[0] in (Takes.THING, Takes.THINGS):
                    examined = ir.item_of(part.arguments[0].type) or part.arguments[0].type
                    is_indirect |= self.kinds.may_be_unseen(examined) and not (part is node and _masks_itself(part))
                case ir.ReadEventValue() | ir.ReadPhaseValue() if part.value.private:
                    text = _masked(text, None, private=True)
                case ir.ReadField(owner=None) if part.field.private:
                    text = _masked(text, None, private=True)
                case ir.ReadField() | ir.ReadZone() | ir.ReadProperty() | ir.CallDefine() if part.owner is not None:
                    owner, private = ir.unnarrowed(part.owner), isinstance(part, ir.ReadField) and part.field.private
                    if _is_implied(owner):
                        if private or (self.masks_own and _tells_of_self(part)):
                            text = _masked(text, owner, private)
                    elif isinstance(owner.type, ir.Kind) and not _masks_itself(part):
                        if _is_name(owner) and not (isinstance(owner, ir.ReadLocal) and owner.local in bound):
                            text = _masked(text, owner, private)
                        else:
                            is_indirect = True
        return self._tried_by_each_seat(node, text) if is_indirect else text

    def _tried_by_each_seat(self, node: ir.Expression, text: ir.Expression) -> ir.Expression:
        needed, lets = _locals_in(node), []
        for line in reversed(self.lets.values()):
            if line.local in needed:
                needed |= _locals_in(line.value)
                lets.append(ir.Binding(line.span, line.local, add_guards(line.value, self.kinds)))
        return ir.MaskByTrial(node.span, ir.TEXT, text, add_guards(node, self.kinds), tuple(reversed(lets)))


def _masked(text: ir.Expression, owner: ir.Expression | None, private: bool) -> ir.Expression:
    span = text.span
    given = (text, owner or ir.Literal(span, ir.NONE, None), ir.Literal(span, ir.FLAG, private))
    return ir.CallRuntime(span, ir.TEXT, texts.masked, given)


def _masks_itself(node: ir.Expression) -> bool:
    """An unseen thing is never named in a text, and a cell is no secret."""
    return isinstance(node.type, ir.Kind | ir.CellOf)


def _is_implied(owner: ir.Expression | None) -> bool:
    """Whether a field is written by its bare name, with no owner and no dot."""
    return owner is None or (isinstance(this := ir.unnarrowed(owner), ir.This) and this.implied)


def _tells_of_self(read: _Read) -> bool:
    """Whether a bare field could help to tell which thing `self` is."""
    return not isinstance(read, ir.ReadProperty) or read.name == "name"


def _is_name(node: ir.Expression) -> bool:
    """Whether it is written as one word, and so is cheap and safe to work out twice."""
    if isinstance(node, _Read):
        return _is_implied(node.owner) and not (isinstance(node, ir.CallDefine) and node.arguments)
    if isinstance(node, ir.ReadEventValue):
        return not node.qualified
    return isinstance(node, ir.This | ir.ReadLocal | ir.ReadPhaseValue | ir.ReadOption | ir.ReadGame)


def _locals_in(node: ir.Expression) -> set[ir.Local | ir.Parameter]:
    return {part.local for part in ir.walk(node) if isinstance(part, ir.ReadLocal)}
