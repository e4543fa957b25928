"""Lowers comprehensions to plain loops, fused with the built-in function that is applied to them.

Fusing is part of the language: `any`, `all`, `first` and `empty` stop at the item that settles them, and `count` and
`empty` never work out the items.
"""

from collections.abc import Callable

from ... import ir
from ...runtime import errors, limits, lists
from ...runtime.built_ins import Takes, items, sorting, totals
from .. import low
from . import reads
from .building import At, temporary
from .context import Context

EachItem = Callable[[], low.Block]


def nested_loops(code: Context, node: ir.Comprehension, each: EachItem, start: int = 0) -> low.Block:
    if start == len(node.clauses):
        return each()
    clause = node.clauses[start]
    source = reads.items(code, clause.source)
    variable = code.bind(clause.local, reads.may_hold_none(clause.source))
    test = code.optional(clause.condition)
    body = nested_loops(code, node, each, start + 1)
    body = (At(node.span).when(test, *body),) if test else body
    return (low.ForEach(node.span, variable, source, body, lazy=reads.may_be_range(clause.source)),)


def collect(code: Context, at: At, node: ir.Comprehension, keyed: ir.CallBuiltIn | None = None) -> low.Expression:
    """The list, or what a call of a function that takes items and keys makes of it."""
    order = keyed.function.body if keyed else sorting.in_key_order if node.key else None
    found = temporary(low.Buffer(node.item.type), optional=False)
    keys = temporary(low.Buffer(node.key.type), optional=False) if node.key else found
    buffers = dict.fromkeys((found, keys))

    def each() -> low.Block:
        body = (at.append(keys, reads.comparable(code, node.key)),) if node.key else ()
        limited = at.when(at.compare(at.length(found), ">", limits.ITEMS), at.run(errors.too_long))
        may_grow = len(node.clauses) > 1 or reads.may_be_range(node.clauses[0].source)
        return (*body, at.append(found, reads.comparable(code, node.item)), *[limited] * may_grow)

    start = [at.declare(buffer, low.NewBuffer(at.span)) for buffer in buffers]
    weighing = (
        [at.run(lists.weighed, b) for b in buffers] if reads.may_be_long(node.item, node.key or node.item) else []
    )
    result = at.call(order, found, keys) if order else at.call(lists.finished, found)
    body = (*start, *nested_loops(code, node, each), *weighing, at.returns(result))
    return low.Inline(at.span, body, (keyed or node).type, optional=False)


def fuse(code: Context, call: ir.CallBuiltIn) -> low.Expression | None:
    """One loop for a built-in function and the comprehension that it is given, where there is such a loop."""
    at, body, node = At(call.span), call.function.body, call.arguments[0]
    if not isinstance(node, ir.Comprehension):
        return None
    if call.function.takes[0] is Takes.KEYED:
        return collect(code, at, node, call)
    if node.key is not None:
        return None

    def searching(each: EachItem, otherwise: bool | None) -> low.Expression:
        loops = nested_loops(code, node, each)
        return low.Inline(at.span, (*loops, at.returns(otherwise)), call.type, optional=otherwise is None)

    def adding(amount: Callable[[], low.Expression]) -> low.Expression:
        # The sum may pass 64 bits on the way, so long as it ends within them.
        total = temporary(ir.NUMBER, optional=False)
        loops = nested_loops(code, node, lambda: (at.assign(total, at.offset(total, amount())),))
        result = low.CheckRange(at.span, at.value(total)) if body is totals.total else at.value(total)
        return low.Inline(at.span, (at.declare(total, 0), *loops, at.returns(result)), ir.NUMBER, optional=False)

    if body is totals.count:
        return adding(lambda: at.value(1))
    if body is totals.total and call.type is ir.NUMBER:
        return adding(lambda: code.expression(node.item))
    if body is totals.empty:
        return searching(lambda: (at.returns(False),), True)
    if body is totals.any_true:
        return searching(lambda: (at.when(code.expression(node.item), at.returns(True)),), False)
    if body is totals.all_true:
        return searching(lambda: (at.unless(code.expression(node.item), at.returns(False)),), True)
    if body is items.first:
        return searching(lambda: (at.returns(reads.comparable(code, node.item)),), None)
    return None
