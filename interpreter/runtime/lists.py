"""The operators on lists. A rulebook's list is a tuple or a range. A zone's own list is only ever read."""

from collections.abc import Sequence
from typing import TypeVar

from . import limits
from .errors import length, none_error, too_long
from .meter import charge
from .model import State, Value
from .subset import specialised
from .values import Roll

Item = TypeVar("Item", bound=Value)

_FREE_ITEMS = 8
"""Going through a list of up to this many items costs no steps."""


@specialised
def scanned(state: State, items: Sequence[Item]) -> Sequence[Item]:
    """Charges the steps for going through all the items, and returns them."""
    count = length(items) if type(items) is range else len(items)
    if count > _FREE_ITEMS:
        if count > limits.ITEMS:
            too_long()
        charge(state, count >> 2)
    return items


def numbers(low: int, high: int) -> Sequence[int]:
    """`low..high`, which takes no room however long it is."""
    return range(low, high + 1)


def is_range(items: Sequence[Value]) -> bool:
    return type(items) is range


def turns(count: int) -> Sequence[int]:
    """The turns of a `repeat` loop."""
    return range(count)


def has_index(items: Sequence[Value], index: int) -> bool:
    """Whether `index < len(items)`. Unlike `len`, it works for a range of any length."""
    return bool(items[index : index + 1])


@specialised
def frozen(state: State, items: Sequence[Item]) -> Sequence[Item]:
    """Copies a zone's list, so that the result stays the same when things move."""
    return tuple(scanned(state, items))


def finished(items: list[Item]) -> Sequence[Item]:
    """Turns a comprehension's buffer into a list. The steps were charged as the items were added."""
    return tuple(items)


def written_out(state: State, items: Sequence[Item] | None) -> Sequence[Item] | None:
    """Converts a list to a tuple before it is compared, since in Python a range never equals a tuple."""
    return None if items is None else tuple(scanned(state, items))


@specialised
def contains(state: State, items: Sequence[Value], wanted: Value) -> bool:
    if isinstance(items, range):
        return isinstance(wanted, int) and int(wanted) in items
    return wanted in items if len(items) <= _FREE_ITEMS else _scan_for(state, items, wanted)


def _scan_for(state: State, items: Sequence[Value], wanted: Value) -> bool:
    return wanted in scanned(state, items)


def concatenate(state: State, left: Sequence[Item], right: Sequence[Item]) -> Sequence[Item]:
    size = length(left) + length(right)
    if size > limits.ITEMS:
        too_long()
    charge(state, size >> 6)
    return (*left, *right)


@specialised
def without(state: State, items: Sequence[Item], unwanted: Sequence[Value]) -> Sequence[Item]:
    """Subtracts one list from another: each unwanted item removes the first item that is equal to it."""
    owed: dict[Value, int] = {}
    for item in scanned(state, unwanted):
        owed[item] = owed.get(item, 0) + 1
    charge(state, len(scanned(state, items)))
    kept = []
    for candidate in items:
        if owed.get(candidate):
            owed[candidate] -= 1
        else:
            kept.append(candidate)
    return tuple(kept)


@specialised
def compare(left: Value, right: Value) -> int:
    """Negative if `left` comes first, 0 if they are equal, and else positive. Lists are compared lexicographically."""
    if isinstance(left, int) and isinstance(right, int):
        return left - right
    if isinstance(left, str) and isinstance(right, str):
        return (left > right) - (left < right)
    if not (isinstance(left, tuple) and isinstance(right, tuple)):
        raise none_error()
    for one, other in zip(left, right, strict=False):
        if one != other:
            return compare(one, other)
    return len(left) - len(right)


def deep_size(value: Value, most: int) -> int:
    """Counts the items in a value and in the lists inside it, stopping once past `most`. 64 characters are one item."""
    if isinstance(value, str):
        return 1 + (len(value) >> 6)
    if isinstance(value, Roll):
        return len(value.faces) or 1
    if not (isinstance(value, tuple | list) and value):
        return 1
    letters = texts = 0
    for inner in value:
        if isinstance(inner, str):
            letters, texts = letters + len(inner), texts + 1
        elif isinstance(inner, tuple | Roll):
            return _nested_size(value, most)
    if texts in (0, len(value)):
        return len(value) + (letters >> 6)
    return _nested_size(value, most)


def _nested_size(value: Sequence[Value], most: int) -> int:
    found = 0
    for inner in value:
        found += deep_size(inner, most - found)
        if found > most:
            break
    return found


def weighed(state: State, items: Sequence[Item]) -> Sequence[Item]:
    """Charges for a new list of lists or texts by its deep size.

    A list that holds the same long list many times is cheap to build, but slow to compare or print.
    """
    size = deep_size(items, limits.ITEMS)
    if size > limits.ITEMS:
        too_long()
    charge(state, size >> 4)
    return items
