"""One simulation: its games, and what they add up to."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ...game.errors import SetupError
from ...game.game import Game
from ...game.rules import Rules
from ...runtime.model import Question, Routine
from . import summary
from .batches import Failures, Run
from .playouts import Failure, Played, Reading, play
from .setup import Seating, Setup
from .tally import Tally

MOST_GROUPS = 200


class GameRow(NamedTuple):
    """One game. If it failed, only its number, seed and failure say anything."""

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
) -> dict[str, Any]:
    """Plays games by some rules, or on from a game's position, and gives what `bones simulate --json` prints.

    A bot is a name, or a function of a game and a `Random` that gives one of the game's choices or its label. That game
    is dealt afresh for the bot's seat. After Ctrl-C the report covers the games so far, and says `interrupted`.
    """
    simulation = Simulation(Setup(source, players, bots, seed, by), games, each_game)
    simulation.run(jobs, cluster)
    return simulation.report()


class Simulation(Run):
    def __init__(self, setup: Setup, games: int, each_game: Callable[[GameRow], None] | None = None) -> None:
        super().__init__(games)
        self.setup, self.each_game = setup, each_game
        self.tally = _blank(setup)
        self.groups: dict[Reading, Tally] = {}
        self.actions = Counter(dict.fromkeys(_offered(setup), 0))
        self.failures = Failures()

    def run(self, jobs: int = 1, cluster: str | None = None, progress: Callable[[Run], None] | None = None) -> None:
        self._play(_play_batch, (self.setup, self.each_game is not None), jobs, cluster, progress)

    def absorb(self, sums: _BatchTotals) -> None:
        self.tally.merge(sums.tally)
        for group, tally in sums.groups.items():
            self.groups.setdefault(group, _blank(self.setup)).merge(tally)
        if len(self.groups) > MOST_GROUPS:
            raise SetupError(f"'{self.setup.by}' splits the games into more than the limit of {MOST_GROUPS} groups")
        self.actions.update(sums.actions)
        self.failures.merge(sums.failures)
        if self.each_game:
            for row in sums.rows:
                self.each_game(row)

    def failure_counts(self) -> Sequence[Failures]:
        return [self.failures]

    def report(self) -> dict[str, Any]:
        setup, games = self.setup, self.tally.games
        actions = sorted(self.actions.items(), key=lambda pair: (-pair[1], pair[0]))
        report = {
            **summary.of_setup(setup),
            "seconds": self.seconds,
            "interrupted": self.interrupted,
            "abandoned": self.abandoned,
            **summary.of_tally(self.tally, setup),
            "actions": {name: {"count": count, "per_game": count / (games or 1)} for name, count in actions},
            **summary.of_failures(self.failures),
        }
        if setup.by is not None:
            groups = sorted(self.groups, key=lambda group: (isinstance(group, str), group))
            report["by"] = setup.by
            report["groups"] = [{"value": group, **summary.of_tally(self.groups[group], setup)} for group in groups]
        return report


def _blank(setup: Setup) -> Tally:
    return Tally(setup.players, len(setup.rules.compiled.metrics))


def _offered(setup: Setup) -> list[str]:
    return [action.name for action in setup.rules.compiled.actions.values() if action.phases]


def _play_batch(job: tuple[Setup, bool], numbers: range) -> _BatchTotals:
    setup, with_rows = job
    taken: list[Routine] = []
    results = play(setup, numbers, taken)
    sums = _BatchTotals(_blank(setup), {}, Counter(), Failures(), [])
    # Games that went alike are added up once.
    for played, times in Counter(result for result in results if not isinstance(result, Failure)).items():
        sums.tally.add(played, times)
        for group in played[3]:
            if group not in sums.groups:
                sums.groups[group] = _blank(setup)
            sums.groups[group].add(played, times)
    for result in results:
        if isinstance(result, Failure):
            sums.failures.add(result)
    for routine, times in Counter(taken).items():
        sums.actions[_action_name(routine)] += times
    if with_rows:
        sums.rows.extend(_row(setup, number, result) for number, result in zip(numbers, results, strict=True))
    return sums


def _action_name(routine: Routine) -> str:
    if isinstance(routine, Question):
        return f"{routine.name} during {routine.phase.name}" if routine.phase else routine.name
    return routine.name


def _row(setup: Setup, number: int, result: Played | Failure) -> GameRow:
    if isinstance(result, Failure):
        return GameRow(number, result.seed, failure=result.message.partition("\n")[0])
    decisions, (winners, scores, reason), metrics, groups = result
    seats = [winner.index for winner in winners]
    return GameRow(number, setup.seed_of(number), decisions, seats, scores, str(reason), metrics, groups)
