"""Putting a decision to a player, and acting on the move that is made."""

from collections.abc import Sequence
from typing import NoReturn

from attrs import define

from . import limits
from .duplicate_choices import distinct_items, distinct_moves
from .errors import UnlocatedError, length, present
from .meter import charge, reenter
from .model import DONE, PASS, Action, Frame, Live, Locals, Move, Player, Question, Routine, State, Thing, Value
from .shadows import known_to
from .stack import in_its_phase
from .subset import inlined


@define(weakref_slot=False)
class Decision(Frame):
    """The frame that waits for a move. It holds enough to ask again, which is needed after an edit or a fresh deal."""

    then: Frame
    question: Question
    player: Player
    locals: Locals
    """The local variables that the question's prompt and notes read."""

    def ask(self, state: State) -> Frame | None:
        """Works out the moves. Gives `None` if the game now waits for one, or else the frame to go on with."""
        raise NotImplementedError

    @inlined
    def _offer(self, state: State, moves: list[Move]) -> Frame | None:
        if self.question.unless_forced and len(moves) == 1:
            state.move = moves[0]
            return self
        state.moves = moves
        state.frame = self
        return None

    def _answers(self, state: State, items: Sequence[Value]) -> list[Move]:
        question = self.question
        state.seat = self.player.index
        if length(items) > limits.COMBINATIONS:
            _too_many(question)
        state.steps -= len(items)
        live = Live(question, None, ())
        offered = distinct_items(state, items) if question.of_things else dict.fromkeys(items)
        if len(offered) > limits.CHOICES:
            _too_many(question)
        return [Move(live, (item,)) for item in offered]

    def _no_choice(self) -> NoReturn:
        hint = "Add ', if able' to the 'ask' if it is fine for there to be none."
        raise UnlocatedError(f"{self.player.name} has no legal choice", hint, self.question.span)


@define(weakref_slot=False)
class ActionDecision(Decision):
    """`ask player`, which offers the phase's actions."""

    def ask(self, state: State) -> Frame | None:
        question, player, phase = self.question, self.player, self.question.phase
        assert phase is not None
        state.seat = player.index
        moves: list[Move] = []
        for live in state.actions[phase.offers]:
            owner = live.owner
            if owner is None or owner is player or not isinstance(owner, Player):
                live.routine.offer(state, live, moves)
                if len(moves) > limits.CHOICES:
                    _too_many(live.routine)
        if not moves:
            return self.then if question.if_able or question.optional or question.until_done else self._no_choice()
        if (phase.merges or state.added_copies) and len(moves) > 1:
            moves = distinct_moves(state, moves)
        if question.until_done or question.optional:
            moves.append(DONE if question.until_done else PASS)
        return self._offer(state, moves)

    def resume(self, state: State) -> Frame | None:
        move = state.move
        action = move.live.routine
        if not isinstance(action, Action):  # `pass` or `done`
            return self.then
        if self.question.secretly:
            state.shadows = tuple([known_to(self.player) for _ in move.values])
        return action.perform(state, AskAgain(self) if self.question.until_done else self.then, move)


@define(weakref_slot=False)
class ItemDecision(Decision):
    """An `ask … for`. The answer is in `state.answer` when `then` is resumed."""

    items: Sequence[Value]
    """The items that have not been taken yet."""

    def followed_by(self, then: Frame) -> "ItemDecision":
        """The same decision with another continuation."""
        raise NotImplementedError


@define(weakref_slot=False)
class ValueDecision(ItemDecision):
    """`ask player for name in items`"""

    def followed_by(self, then: Frame) -> ItemDecision:
        return ValueDecision(then, self.question, self.player, self.locals, self.items)

    def ask(self, state: State) -> Frame | None:
        moves = self._answers(state, self.items)
        if not moves:
            state.answer = None
            return self.then if self.question.if_able or self.question.optional else self._no_choice()
        if self.question.optional:
            moves.append(PASS)
        return self._offer(state, moves)

    def resume(self, state: State) -> Frame | None:
        state.answer = None if state.move is PASS else state.move.values[0]
        return self.then


@define(weakref_slot=False)
class TakingDecision(ItemDecision):
    """`ask player for name in items, taking …`, which asks for one item at a time."""

    fewest: int
    most: int
    taken: tuple[Value, ...]

    def followed_by(self, then: Frame) -> ItemDecision:
        return TakingDecision(
            then, self.question, self.player, self.locals, self.items, self.fewest, self.most, self.taken
        )

    def ask(self, state: State) -> Frame | None:
        question, taken = self.question, self.taken
        moves = self._answers(state, self.items) if len(taken) < self.most else []
        short = len(taken) + length(self.items) < self.fewest or self.most < self.fewest
        if short and not (question.if_able or question.optional):
            message = f"{self.player.name} must take {self.fewest} to {self.most}, and there are {len(self.items)}"
            raise UnlocatedError(message, span=question.span)
        if not moves or (short and not question.if_able):
            state.answer = taken
            return self.then
        if question.optional and not taken:
            moves.append(PASS)
        elif len(taken) >= self.fewest:
            moves.append(DONE)
        return self._offer(state, moves)

    def resume(self, state: State) -> Frame | None:
        if state.move is DONE or state.move is PASS:
            state.answer = self.taken
            return self.then
        item, rest = state.move.values[0], list(self.items)
        rest.remove(item)
        return TakingDecision(
            self.then, self.question, self.player, self.locals, tuple(rest), self.fewest, self.most, (*self.taken, item)
        ).ask(state)


@define(weakref_slot=False)
class AskAgain(Frame):
    """Repeats a decision, with its moves worked out again."""

    decision: Decision

    def resume(self, state: State) -> Frame | None:
        charge(state, 1)
        return self.decision.ask(state)


def ask_several(
    state: State,
    then: Frame,
    question: Question,
    player: Player | None,
    locals: Locals,
    items: Sequence[Value],
    fewest: int,
    most: int,
) -> Frame | None:
    """Asks for several items. Their list is in `state.answer` when `then` is resumed."""
    if most <= 0 and (fewest <= most or question.if_able or question.optional):
        state.answer = ()  # there is nothing to take, so it does not matter who is asked
        return then
    return TakingDecision(then, question, present(player), locals, items, fewest, most, ()).ask(state)


def can(state: State, action: Action, owner: Thing | None, guarded: bool = False) -> bool:
    """Whether an action has a legal move for this owner. If `owner` is `None`, any owner will do."""
    charge(state, 1)
    if action.needs_phase and not in_its_phase(state, action):
        return False
    moves: list[Move] = []
    reenter(state)
    try:
        for live in state.actions[action.hooks[-1]]:
            if live.routine is action and (owner is None or live.owner is owner):
                (action.guarded_offer if guarded else action.offer)(state, live, moves)
                if moves:
                    return True
    finally:
        state.reentries -= 1
    return False


def _too_many(routine: Routine) -> NoReturn:
    raise UnlocatedError(f"this passes the limit of {limits.CHOICES:,} choices offered", span=routine.span)


def waiting_decision(state: State) -> Decision | None:
    return state.frame if isinstance(state.frame, Decision) else None


def waiting_question(state: State) -> Question | None:
    return state.frame.question if isinstance(state.frame, Decision) else None


def taken_so_far(state: State) -> TakingDecision | None:
    """The waiting decision, if it asks for one of several items to be taken."""
    return state.frame if isinstance(state.frame, TakingDecision) else None


def ask_again(state: State) -> Frame:
    """A frame that asks the waiting question again."""
    assert isinstance(state.frame, Decision)
    return AskAgain(state.frame)


def renew_choices(state: State) -> bool:
    """Works out the waiting moves again, and says whether there still are any."""
    return ask_again(state).resume(state) is None
