"""Runs all of a rulebook's checks: its scenarios, the failures of earlier runs, a search, and then shrinking."""

import math
import sys
from collections.abc import Callable
from copy import copy
from pathlib import Path
from typing import Literal

from attrs import define, evolve, field, frozen

from ....grammar.diagnostics import Diagnostic, did_you_mean
from ...backends.wasm import Machine
from ...game.errors import SetupError
from ...game.rules import Rules
from ...game.scenarios import ScenarioResult, run_scenario
from ...runtime.bulk.testing import costs
from ...runtime.bulk.testing.trials import Trials
from ..engines import EngineChoice, EngineName, EngineUsed
from ..plurals import counted
from ..walks.running import MEGABYTES
from .case import Case
from .coverage import Part, coverables, fresh_coverage, parts_of
from .exhaustive import Exhaustive, Walked
from .failures import Finding, known_cases, make_finding
from .faults import FREE_CHECKS, LOW_STEP_LIMIT, RUNAWAY, SECRETS, Fault, diagnosed
from .leaks import Tell
from .messages import options_text
from .plans import PlanSpace
from .playing import is_past
from .reproduce import Reproducer, Reproduction
from .results import SearchResults
from .search import Search
from .shrinking import SECONDS, shrink
from .tasks import Context

Progress = Callable[[str, int, int], None]
"""A callback that takes the name of a stage, the number of items done, and the total."""

SEARCH, SLOW_SEARCH = "search", "search in Python"
"""The stages of a search that is not given a number of games. They count work, not items."""

BUDGET = 10 * costs.SECOND
"""The work of a search that is not given a number of games."""
_FEWEST_GAMES = 100
"""Such a search plays at least this many, in case the opening styles alone use up its work."""
_AFTER_A_FAILURE = costs.SECOND
"""It goes on for this much work after a failure, to find other faults too."""
_REPEATS = 2_000
"""It also stops when it has played this many games, and three quarters of all its games, without a new one."""
_AFTER_A_PROOF = 200
"""The games that it plays once every position has been checked. They try other options, and the other free checks."""
_QUICKEST_GAME = 50e-6
"""No game of a search takes Python fewer seconds than this."""
_SHRINKING_IN_ALL = 60.0
"""The seconds of shrinking that all the faults share."""


@frozen(kw_only=True)
class Settings:
    games: int | None = None
    """`None` plays as many as take `BUDGET`, and stops soon after a failure."""
    games_for_possibles: int = 200
    """While a `possible` line is unreached, a shorter search goes on to this many games before it fails.

    One that was reached only with other options gets this many more, with the rulebook's own.
    """
    seed: int = 0
    players: int | None = None
    """The number of players, or `None` to try every number."""
    seconds: float | None = None
    """A time limit for the search."""
    only: str | None = None
    """The name of the one check to run."""
    scenarios: bool = True
    strict: bool = False
    """Whether to fail an inherited scenario that a variant changes, or a possible that needs other options."""
    failures: Path | None = None
    """The folder in which failures are saved, and from which they are tried again."""
    examples: Path | None = None
    """The folder in which the games that show `possible` lines are saved."""
    jobs: int = 1
    cluster: str | None = None
    engine: EngineName = "auto"
    exhaustive: bool = False
    """Whether to check every position that the rulebook's own options allow, before the search."""
    memory: int = MEGABYTES
    """The most megabytes in which those positions are kept."""


@define
class Report:
    rules: Rules
    settings: Settings
    games: int = 0
    more_games: int = 0
    """The games played beyond those asked for, in search of a `possible` line."""
    decisions: int = 0
    seconds: float = 0.0
    """The time spent searching, without the time to compile the rules."""
    engine: EngineUsed = "python"
    ended_early: Literal["failure", "repeats"] | None = None
    """Why the search stopped before its budget was used up, if it chose to."""
    scenarios: list[ScenarioResult] = field(factory=list)
    retried: int = 0
    """How many failures of earlier runs were tried again."""
    failures: list[Finding] = field(factory=list)
    unfinished: list[Finding] = field(factory=list)
    possibles: list[Finding] = field(factory=list)
    """The `possible` lines that came true."""
    not_seen: list[str] = field(factory=list)
    """The rare `possible` lines that did not come true, and are not counted as failures."""
    tells: list[Tell] = field(factory=list)
    """The lines that tell a seat something about a secret. They are not failures."""
    parts: list[Part] = field(factory=list)
    unreached: list[Part] = field(factory=list)
    without_copies: list[Part] = field(factory=list)
    """The cards whose copies came to 0 in every game. They are not among the `parts`."""
    interrupted: bool = False
    walks: list[Walked] = field(factory=list)
    """What an exhaustive test went through, for each number of players that it came to."""
    seconds_walking: float = 0.0

    @property
    def complete(self) -> bool:
        """Whether every reachable position was checked."""
        return bool(self.walks) and not any(walk.shortfall for walk in self.walks)

    @property
    def with_other_options(self) -> list[Finding]:
        """The `possible` lines that came true, but never with the rulebook's own options."""
        return [finding for finding in self.possibles if finding.setup and finding.setup.options]


def check_names(rules: Rules) -> list[str]:
    compiled = rules.compiled
    return [*compiled.scenarios, *compiled.invariants, *compiled.possibles, *FREE_CHECKS]


def run_checks(
    rules: Rules,
    settings: Settings,
    progress: Progress = lambda *_: None,
    before_search: Callable[[Report], None] = lambda _: None,
) -> Report:
    """Ctrl-C during the search ends it, and what was found by then is reported.

    `before_search` is given the report when it holds only the results of the scenarios.
    """
    only, known = settings.only, check_names(rules)
    if only is not None and only not in known:
        raise SetupError(f"there is no check {only!r}. {did_you_mean(only, known)}".strip())
    if only is not None and settings.exhaustive:
        raise SetupError("an exhaustive test makes every check, so it cannot be limited to one")
    if settings.failures and settings.failures.exists() and not settings.failures.is_dir():
        raise SetupError(f"{settings.failures}: failures are kept in a folder, and this is not one")
    run = _Run(rules, settings, progress)
    run.scenarios()
    if only is None or only in known[len(rules.compiled.scenarios) :]:
        if settings.games != 0 or settings.exhaustive:
            before_search(run.report)
        run.retry_failures()
        run.exhaust()
        run.search()
        run.explain()
    report, results, parts = run.report, run.results, list(parts_of(rules).values())
    absent = results.missing & (results.without_copies or frozenset())
    report.parts = [part for number, part in enumerate(parts) if number not in absent]
    report.unreached = [parts[number] for number in sorted(results.missing - absent)]
    report.without_copies = [parts[number] for number in sorted(absent)]
    return report


class _Run:
    def __init__(self, rules: Rules, settings: Settings, progress: Progress) -> None:
        self.rules, self.settings, self.progress = rules, settings, progress
        self.space = PlanSpace.of(rules, settings.players)
        self.choice = EngineChoice(settings.engine, Trials)
        self.results = SearchResults(native=self.choice.native)
        self.report = Report(rules, settings, engine="native" if self.choice.native else "python")
        self.machine: Machine | None = None
        self._budget = BUDGET
        self._owed: list[str] = []
        """The `possible` lines that got more games, since they had come true only with other options."""
        self.known: dict[Fault, Reproduction] = {}

    def _wants(self, name: str) -> bool:
        return self.settings.only in (None, name)

    def scenarios(self) -> None:
        coverage = fresh_coverage(self.rules)
        names = [name for name in self.rules.scenarios if self._wants(name) and self.settings.scenarios]
        for done, name in enumerate(names):
            self.progress("scenarios", done, len(names))
            result = run_scenario(self.rules, name, coverage)
            self.report.scenarios.append(result)
            if result.problem and (result.status == "failed" or self.settings.strict):
                self.report.failures.append(Finding(diagnosed("scenario", name, result.problem)))
        parts = enumerate(coverables(self.rules))
        self.results.missing = frozenset(number for number, part in parts if part in coverage.missing)

    def retry_failures(self) -> None:
        folder = self.settings.failures
        for fault, case in known_cases(self.rules, self.space, folder) if folder else ():
            if self._wants(fault.name):
                self.report.retried += 1
                reproducer = Reproducer(self.rules, fault, 10 * self.results.horizon)
                if shown := reproducer.reproduce(case, any_line=True):
                    self.known[shown.fault] = shown

    def exhaust(self) -> None:
        settings, report = self.settings, self.report
        if not settings.exhaustive:
            return

        def progress(players: int, positions: int) -> None:
            self.progress(f"positions with {counted(players, 'player')}", positions, 0)

        exhaustive = Exhaustive(self.rules, self.results, settings.engine, settings.memory, progress)
        report.walks = exhaustive.run(self.space.players)
        report.seconds_walking, report.engine = exhaustive.runner.seconds, exhaustive.runner.engine
        report.interrupted = exhaustive.runner.stops > 0 or report.walks[-1].shortfall == "interrupted"
        if report.complete and settings.games is None:
            self.settings = evolve(settings, games=_AFTER_A_PROOF)

    def search(self) -> None:
        settings, report, results = self.settings, self.report, self.results
        if settings.games == 0 or report.interrupted:
            return
        context = Context(self.rules, self.space, settings.seed, settings.only)
        search = Search(context, results, self.choice, settings.seconds, settings.jobs, settings.cluster)

        def played() -> bool:
            if settings.games is not None:
                self.progress("games", results.games, settings.games)
            else:
                self.progress(SEARCH if self.choice.name != "python" else SLOW_SEARCH, results.work, self._budget)
            return self._has_searched_enough()

        def look_for(sought: Callable[[], list[str]], most: int) -> None:
            def settled() -> bool:
                return not sought() or any(fault.sort != "possible" for fault in results.found)

            def played_more() -> bool:
                self.progress("looking for a possible", results.games, most)
                return settled()

            if not settled() and not is_past(search.deadline):
                search.run(most, played_more, lambda: self._seconds_left(most, search))

        def enough_for(names: list[str]) -> int:
            return max([settings.games_for_possibles, *map(self._within, names)])

        asked_for = None
        try:
            search.run(settings.games or sys.maxsize, played, lambda: self._seconds_left(settings.games, search))
            asked_for = results.games
            look_for(self._sought, enough_for(self._sought()))
            self._owed = [name for name in self._only_with_other_options() if self._is_owed(name)]
            search.context = context._replace(space=evolve(self.space, options={}))
            look_for(self._still_owed, results.games + enough_for(self._owed))
        except KeyboardInterrupt:
            report.interrupted = True
        report.games = results.games if asked_for is None else asked_for
        report.more_games, report.decisions = results.games - report.games, results.totals.decisions
        report.seconds = search.seconds
        report.engine = "native" if results.native or (report.walks and report.engine == "native") else "python"
        self.machine = search.machine

    def _has_searched_enough(self) -> bool:
        settings, report, results = self.settings, self.report, self.results
        if Fault("possible", settings.only or "") in results.found:
            return True
        if settings.games is not None:
            return False
        if any(fault.is_failure and self._wants(fault.name) for fault in (*results.found, *self.known)):
            self._budget = min(self._budget, results.work + _AFTER_A_FAILURE)
            if self._budget <= results.work < BUDGET:
                report.ended_early = "failure"
            return results.work >= self._budget
        if results.distinct is not None and results.games >= 4 * results.games_at_last_new + _REPEATS:
            report.ended_early = "repeats"
            return True
        return results.work >= BUDGET and results.games >= _FEWEST_GAMES

    def _seconds_left(self, games: int | None, search: Search) -> float:
        """Roughly how much longer Python would take to reach this many games, or else the budget."""
        played = self.results.games
        if games is None:
            left = (self._budget - self.results.work) * costs.IN_PYTHON / costs.SECOND
        else:
            left = (games - played) * (search.seconds / played if played else _QUICKEST_GAME)
        return min(left, (self.settings.seconds or math.inf) - search.seconds)

    def _is_reached(self, name: str, other_options: bool = False) -> bool:
        return Fault("possible", name, other_options=other_options) in self.results.found

    def _unreached(self) -> list[str]:
        wanted = filter(self._wants, self.rules.compiled.possibles)
        return [name for name in wanted if not self._is_reached(name) and not self._is_reached(name, True)]

    def _only_with_other_options(self) -> list[str]:
        wanted = filter(self._wants, self.rules.compiled.possibles)
        return [name for name in wanted if not self._is_reached(name) and self._is_reached(name, True)]

    def _is_owed(self, name: str) -> bool:
        """Whether a `possible` line is worth more games with the rulebook's own options. A rare one seldom is."""
        settings = self.settings
        return not self._within(name) or settings.only == name or (settings.strict and not self._is_excused(name))

    def _still_owed(self) -> list[str]:
        return [name for name in self._owed if not self._is_reached(name)]

    def _within(self, name: str) -> int:
        return self.rules.compiled.possibles[name].within or 0

    def _sought(self) -> list[str]:
        """The unreached `possible` lines that are worth more games. A rare one is only if `only` names it."""
        return [name for name in self._unreached() if not self._within(name) or self.settings.only == name]

    def _is_excused(self, name: str) -> bool:
        """Whether a rare `possible` line may go unreached: the search was short, or a variant inherited it."""
        inherited = self.rules.compiled.possibles[name].span.source.name in self.rules.rulebook.base_files
        lenient = inherited and not self.settings.strict and self.settings.only != name
        is_short = self.results.games < self._within(name) and not self._is_ruled_out()
        return bool(self._within(name)) and (lenient or is_short)

    def _is_ruled_out(self) -> bool:
        """Whether every position has been checked that the search could come to."""
        return self.report.complete and not self.space.options

    def explain(self) -> None:
        """Shrinks and saves what was found, and adds it to the report."""
        report = self.report
        found = {
            fault: shown
            for fault, shown in self.results.found.items()
            if not (fault.other_options and self._is_reached(fault.name))
        }
        for fault, shown in self.known.items():
            if fault not in found or shown.case.decisions <= found[fault].case.decisions:
                found[fault] = shown
        # Rule errors are reported even with `only`, since one may have ended a game before the wanted check was made.
        wanted = [each for each in found.values() if self._wants(each.fault.name) or each.fault.line]
        faults = sum(fault.sort != "possible" for fault, _ in wanted)
        seconds = 1.0 if report.interrupted else min(SECONDS, _SHRINKING_IN_ALL / max(1, faults))
        lists = {"possible": report.possibles, "unfinished": report.unfinished}
        for done, (fault, case) in enumerate(wanted):
            self.progress("shrinking", done, len(wanted))
            lists.get(fault.sort, report.failures).append(self._finding(fault, case, seconds))
        report.tells = [*self.results.tells.values()] if self._wants(SECRETS) else []
        is_complete = (report.games or report.complete) and not report.interrupted and report.ended_early != "failure"
        for name in self._unreached() if is_complete else ():
            if self._is_excused(name):
                report.not_seen.append(name)
                continue
            games = counted(self.results.games, "game")
            hint = "If it is only rare, play more games, or write a strategy that aims for it."
            message = f"'{name}' was never reached in {games}"
            if report.complete:
                message, hint = f"'{name}' is true in no position that the rulebook's own options allow", ""
            never = Diagnostic(self.rules.compiled.possibles[name].span, message, hint)
            report.failures.append(Finding(diagnosed("possible", name, never)))
        for finding in report.with_other_options if is_complete and self.settings.strict else ():
            if (name := finding.fault.name) in self._owed:
                message = f"'{name}' was reached only with other options, such as {options_text(finding)}"
                hint = "If it is meant for those options, give them with --set."
                only = Diagnostic(self.rules.compiled.possibles[name].span, message, hint)
                report.failures.append(Finding(diagnosed("possible", name, only)))

    def _with_fewer_options(self, fault: Fault, case: Case) -> Case:
        """Puts back each option without which the same choices still make a `possible` line come true."""
        reproducer = Reproducer(self.rules, fault, self.results.horizon)
        for name in list(case.setup.options):
            kept = {other: value for other, value in case.setup.options.items() if other != name}
            if shown := reproducer.reproduce(case._replace(setup=case.setup._replace(options=kept))):
                case = shown.case
        return case

    def _finding(self, fault: Fault, case: Case, seconds: float) -> Finding:
        settings, is_example = self.settings, fault.sort == "possible"
        if is_example and not (settings.examples or settings.only):
            case = self._with_fewer_options(fault, case)
            return Finding(fault, case.decisions, case.setup)
        reproducer = Reproducer(self.rules, fault, self.results.horizon, self.machine)
        folder = settings.examples if is_example else settings.failures
        can_run_away = RUNAWAY in (*self.results.found, *self.known) and fault.sort != "unfinished"
        if can_run_away and (shown := self._shrunk_under_low_limit(reproducer, case, seconds)):
            return make_finding(self.rules, shown, folder, fault in self.known, LOW_STEP_LIMIT)
        shown = reproducer.reproduce(case)
        if shown is None:  # audits are random, so their faults may not repeat
            reproducer = Reproducer(self.rules, Fault("unfinished", ""), 0)
            shown = (reproducer.reproduce(case) or Reproduction(fault, case))._replace(fault=fault)
        elif fault.sort != "unfinished":
            shown = shrink(reproducer, self.space, shown, seconds, self.results.pace)
        return make_finding(self.rules, shown, folder, fault in self.known)

    def _shrunk_under_low_limit(self, reproducer: Reproducer, case: Case, seconds: float) -> Reproduction | None:
        """Shrinks under a low step limit, for rules with an endless loop. The result must hold under the real limit."""
        limited = copy(reproducer)
        limited.step_limit = LOW_STEP_LIMIT
        shown = limited.reproduce(case)
        shown = shown and shrink(limited, self.space, shown, seconds, self.results.pace)
        return shown and reproducer.reproduce(shown.case)
