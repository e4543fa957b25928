"""Plays more games of many settings, with one compilation of the rules and one set of workers.

The games are cut into pieces by the clock. A sample holds only exact totals, and a failure keeps only the first game
that failed, so neither depends on where the cuts fall.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from copy import copy
from time import perf_counter
from typing import NamedTuple

from attrs import define, field

from .....grammar.diagnostics import RulebookError
from ....game.errors import SetupError
from ....runtime.bulk.job import Job
from ....runtime.bulk.results import Reading
from ....runtime.model import Setting
from ...engines import EngineChoice, EngineName
from ...parallel import ctrl_c_deferred, kept_workers
from ...simulation.batches import BATCH_SECONDS
from ...simulation.moments import Moments
from ...simulation.playouts import MOST_AT_ONCE, Played
from ...simulation.setup import Setup
from ...simulation.statistics import Reach
from .reports import Problem

DECISIONS = "decisions"
SETUPS_KEPT = 64


@define(eq=False)
class Sample:
    """The totals of one setting's games, which are numbered from `first`."""

    settings: dict[str, Setting]
    first: int = 0
    games: int = 0
    winners: Counter[int] = field(factory=Counter)
    """How many games each set of seats won, with a bit for each seat."""
    figures: dict[str, Moments] = field(factory=dict)
    amounts: dict[str | None, Reach | None] = field(factory=dict)
    """The range that the rulebook's text suggests for each metric."""
    problem: Problem | None = None
    """If a game failed, it is the last that `games` counts, and the totals mean nothing."""

    def merge(self, later: "Sample") -> None:
        self.games += later.games
        self.winners += later.winners
        for name, values in later.figures.items():
            self.figures[name] = self.figures.get(name, Moments()) + values
        self.amounts, self.problem = later.amounts, later.problem


class _Piece(NamedTuple):
    place: int
    """That of its sample, among those that are being played."""
    settings: dict[str, Setting]
    numbers: range
    job: type[Job]
    choice: EngineChoice


class _Outcome(NamedTuple):
    place: int
    sample: Sample
    seconds: float = 0.0
    native: bool = False
    peeked: bool = False
    anchored: bool = False


class _Player:
    """What a worker runs. `figures` are the metrics to add up, and perhaps `DECISIONS`."""

    def __init__(self, setup: Setup, figures: Sequence[str]) -> None:
        self._base, self._figures = setup, figures
        self._setups: dict[str, Setup] = {}

    def __call__(self, piece: _Piece) -> _Outcome:
        sample = Sample(piece.settings)
        try:
            setup = self._setup(piece.settings)
        except (RulebookError, SetupError) as error:
            sample.problem = load_problem(error)
            return _Outcome(piece.place, sample)
        setup.job, machine = piece.job, piece.choice.machine(setup.rules.engine, piece.job)
        began, anchored = perf_counter(), setup.rules.knower.anchored
        size = 1 if piece.numbers.start == 0 else MOST_AT_ONCE  # a game that never ends is slow, so few are risked
        while (left := piece.numbers[sample.games :]) and not sample.problem:
            sample.merge(self._totals(setup, Played(setup, machine, left[:size])))
            size = min(16 * size, MOST_AT_ONCE)
        is_anchored = setup.rules.knower.anchored > anchored
        return _Outcome(piece.place, sample, perf_counter() - began, machine is not None, setup.peeked, is_anchored)

    def _setup(self, settings: dict[str, Setting]) -> Setup:
        key, base = repr(settings), self._base
        if key not in self._setups:
            if len(self._setups) >= SETUPS_KEPT:
                del self._setups[next(iter(self._setups))]
            self._setups[key] = Setup(base.rules.with_options(settings), base.players, base.seated, base.seed)
        return self._setups[key]

    def _totals(self, setup: Setup, played: Played) -> Sample:
        if played.failures:
            failure = played.failures[0]
            message = f"the game with seed {failure.seed}: {failure.message}"
            problem = Problem(sort="unfinished" if failure.unfinished else "error", message=message)
            return Sample({}, games=failure.number - played.numbers.start + 1, problem=problem)
        games = played.finished
        columns: dict[str, Sequence[Reading]] = {DECISIONS: games.decisions}
        columns.update(zip(setup.rules.metrics, games.metrics, strict=True))
        sample = Sample({}, games=len(games), winners=Counter(games.winners))
        for name in self._figures:
            if counts := {value: times for value, times in Counter(columns[name]).items() if isinstance(value, int)}:
                sample.figures[name] = Moments.of_counts(counts)
        if self._figures:
            sample.amounts = setup.amounts
        return sample


def load_problem(error: RulebookError | SetupError) -> Problem:
    if isinstance(error, SetupError):
        return Problem(sort="load", message=str(error))
    first = next(each for each in error.diagnostics if each.severity == "error")
    return Problem(sort="load", message=f"{first.span}: {first.message}")


class Sampler:
    """Its workers start when they are first needed, and stay until `rest`."""

    def __init__(self, setup: Setup, figures: Sequence[str], engine: EngineName, wanted: int) -> None:
        """`wanted` is the fewest games that the whole run is likely to need."""
        self._setup, self._player, self._wanted = setup, _Player(setup, figures), wanted
        self._choice = EngineChoice(engine, setup.job, setup.obstacle)
        self.jobs = 1
        self.cluster: str | None = None
        self.games, self.seconds = 0, 0.0
        self.native, self.anchored = engine == "native", False
        self._stack = ExitStack()
        self._map: Callable[[Iterable[_Piece]], Iterator[_Outcome]] | None = None
        self._size = 1

    def rest(self) -> None:
        self._map = None
        self._stack.close()

    def play(self, samples: Sequence[Sample], games: int, progress: Callable[[], None]) -> None:
        """Brings each sample up to this many games, unless one of its games fails."""
        past = self.games + sum(max(0, games - sample.games) for sample in samples if not sample.problem)
        if past == self.games:
            return
        self._choose_engine(past)
        if self._map is None:
            self._map = self._stack.enter_context(kept_workers(self._player, self.jobs, self.cluster))
        clock = perf_counter()
        for outcome in self._map(self._pieces(samples, games)):
            with ctrl_c_deferred():
                self.seconds += perf_counter() - clock
                if not samples[outcome.place].problem:
                    self._count(samples[outcome.place], outcome)
            progress()
            self._choose_engine(past)
            clock = perf_counter()

    def _pieces(self, samples: Sequence[Sample], games: int) -> Iterator[_Piece]:
        for place, sample in enumerate(samples):
            left = range(sample.first + sample.games, sample.first + games)
            while left and not sample.problem:
                numbers, left = left[: self._size], left[self._size :]
                yield _Piece(place, sample.settings, numbers, self._setup.job, copy(self._choice))

    def _count(self, sample: Sample, outcome: _Outcome) -> None:
        played = outcome.sample.games
        sample.merge(outcome.sample)
        self.games += played
        self.native |= outcome.native
        self.anchored |= outcome.anchored and not sample.problem
        if outcome.peeked and self._setup.allow_for_peeking():
            self._choice.job = self._setup.job
        if not sample.problem:
            fitting = int(BATCH_SECONDS * played / max(outcome.seconds, 1e-6))
            if fitting > self._size or outcome.seconds > BATCH_SECONDS:  # a short piece is mostly overhead
                self._size = max(1, min(fitting, max(self._size, 8 * played)))

    def _choose_engine(self, past: int) -> None:
        """Compiles here if that is due, so that local workers inherit the code or find it in the cache."""
        engine = self._setup.rules.engine
        each = self.seconds / self.games if self.games else self._setup.least_seconds()
        self._choice.reconsider([engine], self.seconds, each * max(self._wanted, past - self.games, self.games))
        if self.cluster is None:
            self._choice.machine(engine)
