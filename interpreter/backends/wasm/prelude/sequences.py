"""Tuples, lists and ranges."""

from collections.abc import Collection, Iterable, Sequence
from typing import Final, TypeVar, cast

from ....runtime import lists
from ....runtime.subset import inlined
from ..words import HEADER, LIMIT, WORD
from .comparing import COMPARED_BY_VALUE, equal, less
from .declaring import method, replaces
from .memory import (
    END,
    address_of,
    blank,
    block,
    clear_eight,
    copy_bytes,
    copy_eight,
    copy_up_to_eight,
    first_of_eight,
    hand_over,
    item_at,
    length,
    placed,
    set_block,
    set_item,
    set_length,
    set_top,
    set_word,
    top,
    word_at,
    word_of,
)
from .numbers import quotient, remainder

Item = TypeVar("Item")
Same = TypeVar("Same", bound=Collection[object])

_FIRST_ROOM: Final = 8
_LONG: Final = 96
"""The processor's own copying takes longer to start, and is quicker for more items than this."""
_START, _STEP = 2, 3
"""The words of a range."""


@inlined
def new_block(like: object, count: int) -> object:
    """A tuple or a text, all of whose items must be set before the step ends."""
    if count > END // WORD:
        hand_over()
    return _short_block(like, count)


@inlined
def _short_block(like: object, count: int) -> object:
    """The same, for a length that is known not to be vast."""
    made = placed(like, top())
    set_top(top() + HEADER + (count << 3))
    set_length(made, count)
    set_block(made, made)
    return made


@inlined
def _address(room: object, place: int) -> int:
    return address_of(room) + HEADER + (place << 3)


@inlined
def copy_items(target: object, start: int, source: object, first: int, count: int) -> None:
    """From one block to another, or to an earlier place in the same."""
    into, out_of = _address(target, start), _address(source, first)
    if count > 8:
        _copy_many(into, out_of, count)
    else:
        copy_up_to_eight(into, out_of, count)


def _copy_many(into: int, out_of: int, count: int) -> None:
    if count > _LONG:
        copy_bytes(into, out_of, count << 3)
        return
    while count > 8:
        copy_eight(into, out_of)
        into, out_of, count = into + 8 * WORD, out_of + 8 * WORD, count - 8
    copy_up_to_eight(into, out_of, count)


@inlined
def copy_to_top(into: int, out_of: int, count: int) -> None:
    """Copies words to the end of the heap. It may write up to eight more, which saves a branch."""
    copy_eight(into, out_of)
    if count > 8:
        _copy_the_rest(into, out_of, count)


def _copy_the_rest(into: int, out_of: int, count: int) -> None:
    if count > _LONG:
        copy_bytes(into, out_of, count << 3)
        return
    done = 8 * WORD
    while done < count << 3:
        copy_eight(into + done, out_of + done)
        done += 8 * WORD


@inlined
def fill_block(made: object, start: int, source: object, first: int, count: int) -> None:
    """Like `copy_items`, for the newest object, and for its items in order."""
    copy_to_top(_address(made, start), _address(source, first), count)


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
        return cast(Item, word_of(word_at(items, _START)) + place * word_of(word_at(items, _STEP)))
    return cast(Item, item_at(block(items), place))


@inlined
def _copied(like: object, source: object, first: int, count: int) -> object:
    made = _short_block(like, count)
    fill_block(made, 0, source, first, count)
    return made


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
    return cast(tuple[Item, ...], _copied(tuple, items_of(items), 0, length(items)))


def duplicate(record: Same) -> Same:
    """A copy of a `NamedTuple`, for `_replace` to change."""
    return cast(Same, _copied(record, record, 0, length(record)))


@replaces(list)
@inlined
def new_list(items: Iterable[object] = ()) -> list[object]:
    return _list_copy(items) if items else blank(list)


@inlined
def first_block() -> object:
    room = _short_block(tuple, _FIRST_ROOM)
    clear_eight(_address(room, 0))
    return room


@inlined
def new_buffer() -> list[object]:
    """An empty list that is about to be added to."""
    room, made = first_block(), blank(list)
    set_block(made, room)
    return made


@replaces(lists.finished)
@inlined
def finished(items: list[Item]) -> tuple[Item, ...]:
    """Nothing else refers to a comprehension's buffer, so its block becomes the tuple."""
    room = block(items)
    set_length(room, length(items))
    return cast(tuple[Item, ...], room)


def _list_copy(items: Iterable[object]) -> list[object]:
    return as_list(_copied(tuple, items_of(items), 0, length(items)))


@method("copy", list)
@inlined
def copy(items: list[Item]) -> list[Item]:
    return cast(list[Item], new_list(items))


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
    set_word(made, _START, start)
    set_word(made, _STEP, step)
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


@inlined
def increased(left: Sequence[object], right: Sequence[object]) -> object:
    """`+=` on a list or a tuple."""
    return extend(left, right) if isinstance(left, list) else joined(left, right)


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
def _bound(written: int | None, count: int, missing: int) -> int:
    """One end of a slice."""
    if written is None:
        return missing
    return max(0, written + count) if written < 0 else min(written, count)


@inlined
def sliced(items: Same, lower: int | None, upper: int | None) -> Same:
    first, past = 0 if lower is None else lower, length(items) if upper is None else upper
    if isinstance(items, list | tuple) and 0 <= first <= past <= length(items):
        made = _copied(tuple, block(items), first, past - first)
        return cast(Same, as_list(made) if isinstance(items, list) else made)
    return _any_slice(items, lower, upper)


def _any_slice(items: Same, lower: int | None, upper: int | None) -> Same:
    first = _bound(lower, length(items), 0)
    count = max(0, _bound(upper, length(items), length(items)) - first)
    if isinstance(items, range):
        return cast(Same, _range(nth(items, first), word_of(word_at(items, _STEP)), count))
    made = _copied(str if isinstance(items, str) else tuple, block(items), first, count)
    return cast(Same, as_list(made) if isinstance(items, list) else made)


@replaces(reversed)
def backwards(items: Same) -> Same:
    count = length(items)
    if isinstance(items, range):
        return cast(Same, _range(nth(items, count - 1), 0 - word_of(word_at(items, _STEP)), count))
    made, room = _short_block(tuple, count), block(items)
    for place in range(count):
        set_item(made, place, item_at(room, count - 1 - place))
    return cast(Same, as_list(made) if isinstance(items, list) else made)


@inlined
def place_of(items: object, wanted: object) -> int:
    """Where an item first stands, or -1."""
    if isinstance(items, range):
        return _place_in_range(items, wanted)
    if length(items) > 8 and not isinstance(wanted, COMPARED_BY_VALUE):
        return _place_among_many(items, wanted)
    return place_among_few(items, wanted)


@inlined
def place_among_few(items: object, wanted: object) -> int:
    if isinstance(wanted, COMPARED_BY_VALUE):
        return _place_of_equal(items, wanted)
    place = first_of_eight(_address(block(items), 0), wanted)
    return place if place < length(items) else -1


def _place_among_many(items: object, wanted: object) -> int:
    first, room = 0, block(items)
    while first < length(items):
        place = first_of_eight(_address(room, first), wanted)
        if place < 8:
            return first + place if first + place < length(items) else -1
        first += 8
    return -1


def _place_of_equal(items: object, wanted: object) -> int:
    room = block(items)
    if type(wanted) is tuple and wanted and not isinstance(first := item_at(wanted, 0), COMPARED_BY_VALUE):
        for place in range(length(items)):
            other = item_at(room, place)
            if isinstance(other, tuple) and item_at(other, 0) is first and equal(wanted, other):
                return place
        return -1
    for place in range(length(items)):
        if equal(wanted, item_at(room, place)):
            return place
    return -1


def _place_in_range(numbers: range, wanted: object) -> int:
    if not isinstance(wanted, int):
        return -1
    distance, step = int(wanted) - word_of(word_at(numbers, _START)), word_of(word_at(numbers, _STEP))
    place = quotient(distance, step)
    return place if 0 <= place < len(numbers) and not remainder(distance, step) else -1


@method("index", list, tuple, range)
@inlined
def index(items: Sequence[object], wanted: object, first: int = 0) -> int:
    place = place_of(items, wanted) if first == 0 else place_of(sliced(items, first, None), wanted)
    if place < 0:
        hand_over()
    return first + place


@inlined
def make_room(items: object, count: int) -> object:
    """Makes a list or a dict so long, and gives its block."""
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


@inlined
def larger_block(old: object, used: int, least: int) -> object:
    """The spare room is cleared, since the collector goes through it."""
    room = new_block(tuple, max(least, 4 * used if 0 < used < 64 else max(2 * used, _FIRST_ROOM)))
    if used:
        fill_block(room, 0, old, 0, used)
    address = _address(room, used)
    while address < top():
        clear_eight(address)
        address += 8 * WORD
    return room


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


@method("extend", list)
def extend(items: list[Item], more: Iterable[object]) -> list[Item]:
    start, count, source = length(items), length(more), items_of(more)
    copy_items(make_room(items, start + count), start, source, 0, count)
    return items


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
    first = _bound(lower, length(items), 0)
    past = max(first, _bound(upper, length(items), length(items)))
    rest = joined(others, items[past:])
    set_length(items, first)
    extend(items, rest)


@replaces(any)
def any_true(items: Sequence[object]) -> bool:
    return any(item for item in items)


@replaces(all)
def all_true(items: Sequence[object]) -> bool:
    return all(item for item in items)


@replaces(sum)
def total(numbers: Iterable[int]) -> int:
    found = 0
    for number in numbers:
        found += int(number)
        if (found ^ found << 1) < 0:
            hand_over()
    return found


@replaces(max)
def greatest(items: Sequence[Item]) -> Item:
    if not items:
        hand_over()
    best = nth(items, 0)
    for item in items:
        best = item if less(best, item) else best
    return best


@replaces(min)
def least(items: Sequence[Item]) -> Item:
    if not items:
        hand_over()
    best = nth(items, 0)
    for item in items:
        best = item if less(item, best) else best
    return best
