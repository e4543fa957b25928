"""The arithmetic in which WebAssembly differs from Python."""

from ....runtime import generator
from ....runtime.generator import Bits
from ....runtime.subset import inlined
from ..words import ADDRESS_MASK
from .declaring import replaces
from .memory import hand_over, shifted_down, truncated, word_of

_PLACES = 20
"""The bits of an enum value's word that hold its place."""


@inlined
def quotient(dividend: int, divisor: int) -> int:
    """Rounds down."""
    found = truncated(dividend, divisor)
    return found - 1 if (dividend ^ divisor) < 0 and found * divisor != dividend else found


@inlined
def remainder(dividend: int, divisor: int) -> int:
    return dividend - quotient(dividend, divisor) * divisor


@inlined
def shifted_up(number: int, places: int) -> int:
    if places > 61 or shifted_down((number ^ number >> 63), 62 - places):
        hand_over()
    return number << places


@replaces(abs)
def absolute(number: int) -> int:
    return 0 - number if number < 0 else number


@replaces(int)
@inlined
def number_of(value: object) -> int:
    """A flag is 0 or 1, and an enum value is its place. `None` stays as it is."""
    return word_of(value) if type(value) is int else _converted(value)


def _converted(value: object) -> int:
    if isinstance(value, bool):
        return word_of(value) & 1
    if value is None:
        return word_of(value)
    if not isinstance(value, int):
        hand_over()
    return word_of(value) >> 32 & (1 << _PLACES) - 1


@replaces(generator.scaled)
@inlined
def scaled(luck: Bits, count: int) -> int:
    """The top half of a 128-bit product, from the products of 32-bit halves."""
    high, low = luck >> 32, luck & ADDRESS_MASK
    if count <= ADDRESS_MASK:
        return shifted_down(high * count + shifted_down(low * count, 32), 32)
    return _scaled_far(high, low, count)


def _scaled_far(high: int, low: int, count: int) -> int:
    middle = high * (count & ADDRESS_MASK) + shifted_down(low * (count & ADDRESS_MASK), 32)
    carried = low * (count >> 32) + (middle & ADDRESS_MASK)
    return high * (count >> 32) + shifted_down(middle, 32) + shifted_down(carried, 32)
