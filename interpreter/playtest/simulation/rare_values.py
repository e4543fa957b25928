"""How far one game is taken to reach beyond those that were played, and when that is a reason for doubt."""

from math import sqrt

from .amounts import hull
from .moments import Moments
from .statistics import LEVEL, Reach, rests_on_few

UNSEEN, FEW, UNVARIED = "unseen", "few", "unvaried"
_SMALL_SAMPLE = 8
"""The margins that few games add were set by measuring, with `tests/benchmarks/false_alarms.py`."""


def widened(sample: Moments) -> Reach:
    """The range seen, with a margin that is larger for few games and on the side of a long tail."""
    margin = 1 + sample.span // 4 + sample.span * _SMALL_SAMPLE**2 // sample.count**2
    lean = sample.least + sample.most - 2 * sample.total // sample.count
    lean += lean * _SMALL_SAMPLE**2 // sample.count
    return sample.least - margin + min(0, lean), sample.most + margin + max(0, lean)


def aligned(sample: Moments, written: Reach | None) -> Reach | None:
    """Amounts that every game passes were added many times over, so they are counted from where the games ended."""
    if written is None or (sample.least <= written[1] and written[0] <= sample.most):
        return written
    nearest = sample.least if sample.least > written[1] else sample.most
    shift = nearest - min(max(0, written[0]), written[1])
    return written[0] + shift, written[1] + shift


def reach_of(sample: Moments, written: Reach | None) -> Reach:
    """It goes below zero only if the games or the rulebook's amounts do."""
    low, high = widened(sample)
    return hull([(max(0, low) if sample.least >= 0 else low, high), aligned(sample, written)]) or (low, high)


def beyond(sample: Moments, written: Reach | None) -> int:
    """How far the rulebook's amounts lie outside all that the games gave."""
    written = aligned(sample, written)
    return max(0, sample.least - written[0], written[1] - sample.most) if written else 0


def unseen_amount(sample: Moments, written: Reach | None) -> int | None:
    """An amount in the rulebook that no game came near, if one game with it would move the mean more than luck does."""
    distance, written = beyond(sample, written), aligned(sample, written)
    if (
        sample.count >= _SMALL_SAMPLE
        and written
        and distance > max(1, 2 * sample.span, sample.deviation * sqrt(sample.count))
    ):
        return written[1] if written[1] - sample.most == distance else written[0]
    return None


def doubt(samples: list[Moments], unseen: list[int | None]) -> dict[str, str | int | None]:
    """A report's keys for why rare large values could hide in a mean of any of these samples."""
    amount = next((each for each in unseen if each is not None), None)
    reasons = {
        UNSEEN: amount is not None,
        FEW: any(map(rests_on_few, samples)),
        UNVARIED: any(not sample.span for sample in samples),
    }
    return {"rare_values": next((reason for reason, holds in reasons.items() if holds), None), "unseen_amount": amount}


def missable_rate(games: int) -> float:
    """What happens more often than this would have come up in so many games, 95 times in 100."""
    return float(1 - LEVEL ** (1 / games)) if games else 1.0
