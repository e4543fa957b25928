"""Changing a list in place."""

from collections.abc import Iterable, Sequence
from typing import cast

from ....runtime.subset import inlined
from .blocks import copy_items, larger_block
from .declaring import method
from .memory import (
    block,
    hand_over,
    item_at,
    length,
    set_block,
    set_item,
    set_length,
)
from .searching import index
from .sequences import Item, items_of, joined, slice_end


@method("append", list)
@inlined
def append(items: object, item: object) -> None:
    place = length(items)
    set_item(make_room(items, place + 1), place, item)


@inlined
def append_if(items: object, is_wanted: bool, item: object) -> None:
    reserve(items, 1)
    put_next(items, is_wanted, item)


@inlined
def reserve(items: object, more: int) -> None:
    _room_for(items, length(items) + more)


@inlined
def put_next(items: object, is_wanted: bool, item: object) -> None:
    """Writes past the end of a list that has room, and takes the item in if it is wanted."""
    place = length(items)
    set_item(block(items), place, item)
    set_length(items, place + is_wanted)


@inlined
def make_room(items: object, count: int) -> object:
    """Makes a list so long, and gives its block."""
    room = _room_for(items, count)
    set_length(items, count)
    return room


@inlined
def _room_for(items: object, count: int) -> object:
    room = block(items)
    if count > length(room):
        room = _grown(items, count)
    return room


def _grown(items: object, count: int) -> object:
    room = larger_block(block(items), length(items), count)
    set_block(items, room)
    return room


@method("extend", list)
def extend(items: list[Item], more: Iterable[object]) -> list[Item]:
    start, count, source = length(items), length(more), items_of(more)
    copy_items(make_room(items, start + count), start, source, 0, count)
    return items


@inlined
def increased(left: Sequence[object], right: Sequence[object]) -> object:
    """`+=` on a list or a tuple."""
    return extend(left, right) if isinstance(left, list) else joined(left, right)


@method("insert", list)
def insert(items: list[object], place: int, item: object) -> None:
    last = length(items)
    room = make_room(items, last + 1)
    while last > place:
        set_item(room, last, item_at(room, last - 1))
        last -= 1
    set_item(room, last, item)


@method("pop", list)
@inlined
def pop(items: Sequence[Item], place: int = -1) -> Item:
    room, count = block(items), length(items) - 1
    place = count if place == -1 else place
    if not 0 <= place <= count:
        hand_over()
    found = item_at(room, place)
    copy_items(room, place, room, place + 1, count - place)
    set_length(items, count)
    return cast(Item, found)


@method("remove", list)
def remove(items: list[object], unwanted: object) -> None:
    pop(items, index(items, unwanted))


@method("reverse", list)
def reverse(items: list[object]) -> None:
    room, last = block(items), len(items) - 1
    for place in range(len(items) >> 1):
        early = item_at(room, place)
        set_item(room, place, item_at(room, last - place))
        set_item(room, last - place, early)


@method("clear", list)
def clear(items: object) -> None:
    set_length(items, 0)


@inlined
def replace_slice(items: list[object], lower: int | None, upper: int | None, others: Sequence[object]) -> None:
    if lower is not None and upper is not None and 0 <= lower <= upper <= len(items) and upper - lower == len(others):
        copy_items(block(items), lower, items_of(others), 0, len(others))
    else:
        _replace_any_slice(items, lower, upper, others)


def _replace_any_slice(items: list[object], lower: int | None, upper: int | None, others: Sequence[object]) -> None:
    first = slice_end(lower, length(items), 0)
    past = max(first, slice_end(upper, length(items), length(items)))
    rest = joined(others, items[past:])
    set_length(items, first)
    extend(items, rest)
