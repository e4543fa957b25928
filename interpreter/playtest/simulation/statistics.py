"""Intervals and tests, from whole-number sums."""

from math import pi, sqrt, tan
from statistics import NormalDist

Interval = tuple[float, float]

LEVEL = 0.05
"""How often an interval may miss, or a comparison raise a false alarm."""


def normal_point(level: float) -> float:
    """How far out a normal variable lies, on either side, with this chance."""
    return -NormalDist().inv_cdf(level / 2)


def student_point(level: float, freedom: int) -> float:
    """The same for Student's t: exact for one or two degrees of freedom, then by Cornish and Fisher's series."""
    if freedom == 1:
        return tan(pi * (1 - level) / 2)
    if freedom == 2:
        return (1 - level) * sqrt(2 / (level * (2 - level)))
    z = normal_point(level)
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))


def rate_interval(rate: float, count: int, level: float = LEVEL) -> Interval:
    """Wilson's, which holds up near 0 and 1. For shares of a win it errs on the wide side."""
    z = normal_point(level)
    middle, reach = rate + z * z / (2 * count), z * sqrt(rate * (1 - rate) / count + z * z / (4 * count * count))
    scale = 1 + z * z / count
    return 0.0 if rate == 0 else (middle - reach) / scale, 1.0 if rate == 1 else (middle + reach) / scale


def deviation(count: int, total: int, squares: int) -> float:
    return sqrt((count * squares - total * total) / (count * (count - 1))) if count > 1 else 0.0


def mean_interval(count: int, total: int, squares: int, level: float = LEVEL) -> Interval | None:
    if count < 2:
        return None
    reach = student_point(level, count - 1) * deviation(count, total, squares) / sqrt(count)
    return total / count - reach, total / count + reach


def chance_of_imbalance(total: int, squares: int, step: int) -> float:
    """How often differences of these sizes would sum to this much or more, were each as likely to have either sign.

    It is the normal approximation to the sign-flip test, corrected for sums that move in steps; for wins and losses
    that is McNemar's test. Unlike a t test it is not fooled by a few differences that happen to agree.
    """
    return 2 * NormalDist().cdf(-max(0, abs(total) - step) / sqrt(squares)) if squares else 1.0
