"""`ask each`: several players answer from the same position, and nothing happens until all of them have.

Each player has an ordinary decision, and one of those is the state's frame. It goes on with a `Gathering`, which holds
the other players' decisions and the answers so far. So an answer changes nothing but the frame, and no code of the
rulebook can read it early. Whenever a player finishes, the lowest seat that is still waiting decides next.
"""

from collections.abc import Sequence

from attrs import define

from .asking import Decision, ItemDecision
from .errors import UnlocatedError
from .meter import charge
from .model import DONE, PASS, Frame, Live, Move, Player, Question, Shared, State, Value


@define(weakref_slot=False)
class Reply(Shared):
    """One player's part in a simultaneous question."""

    player: Player
    decision: ItemDecision | None
    """What the player has yet to finish, if anything."""
    answer: Value
    moves: tuple[Move, ...]
    """The choices that made up the answer. There are none if the player did not have to be asked."""


@define(weakref_slot=False)
class Gathering(Frame):
    """Takes the answer that one player has just finished, and then waits for the next player or goes on."""

    then: Frame
    question: Question
    replies: tuple[Reply, ...]
    """In the order of the rulebook's list of players."""
    place: int
    """The reply of the player who is deciding. That player's progress is in the state's frame, and not here."""

    def resume(self, state: State) -> Frame | None:
        replies = list(self.replies)
        replies[self.place] = Reply(replies[self.place].player, None, state.answer, self._moves_made(state))
        if all(reply.decision is None for reply in replies):
            # The rules go on alike whoever answered last.
            state.seat = replies[0].player.index
            _announce(state, self.question, replies)
        return _go_on(state, self.then, replies)

    def _moves_made(self, state: State) -> tuple[Move, ...]:
        taken = state.answer
        if not (self.question.taking and isinstance(taken, tuple)):
            return (state.move,)
        live = Live(self.question, None, ())
        moves = [Move(live, (item,)) for item in taken]
        if state.move is DONE or state.move is PASS:
            moves.append(state.move)
        return tuple(moves)


def ask_together(state: State, then: Frame, decisions: Sequence[ItemDecision]) -> Frame | None:
    """Puts each decision to its player. They must all go on with `then`.

    When `then` is resumed, `state.answer` has a pair of a player and an answer for each decision, in the same order.
    """
    replies: list[Reply] = []
    for decision in decisions:
        charge(state, 1 + len(replies))
        if any(reply.player is decision.player for reply in replies):
            message = f"{decision.player.name} is in this list twice, and can give only one answer"
            raise UnlocatedError(message, "Use 'distinct' on the list of players.", decision.question.span)
        replies.append(_opening_reply(state, decision))
    return _go_on(state, then, replies)


def _opening_reply(state: State, decision: ItemDecision) -> Reply:
    """Makes the choices that need no asking, so that only a player with something to decide is waited for."""
    frame = decision.ask(state)
    while frame is not None and frame is not decision.then:
        frame = frame.resume(state)
    if frame is not None:
        return Reply(decision.player, None, state.answer, ())
    waiting = state.frame
    assert isinstance(waiting, ItemDecision)
    return Reply(decision.player, waiting, None, ())


def _go_on(state: State, then: Frame, replies: list[Reply]) -> Frame | None:
    lowest = -1
    for place, reply in enumerate(replies):
        if reply.decision is not None and (lowest < 0 or reply.player.index < replies[lowest].player.index):
            lowest = place
    if lowest >= 0:
        return _decision_at(then, replies, lowest).ask(state)
    state.answer = tuple([(reply.player, reply.answer) for reply in replies])
    return then


def _decision_at(then: Frame, replies: list[Reply], place: int) -> ItemDecision:
    decision = replies[place].decision
    assert decision is not None
    return decision.followed_by(Gathering(then, decision.question, tuple(replies), place))


def _announce(state: State, question: Question, replies: list[Reply]) -> None:
    watcher = state.watcher
    if watcher is None:
        return
    for reply in sorted(replies, key=lambda reply: reply.player.index):
        for move in reply.moves:
            if question.secretly:
                watcher.answered_secretly(state, reply.player, move)
            else:
                watcher.answered(state, reply.player, move)


def gathering(state: State) -> Gathering | None:
    """The answers so far, if the waiting question is a simultaneous one."""
    frame = state.frame
    if not isinstance(frame, Decision):
        return None
    then = frame.then
    return then if isinstance(then, Gathering) else None


def waiting_seats(state: State) -> Sequence[int]:
    """The seats that have a choice to make, lowest first."""
    gathered = gathering(state)
    if gathered is None:
        return [] if state.frame is None else [state.seat]
    return sorted([reply.player.index for reply in gathered.replies if reply.decision is not None])


def asked_seats(state: State) -> tuple[int, ...]:
    """The seats that a simultaneous question has been put to, whether or not they have answered."""
    gathered = gathering(state)
    if gathered is None:
        return ()
    return tuple(
        sorted([reply.player.index for reply in gathered.replies if reply.decision is not None or reply.moves])
    )


def finished_reply(state: State, seat: int) -> Reply | None:
    """A seat's answer, if it has given one and others have not."""
    gathered = gathering(state)
    for reply in () if gathered is None else gathered.replies:
        if reply.player.index == seat and reply.decision is None:
            return reply
    return None


def is_last_choice(before: State, after: State) -> bool:
    """Whether the choice that led from one state to the next was the last of a simultaneous question."""
    was, now = gathering(before), gathering(after)
    return was is not None and (now is None or now.then is not was.then)


def turn_to(state: State, seat: int) -> None:
    """Makes one of the waiting seats the deciding one, until it has finished its answer. Nothing else changes."""
    if seat == state.seat:
        return
    deciding, gathered = state.frame, gathering(state)
    assert gathered is not None
    assert isinstance(deciding, ItemDecision)
    replies = list(gathered.replies)
    replies[gathered.place] = Reply(deciding.player, deciding.followed_by(gathered.then), None, ())
    decision = _decision_at(gathered.then, replies, [reply.player.index for reply in replies].index(seat))
    steps, move = state.steps, state.move
    if decision.ask(state) is not None:
        # An edit or a fresh deal has made its choices all alike. The seat is waited for already, so it is still asked.
        state.frame, state.moves = decision, [state.move]
    state.steps, state.move = steps, move


def turned_to(state: State, seat: int) -> State:
    """The state with this waiting seat deciding. It is a copy, unless that seat is deciding already."""
    if seat == state.seat:
        return state
    copy = state.clone()
    turn_to(copy, seat)
    return copy
