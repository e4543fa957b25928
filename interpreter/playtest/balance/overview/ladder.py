"""Measures skill against luck, by how much more a bot wins as it is allowed to look further ahead.

Among rivals, a rung's bot takes each seat in turn and the baseline takes the others. A game that nobody wins counts as
shared equally, so a bot that is no better than the baseline has exactly an even share, whichever seat is favoured.
"""

from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean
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
    tallies: list[Tally]
    failures: Failures
    handed_over: int


class Climb(Run[_Totals]):
    """The games of one rung. It has a setup for each seat that the rung's bot takes, and its games go round them."""

    def __init__(self, setup: Setup, rung: Rung, together: bool, longest: int, engine: EngineName = "auto") -> None:
        seats, baseline = range(setup.players), baseline_of(setup)
        seatings = [[rung.bot if together or seat == own else baseline for seat in seats] for own in seats]
        setups = [
            Setup(setup.rules, setup.players, bots, setup.seed + own)
            for own, bots in enumerate(seatings[:1] if together else seatings)
        ]
        for each in setups:
            each.job = WatchedPlayouts  # nothing is watched, but the overview has this job's native code already
        super().__init__(setups, rung.games, engine)
        self.rung, self.failures, self._together = rung, Failures(), together
        self._most_decisions = max(LEAST_PATIENCE, PATIENCE * longest)
        self._tallies = _blank_tallies(setups)

    def run(self, jobs: int = 1, cluster: str | None = None, progress: Callable[[Self], None] | None = None) -> None:
        self._play(partial(_play_batch, self._most_decisions), jobs, cluster, progress)

    def merge(self, totals: _Totals) -> None:
        for ours, theirs in zip(self._tallies, totals.tallies, strict=True):
            ours.merge(theirs)
        self.failures.merge(totals.failures)
        self.handed_over += totals.handed_over

    def failure_counts(self) -> Sequence[Failures]:
        return [self.failures]

    def report(self) -> RungReport:
        """It has no games unless the bot has finished one in every seat."""
        games = sum(tally.games for tally in self._tallies) if all(tally.games for tally in self._tallies) else 0
        share = fmean(self._share(seat, tally) for seat, tally in enumerate(self._tallies)) if games else 0.0
        return {
            "bot": self.rung.bot,
            "budget": self.rung.budget,
            "games": games,
            "win_share": share,
            "interval": list(rate_interval(share, games)) if games else [0.0, 1.0],
            "against_baseline": None,
            **summary.of_failures(self.failures),
        }

    def _share(self, seat: int, tally: Tally) -> float:
        if self._together:
            return 1 - tally.unwon / tally.games
        return (tally.shares[seat] / tally.whole + tally.unwon / len(tally.shares)) / tally.games


def ladder_report(setup: Setup, together: bool, rungs: list[RungReport]) -> LadderReport:
    """Adds the verdicts. The chance of a false one among them all is at most 5%."""

    def wide(rung: RungReport) -> tuple[float, float]:
        return wide_interval(rung["win_share"], rung["games"], len(rungs)) if rung["games"] else (0.0, 1.0)

    for rung in rungs:
        even = 1 / setup.players
        rung["against_baseline"] = verdict(wide(rung), wide(rungs[0]) if together else (even, even))
    searches = [rung for rung in rungs if rung["budget"] and rung["games"]]
    climbs = bool(searches) and verdict(wide(searches[-1]), wide(searches[0])) == "higher"
    return {"baseline": baseline_of(setup), "together": together, "rungs": rungs, "climbs": climbs}


def _blank_tallies(setups: Sequence[Setup]) -> list[Tally]:
    return [Tally(setup.players, len(setup.rules.metrics)) for setup in setups]


def _play_batch(most_decisions: int, setups: Sequence[Setup], machines: Machines, numbers: range) -> _Totals:
    tallies, failures, handed_over, count = _blank_tallies(setups), [], 0, len(setups)
    for seat, (setup, machine) in enumerate(zip(setups, machines, strict=True)):
        own = range(*((end - seat + count - 1) // count for end in (numbers.start, numbers.stop)))
        for portion in portions(own):
            played = Watched(setup, machine, portion, most_decisions=most_decisions)
            tallies[seat].add(played.finished)
            handed_over += played.handed_over
            failures += [each._replace(number=each.number * count + seat) for each in played.failures]
    in_order = Failures()
    for failure in sorted(failures, key=lambda each: each.number):
        in_order.add(failure)
    return _Totals(tallies, in_order, handed_over)
