"""Prints a report's caveat: which means could be wrong because a rare, large value never came up in the sample."""

from collections.abc import Sequence

from ....interpreter.playtest.simulation.rare_values import FEW, UNSEEN, UNVARIED
from ....interpreter.playtest.simulation.reports import Doubt
from .formatting import say

MOST_NAMED, MOST_LINES = 6, 8


def draw(means: Sequence[tuple[str, Doubt]], missable_rate: float) -> None:
    doubts: dict[str, list[str]] = {}
    for name, found in means:
        if reason := found.get("rare_values"):
            doubts.setdefault(_why(reason, found["unseen_amount"]), []).append(name)
    say()
    for why, names in list(doubts.items())[:MOST_LINES]:
        more = f" and {len(names) - MOST_NAMED} more" * (len(names) > MOST_NAMED)
        say(f"Rare large values could hide in {', '.join(names[:MOST_NAMED])}{more}: {why}.")
    if len(doubts) > MOST_LINES:
        say("They could hide in more means too, which --json lists.")
    rare = (
        f"What happens in 1 game in {1 / missable_rate:,.0f} or fewer"
        if missable_rate < 0.4
        else "Much that can happen"
    )
    say(f"{rare} may not have come up, and could move a mean further than is shown.")


def _why(reason: str, amount: int | None) -> str:
    return {
        UNSEEN: f"the rules have amounts that come to {amount or 0:,}, and no game came near that",
        FEW: "a few games lie far from all the rest",
        UNVARIED: "the value never varied, so the games cannot tell how large an exception would be",
    }[reason]
