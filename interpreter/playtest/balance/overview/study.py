"""Runs the stages of an overview in turn, the most telling first, so that Ctrl-C leaves something worth reading."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple

from .....grammar.diagnostics import RulebookError
from ....game.errors import SetupError
from ....game.rules import Rules
from ...engines import EngineName
from ...simulation import Comparison, Setup, Simulation
from ...simulation.batches import Run
from ...simulation.setup import Seating
from ..cards import CardStudy
from .bases import base_of, changes
from .contrasts import cards_changed, rungs_changed
from .ladder import Climb
from .reports import DifferencesReport, OverviewReport
from .rungs import LadderSize, rungs_for
from .subjects import Subject
from .usage import Usage

GAMES = 2000

StageRun = Simulation | Comparison | CardStudy | Usage | Climb
Progress = Callable[[int, str], AbstractContextManager[Callable[[int], None]]]
"""Is given a stage's games and its name, and yields a function to call with how many have been played."""


class _Stage(NamedTuple):
    name: str
    run: StageRun


def overview(
    rules: Rules,
    games: int = GAMES,
    *,
    players: int | None = None,
    bots: Seating = "random",
    seed: int | None = None,
    alone: bool = False,
    budgets: Sequence[int] | None = None,
    ladder_games: int | None = None,
    jobs: int = 1,
    cluster: str | None = None,
    engine: EngineName = "auto",
) -> OverviewReport:
    """Gives the figures that `bones report --json` prints. A variant is set beside its base, unless it is `alone`.

    After Ctrl-C, they cover the games so far and `interrupted` is true.
    """
    if not isinstance(rules, Rules):
        raise SetupError(f"a report is of rules from `load`, not of {rules!r}")
    base = None if alone else base_of(rules)
    setup = Setup(rules, usual_players(rules, base) if players is None else players, bots, seed)
    study = Overview(setup, games, base, LadderSize(budgets, ladder_games), engine)
    study.run(jobs, cluster)
    return study.report()


def usual_players(rules: Rules, base: Rules | None) -> int:
    """The fewest that the rules allow, and their base too if that can be."""
    return next((count for count in rules.players if base is None or count in base.players), rules.players[0])


class Overview:
    def __init__(
        self, setup: Setup, games: int, base: Rules | None, ladder: LadderSize, engine: EngineName = "auto"
    ) -> None:
        if not all(isinstance(bot, str) for bot in setup.seated):
            raise SetupError("the bots of a report are given by name, such as 'random', 'search' or a strategy's")
        ladder.check()
        self._games, self._ladder = games, ladder
        self.subjects = [Subject(setup, games, engine)]
        """The rules, and then any base."""
        self.interrupted = False
        self._comparison: Comparison | None = None
        self._base_left_out: str | None = None
        self.runs: list[Run[Any]] = []
        """Those that have been started."""
        if base is not None:
            try:
                beside = Setup(base, setup.players, setup.seated, setup.seed)
            except (SetupError, RulebookError) as error:
                self._base_left_out = str(error)
            else:
                self.subjects.append(Subject(beside, games, engine))
                self._comparison = Comparison(beside, setup, games, engine=engine)

    def run(self, jobs: int = 1, cluster: str | None = None, progress: Progress | None = None) -> None:
        try:
            for name, run in self._stages():
                self.runs.append(run)
                with progress(run.wanted, name) if progress else nullcontext(_ignore) as show:
                    run.run(jobs, cluster, lambda run: show(run.played))
                if run.interrupted:
                    raise KeyboardInterrupt
        except KeyboardInterrupt:
            self.interrupted = True

    @property
    def has_failed(self) -> bool:
        """Whether a game met a rule error or never ended. One that the ladder gave up early does not count."""
        counts = [(failures, isinstance(run, Climb)) for run in self.runs for failures in run.failure_counts()]
        return any(failures.errors if on_ladder else len(failures) for failures, on_ladder in counts)

    def _stages(self) -> Iterator[_Stage]:
        """Each is run before the next is asked for, so a later one may depend on what the earlier ones found."""

        def named(name: str, subject: Subject) -> str:
            return name if subject is self.subjects[0] else f"{name} (base)"

        for subject in self.subjects:
            yield _Stage(named("Playing", subject), subject.simulation)
        playable = [subject for subject in self.subjects if subject.is_playable]
        if self._comparison and len(playable) == 2:
            yield _Stage("Comparing", self._comparison)
        for subject in playable:
            if subject.card_study.cards:
                yield _Stage(named("Measuring the cards", subject), subject.card_study)
            yield _Stage(named("Finding what is unused", subject), subject.usage)
        if not playable or self._ladder.games == 0:
            return
        together = playable[0].together
        # A variant that turns rivals into partners has no ladder in common with its base.
        climbing = [subject for subject in playable if subject.together == together]
        rungs = rungs_for([subject.workload for subject in climbing], together, self._games, self._ladder)
        for subject in climbing:
            subject.plan_ladder(rungs, together)
        for place in range(len(rungs)):
            for subject in climbing:
                if not any(climb.abandoned for climb in subject.climbs):
                    yield _Stage(named(f"Ladder, rung {place + 1} of {len(rungs)}", subject), subject.climbs[place])

    def report(self) -> OverviewReport:
        figures, *others = (subject.report() for subject in self.subjects)
        base = others[0] if others else None
        return {
            **figures,
            "engine": "native" if any(run.engine == "native" for run in self.runs) else "python",
            "seconds": sum(run.seconds for run in self.runs),
            "interrupted": self.interrupted,
            "abandoned": any(each.simulation.abandoned for each in self.subjects),
            "anchored": any(run.anchored for run in self.runs if not isinstance(run, Usage)),
            "base": base,
            "base_left_out": self._base_left_out,
            "changes": changes(self.subjects[1].setup.rules, self.subjects[0].setup.rules) if base else [],
            "comparison": self._differences(),
            "cards_changed": cards_changed(figures["cards"] or [], base["cards"] or []) if base else [],
            "rungs_changed": rungs_changed(figures["ladder"], base["ladder"]) if base else [],
        }

    def _differences(self) -> DifferencesReport | None:
        if self._comparison is None or not self._comparison.games:
            return None
        found = self._comparison.report()
        return {
            "games": found["games"],
            "level": found["level"],
            "not_compared": found["not_compared"],
            "differences": found["differences"],
        }


def _ignore(played: int) -> None:
    """Stands in for a progress bar."""
