"""A test case: a recorded game that can still be replayed after turns are cut from it or the rules are edited.

Each choice and chance outcome is recorded both by its index and as a save would describe it. A replay looks for the
description first, and falls back on the nearest index, so every list of turns gives some legal game.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ...game.errors import SetupError
from ...game.game import Game
from ...game.history import Act, Fated, Past, Start, blank
from ...game.records import Diverged, Json, Record, encode_move, encode_outcome, place_of
from ...game.rules import Rules
from ...runtime.loop import advance, begin
from ...runtime.model import Chance, Move, State
from .plans import GameSetup


class RecordedOutcome(NamedTuple):
    place: int = 0
    """Its index among the possible outcomes."""
    saved: Json = None
    """How a save would describe it, if that is known."""


class Turn(NamedTuple):
    """A choice and the chance outcomes that followed it. A case's first turn is the start, and has no choice."""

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


def start_of(rules: Rules, setup: GameSetup) -> State:
    """The state after set-up and before play. It is cached, so clone it before playing."""
    return rules.engine.initial_state(setup.players, _rules_for(rules, setup).options)


def laid_out(rules: Rules, setup: GameSetup, seed: int) -> Game:
    """A game that is set up and has not begun. Its `past` is `None` until `take_turn` begins it."""
    own = _rules_for(rules, setup)
    start = Start(setup.players, own.options, seed)
    return Game(own, start, blank(rules.engine, start), None)  # type: ignore[arg-type]


def _rules_for(rules: Rules, setup: GameSetup) -> Rules:
    if setup.players not in rules.players:
        raise SetupError(f"{rules.title} is not for {setup.players} players")
    return rules.with_options(setup.options) if setup.options else rules


def take_step(game: Game, place: int, met: list[int]) -> None:
    """Begins the game, or makes the choice at `place`. The step joins the history even if it meets a rule error.

    The game's oracle, if it has one, appends the index of each chance outcome to `met`. They are moved into the step.
    """
    state, beginning = game.state, game.past is None
    try:
        if beginning:
            begin(state, game.start.seed)
        else:
            advance(state, state.moves[place])
    finally:
        act: Act = game.start if beginning else place
        game.past = Past(game.past, Fated(act, tuple(met)) if met else act)
        met.clear()


def take_turn(game: Game, turn: Turn, taken: list[Turn]) -> None:
    """Plays a turn as closely as it can, and appends what really happened to `taken`, even after a rule error."""
    state, wanted = game.state, iter(turn.outcomes)
    met, places = list[RecordedOutcome](), list[int]()

    def oracle(_: State, chance: Chance, lucky: int) -> int:
        met.append(_outcome(chance, next(wanted, RecordedOutcome(lucky))))
        places.append(met[-1].place)
        return places[-1]

    place, choice = (0, None) if game.past is None else _choice(state.moves, turn)
    state.oracle = oracle
    try:
        take_step(game, place, places)
    finally:
        state.oracle = None
        taken.append(Turn(place, choice, tuple(met)))


def _choice(moves: Sequence[Move], turn: Turn) -> tuple[int, Record]:
    """The move on offer that is most like the turn's choice: its index, and its description."""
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


def _outcome(chance: Chance, recorded: RecordedOutcome) -> RecordedOutcome:
    """The outcome with the recorded description if it can still happen, or else the one at the nearest index."""
    place = min(recorded.place, len(chance.outcomes) - 1)
    nearest = RecordedOutcome(place, encode_outcome(chance, place))
    if recorded.saved is None or nearest.saved == recorded.saved:
        return nearest
    try:
        return RecordedOutcome(place_of(chance, recorded.saved), recorded.saved)
    except Diverged:
        return nearest
