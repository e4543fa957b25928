"""The bots and the biased chance that give a search its variety. Every game that they play is legal."""

from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from random import Random

from ...game.game import Game
from ...runtime.model import Chance, Move, Question, Routine, Rule, State, Thing, Value, Zone
from ...runtime.values import Die
from ..bots.players import Bot, random_bot, strategy_bot
from .plans import Style

_BIAS = 0.9
_MOST_BIASED = 200
"""The most biased outcomes between two decisions. Later ones are fair, so that rolling until a face comes up ends."""


def bot_for(game: Game, style: Style, unreached: Container[object] = ()) -> Bot:
    """The bot for a style. `unreached` holds the routines and cards that no game has covered yet."""
    match style.policy:
        case "strategy":
            bot = strategy_bot(game.rules.compiled.strategies[style.subject])
            # Only a strategy gets deep into a game, so it is made to take unreached cards that it would otherwise
            # refuse.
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
    """A bot that takes the choice of `otherwise` if it likes it, or else a random choice that it likes, if any."""

    def decide(game: Game, random: Random) -> int:
        moves = game.state.moves
        index = otherwise(game, random)
        if liking(moves[index : index + 1])[0]:
            return index
        liked = [place for place, likes in enumerate(liking(moves)) if likes]
        return liked[int(random.random() * len(liked))] if liked else index

    return decide


def _by_action(game: Game, random: Random) -> int:
    """Picks an action first, so that one with a single choice is taken as often as one with a hundred."""
    moves = game.state.moves
    if moves[0].live.routine is moves[-1].live.routine:
        return random_bot(game, random)
    places: dict[Routine, list[int]] = {}
    for place, move in enumerate(moves):
        places.setdefault(move.live.routine, []).append(place)
    return random.choice(random.choice(list(places.values())))


def _with_tastes() -> Bot:
    """A bot that gives each action and answer a random weight, which lasts for the whole game."""
    tastes: dict[tuple[Routine, Value], float] = {}

    def decide(game: Game, random: Random) -> int:
        moves = game.state.moves
        if moves[0].live.routine is moves[-1].live.routine and len(moves) > 6:
            return random_bot(game, random)
        keys = [(move.live.routine, _plain_part(move)) for move in moves]
        weights = [tastes.get(key) or tastes.setdefault(key, 30.0 ** random.randrange(3)) for key in keys]
        return random.choices(range(len(moves)), weights)[0]

    return decide


def _plain_part(move: Move) -> Value:
    first = move.values[0] if move.values else None
    return first if type(move.live.routine) is Question or not isinstance(first, Thing) else None


def _curious(game: Game, unreached: Container[object]) -> Bot:
    """A bot that prefers unreached actions and cards, and actions whose rules have not fired."""
    rules: list[Rule] = [rule for rule in game.rules.compiled.rules.values() if rule in unreached]
    subjects = {rule.subject for rule in rules}

    def is_new(move: Move) -> bool:
        action = move.live.routine
        return action in unreached or action.name in subjects or _has_new_card(move, unreached)

    return _preferring(lambda moves: [*map(is_new, moves)], _by_action)


def _has_new_card(move: Move, unreached: Container[object]) -> bool:
    return any(isinstance(item, Thing) and item.card in unreached for item in (move.live.owner, *move.values))


class BiasedOracle:
    """Decides chance outcomes with a style's bias, and records their indexes in `met`.

    It has its own random generator, so a game that is rewound gets different luck.
    """

    def __init__(self, luck: str, random: Random, numbers: Sequence[int], unreached: Container[object] = ()) -> None:
        self.luck, self.random, self.numbers, self.unreached = luck, random, numbers, unreached
        self.met: list[int] = []
        self._favourites: dict[tuple[Die | Zone | None, int], int] = {}

    def __call__(self, state: State, chance: Chance, lucky: int) -> int:
        count, fraction = len(chance.outcomes), self.random.random
        if self.luck != "fair" and len(self.met) < _MOST_BIASED and fraction() < _BIAS:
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
    """Notices when a game returns to an earlier state, by Brent's algorithm. It finds cycles up to `_WINDOW` long."""

    _WINDOW = 64

    def __init__(self) -> None:
        self._steps, self._next_mark = 0, self._WINDOW
        self._mark: tuple[object, ...] | None = None

    def repeats(self, state: State) -> bool:
        self._steps += 1
        if self._steps == self._next_mark:
            self._next_mark, self._mark = 2 * self._steps, _comparable(state.clone())
        elif self._mark and self._steps - self._next_mark // 2 <= self._WINDOW:
            with suppress(RecursionError):
                return _comparable(state) == self._mark
        return False


def _comparable(state: State) -> tuple[object, ...]:
    things = state.contents, state.revealed, state.cell_of, state.grants
    return state.values, things, state.undecided, state.above_undecided, state.expiring, state.next_turn, state.frame
