"""Plays a run's games in batches, and keeps count of its time and its failed games.

A worker plays a batch and sends back only its totals. Totals are merged in the order of the games, so a report does not
depend on the number of workers, or on the back end.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, nullcontext
from itertools import compress
from time import perf_counter
from typing import Generic, NamedTuple, Self, TypeVar

from ...backends.wasm import Machine
from ...game.errors import SetupError
from ...runtime.bulk.job import Job
from ...runtime.bulk.playouts import Playouts
from ..engines import EngineChoice, EngineName, EngineUsed
from ..parallel import ctrl_c_deferred, parallel_map
from .playouts import Failure
from .profiling import Samples, sampling
from .reports import RunReport
from .setup import Setup

BATCH_SECONDS = 0.1
LARGEST_BATCH = 1_000_000
FAILURES_KEPT = 3
HOPELESS = 5
"""If the first this many games all fail to end, the run is abandoned."""


Totals = TypeVar("Totals")


class Failures:
    """Counts the failed games, and keeps an example of each of the first few different errors."""

    def __init__(self) -> None:
        self.errors = self.unfinished = 0
        self.examples: list[Failure] = []

    def __len__(self) -> int:
        return self.errors + self.unfinished

    def add(self, failure: Failure) -> None:
        self.unfinished += failure.unfinished
        self.errors += not failure.unfinished
        self._keep([failure])

    def merge(self, later: "Failures") -> None:
        self.errors += later.errors
        self.unfinished += later.unfinished
        self._keep(later.examples)

    def _keep(self, failures: Sequence[Failure]) -> None:
        for failure in failures:
            if len(self.examples) < FAILURES_KEPT and _place(failure) not in map(_place, self.examples):
                self.examples.append(failure)


def _place(failure: Failure) -> str:
    return failure.message.partition(": ")[0]


Machines = Sequence[Machine | None]
"""For each setup, its native code, or `None` to play it in Python."""


class _Batch(NamedTuple, Generic[Totals]):
    games: int
    totals: Totals
    seconds: float
    native: bool
    samples: Samples
    peeked: list[bool]
    """For each setup, whether a strategy has read something hidden."""
    anchored: bool


class _Work(NamedTuple, Generic[Totals]):
    """All that a worker needs."""

    setups: Sequence[Setup]
    choice: EngineChoice
    profiled: bool
    play: Callable[[Sequence[Setup], Machines, range], Totals]

    def machines(self) -> Machines:
        """Compiles the rules for the chosen back end, unless that has been done."""
        found = []
        for setup in self.setups:
            engine = setup.rules.engine
            found.append(self.choice.machine(engine, setup.job, profiled=self.profiled, expression=setup.expression))
            if found[-1] is None:
                engine.compile_all(for_bots=True)
        return found

    def batch(self, numbers: range) -> _Batch[Totals]:
        machines, samples = self.machines(), Samples()
        clock, earlier = perf_counter(), self._anchored_deals()
        with sampling(machines[0], samples) if self.profiled else nullcontext():
            totals = self.play(self.setups, machines, numbers)
        peeked = [setup.peeked for setup in self.setups]
        anchored = self._anchored_deals() > earlier
        return _Batch(len(numbers), totals, perf_counter() - clock, any(machines), samples, peeked, anchored)

    def _anchored_deals(self) -> int:
        return sum(setup.rules.knower.anchored for setup in self.setups)


class Run(ABC, Generic[Totals]):
    """The base of a simulation and a comparison. A subclass says how to merge the totals of a batch."""

    def __init__(self, setups: Sequence[Setup], games: int, engine: EngineName, profiled: bool = False) -> None:
        if type(games) is not int or games < 1:
            raise SetupError(f"the number of games is a whole number from 1 up, so it cannot be {games!r}")
        self.setups, self.wanted, self.profiled = setups, games, profiled
        self._choice = EngineChoice(engine, self._slowest_job(), max(setup.obstacle for setup in setups))
        self.engine: EngineUsed = "native" if engine == "native" else "python"
        """It is `native` once any game has been played natively."""
        self.played = 0
        """The number of games played, including those that failed."""
        self.handed_over = 0
        """How many games native code left for Python to play."""
        self.seconds = 0.0
        """The time spent playing, without the time to load and compile the rules."""
        self.samples = Samples()
        self.interrupted = self.abandoned = self.anchored = False
        self._size = 1

    @abstractmethod
    def merge(self, totals: Totals) -> None: ...

    @abstractmethod
    def failure_counts(self) -> Sequence[Failures]: ...

    def _run_report(self) -> RunReport:
        return {
            "engine": self.engine,
            "seconds": self.seconds,
            "interrupted": self.interrupted,
            "abandoned": self.abandoned,
            "anchored": self.anchored,
        }

    def _play(
        self,
        play: Callable[[Sequence[Setup], Machines, range], Totals],
        jobs: int,
        cluster: str | None,
        progress: Callable[[Self], None] | None,
        largest_batch: int = LARGEST_BATCH,
    ) -> None:
        work = _Work(self.setups, self._choice, self.profiled, play)
        try:
            self._turns_native()
            while self.played < self.wanted and not self.abandoned:  # the workers start again to change their code
                batches = parallel_map(_Work.batch, work, self._batches(largest_batch), jobs=jobs, cluster=cluster)
                with closing(batches):
                    if cluster is None:
                        work.machines()  # local workers inherit the code, or find it in the cache
                    self._gather(batches, progress)
        except KeyboardInterrupt:
            self.interrupted = True

    def _gather(self, batches: Iterator[_Batch[Totals]], progress: Callable[[Self], None] | None) -> None:
        began = None
        for batch in batches:
            with ctrl_c_deferred():
                began = began or perf_counter() - batch.seconds - self.seconds  # the clock starts with the first batch
                self._count(batch, began)
                if progress:
                    progress(self)
            if any(each.unfinished == self.played == HOPELESS for each in self.failure_counts()):
                self.abandoned = self.played < self.wanted
                return
            changes = [setup.allow_for_peeking() for setup in compress(self.setups, batch.peeked)]
            self._choice.job = self._slowest_job()
            if self._turns_native() or any(changes):
                return

    def _slowest_job(self) -> type[Job]:
        """The job whose time to compile decides the engine."""
        return next((setup.job for setup in self.setups if setup.job is not Playouts), Playouts)

    def _turns_native(self) -> bool:
        each = self.seconds / self.played if self.played else max(setup.least_seconds() for setup in self.setups)
        left = (self.wanted - self.played) * each
        return self._choice.reconsider([setup.rules.engine for setup in self.setups], self.seconds, left)

    def _count(self, batch: _Batch[Totals], began: float) -> None:
        self.merge(batch.totals)
        if batch.native and self.engine == "python":
            self.engine = "native"
            self.samples.clear()
        if batch.native == (self.engine == "native"):  # the back ends sample at different rates
            self.samples.update(batch.samples)
        self.played += batch.games
        self.anchored |= batch.anchored
        self.seconds = perf_counter() - began
        fitting = int(BATCH_SECONDS * batch.games / max(batch.seconds, 1e-6))
        self._size = max(1, min(fitting, 8 * batch.games))

    def _batches(self, largest: int) -> Iterator[range]:
        """Sizes each batch to take about `BATCH_SECONDS`, so that Ctrl-C loses little and workers finish together."""
        first = self.played
        while first < self.wanted:
            past = min(self.wanted, first + (min(self._size, largest) if first >= HOPELESS else 1))
            yield range(first, past)
            first = past
