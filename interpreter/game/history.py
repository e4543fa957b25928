"""A game's history, and how to carry out one of its steps.

An act is something done to a game from outside, such as a choice or an edit. A step is an act as the history keeps it.
Chance outcomes follow from the seed, so a step holds them only if an oracle decided them. An oracle is a function that
overrules the random generator, as when a player rolls real dice. The history is a linked list, so copies share it.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, assert_never

from attrs import define

from ...grammar.diagnostics import Diagnostic, RulebookError
from ...grammar.parser import expand_semicolons
from ..runtime.asking import ask_again
from ..runtime.chance import KnownOutcome, ZoneSlice
from ..runtime.choice_texts import labels
from ..runtime.errors import RuleError
from ..runtime.events import Halt
from ..runtime.loop import Enter, advance, attempt, begin, begin_scenario, run
from ..runtime.model import Chance, Frame, Move, Oracle, Setting, State
from ..runtime.script import due_cues, use_due_cues
from ..runtime.simultaneous import turn_to, waiting_seats
from ..runtime.views import Plain
from .engine import Engine, StatementsCode
from .errors import IllegalChoice
from .unoffered import decode_move


class Start(NamedTuple):
    """The first act of every game."""

    players: int
    options: dict[str, Setting]
    seed: int
    scenario: str | None = None


class Edit(NamedTuple):
    """Statements that were run between two decisions."""

    text: str


class Redeal(NamedTuple):
    """A fresh deal as version 0.1.0 made it. Only a game from a format 1 save has one. See `format_1/redealing.py`."""

    seat: int
    seed: int


class Reseed(NamedTuple):
    """The random generator's state was set."""

    luck: int


class TurnTo(NamedTuple):
    """In a simultaneous question, this seat decides next in place of the lowest one that is waiting."""

    seat: int


class Pending(NamedTuple):
    """Fixes the chance outcomes that will follow if this choice is made next. Both are encoded as in a save."""

    choice: dict[str, Plain]
    chance: tuple[Plain, ...]


class Unoffered(NamedTuple):
    """A rival's choice in a fresh deal, which the hand that it was dealt would not have allowed. It is encoded as in a
    save, and has only things, numbers, flags and texts in it."""

    choice: dict[str, Plain]


Act = int | Start | Edit | Redeal | Reseed | TurnTo | Pending | Unoffered
"""A number is the index of a choice among those offered to the deciding seat."""


class Fated(NamedTuple):
    """An act whose chance outcomes were decided by an oracle, with the index of each outcome."""

    act: Act
    outcomes: tuple[int, ...]


Step = Act | Fated


@define(eq=False, repr=False, weakref_slot=False)
class Past:
    """The latest step of a game, linked to all the steps before it. It is never changed."""

    earlier: "Past | None"
    step: Step

    @property
    def act(self) -> Act:
        return self.step.act if isinstance(self.step, Fated) else self.step


class ChanceResult(NamedTuple):
    chance: Chance
    place: int
    """The index in `chance.outcomes` of what happened."""


class Checkpoint(NamedTuple):
    """A state, and the history that leads to it."""

    past: Past
    state: State


def steps_of(past: Past | None) -> list[Past]:
    """Every link of a history, earliest first."""
    links = []
    while past is not None:
        links.append(past)
        past = past.earlier
    return links[::-1]


def steps_since(past: Past, since: Past) -> list[Past] | None:
    """The links after `since`, earliest first, or `None` if it is not part of this history."""
    links = []
    link: Past | None = past
    while link is not since:
        if link is None:
            return None
        links.append(link)
        link = link.earlier
    return links[::-1]


def split(step: Step) -> tuple[Act, tuple[int, ...] | None]:
    """A step's act, and its chance outcomes if an oracle decided them."""
    return (step.act, step.outcomes) if isinstance(step, Fated) else (step, None)


def forcing(outcomes: Iterable[int]) -> Oracle:
    """An oracle that gives these outcomes in turn, and leaves any further ones to the generator."""
    coming = iter(outcomes)
    return lambda _state, _chance, lucky: next(coming, lucky)


def noting(oracle: Oracle | None, noted: list[ChanceResult]) -> Oracle:
    """An oracle that decides as the given one does, and appends each chance event and its outcome to `noted`."""

    def note(state: State, chance: Chance, lucky: int) -> int:
        index = oracle(state, chance, lucky) if oracle else lucky
        if type(chance.outcomes) is ZoneSlice:
            chance = chance._replace(outcomes=KnownOutcome(chance.outcomes, index))
        noted.append(ChanceResult(chance, index))
        return index

    return note


def blank(engine: Engine, start: Start) -> State:
    """A new state that is set up for this start, with nothing played yet."""
    return engine.initial_state(start.players, start.options).clone()


def perform(engine: Engine, state: State, act: Act) -> None:
    """Carries out an act. A `Redeal` needs the game's history, so it has to go through `replay.take`."""
    if isinstance(act, int | Unoffered):
        make(engine, state, state.moves[act] if isinstance(act, int) else decode_move(state, act.choice))
        return
    if isinstance(act, Start):
        if act.scenario:
            begin_scenario(state, act.seed, engine.compiled.scenarios[act.scenario])
        else:
            begin(state, act.seed)
    elif isinstance(act, Edit):
        _run_edit(engine, state, act.text)
    elif isinstance(act, Reseed):
        state.luck = act.luck
    elif isinstance(act, TurnTo):
        if act.seat not in waiting_seats(state):
            raise IllegalChoice(f"Player {act.seat + 1} has no choice to make")
        turn_to(state, act.seat)
    elif isinstance(act, Redeal):
        raise AssertionError("a fresh deal needs the history: use `replay.take`")
    elif not isinstance(act, Pending):
        assert_never(act)
    if state.script is not None:
        _follow_directions(engine, state)


def make(engine: Engine, state: State, move: Move) -> None:
    use_due_cues(state)
    advance(state, move)
    if state.script is not None:
        _follow_directions(engine, state)


def _follow_directions(engine: Engine, state: State) -> None:
    """Carries out the `halt` and `edit` lines that come next in a scenario."""
    while (due := due_cues(state)) and due[-1].verb in ("halt", "edit"):
        for cue in due[:-1]:
            if cue.text in attempt(state, labels):
                raise RuleError(Diagnostic(cue.span, f'"{cue.text}" is offered, and should not be'))
        if due[-1].verb == "halt":
            run(state, Halt())
            continue
        use_due_cues(state)
        try:
            _run_edit(engine, state, expand_semicolons(due[-1].text))
        except RulebookError as error:
            fault = error.diagnostics[0]
            raise RuleError(Diagnostic(due[-1].span, fault.message, fault.hint)) from None


def _run_edit(engine: Engine, state: State, text: str) -> None:
    run(state, edit_frame(state, engine.compile_statements(state, text, guarded=False)))


def edit_frame(state: State, code: StatementsCode) -> Frame:
    """A frame that runs an edit's statements and then asks the waiting question again."""
    return Enter(code, ask_again(state))


def origin(links: Sequence[Past]) -> Start:
    start = links[0].act
    assert isinstance(start, Start)
    return start
