"""The figures that a setting is judged by, and whether its games show them to be within their targets."""

from collections import Counter
from collections.abc import Iterable, Mapping
from enum import Enum, auto
from math import inf, isnan
from typing import NamedTuple

from .....grammar.diagnostics import did_you_mean
from ....game.errors import SetupError
from ....game.rules import Rules
from ....ir import types
from ...simulation.moments import Moments
from ...simulation.rare_values import reach_of, unseen_amount
from ...simulation.statistics import Interval, Reach, mean_interval
from ...simulation.tally import whole_win
from .sampling import DECISIONS, Sample

WINS = "wins"
LEVEL = 0.001
"""How often an interval may miss. It is strict because each setting is looked at up to ten times as its games grow."""

Bounds = tuple[float | None, float | None]


class Verdict(Enum):
    MEETS = auto()
    MISSES = auto()
    UNCLEAR = auto()


class Target(NamedTuple):
    figure: str
    low: float
    high: float
    """An open end is infinite."""
    is_rate: bool
    is_wins: bool

    @property
    def scale(self) -> float:
        """The unit in which a miss is measured, so that misses of different targets can be added."""
        width = self.high - self.low
        return width if 0 < width < inf else max(1, min(abs(self.low), abs(self.high))) / 10


class Estimate(NamedTuple):
    """What some games say of one figure. `value` is `None` if it was never a number."""

    target: Target
    value: float | None = None
    interval: Interval = (-inf, inf)
    varied: bool = False
    unseen_amount: int | None = None

    @property
    def verdict(self) -> Verdict:
        target, (low, high) = self.target, self.interval
        if high < target.low or low > target.high:
            return Verdict.MISSES
        return Verdict.MEETS if target.low <= low and high <= target.high else Verdict.UNCLEAR

    @property
    def on_edge(self) -> bool:
        """Whether the truth could be on either side of an end. A figure that never varied is taken as it is."""
        return self.verdict is Verdict.UNCLEAR and (self.varied or self.unseen_amount is not None)

    @property
    def least_miss(self) -> float:
        (low, high), target = self.interval, self.target
        return inf if self.value is None else self.miss(min(max(low, (target.low + target.high) / 2), high))

    def miss(self, value: float | None) -> float:
        """How far a value lies outside the target. It is negative inside."""
        target = self.target
        return inf if value is None else max(target.low - value, value - target.high) / target.scale


class Judgement(NamedTuple):
    """What some games say of all the targets."""

    estimates: list[Estimate]

    @property
    def verdict(self) -> Verdict:
        verdicts = {each.verdict for each in self.estimates}
        return next(verdict for verdict in (Verdict.MISSES, Verdict.UNCLEAR, Verdict.MEETS) if verdict in verdicts)

    @property
    def gap(self) -> float:
        """How far the figures lie outside their targets, in all."""
        return sum(max(0.0, each.miss(each.value)) for each in self.estimates)

    @property
    def gap_interval(self) -> Interval:
        least = most = 0.0
        for each in self.estimates:
            ends = [max(0.0, each.miss(None if each.value is None else end)) for end in each.interval]
            least, most = least + max(0.0, each.least_miss), most + max(ends)
        return least, most

    @property
    def least_miss(self) -> float:
        """The lowest that `worst_miss` could truly be."""
        return max(each.least_miss for each in self.estimates)

    @property
    def worst_miss(self) -> float:
        return max(each.miss(each.value) for each in self.estimates)


def is_rate(rules: Rules, figure: str) -> bool:
    """Whether a figure is a share of the games. Raises `SetupError` if it cannot be a target."""
    if metric := rules.engine.program.metrics.get(figure):
        if metric.value.type not in (types.NUMBER, types.FLAG):
            raise SetupError(
                f"the metric '{figure}' is not a number or a flag, so it has no mean to aim at. "
                "Add a metric that tests for the value that you want."
            )
        return metric.value.type == types.FLAG
    if figure not in (WINS, DECISIONS):
        known = [WINS, DECISIONS, *rules.metrics]
        hint = did_you_mean(str(figure), known) or f"The figures are: {', '.join(known)}."
        raise SetupError(f"there is no figure {figure!r}. {hint}")
    return figure == WINS


def checked_targets(rules: Rules, given: Mapping[str, Bounds]) -> list[Target]:
    if not isinstance(given, Mapping) or not given:
        raise SetupError("tuning needs at least one target, which is a figure with its lowest and highest value")
    return [_checked(rules, figure, bounds) for figure, bounds in given.items()]


def _checked(rules: Rules, figure: str, bounds: Bounds) -> Target:
    rate = is_rate(rules, figure)
    ends = [end for end in bounds if end is not None] if isinstance(bounds, tuple | list) and len(bounds) == 2 else []
    if not ends or not all(isinstance(end, int | float) and not isnan(end) for end in ends):
        raise SetupError(f"the target for '{figure}' is its lowest and its highest value, not {bounds!r}")
    if ends != sorted(ends):
        raise SetupError(f"the target for '{figure}' must go from low to high")
    if rate and not all(0 <= end <= 1 for end in ends):
        raise SetupError(f"'{figure}' is a share of the games, so its target lies within 0%..100%, which is 0..1")
    low, high = -inf if bounds[0] is None else bounds[0], inf if bounds[1] is None else bounds[1]
    return Target(figure, low, high, rate, figure == WINS and figure not in rules.metrics)


class Scorer:
    """Judges samples. `co_operative` says whether `wins` is the table's win rate, in place of seat 1's share."""

    def __init__(self, targets: list[Target], players: int, co_operative: bool) -> None:
        self.targets, self.co_operative = targets, co_operative
        self._whole = whole_win(players)

    def judge(self, sample: Sample) -> Judgement:
        return Judgement([self._estimate(target, sample) for target in self.targets])

    def _estimate(self, target: Target, sample: Sample) -> Estimate:
        values = self._wins(sample.winners) if target.is_wins else sample.figures.get(target.figure, Moments())
        if not values.count:
            return Estimate(target)
        amounts, whole = sample.amounts.get(target.figure), self._whole if target.is_wins else 1
        low, high = mean_interval(values, Reach(0, whole) if target.is_rate else reach_of(values, amounts), LEVEL)
        unseen = None if target.is_rate else unseen_amount(values, amounts)
        mean = values.total / (values.count * whole)
        return Estimate(target, mean, (low / whole, high / whole), bool(values.span), unseen)

    def _wins(self, winners: Counter[int]) -> Moments:
        found = Moments()
        for seats, games in winners.items():
            found += Moments.of(
                self._whole // (1 if self.co_operative else seats.bit_count()) if seats & 1 else 0, games
            )
        return found


def won_or_lost_together(samples: Iterable[Sample], players: int) -> bool:
    """Whether everyone won some of these games, and nobody won the rest. Rivals who always tie never lose."""
    return {seats for sample in samples for seats in sample.winners} == {0, 2**players - 1}
