"""Lowers calls of defines and of built-in functions."""

from ... import ir
from ...runtime import lists, model, ordering
from ...runtime.built_ins import Gives, Order, Takes, play, sorting, totals
from .. import low
from . import draws, reads
from .building import At, native
from .comprehensions import fuse
from .context import Context


def call_define(code: Context, node: ir.CallDefine) -> low.Expression:
    at, define = At(node.span), node.define
    callee = code.linkage.define(define, node.mode._replace(early=code.mode.early))
    this = [] if node.owner is None else [reads.owner(code, at, node.owner, define.name, define.kind)]
    arguments = [code.expression(each) for each in node.arguments]
    if isinstance(callee, low.Function):
        return at.invoke(callee, *this, *arguments)
    thing = at.reused(this[0], define.kind or code.program.thing)
    number = at.attribute(at.attribute(thing.first, "kind"), "number")
    return low.Dispatch(at.span, callee, number, (thing.again, *arguments))


def default(code: Context, node: ir.Default) -> low.Expression:
    value = code.program.defaults[node.parameter]
    if isinstance(value, ir.Literal):
        return code.expression(value)
    return At(node.span).invoke(code.linkage.default(node.parameter, node.mode._replace(early=code.mode.early)))


def call_built_in(code: Context, node: ir.CallBuiltIn) -> low.Expression:
    at, function = At(node.span), node.function
    if (quicker := fuse(code, node) or _inlined(code, node)) is not None:
        return quicker
    first, *others = node.arguments
    rest = [reads.comparable(code, each) for each in others]
    if function.zone_body and reads.is_zone(first):
        found = at.call(function.zone_body, code.expression(first), *rest, node.decides)
        is_draw = node.decides and function.order is Order.POSITION
        return at.cast(draws.told(code, node, found) if is_draw else found, node.type)
    given = code.expression(first) if function.takes[0] in (Takes.ZONE, Takes.GRID) else reads.items(code, first)
    if function.takes[0] is Takes.KEYED:
        listed = at.reused(at.call(lists.frozen, given), first.type)
        return at.call(function.body, listed.first, listed.again)
    body = function.roll_body if function.roll_body and node.type is ir.ROLL else function.body
    if function.map_body and isinstance(first.type, ir.Kind):
        body = function.map_body
    call = at.call(body, given, *rest)
    if function.gives in (Gives.PLACES, Gives.GROUPS):
        return at.cast(call, node.type, optional=False)
    is_untyped = node.type is code.program.player or function.takes[0] is Takes.TABLE
    return at.cast(call, node.type) if is_untyped else call


def _inlined(code: Context, node: ir.CallBuiltIn) -> low.Expression | None:
    """The commonest functions, where they come down to one operation."""
    at, body, first = At(node.span), node.function.body, node.arguments[0]
    if body is totals.count and not reads.may_be_range(first):
        return at.length(reads.items(code, first))
    if body is totals.empty:
        return at.negated(reads.items(code, first))
    is_pair = isinstance(first, ir.MakeList) and len(first.items) == 2 and node.type is ir.NUMBER
    if isinstance(first, ir.MakeList) and is_pair and body in (sorting.least, sorting.greatest):
        one, other = (at.reused(code.expression(item), ir.NUMBER) for item in first.items)
        return at.choice(
            at.compare(one.first, "<" if body is sorting.least else ">", other.first), one.again, other.again
        )
    return None


def can(code: Context, node: ir.Can) -> low.Expression:
    at = At(node.span)
    return at.call(play.can, at.record(code.layout.actions[node.action]), code.optional(node.owner), node.guarded)


def earlier(code: Context, node: ir.Earlier) -> low.Expression:
    at, held = At(node.span), native(model.Locals)
    function, captured = _giving(code, node.value)
    past = at.call(play.earlier, at.record(code.layout.events[node.event]), low.Keep(at.span, held, captured))
    return low.Invoke(at.span, function, past, (at.value(held),))


def probe(code: Context, node: ir.Probe) -> low.Expression:
    at = At(node.span)
    function, captured = _giving(code, node.value)
    record = ordering.OrderProbe(node.span, tuple(code.layout.zones[zone] for zone in node.zones), node.always)
    code.linkage.backend.install(record, "code", function)
    return at.cast(at.call(ordering.probe, at.record(record), captured), node.type)


def _giving(code: Context, value: ir.Expression) -> tuple[low.Function, low.Expression]:
    at = At(value.span)
    return code.closure(
        at.span, code.captured([value]), value.type, lambda inner: (at.returns(inner.expression(value)),)
    )
