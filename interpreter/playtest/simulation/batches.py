"""Cuts a run into batches, and keeps count of its time and its failures."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from time import perf_counter, thread_time
from typing import Any, NamedTuple, Self

from ...game.errors import SetupError
from ..parallel import ctrl_c_deferred, parallel_map
from .playouts import Failure

BATCH_SECONDS = 0.1
LARGEST_BATCH = 5000
FAILURES_KEPT = 3
HOPELESS = 5
"""If this many games from the start all fail to end, the rest are not tried."""


class Failures:
    """How many games failed, and the first of each of the first few faults."""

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


class _Timed(NamedTuple):
    games: int
    sums: Any
    seconds: float
    processor_seconds: float


class Run:
    """Games played in batches, whose sums are taken in in the games' order."""

    def __init__(self, games: int) -> None:
        if type(games) is not int or games < 1:
            raise SetupError(f"the number of games is a whole number from 1 up, so it cannot be {games!r}")
        self.wanted = games
        self.played = 0
        """Those that failed included."""
        self.seconds = self.processor_seconds = 0.0
        """Playing time, without loading."""
        self.interrupted = self.abandoned = False
        self._size = 1

    def absorb(self, sums: Any) -> None:
        raise NotImplementedError

    def failure_counts(self) -> Sequence[Failures]:
        raise NotImplementedError

    def _play(
        self,
        work: Callable[[Any, range], Any],
        shared: Any,
        jobs: int,
        cluster: str | None,
        progress: Callable[[Self], None] | None,
    ) -> None:
        began = None
        try:
            with closing(parallel_map(_timed, (work, shared), self._batches(), jobs=jobs, cluster=cluster)) as batches:
                for batch in batches:
                    with ctrl_c_deferred():
                        began = began or perf_counter() - batch.seconds  # by then a worker had loaded the rules
                        self._count(batch, began)
                        if progress:
                            progress(self)
                    if any(each.unfinished == self.played == HOPELESS for each in self.failure_counts()):
                        self.abandoned = self.played < self.wanted
                        break
        except KeyboardInterrupt:
            self.interrupted = True

    def _count(self, batch: _Timed, began: float) -> None:
        self.absorb(batch.sums)
        self.played += batch.games
        self.seconds = perf_counter() - began
        self.processor_seconds += batch.processor_seconds
        fitting = int(BATCH_SECONDS * batch.games / max(batch.seconds, 1e-6))
        self._size = max(1, min(fitting, 8 * batch.games, LARGEST_BATCH))

    def _batches(self) -> Iterator[range]:
        """Each is sized to be short, so that little is lost at Ctrl-C and no worker is left with a long last one."""
        first = 0
        while first < self.wanted:
            past = min(self.wanted, first + (self._size if first >= HOPELESS else 1))
            yield range(first, past)
            first = past


def _timed(job: tuple[Callable[[Any, range], Any], Any], numbers: range) -> _Timed:
    clock, processor = perf_counter(), thread_time()
    sums = job[0](job[1], numbers)
    return _Timed(len(numbers), sums, perf_counter() - clock, thread_time() - processor)
