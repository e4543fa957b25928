"""Turns the trails that the job records into cases and games. `runtime/bulk/testing` says what a trail is."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from ...game.game import Game
from ...game.rules import Rules
from ...runtime.model import Chance, State
from .case import Case, RecordedOutcome, Turn, laid_out, take_step
from .plans import GameSetup


def case_of(setup: GameSetup, seed: int, trail: list[int]) -> Case:
    ends = step_ends(trail)
    turns = [
        Turn(0 if start < 0 else -1 - trail[start], None, tuple(map(RecordedOutcome, trail[start + 1 : past])))
        for start, past in pairwise([-1, *ends])
    ]
    return Case(setup, seed, turns)


def trail_of(turns: Iterable[Turn]) -> list[int]:
    """The trail of turns that were really played, from the start of a game."""
    return [item for turn in turns for item in (-1 - turn.place, *(outcome.place for outcome in turn.outcomes))][1:]


def decisions_in(trail: list[int]) -> int:
    return sum(item < 0 for item in trail)


def step_ends(trail: list[int]) -> list[int]:
    """The length of the trail at the first decision, and after each choice with the chance that follows it."""
    return [*(place for place, item in enumerate(trail) if item < 0), len(trail)]


class Follower:
    """Plays trails as a `Game`. A trail that goes on from the last one is not played again from its start."""

    def __init__(self, rules: Rules, setup: GameSetup) -> None:
        self.rules, self.setup = rules, setup
        self.decisions = 0
        """How many it has made in all."""
        self._game: Game | None = None
        self._followed: list[int] = []

    def forget(self) -> None:
        """Makes the next trail start afresh."""
        self._game = None

    def game_at(self, seed: int, trail: list[int]) -> Game:
        """The game at the end of a trail. It may raise a `RuleError`, and the next call may play the game on."""
        for _ in self.positions(seed, trail):
            pass
        assert self._game is not None
        return self._game

    def positions(self, seed: int, trail: list[int]) -> Iterator[Game]:
        """Yields one game after each of the steps that it takes to reach the end of a trail."""
        game, followed = self._game, self._followed
        if game is None or game.start.seed != seed or trail[: len(followed)] != followed:
            game, followed = laid_out(self.rules, self.setup, seed), []
        met: list[int] = []

        def oracle(_: State, __: Chance, lucky: int) -> int:
            met.append(trail[len(followed)] if len(followed) < len(trail) else lucky)
            followed.append(met[-1])
            return met[-1]

        while game.past is None or len(followed) < len(trail):
            place = 0
            if game.past is not None:
                followed.append(trail[len(followed)])
                place = -1 - followed[-1]
                self.decisions += 1
            self._game, game.state.oracle = None, oracle  # a rule error would leave the game unusable
            take_step(game, place, met)
            self._game, self._followed, game.state.oracle = game, followed, None
            yield game
