"""The smallest job. It lets the back ends be compared from any position, even one inside a scenario."""

from collections.abc import Mapping
from typing import ClassVar

from attrs import define

from ..loop import advance, begin, begin_scenario
from ..model import Scenario, State, Watcher
from .job import Job


@define(eq=False)
class OneStep(Job):
    """Plays a copy of `start` as far as its next decision."""

    RESULTS: ClassVar[tuple[str, ...]] = ("state",)
    FIXED: ClassVar[Mapping[str, object]] = {"ledger": None}

    watcher: Watcher | None
    """With one, each `say` is worked out."""
    choice: int | None = None
    """The index of the move to make. Without one, play goes on from `start.frame`."""
    scenario: Scenario | None = None
    seed: int | None = None
    """If it is given, the step is to begin the scenario, or else the game."""
    state: State | None = None

    def step(self) -> bool:
        state = self.start.clone()
        state.watcher = self.watcher
        if self.seed is None:
            advance(state, None if self.choice is None else state.moves[self.choice])
        elif self.scenario is None:
            begin(state, self.seed)
        else:
            begin_scenario(state, self.seed, self.scenario)
        self.state = state
        return False
