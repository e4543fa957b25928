"""Decisions.

The frame that waits for one starts (segment, then, question, player, the prompt's locals). It holds all that is needed
to ask again, which `until done`, `taking`, edits and fresh deals rely on.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from . import limits
from .duplicate_choices import merge_moves, unlike_items
from .errors import FAULTS, Fault, charge
from .events import is_running
from .routines import DONE, PASS, Action, Frame, Move, Question
from .state import State
from .texts import as_seen, describe, join, zone_name
from .things import Player, Zone


def ask_action(state: State, then: Frame, question: Any, player: Player, scope: tuple[Any, ...]) -> Frame | None:
    state.seat = player.index
    phase = question.phase
    moves: list[Move] = []
    for live in state.values[phase.offers]:
        owner = live[1]
        if owner is None or owner is player or not isinstance(owner, Player):
            offer = live[0].offer
            offer(state, live, moves)
            if len(moves) > limits.CHOICES:
                raise _too_many(live[0])
    if not moves:
        return then if question.if_able or question.optional or question.until_done else _no_choice(question, player)
    if phase.merges and len(moves) > 1:
        moves = merge_moves(state, moves)
    if question.until_done or question.optional:
        moves.append(DONE if question.until_done else PASS)
    return _put(state, (_perform, then, question, player, scope), moves)


def _put(state: State, frame: Frame, moves: list[Move]) -> Frame | None:
    """Waits for one of the moves, unless the question lets a lone one be made at once."""
    if frame[2].unless_forced and len(moves) == 1:
        state.result = moves[0]
        return frame
    state.options = moves
    state.frame = frame
    return None


def _perform(state: State, frame: Frame) -> Any:
    move = state.result
    if move is DONE or move is PASS:
        return frame[1]
    perform = move[0][0].perform
    return perform(state, (_ask_again, frame) if frame[2].until_done else frame[1], move)


def perform_pair(state: State, frame: Frame) -> Any:
    """The same where the choices are `Pairs`, and there is neither a pass nor a second asking."""
    move = state.result
    perform = move[0][0].perform
    return perform(state, frame[1], move)


def ask_value(
    state: State, then: Frame, question: Question, player: Player, scope: tuple[Any, ...], items: Sequence[Any]
) -> Frame | None:
    moves = _value_moves(state, question, player, items)
    if not moves:
        state.result = None
        return then if question.if_able or question.optional else _no_choice(question, player)
    return _put(state, (_answer, then, question, player, scope, items), [*moves, PASS] if question.optional else moves)


def _value_moves(state: State, question: Question, player: Player, items: Sequence[Any]) -> list[Move]:
    state.seat = player.index
    if len(items) > limits.COMBINATIONS:
        raise _too_many(question)
    state.steps -= len(items)
    live = (question, None, ())
    offered = unlike_items(state, items) if question.of_things else dict.fromkeys(items)
    moves: list[Move] = [(live, item) for item in offered]
    if len(moves) > limits.CHOICES:
        raise _too_many(question)
    return moves


def _answer(state: State, frame: Frame) -> Any:
    state.result = None if state.result is PASS else state.result[1]
    return frame[1]


def ask_several(
    state: State,
    then: Frame,
    question: Question,
    player: Player,
    scope: tuple[Any, ...],
    items: Sequence[Any],
    fewest: int,
    most: int,
    taken: tuple[Any, ...] = (),
) -> Frame | None:
    moves = _value_moves(state, question, player, items) if len(taken) < most else []
    short = len(taken) + len(items) < fewest or most < fewest
    if short and not (question.if_able or question.optional):
        raise Fault(f"{player.name} must take {fewest} to {most}, and there are {len(items)}", span=question.span)
    if not moves or (short and not question.if_able):
        state.result = taken
        return then
    moves += [PASS] if question.optional and not taken else [DONE] if len(taken) >= fewest else []
    return _put(state, (_take, then, question, player, scope, items, fewest, most, taken), moves)


def _take(state: State, frame: Frame) -> Any:
    _, then, question, player, scope, items, fewest, most, taken = frame
    move = state.result
    if move is DONE or move is PASS:
        state.result = taken
        return then
    rest = list(items)
    rest.remove(move[1])
    return ask_several(state, then, question, player, scope, tuple(rest), fewest, most, (*taken, move[1]))


def ask_again(state: State) -> Frame:
    """A frame that puts the waiting question afresh."""
    return (_ask_again, state.frame)


def _ask_again(state: State, frame: Frame) -> Any:
    handler, *arguments = frame[1]
    charge(state, 1)
    return (ask_several if handler is _take else ask_value if handler is _answer else ask_action)(state, *arguments)


def renew_choices(state: State) -> bool:
    """Works the waiting choices out again, and says whether there still are any."""
    return _ask_again(state, ask_again(state)) is None


def waiting_question(state: State) -> Question | None:
    return state.frame[2] if state.frame else None


def taken_so_far(state: State) -> tuple[tuple[Any, ...], int, int] | None:
    """In the middle of a `taking`: the items taken, and the fewest and most to take in all."""
    frame = state.frame
    return (frame[8], frame[6], frame[7]) if frame and frame[0] is _take else None


def prompt(state: State) -> str:
    frame = state.frame
    return frame[2].prompt(state, *frame[4]) if frame and frame[2].prompt else ""


def can(state: State, action: Action, owner: Any) -> bool:
    """Whether an action has a legal choice, for this owner or for any."""
    charge(state, 1)
    if action.needs_phase and not any(is_running(state, phase) for phase in action.phases):
        return False
    moves: list[Move] = []
    for live in state.values[action.hooks[-1]]:
        if live[0] is action and (owner is None or live[1] is owner):
            action.offer(state, live, moves)
            if moves:
                return True
    return False


def label(state: State, move: Move) -> str:
    """A move's label, secrets and all."""
    routine = move[0][0]
    if isinstance(routine, Action):
        text: str = routine.label(state, *move)
        return text
    if not isinstance(routine, Question):
        return str(routine.name)
    return zone_name(state, move[1]) if isinstance(move[1], Zone) else describe(state, move[1])


def labels(state: State) -> list[str]:
    """The waiting choices as their chooser reads them, no two the same."""
    found: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for move in state.options:
        text = plain = as_seen(label(state, move), state.seat)
        while text in found:
            repeats[plain] = repeats.get(plain, 1) + 1
            text = f"{plain} ({repeats[plain]})"
        found[text] = None
    return list(found)


def notes(state: State) -> list[str]:
    """What each waiting choice will do, as its chooser reads it, or "" where the rules do not say."""
    viewer, state.viewer = state.viewer, state.seat
    try:
        return [as_seen(join(_notes_of(state, move)), state.seat).strip() for move in state.options]
    finally:
        state.viewer = viewer


def viewed_copy(state: State) -> State:
    copy = state.clone()
    copy.viewer = state.viewer
    return copy


def _notes_of(state: State, move: Move) -> list[str]:
    routine = move[0][0]
    found: list[str] = []
    if isinstance(routine, Action) and routine.notes:
        found = routine.notes(state, *move)
    elif isinstance(routine, Question) and routine.notes and state.frame:
        found = routine.notes(state, *state.frame[4], move[1])
    return [piece for note in found if note for piece in (note, " ")]


def refusals(state: State) -> list[tuple[str, str, Any]]:
    """Each choice that the waiting phase's actions turn down: its label or the action's name, the reason, the place."""
    question = waiting_question(state)
    if question is None or question.name or question.phase is None:
        return []
    found: list[tuple[Move | None, str, Any]] = []
    refused = []
    for live in state.values[question.phase.offers]:
        if not isinstance(live[1], Player) or live[1].index == state.seat:
            live[0].explain(state, live, found)
            for move, reason, span in found:
                text = live[0].name.replace("_", " ")
                with suppress(*FAULTS):  # a label may count on the requirement that failed
                    text = label(state, move) if move else text
                refused.append((as_seen(text, state.seat), as_seen(reason, state.seat), span))
            found.clear()
    return refused


def _no_choice(question: Question, player: Player) -> Frame:
    hint = "Add ', if able' to the 'ask' if it is fine for there to be none."
    raise Fault(f"{player.name} has no legal choice", hint, question.span)


def _too_many(routine: Action | Question) -> Fault:
    return Fault(f"this passes the limit of {limits.CHOICES:,} choices offered", span=routine.span)
