"""The limit on one game's memory.

A game is measured as a garbage collector would trace it, from its state and from the local variables of the code that
is working on it. Sizes are fixed estimates, so the result depends neither on the machine nor on other games. A step can
take only so much memory, so each measurement says how many steps may pass before the next, and most games end before
their first.
"""

import sys
from traceback import walk_stack
from typing import NamedTuple

from . import limits
from .errors import out_of_memory
from .model import Shared, State, Thing, ThingLink
from .references import fields_of
from .secret_text import SecretText
from .sites import is_generated
from .values import Roll

ITEM_BYTES = 32
"""The estimate for one item of a list, which includes room for a number."""
HEADER_BYTES = 48
"""What a list, a text or a roll takes even when it is empty."""
LONG_TEXT = 256
"""Shorter texts are counted each time that they are met, which is quicker than noting which are shared."""
_ITEMS_A_STEP = 16
"""Measurements are spaced so that they go through no more than this many items for each step of play."""


class _Measurement(NamedTuple):
    size: int
    """In bytes."""
    items: int
    """The list items that were gone through, which is what the measuring cost."""


def check_memory(state: State) -> None:
    limit = limits.MEGABYTES << 20
    size, items = _measure([state, *_local_values(state)])
    if size > limit:
        raise out_of_memory()
    state.until_measuring = max(max(limit - size, limit // 8) // limits.BYTES_A_STEP, items // _ITEMS_A_STEP)


def _local_values(state: State) -> list[object]:
    """The local variables of the code that is working on this game, such as a list that is being built."""
    found: list[object] = []
    for frame, _ in walk_stack(sys._getframe(2)):
        is_ours = is_generated(frame) or frame.f_globals.get("__package__") == __package__
        if is_ours and frame.f_locals.get("state") is state:
            found += frame.f_locals.values()
    return found


def _measure(waiting: list[object]) -> _Measurement:
    """Measures these values and all that they refer to."""
    size = items = 0
    counted: dict[int, object] = {}  # it holds each value, so that no other can take its id
    while waiting:
        value = waiting.pop()
        if id(value) in counted:
            continue
        counted[id(value)] = value
        if isinstance(value, str):
            size += HEADER_BYTES + len(value) * (1 if value.isascii() else 4)
            waiting += [value.parts] if isinstance(value, SecretText) else []
        elif isinstance(value, tuple | list | dict):
            parts = [*value, *value.values()] if isinstance(value, dict) else value
            size += HEADER_BYTES + ITEM_BYTES * len(parts)
            items += len(parts)
            sorts = set(map(type, parts))
            if sorts == {str} and max(map(len, parts)) < LONG_TEXT and all(map(str.isascii, parts)):
                size += HEADER_BYTES * len(parts) + sum(map(len, parts))
            elif holders := {sort for sort in sorts if issubclass(sort, str | tuple | list | Roll | Shared | State)}:
                waiting += [part for part in parts if type(part) in holders]
        elif isinstance(value, Roll):
            size += HEADER_BYTES + ITEM_BYTES * (len(value.faces) + len(value.amounts))
        elif isinstance(value, Shared):
            waiting.append(fields_of(value))
        elif isinstance(value, State):
            waiting += [value.values, value.grants, value.expiring, value.snapshots, value.frame, value.stack]
            waiting += [value.moves, _held_by_created_things(value)]
    return _Measurement(size, items)


def _held_by_created_things(state: State) -> list[object]:
    things: list[Thing] = [thing for things in state.contents for thing in things if thing.card is None]
    link: ThingLink | None
    for link in state.destroyed, *state.reusable.values():
        while link is not None:
            things.append(link.thing)
            link = link.rest
    held: list[object] = [thing.name for thing in things]
    held += [value for thing in things for value in thing.printed]
    held += [value for thing in things for value in thing.first_tracks]
    return held
