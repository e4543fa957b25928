"""Comparisons. Most come down to comparing two words."""

import operator
from collections.abc import Callable, Sequence
from typing import Final, cast

from ..prelude import comparing, tables, texts
from ..shapes import BITS, BY_VALUE, ENUM, FLAG, NONE, NUMBER, TEXT
from .arithmetic import as_number
from .branching import negated
from .operands import CONSTANT, Operand, constant, test
from .writer import Writer

_ORDERS: Final[dict[str, tuple[str, Callable[[int, int], bool]]]] = {
    "<": ("lt", operator.lt),
    "<=": ("le", operator.le),
    ">": ("gt", operator.gt),
    ">=": ("ge", operator.ge),
}


def compared(writer: Writer, sign: str, left: Operand, right: Operand) -> Operand:
    if sign == "is":
        return identical(writer, left, right)
    if sign == "==":
        return _equal(writer, left, right)
    if sign == "in":
        if right.form is CONSTANT and type(right.constant) is tuple and not right.text:
            return among(writer, left, [constant(item) for item in right.constant])
        start, (wanted, items) = writer.held(left, right)
        return writer.call(texts.contains if items.shape.within(TEXT) else tables.contains, items, wanted).after(start)
    return _ordered(writer, sign, left, right)


def _known(answer: bool, left: Operand, right: Operand) -> Operand:
    return constant(answer).after(f"{left.effects} {right.effects}")


def identical(writer: Writer, left: Operand, right: Operand) -> Operand:
    ours, theirs = left.shape.classes, right.shape.classes
    if BITS not in (ours, theirs) and (not ours & theirs or ours == theirs == NONE):
        return _known(ours == theirs, left, right)
    if left.form is CONSTANT and right.form is CONSTANT:
        is_plain = isinstance(left.constant, int | str)
        return _known(left.constant == right.constant if is_plain else left.constant is right.constant, left, right)
    if (ours | theirs) & (NUMBER | BITS | FLAG):
        return test(f"{writer.word(left)} {writer.word(right)} i64.eq")
    return test(f"{writer.address(left)} {writer.address(right)} i32.eq")


def _equal(writer: Writer, left: Operand, right: Operand) -> Operand:
    if not (left.shape.classes & BY_VALUE and right.shape.classes & BY_VALUE):
        return identical(writer, left, right)
    are_texts = left.shape.within(TEXT | NONE) and right.shape.within(TEXT | NONE)
    return writer.call(comparing.equal_texts if are_texts else comparing.equal, left, right)


def among(writer: Writer, wanted: Operand, items: Sequence[Operand]) -> Operand:
    """`in`, for a list that is written out."""
    start, (wanted, *held) = writer.held(wanted, *items)
    tests = [f"{writer.address(_equal(writer, wanted, item))} i32.or" for item in held]
    return test(f"{start} i32.const 0 {' '.join(tests)}")


def _ordered(writer: Writer, sign: str, left: Operand, right: Operand) -> Operand:
    ours, theirs = left.shape.classes & ~NONE, right.shape.classes & ~NONE
    instruction, fold = _ORDERS[sign]
    if ours & BY_VALUE and theirs & BY_VALUE:
        start, held = writer.held(left, right)
        less = writer.call(comparing.less, *(held if sign in ("<", ">=") else held[::-1])).after(start)
        return less if sign in ("<", ">") else negated(writer, less)
    if ours != theirs or ours not in (FLAG, ENUM):  # the words of those are in the same order as their values
        left, right = as_number(writer, left), as_number(writer, right)
    if left.form is CONSTANT and right.form is CONSTANT:
        return _known(fold(cast(int, left.constant), cast(int, right.constant)), left, right)
    if BITS in (ours, theirs) and ours != theirs:
        return _against_bits(writer, sign, left, right)
    return test(f"{writer.word(left)} {writer.word(right)} i64.{instruction}_{'u' if ours == BITS else 's'}")


def _against_bits(writer: Writer, sign: str, left: Operand, right: Operand) -> Operand:
    """A number against a constant that is larger than any number can be."""
    large = left if left.shape.classes == BITS else right
    if large.form is not CONSTANT:
        raise TypeError("`Bits` can only be put in order with other `Bits`")
    return _known((sign[0] == "<") == (large is right), left, right)
