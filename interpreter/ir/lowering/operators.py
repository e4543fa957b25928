"""Lowers the operators."""

import typing

from ... import ir
from ...runtime import lists, texts
from ...runtime.built_ins.totals import total_roll
from .. import low
from .building import At
from .context import Context
from .reads import comparable, is_zone, items, stored_list


def combine(
    at: At, operator: typing.Literal["+", "-"], found: ir.Type, left: low.Expression, right: low.Expression
) -> low.Expression:
    """`+` or `-` on two values of any type that has it."""
    if isinstance(found, ir.ListOf):
        listed = at.call(lists.concatenate if operator == "+" else lists.without, left, right)
        return (
            at.call(lists.weighed, listed)
            if found.item is ir.TEXT or isinstance(found.item, ir.ListOf | ir.TableOf)
            else listed
        )
    if found is ir.TEXT:
        return at.call(texts.interpolate, at.tuple_of(left, right))
    if found is ir.ROLL:
        return at.call(total_roll, at.tuple_of(left, right))
    return low.Operation(at.span, operator, left, right)


def compare(code: Context, node: ir.Compare) -> low.Expression:
    at = At(node.span)
    left, right = (
        stored_list(code, side) if is_zone(side) else comparable(code, side) for side in (node.left, node.right)
    )
    if any(isinstance(side.type, ir.ListOf | ir.Key) for side in (node.left, node.right)):
        return at.compare(at.call(lists.compare, left, right), node.operator, 0)
    return at.compare(left, node.operator, right)


def same(code: Context, node: ir.Same) -> low.Expression:
    at, left, right = At(node.span), node.left, node.right
    for side, other in (left, right), (right, left):
        if isinstance(other, ir.Literal) and other.value is None:
            return at.negated(low.IsNone(at.span, code.expression(side)), node.negated)
    by_identity = (
        left.type is ir.DIE or isinstance(left.type, ir.Kind | ir.CellOf) or (is_zone(left) and is_zone(right))
    )
    if not by_identity and isinstance(left.type, ir.ListOf | ir.ZoneOf) and right.type is not ir.NONE:
        one, another = (at.call(lists.written_out, items(code, side)) for side in (left, right))
        return at.negated(at.compare(one, "==", another), node.negated)
    test = at.compare(code.expression(left), "is" if by_identity else "==", code.expression(right))
    return at.negated(test, node.negated)


def is_a(code: Context, at: At, value: low.Expression, kind: ir.Kind) -> low.Expression:
    made, thing = code.layout.kinds[kind], at.reused(value, code.program.thing)
    if not kind.children:
        return at.both(at.is_present(thing.first), at.compare(at.attribute(thing.again, "kind"), "is", at.record(made)))
    number = at.reused(at.attribute(at.attribute(thing.again, "kind"), "number"), ir.NUMBER)
    within = at.compare(made.number, "<=", number.first), at.compare(number.again, "<", made.past)
    return at.both(at.is_present(thing.first), *within)


def contains(code: Context, node: ir.Contains) -> low.Expression:
    at, wanted, among = At(node.span), comparable(code, node.left), node.right
    if is_zone(among):
        thing = at.reused(wanted, code.program.thing)
        where = at.reused(at.item(at.state("where"), at.attribute(thing.again, "index"), optional=True), among.type)
        test = at.both(at.is_present(thing.first), at.compare(where.first, "is", code.expression(among)))
        if not isinstance(among, ir.ReadZone):
            test = at.both(test, at.is_present(where.again))  # a destroyed thing is not in a zone that is `none`
    elif isinstance(among, ir.Range) and node.left.type is ir.NUMBER:
        number = at.reused(wanted, ir.NUMBER)
        above = at.compare(code.expression(among.left), "<=", number.again)
        test = at.both(at.is_present(number.first), above, at.compare(number.again, "<=", code.expression(among.right)))
    elif isinstance(among, ir.MakeList):
        test = at.compare(wanted, "in", code.expression(among))
    else:
        test = at.call(lists.contains, code.expression(among), wanted)
    return at.negated(test, node.negated)
