"""Copies values out of native memory."""

from collections.abc import Callable, Sequence
from types import FunctionType, NoneType

from ...runtime.secret_text import SecretText
from ...runtime.values import EnumValue
from .words import ADDRESS_MASK, FIELDS, HEADER, LAST_TAGGED, TRUE, WORD, Opaque, class_of


class Reader:
    """`original` gives the object that a word was copied from, if that can stand for it, or else `None`.

    The tuples at the `sealed` addresses hold only numbers.
    """

    def __init__(self, memory: memoryview, original: Callable[[int], object], sealed: range) -> None:
        self._memory, self._original, self._sealed = memory, original, sealed
        self._read: dict[int, object] = {}

    def value(self, word: int) -> object:
        cls = class_of(word)
        if cls is int or cls is NoneType or cls is bool:
            return word if cls is int else None if cls is NoneType else word == TRUE
        if word not in self._read:
            known = self._original(word)
            self._read[word] = self._built(cls, word) if known is None else known
        return self._read[word]

    def field(self, word: int, name: str) -> object:
        place = FIELDS[class_of(word)][name]
        at = ((word & ADDRESS_MASK) + place.offset) // WORD
        return self._memory[at] | self._memory[at + 1] << 32 if place.is_split else self.value(self._memory[at])

    def _built(self, cls: type, word: int) -> object:
        at = (word & ADDRESS_MASK) // WORD
        if issubclass(cls, tuple):
            return tuple.__new__(cls, self._items(at))
        if cls in (list, set, frozenset):
            return cls(self._items(at))
        if cls is str:
            return "".join(map(chr, self._words(at)))
        if cls is dict:
            values = (self._memory[at + 2] & ADDRESS_MASK) // WORD
            return dict(zip(self._items(at), self._items(values, self._memory[at]), strict=True))
        if cls is range:
            count, _, start, step = self._memory[at : at + 4]
            return range(start, start + count * step, step)
        if cls is Opaque or cls is FunctionType or issubclass(cls, BaseException):
            return Opaque()
        record = self._read[word] = self._blank(cls, word, at)  # its fields may lead back to it
        for name in FIELDS[cls]:
            object.__setattr__(record, name, self.field(word, name))
        return record

    def _blank(self, cls: type, word: int, at: int) -> object:
        if cls is SecretText:
            return SecretText("".join(map(chr, self._words(at))))
        return EnumValue(word >> 32 & 2**20 - 1, "") if cls is EnumValue else object.__new__(cls)

    def _words(self, at: int, count: int | None = None) -> list[int]:
        first = ((self._memory[at + 1] & ADDRESS_MASK) + HEADER) // WORD
        return self._memory[first : first + (self._memory[at] if count is None else count)].tolist()

    def _items(self, at: int, count: int | None = None) -> Sequence[object]:
        found = self._words(at, count)
        return (
            found
            if not found or at * WORD in self._sealed or min(found) > LAST_TAGGED
            else [self.value(word) for word in found]
        )
