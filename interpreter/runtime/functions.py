"""The built-in functions on lists and rolls. A list is a tuple or a range; a zone's own list is only ever read."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Any

from . import limits
from .errors import Fault, charge, overflow, too_long
from .state import State
from .texts import Told
from .things import Thing, Zone
from .values import Roll, Word, combine, face
from .zones import decided, undecided_things

FEW = 8
"""So many items cost no steps, and lowered code deals with them in place."""


def whole(state: State, items: Sequence[Any]) -> Sequence[Any]:
    """The items, about to be gone through one by one."""
    if len(items) > FEW:
        if len(items) > limits.ITEMS:
            too_long()
        charge(state, len(items) >> 2)
    return items


def bulk(value: Any, most: int) -> int:
    """Its items, with those of the lists inside it, counted until they pass `most`. 64 characters count as one."""
    if isinstance(value, str):
        return 1 + (len(value) >> 6)
    if isinstance(value, Roll):
        return len(value.faces) or 1
    if not (isinstance(value, tuple | list) and value):
        return 1
    sorts = {*map(type, value)}
    if sorts <= {str, Told}:
        return len(value) + (sum(map(len, value)) >> 6)
    if sorts.isdisjoint((tuple, str, Told, Roll)):
        return len(value)
    found = 0
    for inner in value:
        found += bulk(inner, most - found)
        if found > most:
            break
    return found


def nested(state: State, items: Sequence[Any]) -> Sequence[Any]:
    """A new list of lists or texts. They are shared, so it is cheap to make one that takes for ever to compare."""
    found = bulk(items, limits.ITEMS)
    if found > limits.ITEMS:
        too_long()
    charge(state, found >> 4)
    return items


def count(items: Sequence[Any]) -> int:
    return within(max(0, items.stop - items.start)) if isinstance(items, range) and items.step == 1 else len(items)


def within(number: int) -> int:
    return number if limits.SMALLEST <= number <= limits.LARGEST else overflow()


def total(state: State, items: Sequence[int]) -> int:
    if isinstance(items, range):
        return within((items[0] + items[-1]) * count(items) // 2) if items else 0
    return within(sum(whole(state, items)))


def total_roll(state: State, rolls: Sequence[Roll]) -> Roll:
    size = sum(len(roll.faces) for roll in whole(state, rolls))
    if size > limits.ITEMS:
        too_long()
    charge(state, size)
    result = combine(tuple([shown for roll in rolls for shown in roll.faces]))
    for amount in result.amounts.values():
        within(amount)
    return result


def make_face(symbol: Word, amount: int) -> Roll:
    return face([(symbol, amount)])


def extreme(state: State, items: Sequence[Any], greatest: bool) -> Any:
    if not items:
        raise Fault(f"an empty list has no {'greatest' if greatest else 'least'} item", "Test 'empty(…)' first.")
    ends = (items[0], items[-1]) if isinstance(items, range) else whole(state, items)
    return max(ends) if greatest else min(ends)


def ordered(state: State, keyed: Sequence[tuple[Any, Any]]) -> tuple[Any, ...]:
    return tuple([item for _, item in sorted(whole(state, keyed), key=itemgetter(0))])


def tied(keyed: Sequence[tuple[Any, Any]], greatest: bool) -> tuple[Any, ...]:
    if not keyed:
        return ()
    best = (max if greatest else min)([key for key, _ in keyed])
    return tuple([item for key, item in keyed if key == best])


def self_keyed(state: State, items: Sequence[Any]) -> list[tuple[Any, Any]]:
    return [(item, item) for item in whole(state, items)]


def item(state: State, items: Any, place: int, decides: bool = False) -> Any:
    """The item at a position from 1. Unless it `decides`, a place that a shuffle left open is a rule error."""
    if place < 1:
        return None
    found = (decided(state, items, place - 1, 1, decides) if type(items) is Zone else items)[place - 1 : place]
    return found[0] if found else None


def last(state: State, items: Any, decides: bool = False) -> Any:
    found = decided(state, items, -1, 1, decides) if type(items) is Zone else items
    return found[-1] if found else None


def take(state: State, items: Any, number: int, decides: bool = False) -> Sequence[Any]:
    found = (decided(state, items, 0, number, decides) if type(items) is Zone else items)[: max(0, number)]
    return found if isinstance(found, range) else tuple(whole(state, found))


def skip(state: State, items: Any, number: int, decides: bool = False) -> Sequence[Any]:
    found = (decided(state, items, 0, number, decides) if type(items) is Zone else items)[max(0, number) :]
    return found if isinstance(found, range) else tuple(whole(state, found))


def position(state: State, items: Any, wanted: Any, decides: bool = False) -> int:
    listed = state.contents[items.index] if type(items) is Zone else items
    if not contains(state, listed, wanted):
        return 0
    place: int = listed.index(wanted)
    if type(items) is Zone and wanted in undecided_things(state, items):
        place = decided(state, items, 0, len(listed), decides).index(wanted)
    return place + 1


def contains(state: State, items: Sequence[Any], wanted: Any) -> bool:
    if isinstance(items, range):
        return wanted is not None and int(wanted) in items
    return wanted in whole(state, items)


def backwards(state: State, items: Sequence[Any]) -> Sequence[Any]:
    return items[::-1] if isinstance(items, range) else tuple(whole(state, items)[::-1])


def named(state: State, things: Sequence[Thing], name: str) -> Thing | None:
    return next((thing for thing in whole(state, things) if thing.name == name), None)


def distinct(state: State, items: Sequence[Any]) -> tuple[Any, ...]:
    return tuple(dict.fromkeys(whole(state, items)))


def listed_out(state: State, items: Sequence[Any] | None) -> tuple[Any, ...] | None:
    """A list in the one form that compares item by item."""
    return None if items is None else tuple(whole(state, items))


def concatenate(state: State, left: Sequence[Any], right: Sequence[Any]) -> tuple[Any, ...]:
    size = len(left) + len(right)
    if size >> 6:
        if size > limits.ITEMS:
            too_long()
        charge(state, size >> 6)
    return (*left, *right)


def without(state: State, items: Sequence[Any], unwanted: Sequence[Any]) -> tuple[Any, ...]:
    """Each unwanted item takes out the first that is equal to it."""
    owed: dict[Any, int] = {}
    for candidate in whole(state, unwanted):
        owed[candidate] = owed.get(candidate, 0) + 1
    charge(state, len(whole(state, items)))
    kept = []
    for candidate in items:
        if owed.get(candidate):
            owed[candidate] -= 1
        else:
            kept.append(candidate)
    return tuple(kept)


def holder(state: State, thing: Thing) -> Thing | None:
    zone: Zone | None = state.values[thing.at]
    return zone.holder if zone else None
