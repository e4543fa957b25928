"""The two jobs: one checks every position, and the other finds the game's value."""

from collections.abc import Mapping
from typing import ClassVar

from attrs import define

from ..job import Job
from ..store import StoringJob, load, save
from ..testing.coverage import Coverable
from .pruning import Pruning
from .records import ALL_WON, CURSOR, EDGES, FLAG_BITS, HIGH, LOW, MOVER, NOBODY_WON, PAUSED
from .stepping import ENDLESS, TOO_MUCH_CHANCE, Findings, Stepper, has_rivals
from .valuing import Valuation, valuation_from
from .walking import Walk


@define(eq=False)
class Exploring(StoringJob):
    RESULTS: ClassVar[tuple[str, ...]] = ("findings",)
    CODE_SIZE: ClassVar[int] = 3

    stepper: Stepper
    findings: Findings


@define(eq=False)
class Checking(Exploring):
    RESULTS: ClassVar[tuple[str, ...]] = ("findings", "reached")

    walk: Walk
    reached: list[Coverable]

    def step(self) -> bool:
        return self.walk.step()


@define(eq=False)
class Solving(Exploring):
    FIXED: ClassVar[Mapping[str, object]] = {**Job.FIXED, "checking": False}

    method: Walk | Pruning
    is_team: bool
    """Whether the rules show that the players win or lose together. If not, the endings have to show it."""
    most_work: int
    valuation: Valuation | None = None
    origin: int = 0

    def step(self) -> bool:
        findings, valuation = self.findings, self.valuation
        if valuation is not None:
            return valuation.step() or self._finish(valuation)
        self.origin = self.origin or self.stepper.origin()
        if self.method.step():
            return True
        if isinstance(self.method, Pruning) or findings.stop > TOO_MUCH_CHANCE:
            return False
        results = findings.results
        findings.is_team = self.is_team or (ALL_WON in results and NOBODY_WON in results and not has_rivals(results))
        self.valuation = valuation_from(self.store, self.origin, findings.is_team, self.most_work)
        return self.origin != 0

    def _finish(self, valuation: Valuation) -> bool:
        store, findings = self.store, self.findings
        findings.low, findings.high = load(store, self.origin - LOW), load(store, self.origin - HIGH)
        if valuation.endless:
            findings.stop, findings.position = ENDLESS, valuation.endless
        elif first := self._first_position():
            edges = load(store, first - EDGES)
            edge = edges + 1
            while edge < load(store, edges):
                edge = valuation.weigh(edge)
                findings.first_choices.append((valuation.low, valuation.high))
        return False

    def _first_position(self) -> int:
        """The one that every game comes to first, leaving pauses aside, or 0 if games differ."""
        store, waiting, first = self.store, [self.origin], 0
        while waiting:
            edges = load(store, waiting.pop() - EDGES)
            if not edges:
                return 0
            for pair in range((load(store, edges) - edges) >> 1):
                target = load(store, edges + 1 + 2 * pair) >> FLAG_BITS
                if load(store, target - MOVER) != PAUSED:
                    if first and first != target:
                        return 0
                    first = target
                elif load(store, target - CURSOR):  # valuing has set that field, and has no more use for it
                    save(store, target - CURSOR, 0)
                    waiting.append(target)
        return first
