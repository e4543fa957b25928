"""Runs a job, and frees memory between its steps.

No local variable refers to anything then, so the only roots are the objects that were copied in. Cheney's algorithm
copies all that they reach into one block. Each word says what it is, so both the roots and the copies are simply
scanned from end to end.
"""

from typing import Final

from ....runtime.bulk.job import Job
from ..words import ADDRESS_MASK, HEADER, LAST_TAGGED, WORD
from .memory import (
    AGE,
    END,
    HEAP,
    LIVE,
    ROOTS,
    STEP_START,
    STOPPED,
    clear_bytes,
    hand_over,
    length,
    read,
    set_top,
    top,
    value_of,
    words_in,
    write,
)
from .sequences import copy_items

_NURSERY: Final = 128 << 10
"""The least that is allocated between two collections. It is small enough to stay in the processor's cache."""
_GROWTH: Final = 4
"""And at least this many times what a collection has to go through, so that collecting is a fixed share of the work."""
_MOVED: Final = LAST_TAGGED >> 32
"""The top half of the word that replaces a copied object's first. It is the tag of no class."""


def run(job: Job) -> None:
    full = _next_collection()
    while job.step():
        if top() > full:
            _collect()
            full = _next_collection()
        if read(STOPPED):
            hand_over()
        write(STEP_START, top())


def _next_collection() -> int:
    kept = read(HEAP) - read(ROOTS) + top() - read(LIVE)
    return top() + _NURSERY + min(_GROWTH * kept, END // 8)


def _collect() -> None:
    first, used = read(LIVE), top() - read(LIVE)
    start = read(HEAP) if first - read(HEAP) >= used else top()
    if start + used > END:
        hand_over()  # before anything moves, so that the results can still be read
    set_top(start)
    for place in range(read(ROOTS) >> 3, read(HEAP) >> 3):
        _forward(place << 3, first, used)
    scanned = start
    while scanned < top():
        _forward(scanned, first, used)
        scanned += WORD
    clear_bytes(first, used)
    write(LIVE, start)
    write(AGE, read(AGE) + 1)


def _forward(holder: int, first: int, used: int) -> None:
    word = read(holder)
    if word <= LAST_TAGGED and first <= word & ADDRESS_MASK < first + used:
        write(holder, word & ~ADDRESS_MASK | _new_address(word))


def _new_address(word: int) -> int:
    old, new = word & ADDRESS_MASK, top()
    if read(old) >> 32 == _MOVED:
        return read(old) & ADDRESS_MASK
    count = words_in(value_of(word)) or length(value_of(word)) + 2
    copy_items(value_of(new - HEADER), 0, value_of(old - HEADER), 0, count)
    set_top(new + (count << 3))
    write(old, _MOVED << 32 | new)
    return new
