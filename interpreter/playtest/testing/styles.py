"""Players with habits, and dice with a bias. Both only ever do what a legal game could."""

from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from random import Random
from typing import Any

from ...game.game import Game
from ...runtime.model import Chance, Move, Question, Rule, State, Thing
from ..bots.players import Bot, random_bot, strategy_bot
from .plans import Style

_BIAS = 0.9
_MOST_BENT = 200
"""Between two decisions. After that luck is fair, so that rolling until some face comes up does end."""


def bot_for(game: Game, style: Style, unreached: Container[Any] = ()) -> Bot:
    match style.policy:
        case "strategy":
            bot = strategy_bot(game.rules.compiled.strategies[style.subject])
            # Only a strategy gets far, and left to itself it would never take a card that it dislikes.
            keen = _preferring(lambda moves: [_has_new_card(move, unreached) for move in moves], bot)
            return keen if unreached else bot
        case "first":
            return lambda _game, _random: 0
        case "last":
            return lambda game, _: len(game.state.moves) - 1
        case "favour" | "avoid":
            names = ("pass", "done") if style.subject == "pass" else (style.subject,)
            wanted = style.policy == "favour"
            return _preferring(lambda moves: [(move.live.routine.name in names) is wanted for move in moves])
        case "by action":
            return _by_action
        case "tastes":
            return _with_tastes()
        case "curious" if unreached:
            return _curious(game, unreached)
    return random_bot


def _preferring(liking: Callable[[Sequence[Move]], list[bool]], otherwise: Bot = random_bot) -> Bot:
    def decide(game: Game, random: Random) -> int:
        moves = game.state.moves
        index = otherwise(game, random)
        if liking(moves[index : index + 1])[0]:
            return index
        liked = [place for place, likes in enumerate(liking(moves)) if likes]
        return liked[int(random.random() * len(liked))] if liked else index

    return decide


def _by_action(game: Game, random: Random) -> int:
    """An action with one choice comes up as often as one with a hundred."""
    moves = game.state.moves
    if moves[0].live.routine is moves[-1].live.routine:
        return random_bot(game, random)
    places: dict[Any, list[int]] = {}
    for place, move in enumerate(moves):
        places.setdefault(move.live.routine, []).append(place)
    return random.choice(random.choice(list(places.values())))


def _with_tastes() -> Bot:
    """Each action and answer is liked or loathed for a whole game."""
    tastes: dict[Any, float] = {}

    def decide(game: Game, random: Random) -> int:
        moves = game.state.moves
        if moves[0].live.routine is moves[-1].live.routine and len(moves) > 6:
            return random_bot(game, random)
        keys = [(move.live.routine, _plain_part(move)) for move in moves]
        weights = [tastes.get(key) or tastes.setdefault(key, 30.0 ** random.randrange(3)) for key in keys]
        return random.choices(range(len(moves)), weights)[0]

    return decide


def _plain_part(move: Move) -> Any:
    first = move.values[0] if move.values else None
    return first if type(move.live.routine) is Question or not isinstance(first, Thing) else None


def _curious(game: Game, unreached: Container[Any]) -> Bot:
    """Goes for an action or a card that has not been reached, or an action whose rules have not."""
    rules: list[Rule] = [rule for rule in game.rules.compiled.rules.values() if rule in unreached]
    subjects = {rule.subject for rule in rules}

    def is_new(move: Move) -> bool:
        action = move.live.routine
        return action in unreached or action.name in subjects or _has_new_card(move, unreached)

    return _preferring(lambda moves: [*map(is_new, moves)], _by_action)


def _has_new_card(move: Move, unreached: Container[Any]) -> bool:
    return any(isinstance(item, Thing) and item.card in unreached for item in (move.live.owner, *move.values))


class BiasedOracle:
    """An oracle that notes what it decides. Its luck is its own, so a game that is taken back meets other dice."""

    def __init__(self, luck: str, random: Random, numbers: Sequence[int], unreached: Container[Any] = ()) -> None:
        self.luck, self.random, self.numbers, self.unreached = luck, random, numbers, unreached
        self.met: list[int] = []
        self._favourites: dict[Any, int] = {}

    def __call__(self, state: State, chance: Chance, lucky: int) -> int:
        count, fraction = len(chance.outcomes), self.random.random
        if self.luck != "fair" and len(self.met) < _MOST_BENT and fraction() < _BIAS:
            index = 0 if self.luck == "low" else count - 1 if self.luck == "high" else self._loaded(chance, count)
        else:
            index = min(int(fraction() * count), count - 1)
        self.met.append(index)
        return index

    def _loaded(self, chance: Chance, count: int) -> int:
        outcomes, random = chance.outcomes, self.random
        if chance.sort == "draw":
            new = [
                place
                for place, thing in enumerate(outcomes)
                if isinstance(thing, Thing) and thing.card in self.unreached
            ]
            return random.choice(new) if new else int(random.random() * count)
        if isinstance(outcomes, range) and count > 20 and self.numbers and random.random() < 0.5:
            with suppress(ValueError):
                return outcomes.index(random.choice(self.numbers))
        # Each die has a favourite face for the whole game.
        key = (chance.source, count)
        if key not in self._favourites:
            self._favourites[key] = random.randrange(count)
        return self._favourites[key]


class CycleDetector:
    """Notices a game that comes back to exactly where it was, by Brent's method."""

    _WINDOW = 64

    def __init__(self) -> None:
        self._steps, self._next_mark, self._mark = 0, self._WINDOW, None

    def repeats(self, state: State) -> bool:
        self._steps += 1
        if self._steps == self._next_mark:
            self._next_mark, self._mark = 2 * self._steps, _essence(state.clone())
        elif self._mark and self._steps - self._next_mark // 2 <= self._WINDOW:
            with suppress(RecursionError):
                return bool(_essence(state) == self._mark)
        return False


def _essence(state: State) -> Any:
    things = state.contents, state.revealed, state.cell_of, state.grants
    return state.values, things, state.undecided, state.above_undecided, state.expiring, state.next_turn, state.frame
