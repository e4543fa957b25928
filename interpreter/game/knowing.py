"""What a seat knows of a game with a given history, and fresh deals as histories. See `runtime/knowledge/`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from attrs import define

from ..runtime.generator import MASK, Generator, scramble
from ..runtime.knowledge import steps
from ..runtime.knowledge.dealer import Dealer
from ..runtime.knowledge.knowledge import Knowledge
from ..runtime.knowledge.replay import Replay
from ..runtime.model import Move, State
from .engine import Engine
from .history import (
    Act,
    Checkpoint,
    Fated,
    Past,
    Pending,
    Reseed,
    Start,
    TurnTo,
    Unoffered,
    make,
    origin,
    perform,
    split,
    steps_of,
    steps_since,
)
from .records import encode_move
from .unoffered import decode_move

PATIENCE = 1_000
"""How many decisions a deal for a program may spend on being exact. A bot's deals, which are many, spend fewer."""
_MOST_KEPT = 8


@define(eq=False)
class _Performed(steps.Step):
    """An edit or the start of a scenario, which only Python can play."""

    engine: Engine
    act: Act

    def perform(self, state: State) -> None:
        perform(self.engine, state, self.act)


@define(eq=False)
class _Decoded(steps.Choose):
    act: Unoffered

    def move_in(self, state: State) -> Move:
        return decode_move(state, self.act.choice)


class _GameKnowledge(Knowledge):
    def __init__(self, engine: Engine, start: Start, seat: int) -> None:
        super().__init__(engine.initial_state(start.players, start.options), seat)
        self._engine = engine

    def make(self, state: State, move: Move) -> None:
        make(self._engine, state, move)  # it follows a scenario's cues too


def runtime_steps(engine: Engine, links: Sequence[Past]) -> list[steps.Step]:
    return [_runtime_step(engine, *split(link.step)) for link in links if not isinstance(link.act, Pending)]


def _runtime_step(engine: Engine, act: Act, outcomes: tuple[int, ...] | None) -> steps.Step:
    outcomes = outcomes or ()
    if isinstance(act, int):
        return steps.Choose(outcomes, act)
    if isinstance(act, Start) and act.scenario is None:
        return steps.Begin(outcomes, act.seed & MASK)
    if isinstance(act, Reseed):
        return steps.Reseed(outcomes, act.luck)
    if isinstance(act, TurnTo):
        return steps.TurnTo(outcomes, act.seat)
    return _Decoded(outcomes, -1, act) if isinstance(act, Unoffered) else _Performed(outcomes, engine, act)


def plain_steps(engine: Engine, past: Past) -> list[steps.Step] | None:
    """A history's steps, or `None` if native code could not play them all."""
    found = runtime_steps(engine, steps_of(past))
    return None if any(isinstance(step, _Performed | _Decoded) for step in found) else found


class _Followed(NamedTuple):
    past: Past
    knowledge: Knowledge


class Knower:
    """Remembers how far it has followed a few games, so that asking at each decision costs one replay in all."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._kept: list[_Followed] = []
        self.anchored = 0
        """It rises whenever a deal of these rules begins from the real secrets, so that a simulation can say so."""

    @contextmanager
    def following(self, past: Past, seat: int) -> Iterator[Knowledge]:
        """What the seat knows at this point. Afterwards it may be taken further, so do not keep it."""
        kept, self._kept = self._kept, []  # a game in another thread may ask too
        for place, (reached, knowledge) in enumerate(kept):
            if knowledge.eyes.seat == seat and (links := steps_since(past, reached)) is not None:
                del kept[place]
                break
        else:
            links = steps_of(past)
            knowledge = _GameKnowledge(self._engine, origin(links), seat)
        self._kept = kept
        for step in runtime_steps(self._engine, links):
            knowledge.follow(step)
        yield knowledge
        self._kept = [_Followed(past, knowledge), *self._kept[: _MOST_KEPT - 1]]

    def deal(
        self,
        past: Past,
        seat: int,
        seed: int,
        patience: int = PATIENCE,
        strict: bool = False,
        heeds_offers: bool = True,
    ) -> Dealer:
        with self.following(past, seat) as knowledge:
            dealer = dealt(knowledge, seed, patience, strict, heeds_offers)
        self.anchored += dealer.anchored
        return dealer


def dealt(knowledge: Knowledge, seed: int, patience: int, strict: bool = False, heeds_offers: bool = True) -> Dealer:
    """A dealer that has finished. The arguments from `patience` on are its own."""
    dealer = Dealer(knowledge, Generator(scramble(seed & MASK)), patience, strict, heeds_offers)
    while dealer.step():
        pass
    return dealer


def as_history(dealer: Dealer, start: Start, real: Past) -> Checkpoint:
    """A fresh deal with the history that leads to it, in which nothing of the real secrets is left."""
    past = real if dealer.result is None else history_of(dealer.result, start)
    return Checkpoint(Past(past, Reseed(dealer.state.luck)), dealer.state)


def history_of(replay: Replay, start: Start) -> Past:
    played, link = [], replay.played
    while link is not None:
        played.append(link)
        link = link.earlier
    past = None
    for each in reversed(played):
        act = _act(each.step, start)
        past = Past(past, Fated(act, tuple(each.outcomes)) if each.outcomes else act)
    assert past is not None
    return past


def _act(step: steps.Step, start: Start) -> Act:
    if isinstance(step, steps.Force):
        return Unoffered(encode_move(step.move))
    if isinstance(step, steps.Choose):
        return step.place
    if isinstance(step, steps.Begin):
        return start._replace(seed=step.seed)
    if isinstance(step, steps.TurnTo):
        return TurnTo(step.seat)
    assert isinstance(step, _Performed)
    return step.act
