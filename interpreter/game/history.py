"""How a game came to be where it is, and how to get there again.

The past is a linked list, `(earlier past, step)`, that copies share. Chance follows from the seed, so it is noted only
where an oracle had its say.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ...grammar.diagnostics import Diagnostic, RulebookError
from ...grammar.parser import expand_semicolons
from ..runtime.asking import ask_again, labels
from ..runtime.chance import Chance, Drawn, Stretch
from ..runtime.errors import RuleError
from ..runtime.events import halt
from ..runtime.loop import advance, attempt, begin, run
from ..runtime.routines import Frame
from ..runtime.state import Oracle, State
from .engine import Engine


class Start(NamedTuple):
    players: int
    options: dict[str, Any]
    seed: int
    scenario: str | None = None


class Edit(NamedTuple):
    text: str


class Redeal(NamedTuple):
    seat: int
    seed: int


class Reseed(NamedTuple):
    luck: int


class Pending(NamedTuple):
    """The chance outcomes that will follow if this choice is made next. Both are written as in a save."""

    choice: dict[str, Any]
    chance: tuple[Any, ...]


Act = int | Start | Edit | Redeal | Reseed | Pending
"""A number is the place of a choice among those offered."""


class Fated(NamedTuple):
    """An act with the place of each chance outcome that followed it."""

    act: Act
    outcomes: tuple[int, ...]


Step = Act | Fated
Past = tuple[Any, Step]


def steps_of(past: Past, since: Past | None = None) -> list[Past] | None:
    """Each link after `since`, earliest first; `None` if this past does not go back to it."""
    links: list[Past] = []
    link: Past | None = past
    while link is not since:
        if link is None:
            return None
        links.append(link)
        link = link[0]
    return links[::-1]


def split(step: Step) -> tuple[Act, tuple[int, ...] | None]:
    return (step.act, step.outcomes) if isinstance(step, Fated) else (step, None)


def forcing(outcomes: Iterable[int]) -> Oracle:
    coming = iter(outcomes)
    return lambda _state, _chance, lucky: next(coming, lucky)


def noting(oracle: Oracle | None, noted: list[tuple[Chance, int]]) -> Oracle:
    def note(state: State, chance: Chance, lucky: int) -> int:
        index = oracle(state, chance, lucky) if oracle else lucky
        if type(chance.outcomes) is Stretch:
            chance = chance._replace(outcomes=Drawn(chance.outcomes, index))
        noted.append((chance, index))
        return index

    return note


def blank(engine: Engine, start: Start) -> State:
    return engine.initial_state(start.players, start.options).clone()


def perform(engine: Engine, state: State, act: Act) -> None:
    """Carries out any act but a `Redeal`, which needs the past."""
    if isinstance(act, int):
        if state.script is not None:
            state.script = state.script.answered()
        advance(state, state.options[act])
    elif isinstance(act, Start):
        begin(state, act.seed, engine.compiled.scenarios[act.scenario] if act.scenario else None)
    elif isinstance(act, Edit):
        _run_edit(engine, state, act.text)
    elif isinstance(act, Reseed):
        state.luck = act.luck
    elif not isinstance(act, Pending):
        raise AssertionError(act)
    while state.script is not None and (due := state.script.due()) and due[-1].verb in ("halt", "edit"):
        for cue in due[:-1]:
            if cue.text in attempt(state, labels):
                raise RuleError(Diagnostic(cue.span, f'"{cue.text}" is offered, and should not be'))
        if due[-1].verb == "halt":
            run(state, (halt,))
            continue
        state.script = state.script.answered()
        try:
            _run_edit(engine, state, expand_semicolons(due[-1].text))
        except RulebookError as error:
            fault = error.diagnostics[0]
            raise RuleError(Diagnostic(due[-1].span, fault.message, fault.hint)) from None


def _run_edit(engine: Engine, state: State, text: str) -> None:
    run(state, edit_frame(state, engine.typed(state, text, statements=True, guarded=False)))


def edit_frame(state: State, code: Any) -> Frame:
    return (_edit, code, ask_again(state))


def _edit(state: State, frame: Frame) -> Any:
    return frame[1](state, frame[2])


def origin(links: Sequence[Past]) -> Start:
    start = split(links[0][1])[0]
    assert isinstance(start, Start)
    return start
