"""What is known of a value before the game is played.

A shape is a set of classes that is sure to include the value's. It comes from the rulebook's types and the runtime's
annotations, which the checker and mypy have already proved. So a wide shape is never an error. It only means that an
operation has to look at the value's class in play.
"""

from collections import abc
from functools import cache
from types import FunctionType, NoneType, UnionType
from typing import (
    Annotated,
    Final,
    ForwardRef,
    Literal,
    NamedTuple,
    NoReturn,
    Optional,
    TypeVar,
    Union,
    get_args,
    get_origin,
)

from ... import ir
from ...ir import low
from ...runtime import model
from ...runtime.generator import Bits
from ...runtime.values import Die, EnumValue, Roll
from .words import CLASSES, NUMBERS, compares_fields

NUMBER: Final = 1 << len(CLASSES)
BITS: Final = NUMBER << 1
"""All 64 bits, as in `generator.Bits`. Such a value may look like any other, so it is never part of a wider shape."""
ANY: Final = BITS - 1


@cache
def family(*classes: type) -> int:
    """These classes and their subclasses, with one bit for each."""
    found = sum(1 << number for each, number in NUMBERS.items() if any(base in each.__mro__ for base in classes))
    return found | (NUMBER if int in classes else 0)


def only(cls: type) -> int:
    return 1 << NUMBERS[cls]


@cache
def members(classes: int) -> list[type]:
    return [each for each, number in NUMBERS.items() if classes >> number & 1]


NONE: Final = only(NoneType)
FLAG: Final = only(bool)
ENUM: Final = only(EnumValue)
RANGE: Final = only(range)
LIST: Final = only(list)
TUPLE: Final = family(tuple)
TEXT: Final = family(str)
TABLE: Final = family(dict, set, frozenset)
SIZED: Final = RANGE | LIST | TUPLE | TEXT | TABLE
BY_VALUE: Final = SIZED | family(Roll) | sum(only(each) for each in CLASSES if compares_fields(each))
"""The classes in which two different words may be equal."""


class Shape(NamedTuple):
    classes: int
    item: Optional["Shape"] = None
    """What a sequence holds, or the keys of a dict. `None` means anything."""
    value: Optional["Shape"] = None
    """What a dict holds, or what a function gives."""

    def within(self, classes: int) -> bool:
        return not self.classes & ~classes

    def without(self, classes: int) -> "Shape":
        return Shape(self.classes & ~classes, self.item, self.value)


ANYTHING: Final = Shape(ANY)
NEVER: Final = Shape(0)
A_NUMBER: Final = Shape(NUMBER)
A_FLAG: Final = Shape(FLAG)
A_NONE: Final = Shape(NONE)
THROWN: Final = Shape(family(BaseException))
_HOLDERS: Final = SIZED | only(FunctionType)


def join(one: Shape, other: Shape) -> Shape:
    """Covers both."""
    if one is other:
        return one
    classes = one.classes | other.classes
    if not one.classes & _HOLDERS or not other.classes & _HOLDERS:
        holder = one if one.classes & _HOLDERS else other
        return Shape(classes, holder.item, holder.value)
    item = join(one.item, other.item) if one.item and other.item else None
    return Shape(classes, item, join(one.value, other.value) if one.value and other.value else None)


def meet(one: Shape, other: Shape) -> Shape:
    """All that is known of a value that has both shapes."""
    if one is other or other is ANYTHING:
        return one
    item = meet(one.item, other.item) if one.item and other.item else one.item or other.item
    value = meet(one.value, other.value) if one.value and other.value else one.value or other.value
    return Shape(one.classes & other.classes, item, value)


_THING: Final = family(model.Thing)
_SORTS: Final = (NUMBER, FLAG | ENUM, RANGE, LIST | TUPLE, TEXT, only(dict), TABLE & ~only(dict), _THING)
_ALL_SORTS: Final = (*_SORTS, BY_VALUE & ~SIZED, ANY & ~NONE & ~BY_VALUE & ~sum(_SORTS))


@cache
def coarse(shape: Shape, most: Shape, depth: int = 1) -> Shape:
    """A shape between the two that has whole sorts of classes, so that there are only a few such."""
    if most.classes == BITS or shape.classes == BITS:
        return most
    classes = most.classes & (NONE | sum(sort for sort in _ALL_SORTS if sort & shape.classes))
    if not depth or not classes & SIZED & ~TEXT or shape.item is None or not shape.item.classes:
        return Shape(classes, most.item, most.value)
    item = coarse(shape.item, most.item or ANYTHING, depth - 1)
    return Shape(classes, most.item if item == ANYTHING else item, most.value)


def sequence_of(item: Shape) -> Shape:
    return Shape(TUPLE | LIST | (RANGE if item.classes & NUMBER else 0), item)


Bindings = dict[TypeVar, Shape]


@cache
def annotated(annotation: object) -> Shape:
    return substituted(annotation, {})


def substituted(annotation: object, bindings: Bindings) -> Shape:
    """The shape of an annotation, given those of its type variables. A plain `int` is never a flag or an enum value."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if annotation == Bits:
        return Shape(BITS)
    if annotation is None or annotation is NoReturn:
        return A_NONE if annotation is None else NEVER
    if annotation in (int, float):
        return A_NUMBER
    if isinstance(annotation, TypeVar):
        return bindings.get(annotation) or substituted(annotation.__bound__ or object, {})
    if isinstance(annotation, ForwardRef | str):
        named = vars(model).get(annotation if isinstance(annotation, str) else annotation.__forward_arg__)
        return annotated(named) if isinstance(named, type) else ANYTHING
    if origin is Literal:
        return substituted(Union[tuple(map(type, arguments))], {})  # noqa: UP007
    if origin is Annotated:
        return substituted(arguments[0], bindings)
    if origin is abc.Callable:
        return Shape(only(FunctionType), value=substituted(arguments[-1], bindings))
    parts = [substituted(each, bindings) for each in arguments if each is not ...]
    if origin in (Union, UnionType):
        found = joined(parts)
        is_mixed = int in arguments and not found.within(NUMBER | NONE)
        return found._replace(classes=found.classes | family(int)) if is_mixed else found
    cls = origin or annotation
    if cls is abc.Sequence:
        return sequence_of(parts[0])
    if cls in (abc.Iterable, abc.Collection, abc.Container):
        return Shape(SIZED, parts[0])
    if cls in (dict, abc.Mapping):
        return Shape(only(dict), *parts)
    if isinstance(cls, type) and (cls in NUMBERS or cls is BaseException):
        return Shape(family(cls), joined(parts) if parts else A_NUMBER if cls is range else None)
    return ANYTHING


def joined(shapes: list[Shape]) -> Shape:
    found = NEVER
    for shape in shapes:
        found = join(found, shape)
    return found


def bind(annotation: object, shape: Shape, bindings: Bindings) -> None:
    """Notes what an argument shows about the type variables in its parameter's annotation."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if isinstance(annotation, TypeVar):
        bindings[annotation] = join(bindings.get(annotation, NEVER), shape)
    elif origin in (Union, UnionType):
        for each in arguments:
            bind(each, shape.without(NONE) if NoneType in arguments else shape, bindings)
    elif origin is abc.Callable:
        bind(arguments[-1], shape.value or ANYTHING, bindings)
    elif origin in (dict, abc.Mapping):
        bind(arguments[0], shape.item or ANYTHING, bindings)
        bind(arguments[1], shape.value or ANYTHING, bindings)
    else:
        for each in arguments:
            bind(each, shape.item or ANYTHING, bindings)


_SIMPLE: Final = {
    ir.NUMBER: NUMBER,
    ir.TEXT: TEXT,
    ir.FLAG: FLAG,
    ir.SYMBOL: ENUM,
    ir.DIE: family(Die),
    ir.ROLL: family(Roll),
    ir.NONE: NONE,
}


def typed(found: ir.Type | None, optional: bool = True) -> Shape:
    """The shape of one of the IR's types."""
    match found:
        case low.Native():
            shape = annotated(found.annotation)
        case ir.Simple() if found in _SIMPLE:
            shape = Shape(_SIMPLE[found])
        case ir.Kind():
            shape = annotated(model.Thing)
        case ir.ListOf():
            shape = sequence_of(typed(found.item))
        case low.Items():
            shape = sequence_of(typed(found.item, found.optional))
        case low.Buffer():
            shape = Shape(LIST, typed(found.item))
        case ir.ZoneOf():
            shape = annotated(model.Zone)
        case ir.CellOf():
            shape = annotated(model.Cell)
        case ir.Enum():
            shape = Shape(ENUM)
        case ir.Key() | ir.ResultOf() | ir.TableOf():
            shape = Shape(TUPLE)
        case _:
            shape = ANYTHING
    return Shape(shape.classes | NONE, shape.item, shape.value) if optional and shape.classes != BITS else shape
