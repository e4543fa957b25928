"""Plays a run's games in batches, and keeps count of its time and its failed games.

A worker plays a batch and sends back only its totals. Totals are merged in the order of the games, so a report does not
depend on the number of workers.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from time import perf_counter
from typing import Generic, NamedTuple, Self, TypeVar

from ...game.errors import SetupError
from ..parallel import ctrl_c_deferred, parallel_map
from .playouts import Failure

BATCH_SECONDS = 0.1
LARGEST_BATCH = 5000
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


class _Timed(NamedTuple, Generic[Totals]):
    games: int
    totals: Totals
    seconds: float


class Run(ABC, Generic[Totals]):
    """The base of a simulation and a comparison. A subclass says how to merge the totals of a batch."""

    def __init__(self, games: int) -> None:
        if type(games) is not int or games < 1:
            raise SetupError(f"the number of games is a whole number from 1 up, so it cannot be {games!r}")
        self.wanted = games
        self.played = 0
        """The number of games played, including those that failed."""
        self.seconds = 0.0
        """The time spent playing, without the time to load the rules."""
        self.interrupted = self.abandoned = False
        self._size = 1

    @abstractmethod
    def merge(self, totals: Totals) -> None: ...

    @abstractmethod
    def failure_counts(self) -> Sequence[Failures]: ...

    def _play(
        self,
        work: Callable[[range], Totals],
        jobs: int,
        cluster: str | None,
        progress: Callable[[Self], None] | None,
    ) -> None:
        began = None
        try:
            with closing(parallel_map(_timed, work, self._batches(), jobs=jobs, cluster=cluster)) as batches:
                for batch in batches:
                    with ctrl_c_deferred():
                        began = began or perf_counter() - batch.seconds  # the clock starts with the first batch
                        self._count(batch, began)
                        if progress:
                            progress(self)
                    if any(each.unfinished == self.played == HOPELESS for each in self.failure_counts()):
                        self.abandoned = self.played < self.wanted
                        break
        except KeyboardInterrupt:
            self.interrupted = True

    def _count(self, batch: _Timed[Totals], began: float) -> None:
        self.merge(batch.totals)
        self.played += batch.games
        self.seconds = perf_counter() - began
        fitting = int(BATCH_SECONDS * batch.games / max(batch.seconds, 1e-6))
        self._size = max(1, min(fitting, 8 * batch.games, LARGEST_BATCH))

    def _batches(self) -> Iterator[range]:
        """Sizes each batch to take about `BATCH_SECONDS`, so that Ctrl-C loses little and workers finish together."""
        first = 0
        while first < self.wanted:
            past = min(self.wanted, first + (self._size if first >= HOPELESS else 1))
            yield range(first, past)
            first = past


def _timed(work: Callable[[range], Totals], numbers: range) -> _Timed[Totals]:
    clock = perf_counter()
    totals = work(numbers)
    return _Timed(len(numbers), totals, perf_counter() - clock)
