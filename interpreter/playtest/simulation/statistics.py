"""Confidence intervals and tests that stay valid for skewed values, rare events and small samples.

No sample can rule out a value that is too rare to have come up and yet large enough to move the mean. So an interval
for a mean assumes a reach: the least and the greatest value that one game can give.

Each end of the interval is Gaffke's bound. One extra game is added at that end of the reach, and the games are given
random weights from a Dirichlet distribution. The bound is a quantile of the weighted mean, which is approximated here
by the gamma distribution with the same first three moments. For a rate this gives the Clopper-Pearson interval, and for
a large sample of ordinary values it approaches Student's.
"""

from math import inf, nextafter, sqrt
from statistics import NormalDist
from typing import NamedTuple

from .distributions import beta_point, skewed_point, skewed_tail, student_point
from .moments import Moments

Interval = tuple[float, float]


class Reach(NamedTuple):
    """The least and the greatest value that one game is assumed to be able to give."""

    low: int
    high: int


LEVEL = 0.05
"""The significance level: how often an interval may miss the true value, or a comparison raise a false alarm."""
FEW_GAMES = 30
"""Up to this many games, a rate's interval is exact and a mean's is at least as wide as Student's."""
FEW_VALUES = 10


def rate_interval(rate: float, count: int, level: float = LEVEL) -> Interval:
    """The Clopper-Pearson interval. It is conservative for win shares, since it treats each as 0 or 1."""

    def upper(hits: float) -> float:
        if hits >= count:
            return 1.0
        if count <= FEW_GAMES:
            return beta_point(level / 2, hits + 1, count - hits)
        mean = (hits + 1) / (count + 1)
        variance = mean * (1 - mean)
        spread, skew = _weighted(count + 1, variance, variance * (1 - 2 * mean))
        return min(1.0, mean + spread * skewed_point(level / 2, skew))

    return 1 - upper((1 - rate) * count), upper(rate * count)


def mean_interval(sample: Moments, reach: Reach, level: float = LEVEL) -> Interval:
    low, high = -_upper(-sample, -reach.low, level / 2), _upper(sample, reach.high, level / 2)
    if 1 < sample.count <= FEW_GAMES:
        margin = student_point(level, sample.count - 1) * sample.deviation / sqrt(sample.count)
        low, high = min(low, sample.mean - margin), max(high, sample.mean + margin)
    low, high = float(max(low, reach.low)), float(min(high, reach.high))
    # Near a very large number, both ends may round to the same float.
    return (low, high) if low < high else (nextafter(low, -inf), nextafter(high, inf))


def chance_of_zero_mean(sample: Moments, reach: Reach) -> float:
    """The p-value for a mean of zero: the level at which Gaffke's bounds would just exclude it."""
    padded = sample + Moments.of(reach.high) if sample.total < 0 else -sample + Moments.of(-reach.low)
    spread, skew = _weighted(padded.count, padded.central(2), padded.central(3))
    return min(1.0, 2 * skewed_tail(-padded.mean / spread, skew)) if spread else 1.0


def _upper(sample: Moments, most: int, chance: float) -> float:
    padded = sample + Moments.of(most)
    spread, skew = _weighted(padded.count, padded.central(2), padded.central(3))
    return max(sample.mean, padded.mean + spread * skewed_point(chance, skew))


def _weighted(count: int, second: float, third: float) -> tuple[float, float]:
    """The standard deviation and skewness of a Dirichlet-weighted mean, from the sample's central moments."""
    if second <= 0:
        return 0.0, 0.0
    spread = sqrt(second / (count + 1))
    return spread, 2 * third / ((count + 1) * (count + 2)) / spread**3


def rests_on_few(sample: Moments) -> bool:
    """Whether a few outliers make up most of the variance, as the kurtosis shows."""
    if not sample.span:
        return False
    kurtosis = sample.central(4) / sample.central(2) ** 2
    return kurtosis > max(FEW_VALUES, sample.count / FEW_VALUES)


def chance_of_imbalance(total: int, squares: int, step: int) -> float:
    """The p-value of the sign-flip test: the chance of so large a total if each difference had a random sign.

    It uses the normal approximation with a continuity correction of `step`. For wins and losses, this is McNemar's
    test. It assumes no reach.
    """
    return 2 * NormalDist().cdf(-max(0, abs(total) - step) / sqrt(squares)) if squares else 1.0
