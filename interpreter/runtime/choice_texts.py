"""A waiting decision in words: its prompt, its choices' labels and notes, and why other choices are refused."""

from contextlib import suppress
from typing import NamedTuple

from ...grammar.source import Span
from .asking import waiting_decision, waiting_question
from .locating import RULE_FAILURES
from .model import Action, Move, Player, Question, Refusal, State, Zone
from .secret_text import as_seen, join
from .subset import python_only
from .texts import describe, zone_name


class RefusedChoice(NamedTuple):
    label: str
    """The move's label, or the action's name if there is no complete move to label."""
    reason: str
    span: Span


def prompt(state: State) -> str:
    decision = waiting_decision(state)
    if decision is None or decision.question.prompt is None:
        return ""
    return decision.question.prompt(state, decision.locals)


def label(state: State, move: Move) -> str:
    """A move's label. It may hold secrets, so pass it through `as_seen` before showing it."""
    routine = move.live.routine
    if isinstance(routine, Action):
        return routine.label(state, move)
    if not isinstance(routine, Question):
        return routine.name
    item = move.values[0]
    return zone_name(state, item) if isinstance(item, Zone) else describe(state, item)


def labels(state: State) -> list[str]:
    """The labels of the waiting choices as the chooser reads them. Repeats are numbered, so that each is unique."""
    found: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for move in state.moves:
        text = plain = as_seen(label(state, move), state.seat)
        while text in found:
            repeats[plain] = repeats.get(plain, 1) + 1
            text = f"{plain} ({repeats[plain]})"
        found[text] = None
    return list(found)


def notes(state: State) -> list[str]:
    """What each waiting choice will do, as its chooser reads it, or "" where the rules do not say."""
    viewer, state.viewer = state.viewer, state.seat
    found: list[str] = []
    try:
        for move in state.moves:
            found.append(_run_together([as_seen(note, state.seat).strip() for note in _notes_of(state, move) if note]))
    finally:
        state.viewer = viewer
    return found


def _run_together(notes: list[str]) -> str:
    """Joins notes, with a semicolon after any that does not end in punctuation of its own."""
    pieces: list[str] = []
    for note in notes:
        if note and pieces:
            pieces.append(" " if pieces[-1][-1] in ".!?…:;," else "; ")
        if note:
            pieces.append(note)
    return join(pieces)


def _notes_of(state: State, move: Move) -> list[str]:
    routine, decision = move.live.routine, waiting_decision(state)
    if isinstance(routine, Action) and routine.notes:
        return routine.notes(state, move)
    if isinstance(routine, Question) and routine.notes and decision:
        return routine.notes(state, decision.locals, move.values[0])
    return []


def viewed_copy(state: State) -> State:
    """A copy of the state with the same viewer, in which a note can try out a change and report the result."""
    copy = state.clone()
    copy.viewer = state.viewer
    return copy


@python_only
def refusals(state: State) -> list[RefusedChoice]:
    """The choices that the current phase's actions do not offer, each with the reason."""
    question = waiting_question(state)
    if question is None or question.name or question.phase is None:
        return []
    refused: list[RefusedChoice] = []
    for live in state.actions[question.phase.offers]:
        if isinstance(live.owner, Player) and live.owner.index != state.seat:
            continue
        found: list[Refusal] = []
        live.routine.explain(state, live, found)
        for refusal in found:
            text = live.routine.name.replace("_", " ")
            with suppress(*RULE_FAILURES):  # the label may rely on the requirement that failed
                text = label(state, refusal.move) if refusal.move else text
            refused.append(RefusedChoice(as_seen(text, state.seat), as_seen(refusal.reason, state.seat), refusal.span))
    return refused
