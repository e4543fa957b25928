"""The built-in functions that count, add up or test a whole list."""

from collections.abc import Sequence

from .. import limits
from ..errors import present, too_long, within_64_bits
from ..lists import scanned
from ..meter import charge
from ..model import State, Value
from ..values import Roll, combine
from .declaring import Gives, Order, Takes, built_in, for_rolls


@built_in("count(list)", Takes.LIST, gives=Gives.NUMBER, order=Order.IGNORED)
def count(items: Sequence[Value]) -> int:
    """How many items there are."""
    if isinstance(items, range):
        return within_64_bits(abs(items[-1] - items[0]) + 1) if items else 0
    return len(items)


@built_in("empty(list)", Takes.LIST, gives=Gives.FLAG, order=Order.IGNORED)
def empty(items: Sequence[Value] | None) -> bool:
    """Whether there are no items."""
    return not items


@built_in("sum(numbers)", Takes.AMOUNTS, gives=Gives.TOTAL, order=Order.IGNORED)
def total(state: State, items: Sequence[int | None]) -> int:
    """The total of numbers, of rolls, or of tables of numbers."""
    if isinstance(items, range):
        return within_64_bits((items[0] + items[-1]) * count(items) // 2) if items else 0
    found = 0
    for item in scanned(state, items):
        found += present(item)
    return within_64_bits(found)


@for_rolls("sum")
def total_roll(state: State, items: Sequence[Roll | None]) -> Roll:
    rolls = [present(roll) for roll in scanned(state, items)]
    size = sum(len(roll.faces) for roll in rolls)
    if size > limits.ITEMS:
        too_long()
    charge(state, size)
    result = combine(tuple([shown for roll in rolls for shown in roll.faces]))
    for amount in result.amounts.values():
        within_64_bits(amount)
    return result


@built_in("any(flags)", Takes.FLAGS, gives=Gives.FLAG, order=Order.IGNORED)
def any_true(state: State, items: Sequence[bool | None]) -> bool:
    """Whether at least one is true."""
    return any(scanned(state, items))


@built_in("all(flags)", Takes.FLAGS, gives=Gives.FLAG, order=Order.IGNORED)
def all_true(state: State, items: Sequence[bool | None]) -> bool:
    """Whether every one is true, as it is in an empty list."""
    return all(scanned(state, items))


@built_in("abs(number)", Takes.NUMBER, gives=Gives.NUMBER)
def absolute(number: int) -> int:
    """The number without its sign."""
    return within_64_bits(abs(number))
