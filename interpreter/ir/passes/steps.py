"""Charges steps for work that can grow: each turn of a loop, and each call that the checker found to be costly.

The count depends only on the rules and the position, so a runaway rulebook fails at the same place on every machine.
The runtime's own functions charge for what they do.
"""

from attrs import evolve

from ....grammar.source import NOWHERE, Span
from ... import ir
from .. import low

_NODES_IN_A_STEP = 80


def count_steps(function: low.Function, body: low.Block) -> low.Block:
    # A call that is one too many is the caller's fault, so its charge has no line of its own.
    entry = (_charge(NOWHERE, function.steps),) if function.steps else ()
    return entry + _block(body)


def _block(body: low.Block) -> low.Block:
    return tuple([charged for statement in body for charged in _statement(statement)])


def _statement(node: low.Statement) -> low.Block:
    node = ir.rewritten(node, _inside)
    if not isinstance(node, low.Loop | low.ForEach) or (isinstance(node, low.ForEach) and node.free):
        return (node,)
    parts = _own_parts(node.body)
    weight, span = 1 + len(parts) // _NODES_IN_A_STEP, node.span
    if isinstance(node, low.Loop) or node.lazy or _may_leave_early(node):
        return (evolve(node, body=(_charge(span, weight), *node.body)),)
    # Every turn will be taken, so they are all paid for at once.
    before: low.Block = ()
    if not isinstance(node.source, low.Read):
        items = low.Variable(low.type_of_items(node), optional=False, temporary=True)
        before, node = (low.Declare(span, items, node.source),), evolve(node, source=low.Read(span, items))
    turns: low.Expression = low.Length(span, node.source)
    cost = low.Operation(span, "*", turns, low.Constant(span, weight), bounded=True) if weight > 1 else turns
    return (*before, low.Charge(span, cost), node)


def _inside(node: ir.Node) -> ir.Node:
    """Goes into every block under a node."""
    match node:
        case low.Read() | low.Constant():
            return node
        case low.Inline() | low.Loop():
            return evolve(node, body=_block(node.body))
        case low.Branch():
            return low.Branch(node.span, ir.rewritten(node.condition, _inside), _block(node.body))
        case low.ForEach():
            return evolve(node, source=ir.rewritten(node.source, _inside), body=_block(node.body))
        case low.If():
            branches = tuple([ir.rewritten(branch, _inside) for branch in node.branches])
            return low.If(node.span, branches, _block(node.otherwise))
        case low.Try():
            return evolve(node, body=_block(node.body), otherwise=_block(node.otherwise))
    return ir.map_children(node, _inside)


def _own_parts(body: low.Block) -> list[ir.Node]:
    """What each turn of a loop works out, without the loops inside it, which pay for themselves."""
    parts: list[ir.Node] = [*body]
    for part in parts:
        if not isinstance(part, low.Loop | low.ForEach):
            parts += ir.children(part)
    return parts


def _may_leave_early(loop: low.ForEach) -> bool:
    return any(isinstance(each, low.Return | low.Break | low.Suspend) for each in low.statements_in(loop.body))


def _charge(span: Span, steps: int) -> low.Charge:
    return low.Charge(span, low.Constant(span, steps))
