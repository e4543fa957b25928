"""A stable merge sort."""

from typing import Final

from .blocks import copy_items, new_block
from .comparing import less
from .memory import block, item_at, set_item

_SHORT: Final = 12
"""A run up to this long is sorted by insertion."""


def sort_by(items: list[object], keys: list[object]) -> None:
    """Sorts both lists by the second."""
    _sort(block(items), block(keys), 0, len(items))


def _sort(items: object, keys: object, first: int, past: int) -> None:
    if past - first > _SHORT:
        middle = first + past >> 1
        _sort(items, keys, first, middle)
        _sort(items, keys, middle, past)
        if less(item_at(keys, middle), item_at(keys, middle - 1)):
            _merge(items, keys, first, middle, past)
        return
    for start in range(first + 1, past):
        item, key, place = item_at(items, start), item_at(keys, start), start
        while place > first and less(key, item_at(keys, place - 1)):
            set_item(items, place, item_at(items, place - 1))
            set_item(keys, place, item_at(keys, place - 1))
            place -= 1
        set_item(items, place, item)
        set_item(keys, place, key)


def _merge(items: object, keys: object, first: int, middle: int, past: int) -> None:
    count = middle - first
    early_items, early_keys = new_block(tuple, count), new_block(tuple, count)
    copy_items(early_items, 0, items, first, count)
    copy_items(early_keys, 0, keys, first, count)
    early, late, place = 0, middle, first
    while early < count:
        if late < past and less(item_at(keys, late), item_at(early_keys, early)):
            set_item(items, place, item_at(items, late))
            set_item(keys, place, item_at(keys, late))
            late += 1
        else:
            set_item(items, place, item_at(early_items, early))
            set_item(keys, place, item_at(early_keys, early))
            early += 1
        place += 1
