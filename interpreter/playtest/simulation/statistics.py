"""Intervals and tests that hold for skewed values, for rare events and for few games.

No sample can rule out a value so rare that it never came up and so large that it moves the mean. So every interval
for a mean rests on a reach: the least and the most that one game is taken to be able to give. Each end is Gaffke's
bound. One more game is imagined at that end of the reach, and the games are given random weights (a Dirichlet
distribution); the end is a quantile of their weighted mean, here read from the gamma distribution with the same first
three moments. For a rate that comes to Clopper and Pearson's interval, and for many ordinary values to Student's.
"""

from math import inf, nextafter, sqrt
from statistics import NormalDist

from .distributions import beta_point, skewed_point, skewed_tail, student_point
from .moments import Moments

Interval = tuple[float, float]
Reach = tuple[int, int]

LEVEL = 0.05
"""How often an interval may miss, or a comparison raise a false alarm."""
FEW_GAMES = 30
"""Up to here, a rate's interval is worked out exactly, and a mean's is at least as wide as Student's."""
FEW_VALUES = 10


def rate_interval(rate: float, count: int, level: float = LEVEL) -> Interval:
    """For shares of a win it errs on the wide side, since it treats each as all or nothing."""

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
    low, high = -_upper(-sample, -reach[0], level / 2), _upper(sample, reach[1], level / 2)
    if 1 < sample.count <= FEW_GAMES:
        margin = student_point(level, sample.count - 1) * sample.deviation / sqrt(sample.count)
        low, high = min(low, sample.mean - margin), max(high, sample.mean + margin)
    low, high = float(max(low, reach[0])), float(min(high, reach[1]))
    # Around a vast number, floats may be too coarse to show the width.
    return (low, high) if low < high else (nextafter(low, -inf), nextafter(high, inf))


def chance_of_zero_mean(sample: Moments, reach: Reach) -> float:
    """The level at which Gaffke's bounds would just leave out zero."""
    padded = sample + Moments.of(reach[1]) if sample.total < 0 else -sample + Moments.of(-reach[0])
    spread, skew = _weighted(padded.count, padded.central(2), padded.central(3))
    return min(1.0, 2 * skewed_tail(-padded.mean / spread, skew)) if spread else 1.0


def _upper(sample: Moments, most: int, chance: float) -> float:
    padded = sample + Moments.of(most)
    spread, skew = _weighted(padded.count, padded.central(2), padded.central(3))
    return max(sample.mean, padded.mean + spread * skewed_point(chance, skew))


def _weighted(count: int, second: float, third: float) -> tuple[float, float]:
    """The deviation and the skew of a randomly weighted mean, from the values' central moments."""
    if second <= 0:
        return 0.0, 0.0
    spread = sqrt(second / (count + 1))
    return spread, 2 * third / ((count + 1) * (count + 2)) / spread**3


def rests_on_few(sample: Moments) -> bool:
    """Whether a handful of games that lie far from the rest make up most of the variance."""
    if not sample.span:
        return False
    kurtosis = sample.central(4) / sample.central(2) ** 2
    return kurtosis > max(FEW_VALUES, sample.count / FEW_VALUES)


def chance_of_imbalance(total: int, squares: int, step: int) -> float:
    """How often differences of these sizes would sum to this much or more, were each as likely to have either sign.

    It is the normal approximation to the sign-flip test, corrected for sums that move in steps; for wins and losses
    that is McNemar's test. It needs no reach.
    """
    return 2 * NormalDist().cdf(-max(0, abs(total) - step) / sqrt(squares)) if squares else 1.0
