"""The cues under a scenario's `do`: what is answered, rolled and drawn while it runs."""

from collections.abc import Sequence

from attrs import define

from ...grammar.source import Span
from .errors import UnlocatedError
from .model import ChanceSort, Cue, Frame, Script, State, Thing, Value
from .texts import describe
from .values import Roll, is_written


def begin_script(state: State, then: Frame, span: Span, cues: Sequence[Cue]) -> Frame:
    rolls = [cue._replace(text=face.strip()) for cue in cues if cue.verb == "rolls" for face in cue.text.split(",")]
    done = EndScript(then)
    answers = tuple(cue for cue in cues if cue.verb in ("answer", "cannot", "halt", "edit"))
    state.script = Script(done, span, answers, tuple(rolls), tuple(cue for cue in cues if cue.verb == "draws"))
    return done


@define(weakref_slot=False)
class EndScript(Frame):
    """Ends a scenario's `do`. A cue that is left over is an error."""

    then: Frame

    def resume(self, state: State) -> Frame | None:
        script, state.script = state.script, None
        assert script is not None
        for left, what in (script.answers, "asked for"), (script.rolls, "rolled"), (script.draws, "drawn"):
            for cue in left:
                if cue.verb in ("halt", "edit"):
                    raise UnlocatedError("this was never reached: no decision came", span=cue.span)
                never = "tested: no decision came" if cue.verb == "cannot" else what
                raise UnlocatedError(f'"{cue.text}" was never {never}', span=cue.span)
        return self.then


def due_cues(state: State) -> tuple[Cue, ...]:
    """The cues for the waiting decision: any `cannot` lines, then an `answer`, a `halt` or an `edit`."""
    answers = state.script.answers if state.script else ()
    count = next((place + 1 for place, cue in enumerate(answers) if cue.verb != "cannot"), len(answers))
    return answers[:count]


def use_due_cues(state: State) -> None:
    if state.script is not None:
        state.script = state.script._replace(answers=state.script.answers[len(due_cues(state)) :])


def scripted(state: State, sort: ChanceSort, outcomes: Sequence[Value], index: int) -> int:
    """The index of the outcome that the next cue asks for. If no cue applies, it is the generator's `index`."""
    script = state.script
    assert script is not None
    if sort == "roll" and script.rolls:
        cue = script.rolls[0]
        fits = [isinstance(face, Roll) and is_written(face, cue.text) for face in outcomes]
        found = fits.index(True) if any(fits) else None
        if found is None:
            faces = ", ".join(map(str, outcomes))
            raise UnlocatedError(f'this die has no face "{cue.text}"', f"Its faces are: {faces}.", cue.span)
        state.script = script._replace(rolls=script.rolls[1:])
        return found
    if sort != "roll" and script.draws:
        # A cue that fits nothing here is for a later draw from another deck.
        found = next((place for place, item in enumerate(outcomes) if _is_called(state, item, script.draws[0])), None)
        if found is not None:
            index = found
            script = script._replace(draws=script.draws[1:])
    if sort == "draw" and isinstance(drawn := outcomes[index], Thing):
        script = script._replace(drawn=frozenset([*script.drawn, drawn]))
    state.script = script
    return index


def scripted_decided(state: State, things: Sequence[Thing], place: int) -> None:
    """Checks a draw whose card is already decided. A `draws` cue that names another card of the zone is an error."""
    script = state.script
    assert script is not None
    thing = things[place]
    if not script.draws or thing in script.drawn:
        return
    cue = script.draws[0]
    if _is_called(state, thing, cue):
        state.script = script._replace(draws=script.draws[1:], drawn=frozenset([*script.drawn, thing]))
    elif any(_is_called(state, other, cue) for other in things):
        hint = "Shuffle the deck first, or move that card to the top."
        raise UnlocatedError(f'"{cue.text}" could not come next: {describe(state, thing)} does', hint, cue.span)


def _is_called(state: State, item: Value, cue: Cue) -> bool:
    return (isinstance(item, Thing) and item.name == cue.text) or describe(state, item) == cue.text
