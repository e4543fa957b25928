"""Runs a job, and frees memory between its steps.

No local variable refers to anything then, so the only roots are the job's own objects and a few of its start's.
Cheney's algorithm copies all that they reach into one block. Each word says what it is, so both the roots and the
copies are simply scanned from end to end.
"""

from typing import Final, cast

from ....runtime.bulk.job import Job
from ....runtime.subset import inlined
from ..words import ADDRESS_MASK, LAST_TAGGED, WORD
from .blocks import copy_to_top
from .memory import (
    AGE,
    END,
    FAULTED,
    FULL,
    HEAP,
    LIVE,
    ROOTS,
    STEP_START,
    STOPPED,
    hand_over,
    length,
    read,
    set_top,
    top,
    value_of,
    words_in,
    write,
)

_NURSERY: Final = 256 << 10
"""The least that is allocated between two collections. It is small enough to stay in the processor's cache."""
_GROWTH: Final = 20
"""And at least this many times what a collection has to go through, so that collecting is a fixed share of the work."""
_MARGIN: Final = 8 * WORD
"""What `copy_to_top` may read or write past an object."""
_MOVED: Final = LAST_TAGGED >> 32
"""The top half of the word that replaces a copied object's first. It is the tag of no class."""


def run(job: Job) -> None:
    """After a rule error the host may call it again, with the memory as it was left."""
    if read(FAULTED):
        write(FAULTED, 0)
        if not job.recover():
            hand_over()
    full = read(FULL) or top() + _NURSERY
    write(FULL, full)
    while job.step():
        if top() > full:
            scanned = _collect()
            full = top() + _NURSERY + min(_GROWTH * scanned, END // 8)
            write(FULL, full)
        if read(STOPPED):
            hand_over()
        write(STEP_START, top())


def _collect() -> int:
    """Gives the number of bytes that it went through."""
    first, used = read(LIVE), top() - read(LIVE)
    start = read(HEAP) if first - read(HEAP) >= used + _MARGIN else top()
    if max(start, first) + used + _MARGIN > END:
        hand_over()  # before anything moves, so that the results can still be read
    set_top(start)
    roots = 0
    for begins, ends in cast(tuple[tuple[int, int], ...], value_of(read(ROOTS))):
        roots += ends - begins
        for place in range(begins >> 3, ends >> 3):
            _forward(place << 3, first, used)
    scanned = start
    while scanned < top():
        _forward(scanned, first, used)
        scanned += WORD
    write(LIVE, start)
    write(AGE, read(AGE) + 1)
    return roots + top() - start


@inlined
def _forward(holder: int, first: int, used: int) -> None:
    word = read(holder)
    if word <= LAST_TAGGED and first <= word & ADDRESS_MASK < first + used:
        write(holder, word & ~ADDRESS_MASK | _new_address(word))


def _new_address(word: int) -> int:
    old, new = word & ADDRESS_MASK, top()
    if read(old) >> 32 == _MOVED:
        return read(old) & ADDRESS_MASK
    count = words_in(value_of(word)) or length(value_of(word)) + 2
    copy_to_top(new, old, count)
    set_top(new + (count << 3))
    write(old, _MOVED << 32 | new)
    return new
