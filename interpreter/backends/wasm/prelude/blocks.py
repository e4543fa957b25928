"""Making blocks, which are the tuples that hold every sequence's items, and copying between them."""

from typing import Final

from ....runtime.subset import inlined
from ..words import HEADER, WORD
from .memory import (
    END,
    address_of,
    clear_eight,
    copy_bytes,
    copy_eight,
    copy_up_to_eight,
    hand_over,
    placed,
    set_block,
    set_length,
    set_top,
    top,
)

_FIRST_ROOM: Final = 8
_LONG: Final = 96
"""The processor's own copying takes longer to start, and is quicker for more items than this."""


@inlined
def new_block(like: object, count: int) -> object:
    """A tuple or a text, all of whose items must be set before the step ends."""
    if count > END // WORD:
        hand_over()
    return short_block(like, count)


@inlined
def short_block(like: object, count: int) -> object:
    """The same, for a length that is known not to be vast."""
    made = placed(like, top())
    set_top(top() + HEADER + (count << 3))
    set_length(made, count)
    set_block(made, made)
    return made


@inlined
def first_block() -> object:
    room = short_block(tuple, _FIRST_ROOM)
    clear_eight(item_address(room, 0))
    return room


@inlined
def larger_block(old: object, used: int, least: int) -> object:
    """The spare room is cleared, since the collector goes through it."""
    room = new_block(tuple, max(least, 4 * used if 0 < used < 64 else max(2 * used, _FIRST_ROOM)))
    if used:
        fill_block(room, 0, old, 0, used)
    address = item_address(room, used)
    while address < top():
        clear_eight(address)
        address += 8 * WORD
    return room


@inlined
def copied(like: object, source: object, first: int, count: int) -> object:
    made = short_block(like, count)
    fill_block(made, 0, source, first, count)
    return made


@inlined
def item_address(room: object, place: int) -> int:
    return address_of(room) + HEADER + (place << 3)


@inlined
def copy_items(target: object, start: int, source: object, first: int, count: int) -> None:
    """From one block to another, or to an earlier place in the same."""
    into, out_of = item_address(target, start), item_address(source, first)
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
def fill_block(made: object, start: int, source: object, first: int, count: int) -> None:
    """Like `copy_items`, for the newest object, and for its items in order."""
    copy_to_top(item_address(made, start), item_address(source, first), count)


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
