"""One measure in games that are paired with their pairs, and whether its change is more than luck."""

from math import gcd, sqrt
from typing import Any

from attrs import Factory, frozen

from .distributions import normal_point
from .moments import Moments
from .rare_values import FEW, beyond, doubt, unseen_amount, widened
from .statistics import Reach, chance_of_imbalance, chance_of_zero_mean, mean_interval, rests_on_few

Written = tuple[Reach | None, Reach | None]
"""The amounts that each side's rulebook has for a measure."""


@frozen
class PairedSample:
    first: Moments = Factory(Moments)
    second: Moments = Factory(Moments)
    changes: Moments = Factory(Moments)
    higher: int = 0
    lower: int = 0
    step: int = 0
    """What every change is a multiple of."""
    flags: bool = False

    @classmethod
    def of(cls, first: int, second: int, times: int = 1) -> "PairedSample":
        change = second - first
        samples = Moments.of(first, times), Moments.of(second, times), Moments.of(change, times)
        return cls(*samples, times * (change > 0), times * (change < 0), abs(change), isinstance(first, bool))

    def __add__(self, other: "PairedSample") -> "PairedSample":
        samples = self.first + other.first, self.second + other.second, self.changes + other.changes
        counts = self.higher + other.higher, self.lower + other.lower
        return PairedSample(*samples, *counts, gcd(self.step, other.step), self.flags or other.flags)


def difference(
    pairs: PairedSample, level: float, whole: int | None = None, written: Written = (None, None)
) -> dict[str, Any]:
    """A change is real if it passes both the sign-flip test and Gaffke's. `whole` is 100% if the measure is a rate."""
    changes, unit = pairs.changes, whole or 1
    reach = (-whole, whole) if whole else _reach(pairs, written)
    by_signs = chance_of_imbalance(changes.total, changes.squares, pairs.step)
    low, high = mean_interval(changes, reach, level)
    chance = max(by_signs, chance_of_zero_mean(changes, reach))
    real = chance < level and not low <= 0 <= high
    if not real:
        # The sign-flip test's own margin takes in zero if that was the test that failed.
        margin = (normal_point(level) * sqrt(changes.squares) + pairs.step) / changes.count
        low = max(reach[0], min(low, changes.mean - margin, 0))
        high = min(reach[1], max(high, changes.mean + margin, 0))
    return {
        "rate": bool(whole),
        "first": pairs.first.mean / unit,
        "second": pairs.second.mean / unit,
        "difference": changes.mean / unit,
        "interval": [low / unit, high / unit],
        "p": chance,
        "real": real,
        "higher": pairs.higher,
        "lower": pairs.lower,
        "reach": [end // unit for end in reach],
        **(doubt([], []) if whole else _doubt(pairs, written)),
    }


def _reach(pairs: PairedSample, written: Written) -> Reach:
    """How much one game is taken to be able to differ from its twin."""
    changes, sides = pairs.changes, (pairs.first, pairs.second)
    sizes = [abs(changes.least), abs(changes.most)]
    # PairedSample that seldom differ say little of how much they can, so the spread of the values stands in.
    sizes.append(max(side.span for side in sides) // (1 + pairs.higher + pairs.lower))
    for side, amounts in zip(sides, written, strict=True):
        # A large value that came up on both sides alike may yet come up on one alone.
        sizes += [abs(changes.total) // changes.count + beyond(side, amounts), side.span * rests_on_few(side)]
    low, high = widened(changes)
    return min(low, -max(sizes)), max(high, *sizes)


def _doubt(pairs: PairedSample, written: Written) -> dict[str, Any]:
    sides = [pairs.first, pairs.second]
    found = doubt(sides, [unseen_amount(side, amounts) for side, amounts in zip(sides, written, strict=True)])
    few = found["unseen_amount"] is None and rests_on_few(pairs.changes)
    return found | {"rare_values": FEW} if few else found
