"""The job of a simulation: games that random bots and strategies play to their end."""

from collections.abc import Mapping
from typing import ClassVar

from attrs import define, field

from ..errors import RuleError
from ..generator import MASK, Bits, Generator, scramble
from ..loop import advance, begin
from ..model import Metric, State, Strategy
from ..subset import inlined, specialised
from .bots import fair_choice
from .job import Job
from .results import Results

# A game's seed has 48 bits, so that a spreadsheet keeps all its digits. The stride is odd, so no seed repeats.
STRIDE, SEEDS = 0x9E3779B97F4B, 2**48 - 1


class NeedsHistory(Exception):
    """A strategy read something hidden. A fresh deal is made from the game's history, which this job does not keep."""


def bots_luck(seed: int) -> Bits:
    """The first state of the generator that a game's bots share."""
    return scramble(seed ^ MASK)


@define(eq=False)
class Playouts(Job):
    """Plays `games` games from `start`, which is a state that was just set up, or a position to play on from.

    It stops at the first game that fails or passes `most_decisions`, so that `results` has no gaps.
    """

    RESULTS: ClassVar[tuple[str, ...]] = ("results", "choices", "luck")
    FIXED: ClassVar[Mapping[str, object]] = {**Job.FIXED, "watcher": None, "oracle": None, "checking": False}

    seed: int
    """The seed of the game that is under way, or of the next."""
    games: int
    most_decisions: int
    strategies: list[Strategy | None]
    """Each seat's strategy, or `None` for the random bot."""
    grouping: Metric | None
    results: Results
    generator: Generator = field(factory=lambda: Generator(0))
    state: State | None = None
    """The game that is under way, once it has reached its first decision or its end."""
    choices: list[int] = field(factory=list)
    """The indexes of the choices that have been made in it."""
    luck: Bits = 0
    """The generator's state after the last of them, so that Python can take the game over from there."""
    blamed: int | None = None
    """The index of the choice that met a rule error."""
    rotates: bool = False
    """Whether every bot moves one seat on after each game."""

    @inlined
    def step(self) -> bool:
        state = self.state
        if state is None:
            state = self.state = self._begin()
        if state.frame is None:
            return self._end(state)
        if (place := self._imposed(state)) >= 0:
            return self._make(state, place)
        strategy = self.strategies[state.seat]
        if strategy is None:
            place = self.generator.below(len(state.moves))
        elif (place := fair_choice(state, strategy, self.generator)) < 0:
            raise NeedsHistory
        return self._make(state, place)

    @inlined
    def _make(self, state: State, place: int) -> bool:
        """Makes a choice, and says whether the job goes on."""
        move = state.moves[place]
        self._making(state, place)
        self.results.count(move)
        try:
            advance(state, move)
        except RuleError:
            self.blamed = place
            raise
        self.choices.append(place)
        self.luck = self.generator.luck
        return self._end(state) if state.frame is None else len(self.choices) < self.most_decisions

    @specialised
    def _end(self, state: State) -> bool:
        self.results.add(state, len(self.choices), self.grouping)
        self._ended(state)
        self.choices.clear()
        self.state, self.seed = None, (self.seed + STRIDE) & SEEDS
        if self.rotates:
            self._rotate()
        return self.results.games < self.games

    def _rotate(self) -> None:
        self.strategies.insert(0, self.strategies.pop())

    def take_over(self, other: "Playouts") -> State:
        """Makes the choices of the game that another job left unfinished, and gives the position that they lead to."""
        state = self.state = self._begin()
        for place in other.choices:
            self.results.count(state.moves[place])
            advance(state, state.moves[place])
            self.choices.append(place)
        self.luck = self.generator.luck = other.luck
        return state

    @specialised
    def _begin(self) -> State:
        state = self.start.clone()
        self._prepare(state)
        self.generator.luck = bots_luck(self.seed)
        if state.frame is None:
            begin(state, self.seed)
        else:
            state.luck = scramble(self.seed)
        return state

    # For a job that studies the games

    def _prepare(self, state: State) -> None:
        """Called before a game begins."""

    def _imposed(self, state: State) -> int:
        """The index of a choice to be made in place of the bot's, or -1."""
        return -1

    def _making(self, state: State, place: int) -> None:
        """Called before a choice is made."""

    def _ended(self, state: State) -> None:
        """Called once a game is in `results`."""
