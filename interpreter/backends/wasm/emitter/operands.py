"""The code for one value, with all that is known about it."""

from enum import Enum, auto
from types import FunctionType
from typing import Final, NamedTuple

from ....ir import low
from .. import shapes
from ..shapes import A_FLAG, A_NUMBER, NEVER, Shape
from ..words import NUMBERS, Opaque

_SMALL: Final = 2**20
_FEW_ITEMS: Final = 8


class Form(Enum):
    WORD = auto()
    """The text leaves a word on the stack."""
    LOCAL = auto()
    """The same, but it only reads a local that keeps its value, so it can be repeated or dropped."""
    TEST = auto()
    """The text leaves a 32-bit 0 or 1, which stands for a flag."""
    CONSTANT = auto()
    """The text leaves nothing. It is whatever had to be done on the way to the value."""


WORD, LOCAL, TEST, CONSTANT = Form


class Operand(NamedTuple):
    text: str
    shape: Shape
    form: Form = WORD
    constant: object = None
    is_small: bool = False
    """Adding it to a number cannot overflow, since there is far more than that to spare beyond `words.LIMIT`."""

    @property
    def effects(self) -> str:
        """The text that works it out and drops it."""
        return self.text if self.form is CONSTANT else "" if self.form is LOCAL else f"{self.text} drop"

    def after(self, effects: str) -> "Operand":
        if not effects or effects.isspace():
            return self
        form = WORD if self.form is LOCAL else self.form
        return Operand(f"{effects} {self.text}", self.shape, form, self.constant, self.is_small)

    def shaped(self, shape: Shape) -> "Operand":
        return Operand(self.text, shape, self.form, self.constant, self.is_small)


HAND_OVER: Final = Operand("unreachable", NEVER)
FAULT: Final = Operand("br $fault", NEVER)


def constant(value: object) -> Operand:
    if type(value) is int:
        return Operand("", A_NUMBER, CONSTANT, value, -_SMALL < value < _SMALL)
    return Operand("", _shape_of(value), CONSTANT, value)


def test(text: str) -> Operand:
    return Operand(text, A_FLAG, TEST)


def _shape_of(value: object) -> Shape:
    if type(value) is int:
        return A_NUMBER
    if isinstance(value, low.Function):
        return Shape(shapes.only(FunctionType))
    if type(value) is tuple and len(value) <= _FEW_ITEMS:
        return Shape(shapes.only(tuple), shapes.joined([_shape_of(item) for item in value]))
    return Shape(shapes.only(type(value) if type(value) in NUMBERS else Opaque))
