"""Plays the games of a search, in rounds that double in size.

A round is guided by the results of earlier rounds only, so a seed gives the same games with any number of workers.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import NamedTuple

from ...game.rules import Rules
from ..parallel import MOST_JOBS, ctrl_c_deferred, parallel_map
from .faults import RUNAWAY
from .game_checker import GameChecker, Guidance, SearchResults
from .plans import Planner

_BATCHES = 8
_LARGEST_BATCH = 250


class Batch(NamedTuple):
    numbers: range
    known: Guidance
    deadline: float | None


def search(
    rules: Rules,
    planner: Planner,
    results: SearchResults,
    games: int,
    is_enough: Callable[[], bool] = bool,
    deadline: float | None = None,
    jobs: int = 1,
    cluster: str | None = None,
) -> None:
    """Adds games to `results`, and asks `is_enough` after each batch. `deadline` is a value of `time.time()`."""
    while results.games < games and not _is_past(deadline):
        batches = _round(results.games, games, _guidance(results), deadline)
        # The first games are played in this process, so that forked workers inherit the code that they compiled.
        workers = 1 if results.games < _BATCHES and 1 < jobs <= MOST_JOBS and not cluster else jobs
        with closing(
            parallel_map(play_batch, (rules, planner), batches, jobs=workers, cluster=cluster)
        ) as batch_results:
            for result in batch_results:
                with ctrl_c_deferred():
                    _add(results, result)
                if is_enough():
                    return
                if result.met_endless_game or _is_past(deadline):
                    break


def _round(first: int, games: int, known: Guidance, deadline: float | None) -> Iterator[Batch]:
    """The batches of one round, which has about as many games as all the earlier rounds together."""
    size = max(1, min(first // _BATCHES, _LARGEST_BATCH))
    past = min(games, first + max(1, min(first, 20_000)))
    return (Batch(range(start, min(start + size, past)), known, deadline) for start in range(first, past, size))


def play_batch(shared: tuple[Rules, Planner], batch: Batch) -> SearchResults:
    rules, planner = shared
    checker = GameChecker(rules, planner.space.numbers, batch.known)
    for number, (plan, random) in zip(batch.numbers, planner.plans(batch.numbers, batch.known.strategic), strict=True):
        checker.play(plan, random, number)
        if checker.results.met_endless_game or _is_past(batch.deadline):
            break
    checker.results.missing = checker.coverage.numbers
    return checker.results


def _guidance(results: SearchResults) -> Guidance:
    (other_games, other_decisions), (games, decisions) = results.by_others, results.by_strategies
    # Strategies are slow, so they keep a large share of the games only if theirs last longer than the others'.
    strategic = results.games < 48 or decisions * other_games > 1.3 * other_decisions * games
    return Guidance(
        results.missing,
        frozenset(fault.name for fault in results.found if fault.sort == "possible"),
        frozenset(results.audited),
        strategic,
        horizon=long_enough(results),
        endless=long_enough(results) if results.endless else 0,
        runaway=RUNAWAY in results.found,
    )


def long_enough(results: SearchResults) -> int:
    """The horizon: the number of decisions within which a game should end if it can."""
    return max(1000, 2 * results.longest)


def _add(results: SearchResults, more: SearchResults) -> None:
    results.games += more.games
    results.decisions += more.decisions
    results.longest = max(results.longest, more.longest)
    results.missing &= more.missing
    results.audited |= more.audited
    results.endless |= more.endless
    results.by_strategies = results.by_strategies.plus(more.by_strategies)
    results.by_others = results.by_others.plus(more.by_others)
    for fault, found in more.found.items():
        if fault not in results.found or found.case.decisions < results.found[fault].case.decisions:
            results.found[fault] = found


def _is_past(deadline: float | None) -> bool:
    return deadline is not None and time.time() >= deadline
