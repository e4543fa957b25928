"""Adds kind tests to an expression that is worked out on its own, away from the tests that stand before it.

In `x is Mage and x.mana > 0`, the right side reads `mana` unchecked. Alone, it could be given a thing of any kind, and
would then read whichever of that thing's fields has the same offset.
"""

from attrs import evolve

from ... import ir


def add_kind_tests(node: ir.Expression) -> ir.Expression:
    """Runs after the guards, so that an unseen thing is refused before its kind is tested."""
    return ir.rewritten(ir.unnarrowed(node), _visit)


def _visit(node: ir.Node) -> ir.Node:
    node = ir.map_children(node, _visit)
    if isinstance(node, ir.CallDefine):
        types = (parameter.type for parameter in node.define.parameters)
        node = evolve(node, arguments=tuple(map(_tested, node.arguments, types)))
    match node:
        case ir.Narrow():
            return evolve(node, certain=False)
        case ir.ReadField(field=member) | ir.ReadZone(zone=member) | ir.CallDefine(define=member):
            if node.owner is not None and member.kind is not None:
                return evolve(node, owner=_tested(node.owner, member.kind))
    return node


def _tested(value: ir.Expression, wanted: ir.Type) -> ir.Expression:
    """Its own type is not trusted, since that may rest on a test that is left out."""
    if isinstance(wanted, ir.Kind):
        return ir.Narrow(value.span, wanted, value, certain=False)
    if isinstance(wanted, ir.ListOf) and isinstance(value.type, ir.ListOf):
        local = ir.Local("item", span=value.span, type=value.type.item)
        item = ir.ReadLocal(value.span, local.type, local)
        if (tested := _tested(item, wanted.item)) is not item:
            return ir.Comprehension(value.span, wanted, tested, (ir.Clause(value.span, local, value),))
    return value
