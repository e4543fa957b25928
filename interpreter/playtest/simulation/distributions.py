"""Tail probabilities and quantiles of the normal, Student's t, beta and gamma distributions.

mpmath is slow to import, so each function imports it when it is needed.
"""

from collections.abc import Callable
from functools import lru_cache
from math import ceil
from statistics import NormalDist

_SKEW_STEPS = 50
"""A skewness is rounded up to a multiple of 1/50, which widens intervals slightly and lets quantiles be cached."""
_FARTHEST = 10
"""A point is clamped to this many standard deviations, plus one for each step of skewness.

Beyond that the tail is negligible, and mpmath may not converge.
"""


def normal_point(level: float) -> float:
    """The two-sided critical value of the standard normal distribution."""
    return -NormalDist().inv_cdf(level / 2)


@lru_cache(1024)
def student_point(level: float, freedom: int) -> float:
    """The two-sided critical value of Student's t distribution, for these degrees of freedom."""
    import mpmath

    def both_tails(t: float) -> float:
        return float(mpmath.betainc(freedom / 2, 0.5, 0, freedom / (freedom + t * t), regularized=True))

    return _where(both_tails, level, 0.0, 4.0)


@lru_cache(4096)
def beta_point(chance: float, first: float, second: float) -> float:
    """The value that a beta variable with these shapes exceeds with this chance. It is slow for large shapes."""
    import mpmath

    def tail(point: float) -> float:
        return float(mpmath.betainc(second, first, 0, 1 - point, regularized=True))

    return _where(tail, chance, 0.0, 1.0)


def skewed_tail(point: float, skew: float) -> float:
    """The chance that a gamma variable with mean 0, variance 1 and this skewness exceeds the point."""
    return _tail(point, ceil(skew * _SKEW_STEPS))


def skewed_point(chance: float, skew: float) -> float:
    """The inverse of `skewed_tail`."""
    return _point(chance, ceil(skew * _SKEW_STEPS))


def _tail(point: float, steps: int) -> float:
    if not steps:
        return NormalDist().cdf(-point)
    import mpmath

    farthest = _FARTHEST + abs(steps)
    point = max(-farthest, min(farthest, point))
    root = 2 * _SKEW_STEPS / steps  # the square root of the shape, negative if the variable is mirrored
    edge = max(0.0, root * root + point * root)
    ends = (edge, mpmath.inf) if steps > 0 else (0, edge)
    return float(mpmath.gammainc(root * root, *ends, regularized=True))


@lru_cache(4096)
def _point(chance: float, steps: int) -> float:
    return _where(lambda point: _tail(point, steps), chance, -1.0, 4.0)


def _where(tail: Callable[[float], float], chance: float, low: float, high: float) -> float:
    """Solves `tail(point) == chance` by bisection. `tail` must decrease, and be above `chance` at `low`."""
    while tail(high) > chance:
        low, high = high, 2 * high
    for _ in range(20):
        middle = (low + high) / 2
        low, high = (middle, high) if tail(middle) > chance else (low, middle)
    return high
