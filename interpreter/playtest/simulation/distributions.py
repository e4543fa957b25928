"""The tails of the distributions that intervals need. mpmath is slow to import, so it waits until it is used."""

from collections.abc import Callable
from functools import lru_cache
from math import ceil
from statistics import NormalDist

_SKEW_STEPS = 50
"""Skews are rounded up to fiftieths, which errs on the wide side and lets most points be looked up."""
_FARTHEST = 10
"""Deviations, and one more for each step of skew. Beyond that a tail is all but empty, and mpmath may not converge."""


def normal_point(level: float) -> float:
    """How far out a normal variable lies, on either side, with this chance."""
    return -NormalDist().inv_cdf(level / 2)


@lru_cache(1024)
def student_point(level: float, freedom: int) -> float:
    """The same for Student's t."""
    import mpmath

    def both_tails(t: float) -> float:
        return float(mpmath.betainc(freedom / 2, 0.5, 0, freedom / (freedom + t * t), regularized=True))

    return _where(both_tails, level, 0.0, 4.0)


@lru_cache(4096)
def beta_point(chance: float, first: float, second: float) -> float:
    """The point that a beta variable with these shapes passes with this chance. It is slow for large shapes."""
    import mpmath

    def tail(point: float) -> float:
        return float(mpmath.betainc(second, first, 0, 1 - point, regularized=True))

    return _where(tail, chance, 0.0, 1.0)


def skewed_tail(point: float, skew: float) -> float:
    """The chance of passing a point, for a gamma variable that has mean 0, deviation 1 and this skew."""
    return _tail(point, ceil(skew * _SKEW_STEPS))


def skewed_point(chance: float, skew: float) -> float:
    """The point that it passes with this chance."""
    return _point(chance, ceil(skew * _SKEW_STEPS))


def _tail(point: float, steps: int) -> float:
    if not steps:
        return NormalDist().cdf(-point)
    import mpmath

    farthest = _FARTHEST + abs(steps)
    point = max(-farthest, min(farthest, point))
    root = 2 * _SKEW_STEPS / steps  # of the shape; below zero, the variable is mirrored
    edge = max(0.0, root * root + point * root)
    ends = (edge, mpmath.inf) if steps > 0 else (0, edge)
    return float(mpmath.gammainc(root * root, *ends, regularized=True))


@lru_cache(4096)
def _point(chance: float, steps: int) -> float:
    return _where(lambda point: _tail(point, steps), chance, -1.0, 4.0)


def _where(tail: Callable[[float], float], chance: float, low: float, high: float) -> float:
    """Where a tail has fallen to a chance, by bisection from a point at which it has not."""
    while tail(high) > chance:
        low, high = high, 2 * high
    for _ in range(20):
        middle = (low + high) / 2
        low, high = (middle, high) if tail(middle) > chance else (low, middle)
    return high
