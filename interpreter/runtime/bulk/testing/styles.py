"""The ways of choosing that give a search its variety. Every game that they play is legal."""

from typing import NamedTuple

from attrs import define

from ...generator import Generator
from ...model import DONE, PASS, Arguments, CompiledRules, Move, Question, Routine, State, Strategy, Thing, Value
from ..bots import best_place, seeing_scores
from .coverage import Coverable, is_unused

MARATHON = 60_000
"""The most decisions for which a style is followed. The rest of the game is played at random."""


class Style(NamedTuple):
    """How the choices and the chance of one game are decided."""

    policy: str = "random"
    """The name of a way to choose. See `chooser_for`."""
    subject: str = ""
    """The strategy, or the action that is favoured or avoided."""
    luck: str = "fair"
    """`fair`, or how chance is biased: `loaded`, `high` or `low`."""
    duration: int = MARATHON
    """The number of decisions after which play becomes random and fair."""
    retries: int = 0
    """How many times a game that nobody won is rewound and played on with different luck."""
    arguments: Arguments = ()
    """Those of the strategy."""


def is_plain(style: Style) -> bool:
    """Whether this is random play with fair luck."""
    return style.policy == "random" and style.luck == "fair"


@define(eq=False)
class Chooser:
    """Chooses at random. Subclasses have other styles."""

    generator: Generator

    def choose(self, state: State) -> int:
        """The index of a move."""
        return self.generator.below(len(state.moves))

    def likes(self, move: Move) -> bool:
        return True

    def liked_instead(self, state: State, place: int) -> int:
        """Keeps the choice at `place` if it likes it, or else takes a random one that it likes, if there is any."""
        if self.likes(state.moves[place]):
            return place
        liked = [other for other, move in enumerate(state.moves) if self.likes(move)]
        return liked[self.generator.below(len(liked))] if liked else place


def chooser_for(compiled: CompiledRules, style: Style, generator: Generator, missing: set[Coverable]) -> Chooser:
    """`missing` holds the routines and cards that no game has reached yet."""
    policy = style.policy
    if policy == "strategy":
        return ByStrategy(generator, compiled.strategies[style.subject].given(style.arguments), missing)
    if policy == "first":
        return First(generator)
    if policy == "last":
        return Last(generator)
    if policy == "favour" or policy == "avoid":
        return Partial(generator, compiled.actions.get(style.subject), policy == "favour")
    if policy == "by action":
        return ByAction(generator)
    if policy == "tastes":
        tastes: dict[tuple[Routine, Value], int] = {}
        return ByTaste(generator, tastes)
    if policy == "curious" and missing:
        return Curious(generator, missing, {rule.subject for rule in compiled.rules.values() if rule in missing})
    return Chooser(generator)


@define(eq=False)
class First(Chooser):
    def choose(self, state: State) -> int:
        return 0


@define(eq=False)
class Last(Chooser):
    def choose(self, state: State) -> int:
        return len(state.moves) - 1


@define(eq=False)
class Partial(Chooser):
    """Takes one action whenever it can, or only when it must."""

    action: Routine | None
    """`None` stands for `pass` and `done`."""
    wanted: bool

    def choose(self, state: State) -> int:
        return self.liked_instead(state, self.generator.below(len(state.moves)))

    def likes(self, move: Move) -> bool:
        is_it = (move is PASS or move is DONE) if self.action is None else move.live.routine is self.action
        return is_it == self.wanted


@define(eq=False)
class ByStrategy(Chooser):
    """Only a strategy gets deep into a game, so it is made to take unreached cards that it would otherwise refuse."""

    strategy: Strategy
    missing: set[Coverable]

    def choose(self, state: State) -> int:
        # A test needs legal play and not fair play, so the strategy sees everything.
        place = best_place(seeing_scores(state, self.strategy), self.generator) if len(state.moves) > 1 else 0
        return self.liked_instead(state, place) if self.missing else place

    def likes(self, move: Move) -> bool:
        return _has_unused_card(move, self.missing)


@define(eq=False)
class ByAction(Chooser):
    """Picks an action first, so that one with a single choice is taken as often as one with a hundred."""

    def choose(self, state: State) -> int:
        return self.by_action(state)

    def by_action(self, state: State) -> int:
        moves = state.moves
        if moves[0].live.routine is moves[-1].live.routine:
            return self.generator.below(len(moves))
        routines: list[Routine] = []
        for move in moves:
            if move.live.routine not in routines:
                routines.append(move.live.routine)
        routine = routines[self.generator.below(len(routines))]
        places = [place for place, move in enumerate(moves) if move.live.routine is routine]
        return places[self.generator.below(len(places))]


@define(eq=False)
class Curious(ByAction):
    """Prefers unreached actions and cards, and actions whose rules have not fired."""

    missing: set[Coverable]
    subjects: set[str]

    def choose(self, state: State) -> int:
        return self.liked_instead(state, self.by_action(state))

    def likes(self, move: Move) -> bool:
        action = move.live.routine
        return action in self.missing or action.name in self.subjects or _has_unused_card(move, self.missing)


@define(eq=False)
class ByTaste(Chooser):
    """Gives each action and answer a random weight, which lasts for the whole game."""

    tastes: dict[tuple[Routine, Value], int]

    def choose(self, state: State) -> int:
        moves = state.moves
        if moves[0].live.routine is moves[-1].live.routine and len(moves) > 6:
            return self.generator.below(len(moves))
        weights = [self._weight(move) for move in moves]
        left, place = self.generator.below(sum(weights)), 0
        while left >= weights[place]:
            left -= weights[place]
            place += 1
        return place

    def _weight(self, move: Move) -> int:
        routine = move.live.routine
        first = move.values[0] if move.values else None
        key = (routine, first if isinstance(routine, Question) or not isinstance(first, Thing) else None)
        weight = self.tastes.get(key, 0)
        if weight == 0:
            weight = 1 << 5 * self.generator.below(3)
            self.tastes[key] = weight
        return weight


def _has_unused_card(move: Move, missing: set[Coverable]) -> bool:
    return is_unused(move.live.owner, missing) or any(is_unused(value, missing) for value in move.values)
