"""Plays games to their end. A game depends only on its setup and its number, so any worker can play it.

The bots that have names play in a job, on either back end. A game that native code cannot finish goes on in Python,
with the same decisions. A game is played as a `Game` if it has a user's bot, or if it needs fresh deals of a history
that a job cannot replay.
"""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from ...backends.wasm import Machine
from ...game.errors import SetupError
from ...game.game import Game
from ...runtime import limits
from ...runtime.bulk.dealing_playouts import DealingPlayouts
from ...runtime.bulk.job import Job
from ...runtime.bulk.playouts import NeedsHistory, Playouts
from ...runtime.bulk.results import GroupingError, Results
from ...runtime.bulk.search.searching import OneSearch
from ...runtime.choice_texts import labels
from ...runtime.errors import RuleError
from ...runtime.loop import attempt
from ...runtime.model import State
from ..bots.search import SearchBot
from .columns import Columns
from .setup import Item, Setup

MOST_AT_ONCE = 10_000
"""How many games' results are held before they are added up."""


class Failure(NamedTuple):
    """A game that met a rule error, or did not end."""

    number: int
    seed: int
    message: str
    unfinished: bool
    choices: Sequence[int] | None
    """The indexes of the choices made before it failed, or `None` if it failed before the first decision."""

    def game(self, setup: Setup) -> Game | None:
        """Replays the game to just before it failed."""
        return None if self.choices is None else _replayed(setup, self.seed, self.choices)


def portions(numbers: range) -> Iterator[range]:
    return (numbers[first : first + MOST_AT_ONCE] for first in range(0, len(numbers), MOST_AT_ONCE))


class Played:
    """Plays the games with these numbers, natively if there is a `machine`, and holds what came of them."""

    def __init__(self, setup: Setup, machine: Machine | None, numbers: range) -> None:
        self.numbers = numbers
        self.finished = Columns.blank(setup)
        self.failures: list[Failure] = []
        self.handed_over = 0
        """How many games Python played in place of the machine."""
        self._setup, self._machine = setup, machine
        self._events = sorted(setup.rules.compiled.events.values(), key=lambda event: event.number)
        try:
            while self._left():
                if setup.job is OneSearch:
                    self._play_game(())
                else:
                    self._play_job()
        except GroupingError as error:
            raise SetupError(f"the games cannot be split by this, since at the end of one:\n{error}") from None
        if setup.rotate:
            self.finished.turns = [number % setup.players for number in self.finished_numbers()]

    def finished_numbers(self) -> list[int]:
        failed = {failure.number for failure in self.failures}
        return [number for number in self.numbers if number not in failed]

    def _left(self) -> range:
        return self.numbers[len(self.finished) + len(self.failures) :]

    def _seed(self) -> int:
        """That of the next game."""
        return self._setup.seed_of(self._left()[0])

    def _in_seats(self, items: Sequence[Item]) -> list[Item]:
        return self._setup.in_seats(items, self._left()[0])

    def _blank_results(self) -> Results:
        return Results(list(self._setup.rules.compiled.metrics.values()), len(self._events), self._setup.by_card)

    def _play_job(self) -> None:
        """Plays as far as the first game that the job does not finish, and then deals with that one."""
        job = self._job(self._setup.job, len(self._left()))
        if self._machine is None:
            self._play_in_python(job, None)
        elif self._machine.run(job):
            self._count(job)
        else:
            self._keep(job.results)
            self.handed_over += 1
            self._play_in_python(self._job(type(job), 1), job)

    def _job(self, sort: type[Job], games: int) -> Playouts:
        setup, seed, results = self._setup, self._seed(), self._blank_results()
        start, strategies = setup.first_state, self._in_seats(setup.strategies)
        if sort is Playouts:
            most = limits.DECISIONS
            return Playouts(start, seed, games, most, strategies, setup.grouping, results, rotates=setup.rotate)
        assert setup.earlier is not None
        return DealingPlayouts(
            start=start,
            seed=seed,
            games=games,
            most_decisions=limits.DECISIONS,
            strategies=strategies,
            grouping=setup.grouping,
            results=results,
            rotates=setup.rotate,
            searches=[bot.settings(setup.players) if bot else None for bot in self._in_seats(setup.searches)],
            origin=setup.initial_state,
            earlier=setup.earlier,
        )

    def _keep(self, results: Results) -> None:
        self.finished.extend(results, self._events, self._setup.card_names)
        self._setup.rules.knower.anchored += results.anchored

    def _count(self, job: Playouts) -> None:
        self._keep(job.results)
        if job.results.games < job.games:
            self._give_up(job.choices)

    def _play_in_python(self, job: Playouts, unfinished: Playouts | None) -> None:
        step, position, made = job.step, None, 0
        try:
            if unfinished is not None and unfinished.choices:
                # The next choice is likely to meet an error, whose message needs the position.
                position, made = job.take_over(unfinished).clone(), len(job.choices)
            while step():
                pass
        except NeedsHistory:
            self._keep(job.results)
            self._play_with_deals(job)
        except RuleError as error:
            self._keep(job.results)
            blame = ""
            if job.blamed is not None:  # the step that failed is not run again, since it may be slow
                if position is None or len(job.choices) > made:
                    position = _replayed(self._setup, self._seed(), job.choices).state
                blame = _blame(position, job.blamed)
            self._fail(f"{error}{blame}", None if job.state is None else job.choices)
        else:
            self._count(job)

    def _play_with_deals(self, unfinished: Playouts) -> None:
        """Goes on with a game in which a strategy has read something hidden."""
        self._setup.peeked = True
        if self._setup.earlier is None:
            self._play_game(unfinished.choices)
        else:
            self.handed_over -= self._machine is not None  # the run changes its job, so it will not stay slow
            self._play_in_python(self._job(DealingPlayouts, 1), unfinished)

    def _play_game(self, made: Sequence[int]) -> None:
        """Plays the next game as a `Game`. Its first choices have been `made` already."""
        random = Random(self._seed())
        try:
            game = self._setup.start(self._seed())
        except RuleError as error:
            self._fail(str(error), None)
            return
        results, choices, place = self._blank_results(), list[int](), None
        try:
            while (state := game.state).frame is not None:
                if len(choices) == limits.DECISIONS:
                    self._give_up(choices)
                    return
                place = made[len(choices)] if len(choices) < len(made) else self._decide(game, random)
                results.count(state.moves[place])
                game.act(place)
                choices.append(place)
                place = None
            results.add(state, len(choices), self._setup.grouping)
        except RuleError as error:
            self._fail(str(error) + ("" if place is None else _blame(game.state, place)), choices)
        self._keep(results)

    def _decide(self, game: Game, random: Random) -> int:
        bot = self._in_seats(self._setup.bots)[game.state.seat]
        return bot.decide(game, random, self._machine) if isinstance(bot, SearchBot) else bot(game, random)

    def _give_up(self, choices: list[int]) -> None:
        self._fail(f"it has not ended after {len(choices):,} decisions", choices, unfinished=True)

    def _fail(self, message: str, choices: list[int] | None, unfinished: bool = False) -> None:
        self.failures.append(Failure(self._left()[0], self._seed(), message, unfinished, choices))


def _replayed(setup: Setup, seed: int, choices: Sequence[int]) -> Game:
    game = setup.start(seed)
    for place in choices:
        game.act(place)
    return game


def _blame(state: State, place: int) -> str:
    try:
        return f"\nIt came of Player {state.seat + 1} choosing {attempt(state, labels)[place]!r}."
    except RuleError:
        return ""
