"""Tests of a value's truth and of its class, and branches on them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ....ir import low
from .. import shapes, words
from ..prelude import comparing
from ..shapes import ENUM, NEVER, NONE, NUMBER, SIZED, join
from .code import Table
from .narrowing import merged
from .operands import CONSTANT, HAND_OVER, TEST, Operand, constant, test
from .writer import Writer

_TAGS = 1 << 64 - words.CLASS_SHIFT


def is_true(writer: Writer, value: Operand) -> str:
    """Leaves a 32-bit number that is not 0 if the value counts as true."""
    shape = value.shape
    if value.form is TEST or not shape.classes & (NUMBER | shapes.BITS | ENUM | SIZED):
        return writer.address(value)
    if shape.within(NUMBER | shapes.BITS):
        return f"{writer.word(value)} i64.const 0 i64.ne"
    if shape.within(NUMBER | NONE):  # `None` is the top bit alone
        return f"{writer.word(value)} i64.const 1 i64.shl i64.const 0 i64.ne"
    if shape.within(SIZED | NONE):
        return f"{writer.address(value)} i64.load i64.const 0 i64.ne"
    return writer.address(writer.call(comparing.truth, value))


def known_truth(value: Operand) -> bool | None:
    if value.form is CONSTANT:
        return bool(value.constant)
    if value.shape.within(NONE):
        return False
    return None if value.shape.classes & (NUMBER | shapes.BITS | ENUM | SIZED | NONE | shapes.FLAG) else True


def negated(writer: Writer, value: Operand) -> Operand:
    known = known_truth(value)
    return test(f"{is_true(writer, value)} i32.eqz") if known is None else constant(not known).after(value.effects)


class Jump(NamedTuple):
    text: str
    known: bool | None = None
    """The condition's truth, if that is known now. The text then has no jump."""


def jump(writer: Writer, condition: low.Expression, when: bool, label: str) -> Jump:
    """Jumps if the condition's truth is `when`. No flag is made for `not`, `and` or `or`."""
    if type(condition) is low.Not:
        text, known = jump(writer, condition.operand, not when, label)
        return Jump(text, None if known is None else not known)
    if type(condition) is low.Logical:
        return _logical_jump(writer, condition, when, label)
    value = writer.expression(condition)
    if (known := known_truth(value)) is not None:
        return Jump(value.effects, known)
    return Jump(f"{is_true(writer, value)} {'' if when else 'i32.eqz'} br_if {label}")


def _logical_jump(writer: Writer, condition: low.Logical, when: bool, label: str) -> Jump:
    settling = condition.operator == "or"
    settled = label if when == settling else writer.label()
    left = jump(writer, condition.left, settling, settled)
    if left.known == settling:
        return left
    before = writer.activation.narrowed
    writer.assume(before, condition.left, not settling)
    right = jump(writer, condition.right, when, label)
    writer.activation.narrowed = merged(before, writer.activation.narrowed)
    if left.known is not None:
        return Jump(f"{left.text} {right.text}", right.known)
    text = f"{left.text} {right.text} {f'br {label}' if right.known == when else ''}"
    return Jump(text if settled is label else f"block {settled} {text} end")


def has_class(writer: Writer, value: Operand, classes: int) -> Operand:
    inside, outside = value.shape.classes & classes, value.shape.classes & ~classes
    if not inside or not outside:
        return constant(not outside).after(value.effects)
    if NUMBER in (inside, outside):
        return test(f"{writer.word(value)} i64.const {words.LAST_TAGGED} i64.{'gt' if inside == NUMBER else 'le'}_s")
    tag = f"{writer.word(value)} i64.const {words.CLASS_SHIFT} i64.shr_u i32.wrap_i64"
    for wanted, others, comparison in (inside, outside, "lt_u"), (outside, inside, "ge_u"):
        first, past = (wanted & -wanted).bit_length() - 1, wanted.bit_length()
        if not wanted & NUMBER and not others & (1 << past) - (1 << first):
            return test(f"{tag} i32.const {words.FIRST_TAG + first} i32.sub i32.const {past - first} i32.{comparison}")
    answers = bytearray([bool(classes & NUMBER)]) * _TAGS
    for number in range(len(words.CLASSES)):
        answers[words.FIRST_TAG + number] = classes >> number & 1
    return test(f"{tag} i32.load8_u offset={writer.refer(Table(bytes(answers)))}")


Case = tuple[int, Callable[..., Operand]]
"""Some classes, and what to do with a value of one of them and the other operands."""


def by_class(writer: Writer, cases: Sequence[Case], value: Operand, *others: Operand) -> Operand:
    """The value is known to be of a class in one of the cases, so the last needs no test."""
    possible = [(classes & value.shape.classes, emit) for classes, emit in cases if classes & value.shape.classes]
    if not possible:
        return HAND_OVER.after(" ".join([each.effects for each in (value, *others)]))
    if len(possible) == 1:
        return possible[0][1](value.shaped(value.shape._replace(classes=possible[0][0])), *others)
    start, (value, *rest) = writer.held(value, *others)
    done, shape, left = writer.label(), NEVER, sum(classes for classes, _ in possible)
    lines = [start, f"block {done} (result i64)"]
    for classes, emit in possible:
        is_this = has_class(writer, value.shaped(shapes.Shape(left)), classes)
        result = emit(value.shaped(value.shape._replace(classes=classes)), *rest)
        left, shape = left & ~classes, join(shape, result.shape)
        lines.append(f"{is_this.text} if {writer.word(result)} br {done} end" if left else writer.word(result))
    return Operand(" ".join([*lines, "end"]), shape)
