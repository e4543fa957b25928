"""Emits expressions."""

import operator
from typing import Final, assert_never

from ....ir import low
from .. import shapes
from ..prelude import sequences
from ..shapes import A_FLAG, BITS, FLAG, NONE, Shape, join
from ..translator import SubsetError
from . import calls, objects, predication
from .arithmetic import as_number, divisor, fitted, literal, narrowed, operation
from .branching import has_class, is_true, jump, known_truth, negated
from .callees import Origin
from .comparisons import among, compared, identical
from .narrowing import merged, tested_classes, without
from .operands import CONSTANT, FAULT, HAND_OVER, LOCAL, TEST, Operand, constant
from .writer import Writer

_SIGNS: Final[dict[object, str]] = {
    operator.iadd: "+=",
    operator.and_: "&",
    operator.or_: "|",
    operator.xor: "^",
    operator.lshift: "<<",
    operator.rshift: ">>",
}


def emit_expression(writer: Writer, node: low.Expression) -> Operand:
    """The commonest nodes come first."""
    emit = writer.expression
    match node:
        case low.Read():
            return _read(writer, node)
        case low.Constant():
            return literal(writer, node.value)
        case low.Attribute():
            return objects.attribute(writer, emit(node.owner), node.name)
        case low.Call():
            return _call(writer, node)
        case low.Cast():
            return _cast(writer, node)
        case low.Operation():
            return operation(writer, node.operator, emit(node.left), emit(node.right), node.span)
        case low.Comparison():
            return _comparison(writer, node)
        case low.Slot():
            return objects.item(writer, slots(writer), emit(node.index), node.span)
        case low.CheckPresent():
            return _present(writer, node)
        case low.Item():
            return objects.item(writer, emit(node.sequence), emit(node.index), node.span)
        case low.IsNone():
            return identical(writer, emit(node.value), constant(None))
        case low.Invoke():
            return calls.call(writer, node.function, _all(writer, (node.state, *node.arguments)))
        case low.Tuple():
            return objects.new_tuple(writer, _all(writer, node.items), node.span)
        case low.Conditional():
            return _conditional(writer, node)
        case low.Keep():
            return _keep(writer, node)
        case low.Length():
            return objects.length(writer, emit(node.sequence))
        case low.CallMethod():
            return calls.call_method(writer, emit(node.owner), node.name, _all(writer, node.arguments), node.span)
        case low.CheckDivisor():
            return divisor(writer, emit(node.value))
        case low.CheckRange():  # arithmetic hands the job over by itself
            return emit(node.value)
        case low.Not():
            return negated(writer, emit(node.operand))
        case low.Logical():
            return _logical(writer, node)
        case low.Inline():
            return _inline(writer, node)
        case low.FunctionValue():
            return constant(node.function)
        case low.NewBuffer():
            return writer.call(sequences.new_buffer)
        case low.Dispatch():
            return calls.dispatch(writer, node.table, emit(node.number), [state(writer), *_all(writer, node.arguments)])
        case _:
            assert_never(node)


def declare(writer: Writer, variable: low.Variable, value: Operand, node: low.Expression | low.Statement) -> str:
    """A variable that changes has a shape that covers all that it has been given so far."""
    activation, declared = writer.activation, writer.symbols.shape_of(variable.type, variable.optional)
    if variable in activation.narrowed:
        activation.narrowed = without(activation.narrowed, {variable})
    if value.shape.classes != BITS or declared is not shapes.ANYTHING:
        value = fitted(writer, value, declared, node.span)
    if variable in activation.callee.changing:
        local, before = writer.local(variable), activation.variables.get(variable)
        shape = value.shape if before is None else join(before.shape, value.shape)
        if shape.classes & BITS and shape.classes != BITS:
            raise SubsetError(node.span, "a variable that is only sometimes `Bits`")
        is_typed = activation.callee.origin is Origin.RULES
        activation.variables[variable] = Operand(f"local.get {local}", declared if is_typed else shape)
    elif value.form is CONSTANT:
        activation.variables[variable] = value._replace(text="")
        return value.text
    else:
        local = writer.local(variable)
        activation.variables[variable] = Operand(f"local.get {local}", value.shape, LOCAL, None, value.is_small)
    return f"{writer.word(value)} local.set {local}"


def _read(writer: Writer, node: low.Read) -> Operand:
    found = writer.activation.variables.get(node.variable)
    if found is None:  # it is set only in code that was found never to run
        return HAND_OVER
    classes = writer.activation.narrowed.get(node.variable, -1) & (~NONE if node.present else -1)
    return found if found.form is CONSTANT or classes == -1 else found.shaped(found.shape.without(~classes))


def _keep(writer: Writer, node: low.Keep) -> Operand:
    setting = declare(writer, node.variable, writer.expression(node.value), node)
    return writer.activation.variables[node.variable].after(setting)


def state(writer: Writer) -> Operand:
    return writer.activation.variables[low.STATE]


def slots(writer: Writer) -> Operand:
    return objects.attribute(writer, state(writer), "values")


def _inline(writer: Writer, node: low.Inline) -> Operand:
    lasting = writer.lasting()
    value = calls.returned(writer, node.body, writer.symbols.shape_of(node.type, node.optional))
    writer.activation.narrowed = lasting
    return value


def _cast(writer: Writer, node: low.Cast) -> Operand:
    value, wanted = writer.expression(node.value), writer.symbols.shape_of(node.type, node.optional)
    return as_number(writer, value).shaped(wanted) if wanted.classes == BITS else narrowed(value, wanted)


def _comparison(writer: Writer, node: low.Comparison) -> Operand:
    left = writer.expression(node.left)
    if node.operator == "in" and type(node.right) is low.Tuple:
        return among(writer, left, _all(writer, node.right.items))
    return compared(writer, node.operator, left, writer.expression(node.right))


def _logical(writer: Writer, node: low.Logical) -> Operand:
    left, settling = writer.expression(node.left), node.operator == "or"
    if (known := known_truth(left)) is not None:
        return left if known == settling else writer.expression(node.right).after(left.effects)
    if left.shape.within(FLAG):
        start, test, settled = "", is_true(writer, left), constant(settling)
    else:
        start, (held,) = writer.held(left)
        test, settled = is_true(writer, held), held.shaped(held.shape.without(NONE)) if settling else held
    before = writer.activation.narrowed
    writer.assume(before, node.left, not settling)
    right = writer.expression(node.right)
    writer.activation.narrowed = merged(before, writer.activation.narrowed)
    chosen, otherwise = (settled, right) if settling else (right, settled)
    if settled.shape.within(FLAG) and right.shape.within(FLAG):
        text = f"{start} {test} if (result i32) {writer.address(chosen)} else {writer.address(otherwise)} end"
        return Operand(text, A_FLAG, TEST)
    text = f"{start} {test} if (result i64) {writer.word(chosen)} else {writer.word(otherwise)} end"
    return Operand(text, join(settled.shape, right.shape))


def _conditional(writer: Writer, node: low.Conditional) -> Operand:
    done, other = writer.label(), writer.label()
    test, known = jump(writer, node.condition, False, other)
    if known is not None:
        return writer.expression(node.chosen if known else node.otherwise).after(test)
    before = writer.activation.narrowed
    writer.assume(before, node.condition, True)
    chosen, after = writer.expression(node.chosen), writer.activation.narrowed
    writer.assume(before, node.condition, False)
    otherwise = writer.expression(node.otherwise)
    writer.activation.narrowed = merged(after, writer.activation.narrowed)
    if text := predication.selected(test, other, writer.word(chosen), writer.word(otherwise)):
        return Operand(text, join(chosen.shape, otherwise.shape))
    first = f"block {other} {test} {writer.word(chosen)} br {done} end"
    return Operand(
        f"block {done} (result i64) {first} {writer.word(otherwise)} end", join(chosen.shape, otherwise.shape)
    )


def _call(writer: Writer, node: low.Call) -> Operand:
    function, given = node.function, _all(writer, node.arguments)
    if function in _SIGNS:
        return operation(writer, _SIGNS[function], given[0], given[1], node.span)
    if function is operator.call:
        return calls.call_value(writer, given[0], given[1:], node.span)
    if function is isinstance or function is type:
        return has_class(writer, given[0], tested_classes(node))
    return calls.call(writer, function, given, node.span)


def _present(writer: Writer, node: low.CheckPresent) -> Operand:
    value = writer.expression(node.value)
    if not value.shape.classes & NONE:
        return value
    if value.shape.within(NONE):
        return FAULT.after(value.effects)
    rest: Shape = value.shape.without(NONE)
    again = value if value.form is LOCAL else Operand("local.get $scratch", value.shape, LOCAL)
    start = "" if value.form is LOCAL else f"{value.text} local.set $scratch"
    return Operand(f"{start} {identical(writer, again, constant(None)).text} br_if $fault {again.text}", rest)


def _all(writer: Writer, nodes: tuple[low.Expression, ...]) -> list[Operand]:
    return [writer.expression(node) for node in nodes]
