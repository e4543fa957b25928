"""Plays the games of a search, in rounds that double in size.

A round is guided by the results of earlier rounds only, and its tasks' results are added in order. So a seed gives the
same games with any number of workers, and on either back end.
"""

import gc
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from copy import copy
from random import Random

from ...backends.wasm import Machine
from ...runtime.bulk.testing.trials import seed_of
from ..engines import EngineChoice
from ..parallel import check_workers, ctrl_c_deferred, parallel_map
from .playing import is_past
from .results import Guidance, SearchResults
from .schedule import opening_sizes, sizes_after
from .tasks import Context, Task, run_task


class Search:
    """Adds its games to `results`. `most_seconds` is a limit on time, which leaves out compiling."""

    def __init__(
        self,
        context: Context,
        results: SearchResults,
        choice: EngineChoice,
        most_seconds: float | None,
        jobs: int,
        cluster: str | None,
    ) -> None:
        check_workers(jobs, cluster)
        self.context, self.results, self.jobs, self.cluster = context, results, jobs, cluster
        self.choice, self.most_seconds = choice, most_seconds
        self.machine: Machine | None = None
        self._compiling = 0.0
        self._began = time.time()
        self._tasks_done = 0
        self._round: deque[Task] = deque()
        """The tasks of the present round that have not been handed out."""
        self._awaited: deque[bool] = deque()
        """For each task that has been handed out, whether its result is still wanted."""
        self._state_size = context.rules.initial_state(context.rules.players[0]).size()

    @property
    def seconds(self) -> float:
        """The time that it has taken, without the time to compile the rules."""
        return max(0.0, time.time() - self._began - self._compiling - self.results.compiling)

    @property
    def deadline(self) -> float | None:
        compiling = self._compiling + self.results.compiling
        return None if self.most_seconds is None else self._began + compiling + self.most_seconds

    def run(self, games: int, is_enough: Callable[[], bool], seconds_left: Callable[[], float]) -> None:
        """Adds games to the results until there are this many, and asks `is_enough` after each task.

        `seconds_left` guesses how long the rest would take in Python, so that it can tell if compiling would pay.
        """

        def stops() -> bool:
            if is_enough() or is_past(self.deadline):
                return True
            self._reconsider(seconds_left())
            return False

        self._reconsider(seconds_left())
        self._round.clear()
        if not self.results.games:  # the openings are played here, so that forked workers inherit the compiled code
            self._play(games, 1, None, lambda: True)
            if stops():
                return
        self._play(games, self.jobs, self.cluster, stops)

    def _play(self, games: int, jobs: int, cluster: str | None, stops: Callable[[], bool]) -> None:
        self._awaited.clear()
        played = parallel_map(run_task, self.context, self._tasks(games), jobs=jobs, cluster=cluster)
        with _collector_frozen(), closing(played):
            for more in played:
                if self._awaited.popleft() and more is not None:
                    self._add(more)
                    if stops():
                        return

    def _tasks(self, games: int) -> Iterator[Task | None]:
        """Workers are sent `None` while a round's last results are awaited, so that they need not start again."""
        while self._round or any(self._awaited) or self.results.games < games:
            if not self._round and not any(self._awaited):
                self._plan_round(games)
            self._awaited.append(bool(self._round))
            task = self._round.popleft() if self._round else None
            yield task and task._replace(engine=copy(self.choice), deadline=self.deadline)

    def _plan_round(self, wanted: int) -> None:
        context, results = self.context, self.results
        if results.games:
            sizes = sizes_after(results, wanted, self._state_size)
        else:
            sizes = opening_sizes(len(context.space.openings(Random(context.seed))), wanted, self._state_size)
        known, past, size = Guidance(results.missing).after(results), results.games + sizes.games, sizes.games_a_plan
        for count, first in enumerate(range(results.games, past, size * sizes.plans), self._tasks_done):
            games = min(size * sizes.plans, past - first)
            self._round.append(Task(first, games, seed_of(context.seed % 2**64, count), sizes, known, self.choice))

    def _add(self, more: SearchResults) -> None:
        results = self.results
        is_news = more.endless > results.endless or any(f.is_failure and f not in results.found for f in more.found)
        with ctrl_c_deferred():
            results.add(more)
        self._tasks_done += 1
        if is_news:  # the rest of the round would find it again, and that is slow
            self._round.clear()
            self._awaited = deque([False] * len(self._awaited))

    def _reconsider(self, seconds_left: float) -> None:
        engine = self.context.rules.engine
        self.choice.reconsider([engine], self.seconds if self.results.games else 0.0, seconds_left)
        if self.choice.native and self.machine is None:
            began = time.time()
            self.machine = self.choice.machine(engine)
            self._compiling += time.time() - began


@contextmanager
def _collector_frozen() -> Iterator[None]:
    """Spares the garbage collector from walking the rules again and again, which takes up to a tenth of a search."""
    is_ours = not gc.get_freeze_count()
    if is_ours:
        gc.freeze()
    try:
        yield
    finally:
        if is_ours:
            gc.unfreeze()
