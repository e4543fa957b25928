"""The axis of a chart, which runs between round numbers."""

from collections.abc import Callable, Iterable
from itertools import count
from math import ceil, floor
from typing import NamedTuple

MOST_STEPS = 5


class Tick(NamedTuple):
    place: float
    label: str


class Scale(NamedTuple):
    low: float
    high: float
    ticks: list[Tick]

    def place(self, value: float) -> float:
        """As a percentage of the axis."""
        return round(100 * (value - self.low) / (self.high - self.low), 2)


def share_scale(shares: Iterable[float], signed: bool = False) -> Scale:
    """Covers these fractions and zero. If it is `signed`, its ticks are differences in percentage points."""
    points = [0.0, *(round(100 * share, 6) for share in shares)]
    least, most = min(points), max(points)
    step = round_step(lambda step: ceil(most / step) - floor(least / step) <= MOST_STEPS)
    first = floor(least / step)
    values = [step * number for number in range(first, max(first + 1, ceil(most / step)) + 1)]
    bare = Scale(values[0] / 100, values[-1] / 100, [])
    labels = [(f"{value:+}" if value else "0") if signed else f"{value}%" for value in values]
    return bare._replace(ticks=[Tick(bare.place(v / 100), label) for v, label in zip(values, labels, strict=True)])


def round_step(is_enough: Callable[[int], bool]) -> int:
    """The least of 1, 2, 5, 10, 20 and so on that is enough."""
    return next(filter(is_enough, (int(digit * 10**power) for power in count() for digit in (1, 2, 5))))
