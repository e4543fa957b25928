"""Stands in for the few functions of the runtime that lean on Python itself."""

import time
from collections.abc import Sequence
from typing import Final, cast

from ....runtime import chance, limits, memory, meter, recursion, references
from ....runtime.built_ins import sorting
from ....runtime.bulk import results, store
from ....runtime.model import Meter, Shared, State, Thing, Value
from ..words import CLASS_SHIFT, HEADER, LAST_TAGGED, NONE
from .blocks import copy_items
from .declaring import instruction, replaces
from .memory import (
    CLOCK,
    COPIED,
    HEAP,
    LIVE,
    SEALED,
    STEP_START,
    STOPPED,
    address_of,
    block,
    hand_over,
    item_at,
    length,
    placed,
    read,
    set_block,
    set_length,
    top,
    value_of,
    word_at,
    word_of,
    words_in,
    write,
)
from .sorting import sort_by

_MOST_FOR_A_BYTE: Final = (memory.ITEM_BYTES + memory.HEADER_BYTES + memory.LONG_TEXT) // 8
"""The most that Python's estimate can be for one byte of native memory: that of a list full of one short text."""
_SLOWEST_DECISION: Final = 100
"""In milliseconds. Python takes far longer over the same work, so it is left to say whether that passes the limit."""


@replaces(time.thread_time)
def clock() -> int:
    if read(STOPPED):
        hand_over()
    return read(CLOCK)


@replaces(meter.deadline)
def deadline() -> int:
    return clock() + _SLOWEST_DECISION


@replaces(meter.is_late)
def is_late(budget: Meter) -> bool:
    """Only Python's clock can make this a rule error."""
    if clock() > budget.deadline:
        hand_over()
    return False


@replaces(recursion.allow_depth)
def allow_depth(calls: int) -> None:
    """A full stack hands the job over."""


@replaces(memory.check_memory)
def check_memory(state: State) -> None:
    """Hands the game over if it comes anywhere near the limit, so that only Python ever has to measure exactly.

    Local variables cannot be seen from here, so all that this step has allocated counts in their place.
    """
    limit, size = limits.MEGABYTES << 20, _MOST_FOR_A_BYTE * (read(SEALED) - read(COPIED) + top() - read(LIVE))
    if size > limit // 2:
        size = _most_held(state)
        for place in range(read(STEP_START) >> 3, top() >> 3):
            size += _most_for(value_of(read(place << 3)))
    if size > limit // 2:
        hand_over()
    state.until_measuring = (limit - size) // 2 // limits.BYTES_A_STEP


def _most_for(item: object) -> int:
    """What Python may count for one item of a list, without what that refers to. A list's header is two items."""
    return memory.ITEM_BYTES + (memory.HEADER_BYTES + min(len(item), memory.LONG_TEXT) if isinstance(item, str) else 0)


def _most_held(state: State) -> int:
    waiting: list[object] = [state.values, state.grants, state.expiring, state.frame, state.stack, state.moves]
    waiting += (state.snapshots, state.contents, state.destroyed, state.reusable)
    size, seen = 0, {address_of(None)}
    while waiting:
        value = waiting.pop()
        size += _most_for(value)
        if word_of(value) > LAST_TAGGED or address_of(value) < read(COPIED) or address_of(value) in seen:
            continue
        seen.add(address_of(value))
        size += 2 * memory.HEADER_BYTES
        if type(value) is str:
            size += 4 * len(value)
        elif isinstance(value, tuple | list):
            waiting += [item_at(block(value), place) for place in range(length(value))]
        else:
            waiting += [word_at(value, place) for place in range(words_in(value))]
    return size


@replaces(results.sealed)
def sealed(numbers: list[int]) -> tuple[int, ...]:
    """Puts them outside the heap while there is room, so that the collector never goes through them again."""
    size = HEADER + (len(numbers) << 3)
    if read(SEALED) + size > read(HEAP):
        return tuple(numbers)
    made = placed(tuple, read(SEALED))
    write(SEALED, read(SEALED) + size)
    set_length(made, len(numbers))
    set_block(made, made)
    copy_items(made, 0, block(numbers), 0, len(numbers))
    return cast(tuple[int, ...], made)


@replaces(store.load)
@instruction("{1} i64.const 3 i64.shl i64.load $store")
def load(_: store.Store, at: int) -> int:
    raise NotImplementedError


@replaces(store.save)
@instruction(f"{{1}} i64.const 3 i64.shl {{2}} i64.store $store i64.const {NONE}")
def save(_: store.Store, at: int, number: int) -> None:
    raise NotImplementedError


@replaces(references.class_of)
def class_of(record: Shared) -> object:
    return word_of(record) >> CLASS_SHIFT


@replaces(references.fields_of)
def fields_of(record: Shared) -> list[object]:
    """The order may differ from Python's."""
    return [word_at(record, place) for place in range(words_in(record))]


@replaces(chance.outcomes_of_a_draw)
def outcomes_of_a_draw(things: list[Thing], start: int, count: int) -> Sequence[Value]:
    return things[start : start + count]


@replaces(sorting.places_in_order)
def places_in_order(keys: Sequence[Value]) -> list[int]:
    """Any sort compares the keys that end up side by side, so it meets a `none` exactly when Python's does."""
    places: list[object] = list(range(len(keys)))
    sort_by(places, list(keys))
    return cast(list[int], places)
