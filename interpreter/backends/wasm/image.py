"""Copies Python's objects into native memory's layout."""

from array import array
from collections.abc import Callable, Sequence
from typing import Any

from ...runtime.model import State, Zone
from ...runtime.secret_text import SecretText
from ...runtime.values import EnumValue
from . import words
from .prelude.comparing import INTERNED
from .words import ADDRESS_MASK, FIELDS, HEADER, LIMIT, NUMBERS, WORD, Opaque, tagged

_SINGLETONS = {id(None): words.NONE, id(False): words.FALSE, id(True): words.TRUE}
_LAYOUTS = {
    cls: [(name, place.is_split) for name, place in places.items()]
    for cls, places in FIELDS.items()
    if cls.__module__.startswith(words.RUNTIME)
}
_SIZES = {cls: words.size_of(cls) // WORD for cls in _LAYOUTS}


class TooLarge(Exception):
    """A number does not fit in a native word."""


class Image:
    """A stretch of native memory that starts at `start`. It may refer to what an `earlier` one holds.

    Each object is copied once, so what was shared stays shared. Equal texts and enum values become one.
    """

    def __init__(self, start: int, function_word: Callable[[object], int], earlier: "Image | None" = None) -> None:
        self.start, self.earlier = start, earlier
        self.data = array("q")
        self._known: list[dict[int, int]] = [{}, *(earlier._known if earlier else [_SINGLETONS])]
        """The words of objects by their ids: this image's, and then those of the earlier ones."""
        self.by_value: dict[str | tuple[int, str], int] = {}
        self.originals: dict[int, object] = {}
        """By their words."""
        self.changing: list[tuple[int, int]] = []
        """The start and the end of each record that play may change even if it only plays on a clone."""
        self._kept: list[object] = []
        """Keeps each object alive, so that no other can take its id."""
        self._function_word = function_word
        self._waiting: list[tuple[int, Sequence[object]]] = []
        """Where words are still to be written, with the values that they stand for."""

    @property
    def end(self) -> int:
        return self.start + WORD * len(self.data)

    def word_of(self, value: object) -> int:
        """What the value refers to is not copied until `finish`, since a chain of frames can be very long."""
        if type(value) is int:
            if not -LIMIT <= value < LIMIT:
                raise TooLarge
            return value
        identity = id(value)
        for known in self._known:
            if word := known.get(identity):
                return word
        word = self._interned(value) if type(value) is str or isinstance(value, EnumValue) else self._copied(value)
        self.remember(value, word)
        return word

    def remember(self, value: object, word: int) -> None:
        self._known[0][id(value)] = word
        self.originals.setdefault(word, value)
        self._kept.append(value)

    def finish(self) -> None:
        while self._waiting:
            place, values = self._waiting.pop()
            self.data[place : place + len(values)] = array("q", map(self.word_of, values))

    def add_bytes(self, table: bytes) -> int:
        address = self.end
        self.data.frombytes(table.ljust(-(-len(table) // WORD) * WORD, b"\0"))
        return address

    def set_fields(self, record: object, address: int) -> None:
        values: list[object] = []
        for name, is_split in _LAYOUTS[type(record)]:
            value: Any = getattr(record, name, None)
            values += (value & ADDRESS_MASK, value >> 32) if is_split else (value,)
        self.fill(address + (HEADER if isinstance(record, str) else 0), values)

    def fill(self, address: int, values: Sequence[object]) -> None:
        self._waiting.append(((address - self.start) // WORD, values))

    def _interned(self, value: str | EnumValue) -> int:
        key = value if isinstance(value, str) else (int(value), value.name)
        image: Image | None = self
        while image is not None:
            if word := image.by_value.get(key):
                return word
            image = image.earlier
        if isinstance(value, str):
            word = tagged(str, self.end) | INTERNED
            self.data.extend([len(value), word, *map(ord, value)])
        else:
            word = self._copied(value) | value << 32
        self.by_value[key] = word
        return word

    def _copied(self, value: Any) -> int:
        cls = type(value)
        if isinstance(value, tuple) and cls in NUMBERS:
            return self._block(cls, value)
        if cls in (list, dict, set, frozenset):
            room = self._block(tuple, list(value)) if value else 0
            rest = (self._block(tuple, list(value.values())) if cls is dict else 0, 0, 0) if cls is not list else ()
            return self._row(cls, (len(value), room, *rest))
        if cls is range:
            count = value.stop - value.start if value.step == 1 else value.start - value.stop
            return self._row(cls, [*map(self.word_of, (max(0, count), 0, value.start, value.step))])
        if cls not in _LAYOUTS:
            return self._function_word(value) or self._row(Opaque, (0,))
        head = (len(value), self.word_of("".join(value))) if cls is SecretText else ()
        word = self._row(cls, (*head, *[0] * (_SIZES[cls] - len(head))))
        if cls is State or (cls is Zone and value.plan.shape):  # an invariant runs in a snapshot; a board has caches
            self.changing.append((word & ADDRESS_MASK, self.end))
        self.set_fields(value, word & ADDRESS_MASK)
        return word

    def _row(self, cls: type, row: Sequence[int]) -> int:
        word = tagged(cls, self.end)
        self.data.extend(row)
        return word

    def _block(self, cls: type, items: Sequence[object]) -> int:
        word = tagged(cls, self.end)
        self._waiting.append((len(self.data) + HEADER // WORD, items))
        self.data.extend([len(items), word, *[0] * len(items)])
        return word
