"""Finds the cards and the rungs that really differ between a variant and its base.

The two sides share their seeds, so their errors are not independent. A difference is real only if two widened intervals
do not overlap, which is safe however the errors are related.
"""

from collections import Counter
from collections.abc import Sequence

from ...simulation.distributions import normal_point
from ...simulation.statistics import LEVEL
from ..cards.reports import CardReport
from .reports import LadderReport
from .verdicts import verdict, wide_interval


def counterparts(cards: Sequence[CardReport], others: Sequence[CardReport]) -> dict[int, CardReport]:
    """For the place of each measured card, the same card among the others, if that was measured in the same way."""

    def places(among: Sequence[CardReport]) -> dict[tuple[str, ...], int]:
        keys = [(card["deck"], card["name"], card["shown"], card["way"]) for card in among]
        times = Counter(keys)
        return {key: place for place, key in enumerate(keys) if times[key] == 1 and among[place]["effect"] is not None}

    theirs = places(others)
    return {place: others[theirs[key]] for key, place in places(cards).items() if key in theirs}


def cards_changed(cards: Sequence[CardReport], others: Sequence[CardReport]) -> list[int]:
    pairs = counterparts(cards, others)

    def wide(card: CardReport) -> tuple[float, float]:
        effect, low, high = card["effect"], card["low"], card["high"]
        assert effect is not None and low is not None and high is not None
        margin = max(high - effect, effect - low) * normal_point(LEVEL / len(pairs)) / normal_point(LEVEL)
        return effect - margin, effect + margin

    return [place for place, other in pairs.items() if verdict(wide(cards[place]), wide(other))]


def rungs_changed(ladder: LadderReport | None, other: LadderReport | None) -> list[str]:
    both = zip(ladder["rungs"], other["rungs"], strict=False) if ladder and other else ()
    pairs = [pair for pair in both if all(rung["games"] for rung in pair)]
    return [
        pair[0]["bot"]
        for pair in pairs
        if verdict(*(wide_interval(rung["win_share"], rung["games"], len(pairs)) for rung in pair))
    ]
