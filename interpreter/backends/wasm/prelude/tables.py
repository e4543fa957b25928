"""Dicts and sets.

Each is a list of its keys, in the order that they were added, and a dict has a list of values beside it. A short one is
searched from the start. A long one gets a hash index, which is made again once the collector has moved its keys.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Final, TypeVar, cast

from ....runtime.model import UNFILLED
from . import sequences
from .comparing import equal, hash_of
from .declaring import inlined, method, replaces
from .memory import (
    AGE,
    address_of,
    blank,
    block,
    hand_over,
    item_at,
    length,
    number_at,
    read,
    set_item,
    set_length,
    set_word,
    word_at,
    word_of,
)
from .sequences import append, new_block, place_of

Key = TypeVar("Key")
Value = TypeVar("Value")
Default = TypeVar("Default")

_VALUES, _INDEX, _AGE = 2, 3, 4
"""The words of a table. The index is held by its bare address, so that the collector drops it."""
_SHORT: Final = 16


@inlined
def find(table: object, key: object) -> int:
    """The place of a key, or -1."""
    return _look_up(table, key) if length(table) > _SHORT else place_of(table, key)


def _look_up(table: object, key: object) -> int:
    if word_of(word_at(table, _AGE)) != read(AGE):
        _make_index(table)
    index, keys = word_at(table, _INDEX), block(table)
    mask = length(index) - 1
    slot = hash_of(key) & mask
    while (place := number_at(index, slot) - 1) >= 0:
        if equal(key, item_at(keys, place)):
            break
        slot = slot + 1 & mask
    return place


def _make_index(table: object) -> None:
    size = 4 * _SHORT
    while size < 4 * length(table):
        size *= 2
    set_word(table, _INDEX, address_of(new_block(tuple, size)))
    set_word(table, _AGE, read(AGE))
    for place in range(length(table)):
        _enter(table, place)


def _enter(table: object, place: int) -> None:
    index = word_at(table, _INDEX)
    mask = length(index) - 1
    slot = hash_of(item_at(block(table), place)) & mask
    while number_at(index, slot):
        slot = slot + 1 & mask
    set_item(index, slot, place + 1)


@inlined
def _drop_index(table: object) -> None:
    set_word(table, _AGE, 0)


def _add_key(table: object, key: object) -> None:
    place = length(table)
    append(table, key)
    if word_of(word_at(table, _AGE)) == read(AGE):
        if 2 * place < length(word_at(table, _INDEX)):
            _enter(table, place)
        else:
            _drop_index(table)


@inlined
def _add(table: dict[Key, Value], key: object, value: object) -> None:
    append(values(table), value)
    _add_key(table, key)


@replaces(dict)
@inlined
def new_dict(other: Mapping[object, object] | None = None) -> dict[object, object]:
    made: dict[object, object] = blank(dict)
    set_word(made, _VALUES, blank(list))
    if other is not None:
        update(made, other)
    return made


@method("copy", dict)
def copy(table: dict[Key, Value]) -> dict[Key, Value]:
    return cast(dict[Key, Value], new_dict(cast(dict[object, object], table)))


@method("update", dict)
def update(table: dict[object, object], other: Mapping[object, object]) -> None:
    for key, value in other.items():
        put(table, key, value)


@replaces(dict.fromkeys)
def from_keys(keys: Iterable[Key], value: object = None) -> dict[Key, object]:
    made = new_dict()
    for key in keys:
        if find(made, key) < 0:
            _add(made, key, value)
    return cast(dict[Key, object], made)


@method("keys", dict)
@inlined
def keys(table: dict[Key, Value]) -> dict[Key, Value]:
    return table


@method("values", dict)
@inlined
def values(table: dict[Key, Value]) -> list[Value]:
    return cast(list[Value], word_at(table, _VALUES))


@method("get", dict)
def get(table: dict[Key, Value], key: object, default: Default | None = None) -> Value | Default | None:
    place = find(table, key)
    return default if place < 0 else values(table)[place]


def fetch(table: dict[Key, Value], key: object) -> Value:
    place = find(table, key)
    if place < 0:
        hand_over()
    return values(table)[place]


def put(table: dict[Key, Value], key: object, value: Value) -> None:
    place = find(table, key)
    if place < 0:
        _add(table, key, value)
    else:
        values(table)[place] = value


@method("setdefault", dict)
def set_default(table: dict[Key, Value], key: object, default: Value) -> Value:
    place = find(table, key)
    if place >= 0:
        return values(table)[place]
    _add(table, key, default)
    return default


@method("pop", dict)
def pop(table: dict[Key, Value], key: object, default: object = UNFILLED) -> object:
    place = find(table, key)
    if place < 0:
        if default is UNFILLED:
            hand_over()
        return default
    _take_key(table, place)
    return sequences.pop(values(table), place)


def _take_key(table: object, place: int) -> None:
    sequences.copy_items(block(table), place, block(table), place + 1, length(table) - place - 1)
    set_length(table, length(table) - 1)
    _drop_index(table)


@method("clear", dict, set)
def clear(table: object) -> None:
    set_length(table, 0)
    _drop_index(table)
    if isinstance(table, dict):
        set_length(values(table), 0)


@replaces(set)
@inlined
def new_set(items: Iterable[object] = ()) -> set[object]:
    made: set[object] = blank(set)
    if items:
        add_all(made, items)
    return made


@replaces(frozenset)
def new_frozenset(items: Iterable[Key] = ()) -> frozenset[Key]:
    made: frozenset[Key] = blank(frozenset)
    add_all(made, items)
    return made


@method("update", set)
def add_all(table: object, items: Iterable[object]) -> None:
    for item in items:
        add(table, item)


@method("add", set)
def add(table: object, item: object) -> None:
    if find(table, item) < 0:
        _add_key(table, item)


@method("discard", set)
def discard(table: set[object], item: object) -> None:
    place = find(table, item)
    if place >= 0:
        _take_key(table, place)


@inlined
def contains(items: Sequence[object] | dict[object, object] | set[object] | frozenset[object], wanted: object) -> bool:
    return (find(items, wanted) if isinstance(items, dict | set | frozenset) else place_of(items, wanted)) >= 0
