"""The shape of the report that `bones cards --json` prints. Effects and rates are fractions of 1."""

from typing import Literal, TypedDict

from ...simulation.reports import FailuresReport, RunReport, SetupReport

How = Literal["drawn", "chosen"]
Unmeasured = Literal["absent", "certain", "steered", "passed on"]
"""It was in no draw or choice; those were never left to chance; it came more or less often than chance allows; or it
was drawn, and then went on to another player."""


class CardReport(TypedDict):
    name: str
    deck: str
    shown: str
    """How a card that has no name of its own is shown in play. It is empty for any other."""
    effect: float | None
    """It is `None`, and so are `low` and `high`, if the card was not measured."""
    low: float | None
    high: float | None
    real: bool
    how: How | None
    """It is `None` if the card was never on offer."""
    way: str
    """The draw or the choice that was measured, in words."""
    offered: int
    taken: int
    unmeasured: Unmeasured | None
    """Why it has no effect."""


class CardsReport(SetupReport, RunReport, FailuresReport):
    games: int
    together: bool
    """Whether the players won or lost every game together."""
    win_rate: float
    """The share of the games that somebody won."""
    only: str | None
    """The words that a way had to have to be measured."""
    exploring: float
    """The share of the bots' choices among cards that were made at random in their place."""
    level: float
    """The most that the chance can be of calling any effect real that is not."""
    cards: list[CardReport]
    other_ways: dict[str, list[str]]
    """By deck, the ways in which its cards came by chance that were not measured."""
