"""Texts. Each is a block of code points, so most of what serves a tuple serves a text."""

from collections.abc import Sequence
from typing import Final, cast

from ....runtime.model import Cell
from ....runtime.secret_text import SecretText
from ....runtime.subset import inlined
from ....runtime.values import Die, EnumValue, Roll
from .blocks import fill_block, new_block
from .declaring import method, replaces
from .memory import blank, block, hand_over, length, number_at, set_block, set_item, set_length

_SPACE, _ZERO, _UPPER_A, _LOWER_A = ord(" "), ord("0"), ord("A"), ord("a")
_LAST_ASCII: Final = 126
_MOST_COMPARED: Final = 100_000_000
"""A longer search is left to Python, whose method is never slow."""


@method("join", str)
def join(separator: str, texts: Sequence[str]) -> str:
    count = length(separator) * max(0, len(texts) - 1)
    for text in texts:
        count += length(text)
    made, done = new_block(str, count), 0
    for place, text in enumerate(texts):
        if place and separator:
            fill_block(made, done, block(separator), 0, length(separator))
            done += length(separator)
        fill_block(made, done, block(text), 0, length(text))
        done += length(text)
    return cast(str, made)


@inlined
def formatted(parts: tuple[str, ...]) -> str:
    return join("", parts)


@inlined
def added(left: str, right: str) -> str:
    return join("", (left, right))


@replaces(str)
@inlined
def text_of(value: object) -> str:
    """A secret text becomes a plain one."""
    return cast(str, block(value)) if isinstance(value, str) else _written(value)


def _written(value: object) -> str:
    if value is None or isinstance(value, bool):
        return "None" if value is None else "True" if value else "False"
    if isinstance(value, int) and not isinstance(value, EnumValue):
        return f"-{_digits(0 - value)}" if value < 0 else _digits(value)
    return value.__str__() if isinstance(value, EnumValue | Cell | Roll | Die) else hand_over()


def _digits(number: int) -> str:
    count, rest = 1, number // 10
    while rest:
        count, rest = count + 1, rest // 10
    made = new_block(str, count)
    while count:
        count -= 1
        set_item(made, count, _ZERO + number % 10)
        number //= 10
    return cast(str, made)


@replaces(SecretText)
def new_secret_text(text: str) -> SecretText:
    made = blank(SecretText)
    set_length(made, length(text))
    set_block(made, block(text))
    return made


@replaces(chr)
def character(code: int) -> str:
    made = new_block(str, 1)
    set_item(made, 0, code)
    return cast(str, made)


@replaces(ord)
def code_of(text: str) -> int:
    return number_at(block(text), 0)


def letter(text: str, place: int) -> str:
    return character(number_at(block(text), place + length(text) if place < 0 else place))


def find(text: str, wanted: str, start: int = 0) -> int:
    ours, theirs = block(text), block(wanted)
    if length(text) * (length(wanted) - 1) > _MOST_COMPARED:
        hand_over()
    for place in range(start, length(text) - length(wanted) + 1):
        if all(number_at(ours, place + at) == number_at(theirs, at) for at in range(length(wanted))):
            return place
    return -1


@inlined
def contains(text: str, wanted: str) -> bool:
    return find(text, wanted) >= 0


@method("split", str)
def split(text: str, separator: str | None = None) -> list[str]:
    if separator is None:
        return [word for word in split(_ascii(text), " ") if word]
    found: list[str] = []
    start = 0
    while (place := find(text, separator, start)) >= 0:
        found.append(text[start:place])
        start = place + length(separator)
    found.append(text[start:])
    return found


@method("replace", str)
def replace(text: str, old: str, new: str) -> str:
    return join(new, split(text, old)) if contains(text, old) else text_of(text)


@method("strip", str)
def strip(text: str) -> str:
    letters, first, past = block(_ascii(text)), 0, length(text)
    while first < past and number_at(letters, first) == _SPACE:
        first += 1
    while first < past and number_at(letters, past - 1) == _SPACE:
        past -= 1
    return text[first:past]


@method("casefold", str)
def casefold(text: str) -> str:
    made = _ascii(text)[:]
    for place in range(length(made)):
        if 0 <= number_at(made, place) - _UPPER_A < 26:
            set_item(made, place, number_at(made, place) - _UPPER_A + _LOWER_A)
    return made


def _ascii(text: str) -> str:
    """Only Python knows Unicode's cases and spaces. Scenarios alone need them."""
    if not all(_SPACE <= number_at(block(text), place) <= _LAST_ASCII for place in range(length(text))):
        hand_over()
    return text
