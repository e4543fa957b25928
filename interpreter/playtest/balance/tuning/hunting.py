"""Looks for a game that breaks the rules under one setting, with the search of `bones test`.

Every option is held at its value, so that a setting is not blamed for what another option does. Every number of
players is tried, since the variant will allow them all.
"""

from collections.abc import Callable
from typing import NamedTuple

from ....game.rules import Rules
from ....runtime.bulk.testing import costs
from ....runtime.bulk.testing.trials import Trials
from ...engines import EngineChoice, EngineName
from ...plurals import counted
from ...testing.faults import DEAD_END, RULE_ERROR, STALL, Fault
from ...testing.plans import PlanSpace
from ...testing.results import SearchResults
from ...testing.search import Search
from ...testing.suite import BUDGET
from ...testing.tasks import Context
from .reports import ChecksReport, Problem

MOST_GAMES = 50_000
FEWEST_GAMES = 200
"""A hunt that is not given a number of games plays between these many, and stops at the work of `bones test`."""


class Hunt(NamedTuple):
    problem: Problem | None
    report: ChecksReport
    seconds: float
    native: bool


def hunt(
    rules: Rules,
    seed: int,
    games: int | None,
    jobs: int,
    cluster: str | None,
    engine: EngineName,
    progress: Callable[[], None],
) -> Hunt:
    rules, most = rules.with_options(rules.options), games or MOST_GAMES
    results = SearchResults()
    search = Search(
        Context(rules, PlanSpace.of(rules), seed), results, EngineChoice(engine, Trials), None, jobs, cluster
    )

    def is_enough() -> bool:
        progress()
        is_spent = games is None and results.work >= BUDGET and results.games >= FEWEST_GAMES
        return is_spent or any(map(_breaks, results.found))

    def seconds_left() -> float:
        work = results.work * most / results.games if results.games else 0
        return (work if games else min(work, BUDGET)) * costs.IN_PYTHON / costs.SECOND - search.seconds

    search.run(most, is_enough, seconds_left)
    reached = {fault.name for fault in results.found if fault.sort == "possible"}
    possibles = rules.compiled.possibles.values()
    report = ChecksReport(
        games=results.games,
        invariants=len(rules.compiled.invariants),
        unreached=[each.name for each in possibles if each.name not in reached and (each.within or 0) <= results.games],
        warnings=[f"{fault.place}: {fault.message}" for fault in results.found if fault.sort != "possible"],
    )
    fault = next(filter(_breaks, results.found), None)
    problem = _problem(fault, results.found[fault].case.setup.players) if fault else None
    return Hunt(problem, report, search.seconds, results.native)


def _breaks(fault: Fault) -> bool:
    """Other faults, such as a secret that leaks, leave the game playable, and are only reported."""
    return fault.sort == "invariant" or fault.name in (RULE_ERROR, DEAD_END, STALL)


def _problem(fault: Fault, players: int) -> Problem:
    message = f"with {counted(players, 'player')}: {fault.place}: {fault.message}"
    if fault.sort == "invariant":
        return Problem(sort="invariant", message=message)
    return Problem(sort="unfinished" if fault.name == STALL else "error", message=message)
