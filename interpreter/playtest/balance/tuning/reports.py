"""The shape of the report that `tune` gives, which `--json` prints as it is. Shares are fractions of 1."""

from typing import Literal, TypedDict

from ....runtime.model import Setting
from ...simulation.reports import RunReport, SetupReport


class Problem(TypedDict):
    """Why a setting is no answer, whatever its figures."""

    sort: Literal["load", "error", "unfinished", "invariant"]
    message: str


class ProblemReport(Problem):
    settings: dict[str, Setting]


class TargetReport(TypedDict):
    low: float | None
    high: float | None
    rate: bool
    wins: bool
    """Whether it is the built-in figure, and not a metric of that name."""


class FigureReport(TypedDict):
    value: float | None
    interval: list[float] | None
    within: bool
    """Whether `value` is within the target."""
    edge: bool
    """Whether the interval lies on both sides of an end of the target."""
    unseen_amount: int | None


class SettingReport(TypedDict):
    settings: dict[str, Setting]
    steps: int
    games: int
    figures: dict[str, FigureReport]
    no_winner: float
    """The share of its games that nobody won."""


class ChecksReport(TypedDict):
    """The hunt for a game that breaks the answer."""

    games: int
    invariants: int
    unreached: list[str]
    """The `possible` lines that never came true."""
    warnings: list[str]


class TuningReport(SetupReport, RunReport):
    met: bool
    settings: dict[str, Setting]
    """The answer, or else the nearest setting. It is empty if no setting could be played."""
    targets: dict[str, TargetReport]
    co_operative: bool
    level: float
    before: SettingReport | None
    answer: SettingReport | None
    """Its figures are those of the confirmation alone."""
    checks: ChecksReport | None
    nearest: list[SettingReport]
    edges: list[SettingReport]
    """The settings that were passed over although their games could not rule them out."""
    unconfirmed: list[SettingReport]
    """The settings that met the targets in the search, and clearly missed them on fresh seeds."""
    problems: list[ProblemReport]
    space: int
    tried: int
    complete: bool
    """Whether every smaller change was tried, or without an answer, every setting."""
    tried_below: int | None
    """If it is not complete, every setting of fewer steps than this was tried."""
    games: int
    budget: int
    out: str | None
