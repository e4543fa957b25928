"""Emits statements."""

from collections.abc import Callable
from typing import assert_never, cast

from ....ir import low
from ....runtime import meter
from .. import shapes
from ..prelude.memory import SITE
from ..shapes import A_NUMBER, ANYTHING, BITS, join
from . import objects
from .arithmetic import fitted, operation
from .branching import has_class, jump
from .callees import Origin
from .expressions import declare, slots, state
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
    site = writer.symbols.site_of(node.span) if writer.activation.callee.origin is Origin.RULES else None
    return f"i32.const {SITE} i64.const {site} i64.store" if site else ""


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
            return _loop(writer, lambda _: writer.block(node.body))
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
    done, lines, last = writer.label(), [], node.otherwise
    is_branched = goes_on = False
    for branch in node.branches:
        following = writer.label()
        test, known = jump(writer, branch.condition, False, following)
        if known is not None:
            lines.append(test)
            if known:
                last = branch.body
                break
            continue
        body = _nested(writer, branch.body)
        is_branched, goes_on = True, goes_on or body.goes_on
        if len(node.branches) == 1 and not last:
            return Written(f"block {following} {test} {body.text} end")
        lines.append(f"block {following} {test} {body.text} {f'br {done}' if body.goes_on else ''} end")
    # If every branch so far leaves, the rest is not inside anything.
    rest = _nested(writer, last) if goes_on else writer.block(last)
    text = " ".join(filter(None, [*lines, rest.text]))
    return Written(f"block {done} {text} end" if is_branched and goes_on else text, goes_on or rest.goes_on)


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
    refill = f"{state(writer).text} call {writer.symbols.name_of(writer.symbols.callee(meter.more_steps, 1))} drop"
    return f"{start} {stored} {left.text} i64.const 0 i64.lt_s if {refill} end"


def _loop(writer: Writer, write: Callable[[LoopLabels], Written]) -> Written:
    """The body is written again if it widens the shape of a variable that it may already have read."""
    labels, variables, changing = (
        LoopLabels(writer.label(), writer.label()),
        writer.activation.variables,
        writer.activation.callee.changing,
    )
    writer.loops.append(labels)
    writer.nesting += 1
    while True:
        before = {each: variables[each].shape for each in changing if each in variables}
        body = write(labels)
        if all(variables[each].shape == shape for each, shape in before.items()):
            break
    writer.nesting -= 1
    writer.loops.pop()
    text = f"block {labels.done} loop {labels.again} {body.text} br {labels.again} end end"
    is_left = f"{labels.done} " in f"{body.text} "
    return Written(text if is_left else f"{text} unreachable", is_left)


def _for_each(writer: Writer, node: low.ForEach) -> Written:
    """The length is read on every turn, since a list may grow while it is gone through."""
    source = writer.expression(node.source)
    if source.constant == ():
        return Written(source.text)
    start, (items,) = writer.held(source)
    counter = writer.temporary()
    place = Operand(f"local.get {counter}", A_NUMBER, LOCAL)

    def write(labels: LoopLabels) -> Written:
        ended = f"{place.text} {writer.word(objects.length(writer, items))} i64.ge_s br_if {labels.done}"
        item = declare(writer, node.variable, objects.nth(writer, items, place), node)
        body = writer.block(node.body)
        return Written(f"{ended} {item} {place.text} i64.const 1 i64.add local.set {counter} {body.text}")

    return Written(f"{start} i64.const 0 local.set {counter} {_loop(writer, write).text}")


def _try(writer: Writer, node: low.Try) -> Written:
    body = _nested(writer, node.body)
    if "call" not in body.text and "throw" not in body.text:
        return body
    done, handler, name = writer.label(), writer.label(), writer.temporary()
    raised = Operand(f"local.get {name}", shapes.THROWN, LOCAL)
    caught = shapes.annotated(cast(object, node.caught))
    is_caught = has_class(writer, raised, caught.classes)
    passed_on = "" if is_caught.constant else f"{is_caught.text} i32.eqz if {raised.text} throw $thrown end"
    named = declare(writer, node.variable, raised.shaped(caught), node) if node.variable else ""
    otherwise = _nested(writer, node.otherwise)
    tried = f"block {handler} (result i64) try_table (catch $thrown {handler}) {body.text} end br {done} end"
    text = f"block {done} {tried} local.set {name} {passed_on} {named} {otherwise.text} end"
    goes_on = body.goes_on or otherwise.goes_on
    return Written(text if goes_on else f"{text} unreachable", goes_on)
