"""Making and reading tuples, lists and ranges."""

from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar, cast

from ....runtime.lists import finished as finished_in_python
from ....runtime.subset import inlined
from ..words import LIMIT
from .blocks import copied, fill_block, first_block, new_block, short_block
from .declaring import method, replaces
from .memory import (
    END,
    blank,
    block,
    hand_over,
    item_at,
    length,
    set_block,
    set_item,
    set_length,
    set_word,
    word_at,
    word_of,
)

Item = TypeVar("Item")
Same = TypeVar("Same", bound=Collection[object])

START, STEP = 2, 3
"""The words of a range."""


@inlined
def items_of(items: object) -> object:
    """A block that starts with a sequence's items."""
    return _written_out(items) if isinstance(items, range) else block(items)


def _written_out(numbers: range) -> object:
    made = new_block(tuple, len(numbers))
    for place, number in enumerate(numbers):
        set_item(made, place, number)
    return made


@inlined
def nth(items: Collection[Item], place: int) -> Item:
    """Unlike indexing, it gives a dict's keys."""
    if isinstance(items, range):
        return cast(Item, word_of(word_at(items, START)) + place * word_of(word_at(items, STEP)))
    return cast(Item, item_at(block(items), place))


@inlined
def as_list(room: object) -> list[object]:
    """A list that takes over a new tuple."""
    made = blank(list)
    set_length(made, length(room))
    set_block(made, room)
    return made


@replaces(tuple)
@inlined
def new_tuple(items: Iterable[Item] = ()) -> tuple[Item, ...]:
    return items if type(items) is tuple else _tuple_copy(items)


def _tuple_copy(items: Iterable[Item]) -> tuple[Item, ...]:
    return cast(tuple[Item, ...], copied(tuple, items_of(items), 0, length(items)))


def duplicate(record: Same) -> Same:
    """A copy of a `NamedTuple`, for `_replace` to change."""
    return cast(Same, copied(record, record, 0, length(record)))


@replaces(list)
@inlined
def new_list(items: Iterable[object] = ()) -> list[object]:
    return _list_copy(items) if items else blank(list)


@inlined
def _list_copy(items: Iterable[object]) -> list[object]:
    return as_list(copied(tuple, items_of(items), 0, length(items)))


@method("copy", list)
@inlined
def copy(items: list[Item]) -> list[Item]:
    return cast(list[Item], new_list(items))


@inlined
def new_buffer() -> list[object]:
    """An empty list that is about to be added to."""
    room, made = first_block(), blank(list)
    set_block(made, room)
    return made


@replaces(finished_in_python)
@inlined
def finished(items: list[Item]) -> tuple[Item, ...]:
    """Nothing else refers to a comprehension's buffer, so its block becomes the tuple."""
    room = block(items)
    set_length(room, length(items))
    return cast(tuple[Item, ...], room)


@replaces(range)
@inlined
def new_range(first: int, past: int | None = None) -> range:
    if past is None:
        return _range(0, 1, max(0, first))
    return _range(first, 1, past - first if past > first else 0)


@inlined
def _range(start: int, step: int, count: int) -> range:
    if count < 0 or count >= LIMIT - 1:
        hand_over()
    made = blank(range)
    set_length(made, count)
    set_word(made, START, start)
    set_word(made, STEP, step)
    return made


def joined(left: Iterable[Item], right: Iterable[Item], like: object = tuple) -> tuple[Item, ...]:
    early, late = items_of(left), items_of(right)
    made = new_block(like, length(left) + length(right))
    fill_block(made, 0, early, 0, length(left))
    fill_block(made, length(left), late, 0, length(right))
    return cast(tuple[Item, ...], made)


@inlined
def added(left: Sequence[object], right: Sequence[object]) -> object:
    """`+` on two lists or two tuples."""
    return as_list(joined(left, right)) if isinstance(left, list) else joined(left, right)


def repeated(items: Sequence[object], times: int) -> object:
    count = length(items)
    if count > END or times > END:
        hand_over()
    made = new_block(tuple, count * max(0, times))
    for first, item in enumerate(items):
        place = first
        while place < length(made):
            set_item(made, place, item)
            place += count
    return as_list(made) if isinstance(items, list) else made


@inlined
def slice_end(written: int | None, count: int, missing: int) -> int:
    """One end of a slice."""
    if written is None:
        return missing
    return max(0, written + count) if written < 0 else min(written, count)


@inlined
def sliced(items: Same, lower: int | None, upper: int | None) -> Same:
    first, past = 0 if lower is None else lower, length(items) if upper is None else upper
    if isinstance(items, list | tuple) and 0 <= first <= past <= length(items):
        made = copied(tuple, block(items), first, past - first)
        return cast(Same, as_list(made) if isinstance(items, list) else made)
    return _any_slice(items, lower, upper)


def _any_slice(items: Same, lower: int | None, upper: int | None) -> Same:
    first = slice_end(lower, length(items), 0)
    count = max(0, slice_end(upper, length(items), length(items)) - first)
    if isinstance(items, range):
        return cast(Same, _range(nth(items, first), word_of(word_at(items, STEP)), count))
    made = copied(str if isinstance(items, str) else tuple, block(items), first, count)
    return cast(Same, as_list(made) if isinstance(items, list) else made)


@replaces(reversed)
def backwards(items: Same) -> Same:
    count = length(items)
    if isinstance(items, range):
        return cast(Same, _range(nth(items, count - 1), 0 - word_of(word_at(items, STEP)), count))
    made, room = short_block(tuple, count), block(items)
    for place in range(count):
        set_item(made, place, item_at(room, count - 1 - place))
    return cast(Same, as_list(made) if isinstance(items, list) else made)
