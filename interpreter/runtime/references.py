"""Finds the things that frames and values refer to.

A chain of frames can be deeper than Python's recursion limit, so each walk uses an explicit work list.
"""

from collections.abc import Sequence

from .model import Cell, FixedValue, Shared, State, Thing, Zone
from .subset import python_only


def fields_of(record: Shared) -> list[object]:
    """The values of a record's fields, in the order that its constructor takes them."""
    return [getattr(record, name) for name in getattr(record, "__match_args__", ())]


@python_only
def class_of(record: Shared) -> object:
    """A key that is the same for the records of one class."""
    return type(record)


def parts_of(value: object) -> Sequence[object] | None:
    """The items of a list or the fields of a shared record. Anything else has no parts."""
    if isinstance(value, tuple | list):
        return value
    return fields_of(value) if isinstance(value, Shared) else None


def things_among(roots: Sequence[object]) -> set[Thing]:
    """The things that these values hold, in lists and records however deep."""
    found: set[Thing] = set()
    visited: set[int] = set()
    waiting = list(roots)
    while waiting:
        item = waiting.pop()
        if isinstance(item, Thing):
            found.add(item)
        elif id(item) not in visited and (parts := parts_of(item)):
            visited.add(id(item))
            waiting += parts
    return found


def reachable(state: State) -> set[Thing]:
    """The created things that are in a zone or that the rules could still name. It may include a few others."""
    return referred_to([state, state.frame, state.stack, state.moves, state.script])


def _is_not_printed(thing: Thing) -> bool:
    return thing.card is None or not thing.origin


def referred_to(roots: Sequence[object]) -> set[Thing]:
    """The created things that these values refer to, directly or indirectly."""
    found: set[Thing] = set()
    visited: set[int] = set()
    waiting = list(roots)
    while waiting:
        item = waiting.pop()
        if isinstance(item, Thing):
            # A deck's cards are printed before anything is created, so their fields cannot refer to created things.
            if _is_not_printed(item) and item not in found:
                found.add(item)
                waiting += [first.value for first in item.given.values() if isinstance(first, FixedValue)]
                waiting += [item.printed, item.first_tracks]
        elif isinstance(item, Zone):
            waiting.append(item.holder)
        elif isinstance(item, Cell):
            waiting.append(item.zone)
        elif isinstance(item, State):
            waiting += [value for value in item.values if not (value is None or isinstance(value, int | str))]
            waiting += [thing for things in item.contents for thing in things if _is_not_printed(thing)]
            for held in item.players, item.grants, item.expiring, item.snapshots, item.rules, item.actions:
                waiting += [each for each in held if each]
        elif id(item) not in visited and (parts := parts_of(item)):
            visited.add(id(item))
            waiting += parts
    return found
