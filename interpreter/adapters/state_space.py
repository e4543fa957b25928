"""Explores every position of a small game, to prove the bounds that learning libraries ask for.

It is a breadth-first search over every choice and every chance outcome, in which equal positions are visited once. If
it finishes, it has met every choice and ending that the game has, and the longest path through the graph of positions
is the longest game. Its budget counts work and not time, so every machine proves the same things.
"""

from collections import deque
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from ..game.engine import Engine
from ..game.errors import SetupError
from ..runtime.errors import RuleError
from ..runtime.model import Ending, State
from .chance_steps import Stepper, Undecided
from .positions import position
from .stable_names import named_choices

QUICK, THOROUGH = 2_000, 30_000
"""Budgets, in choices made in a small game. A choice in a larger game uses up more."""
_SLOTS_A_STEP, _OUTCOMES_A_STEP, _LETTERS_A_STEP = 200, 10, 500
_MOST_WORK = 20_000
"""The step limit between two decisions. A game that needs more is too large to explore."""


class Proof(NamedTuple):
    """Facts that hold in every game, since every position was visited."""

    endings: set[Ending]
    choices: set[str]
    most_outcomes: int
    """One more than the highest number of any outcome of chance."""
    longest: int | None
    """The most decisions in a game, or `None` if a position can repeat."""


def explore(engine: Engine, initial: State, budget: int) -> Proof | None:
    """Gives `None` if the game is too large for the budget, or if it can meet a rule error."""
    initial = initial.clone()
    initial.step_limit = _MOST_WORK
    try:
        return _Explorer(engine, initial, budget).run()
    except (RuleError, SetupError):
        return None


class _Edge(NamedTuple):
    """A step that is still to be explored. The last three fields are the arguments of `Stepper.run`."""

    origin: str
    """The position that it starts from, or an empty text for the start of the game."""
    before: State
    place: int | None
    met: tuple[int, ...]


class _Explorer:
    def __init__(self, engine: Engine, initial: State, budget: int) -> None:
        self.engine, self.stepper, self.budget = engine, Stepper(initial), budget
        self.waiting = deque([_Edge("", initial, None, ())])
        self.successors: dict[str, set[str]] = {"": set()}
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
                outcomes = undecided.outcomes.values()
                self.waiting += [_Edge(origin, before, place, (*met, each.place)) for each in outcomes]
        return Proof(self.endings, self.choices, self.most_outcomes, self._longest())

    def _arrive(self, origin: str, state: State) -> None:
        if state.ending is not None:
            self.endings.add(state.ending)
            return
        here = position(self.engine, state)
        self.budget -= len(here) // _LETTERS_A_STEP
        self.successors[origin].add(here)
        if here not in self.successors:
            self.successors[here] = set()
            named = named_choices(state)
            self.choices.update(named)
            # Choosing among things that the player cannot tell apart is a chance node too.
            self.most_outcomes = max([self.most_outcomes, *[len(each) for each in named.values() if len(each) > 1]])
            self.waiting += [_Edge(here, state, place, ()) for place in range(len(state.moves))]

    def _longest(self) -> int | None:
        left: dict[str, int] = {}
        try:
            for here in TopologicalSorter(self.successors).static_order():
                left[here] = 1 + max([left[later] for later in self.successors[here]], default=0)
        except CycleError:
            return None
        return left[""] - 1
