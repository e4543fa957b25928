"""Plays the games of one plan, and gathers all that they show."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from ....grammar.diagnostics import RulebookError
from ...backends.wasm import Machine
from ...game.rules import Rules
from ...runtime import limits
from ...runtime.bulk.testing import costs
from ...runtime.bulk.testing.novelty import Archive
from ...runtime.bulk.testing.trials import UNSTEERED, GameRecord, Totals, Trials, seed_of
from ...runtime.errors import RuleError
from ...runtime.model import Question, State
from . import stalls
from .case import Case, Turn
from .coverage import coverables, without_copies
from .examining import Examiner
from .faults import LOW_STEP_LIMIT, RUNAWAY, Fault, of_error
from .plans import Plan, PlanSpace
from .playing import Runner
from .reproduce import Reproduction
from .results import Guidance, SearchResults

_GAMES_FOR_POSITIONS = 100
"""In a smaller batch nearly every position is rare, so only landmarks steer it."""


class Batch(NamedTuple):
    """All that decides the games of a plan, besides the plan."""

    seed: int
    first: int
    """The number of its first game."""
    games: int
    most_work: int
    sample_every: int
    known: Guidance
    limit: int | None = None
    """If it is given, games are abandoned after this many decisions, and that is no fault."""


class BatchPlayer:
    """A batch ends early at a game that does not end, or at a new fault for which `matters` is true."""

    def __init__(
        self,
        rules: Rules,
        space: PlanSpace,
        machine: Machine | None,
        matters: Callable[[Fault], bool],
        deadline: float | None,
    ) -> None:
        self.rules, self.space, self.machine, self.matters, self.deadline = rules, space, machine, matters, deadline
        self._parts = coverables(rules)

    def new_failures(self, found: dict[Fault, Case] | dict[Fault, Reproduction], known: Guidance) -> list[Fault]:
        return [fault for fault in found if fault.is_failure and fault not in known.known and self.matters(fault)]

    def play(self, plan: Plan, batch: Batch) -> SearchResults:
        known = batch.known
        results = SearchResults(known.missing, native=self.machine is not None)
        try:
            runner = Runner(self.rules, plan.setup, self.machine)
        except RulebookError as error:
            fault = of_error(RuleError(error.diagnostics[0]))
            results.found[fault] = Reproduction(fault, Case(plan.setup, seed_of(batch.seed, batch.first), [Turn()]))
            results.totals, results.overhead = Totals(games=1), costs.PLAN
            return results

        def is_enough() -> bool:
            return bool(self.new_failures(runner.found, known)) or (RUNAWAY in runner.found and not known.runaway)

        job = runner.play(lambda start: self._job(start, plan, batch), is_enough, self.deadline)
        results.totals = job.totals
        results.overhead = costs.PLAN + costs.SETUP_WORD * runner.start.size()
        results.missing = frozenset(number for number in known.missing if self._parts[number] in job.missing)
        results.without_copies = without_copies(self._parts, runner.start)
        results.distinct = None if job.distinct is None else {(repr(plan.setup), each) for each in job.distinct}
        self._examine(runner, job, known, results)
        if job.unended is not None:
            self._judge_unended(runner, job.unended, known, results)
        if known.runaway:  # the low step limit may have stopped a loop that would have ended
            runner.found.pop(RUNAWAY, None)
        results.found = {fault: Reproduction(fault, case) for fault, case in runner.found.items()}
        return results

    def _job(self, start: State, plan: Plan, batch: Batch) -> Trials:
        known, possibles = batch.known, self.rules.compiled.possibles.values()
        missing = {self._parts[number] for number in known.missing}
        limit = known.horizon if known.endless else limits.DECISIONS
        return Trials(
            start,
            list(plan.styles),
            batch.seed,
            batch.games,
            batch.first,
            batch.most_work,
            list(self.space.numbers),
            limit=limit if batch.limit is None else batch.limit,
            step_limit=LOW_STEP_LIMIT if known.runaway else limits.STEPS,
            steers=batch.games > UNSTEERED + 1,
            stops_unended=batch.limit is None and not known.endless,
            sample_every=batch.sample_every,
            missing=missing,
            sought=[each for each in possibles if known.seeks(each.name, bool(plan.setup.options))],
            asked=set(),
            distinct=set() if known.counts_distinct else None,
            positions=Archive() if batch.games >= _GAMES_FOR_POSITIONS else None,
        )

    def _examine(self, runner: Runner, job: Trials, known: Guidance, results: SearchResults) -> None:
        """A replay is dropped if it passes the limit on time, as Python can where native code did not."""
        examiner = Examiner(runner, results.pace, known.runaway or RUNAWAY in runner.found, known.tell_steps)
        for routine, number, trail in job.sightings:
            if not isinstance(routine, Question):
                runner.keep(Fault("possible", routine.name, other_options=bool(runner.setup.options)), number, trail)
            elif str(routine.span) not in known.audited and str(routine.span) not in results.audited:
                results.audited.add(str(routine.span))
                with suppress(RuleError):
                    examiner.examine_question(number, trail)
        questions = examiner.work
        for record in job.sampled:
            with suppress(RuleError):
                examiner.examine_game(record)
        results.overhead += questions
        results.keep_tells(examiner.tells)
        results.examining, results.examined = examiner.work - questions, len(job.sampled)

    def _judge_unended(self, runner: Runner, unended: GameRecord, known: Guidance, results: SearchResults) -> None:
        # A large option, such as a number of rounds, can make a game this long without any fault.
        is_large = any(type(value) is int and abs(value) > 1000 for value in runner.setup.options.values())
        prober = stalls.Prober(self.rules, runner.setup, self.machine)
        is_stalled = not is_large and prober.is_stalled(unended.trail, max(known.horizon, results.horizon))
        results.overhead += prober.work
        if is_stalled or is_large or unended.is_plain:
            span = (unended.question or self.rules.compiled.main).span
            fault = stalls.stall(span) if is_stalled else stalls.unfinished(span, limits.DECISIONS)
            runner.keep(fault, unended.number, unended.trail)
            results.endless = True
