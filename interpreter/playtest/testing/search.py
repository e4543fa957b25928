"""Plays many games, in rounds. Each round is steered by those before it, however their games were spread."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import NamedTuple

from ...game.rules import Rules
from ..parallel import MOST_JOBS, ctrl_c_deferred, parallel_map
from .faults import RUNAWAY
from .plans import Planner
from .trial import Knowledge, Referee, Tally

_BATCHES = 8
_LARGEST_BATCH = 250


class Batch(NamedTuple):
    numbers: range
    known: Knowledge
    deadline: float | None


def search(
    rules: Rules,
    planner: Planner,
    tally: Tally,
    games: int,
    is_enough: Callable[[], bool] = bool,
    deadline: float | None = None,
    jobs: int = 1,
    cluster: str | None = None,
) -> None:
    """Adds to the tally, asking `is_enough` after each batch. `deadline` is by `time.time()`."""
    while tally.games < games and not _is_past(deadline):
        batches = _round(tally.games, games, _knowledge(tally), deadline)
        # The first games are played here, so that the workers inherit the code that those have lowered.
        workers = 1 if tally.games < _BATCHES and 1 < jobs <= MOST_JOBS and not cluster else jobs
        with closing(parallel_map(play_batch, (rules, planner), batches, jobs=workers, cluster=cluster)) as results:
            for result in results:
                with ctrl_c_deferred():
                    _add(tally, result)
                if is_enough():
                    return
                if result.has_slow_news or _is_past(deadline):
                    break


def _round(first: int, games: int, known: Knowledge, deadline: float | None) -> Iterator[Batch]:
    """About as many games again as have been played."""
    size = max(1, min(first // _BATCHES, _LARGEST_BATCH))
    past = min(games, first + max(1, min(first, 20_000)))
    return (Batch(range(start, min(start + size, past)), known, deadline) for start in range(first, past, size))


def play_batch(shared: tuple[Rules, Planner], batch: Batch) -> Tally:
    rules, planner = shared
    referee = Referee(rules, planner.space.numbers, batch.known)
    for number, (plan, random) in zip(batch.numbers, planner.plans(batch.numbers, batch.known.strategic), strict=True):
        referee.play(plan, random, number)
        if referee.tally.has_slow_news or _is_past(batch.deadline):
            break
    referee.tally.missing = referee.coverage.numbers
    return referee.tally


def _knowledge(tally: Tally) -> Knowledge:
    (other_games, other_decisions), (games, decisions) = tally.lengths[False], tally.lengths[True]
    # Strategies are slow. They keep a large share only if they go deeper into the game than the other styles do.
    strategic = tally.games < 48 or decisions * other_games > 1.3 * other_decisions * games
    return Knowledge(
        tally.missing,
        frozenset(fault.name for fault in tally.found if fault.sort == "possible"),
        frozenset(tally.audited),
        strategic,
        patience=long_enough(tally),
        endless=long_enough(tally) if tally.endless else 0,
        runaway=RUNAWAY in tally.found,
    )


def long_enough(tally: Tally) -> int:
    """Decisions in which a game that can end should."""
    return max(1000, 2 * tally.longest)


def _add(tally: Tally, more: Tally) -> None:
    tally.games += more.games
    tally.decisions += more.decisions
    tally.longest = max(tally.longest, more.longest)
    tally.missing &= more.missing
    tally.audited |= more.audited
    tally.endless |= more.endless
    for key, counts in more.lengths.items():
        tally.lengths[key] = [ours + theirs for ours, theirs in zip(tally.lengths[key], counts, strict=True)]
    for fault, found in more.found.items():
        if fault not in tally.found or found[1].decisions < tally.found[fault][1].decisions:
            tally.found[fault] = found


def _is_past(deadline: float | None) -> bool:
    return deadline is not None and time.time() >= deadline
