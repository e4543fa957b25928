"""The shape of an overview, which `bones report --json` prints as it is.

An interval is a list of its two ends. Shares are fractions of 1. A part is `None` if none of its games were played.
"""

from typing import Literal, TypedDict, final

from ...simulation.reports import FailuresReport, GamesReport, MeasureReport, RunReport, SetupReport
from ..cards.reports import CardReport

Verdict = Literal["higher", "lower"] | None
"""Which way a figure differs from its yardstick, or `None` if luck could explain the difference."""


class ShareReport(TypedDict):
    name: str
    games: int
    share: float
    interval: list[float]


class AdvantageReport(TypedDict):
    even_share: float
    """The win share that each seat would have if the games with a winner were spread evenly."""
    seats: list[Verdict]


class RungReport(FailuresReport):
    bot: str
    budget: int | None
    """The tries for each decision, if the bot searches."""
    games: int
    win_share: float
    interval: list[float]
    against_baseline: Verdict


class LadderReport(TypedDict):
    baseline: str
    """The bot that the others are measured against."""
    together: bool
    """Whether a rung's bot played every seat. If not, it took each seat in turn against the baseline."""
    rungs: list[RungReport]
    """With `together`, the first is the baseline's own."""
    too_long: bool
    """Whether it has no search, because even the smallest would take too long."""
    climbs: bool
    """Whether the largest budget really did better than the smallest."""


class PartReport(TypedDict):
    name: str
    file: str
    line: int


class UnusedPartsReport(TypedDict):
    among: int
    never: list[PartReport]


class UnusedReport(TypedDict):
    games: int
    actions: UnusedPartsReport
    cards: UnusedPartsReport
    rules: UnusedPartsReport
    endings: UnusedPartsReport


class CardGamesReport(FailuresReport):
    """The games that measured the cards. Some of their choices were made at random, so they are games of their own."""

    games: int
    win_rate: float
    exploring: float


class RulesReport(SetupReport, GamesReport, FailuresReport):
    """All that was found about one set of rules."""

    descriptions: list[str]
    settings: dict[str, object]
    """What was set to another value than the rulebook's own."""
    strategies: list[str]
    together: bool
    """Whether the players won or lost as one, as a solo player does."""
    advantage: AdvantageReport | None
    outcomes: list[ShareReport]
    """The games with one winner, with several and with none."""
    reasons: list[ShareReport]
    ladder: LadderReport | None
    cards: list[CardReport] | None
    card_games: CardGamesReport | None
    unused: UnusedReport | None


class ChangeReport(TypedDict):
    change: str
    sort: str
    name: str


class DifferencesReport(TypedDict):
    """From the base to the variant."""

    games: int
    level: float
    not_compared: list[str]
    differences: list[MeasureReport]


@final
class OverviewReport(RulesReport, RunReport):
    base: RulesReport | None
    base_left_out: str | None
    """Why a variant could not be set beside its base."""
    changes: list[ChangeReport]
    comparison: DifferencesReport | None
    cards_changed: list[int]
    """The places in `cards` of those whose effect really differs from the base's."""
    rungs_changed: list[str]
    """The ladder's bots whose win share really differs from the base's."""
