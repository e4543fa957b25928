"""Finding an item in a sequence, or among a table's keys."""

from collections.abc import Sequence

from ....runtime.subset import inlined
from .blocks import item_address
from .comparing import COMPARED_BY_VALUE, equal
from .declaring import method
from .memory import (
    block,
    first_of_eight,
    hand_over,
    item_at,
    length,
    word_at,
    word_of,
)
from .numbers import quotient, remainder
from .sequences import START, STEP, sliced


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
    place = first_of_eight(item_address(block(items), 0), wanted)
    return place if place < length(items) else -1


def _place_among_many(items: object, wanted: object) -> int:
    first, room = 0, block(items)
    while first < length(items):
        place = first_of_eight(item_address(room, first), wanted)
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
    distance, step = int(wanted) - word_of(word_at(numbers, START)), word_of(word_at(numbers, STEP))
    place = quotient(distance, step)
    return place if 0 <= place < len(numbers) and not remainder(distance, step) else -1


@method("index", list, tuple, range)
@inlined
def index(items: Sequence[object], wanted: object, first: int = 0) -> int:
    place = place_of(items, wanted) if first == 0 else place_of(sliced(items, first, None), wanted)
    if place < 0:
        hand_over()
    return first + place
