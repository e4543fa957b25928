"""Every position of a small game, reached by every choice and every outcome of chance.

What holds in all of them is proved. The budget counts work and not time, so every machine proves the same.
"""

from collections import deque
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from ..game.errors import SetupError
from ..runtime.errors import RuleError
from ..runtime.model import Ending, State
from .chance_steps import Stepper, Undecided
from .positions import position
from .stable_names import named_choices

QUICK, THOROUGH = 2_000, 30_000
"""Budgets, in steps of a small game. A step of a larger one counts for more."""
_SLOTS_A_STEP, _OUTCOMES_A_STEP, _LETTERS_A_STEP = 200, 10, 500
_MOST_WORK = 20_000
"""Between two decisions, in the runtime's own steps. A game that needs more is not small."""


class Proof(NamedTuple):
    endings: set[Ending]
    choices: set[str]
    most_outcomes: int
    """One more than the highest number of any outcome of chance."""
    longest: int | None
    """The most decisions in a game, unless play can go round in circles."""


def explore(table: State, budget: int) -> Proof | None:
    """Nothing, if the game is too large or its rules can fail."""
    table = table.clone()
    table.step_limit = _MOST_WORK
    try:
        return _Explorer(table, budget).run()
    except (RuleError, SetupError):
        return None


class _Explorer:
    def __init__(self, table: State, budget: int) -> None:
        self.stepper, self.budget = Stepper(table), budget
        self.waiting: deque[tuple[str, State, int | None, tuple[int, ...]]] = deque([("", table, None, ())])
        self.following: dict[str, set[str]] = {"": set()}
        self.endings: set[Ending] = set()
        self.choices: set[str] = set()
        self.most_outcomes = 0

    def run(self) -> Proof | None:
        while self.waiting:
            if len(self.waiting) > self.budget:
                return None
            origin, before, place, met = self.waiting.popleft()
            self.budget -= 1 + before.size() // _SLOTS_A_STEP + len(met) // _OUTCOMES_A_STEP
            try:
                self._arrive(origin, self.stepper.run(before, place, met, most_outcomes=self.budget))
            except Undecided as undecided:
                self.most_outcomes = max(self.most_outcomes, max(undecided.outcomes) + 1)
                self.waiting += [(origin, before, place, (*met, each.place)) for each in undecided.outcomes.values()]
        return Proof(self.endings, self.choices, self.most_outcomes, self._longest())

    def _arrive(self, origin: str, state: State) -> None:
        if state.ending is not None:
            self.endings.add(state.ending)
            return
        here = position(state)
        self.budget -= len(here) // _LETTERS_A_STEP
        self.following[origin].add(here)
        if here not in self.following:
            self.following[here] = set()
            named = named_choices(state)
            self.choices.update(named)
            # Chance decides among the things that the chooser cannot tell apart.
            self.most_outcomes = max([self.most_outcomes, *[len(each) for each in named.values() if len(each) > 1]])
            self.waiting += [(here, state, place, ()) for place in range(len(state.moves))]

    def _longest(self) -> int | None:
        left: dict[str, int] = {}
        try:
            for here in TopologicalSorter(self.following).static_order():
                left[here] = 1 + max([left[later] for later in self.following[here]], default=0)
        except CycleError:
            return None
        return left[""] - 1
