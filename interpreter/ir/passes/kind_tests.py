"""Adds kind tests to an expression that is worked out on its own, away from the tests that stand before it.

In `x is Mage and x.mana > 0`, the right side reads `mana` unchecked. Alone, it could be given a thing of any kind, and
would then read whichever of that thing's fields has the same offset.
"""

from attrs import evolve

from ... import ir


def add_kind_tests(node: ir.Expression) -> ir.Expression:
    """Runs after the guards, so that an unseen thing is refused before its kind is tested."""
    return ir.rewritten(node, _visit)


def _visit(node: ir.Node) -> ir.Node:
    node = ir.map_children(node, _visit)
    if isinstance(node, ir.CallDefine):
        arguments = (evolve(each, certain=False) if isinstance(each, ir.Narrow) else each for each in node.arguments)
        node = evolve(node, arguments=tuple(arguments))
    match node:
        case ir.ReadField(field=member) | ir.ReadZone(zone=member) | ir.CallDefine(define=member):
            if node.owner is not None and member.kind is not None:
                return evolve(node, owner=ir.Narrow(node.owner.span, member.kind, node.owner, certain=False))
    return node
