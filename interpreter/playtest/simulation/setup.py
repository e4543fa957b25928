"""What all the games of a run share: the rules, the bots, the starting position and the seed."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from ....grammar.diagnostics import RulebookError
from ...game.errors import SaveError, SetupError
from ...game.game import Game
from ...game.history import Reseed
from ...game.knowing import plain_steps
from ...game.records import Record
from ...game.resuming import open_document
from ...game.rules import Rules
from ...runtime.bulk.dealing_playouts import DealingPlayouts
from ...runtime.bulk.job import Job
from ...runtime.bulk.playouts import SEEDS, STRIDE, Playouts
from ...runtime.bulk.search.searching import OneSearch
from ...runtime.generator import scramble
from ...runtime.model import Card, Metric, State, Value
from ..bots.arguments import strategy_named
from ..bots.players import OwnBot, bot_named, own_bot
from ..bots.search import SearchBot
from .amounts import amounts
from .statistics import Reach

Item = TypeVar("Item")

QUICKEST_GAME = 10e-6
"""No game takes Python fewer seconds than this."""

Seating = str | OwnBot | Sequence[str | OwnBot] | Mapping[int, str | OwnBot]
"""One bot for all seats, a list with a bot for each seat, or a mapping from seats to bots that defaults to `random`."""


class Setup:
    """`source` is the rules, or a game to play on from. `by` is a metric or an expression that groups the games.

    With `rotate`, every bot moves one seat on after each game. With `by_card`, actions are counted for each card.
    """

    def __init__(
        self,
        source: Rules | Game,
        players: int | None = None,
        bots: Seating = "random",
        seed: int | None = None,
        by: str | None = None,
        *,
        rotate: bool = False,
        by_card: bool = False,
    ) -> None:
        if not isinstance(source, Rules | Game):
            raise SetupError(f"games are played by rules from `load`, or on from a game, not from {source!r}")
        if seed is not None and not isinstance(seed, int):
            raise SetupError(f"a seed is a whole number, not {seed!r}")
        self.rules = rules = source.rules if isinstance(source, Game) else source
        self.position = _position(source, players) if isinstance(source, Game) else None
        self.players = self.position.players if self.position else rules.players[0] if players is None else players
        self.initial_state = rules.initial_state(self.players)
        self.seed = secrets.randbelow(1_000_000) if seed is None else seed
        self.first_seed = scramble(self.seed)
        self.seated = _by_seat(bots, self.players)
        """The bot of each seat in the first game, which is the order of the lists below too."""
        self.rotate, self.by_card = rotate, by_card
        cards = rules.engine.layout.cards.items() if by_card else ()
        self.card_names: dict[Card | None, str] = {
            made: rules.engine.card_numbers.name_of(card) for card, made in cards
        }
        named = {name: bot_named(rules, name) for name in self.seated if isinstance(name, str)}
        self.bots = [named[bot] if isinstance(bot, str) else own_bot(bot) for bot in self.seated]
        self.searches = [bot if isinstance(bot, SearchBot) else None for bot in self.bots]
        """Each seat's bot, if that searches."""
        self.strategies = [strategy_named(rules, bot) if isinstance(bot, str) else None for bot in self.seated]
        """Each seat's strategy, if it plays by one."""
        position = self.position if rules.compiled.has_secrets else None
        self.earlier = plain_steps(rules.engine, position.past) if position else []
        """The steps that a job has to replay to deal afresh, or `None` if it cannot."""
        has_own_bot = not all(isinstance(bot, str) for bot in self.seated)
        self.job: type[Job] = Playouts
        """What plays these games. With `OneSearch`, each is played as a `Game`, and only a search is a job."""
        if has_own_bot or any(self.searches):
            self.job = OneSearch if has_own_bot or self.earlier is None else DealingPlayouts
        self.obstacle = "a bot is a Python function" if has_own_bot and not any(self.searches) else ""
        """Why nothing in these games can be played natively, if that is so."""
        self.peeked = False
        """Whether a strategy has read something hidden in one of them."""
        self.by = by
        self._metric = None if by is None else rules.compiled.metrics.get(by.strip())
        self.expression = None if by is None or self._metric else _compiled(rules, self.initial_state, by)
        """The code of `by`, unless it names a metric."""

    @property
    def first_state(self) -> State:
        """What each game starts as a copy of."""
        return self.position.state if self.position else self.initial_state

    @property
    def grouping(self) -> Metric | None:
        return Metric("by", "metric", read=self.expression) if self.expression else self._metric

    @property
    def bot_names(self) -> list[str]:
        return [bot if isinstance(bot, str) else getattr(bot, "__name__", type(bot).__name__) for bot in self.seated]

    @property
    def amounts(self) -> dict[str | None, Reach | None]:
        return amounts(self.rules, self.players)

    def least_seconds(self) -> float:
        """A low estimate of the time that one game takes in Python."""
        return QUICKEST_GAME + sum(bot.game_time(self.players) for bot in self.searches if bot)

    def allow_for_peeking(self) -> bool:
        """Changes to the job that can deal afresh, and says whether that is a change."""
        changes = self.job is Playouts and self.earlier is not None
        if changes:
            self.job = DealingPlayouts
        return changes

    def seed_of(self, number: int) -> int:
        """The seed of the game with this number. The first game is number 0."""
        return (self.first_seed + number * STRIDE) & SEEDS

    def in_seats(self, items: Sequence[Item], number: int) -> list[Item]:
        """Takes something for each bot, and puts it in the order that they sit in the game with this number."""
        first = -number % self.players if self.rotate else 0
        return [*items[first:], *items[:first]]

    def start(self, seed: int) -> Game:
        if self.position is None:
            return self.rules.start(self.players, seed)
        game = self.position.clone()
        game.act(Reseed(scramble(seed)))
        return game

    def __reduce__(self) -> tuple[object, ...]:
        saved = self.position and self.position.document()
        flags = {"rotate": self.rotate, "by_card": self.by_card}
        return _unpack, (self.rules, saved, self.players, self.seated, self.seed, self.by, self.job, flags)


def _unpack(
    rules: Rules,
    saved: Record | None,
    players: int,
    bots: Seating,
    seed: int,
    by: str | None,
    job: type[Job],
    flags: Mapping[str, bool],
) -> Setup:
    source = rules if saved is None else replayed(saved, "the position", rules)
    setup = Setup(source, players, bots, seed, by, **flags)
    setup.job = job
    return setup


def replayed(saved: Record, name: str, rules: Rules | None = None) -> Game:
    """The last position of a save, replayed by its own rules or by `rules`.

    Unlike `resume`, this raises `SaveError` if the replay stops early, since results for an earlier position would
    mislead.
    """
    try:
        game, problem, _ = open_document(saved, name, rules=rules)
    except SaveError as error:
        problem = str(error)
    if problem and rules is not None:
        raise SaveError(f"the saved choices cannot all be made again by these rules and options.\n{problem}")
    if problem:
        raise SaveError(problem)
    return game


def _compiled(rules: Rules, initial_state: State, by: str) -> Callable[[State], Value]:
    try:
        return rules.engine.compile_expression(initial_state, by, guarded=False)
    except RulebookError as error:
        raise SetupError(f"the games cannot be split by this:\n{error}") from None


def _position(game: Game, players: int | None) -> Game:
    if game.over:
        raise SetupError("this game is over, so there is nothing to play on from")
    if game.start.scenario is not None:
        raise SetupError(f"this game is the scenario '{game.start.scenario}', which cannot be played on to an end")
    if players not in (None, game.players):
        raise SetupError(f"this game has {game.players} players, so it cannot go on with {players}")
    position = game.clone()
    position.state.checking = False
    return position


def _by_seat(bots: Seating, players: int) -> list[str | OwnBot]:
    if isinstance(bots, Mapping):
        for seat in bots:
            if seat not in range(players):
                raise SetupError(f"there is no seat {seat!r}: they go from 0 to {players - 1}")
        return [bots.get(seat, "random") for seat in range(players)]
    if isinstance(bots, str) or not isinstance(bots, Sequence):
        return [bots] * players
    if len(bots) != players:
        raise SetupError(f"{players} players need {players} bots, not {len(bots)}")
    return list(bots)
