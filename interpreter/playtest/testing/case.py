"""A game written down so that it can be played again, even after steps are cut out of it or the rules change."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ...game.errors import SetupError
from ...game.game import Game
from ...game.history import Act, Fated, Past, Start, blank, split, steps_of
from ...game.records import Record, encode_move, encode_outcome
from ...game.rules import Rules
from ...runtime.loop import advance, begin
from ...runtime.model import Chance, Move, State
from .plans import GameSetup

RecordedOutcome = tuple[int, Any]
"""Its place, and what it is as a save would say, if that is known. What it is counts for more."""


class Turn(NamedTuple):
    """A choice, in the same two ways, and the chance that followed. The first turn is the start, with no choice."""

    place: int = 0
    choice: Record | None = None
    outcomes: tuple[RecordedOutcome, ...] = ()


class Case(NamedTuple):
    setup: GameSetup
    seed: int
    turns: Sequence[Turn]

    @property
    def decisions(self) -> int:
        return len(self.turns) - 1


def case_of(setup: GameSetup, seed: int, past: Past) -> Case:
    steps = (split(link.step) for link in steps_of(past))
    turns = [
        Turn(act if isinstance(act, int) else 0, None, tuple((place, None) for place in outcomes or ()))
        for act, outcomes in steps
    ]
    return Case(setup, seed, turns)


def laid_out(rules: Rules, setup: GameSetup, seed: int) -> Game:
    """A game that has not begun. Its first turn begins it."""
    if setup.players not in rules.players:
        raise SetupError(f"{rules.title} is not for {setup.players} players")
    own = rules.with_options(setup.options) if setup.options else rules
    start = Start(setup.players, own.options, seed)
    return Game(own, start, blank(rules.engine, start), None)  # type: ignore[arg-type]


def take_turn(game: Game, turn: Turn, taken: list[Turn]) -> None:
    """Does as nearly as it can what the turn says, and adds what it really did to `taken`, even on a rule error."""
    state, wanted, met = game.state, iter(turn.outcomes), list[RecordedOutcome]()

    def oracle(_: State, chance: Chance, lucky: int) -> int:
        met.append(_outcome(chance, *next(wanted, (lucky, None))))
        return met[-1][0]

    beginning = game.past is None
    place, choice = (0, None) if beginning else _choice(state.moves, turn)
    state.oracle = oracle
    try:
        if beginning:
            begin(state, game.start.seed)
        else:
            advance(state, state.moves[place])
    finally:
        state.oracle = None
        step: Act = game.start if beginning else place
        game.past = Past(game.past, Fated(step, tuple(place for place, _ in met)) if met else step)
        taken.append(Turn(place, choice, tuple(met)))


def _choice(moves: Sequence[Move], turn: Turn) -> tuple[int, Record]:
    place = min(turn.place, len(moves) - 1)
    found = encode_move(moves[place])
    if turn.choice is None or found == turn.choice:
        return place, found
    action = turn.choice.get("action")
    alike = {other: encode_move(move) for other, move in enumerate(moves) if action in (None, move.live.routine.name)}
    if not alike:
        return place, found
    place = max(alike, key=lambda other: (_likeness(alike[other], turn.choice or {}), other == place))
    return place, alike[place]


def _likeness(one: Record, other: Record) -> int:
    shared = sum(ours == theirs for ours, theirs in zip(one.get("with", ()), other.get("with", ()), strict=False))
    return shared + (one.get("owner") == other.get("owner")) + (one == other)


def _outcome(chance: Chance, place: int, wanted: Any) -> RecordedOutcome:
    outcomes = chance.outcomes
    place = min(place, len(outcomes) - 1)
    found = encode_outcome(chance, place)
    if wanted is None or found == wanted:
        return place, found
    if isinstance(outcomes, range):
        return (outcomes.index(wanted), wanted) if type(wanted) is int and wanted in outcomes else (place, found)
    places = (other for other in range(len(outcomes)) if encode_outcome(chance, other) == wanted)
    return next(((other, wanted) for other in places), (place, found))
