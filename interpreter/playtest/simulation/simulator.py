"""Runs one simulation, and adds up its games into a report."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, Self

from ...game.errors import SetupError
from ...game.game import Game
from ...game.rules import Rules
from ...runtime.bulk.results import Reading
from ..engines import EngineName
from . import summary
from .batches import LARGEST_BATCH, Failures, Machines, Run
from .columns import seats_in
from .playouts import Played, portions
from .profiling import profile_report
from .reports import ActionReport, GroupingReport, ProfilingReport, SimulationReport
from .rotation import places_of
from .setup import Seating, Setup
from .tally import Tally

MOST_GROUPS = 200
MOST_ROWS = 5000
"""The most games in a batch when each has a row, since Ctrl-C waits while a batch's rows are handed out."""
BY_WARNING = (
    "These groups show association only, and not cause: a card that does nothing can go with winning, because those "
    "who last longer draw more. To learn what getting a card does, use `bones cards`."
)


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


class _BatchTotals:
    def __init__(self, setup: Setup) -> None:
        self.tally = _blank(setup)
        self.groups: dict[Reading, Tally] = {}
        self.actions = Counter[str]()
        self.cards = Counter[tuple[str, str]]()
        self.failures = Failures()
        self.rows: list[GameRow] = []
        self.handed_over = 0

    def add(self, setup: Setup, played: Played) -> None:
        games, members = played.finished, defaultdict[Reading, list[int]](list)
        self.tally.add(games)
        for place, group in games.memberships:
            members[group].append(place)
        for group, places in members.items():
            self.groups.setdefault(group, _blank(setup)).add(games.only(places))
        self.actions.update(games.actions)
        self.cards.update(games.cards)
        for failure in played.failures:
            self.failures.add(failure)
        self.handed_over += played.handed_over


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
    engine: EngineName = "auto",
    profile: bool = False,
    rotate: bool = False,
    by_card: bool = False,
) -> SimulationReport:
    """Plays games from the start or from a position, and gives the report that `bones simulate --json` prints.

    A bot is a name, or a function that takes a game and a `Random` and gives a choice or its label. Such a function
    gets a copy of the game in which all that its seat cannot see has been dealt afresh.

    With `rotate`, the bots move one seat on after each game, and the report's `by_bot` says how each of them did.
    With `by_card`, each of its `actions` is split by card. With `profile`, it lists the rulebook's costliest lines.

    After Ctrl-C, the report covers the games so far and its `interrupted` is true.
    """
    setup = Setup(source, players, bots, seed, by, rotate=rotate, by_card=by_card)
    simulation = Simulation(setup, games, each_game, engine=engine, profile=profile)
    simulation.run(jobs, cluster)
    return simulation.report()


class Simulation(Run[_BatchTotals]):
    def __init__(
        self,
        setup: Setup,
        games: int,
        each_game: Callable[[GameRow], None] | None = None,
        *,
        engine: EngineName = "auto",
        profile: bool = False,
    ) -> None:
        super().__init__([setup], games, engine, profile)
        self.setup, self.each_game = setup, each_game
        self.tally = _blank(setup)
        self.groups: dict[Reading, Tally] = {}
        self.actions = Counter(dict.fromkeys(_offered(setup), 0))
        self.cards = Counter[tuple[str, str]]()
        self.failures = Failures()

    def run(self, jobs: int = 1, cluster: str | None = None, progress: Callable[[Self], None] | None = None) -> None:
        with_rows = self.each_game is not None
        self._play(partial(_play_batch, with_rows), jobs, cluster, progress, MOST_ROWS if with_rows else LARGEST_BATCH)

    def merge(self, totals: _BatchTotals) -> None:
        self.tally.merge(totals.tally)
        for group, tally in totals.groups.items():
            self.groups.setdefault(group, _blank(self.setup)).merge(tally)
        if len(self.groups) > MOST_GROUPS:
            raise SetupError(f"'{self.setup.by}' splits the games into more than the limit of {MOST_GROUPS} groups")
        self.actions.update(totals.actions)
        self.cards.update(totals.cards)
        self.failures.merge(totals.failures)
        self.handed_over += totals.handed_over
        if self.each_game:
            for row in totals.rows:
                self.each_game(row)

    def failure_counts(self) -> Sequence[Failures]:
        return [self.failures]

    def report(self) -> SimulationReport:
        setup = self.setup
        return {
            **summary.of_setup(setup),
            **self._run_report(),
            **summary.of_tally(self.tally, setup),
            "actions": self._actions(),
            **summary.of_failures(self.failures),
            **self._grouping(),
            **self._profile(),
        }

    def _actions(self) -> dict[str, ActionReport]:
        games = self.tally.games or 1
        found: dict[str, ActionReport] = {}
        for name, count in sorted(self.actions.items(), key=lambda pair: (-pair[1], pair[0])):
            found[name] = {"count": count, "per_game": count / games}
            if self.setup.by_card:
                found[name]["cards"] = {}
        for (name, card), count in sorted(self.cards.items(), key=lambda pair: (-pair[1], pair[0])):
            found[name]["cards"][card] = {"count": count, "per_game": count / games}
        return found

    def _profile(self) -> ProfilingReport:
        return {"profile": profile_report(self.samples)} if self.profiled else {}

    def _grouping(self) -> GroupingReport:
        setup = self.setup
        if setup.by is None:
            return {}
        values = sorted(self.groups, key=lambda group: (isinstance(group, str), group))
        return {
            "by": setup.by,
            "by_warning": BY_WARNING,
            "groups": [{"value": value, **summary.of_tally(self.groups[value], setup)} for value in values],
        }


def _blank(setup: Setup) -> Tally:
    return Tally(setup.players, len(setup.rules.compiled.metrics), places_of(setup.seated) if setup.rotate else ())


def _offered(setup: Setup) -> list[str]:
    return [action.name for action in setup.rules.compiled.actions.values() if action.phases]


def _play_batch(with_rows: bool, setups: Sequence[Setup], machines: Machines, numbers: range) -> _BatchTotals:
    (setup,), (machine,) = setups, machines
    totals = _BatchTotals(setup)
    for portion in portions(numbers):
        played = Played(setup, machine, portion)
        totals.add(setup, played)
        if with_rows:
            totals.rows += _rows(setup, played)
    return totals


def _rows(setup: Setup, played: Played) -> list[GameRow]:
    games, groups = played.finished, defaultdict[int, tuple[Reading, ...]](tuple)
    for place, group in games.memberships:
        groups[place] += (group,)
    rows = [
        GameRow(
            number,
            setup.seed_of(number),
            games.decisions[place],
            seats_in(games.winners[place]),
            tuple([column[place] for column in games.scores]),
            games.reasons[place],
            tuple([column[place] for column in games.metrics]),
            groups[place],
        )
        for place, number in enumerate(played.finished_numbers())
    ]
    rows += [GameRow(each.number, each.seed, failure=each.message.partition("\n")[0]) for each in played.failures]
    return sorted(rows, key=lambda row: row.number)
