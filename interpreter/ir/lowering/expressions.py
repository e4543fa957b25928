"""Lowers expressions."""

from typing import assert_never

from ... import ir
from ...runtime import lists, texts
from .. import low
from . import calls, operators, reads, shadows
from .building import At
from .comprehensions import collect
from .context import THIS, Context


def lower_expression(code: Context, node: ir.Expression) -> low.Expression:
    at, lower = At(node.span), code.expression
    match node:
        case ir.ReadLocal():
            return reads.read_local(code, node)
        case ir.Literal():
            return low.Constant(at.span, node.value, node.type)
        case ir.ReadField():
            return reads.read_field(code, node)
        case ir.This():
            return at.value(code.variables[THIS])
        case ir.ReadEventValue() if node.value in code.variables:
            return at.cast(code.variables[node.value], node.type)
        case ir.ReadEventValue() | ir.ReadPhaseValue():
            return at.cast(at.slot(reads.event_slot(code, node)), node.type)
        case ir.CallDefine():
            return calls.call_define(code, node)
        case ir.CallBuiltIn():
            return calls.call_built_in(code, node)
        case ir.CallRuntime():
            return at.cast(at.call(node.function, *map(lower, node.arguments)), node.type)
        case ir.ReadZone():
            return reads.read_zone(code, node)
        case ir.ReadOption():
            return at.cast(at.slot(code.layout.slots[node.option]), node.type, optional=node.option.sort == "row")
        case ir.ReadResult():
            kept = reads.owner(code, at, node.result, node.value.name)
            return at.cast(at.item(kept, node.value.place, optional=True), node.type)
        case ir.ReadGame():
            return reads.read_game(node)
        case ir.ReadProperty():
            return reads.read_property(code, node)
        case ir.ReadAmount():
            return reads.read_amount(code, node)
        case ir.Logical():
            return low.Logical(at.span, node.operator, lower(node.left), lower(node.right))
        case ir.Not():
            return at.negated(lower(node.operand))
        case ir.Same():
            return operators.same(code, node)
        case ir.Compare():
            return operators.compare(code, node)
        case ir.Arithmetic():
            return low.Operation(at.span, node.operator, lower(node.left), lower(node.right))
        case ir.Negate():
            return low.Operation(at.span, "-", at.value(0), lower(node.operand))
        case ir.Combine():
            return operators.combine(
                at, node.operator, node.type, reads.items(code, node.left), reads.items(code, node.right)
            )
        case ir.Contains():
            return operators.contains(code, node)
        case ir.IsKind():
            return at.negated(operators.is_a(code, at, lower(node.thing), node.kind), node.negated)
        case ir.Range():
            return at.call(lists.numbers, lower(node.left), lower(node.right))
        case ir.Conditional():
            return at.choice(lower(node.condition), lower(node.chosen), lower(node.otherwise))
        case ir.Text():
            parts = (part if isinstance(part, str) else lower(part) for part in node.parts)
            return at.call(texts.interpolate, at.tuple_of(*parts))
        case ir.MakeList():
            listed = at.tuple_of(*(reads.comparable(code, item) for item in node.items))
            return at.call(lists.weighed, listed) if reads.may_be_long(*node.items) else listed
        case ir.Comprehension():
            return collect(code, at, node)
        case ir.ZoneAsList():
            return reads.stored_list(code, node.zone)
        case ir.Narrow():
            return reads.narrow(code, at, node, node.type)
        case ir.Default():
            return calls.default(code, node)
        case ir.Named():
            symbol, layout = node.symbol, code.layout
            return at.record(layout.abilities[symbol] if isinstance(symbol, ir.Ability) else layout.events[symbol])
        case ir.Can():
            return calls.can(code, node)
        case ir.Earlier():
            return calls.earlier(code, node)
        case ir.Probe():
            return calls.probe(code, node)
        case ir.ReadShadow():
            return shadows.read(code, node.name)
        case ir.Invalid():
            return at.value(None)
        case _:
            assert_never(node)


def as_text(code: Context, node: ir.Expression) -> low.Expression:
    """Any value as it reads, which is never `none`."""
    at, value = At(node.span), code.expression(node)
    is_written = isinstance(node, ir.Text | ir.Literal) and node.type is ir.TEXT
    return value if is_written else at.call(texts.interpolate, at.tuple_of(value))
