"""Stands in for the few functions of the runtime that lean on Python itself."""

import time
from collections.abc import Sequence
from typing import Final, cast

from ....runtime import chance, limits, memory, references
from ....runtime.built_ins import sorting
from ....runtime.model import Shared, State, Thing, Value
from ..words import LAST_TAGGED
from .declaring import replaces
from .memory import (
    CLOCK,
    ROOTS,
    STEP_START,
    STOPPED,
    address_of,
    block,
    hand_over,
    item_at,
    length,
    placed,
    read,
    set_top,
    set_word,
    top,
    word_at,
    word_of,
    words_in,
)
from .sorting import sort_by

_ITEM_BYTES: Final = memory.HEADER_BYTES + memory.ITEM_BYTES
_MOST_FOR_A_BYTE: Final = (_ITEM_BYTES + memory.LONG_TEXT) // 8
"""The most that Python's estimate can be for one byte of native memory: that of a list full of one short text."""


@replaces(time.thread_time)
def clock() -> int:
    """The host runs this clock fast, so a decision that is slow here is handed over long before Python's limit."""
    if read(STOPPED):
        hand_over()
    return read(CLOCK)


@replaces(memory.check_memory)
def check_memory(state: State) -> None:
    """Hands the game over if it comes anywhere near the limit, so that only Python ever has to measure exactly.

    Local variables cannot be seen from here, so all that this step has allocated counts in their place.
    """
    limit, size = limits.MEGABYTES << 20, _MOST_FOR_A_BYTE * (top() - read(STEP_START))
    size += _most_held(state)
    if size > limit // 2:
        hand_over()
    state.until_measuring = (limit - size) // 2 // limits.BYTES_A_STEP


def _most_held(state: State) -> int:
    waiting: list[object] = [state.values, state.grants, state.expiring, state.frame, state.stack, state.moves]
    waiting += (state.snapshots, state.contents, state.destroyed, state.reusable)
    size, seen = 0, {address_of(None)}
    while waiting:
        value = waiting.pop()
        size += _ITEM_BYTES + (min(len(value), memory.LONG_TEXT) if isinstance(value, str) else 0)
        if word_of(value) > LAST_TAGGED or address_of(value) < read(ROOTS) or address_of(value) in seen:
            continue
        seen.add(address_of(value))
        if type(value) is str:
            size += 4 * len(value)
        elif isinstance(value, tuple | list):
            waiting += [item_at(block(value), place) for place in range(length(value))]
        else:
            waiting += [word_at(value, place) for place in range(words_in(value))]
    return size


@replaces(references.fields_of)
def fields_of(record: Shared) -> list[object]:
    """The order may differ from Python's, but it is that of `with_fields`."""
    return [word_at(record, place) for place in range(words_in(record))]


@replaces(references.with_fields)
def with_fields(like: Shared, values: Sequence[object]) -> Shared:
    made = placed(like, top())
    set_top(top() + (len(values) << 3))
    for place, value in enumerate(values):
        set_word(made, place, value)
    return cast(Shared, made)


@replaces(chance.outcomes_of_a_draw)
def outcomes_of_a_draw(things: list[Thing], start: int, count: int) -> Sequence[Value]:
    return things[start : start + count]


@replaces(sorting.places_in_order)
def places_in_order(keys: Sequence[Value]) -> list[int]:
    """Any sort compares the keys that end up side by side, so it meets a `none` exactly when Python's does."""
    places: list[object] = list(range(len(keys)))
    sort_by(places, list(keys))
    return cast(list[int], places)
