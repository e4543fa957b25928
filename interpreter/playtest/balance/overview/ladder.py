"""Measures skill against luck, by how much more a bot wins as it is allowed to look further ahead.

Among rivals, a rung's bot takes each seat in turn and the baseline takes the others. A game that nobody wins counts as
shared equally, so a bot that is no better than the baseline has exactly an even share, whichever seat is favoured.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, Self

from ....runtime.bulk.watched_playouts import WatchedPlayouts
from ...engines import EngineName
from ...simulation import summary
from ...simulation.batches import Failures, Machines, Run
from ...simulation.playouts import portions
from ...simulation.setup import Setup
from ...simulation.statistics import rate_interval
from ...simulation.tally import Tally
from .reports import LadderReport, RungReport
from .rungs import Rung, baseline_of
from .verdicts import verdict, wide_interval
from .watching import Watched

PATIENCE, LEAST_PATIENCE = 20, 2000
"""A search that stalls would take hours to reach the usual limit. So a game is given up at this many times the length
of the simulation's longest, but not before so many decisions."""


class _Totals(NamedTuple):
    tally: Tally
    failures: Failures
    handed_over: int


class Climb(Run[_Totals]):
    """The games of one rung."""

    def __init__(self, setup: Setup, rung: Rung, together: bool, longest: int, engine: EngineName = "auto") -> None:
        bots = [rung.bot, *[rung.bot if together else baseline_of(setup)] * (setup.players - 1)]
        self.setup = Setup(setup.rules, setup.players, bots, setup.seed, rotate=not together)
        self.setup.job = WatchedPlayouts  # nothing is watched, but the overview has this job's native code already
        super().__init__([self.setup], rung.games, engine)
        self.rung, self.failures = rung, Failures()
        self._most_decisions = max(LEAST_PATIENCE, PATIENCE * longest)
        self._tally = _blank(self.setup)

    def run(self, jobs: int = 1, cluster: str | None = None, progress: Callable[[Self], None] | None = None) -> None:
        self._play(partial(_play_batch, self._most_decisions), jobs, cluster, progress)

    def merge(self, totals: _Totals) -> None:
        self._tally.merge(totals.tally)
        self.failures.merge(totals.failures)
        self.handed_over += totals.handed_over

    def failure_counts(self) -> Sequence[Failures]:
        return [self.failures]

    def report(self) -> RungReport:
        tally, games = self._tally, self._tally.games
        if self.setup.rotate:
            wins = tally.bots[0].shares / tally.whole + tally.unwon / self.setup.players
        else:
            wins = games - tally.unwon
        return {
            "bot": self.rung.bot,
            "budget": self.rung.budget,
            "games": games,
            "win_share": wins / (games or 1),
            "interval": list(rate_interval(wins / games, games)) if games else [0.0, 1.0],
            "against_baseline": None,
            **summary.of_failures(self.failures),
        }


def ladder_report(setup: Setup, together: bool, planned: Sequence[Rung], rungs: list[RungReport]) -> LadderReport:
    """Adds the verdicts. The chance of a false one among them all is at most 5%."""

    def wide(rung: RungReport) -> tuple[float, float]:
        return wide_interval(rung["win_share"], rung["games"], len(rungs)) if rung["games"] else (0.0, 1.0)

    for rung in rungs:
        even = 1 / setup.players
        rung["against_baseline"] = verdict(wide(rung), wide(rungs[0]) if together else (even, even))
    searches = [rung for rung in rungs if rung["budget"] and rung["games"]]
    climbs = bool(searches) and verdict(wide(searches[-1]), wide(searches[0])) == "higher"
    too_long = not any(rung.budget for rung in planned)
    return {
        "baseline": baseline_of(setup),
        "together": together,
        "rungs": rungs,
        "too_long": too_long,
        "climbs": climbs,
    }


def _blank(setup: Setup) -> Tally:
    """The rung's bot has the first place."""
    return Tally(setup.players, len(setup.rules.metrics), [(0,)] if setup.rotate else ())


def _play_batch(most_decisions: int, setups: Sequence[Setup], machines: Machines, numbers: range) -> _Totals:
    (setup,), (machine,) = setups, machines
    tally, failures, handed_over = _blank(setup), Failures(), 0
    for portion in portions(numbers):
        played = Watched(setup, machine, portion, most_decisions=most_decisions)
        tally.add(played.finished)
        handed_over += played.handed_over
        for failure in played.failures:
            failures.add(failure)
    return _Totals(tally, failures, handed_over)
