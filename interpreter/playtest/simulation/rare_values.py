"""Chooses the reach that a confidence interval assumes, and says when rare large values could be missing.

The reach is the assumed least and greatest value of one game (see `statistics`). It covers the range of the sample with
a margin, and the range that `amounts` estimates from the rulebook, which is the `estimate` below.
"""

from math import sqrt

from .amounts import hull
from .moments import Moments
from .reports import Doubt
from .statistics import LEVEL, Reach, rests_on_few

UNSEEN, FEW, UNVARIED = "unseen", "few", "unvaried"
"""Reasons to doubt a mean: the rulebook has an amount that no game came near, outliers dominate, or nothing varied."""
_SMALL_SAMPLE = 8
"""Scales the extra margin for small samples. It was tuned with `tests/benchmarks/false_alarms.py`."""


def widened(sample: Moments) -> Reach:
    """The sample's range with a margin, which is larger for a small sample and on the side of a long tail."""
    margin = 1 + sample.span // 4 + sample.span * _SMALL_SAMPLE**2 // sample.count**2
    lean = sample.least + sample.most - 2 * sample.total // sample.count
    lean += lean * _SMALL_SAMPLE**2 // sample.count
    return Reach(sample.least - margin + min(0, lean), sample.most + margin + max(0, lean))


def aligned(sample: Moments, estimate: Reach | None) -> Reach | None:
    """Shifts the estimate to the sample if the two do not overlap.

    That happens when an amount is added many times in each game, since the estimate counts it only once.
    """
    if estimate is None or (sample.least <= estimate.high and estimate.low <= sample.most):
        return estimate
    nearest = sample.least if sample.least > estimate.high else sample.most
    shift = nearest - min(max(0, estimate.low), estimate.high)
    return Reach(estimate.low + shift, estimate.high + shift)


def reach_of(sample: Moments, estimate: Reach | None) -> Reach:
    """The reach for a sample. It is negative only if the sample or the estimate is."""
    low, high = widened(sample)
    seen = Reach(max(0, low) if sample.least >= 0 else low, high)
    return hull([seen, aligned(sample, estimate)]) or seen


def beyond(sample: Moments, estimate: Reach | None) -> int:
    """How far the estimate extends outside the sample's range."""
    estimate = aligned(sample, estimate)
    return max(0, sample.least - estimate.low, estimate.high - sample.most) if estimate else 0


def unseen_amount(sample: Moments, estimate: Reach | None) -> int | None:
    """An end of the estimate that no game came near, if one such game would move the mean by more than its error."""
    distance, estimate = beyond(sample, estimate), aligned(sample, estimate)
    if (
        sample.count >= _SMALL_SAMPLE
        and estimate
        and distance > max(1, 2 * sample.span, sample.deviation * sqrt(sample.count))
    ):
        return estimate.high if estimate.high - sample.most == distance else estimate.low
    return None


def doubt(samples: list[Moments], unseen: list[int | None]) -> Doubt:
    """The first reason, if any, why rare large values could be missing from the mean of one of these samples."""
    amount = next((each for each in unseen if each is not None), None)
    reasons = {
        UNSEEN: amount is not None,
        FEW: any(map(rests_on_few, samples)),
        UNVARIED: any(not sample.span for sample in samples),
    }
    return {"rare_values": next((reason for reason, holds in reasons.items() if holds), None), "unseen_amount": amount}


def missable_rate(games: int) -> float:
    """The 95% upper bound on the rate of an event that did not happen in this many games."""
    return float(1 - LEVEL ** (1 / games)) if games else 1.0
