"""Truth, equality, order and hashes, for values whose classes are not known until play."""

from types import FunctionType
from typing import Final, cast

from ....runtime.subset import inlined
from ....runtime.values import EnumValue, Roll
from ..shapes import BY_VALUE, members
from ..words import LAST_TAGGED
from .declaring import replaces
from .memory import (
    address_of,
    block,
    hand_over,
    item_at,
    length,
    number_at,
    shifted_down,
    word_at,
    word_of,
    words_in,
)
from .numbers import number_of

COMPARED_BY_VALUE: Final = tuple(members(BY_VALUE))
INTERNED: Final = 1 << 32
"""This bit is set in the word of each text that was copied in. No two of those are equal."""
_MIXER: Final = 0x1E37_79B9_7F4A_7C15


def truth(value: object) -> bool:
    if word_of(value) > LAST_TAGGED or isinstance(value, EnumValue):
        return number_of(value) != 0
    if isinstance(value, range | list | tuple | str | dict | set | frozenset):
        return length(value) != 0
    return address_of(value) != 0


@inlined
def equal(one: object, other: object) -> bool:
    """Unlike in Python, a flag or an enum value never equals a number. The language never compares them."""
    return one is other or (isinstance(one, COMPARED_BY_VALUE) and _equal_parts(one, other))


@inlined
def equal_texts(one: str | None, other: str | None) -> bool:
    return one is other or (not word_of(one) & word_of(other) & INTERNED and _equal_parts(one, other))


def _equal_parts(one: object, other: object) -> bool:
    if isinstance(one, tuple):
        return isinstance(other, tuple) and _equal_items(one, other)
    if isinstance(one, str):
        return isinstance(other, str) and not word_of(one) & word_of(other) & INTERNED and _equal_items(one, other)
    if isinstance(one, set | frozenset):
        return isinstance(other, set | frozenset) and len(one) == len(other) and all(each in other for each in one)
    if one is None or word_of(one) >> 32 != word_of(other) >> 32:
        return False
    if isinstance(one, list):
        return _equal_items(one, other)
    if isinstance(one, range):
        return _equal_ranges(one, cast(range, other))
    if isinstance(one, dict):
        table = cast(dict[object, object], other)
        return len(one) == len(table) and all(key in table and table[key] == value for key, value in one.items())
    if isinstance(one, Roll):
        return one.__eq__(other)
    return all(equal(word_at(one, place), word_at(other, place)) for place in range(words_in(one)))


def _equal_items(one: object, other: object) -> bool:
    """It makes no call while the items are the very same, which keeps its loop quick."""
    count, ours, theirs = length(one), block(one), block(other)
    if count != length(other):
        return False
    for place in range(count):
        if item_at(ours, place) is not item_at(theirs, place):
            return isinstance(item_at(ours, place), COMPARED_BY_VALUE) and _equal_from(ours, theirs, place, count)
    return True


def _equal_from(ours: object, theirs: object, first: int, past: int) -> bool:
    return all(equal(item_at(ours, place), item_at(theirs, place)) for place in range(first, past))


def _equal_ranges(one: range, other: range) -> bool:
    return len(one) == len(other) and (not one or (one[0] == other[0] and one[-1] == other[-1]))


@inlined
def less(one: object, other: object) -> bool:
    if word_of(one) > LAST_TAGGED and word_of(other) > LAST_TAGGED:
        return word_of(one) < word_of(other)
    return _less(one, other)


def _less(one: object, other: object) -> bool:
    if isinstance(one, int) and isinstance(other, int):
        return number_of(one) < number_of(other)
    if isinstance(one, set | frozenset) and isinstance(other, set | frozenset):
        return len(one) < len(other) and all(each in other for each in one)
    if not (isinstance(one, tuple | list | str) and isinstance(other, tuple | list | str)):
        hand_over()
    ours, theirs = block(one), block(other)
    for place in range(min(length(one), length(other))):
        if not equal(item_at(ours, place), item_at(theirs, place)):
            return less(item_at(ours, place), item_at(theirs, place))
    return length(one) < length(other)


@inlined
def hash_of(value: object) -> int:
    """It depends on addresses, so it lasts only until objects move."""
    return _mixed(_unmixed(value))


@inlined
def _unmixed(value: object) -> int:
    if not isinstance(value, COMPARED_BY_VALUE):
        return word_of(value)
    return 0 if type(value) is tuple and not value else _hash_of_parts(value)


@inlined
def _mixed(number: int) -> int:
    return shifted_down((number ^ shifted_down(number, 32)) * _MIXER, 32)


def _hash_of_parts(value: object) -> int:
    found = 0
    if isinstance(value, str):
        for place in range(length(value)):
            found = found * _MIXER + number_at(block(value), place)
    elif isinstance(value, tuple):
        for item in value:
            found = found * _MIXER + _unmixed(item)
    elif isinstance(value, frozenset):
        for item in value:
            found += hash_of(item)
    elif isinstance(value, Roll):
        for symbol, amount in value.amounts.items():
            found += hash_of(symbol) * amount
    elif isinstance(value, range):
        found = length(value)
    else:
        for place in range(words_in(value)):
            found = found * _MIXER + hash_of(word_at(value, place))
    return found


@replaces(id)
def identity(value: object) -> int:
    """It lasts only until objects move. Numbers, flags, functions and `None` all share one."""
    return -1 if value is None or isinstance(value, int | FunctionType) else address_of(value)
