"""The shapes of the reports that `simulate` and `compare` give, which `--json` prints as they are.

An interval is a list of its two ends. Rates and shares are fractions of 1.
"""

from collections.abc import Mapping
from typing import NotRequired, TypedDict, final

from ..engines import EngineUsed


class SetupReport(TypedDict):
    title: str
    options: Mapping[str, object]
    players: int
    bots: list[str]
    """By seat. If they rotate, this is how they sit in the first game."""
    rotated: NotRequired[bool]
    seed: int


class FailureReport(TypedDict):
    """One failed game. The command line saves it, and adds the path or the reason that it could not be saved."""

    game: int
    seed: int
    unfinished: bool
    message: str
    save: NotRequired[str | None]
    save_error: NotRequired[str]


class FailuresReport(TypedDict):
    errors: int
    unfinished: int
    failures: list[FailureReport]


class RunReport(TypedDict):
    engine: EngineUsed
    seconds: float
    interrupted: bool
    abandoned: bool
    anchored: bool
    """Whether a bot had a fresh deal that began from the real secrets, and so may have known too much."""


class Doubt(TypedDict, total=False):
    """Why rare large values could be missing from a mean. See `rare_values`."""

    rare_values: str | None
    unseen_amount: int | None


class Histogram(TypedDict):
    width: int
    counts: list[list[int]]
    """Each bar's lowest value and its count."""


class DistributionReport(Doubt):
    """One quantity over many games. If it was never a number, it has only `values`, and `None` for `mean` and `sd`."""

    values: NotRequired[dict[str, int]]
    """How often each text came up, the commonest first."""
    mean: float | None
    sd: float | None
    interval: NotRequired[list[float] | None]
    reach: NotRequired[list[int]]
    min: NotRequired[int]
    max: NotRequired[int]
    flag: NotRequired[bool]
    histogram: NotRequired[Histogram]


class SeatReport(TypedDict):
    wins: int
    win_rate: float
    win_rate_interval: list[float]
    win_share: float
    win_share_interval: list[float]
    mean_score: float | None
    score: DistributionReport | None


class BotReport(TypedDict):
    """A bot that has been round the seats. If it has several seats in each game, a figure is its average for one."""

    bot: str
    seats: int
    win_rate: float
    win_rate_interval: list[float]
    win_share: float
    win_share_interval: list[float]
    mean_score: float | None
    mean_score_interval: list[float] | None


class GamesReport(TypedDict):
    """The statistics of some finished games. The optional keys are absent if there were none."""

    games: int
    decisions: int
    missable_rate: NotRequired[float]
    seats: list[SeatReport]
    by_bot: NotRequired[list[BotReport]]
    no_winner: NotRequired[float]
    shared_win: NotRequired[float]
    length: NotRequired[DistributionReport]
    endings: dict[str, int]
    metrics: dict[str, DistributionReport]


class GroupReport(GamesReport):
    value: int | str


class CountReport(TypedDict):
    count: int
    per_game: float


class ActionReport(CountReport):
    cards: NotRequired[dict[str, CountReport]]
    """If it is split by card, the commonest first. A choice that had no card is in none of these."""


class GroupingReport(TypedDict, total=False):
    by: str
    by_warning: str
    groups: list[GroupReport]


class LineReport(TypedDict):
    file: str
    line: int
    share: float
    text: str


class ProfileReport(TypedDict):
    """Where the time went. `lines` are the costliest, and each share is of all the samples."""

    samples: int
    outside_rules: float
    lines: list[LineReport]


class ProfilingReport(TypedDict, total=False):
    profile: ProfileReport


@final
class SimulationReport(SetupReport, RunReport, GamesReport, FailuresReport, GroupingReport, ProfilingReport):
    actions: dict[str, ActionReport]


@final
class SweepReport(RunReport, ProfilingReport):
    """A simulation for each combination of the swept options' values."""

    title: str
    players: int
    bots: list[str]
    seed: int
    games: int
    decisions: int
    by_warning: NotRequired[str]
    swept: list[str]
    sweep: list[SimulationReport]


class DifferenceReport(Doubt):
    rate: bool
    first: float
    second: float
    difference: float
    interval: list[float]
    p: float
    real: bool
    higher: int
    lower: int
    reach: list[int]


class MeasureReport(DifferenceReport):
    sort: str
    name: str


class SideReport(SetupReport, FailuresReport):
    pass


class ComparisonReport(RunReport):
    first: SideReport
    second: SideReport
    games: int
    level: float
    missable_rate: float
    not_compared: list[str]
    differences: list[MeasureReport]
