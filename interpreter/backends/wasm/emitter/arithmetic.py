"""Arithmetic. A result that a native number cannot hold hands the job over, so Python decides if it is too large."""

import operator
from collections.abc import Callable
from typing import Final, cast

from .....grammar.source import Span
from ..prelude import lists, numbers, sequences, texts
from ..shapes import A_NUMBER, BITS, ENUM, FLAG, LIST, NONE, NUMBER, SIZED, TEXT, Shape, join, meet
from ..translator import SubsetError
from ..words import LIMIT
from .callees import Origin
from .operands import CONSTANT, HAND_OVER, Operand, constant
from .writer import Writer

_FOLDED: Final[dict[str, Callable[[int, int], int]]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": operator.mod,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": operator.lshift,
    ">>": operator.rshift,
}
_PLAIN: Final = {"+": "add", "-": "sub", "*": "mul", "&": "and", "|": "or", "^": "xor", "<<": "shl"}
_IN_RANGE: Final = (
    "local.tee $scratch local.get $scratch i64.const 1 i64.shl i64.xor i64.const 0 i64.lt_s br_if $hand_over"
    " local.get $scratch"
)
"""A number is in range if its top two bits are the same."""


def literal(writer: Writer, value: object) -> Operand:
    """In the runtime, a constant that is too large to be a number is `Bits`."""
    if type(value) is not int or -LIMIT <= value < LIMIT:
        return constant(value)
    origin = writer.activation.callee.origin
    if origin is Origin.RULES:
        return HAND_OVER
    return constant(value).shaped(Shape(BITS)) if origin is Origin.RUNTIME and value > 0 else constant(value)


def as_number(writer: Writer, value: Operand) -> Operand:
    if value.shape.within(NUMBER | NONE | BITS):
        return value
    if value.form is CONSTANT and isinstance(value.constant, int):
        return constant(int(value.constant)).after(value.text)
    if value.shape.within(FLAG):
        return Operand(f"{writer.address(value)} i64.extend_i32_u", A_NUMBER, is_small=True)
    return writer.call(numbers.number_of, value).shaped(Shape(NUMBER | value.shape.classes & NONE))


def fitted(writer: Writer, value: Operand, wanted: Shape, span: Span) -> Operand:
    """A value that is about to be passed, stored or returned, with what the annotation there adds to its shape."""
    if wanted.classes == BITS:
        return as_number(writer, value).shaped(wanted)
    origin = writer.activation.callee.origin
    if value.shape.classes == BITS and origin is not Origin.PRELUDE:
        raise SubsetError(span, "keeping `Bits` in a place that is not annotated so")
    if origin is Origin.RUNTIME and value.shape.classes & (FLAG | ENUM) and wanted.classes & ~NONE == NUMBER:
        value = as_number(writer, value)
    return narrowed(value, wanted)


def narrowed(value: Operand, known: Shape) -> Operand:
    shape = meet(value.shape, known)
    return value.shaped(shape) if shape.classes else HAND_OVER.after(value.effects)


def _is_sequence(value: Operand) -> bool:
    return bool(value.shape.classes & SIZED) and not value.shape.classes & NUMBER


def operation(writer: Writer, sign: str, left: Operand, right: Operand, span: Span) -> Operand:
    """`sign` is as in Python, but `/` rounds down. It may also be `+=`, which changes a list in place."""
    if _is_sequence(left) or _is_sequence(right):
        return _on_sequences(writer, sign, left, right, span)
    sign, left, right = sign.removesuffix("="), as_number(writer, left), as_number(writer, right)
    if not (left.shape.classes and right.shape.classes):
        return HAND_OVER.after(f"{left.effects} {right.effects}")
    known = cast(int, right.constant) if right.form is CONSTANT else None
    if BITS in (left.shape.classes, right.shape.classes):
        return _on_bits(f"{writer.word(left)} {writer.word(right)}", sign, known, span)
    if left.form is CONSTANT and known is not None and (known or sign not in "/%"):
        folded = _FOLDED[sign](cast(int, left.constant), known)
        if -LIMIT <= folded < LIMIT or writer.activation.callee.origin is Origin.PRELUDE:
            return constant(folded).after(f"{left.text} {right.text}")
    if sign in "/%":
        return _divided(writer, sign, left, right, known)
    if sign == ">>":
        return _shifted_down(writer, left, right, known)
    is_trusted = writer.activation.callee.origin is Origin.PRELUDE
    if is_trusted or sign in "&|^" or (sign in "+-" and (left.is_small or right.is_small)):
        return Operand(f"{writer.word(left)} {writer.word(right)} i64.{_PLAIN[sign]}", A_NUMBER)
    if sign == "<<":
        return writer.call(numbers.shifted_up, left, right)
    if sign == "*":
        return _product(writer, left, right)
    return Operand(f"{writer.word(left)} {writer.word(right)} i64.{_PLAIN[sign]} {_IN_RANGE}", A_NUMBER)


def _on_sequences(writer: Writer, sign: str, left: Operand, right: Operand, span: Span) -> Operand:
    if sign == "*":
        return narrowed(writer.call(sequences.repeated, left, right), Shape(left.shape.classes))
    if sign not in ("+", "+="):
        raise SubsetError(span, f"'{sign}' on a list or a set")
    if left.shape.within(TEXT | NONE) or right.shape.within(TEXT | NONE):
        return writer.call(texts.added, left, right)
    found = writer.call(sequences.added if sign == "+" else lists.increased, left, right)
    return found.shaped(
        meet(found.shape, left.shape)
        if sign == "+=" and left.shape.within(LIST)
        else Shape(found.shape.classes, join(left.shape, right.shape).item)
    )


def _on_bits(both: str, sign: str, known: int | None, span: Span) -> Operand:
    """The result is a number again if it is sure to be small enough."""
    if sign == ">>" and known is not None and 0 <= known < 64:
        return Operand(f"{both} i64.shr_u", A_NUMBER if known >= 2 else Shape(BITS))
    if sign == "%":
        return Operand(f"{both} i64.rem_u", A_NUMBER)
    if sign not in "+-*&|^":
        raise SubsetError(span, f"'{sign}' on `Bits`")
    is_number = sign == "&" and known is not None and 0 <= known < LIMIT
    return Operand(f"{both} i64.{_PLAIN[sign]}", A_NUMBER if is_number else Shape(BITS))


def divisor(writer: Writer, value: Operand) -> Operand:
    value = as_number(writer, value)
    if not value.shape.classes or (value.form is CONSTANT and value.constant):
        return value
    return Operand(f"{writer.word(value)} local.tee $scratch i64.eqz br_if $fault local.get $scratch", A_NUMBER)


def _divided(writer: Writer, sign: str, left: Operand, right: Operand, known: int | None) -> Operand:
    if known is None or known <= 0 or known & known - 1:
        return writer.call(numbers.quotient if sign == "/" else numbers.remainder, left, right)
    last = f"i64.const {known.bit_length() - 1} i64.shr_s" if sign == "/" else f"i64.const {known - 1} i64.and"
    return Operand(f"{writer.word(left)} {right.text} {last}", A_NUMBER)


def _shifted_down(writer: Writer, left: Operand, right: Operand, known: int | None) -> Operand:
    """WebAssembly would shift by the remainder after dividing by 64."""
    most = "local.tee $scratch i64.const 63 local.get $scratch i64.const 63 i64.lt_u select"
    places = f"{writer.word(right)} {most}" if known is None else f"{right.text} i64.const {min(known, 63)}"
    return Operand(f"{writer.word(left)} {places} i64.shr_s", A_NUMBER, is_small=left.is_small)


def _product(writer: Writer, left: Operand, right: Operand) -> Operand:
    """Floating point gives the size of the product closely enough, and cannot overflow."""
    start, held = writer.held(left, right)
    one, other = map(writer.word, held)
    size = f"{one} f64.convert_i64_s {other} f64.convert_i64_s f64.mul f64.abs"
    return Operand(f"{start} {size} f64.const {LIMIT} f64.ge br_if $hand_over {one} {other} i64.mul", A_NUMBER)
