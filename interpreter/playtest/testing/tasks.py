"""What one worker does at a time: the opening styles, or a short run of Hypothesis."""

import time
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from attrs import evolve

from ...game.rules import Rules
from ...runtime.bulk.testing import costs
from ...runtime.bulk.testing.trials import seed_of
from ..engines import EngineChoice
from .batches import Batch, BatchPlayer
from .examining import READ_THROUGHOUT
from .exploring import Enough, explore
from .faults import RUNAWAY, STALL, Fault
from .plans import Plan, PlanSpace
from .playing import is_past
from .results import Guidance, SearchResults
from .schedule import Sizes

_SHRINKING_WORK = costs.SECOND // 5
_FEWEST_SHRINKING_GAMES = 8


class Context(NamedTuple):
    """What all the tasks of a search share."""

    rules: Rules
    space: PlanSpace
    seed: int
    only: str | None = None
    """The name of the one check that is wanted."""

    def wants(self, fault: Fault) -> bool:
        return self.only in (None, fault.name)

    def __reduce__(self) -> tuple[object, ...]:
        """The space holds the rules' own records, which have code. So a worker makes it again from the rules."""
        return _unpickle_context, (self.rules, self.space.players, self.seed, self.only)


def _unpickle_context(rules: Rules, players: Sequence[int], seed: int, only: str | None) -> Context:
    return Context(rules, evolve(PlanSpace.of(rules), players=players), seed, only)


class Task(NamedTuple):
    first: int
    """The number of its first game. The task with game 0 plays the opening styles."""
    games: int
    seed: int
    sizes: Sizes
    known: Guidance
    engine: EngineChoice
    deadline: float | None = None
    """A value of `time.time()`."""


def run_task(context: Context, task: Task | None) -> SearchResults | None:
    return task and _Worker(context, task).run()


class _Worker:
    def __init__(self, context: Context, task: Task) -> None:
        self.context, self.task, self.known = context, task, task.known
        began = time.perf_counter()
        machine = task.engine.machine(context.rules.engine)
        self.player = BatchPlayer(context.rules, context.space, machine, context.wants, task.deadline)
        self.results = SearchResults(task.known.missing, compiling=time.perf_counter() - began)
        self._fault: Fault
        self._batch: Batch
        self._work_left = 0

    def run(self) -> SearchResults:
        space, task, sizes = self.context.space, self.task, self.task.sizes
        if task.first:
            explore(space, task.seed, sizes.plans, sizes.styles, sizes.strategic, self._fails, self._still_fails)
            return self.results
        for style in space.openings(Random(self.context.seed))[: task.games]:
            self._play(Plan(space.plainest, (style,)))
            if is_past(self.task.deadline):
                break
        return self.results

    def _play(self, plan: Plan) -> SearchResults:
        task, done = self.task, self.results.games
        games = min(task.sizes.games_a_plan, task.games - done)
        sample_every = 1 if task.first + done + games <= READ_THROUGHOUT else task.sizes.sample_every
        seed = seed_of(task.seed, done)
        self._batch = Batch(seed, task.first + done, games, task.sizes.most_work, sample_every, self.known)
        played = self.player.play(plan, self._batch)
        self.results.add(played)
        self.known = self.known.after(played)
        return played

    def _fails(self, plan: Plan) -> bool:
        played = self._play(plan)
        faults = self.player.new_failures(played.found, self._batch.known)
        # A game that never ends takes too long to play many times.
        if RUNAWAY in played.found or played.endless or is_past(self.task.deadline):
            raise Enough
        if faults and faults[0].name != STALL:
            self._fault, self._work_left = faults[0], _SHRINKING_WORK + 4 * played.work
            games, limit = max(self._batch.games, _FEWEST_SHRINKING_GAMES), played.found[faults[0]].case.decisions
            self._batch = self._batch._replace(games=games, limit=limit)
            return True
        if self.results.games >= self.task.games:
            raise Enough
        return False

    def _still_fails(self, plan: Plan) -> bool:
        """Whether the batch shows the same fault with a simpler plan, in a game that is no longer."""
        if self._work_left <= 0 or is_past(self.task.deadline):
            raise Enough
        played = self.player.play(plan, self._batch)
        self._work_left -= played.work
        if self._fault in played.found:
            self.results.found[self._fault] = played.found[self._fault]
        elif RUNAWAY in played.found:
            raise Enough
        return self._fault in played.found
