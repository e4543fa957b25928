"""The part of native memory that is the same for every job: the rules' records and the code's constants."""

from collections.abc import Callable
from types import FunctionType
from typing import NamedTuple

from ...ir import low
from ...runtime import model
from ...runtime.values import Die, EnumValue
from . import shapes, words
from .image import Image
from .prelude.memory import STATIC
from .records import Spot

NO_CODE = words.tagged(FunctionType, 1)
"""Calling it hands the job over. It is not at 0, since that would read as `None`."""
_READ_WHOLE = model.Shared | model.Question | Die | EnumValue


class Continuation(NamedTuple):
    """A `PausePoint`, as the cache keeps it."""

    spot: Spot
    role: str
    number: int


class Statics(NamedTuple):
    """All that the host needs to know of a module, other than its code."""

    image: bytes
    """What lies at `SIZES`."""
    records: list[int]
    """The word of each of `Records.in_order`."""
    values: dict[str | tuple[int, str], int]
    """The words of texts and enum values."""
    spots: dict[int, Spot]
    """The spans in the image, by their words."""
    continuations: dict[Continuation, int]
    expression: int
    """The word of the function for an expression that a user entered."""
    sites: list[Spot]
    is_usable: bool
    """If it is not, the rules hold a number that is too large, and every job is handed over."""


class StaticImage(Image):
    """A field is left empty until some code reads it, so that no function is compiled in vain."""

    def __init__(self, function_word: Callable[[object], int]) -> None:
        super().__init__(STATIC, function_word)
        self._read: dict[str, int] = {}
        self._unread: dict[str, list[tuple[object, int]]] = {}

    def set_fields(self, record: object, address: int) -> None:
        for name, place in words.FIELDS[type(record)].items():
            self._set_field(record, name, address + place.offset)

    def _set_field(self, record: object, name: str, address: int) -> None:
        cls = type(record)
        # Some records are read as a whole: to compare them, to copy them, or to copy them out.
        is_whole = isinstance(record, _READ_WHOLE) or shapes.only(cls) & shapes.BY_VALUE
        is_code = isinstance(getattr(record, name), low.Function)
        if self._read.get(name, 0) & shapes.only(cls) or (is_whole and not is_code):
            self.fill(address, [getattr(record, name)])
        else:
            self._unread.setdefault(name, []).append((record, address))

    def note_read(self, classes: int, name: str) -> None:
        if classes & ~self._read.get(name, 0):
            self._read[name] = self._read.get(name, 0) | classes
            for record, address in self._unread.pop(name, ()):
                self._set_field(record, name, address)
