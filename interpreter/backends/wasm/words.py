"""How values lie in native memory.

Every value is one 64-bit word. A number is itself. Any other word is far below the least number, and holds a class in
its top 12 bits and an address in its bottom 32. So testing a class reads no memory, and the collector needs no headers.

An object is a row of words:

| Class | Words |
|---|---|
| tuple, `NamedTuple`, str | length, itself, then the items or code points |
| list | length, and a tuple that holds the items and any spare room |
| dict, set | the same for the keys, then a tuple that holds the values, an index and the index's age |
| `SecretText` | length, the plain text, the parts |
| range | length, 0, start, step |
| any other record | its fields, with those of its base class first |

The first two words mean the same in all but a range, so one piece of code reads any sequence.
"""

import inspect
import pkgutil
from collections.abc import Iterator
from importlib import import_module
from types import FunctionType, NoneType
from typing import Final, NamedTuple

from ... import runtime
from ...runtime.generator import Bits
from ...runtime.secret_text import SecretText
from ...runtime.values import EnumValue
from .annotations import resolved

RUNTIME: Final = runtime.__name__
WORD: Final = 8
HEADER: Final = 2 * WORD
"""Where a tuple's items start."""
LIMIT: Final = 2**62
"""Native numbers are in `range(-LIMIT, LIMIT)`. A game that needs a larger one is handed over to Python."""
CLASS_SHIFT: Final = 52
FIRST_TAG: Final = 0x800
MOST_CLASSES: Final = 256
ADDRESS_MASK: Final = 2**32 - 1


class Opaque:
    """Stands for an object of a class that native code does not know. It can only be passed around."""


class Place(NamedTuple):
    """Where a record keeps a field."""

    offset: int
    annotation: object

    @property
    def is_split(self) -> bool:
        """`Bits` could look like an address to the collector, so they are kept as two halves in two words."""
        return self.annotation == Bits


def _runtime_classes() -> list[type]:
    names = sorted(module.name for module in pkgutil.walk_packages(runtime.__path__, f"{runtime.__name__}."))
    members = ((name, member) for name in names for member in vars(import_module(name)).values())
    return [*dict.fromkeys(each for name, each in members if isinstance(each, type) and each.__module__ == name)]


def _in_order() -> Iterator[type]:
    """Every class, each followed by its subclasses, so that `isinstance` tests one range of numbers."""
    own = [each for each in _runtime_classes() if each is not EnumValue]
    roots = (NoneType, bool, EnumValue, FunctionType, Opaque, range, list, tuple, str, dict, set, frozenset)

    def family(parent: type) -> Iterator[type]:
        yield parent
        for child in own:
            if child.__bases__[0] is parent:
                yield from family(child)

    for root in (*roots, *(each for each in own if each.__bases__[0] not in (*roots, *own))):
        yield from family(root)


CLASSES: Final = tuple(_in_order())
NUMBERS: Final = {each: number for number, each in enumerate(CLASSES)}
assert len(CLASSES) <= MOST_CLASSES


def _places(record: type) -> dict[str, Place]:
    """A subclass may narrow a field's annotation, but not move it."""
    if not record.__module__.startswith(RUNTIME):
        return {}
    annotations: dict[str, object] = {}
    for base in reversed(record.__mro__):
        for name, written in inspect.get_annotations(base).items():
            if base in NUMBERS and "ClassVar" not in str(written):
                annotations[name] = resolved(written, vars(import_module(base.__module__)))
    places, offset = {}, HEADER if issubclass(record, tuple | str) else 0
    for name, annotation in annotations.items():
        places[name] = Place(offset, annotation)
        offset += 2 * WORD if places[name].is_split else WORD
    return places


FIELDS: Final = {each: _places(each) for each in CLASSES}
_BUILT_IN_SIZES: Final[dict[type, int]] = {list: 2, range: 4, dict: 5, set: 5, frozenset: 5}


def size_of(cls: type) -> int:
    """In bytes, or 0 if it depends on the length."""
    if issubclass(cls, tuple | str) and cls is not SecretText:
        return 0
    ends = [place.offset + (2 * WORD if place.is_split else WORD) for place in FIELDS[cls].values()]
    return max(ends, default=WORD * _BUILT_IN_SIZES.get(cls, 1))


def is_from_attrs(method: object) -> bool:
    return isinstance(method, FunctionType) and method.__code__.co_filename.startswith("<attrs generated")


def compares_fields(cls: type) -> bool:
    """Whether its records are equal if their fields are."""
    return is_from_attrs(cls.__eq__)


def tagged(cls: type, address: int = 0) -> int:
    return ((FIRST_TAG + NUMBERS[cls]) << CLASS_SHIFT | address) - 2**64


def class_of(word: int) -> type:
    return int if word > LAST_TAGGED else CLASSES[(word >> CLASS_SHIFT) + FIRST_TAG]


LAST_TAGGED: Final = ((FIRST_TAG + MOST_CLASSES) << CLASS_SHIFT) - 2**64 - 1
NONE: Final = tagged(NoneType)
FALSE: Final = tagged(bool, 0)
TRUE: Final = tagged(bool, 1)


def plain_word(value: object) -> int | None:
    """The word of a constant that takes no memory: a number, `Bits`, a flag, `None` or a class."""
    if type(value) is int:
        return (value + 2**63) % 2**64 - 2**63
    if value is None or type(value) is bool:
        return NONE if value is None else TRUE if value else FALSE
    return tagged(value) if isinstance(value, type) and value in NUMBERS else None
