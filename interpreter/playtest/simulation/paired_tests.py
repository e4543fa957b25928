"""Tests whether one measure differs between two setups, from pairs of games that were played on the same seeds."""

from collections import Counter
from collections.abc import Mapping
from math import gcd, sqrt

from attrs import Factory, frozen

from .distributions import normal_point
from .moments import Moments
from .rare_values import FEW, beyond, doubt, unseen_amount, widened
from .reports import DifferenceReport, Doubt
from .statistics import Reach, chance_of_imbalance, chance_of_zero_mean, mean_interval, rests_on_few

BothAmounts = tuple[Reach | None, Reach | None]
"""The range that each side's rulebook suggests for a measure. See `amounts`."""


@frozen
class PairedSample:
    """A measure's values in the first and second games of each pair, and the changes between them."""

    first: Moments = Factory(Moments)
    second: Moments = Factory(Moments)
    changes: Moments = Factory(Moments)
    higher: int = 0
    lower: int = 0
    step: int = 0
    """The greatest common divisor of the changes."""
    flags: bool = False

    @classmethod
    def of(cls, first: int, second: int, times: int = 1) -> "PairedSample":
        change = second - first
        samples = Moments.of(first, times), Moments.of(second, times), Moments.of(change, times)
        return cls(*samples, times * (change > 0), times * (change < 0), abs(change), isinstance(first, bool))

    @classmethod
    def of_counts(cls, counts: Mapping[tuple[int, int], int]) -> "PairedSample":
        """The sample that has each of these pairs so many times. It must not be empty."""
        firsts, seconds, changes = Counter[int](), Counter[int](), Counter[int]()
        for (first, second), times in counts.items():
            firsts[first] += times
            seconds[second] += times
            changes[second - first] += times
        higher = sum(times for change, times in changes.items() if change > 0)
        lower = sum(times for change, times in changes.items() if change < 0)
        samples = Moments.of_counts(firsts), Moments.of_counts(seconds), Moments.of_counts(changes)
        return cls(*samples, higher, lower, gcd(*changes), any(isinstance(first, bool) for first in firsts))

    def __add__(self, other: "PairedSample") -> "PairedSample":
        samples = self.first + other.first, self.second + other.second, self.changes + other.changes
        counts = self.higher + other.higher, self.lower + other.lower
        return PairedSample(*samples, *counts, gcd(self.step, other.step), self.flags or other.flags)


def difference(
    pairs: PairedSample, level: float, whole: int | None = None, estimates: BothAmounts = (None, None)
) -> DifferenceReport:
    """A change is real only if both the sign-flip test and Gaffke's bounds find it significant.

    If the measure is a rate, `whole` is the value that stands for 100%.
    """
    changes, unit = pairs.changes, whole or 1
    reach = Reach(-whole, whole) if whole else _reach(pairs, estimates)
    by_signs = chance_of_imbalance(changes.total, changes.squares, pairs.step)
    low, high = mean_interval(changes, reach, level)
    chance = max(by_signs, chance_of_zero_mean(changes, reach))
    real = chance < level and not low <= 0 <= high
    if not real:
        # Widen the interval to the sign-flip test's margin, so that it includes zero whichever test failed.
        margin = (normal_point(level) * sqrt(changes.squares) + pairs.step) / changes.count
        low = max(reach.low, min(low, changes.mean - margin, 0))
        high = min(reach.high, max(high, changes.mean + margin, 0))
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
        **(doubt([], []) if whole else _doubt(pairs, estimates)),
    }


def _reach(pairs: PairedSample, estimates: BothAmounts) -> Reach:
    """The assumed bounds on the change within one pair."""
    changes, sides = pairs.changes, (pairs.first, pairs.second)
    sizes = [abs(changes.least), abs(changes.most)]
    # If pairs seldom differ, the changes say little about how large one can be, so the range of the values is used.
    sizes.append(max(side.span for side in sides) // (1 + pairs.higher + pairs.lower))
    for side, amounts in zip(sides, estimates, strict=True):
        # A large value that has only come up in both games of a pair could also come up in just one.
        sizes += [abs(changes.total) // changes.count + beyond(side, amounts), side.span * rests_on_few(side)]
    low, high = widened(changes)
    return Reach(min(low, -max(sizes)), max(high, *sizes))


def _doubt(pairs: PairedSample, estimates: BothAmounts) -> Doubt:
    sides = [pairs.first, pairs.second]
    found = doubt(sides, [unseen_amount(side, amounts) for side, amounts in zip(sides, estimates, strict=True)])
    few = found["unseen_amount"] is None and rests_on_few(pairs.changes)
    return {"rare_values": FEW, "unseen_amount": None} if few else found
