"""Plays two setups on the same seeds, and tests which of their differences are significant.

The two games with the same number form a pair, so any luck that they share cancels. Each measure is tested at the
significance level divided by the number of measures (the Bonferroni correction), so the level bounds the chance of any
false alarm in the whole report.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

from ...game.errors import SetupError
from ...game.game import Game
from ...game.rules import Rules
from ..engines import EngineName
from . import summary
from .batches import Failures, Machines, Run
from .columns import Columns
from .measures import SORTS, Measure, paired_measures
from .paired_tests import PairedSample, difference
from .playouts import Played, portions
from .rare_values import missable_rate
from .reports import ComparisonReport, MeasureReport
from .setup import Seating, Setup
from .statistics import LEVEL
from .tally import whole_win

MOST_LABELS = 40


class _PairedTotals(NamedTuple):
    games: int
    measures: dict[Measure, PairedSample]
    failures: tuple[Failures, Failures]
    handed_over: int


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
    engine: EngineName = "auto",
    rotate: bool = False,
) -> ComparisonReport:
    """Compares two sets of rules, or two positions, and gives the report that `bones compare --json` prints."""
    if players is None and isinstance(first, Rules) and isinstance(second, Rules):
        players = fewest_for_both(first, second)
    ours = Setup(first, players, bots, seed, rotate=rotate)
    theirs = Setup(second, players, bots, ours.seed if second_seed is None else second_seed, rotate=rotate)
    comparison = Comparison(ours, theirs, games, level, engine=engine)
    comparison.run(jobs, cluster)
    return comparison.report()


def fewest_for_both(first: Rules, second: Rules) -> int:
    for players in first.players:
        if players in second.players:
            return players
    raise SetupError(f"no number of players suits both {first.title} and {second.title}")


class Comparison(Run[_PairedTotals]):
    def __init__(
        self, first: Setup, second: Setup, games: int, level: float = LEVEL, *, engine: EngineName = "auto"
    ) -> None:
        super().__init__([first, second], games, engine)
        if not 1e-9 <= level < 1:
            raise SetupError(f"the level is the chance of a false alarm, between 0 and 1, so it cannot be {level}")
        if first.players != second.players:
            raise SetupError(f"games of {first.players} and {second.players} players cannot be compared seat by seat")
        if first.rotate != second.rotate:
            raise SetupError("the bots must rotate on both sides of a comparison, or on neither")
        self.level, self.games = level, 0
        self.measures: dict[Measure, PairedSample] = {}
        self.failures = (Failures(), Failures())

    def run(self, jobs: int = 1, cluster: str | None = None, progress: Callable[[Self], None] | None = None) -> None:
        self._play(_play_batch, jobs, cluster, progress)

    def merge(self, totals: _PairedTotals) -> None:
        self.games += totals.games
        self.handed_over += totals.handed_over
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
            **self._run_report(),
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
        whole = 1 if pairs.flags else None
        if measure.sort in ("win_share", "bot_win_share"):
            whole = whole_win(self.setups[0].players) * (len(measure.places) or 1)
        first, second = (
            {"score": setup.amounts.get(None), "metric": setup.amounts.get(name)}.get(measure.sort)
            for setup in self.setups
        )
        found = difference(pairs, self.level / tests, whole, (first, second))
        chance = found["p"] * tests if found["real"] else max(self.level, found["p"] * tests)
        return {"sort": measure.sort, "name": name, **found, "p": min(1.0, chance)}


def _play_batch(setups: Sequence[Setup], machines: Machines, numbers: range) -> _PairedTotals:
    measures: dict[Measure, PairedSample] = {}
    games, failures, handed_over = 0, (Failures(), Failures()), 0
    for portion in portions(numbers):
        first, second = (Played(setup, machine, portion) for setup, machine in zip(setups, machines, strict=True))
        for played, failed in zip((first, second), failures, strict=True):
            handed_over += played.handed_over
            for failure in played.failures:
                failed.add(failure)
        ours, theirs = _paired(first, second), _paired(second, first)
        games += len(ours)
        for measure, pairs in paired_measures(setups, ours, theirs).items():
            measures[measure] = measures[measure] + pairs if measure in measures else pairs
    return _PairedTotals(games, measures, failures, handed_over)


def _paired(played: Played, other: Played) -> Columns:
    """The games that finished on both sides."""
    if not other.failures:
        return played.finished
    failed = {failure.number for failure in other.failures}
    return played.finished.only([place for place, each in enumerate(played.finished_numbers()) if each not in failed])
