"""Dicts and sets.

Each is a list of its keys, in the order that they were added, and a dict has a block of values beside it. A short one
is searched from the start. A long one gets a hash index, which is made again once the collector has moved its keys.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Final, TypeVar, cast

from ....runtime.model import UNFILLED
from ....runtime.subset import inlined, specialised
from ..words import HEADER
from . import blocks, lists
from .blocks import first_block, larger_block, new_block
from .comparing import equal, hash_of
from .declaring import method, replaces
from .memory import (
    AGE,
    address_of,
    blank,
    block,
    clear_eight,
    hand_over,
    item_at,
    length,
    number_at,
    read,
    set_block,
    set_item,
    set_length,
    set_word,
    word_at,
    word_of,
)
from .searching import place_among_few, place_of

Key = TypeVar("Key")
Value = TypeVar("Value")
Table = TypeVar("Table")
Default = TypeVar("Default")

_VALUES, _INDEX, _AGE = 2, 3, 4
"""The words of a table. The index is held by its bare address, so that the collector drops it."""
_SHORT: Final = 24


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
    size = 64
    while size < 4 * length(table):
        size *= 2
    index = address_of(new_block(tuple, size))
    for eighth in range(size >> 3):
        clear_eight(index + HEADER + (eighth << 6))
    set_word(table, _INDEX, index)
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


@inlined
def _add(table: object, key: object, value: object = None) -> None:
    place = length(table)
    if place == length(block(table)):
        _grow(table)
    set_item(block(table), place, key)
    if isinstance(table, dict):
        set_item(word_at(table, _VALUES), place, value)
    set_length(table, place + 1)
    if place > _SHORT and word_of(word_at(table, _AGE)) == read(AGE):
        _index_the_last(table)


@inlined
def _with_room(made: Table) -> Table:
    set_block(made, first_block())
    if isinstance(made, dict):
        set_word(made, _VALUES, first_block())
    return made


def _grow(table: object) -> None:
    if isinstance(table, dict):
        set_word(table, _VALUES, larger_block(word_at(table, _VALUES), length(table), 0))
    set_block(table, larger_block(block(table), length(table), 0))


def _index_the_last(table: object) -> None:
    if 2 * length(table) <= length(word_at(table, _INDEX)):
        _enter(table, length(table) - 1)
    else:
        _drop_index(table)


@replaces(dict)
@inlined
def new_dict(other: Mapping[object, object] | None = None) -> dict[object, object]:
    made: dict[object, object] = _with_room(blank(dict))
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
@specialised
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
    """A view, which is only ever read."""
    made: list[Value] = blank(list)
    set_length(made, length(table))
    set_block(made, word_at(table, _VALUES))
    return made


@inlined
def _value_at(table: dict[Key, Value], place: int) -> Value:
    return cast(Value, item_at(word_at(table, _VALUES), place))


@method("get", dict)
@inlined
def get(table: dict[Key, Value], key: object, default: Default | None = None) -> Value | Default | None:
    if length(table) > 8:
        return _get_among_many(table, key, default)
    place = place_among_few(table, key)
    found = _value_at(table, place)  # it is harmless to read the word before the first
    return default if place < 0 else found


def _get_among_many(table: dict[Key, Value], key: object, default: Default | None) -> Value | Default | None:
    place = find(table, key)
    return default if place < 0 else _value_at(table, place)


def fetch(table: dict[Key, Value], key: object) -> Value:
    place = find(table, key)
    if place < 0:
        hand_over()
    return _value_at(table, place)


@specialised
def put(table: dict[Key, Value], key: object, value: Value) -> None:
    place = find(table, key)
    if place < 0:
        _add(table, key, value)
    else:
        set_item(word_at(table, _VALUES), place, value)


@method("setdefault", dict)
@specialised
def set_default(table: dict[Key, Value], key: object, default: Value) -> Value:
    place = find(table, key)
    if place >= 0:
        return _value_at(table, place)
    _add(table, key, default)
    return default


@method("pop", dict)
def pop(table: dict[Key, Value], key: object, default: object = UNFILLED) -> object:
    place = find(table, key)
    if place < 0:
        if default is UNFILLED:
            hand_over()
        return default
    found = lists.pop(values(table), place)
    _take_key(table, place)
    return found


def _take_key(table: object, place: int) -> None:
    blocks.copy_items(block(table), place, block(table), place + 1, length(table) - place - 1)
    set_length(table, length(table) - 1)
    _drop_index(table)


@method("clear", dict, set)
def clear(table: object) -> None:
    set_length(table, 0)
    _drop_index(table)


@replaces(set)
@inlined
def new_set(items: Iterable[object] = ()) -> set[object]:
    made: set[object] = _with_room(blank(set))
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
@specialised
def add(table: object, item: object) -> None:
    if find(table, item) < 0:
        _add(table, item)


@method("discard", set)
def discard(table: set[object], item: object) -> None:
    place = find(table, item)
    if place >= 0:
        _take_key(table, place)


@inlined
def contains(items: Sequence[object] | dict[object, object] | set[object] | frozenset[object], wanted: object) -> bool:
    return (find(items, wanted) if isinstance(items, dict | set | frozenset) else place_of(items, wanted)) >= 0
