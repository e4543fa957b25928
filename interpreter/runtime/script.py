"""The cues under a scenario's `do`: what is answered, rolled and drawn while it runs."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ...grammar.source import Span
from .errors import Fault
from .routines import Frame
from .state import State
from .texts import describe
from .things import Thing
from .values import is_written


class Cue(NamedTuple):
    verb: str
    text: str
    span: Span


class Script(NamedTuple):
    then: Frame
    """Where the scenario goes on, even if the game ends."""
    span: Span
    answers: tuple[Cue, ...]
    rolls: tuple[Cue, ...]
    draws: tuple[Cue, ...]
    drawn: frozenset[Thing] = frozenset()

    def due(self) -> tuple[Cue, ...]:
        """The cues for the waiting decision: any `cannot`s, then its answer, a `halt` or an `edit`."""
        count = next((place + 1 for place, cue in enumerate(self.answers) if cue.verb != "cannot"), len(self.answers))
        return self.answers[:count]

    def answered(self) -> "Script":
        return self._replace(answers=self.answers[len(self.due()) :])


def begin_script(state: State, then: Frame, span: Span, cues: Sequence[Cue]) -> Frame:
    rolls = (cue._replace(text=face.strip()) for cue in cues if cue.verb == "rolls" for face in cue.text.split(","))
    done = (_end_script, then)
    answers = tuple(cue for cue in cues if cue.verb in ("answer", "cannot", "halt", "edit"))
    state.script = Script(done, span, answers, tuple(rolls), tuple(cue for cue in cues if cue.verb == "draws"))
    return done


def _end_script(state: State, frame: Frame) -> Any:
    script, state.script = state.script, None
    assert script is not None
    for left, what in (script.answers, "asked for"), (script.rolls, "rolled"), (script.draws, "drawn"):
        for cue in left:
            if cue.verb in ("halt", "edit"):
                raise Fault("this was never reached: no decision came", span=cue.span)
            never = "tested: no decision came" if cue.verb == "cannot" else what
            raise Fault(f'"{cue.text}" was never {never}', span=cue.span)
    return frame[1]


def scripted(state: State, sort: str, outcomes: Sequence[Any], index: int) -> int:
    script = state.script
    assert script is not None
    if sort == "roll" and script.rolls:
        cue = script.rolls[0]
        found = next((place for place, face in enumerate(outcomes) if is_written(face, cue.text)), None)
        if found is None:
            faces = ", ".join(map(str, outcomes))
            raise Fault(f'this die has no face "{cue.text}"', f"Its faces are: {faces}.", cue.span)
        state.script = script._replace(rolls=script.rolls[1:])
        return found
    if sort != "roll" and script.draws:
        # A cue that fits nothing here is for a later draw from another deck.
        found = next((place for place, item in enumerate(outcomes) if _is_called(state, item, script.draws[0])), None)
        if found is not None:
            index = found
            script = script._replace(draws=script.draws[1:])
    state.script = script._replace(drawn=script.drawn | {outcomes[index]}) if sort == "draw" else script
    return index


def scripted_decided(state: State, things: Sequence[Thing], place: int) -> None:
    """The card at this place is next whatever the script says, so the script must agree."""
    script = state.script
    assert script is not None
    thing = things[place]
    if not script.draws or thing in script.drawn:
        return
    cue = script.draws[0]
    if _is_called(state, thing, cue):
        state.script = script._replace(draws=script.draws[1:], drawn=script.drawn | {thing})
    elif any(_is_called(state, other, cue) for other in things):
        hint = "Shuffle the deck first, or move that card to the top."
        raise Fault(f'"{cue.text}" could not come next: {describe(state, thing)} does', hint, cue.span)


def _is_called(state: State, item: Any, cue: Cue) -> bool:
    return (isinstance(item, Thing) and item.name == cue.text) or describe(state, item) == cue.text
