"""Estimates a card's effect from its sums, and decides which effects are real.

With `y` a seat's share of the win, the effect is Σ (x - p)(y - mean y) / Σ p(1 - p). Its error comes from each game's
sum, since the trials of one game share their result.
"""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from ....runtime.bulk.cards import sums
from ...simulation.statistics import LEVEL

UNSEEN_GAMES = 2
"""The error allows for this many more games of the most surprising sort, as Agresti and Coull's interval does."""
STEERED = 5
"""A card that came this many standard errors more or less often than its chances said was not left to chance."""

_NORMAL = NormalDist()


class Effect(NamedTuple):
    size: float
    error: float

    @property
    def interval(self) -> tuple[float, float]:
        margin = _NORMAL.inv_cdf(1 - LEVEL / 2) * self.error
        return max(-1.0, min(1.0, self.size - margin)), min(1.0, max(-1.0, self.size + margin))

    @property
    def p_value(self) -> float:
        return 2 * _NORMAL.cdf(-abs(self.size) / self.error)


def effect_of(row: Sequence[int], mean: float, scale: int) -> Effect:
    """`mean` is a seat's mean share of the win. Shares are multiplied by `scale` to give the result."""
    found = [each / sums.UNIT for each in row]
    variance = found[sums.VARIANCE]
    size = (found[sums.PAYOFF] - mean * found[sums.SURPRISE]) / variance
    ss, sp, sv, pp, pv, vv = found[sums.PRODUCTS : sums.PRODUCTS + 6]
    observed = pp + mean**2 * ss + size**2 * vv - 2 * mean * sp - 2 * size * pv + 2 * mean * size * sv
    # What is observed is too small if a rare card happened never to win. What a card with no effect would give is not.
    if_idle = found[sums.BY_SQUARED_SHARE] - 2 * mean * found[sums.BY_SHARE] + mean**2 * variance
    error = sqrt(scale**2 * max(observed, if_idle, 0.0) + UNSEEN_GAMES) / variance
    return Effect(max(-1.0, min(1.0, scale * size)), error)


def is_steered(row: Sequence[int]) -> bool:
    spread = sqrt(max(row[sums.PRODUCTS], row[sums.VARIANCE]) / sums.UNIT)
    return abs(row[sums.SURPRISE]) / sums.UNIT > STEERED * spread + 1


def which_are_real(effects: Sequence[Effect]) -> list[bool]:
    """Holm's method, by which the chance of any false alarm at all is at most `LEVEL`."""
    real = [False] * len(effects)
    for passed, place in enumerate(sorted(range(len(effects)), key=lambda each: effects[each].p_value)):
        if effects[place].p_value > LEVEL / (len(effects) - passed):
            break
        real[place] = True
    return real
