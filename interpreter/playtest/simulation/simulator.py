"""Runs one simulation, and adds up its games into a report."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, Self

from ...game.errors import SetupError
from ...game.game import Game
from ...game.rules import Rules
from ...runtime.model import Question, Routine
from . import summary
from .batches import Failures, Run
from .playouts import Failure, FinishedGame, Reading, play
from .reports import GroupingReport, SimulationReport
from .setup import Seating, Setup
from .tally import Tally

MOST_GROUPS = 200


class GameRow(NamedTuple):
    """The result of one game. For a game that failed, only `number`, `seed` and `failure` are set."""

    number: int
    seed: int
    decisions: int | None = None
    winners: Sequence[int] = ()
    scores: Sequence[int] = ()
    reason: str = ""
    metrics: Sequence[Reading] = ()
    groups: Sequence[Reading] = ()
    failure: str = ""


class _BatchTotals(NamedTuple):
    tally: Tally
    groups: dict[Reading, Tally]
    actions: Counter[str]
    failures: Failures
    rows: list[GameRow]


def simulate(
    source: Rules | Game,
    games: int = 1000,
    *,
    players: int | None = None,
    bots: Seating = "random",
    seed: int | None = None,
    by: str | None = None,
    jobs: int = 1,
    cluster: str | None = None,
    each_game: Callable[[GameRow], None] | None = None,
) -> SimulationReport:
    """Plays games from the start or from a position, and gives the report that `bones simulate --json` prints.

    A bot is a name, or a function that takes a game and a `Random` and gives a choice or its label. Such a function
    gets a copy of the game in which all that its seat cannot see has been dealt afresh.

    After Ctrl-C, the report covers the games so far and its `interrupted` is true.
    """
    simulation = Simulation(Setup(source, players, bots, seed, by), games, each_game)
    simulation.run(jobs, cluster)
    return simulation.report()


class Simulation(Run[_BatchTotals]):
    def __init__(self, setup: Setup, games: int, each_game: Callable[[GameRow], None] | None = None) -> None:
        super().__init__(games)
        self.setup, self.each_game = setup, each_game
        self.tally = _blank(setup)
        self.groups: dict[Reading, Tally] = {}
        self.actions = Counter(dict.fromkeys(_offered(setup), 0))
        self.failures = Failures()

    def run(self, jobs: int = 1, cluster: str | None = None, progress: Callable[[Self], None] | None = None) -> None:
        self._play(partial(_play_batch, self.setup, self.each_game is not None), jobs, cluster, progress)

    def merge(self, totals: _BatchTotals) -> None:
        self.tally.merge(totals.tally)
        for group, tally in totals.groups.items():
            self.groups.setdefault(group, _blank(self.setup)).merge(tally)
        if len(self.groups) > MOST_GROUPS:
            raise SetupError(f"'{self.setup.by}' splits the games into more than the limit of {MOST_GROUPS} groups")
        self.actions.update(totals.actions)
        self.failures.merge(totals.failures)
        if self.each_game:
            for row in totals.rows:
                self.each_game(row)

    def failure_counts(self) -> Sequence[Failures]:
        return [self.failures]

    def report(self) -> SimulationReport:
        setup, games = self.setup, self.tally.games
        actions = sorted(self.actions.items(), key=lambda pair: (-pair[1], pair[0]))
        return {
            **summary.of_setup(setup),
            "seconds": self.seconds,
            "interrupted": self.interrupted,
            "abandoned": self.abandoned,
            **summary.of_tally(self.tally, setup),
            "actions": {name: {"count": count, "per_game": count / (games or 1)} for name, count in actions},
            **summary.of_failures(self.failures),
            **self._grouping(),
        }

    def _grouping(self) -> GroupingReport:
        setup = self.setup
        if setup.by is None:
            return {}
        values = sorted(self.groups, key=lambda group: (isinstance(group, str), group))
        return {
            "by": setup.by,
            "groups": [{"value": value, **summary.of_tally(self.groups[value], setup)} for value in values],
        }


def _blank(setup: Setup) -> Tally:
    return Tally(setup.players, len(setup.rules.compiled.metrics))


def _offered(setup: Setup) -> list[str]:
    return [action.name for action in setup.rules.compiled.actions.values() if action.phases]


def _play_batch(setup: Setup, with_rows: bool, numbers: range) -> _BatchTotals:
    taken: list[Routine] = []
    results = play(setup, numbers, taken)
    totals = _BatchTotals(_blank(setup), {}, Counter(), Failures(), [])
    # Games with identical results are added together, which is quicker.
    for played, times in Counter(result for result in results if not isinstance(result, Failure)).items():
        totals.tally.add(played, times)
        for group in played.groups:
            if group not in totals.groups:
                totals.groups[group] = _blank(setup)
            totals.groups[group].add(played, times)
    for result in results:
        if isinstance(result, Failure):
            totals.failures.add(result)
    for routine, times in Counter(taken).items():
        totals.actions[_action_name(routine)] += times
    if with_rows:
        totals.rows.extend(_row(setup, number, result) for number, result in zip(numbers, results, strict=True))
    return totals


def _action_name(routine: Routine) -> str:
    if isinstance(routine, Question):
        return f"{routine.name} during {routine.phase.name}" if routine.phase else routine.name
    return routine.name


def _row(setup: Setup, number: int, result: FinishedGame | Failure) -> GameRow:
    if isinstance(result, Failure):
        return GameRow(number, result.seed, failure=result.message.partition("\n")[0])
    decisions, (winners, scores, reason), metrics, groups = result
    seats = [winner.index for winner in winners]
    return GameRow(number, setup.seed_of(number), decisions, seats, scores, str(reason), metrics, groups)
