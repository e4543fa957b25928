"""Emits statements."""

from collections.abc import Callable
from typing import assert_never, cast

from .....grammar.source import NOWHERE
from ....ir import low
from ....runtime import meter
from .. import shapes
from ..prelude import lists
from ..prelude.memory import SITE
from ..shapes import A_NUMBER, ANYTHING, BITS, LIST, RANGE, TABLE, join
from ..words import HEADER, WORD
from . import objects, predication
from .arithmetic import fitted, operation
from .branching import has_class, jump
from .callees import Origin
from .code import Name, Site
from .expressions import declare, slots, state
from .narrowing import Narrowing, merged
from .operands import LOCAL, Operand, constant
from .writer import LoopLabels, Writer, Written


def emit_block(writer: Writer, body: low.Block) -> Written:
    lines: list[str] = []
    for node in body:
        temporaries = writer.temporaries
        text, goes_on = _statement(writer, node)
        # A value that is returned without a jump is still to be used, and its temporaries with it.
        writer.temporaries = temporaries if goes_on else writer.temporaries
        lines += _site(writer, node), text
        if not goes_on:
            return Written(" ".join(filter(None, lines)), False)
    return Written(" ".join(filter(None, lines)))


def _site(writer: Writer, node: low.Statement) -> str:
    if not writer.symbols.is_profiled or writer.activation.callee.origin is not Origin.RULES or node.span is NOWHERE:
        return ""
    return f"i32.const {SITE} i64.const {writer.refer(Site(node.span))} i64.store"


def _statement(writer: Writer, node: low.Statement) -> Written:
    match node:
        case low.Declare() | low.Assign():
            value = writer.expression(node.value)
            return Written(declare(writer, node.variable, value, node), bool(value.shape.classes))
        case low.If():
            return _if(writer, node)
        case low.Evaluate():
            value = writer.expression(node.value)
            return Written(value.effects, bool(value.shape.classes))
        case low.Return():
            return _return(writer, node)
        case low.Store():
            return Written(_store(writer, node))
        case low.Charge():
            return Written(_charge(writer, node))
        case low.ForEach():
            return _for_each(writer, node)
        case low.Unpack():
            start, (items,) = writer.held(writer.expression(node.value))
            values = (objects.nth(writer, items, constant(place)) for place in range(len(node.variables)))
            pairs = zip(node.variables, values, strict=True)
            return Written(" ".join([start, *(declare(writer, each, value, node) for each, value in pairs)]))
        case low.Loop():
            return _loop(writer, lambda _: writer.block(predication.filtered(node.body)))
        case low.Break():
            return Written(f"br {writer.loops[-1].done}", False)
        case low.Continue():
            return Written(f"br {writer.loops[-1].again}", False)
        case low.Try():
            return _try(writer, node)
        case low.Suspend():
            raise AssertionError("the pauses pass left a Suspend")
        case _:
            assert_never(node)


def _nested(writer: Writer, body: low.Block) -> Written:
    writer.nesting += 1
    written = writer.block(body)
    writer.nesting -= 1
    return written


def _if(writer: Writer, node: low.If) -> Written:
    done, lines, last, activation = writer.label(), [], node.otherwise, writer.activation
    ends: list[Narrowing] = []
    """What is known at the end of each branch that goes on."""
    for branch in node.branches:
        following = writer.label()
        test, known = jump(writer, branch.condition, False, following)
        if known is not None:
            lines.append(test)
            if known:
                last = branch.body
                break
            continue
        before = activation.narrowed
        writer.assume(before, branch.condition, True)
        body = _nested(writer, branch.body)
        ends += [activation.narrowed] * body.goes_on
        writer.assume(before, branch.condition, False)
        is_last = branch is node.branches[-1] and not last
        plain = f"block {following} {test} {body.text} {f'br {done}' if body.goes_on and not is_last else ''} end"
        lines.append((is_last and predication.set_if(test, following, body.text)) or plain)
    # If every branch so far leaves, the rest is not inside anything.
    rest = _nested(writer, last) if ends else writer.block(last)
    text = " ".join(filter(None, [*lines, rest.text]))
    if ends:
        activation.narrowed = merged(*ends, *[activation.narrowed] * rest.goes_on)
    is_jumped = len(ends) > 1 or (ends and (last or len(node.branches) > 1))
    return Written(f"block {done} {text} end" if is_jumped else text, bool(ends) or rest.goes_on)


def _return(writer: Writer, node: low.Return) -> Written:
    leaving = writer.exits[-1]
    value = writer.expression(node.value) if node.value else constant(None)
    if value.shape.classes != BITS or leaving.wanted is not ANYTHING:
        value = fitted(writer, value, leaving.wanted, node.span)
    if writer.nesting == leaving.nesting:
        leaving.only = value
        return Written("", False)
    leaving.is_used, leaving.shape = True, join(leaving.shape, value.shape)
    return Written(f"{writer.word(value)} br {leaving.label}", False)


def _store(writer: Writer, node: low.Store) -> str:
    """As in Python, the value is worked out before the place."""
    value, target = writer.expression(node.value), node.target
    if isinstance(target, low.Attribute):
        start, (value, owner) = writer.held(value, writer.expression(target.owner))
        return f"{start} {objects.set_attribute(writer, owner, target.name, value, node.span).effects}"
    items = slots(writer) if isinstance(target, low.Slot) else writer.expression(target.sequence)
    start, (value, items, index) = writer.held(value, items, writer.expression(target.index))
    return f"{start} {objects.set_item(writer, items, index, value, node.span).effects}"


def _charge(writer: Writer, node: low.Charge) -> str:
    steps = writer.expression(node.steps)
    start, (left,) = writer.held(
        operation(writer, "-", objects.attribute(writer, state(writer), "steps"), steps, node.span)
    )
    stored = objects.set_attribute(writer, state(writer), "steps", left, node.span).effects
    refill = f"{state(writer).text} call {writer.refer(Name(writer.symbols.callee(meter.more_steps, 1)))} drop"
    return f"{start} {stored} {left.text} i64.const 0 i64.lt_s if {refill} end"


def _loop(writer: Writer, write: Callable[[LoopLabels], Written]) -> Written:
    """The body is written again if it widens the shape of a variable that it may already have read."""
    labels, variables, changing = (
        LoopLabels(writer.label(), writer.label()),
        writer.activation.variables,
        writer.activation.callee.changing,
    )
    lasting = writer.lasting()
    writer.loops.append(labels)
    writer.nesting += 1
    while True:
        before = {each: variables[each].shape for each in changing if each in variables}
        writer.activation.narrowed = lasting
        body = write(labels)
        if all(variables[each].shape == shape for each, shape in before.items()):
            break
    writer.nesting -= 1
    writer.loops.pop()
    writer.activation.narrowed = lasting
    text = f"block {labels.done} loop {labels.again} {body.text} br {labels.again} end end"
    is_left = f"{labels.done} " in f"{body.text} "
    return Written(text if is_left else f"{text} unreachable", is_left)


def _for_each(writer: Writer, node: low.ForEach) -> Written:
    source = writer.expression(node.source)
    if source.constant == ():
        return Written(source.text)
    start, (items,) = writer.held(source)
    counter, end = writer.temporary(), writer.temporary()
    place = Operand(f"local.get {counter}", A_NUMBER, LOCAL)
    count = writer.word(objects.length(writer, items))
    is_fixed = not (node.growing and items.shape.classes & (LIST | TABLE))
    body = predication.filtered(node.body)
    if not (node.growing or items.shape.classes & RANGE) and (found := predication.with_room(body)):
        body, filled = found
        start += " " + writer.call(lists.reserve, writer.expression(filled), objects.length(writer, items)).effects
    if is_fixed and not items.shape.classes & RANGE:  # the counter is then an address
        first = f"{objects.block_of(writer, items)} i64.extend_i32_u local.tee {counter}"
        start += f" {first} {count} i64.const 3 i64.shl i64.add local.set {end}"
        stride, limit = WORD, f"local.get {end}"
        value = Operand(f"{writer.address(place)} i64.load offset={HEADER}", items.shape.item or ANYTHING)
    else:
        start += f" i64.const 0 local.set {counter}"
        stride, limit, value = 1, count, objects.nth(writer, items, place)

    def write(labels: LoopLabels) -> Written:
        item = declare(writer, node.variable, value, node)
        advance = f"{place.text} i64.const {stride} i64.add local.set {counter}"
        return Written(f"{place.text} {limit} i64.ge_s br_if {labels.done} {item} {advance} {writer.block(body).text}")

    return Written(f"{start} {_loop(writer, write).text}")


def _try(writer: Writer, node: low.Try) -> Written:
    lasting, site = writer.lasting(), writer.temporary() if writer.symbols.is_profiled else ""
    body = _nested(writer, node.body)
    writer.activation.narrowed = lasting
    if "call" not in body.text and "$unwind" not in body.text:
        return body
    done, name = writer.label(), writer.temporary()
    raised, caught = Operand(f"local.get {name}", shapes.THROWN, LOCAL), shapes.annotated(cast(object, node.caught))
    is_caught = has_class(writer, raised, caught.classes)
    passed_on = "" if is_caught.constant else f"{is_caught.text} i32.eqz br_if $unwind"
    named = declare(writer, node.variable, raised.shaped(caught), node) if node.variable else ""
    otherwise = _nested(writer, node.otherwise)
    writer.activation.narrowed = lasting
    tried = f"block $unwind {body.text} br {done} end"
    if site:  # the functions that were abandoned did not put it back
        tried = f"i32.const {SITE} i64.load local.set {site} {tried} i32.const {SITE} local.get {site} i64.store"
    handled = f"global.get $raised local.set {name} {passed_on} i64.const 0 global.set $raised {named} {otherwise.text}"
    goes_on = body.goes_on or otherwise.goes_on
    return Written(f"block {done} {tried} {handled} end {'' if goes_on else 'unreachable'}", goes_on)
