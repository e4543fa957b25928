"""Plays two setups on the same seeds, and tests which of their differences are significant.

The two games with the same number form a pair, so any luck that they share cancels. Each measure is tested at the
significance level divided by the number of measures (the Bonferroni correction), so the level bounds the chance of any
false alarm in the whole report.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, Self

from ...game.errors import SetupError
from ...game.game import Game
from ...game.rules import Rules
from . import summary
from .batches import Failures, Run
from .paired_tests import PairedSample, difference
from .playouts import Failure, FinishedGame, play
from .rare_values import missable_rate
from .reports import ComparisonReport, MeasureReport
from .setup import Seating, Setup
from .statistics import LEVEL
from .tally import whole_win

MOST_LABELS = 40


class Measure(NamedTuple):
    """One quantity to compare, such as a seat's win share or a metric."""

    sort: str
    name: str
    label: str | None = None
    """If it is given, the measure is how often the ending or the metric has this text."""


SORTS = ("win_share", "winners", "score", "length", "metric", "ending")


class _PairedTotals(NamedTuple):
    games: int
    measures: dict[Measure, PairedSample]
    failures: tuple[Failures, Failures]


def compare(
    first: Rules | Game,
    second: Rules | Game,
    games: int = 2000,
    *,
    players: int | None = None,
    bots: Seating = "random",
    seed: int | None = None,
    second_seed: int | None = None,
    level: float = LEVEL,
    jobs: int = 1,
    cluster: str | None = None,
) -> ComparisonReport:
    """Compares two sets of rules, or two positions, and gives the report that `bones compare --json` prints."""
    if players is None and isinstance(first, Rules) and isinstance(second, Rules):
        players = fewest_for_both(first, second)
    ours = Setup(first, players, bots, seed)
    theirs = Setup(second, players, bots, ours.seed if second_seed is None else second_seed)
    comparison = Comparison(ours, theirs, games, level)
    comparison.run(jobs, cluster)
    return comparison.report()


def fewest_for_both(first: Rules, second: Rules) -> int:
    for players in first.players:
        if players in second.players:
            return players
    raise SetupError(f"no number of players suits both {first.title} and {second.title}")


class Comparison(Run[_PairedTotals]):
    def __init__(self, first: Setup, second: Setup, games: int, level: float = LEVEL) -> None:
        super().__init__(games)
        if not 1e-9 <= level < 1:
            raise SetupError(f"the level is the chance of a false alarm, between 0 and 1, so it cannot be {level}")
        if first.players != second.players:
            raise SetupError(f"games of {first.players} and {second.players} players cannot be compared seat by seat")
        self.setups, self.level, self.games = (first, second), level, 0
        self.measures: dict[Measure, PairedSample] = {}
        self.failures = (Failures(), Failures())

    def run(self, jobs: int = 1, cluster: str | None = None, progress: Callable[[Self], None] | None = None) -> None:
        self._play(partial(_play_batch, self.setups), jobs, cluster, progress)

    def merge(self, totals: _PairedTotals) -> None:
        self.games += totals.games
        for measure, pairs in totals.measures.items():
            if measure in self.measures:
                self.measures[measure] += pairs
            elif measure.label is None or sum(each.label is not None for each in self.measures) < MOST_LABELS:
                self.measures[measure] = pairs
        for ours, theirs in zip(self.failures, totals.failures, strict=True):
            ours.merge(theirs)

    def failure_counts(self) -> Sequence[Failures]:
        return self.failures

    def report(self) -> ComparisonReport:
        # An outcome that happened in no game or in all of them is left out, since each extra test weakens the others.
        tested = [
            measure
            for measure, pairs in self.measures.items()
            if measure.sort not in ("winners", "ending")
            or pairs.first.total + pairs.second.total not in (0, 2 * self.games)
        ]
        tested.sort(key=lambda measure: SORTS.index(measure.sort))
        first, second = map(summary.of_side, self.setups, self.failures)
        return {
            "first": first,
            "second": second,
            "games": self.games,
            "seconds": self.seconds,
            "interrupted": self.interrupted,
            "abandoned": self.abandoned,
            "level": self.level,
            "missable_rate": missable_rate(self.games),
            "not_compared": sorted(
                set(self.setups[0].rules.compiled.metrics) ^ set(self.setups[1].rules.compiled.metrics)
            ),
            "differences": [self._difference(measure, len(tested)) for measure in tested],
        }

    def _difference(self, measure: Measure, tests: int) -> MeasureReport:
        pairs, name = self.measures[measure], measure.name
        if measure.label is not None:
            pairs += PairedSample.of(False, False, self.games - pairs.changes.count)
            name = f"{name}: {measure.label or 'no reason given'}"
        whole = whole_win(self.setups[0].players) if measure.sort == "win_share" else 1 if pairs.flags else None
        first, second = (
            {"score": setup.amounts.get(None), "metric": setup.amounts.get(name)}.get(measure.sort)
            for setup in self.setups
        )
        found = difference(pairs, self.level / tests, whole, (first, second))
        chance = found["p"] * tests if found["real"] else max(self.level, found["p"] * tests)
        return {"sort": measure.sort, "name": name, **found, "p": min(1.0, chance)}


def _play_batch(setups: tuple[Setup, Setup], numbers: range) -> _PairedTotals:
    seen: Counter[tuple[Measure, int, int]] = Counter()
    games, failures = 0, (Failures(), Failures())
    common = set(setups[0].rules.compiled.metrics) & set(setups[1].rules.compiled.metrics)
    for first, second in zip(*(play(setup, numbers, []) for setup in setups), strict=True):
        if isinstance(first, Failure) or isinstance(second, Failure):
            for result, failed in zip((first, second), failures, strict=True):
                if isinstance(result, Failure):
                    failed.add(result)
            continue
        games += 1
        ours, theirs = _measured(setups[0], first, common), _measured(setups[1], second, common)
        for measure in ours | theirs:
            if measure.label is not None or (measure in ours and measure in theirs):
                seen[measure, ours.get(measure, False), theirs.get(measure, False)] += 1
    measures: dict[Measure, PairedSample] = {}
    for (measure, first_value, second_value), times in seen.items():
        pairs = PairedSample.of(first_value, second_value, times)
        measures[measure] = measures[measure] + pairs if measure in measures else pairs
    return _PairedTotals(games, measures, failures)


def _measured(setup: Setup, played: FinishedGame, metrics: set[str]) -> dict[Measure, int]:
    decisions, (winners, scores, reason), readings = played.decisions, played.ending, played.metrics
    share, seats = whole_win(setup.players) // (len(winners) or 1), {winner.index for winner in winners}
    found = {Measure("win_share", f"seat {n + 1} win share"): share * (n in seats) for n in range(setup.players)}
    found[Measure("winners", "nobody wins")] = not winners
    found[Measure("winners", "the win is shared")] = len(winners) > 1
    found |= {Measure("score", f"seat {seat} score"): score for seat, score in enumerate(scores, 1)}
    found[Measure("length", "decisions")] = decisions
    for name, value in zip(setup.rules.compiled.metrics, readings, strict=True):
        if name in metrics:
            found |= (
                {Measure("metric", name, value): True} if isinstance(value, str) else {Measure("metric", name): value}
            )
    return found | {Measure("ending", "ending", str(reason)): True}
