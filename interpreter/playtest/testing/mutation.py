"""Mutation testing: finds small changes to the rules that no scenario or invariant catches.

The unchanged rules are run once as a baseline, recording which lines each scenario and each game reaches. Each mutant
then runs only the scenarios and games that reach its line, until one fails. Scenarios that reach the fewest lines go
first. If none fails, comparing the games with the baseline shows whether the mutant changes play at all.
"""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import count, islice
from random import Random
from types import CodeType, FrameType
from typing import Literal, NamedTuple, TypeVar, TypeVarTuple

from attrs import define, field

from ....grammar import nodes
from ....grammar.diagnostics import RulebookError
from ....grammar.tree_cache import collector_paused
from ...backends.wasm import Machine
from ...game.game import Outcome
from ...game.records import digest
from ...game.rules import Rules, from_rulebook
from ...game.scenarios import run_scenario
from ...runtime import limits
from ...runtime.bulk.testing.trials import Trials, seed_of
from ...runtime.errors import RuleError
from ...runtime.model import State
from ..engines import EngineChoice, EngineName, EngineUsed
from ..generated_code import spans_of
from ..parallel import parallel_map
from .exploring import MOST_PLANS, explore
from .faults import STALL, Fault, of_error
from .mutants import Mutant, mutants_of
from .plans import Plan, PlanSpace
from .playing import Runner
from .suite import Progress, Settings
from .trails import Follower

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")
Lines = frozenset[tuple[str, int]]

_FEWEST_GAMES, _MOST_GAMES, _DECISIONS = 10, 200, 8_000
_LONGEST_GAME = 5_000
_ROUTINES = (nodes.Phase, nodes.Action, nodes.Rule, nodes.Modify)


class Verdict(NamedTuple):
    status: Literal["caught", "changes play", "plays the same", "invalid"]
    by: str = ""
    """The check that caught it."""


class _Ending(NamedTuple):
    """Where a game got to, in a form that can be compared between two sets of rules."""

    digest: str
    outcome: Outcome | None


class _GameResult(NamedTuple):
    faults: frozenset[Fault]
    decisions: int
    over: bool
    trail: list[int] | None
    """It is `None` after a rule error."""


class _BaselineScenario(NamedTuple):
    name: str
    reached: Lines


class _BaselineGame(NamedTuple):
    plan: Plan
    seed: int
    played: _GameResult
    ending: _Ending | None
    seconds: float
    reached: Lines


class _Baseline(NamedTuple):
    rules: Rules
    numbers: tuple[int, ...]
    engine: EngineName
    scenarios: list[_BaselineScenario]
    games: list[_BaselineGame]


@define
class MutationReport:
    rules: Rules
    settings: Settings
    candidates: int
    """The number of possible mutants, including those that do not load."""
    games: int = 0
    scenarios: int = 0
    already_failing: list[str] = field(factory=list)
    """The checks that the unchanged rules fail. They cannot catch a mutant."""
    verdicts: list[tuple[Mutant, Verdict]] = field(factory=list)
    interrupted: bool = False
    engine: EngineUsed = "python"
    """It is `native` if that was asked for, or if any mutant was compiled."""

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
    """`sample` is how many loadable mutants to try. Without `games`, the baseline has about 8,000 decisions."""
    mutants, began = mutants_of(rules.rulebook, within), time.monotonic()
    Random(settings.seed).shuffle(mutants)
    report = MutationReport(rules, settings, len(mutants))
    if EngineChoice(settings.engine, Trials).machine(rules.engine):  # it refuses at once an engine that cannot be had
        report.engine = "native"
    baseline = _baseline(report, games, progress)
    wanted = min(sample or len(mutants), len(mutants))
    verdicts = parallel_map(judge_mutant, baseline, mutants, jobs=settings.jobs, cluster=settings.cluster)
    try:
        with closing(verdicts):
            for tried, (mutant, (verdict, native)) in enumerate(zip(mutants, verdicts, strict=True), 1):
                if native:
                    report.engine = "native"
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
    baseline = _Baseline(rules, space.numbers, settings.engine, [], [])
    for done, name in enumerate(rules.scenarios):
        progress("scenarios", done, len(rules.scenarios))
        result, lines = tracer.run(run_scenario, rules, name)
        if result.status == "passed":
            baseline.scenarios.append(_BaselineScenario(name, lines))
        elif result.status == "failed":
            report.already_failing.append(name)
    baseline.scenarios.sort(key=lambda each: len(each.reached))
    decisions = 0
    for plan in islice(_plans(space, settings.seed), _MOST_GAMES if games is None else games):
        if games is None and decisions > _DECISIONS and len(baseline.games) >= _FEWEST_GAMES:
            break
        progress("games", len(baseline.games), games or 0)
        seed, began = seed_of(settings.seed % 2**64, len(baseline.games)), time.monotonic()
        played, lines = tracer.run(_play, rules, space.numbers, plan, seed, _LONGEST_GAME, None)
        seconds = time.monotonic() - began
        baseline.games.append(_BaselineGame(plan, seed, played, _ending(rules, plan, played), seconds, lines))
        decisions += played.decisions
    report.already_failing += sorted({fault.name for game in baseline.games for fault in game.played.faults})
    report.games, report.scenarios = len(baseline.games), len(baseline.scenarios)
    return baseline


def _plans(space: PlanSpace, seed: int) -> Iterator[Plan]:
    """The opening styles alternate with plans that Hypothesis draws. Each plan is for one game."""
    openings = [Plan(space.plainest, (style,)) for style in space.openings(Random(seed))]
    drawn: list[Plan] = []

    def keep(plan: Plan) -> bool:
        drawn.append(plan)
        return False

    for number in count():
        if not drawn:
            explore(space, seed_of(seed % 2**64, number), MOST_PLANS, 1, True, keep)
        setup, (style,) = (openings if openings and number % 2 == 0 else drawn).pop(0)
        duration = min(style.duration, 2000 if style.policy == "strategy" else 100)
        yield Plan(setup, (style._replace(duration=duration, retries=0),))


def judge_mutant(baseline: _Baseline, mutant: Mutant) -> tuple[Verdict, bool]:
    """Also says whether the mutant was played natively."""
    choice = EngineChoice(baseline.engine, Trials)
    machines: list[Machine | None] = []

    def machine_for(rules: Rules, seconds: float) -> Machine | None:
        choice.reconsider([rules.engine], 0.0, seconds)
        machines.append(choice.machine(rules.engine))
        return machines[-1]

    with collector_paused():  # freeing a mutant's rules then needs no full collection
        return _verdict(baseline, mutant, machine_for), any(machines)


def _verdict(baseline: _Baseline, mutant: Mutant, machine_for: Callable[[Rules, float], Machine | None]) -> Verdict:
    original = baseline.rules
    try:
        rules = from_rulebook(mutant.applied_to(original.rulebook), original.given)
    except (RulebookError, ValueError):
        return Verdict("invalid")
    # A change outside a routine may act through set-up, which is not traced, so every check is run against it.
    owner = mutant.owners[-1]
    lines = {(span.source.name, span.line) for span in (mutant.change.span, owner.span)}
    is_local = isinstance(owner, _ROUTINES)
    reaching = [name for name, reached in baseline.scenarios if lines & reached]
    for name in reaching + [name for name, reached in baseline.scenarios if not (is_local or lines & reached)]:
        if run_scenario(rules, name).status != "passed":
            return Verdict("caught", name)
    games = [game for game in baseline.games if lines & game.reached or not is_local]
    changes, machine = False, machine_for(rules, sum(game.seconds for game in games)) if games else None
    for plan, seed, before, ending, _, _ in games:
        limit = 10 * before.decisions + 2000 if before.over else _LONGEST_GAME
        after = _play(rules, baseline.numbers, plan, seed, limit, machine)
        for fault in sorted(after.faults - before.faults, key=lambda fault: fault.name):
            return Verdict("caught", fault.name)
        if before.over and not after.over:
            return Verdict("caught", STALL)
        changes = changes or _choices(after) != _choices(before) or _ending(rules, plan, after) != ending
    return Verdict("changes play" if changes else "plays the same")


def _play(
    rules: Rules, numbers: tuple[int, ...], plan: Plan, seed: int, limit: int, machine: Machine | None
) -> _GameResult:
    def job(start: State) -> Trials:
        return Trials(start, list(plan.styles), seed, 1, numbers=list(numbers), limit=limit, step_limit=limits.STEPS)

    try:
        runner = Runner(rules, plan.setup, machine)
    except RulebookError as error:
        return _GameResult(frozenset([of_error(RuleError(error.diagnostics[0]))]), 0, False, None)
    played = runner.play(job)
    erred = any(fault.line for fault in runner.found)
    over = bool(played.totals.ended) and not erred
    return _GameResult(frozenset(runner.found), played.totals.decisions, over, None if erred else played.last_trail)


def _choices(played: _GameResult) -> list[int] | None:
    return played.trail and [item for item in played.trail if item < 0]


def _ending(rules: Rules, plan: Plan, played: _GameResult) -> _Ending | None:
    if played.trail is None:
        return None
    game = Follower(rules, plan.setup).game_at(0, played.trail)
    return _Ending(digest(game.state), game.outcome)


class _Tracer:
    """Records which lines of the rulebook a run reaches.

    Calling a generated function counts as reaching all its lines.
    """

    def __init__(self) -> None:
        self._lines: dict[int, Lines] = {}
        """By the id of a code object. Two that are equal may come from different lines."""
        self._kept_alive: list[CodeType] = []
        """Those code objects, so that no other can take their ids."""

    def run(self, function: Callable[[*Arguments], Result], *arguments: *Arguments) -> tuple[Result, Lines]:
        called: dict[int, Lines] = {}

        def note(frame: FrameType, _event: str, _argument: object) -> None:
            if id(frame.f_code) not in called:
                called[id(frame.f_code)] = self._lines_of(frame)

        before = sys.gettrace()
        sys.settrace(note)
        try:
            return function(*arguments), frozenset().union(*[*called.values()])
        finally:
            sys.settrace(before)

    def _lines_of(self, frame: FrameType) -> Lines:
        code = frame.f_code
        if id(code) not in self._lines:
            self._lines[id(code)] = frozenset((span.source.name, span.line) for span in spans_of(code, frame.f_globals))
            self._kept_alive.append(code)
        return self._lines[id(code)]
