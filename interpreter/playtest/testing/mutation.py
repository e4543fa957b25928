"""Finds the small changes to the rules that no scenario or invariant notices.

The unchanged rules are run once, noting the lines that each scenario and game reaches. A mutant then faces only those
that reach it, the narrowest first, until one catches it.
"""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from random import Random
from types import CodeType, FrameType
from typing import Any, Literal, NamedTuple, TypeVar

from attrs import define, field

from ....grammar import nodes
from ....grammar.diagnostics import RulebookError
from ....grammar.tree_cache import collector_paused
from ...game.history import steps_of
from ...game.records import digest
from ...game.rules import Rules, from_rulebook
from ...game.scenarios import run_scenario
from ..parallel import parallel_map
from .faults import STALL, Fault
from .game_checker import GameChecker, Guidance
from .mutants import Mutant, mutants_of
from .plans import Plan, Planner, PlanSpace
from .suite import Progress, Settings

Result = TypeVar("Result")
Lines = frozenset[tuple[str, int]]

_FEWEST_GAMES, _MOST_GAMES, _DECISIONS = 10, 200, 8_000
_LONGEST_GAME = 5_000
_ROUTINES = (nodes.Phase, nodes.Action, nodes.Rule, nodes.Modify)


class Verdict(NamedTuple):
    status: Literal["caught", "changes play", "plays the same", "invalid"]
    by: str = ""
    """The check that caught it."""


class _Played(NamedTuple):
    faults: frozenset[Fault]
    decisions: int
    over: bool
    trace: Any


class _Baseline(NamedTuple):
    rules: Rules
    numbers: tuple[int, ...]
    scenarios: list[tuple[str, Lines]]
    games: list[tuple[Plan, _Played, Lines]]


@define
class MutationReport:
    rules: Rules
    settings: Settings
    candidates: int
    """All the changes that could be made, whether or not they load."""
    games: int = 0
    scenarios: int = 0
    already_failing: list[str] = field(factory=list)
    """Checks that the unchanged rules fail, which can catch nothing."""
    verdicts: list[tuple[Mutant, Verdict]] = field(factory=list)
    interrupted: bool = False

    def having(self, status: str) -> list[Mutant]:
        found = [mutant for mutant, verdict in self.verdicts if verdict.status == status]
        return sorted(found, key=lambda mutant: (mutant.change.span.source.name, mutant.change.span.line))


def run_mutants(
    rules: Rules,
    settings: Settings,
    sample: int | None = None,
    within: Sequence[str] = (),
    games: int | None = None,
    progress: Progress = lambda *_: None,
) -> MutationReport:
    """`sample` counts only mutants that load. Without `games`, each faces about 8,000 decisions."""
    mutants, began = mutants_of(rules.rulebook, within), time.monotonic()
    Random(settings.seed).shuffle(mutants)
    report = MutationReport(rules, settings, len(mutants))
    baseline = _baseline(report, games, progress)
    wanted = min(sample or len(mutants), len(mutants))
    verdicts = parallel_map(judge_mutant, baseline, mutants, jobs=settings.jobs, cluster=settings.cluster)
    try:
        with closing(verdicts):
            for tried, (mutant, verdict) in enumerate(zip(mutants, verdicts, strict=True), 1):
                if verdict.status != "invalid":
                    report.verdicts.append((mutant, verdict))
                progress("mutants", len(report.verdicts) if sample else tried, wanted)
                if len(report.verdicts) == wanted or time.monotonic() - began > (settings.seconds or float("inf")):
                    break
    except KeyboardInterrupt:
        report.interrupted = True
    return report


def _baseline(report: MutationReport, games: int | None, progress: Progress) -> _Baseline:
    rules, settings, tracer = report.rules, report.settings, _Tracer()
    space = PlanSpace.of(rules, settings.players)
    baseline = _Baseline(rules, space.numbers, [], [])
    for done, name in enumerate(rules.scenarios):
        progress("scenarios", done, len(rules.scenarios))
        result, lines = tracer.run(run_scenario, rules, name)
        if result.status == "passed":
            baseline.scenarios.append((name, lines))
        elif result.status == "failed":
            report.already_failing.append(name)
    baseline.scenarios.sort(key=lambda each: len(each[1]))
    decisions = 0
    for plan in _plans(space, settings.seed, _MOST_GAMES if games is None else games):
        if games is None and decisions > _DECISIONS and len(baseline.games) >= _FEWEST_GAMES:
            break
        progress("games", len(baseline.games), games or 0)
        played, lines = tracer.run(_play, rules, space.numbers, plan, _LONGEST_GAME)
        baseline.games.append((plan, played, lines))
        decisions += played.decisions
    report.already_failing += sorted({fault.name for _, played, _ in baseline.games for fault in played.faults})
    report.games, report.scenarios = len(baseline.games), len(baseline.scenarios)
    return baseline


def _plans(space: PlanSpace, seed: int, games: int) -> Iterator[Plan]:
    for plan, _ in Planner.of(space, seed).plans(range(games), strategic=True) if games else ():
        patience = min(plan.style.patience, 2000 if plan.style.policy == "strategy" else 100)
        yield plan._replace(style=plan.style._replace(patience=patience, retries=0))


def judge_mutant(baseline: _Baseline, mutant: Mutant) -> Verdict:
    with collector_paused():  # the mutant's rules then die young, and no search of the whole heap is needed
        return _verdict(baseline, mutant)


def _verdict(baseline: _Baseline, mutant: Mutant) -> Verdict:
    original = baseline.rules
    try:
        rules = from_rulebook(
            mutant.applied_to(original.rulebook), {name: original.options[name] for name in original.pinned}
        )
    except (RulebookError, ValueError):
        return Verdict("invalid")
    # Outside a routine, a change may act through values that are worked out once, before any game.
    owner = mutant.owners[-1]
    lines = {(span.source.name, span.line) for span in (mutant.change.span, owner.span)}
    is_local = isinstance(owner, _ROUTINES)
    reaching = [name for name, reached in baseline.scenarios if lines & reached]
    for name in reaching + [name for name, reached in baseline.scenarios if not (is_local or lines & reached)]:
        if run_scenario(rules, name).status != "passed":
            return Verdict("caught", name)
    changes = False
    for plan, before, reached in baseline.games:
        if lines & reached or not is_local:
            after = _play(rules, baseline.numbers, plan, 10 * before.decisions + 2000 if before.over else _LONGEST_GAME)
            for fault in sorted(after.faults - before.faults, key=lambda fault: fault.name):
                return Verdict("caught", fault.name)
            if before.over and not after.over:
                return Verdict("caught", STALL)
            changes |= after.trace != before.trace
    return Verdict("changes play" if changes else "plays the same")


def _play(rules: Rules, numbers: tuple[int, ...], plan: Plan, limit: int) -> _Played:
    known = Guidance(frozenset(), frozenset(rules.compiled.possibles), audits=False, endless=limit)
    checker = GameChecker(rules, numbers, known)
    game = checker.play(plan, Random(plan.seed), 1)
    trace = game and (digest(game.state), game.outcome, [link.act for link in steps_of(game.past)][1:])
    return _Played(frozenset(checker.results.found), checker.results.decisions, bool(game and game.over), trace)


class _Tracer:
    """Notes the lines of the rulebook whose lowered functions are called."""

    def __init__(self) -> None:
        self._lines: dict[int, tuple[CodeType, Lines]] = {}

    def run(self, function: Callable[..., Result], *arguments: Any) -> tuple[Result, Lines]:
        called: dict[int, Lines] = {}

        def note(frame: FrameType, _event: str, _argument: Any) -> None:
            if id(frame.f_code) not in called:
                called[id(frame.f_code)] = self._lines_of(frame)

        before = sys.gettrace()
        sys.settrace(note)
        try:
            return function(*arguments), frozenset().union(*[*called.values()])
        finally:
            sys.settrace(before)

    def _lines_of(self, frame: FrameType) -> Lines:
        code, sites = frame.f_code, frame.f_globals.get("SITES", ())
        if id(code) not in self._lines:
            spans = []
            for line in {code.co_firstlineno, *(line for *_, line in code.co_lines() if line)} if sites else ():
                with suppress(IndexError):
                    spans.append(sites[line])
            # The code is kept so that no other can come to have its id.
            self._lines[id(code)] = code, frozenset((span.source.name, span.line) for span in spans)
        return self._lines[id(code)][1]
