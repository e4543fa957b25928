"""The operators on lists. A list is a tuple or a range, and a zone's own list is only ever read."""

from collections.abc import Sequence
from typing import TypeVar

from . import limits
from .errors import length, none_error, too_long
from .meter import charge
from .model import State, Value
from .secret_text import SecretText
from .values import Roll

Item = TypeVar("Item", bound=Value)

_FREE_ITEMS = 8
"""Going through so few items costs no steps."""


def scanned(state: State, items: Sequence[Item]) -> Sequence[Item]:
    """The items, once the work of going through them all has been charged."""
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
    """It works for a range that is too long to have a length."""
    return bool(items[index : index + 1])


def frozen(state: State, items: Sequence[Item]) -> Sequence[Item]:
    """A copy that later moves do not change."""
    return tuple(scanned(state, items))


def finished(items: list[Item]) -> Sequence[Item]:
    """A list that has been built, and paid for item by item."""
    return tuple(items)


def written_out(state: State, items: Sequence[Item] | None) -> Sequence[Item] | None:
    """A list in the one form that compares item by item, since a range never equals a tuple."""
    return None if items is None else tuple(scanned(state, items))


def contains(state: State, items: Sequence[Value], wanted: Value) -> bool:
    if isinstance(items, range):
        return isinstance(wanted, int) and int(wanted) in items
    return wanted in (items if len(items) <= _FREE_ITEMS else scanned(state, items))


def concatenate(state: State, left: Sequence[Item], right: Sequence[Item]) -> Sequence[Item]:
    size = length(left) + length(right)
    if size > limits.ITEMS:
        too_long()
    charge(state, size >> 6)
    return (*left, *right)


def without(state: State, items: Sequence[Item], unwanted: Sequence[Value]) -> Sequence[Item]:
    """Each unwanted item takes out the first that is equal to it."""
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


def compare(left: Value, right: Value) -> int:
    """Less than 0 if `left` comes first, and 0 if they are equal. Lists go by the first items that differ."""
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
    """Its items, with those of the lists inside it, counted until they pass `most`. 64 characters count as one."""
    if isinstance(value, str):
        return 1 + (len(value) >> 6)
    if isinstance(value, Roll):
        return len(value.faces) or 1
    if not (isinstance(value, tuple | list) and value):
        return 1
    sorts = {*map(type, value)}
    if sorts <= {str, SecretText}:
        return len(value) + (sum(map(len, value)) >> 6)
    if sorts.isdisjoint((tuple, str, SecretText, Roll)):
        return len(value)
    found = 0
    for inner in value:
        found += deep_size(inner, most - found)
        if found > most:
            break
    return found


def weighed(state: State, items: Sequence[Item]) -> Sequence[Item]:
    """Charges for a new list of lists or texts, since sharing makes it cheap to build one that is slow to compare."""
    size = deep_size(items, limits.ITEMS)
    if size > limits.ITEMS:
        too_long()
    charge(state, size >> 4)
    return items
