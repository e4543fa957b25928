"""The built-in functions that compare items. Comparing `none` with anything is a rule error."""

from collections.abc import Callable, Sequence
from functools import cmp_to_key
from typing import cast

from ..errors import UnlocatedError
from ..lists import Item, compare, is_range, scanned
from ..model import State, Value
from ..subset import specialised
from .declaring import Gives, Order, Takes, built_in


@built_in("min(numbers)", Takes.ORDERED, gives=Gives.ITEM, order=Order.IGNORED)
@specialised
def least(state: State, items: Sequence[Item]) -> Item:
    """The least item. Of an empty list it is a rule error."""
    return _extreme(_candidates(state, items, "least"), -1)


@built_in("max(numbers)", Takes.ORDERED, gives=Gives.ITEM, order=Order.IGNORED)
@specialised
def greatest(state: State, items: Sequence[Item]) -> Item:
    """The greatest item. Of an empty list it is a rule error."""
    return _extreme(_candidates(state, items, "greatest"), 1)


@built_in("sorted(x for x in list by key)", Takes.KEYED, gives=Gives.ITEMS, order=Order.SORTED)
def in_key_order(state: State, items: Sequence[Item], keys: Sequence[Value]) -> Sequence[Item]:
    """The items from the least key up. Ties keep their order."""
    return tuple([items[place] for place in places_in_order(scanned(state, keys))])


def places_in_order(keys: Sequence[Value]) -> list[int]:
    places = list(range(len(keys)))
    if _holds_none(keys):
        by_key = cmp_to_key(compare)
        places.sort(key=lambda place: by_key(keys[place]))
    else:
        places.sort(key=cast(Callable[[int], int], keys.__getitem__))  # Python orders all other keys as we do
    return places


@built_in("highest(x for x in list by key)", Takes.KEYED, gives=Gives.ITEMS, order=Order.SORTED)
@specialised
def highest(state: State, items: Sequence[Item], keys: Sequence[Value]) -> Sequence[Item]:
    """A list of every item that ties for the greatest key."""
    return _tied(items, scanned(state, keys), 1)


@built_in("lowest(x for x in list by key)", Takes.KEYED, gives=Gives.ITEMS, order=Order.SORTED)
@specialised
def lowest(state: State, items: Sequence[Item], keys: Sequence[Value]) -> Sequence[Item]:
    """A list of every item that ties for the least key."""
    return _tied(items, scanned(state, keys), -1)


@specialised
def _candidates(state: State, items: Sequence[Item], wanted: str) -> Sequence[Item]:
    if not items:
        raise UnlocatedError(f"an empty list has no {wanted} item", "Test 'empty(…)' first.")
    return (items[0], items[-1]) if is_range(items) else scanned(state, items)


@specialised
def _extreme(items: Sequence[Item], sign: int) -> Item:
    best = items[0]
    for place in range(1, len(items)):
        order = compare(items[place], best)
        if order > 0 if sign > 0 else order < 0:
            best = items[place]
    return best


@specialised
def _tied(items: Sequence[Item], keys: Sequence[Value], sign: int) -> Sequence[Item]:
    if not keys:
        return ()
    best = _extreme(keys, sign)
    return tuple([item for item, key in zip(items, keys, strict=True) if key == best])


def _holds_none(keys: Sequence[Value]) -> bool:
    return None in keys or any(_holds_none(key) for key in keys if type(key) is tuple)
