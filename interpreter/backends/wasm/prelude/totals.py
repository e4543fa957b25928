"""Python's functions that go through a whole sequence."""

from collections.abc import Iterable, Sequence

from .comparing import less
from .declaring import replaces
from .memory import (
    hand_over,
)
from .sequences import Item, nth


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
