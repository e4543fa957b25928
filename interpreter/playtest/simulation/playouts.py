"""Plays games to their end. A game depends only on its setup and its number, so any worker can play it."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from ...game.errors import SetupError
from ...game.game import Game
from ...runtime import limits
from ...runtime.errors import RuleError
from ...runtime.generator import next_luck, scramble
from ...runtime.loop import advance, attempt, begin
from ...runtime.model import Ending, Routine, State, Thing, Value, Zone
from ...runtime.texts import describe
from ...runtime.values import EnumValue
from .setup import Setup

Reading = int | str
"""A metric's value: a number, a flag, or the text of any other value."""


class FinishedGame(NamedTuple):
    """A game that finished."""

    decisions: int
    ending: Ending
    metrics: tuple[Reading, ...]
    groups: tuple[Reading, ...]
    """The groups that `Setup.by` puts it in."""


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
        if self.choices is None:
            return None
        game = setup.start(self.seed)
        for place in self.choices:
            game.act(place)
        return game


def play(setup: Setup, numbers: range, taken: list[Routine]) -> list[FinishedGame | Failure]:
    """Plays the games with these numbers. The action of each choice in a finished game is appended to `taken`."""
    return _play_bare(setup, numbers, taken) if setup.bare else [_play(setup, number, taken) for number in numbers]


def _play_bare(setup: Setup, numbers: range, taken: list[Routine]) -> list[FinishedGame | Failure]:
    """The fast path for random bots.

    It makes no `Game` and no `Random`, whose seeding costs as much as a short game.
    """
    results: list[FinishedGame | Failure] = []
    clone, take, decisions = setup.initial_state.clone, taken.append, range(limits.DECISIONS + 1)
    reads = bool(setup.rules.compiled.metrics or setup.grouping)
    for number in numbers:
        seed, state = setup.seed_of(number), clone()
        luck, before, count = scramble(~seed), len(taken), -1
        try:
            begin(state, seed)
            for count in decisions:
                if state.frame is None:
                    assert state.ending is not None
                    results.append(_played(setup, count, state) if reads else FinishedGame(count, state.ending, (), ()))
                    break
                luck = next_luck(luck)
                move = state.moves[luck * len(state.moves) >> 64]
                take(move.live.routine)
                advance(state, move)
            else:
                del taken[before:]
                results.append(_retraced(setup, number, count, None))
        except RuleError as error:
            del taken[before:]
            results.append(_retraced(setup, number, count, str(error)))
    return results


def _retraced(setup: Setup, number: int, good: int, error: str | None) -> Failure:
    """Replays a game that failed in `_play_bare`, to recover its first `good` choices.

    The step that failed is not run again, since it may be slow.
    """
    seed = setup.seed_of(number)
    if good < 0:
        return Failure(number, seed, str(error), False, None)
    game, luck, places = setup.start(seed), scramble(~seed), list[int]()
    while True:
        luck = next_luck(luck)
        place = luck * len(game.state.moves) >> 64
        if len(places) == good:
            break
        game.act(place)
        places.append(place)
    if error is None:
        return _unfinished(number, seed, places)
    return Failure(number, seed, error + ("" if game.over else _blame(game, place)), False, places)


def _unfinished(number: int, seed: int, places: list[int]) -> Failure:
    return Failure(number, seed, f"it has not ended after {len(places):,} decisions", True, places)


def _blame(game: Game, place: int) -> str:
    try:
        return f"\nIt came of Player {game.state.seat + 1} choosing {game.choices[place].label!r}."
    except RuleError:
        return ""


def _play(setup: Setup, number: int, taken: list[Routine]) -> FinishedGame | Failure:
    seed, bots = setup.seed_of(number), setup.bots
    try:
        game = setup.start(seed)
    except RuleError as error:
        return Failure(number, seed, str(error), False, None)
    random, places, actions = Random(seed), list[int](), []
    try:
        while (state := game.state).frame is not None:
            if len(places) == limits.DECISIONS:
                return _unfinished(number, seed, places)
            place = bots[state.seat](game, random)
            actions.append(state.moves[place].live.routine)
            game.act(place)
            places.append(place)
        played = _played(setup, len(places), state)
    except RuleError as error:
        blame = _blame(game, place) if len(actions) > len(places) else ""
        return Failure(number, seed, f"{error}{blame}", False, places)
    taken += actions
    return played


def _played(setup: Setup, decisions: int, state: State) -> FinishedGame:
    assert state.ending is not None
    metrics = attempt(state, _metrics)
    try:
        groups = attempt(state, _groups, setup.grouping) if setup.grouping else ()
    except RuleError as error:  # the mistake is in the `by` expression
        raise SetupError(f"the games cannot be split by this, since at the end of one:\n{error}") from None
    return FinishedGame(decisions, state.ending, metrics, groups)


def _metrics(state: State) -> tuple[Reading, ...]:
    return tuple([_reading(state, metric.read(state)) for metric in state.compiled.metrics.values()])


def _groups(state: State, grouping: Callable[[State], Value]) -> tuple[Reading, ...]:
    """The groups that a game is counted in. If the expression gives a list, each different item is a group."""
    found = grouping(state)
    items = _items(state, found)
    return tuple(dict.fromkeys(_reading(state, item) for item in ([found] if items is None else items or [None])))


def _reading(state: State, value: Value) -> Reading:
    if isinstance(value, int) and not isinstance(value, EnumValue):
        return value
    if isinstance(value, Thing):  # its full description would vary with its tracks
        return value.name
    if items := _items(state, value):
        return ", ".join(describe(state, _reading(state, item)) for item in items)
    return str(describe(state, value))


def _items(state: State, value: Value) -> Sequence[Value] | None:
    if isinstance(value, Zone):
        return state.contents[value.index]
    return value if isinstance(value, tuple | list) else None
