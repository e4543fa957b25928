"""Copies Python's objects into native memory's layout."""

from array import array
from collections.abc import Callable, Sequence
from types import NoneType
from typing import Any

from ...runtime.generator import MASK
from ...runtime.model import State, Zone
from ...runtime.secret_text import SecretText
from ...runtime.values import EnumValue
from . import words
from .prelude.comparing import INTERNED
from .words import FIELDS, HEADER, LIMIT, NUMBERS, WORD, Opaque, Place, tagged

_FEW = 8


class TooLarge(Exception):
    """A number does not fit in a native word."""


class Image:
    """A stretch of native memory that starts at `start`. It may refer to what an `earlier` one holds.

    Each object is copied once, so what was shared stays shared. Equal texts and enum values become one.
    """

    def __init__(self, start: int, function_word: Callable[[object], int], earlier: "Image | None" = None) -> None:
        self.start, self.earlier = start, earlier
        self.data = array("q")
        self.by_identity: dict[int, int] = {}
        self.by_value: dict[str | tuple[int, str], int] = {}
        self.originals: dict[int, object] = {}
        """By their words."""
        self.changing: list[tuple[int, int]] = []
        """The start and the end of each record that play may change even if it only plays on a clone."""
        self._kept: list[object] = []
        """Keeps each object alive, so that no other can take its id."""
        self._function_word = function_word
        self._waiting: list[tuple[int, object]] = []
        """The words that are still to be written, with the values that they stand for."""

    @property
    def end(self) -> int:
        return self.start + WORD * len(self.data)

    def word_of(self, value: object) -> int:
        """What the value refers to is not copied until `finish`, since a chain of frames can be very long."""
        cls = type(value)
        if cls is int:
            if not -LIMIT <= value < LIMIT:  # type: ignore[operator]
                raise TooLarge
            return value  # type: ignore[return-value]
        if cls is NoneType or cls is bool:
            return words.NONE if value is None else words.TRUE if value else words.FALSE
        key = (int(value), value.name) if isinstance(value, EnumValue) else str(value) if cls is str else None
        image: Image | None = self
        while image is not None:
            if word := image.by_identity.get(id(value)) if key is None else image.by_value.get(key):
                return word
            image = image.earlier
        word = self._copied(value)
        self.remember(value, word)
        if key is not None:
            self.by_value[key] = word
        return word

    def remember(self, value: object, word: int) -> None:
        self.by_identity[id(value)] = word
        self.originals.setdefault(word, value)
        self._kept.append(value)

    def finish(self) -> None:
        data, waiting = self.data, self._waiting
        while waiting:
            place, value = waiting.pop()
            data[place] = self.word_of(value)

    def add_bytes(self, table: bytes) -> int:
        address = self.end
        self.data.frombytes(table.ljust(-(-len(table) // WORD) * WORD, b"\0"))
        return address

    def set_field(self, record: object, name: str, place: Place, address: int) -> None:
        at, value = (address + place.offset - self.start) // WORD, getattr(record, name, None)
        if place.is_split and isinstance(value, int):
            self.data[at + 1], self.data[at] = divmod(value & MASK, 2**32)
        else:
            self._waiting.append((at, value))

    def _copied(self, value: Any) -> int:
        cls = type(value)
        if cls is str:
            word = tagged(str, self.end) | INTERNED
            self.data.extend([len(value), word, *map(ord, value)])
            return word
        if isinstance(value, tuple) and cls in NUMBERS:
            return self._block(cls, value)
        if cls in (list, dict, set, frozenset):
            room = self._block(tuple, list(value)) if value else 0
            rest = (self._block(tuple, list(value.values())) if cls is dict else 0, 0, 0) if cls is not list else ()
            return self._row(cls, (len(value), room, *rest))
        if cls is range:
            count = value.stop - value.start if value.step == 1 else value.start - value.stop
            return self._row(cls, [*map(self.word_of, (max(0, count), 0, value.start, value.step))])
        if cls not in NUMBERS or not cls.__module__.startswith(words.RUNTIME):
            return self._function_word(value) or self._row(Opaque, (0,))
        head = (len(value), self.word_of("".join(value))) if cls is SecretText else ()
        word = self._row(cls, (*head, *[0] * (words.size_of(cls) // WORD - len(head))))
        if cls is State or (cls is Zone and value.cells):  # an invariant runs in a snapshot, and a grid has caches
            self.changing.append((word & words.ADDRESS_MASK, self.end))
        for name, place in FIELDS[cls].items():
            self.set_field(value, name, place, word & words.ADDRESS_MASK)
        return word | value << 32 if cls is EnumValue else word

    def _row(self, cls: type, row: Sequence[int]) -> int:
        word = tagged(cls, self.end)
        self.data.extend(row)
        return word

    def _block(self, cls: type, items: Sequence[Any]) -> int:
        first = len(self.data) + HEADER // WORD
        if len(items) > _FEW and {*map(type, items)} == {int} and -LIMIT <= min(items) <= max(items) < LIMIT:
            return self._row(cls, [len(items), tagged(cls, self.end), *items])
        self._waiting += enumerate(items, first)
        return self._row(cls, [len(items), tagged(cls, self.end), *[0] * len(items)])
