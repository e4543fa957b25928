"""Checks every position that a game can reach with its own options, for each number of players in turn."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from ....grammar.diagnostics import RulebookError
from ...game.rules import Rules
from ...runtime.bulk.solving import stepping
from ...runtime.bulk.solving.jobs import Checking
from ...runtime.bulk.solving.records import POSITIONS, WALKED_FIELDS
from ...runtime.bulk.solving.walking import Walk
from ...runtime.bulk.store import load
from ...runtime.errors import RuleError
from ...runtime.model import State
from ..engines import EngineName
from ..walks.retracing import Way, ways_to
from ..walks.running import LIMITS, Limit, Runner
from .case import Case, RecordedOutcome, Turn
from .coverage import coverables, fresh_coverage
from .faults import Fault, of_breach, of_error
from .plans import GameSetup
from .reproduce import Reproduction
from .results import SearchResults

Shortfall = Limit | Literal["failure", "rare chance"]


class Walked(NamedTuple):
    players: int
    positions: int
    shortfall: Shortfall | None
    """Why some positions were not checked, if that is so."""


class Exhaustive:
    """Adds what it finds to `results`. `progress` is given the number of players and the positions so far."""

    def __init__(
        self,
        rules: Rules,
        results: SearchResults,
        engine: EngineName,
        memory: int,
        progress: Callable[[int, int], None],
    ) -> None:
        self.rules, self.results = rules, results
        self.runner = Runner(rules, Checking, engine, memory, lambda found, *_: progress(self._players, found))
        self._players = 0

    def run(self, counts: Sequence[int]) -> list[Walked]:
        """It stops at the first number of players that it cannot finish, since more players would be no easier."""
        walks = []
        for self._players in counts:
            try:
                walks.append(self._walk())
            except KeyboardInterrupt:  # while it was compiling
                walks.append(Walked(self._players, 0, "interrupted"))
            if walks[-1].shortfall not in (None, "rare chance"):
                break
        return walks

    def _walk(self) -> Walked:
        try:
            start = self.rules.initial_state(self._players)
        except RulebookError as error:
            self._keep(of_error(RuleError(error.diagnostics[0])), [[0]])
            return Walked(self._players, 0, "failure")
        job, stumble = self.runner.run(lambda: self._job(start))
        findings, positions, reached = job.findings, load(job.store, POSITIONS), set(job.reached)
        self.results.missing -= {number for number, part in enumerate(coverables(self.rules)) if part in reached}
        for possible, position, way in findings.sightings:
            self._keep(Fault("possible", possible.name), [*ways_to(job, position), way])
        if stumble is not None:
            problem = stumble.problem
            self._keep(of_error(problem) if isinstance(problem, RuleError) else of_breach(problem), stumble.ways)
            return Walked(self._players, positions, "failure")
        shortfall: Shortfall | None = LIMITS.get(findings.stop) or ("rare chance" if findings.is_cut else None)
        return Walked(self._players, positions, shortfall)

    def _job(self, start: State) -> Checking:
        possibles, coverage = self.rules.compiled.possibles, fresh_coverage(self.rules)
        sought = [each for name, each in possibles.items() if Fault("possible", name) not in self.results.found]
        stepper = self.runner.stepper(start, WALKED_FIELDS, coverage, True, sought)
        walk = Walk(stepper, self.runner.frontier(stepper))
        return Checking(start, stepper.store, stepper, stepper.findings, walk, coverage.reached)

    def _keep(self, fault: Fault, ways: list[Way]) -> None:
        turns = [Turn(choice, None, tuple(map(RecordedOutcome, outcomes))) for choice, *outcomes in ways]
        self.results.found[fault] = Reproduction(fault, Case(GameSetup(self._players, {}), stepping.SEED, turns))
