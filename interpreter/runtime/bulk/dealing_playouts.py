"""The job of a simulation in which some bot needs fresh deals: a search, or a strategy that reads something hidden.

It is apart from `Playouts`, whose native code is quicker for having no watcher and no oracle.
"""

from collections.abc import Mapping
from typing import ClassVar

from attrs import define, field

from ..generator import Generator, scramble
from ..knowledge.knowledge import Knowledge
from ..knowledge.steps import Begin, Choose, Reseed, Step
from ..model import State, Strategy
from .bots import best_place, fair_choice, seeing_scores
from .deals import Deals, for_trying
from .job import Job
from .playouts import Playouts
from .search.searching import Search, Settings, new_search


@define(eq=False, kw_only=True)
class DealingPlayouts(Playouts):
    """Until a bot needs a deal, it makes just the choices that `Playouts` makes."""

    FIXED: ClassVar[Mapping[str, object]] = {**Job.FIXED, "checking": False}
    CODE_SIZE: ClassVar[int] = 2

    searches: list[Settings | None]
    """The settings of each seat that searches."""
    origin: State
    """The state after set-up and before play."""
    earlier: list[Step]
    """The steps that lead from `origin` to `start`."""

    # The game that is under way. These are brought up to date only when a bot needs a deal.
    steps: list[Step] = field(factory=list)
    knowledge: dict[int, Knowledge] = field(factory=dict)
    """By seat."""

    # The decision that is under way
    search: Search | None = None
    guess: Deals | None = None
    """For a strategy that has read something hidden."""

    def step(self) -> bool:
        state = self.state
        if state is None:
            self.steps.clear()
            self.knowledge.clear()
            state = self.state = self._begin()
        if state.frame is None:
            return self._end(state)
        settings, strategy = self.searches[state.seat], self.strategies[state.seat]
        if (place := self._imposed(state)) >= 0:
            return self._make(state, place)
        if settings is not None:
            place = self._searched(state, settings) if len(state.moves) > 1 else 0
        elif strategy is not None:
            place = self._preferred(state, strategy)
        else:
            place = self.generator.below(len(state.moves))
        return place < 0 or self._make(state, place)

    def recover(self) -> bool:
        if self.search is not None:
            return self.search.recover()
        return self.guess is not None and self.guess.recover()

    def _rotate(self) -> None:
        self.strategies.insert(0, self.strategies.pop())
        self.searches.insert(0, self.searches.pop())

    def _searched(self, state: State, settings: Settings) -> int:
        """The choice of a search, or -1 while that needs more steps."""
        if self.search is None:
            self.search = new_search(settings, self._deals(state), len(state.players), self.generator.bits())
        search = self.search
        if search.step():
            return -1
        self.search, self.results.anchored = None, self.results.anchored or search.deals.anchored
        return search.choice

    def _preferred(self, state: State, strategy: Strategy) -> int:
        """The choice of a strategy, or -1 while its deal needs more steps."""
        if self.guess is None:
            place = fair_choice(state, strategy, self.generator)
            if place >= 0:
                return place
            self.guess = self._deals(state)
        guess = self.guess
        if not guess.ready and guess.step():
            return -1
        self.guess, self.results.anchored = None, self.results.anchored or guess.anchored
        return best_place(seeing_scores(guess.ready[0], strategy), self.generator)

    def _deals(self, state: State) -> Deals:
        generator = Generator(self.generator.bits())
        if not state.compiled.has_secrets:
            return Deals([for_trying(state)], generator)
        steps = self.steps
        if not steps:
            steps += self.earlier
            steps.append(Reseed((), scramble(self.seed)) if self.earlier else Begin((), self.seed))
        for place in self.choices[len(steps) - len(self.earlier) - 1 :]:
            steps.append(Choose((), place))
        if state.seat not in self.knowledge:
            self.knowledge[state.seat] = Knowledge(self.origin, state.seat)
        return Deals([], generator, self.knowledge[state.seat], steps)
