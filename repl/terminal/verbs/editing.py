"""Commands that change the position or the rules, or write play down as a scenario."""

import os

from ....grammar.parser import expand_semicolons
from ....interpreter import SecretError
from ....interpreter.game.history import Edit, edit_frame
from ....interpreter.game.saves import write_atomically
from ....interpreter.runtime.loop import run
from ....interpreter.runtime.model import Watcher
from ....interpreter.runtime.secrets import Unseen
from ....interpreter.session.errors import Refused
from ....interpreter.session.narration import reading
from ....interpreter.session.scenario_writer import trouble_with, write_scenario
from ....interpreter.session.sight import HIDDEN
from ...text.warnings import worth_showing
from ..session.opening import Source, reloaded
from ..session.session import Session
from .looking import declared_names
from .playing import path_in
from .verb import Verb


def do(session: Session, text: str) -> None:
    """Runs statements, with `;` between them; those after a `for`, `if` or `repeat` are its block. It is logged."""
    if session.inside or session.game.over:
        session.require_choices()
    block, sight = expand_semicolons(text), session.sight
    code = sight.engine.typed(sight.state, block, statements=True, guarded=sight.reader is not None)
    if sight.reader is not None:
        # It is tried with other luck, so that an edit which fails tells nothing of the dice to come.
        trial = sight.state.clone()
        trial.watcher = Watcher()  # a `say` is worked out only if someone listens
        trial.viewer, trial.luck = sight.reader, session.random("trial").getrandbits(64)
        try:
            run(trial, edit_frame(trial, code))
        except Unseen:
            raise SecretError(HIDDEN) from None
    session.take(Edit(block))


def reload(session: Session, name: str) -> None:
    """Reads the rules again, or other RULES, and replays the game under them for as long as it fits."""
    old, source = session.timeline, Source(str(path_in(name))).anchored() if name else session.habits.source
    if source is None:
        raise Refused("These rules came from a save. Say where the edited ones are: reload RULES")
    opening = reloaded(old, session.habits, source, session.saved_notes(whole=False))
    new, kept, holder = opening.timeline, session.autosave, session.seats.holder
    fitting = len(new.moments)
    if fitting >= len(old.moments):
        opening.replaces = kept.path
    elif any(moment.revealing for moment in old.moments[fitting:]):
        new.marks.append(fitting)
    session.adopt(opening)
    session.seats.holder, session.held = holder, session.held or fitting < len(old.moments)
    session.skip_news()
    known = {(each.message, each.span.text) for each in old.rules.warnings}
    session.notices += worth_showing(each for each in new.rules.warnings if (each.message, each.span.text) not in known)
    if fitting >= len(old.moments):
        session.notices += [f"Reloaded. All {old.steps_told()} steps still fit.", *opening.problems]
        return
    misfit = old.moments[fitting].lines[:1]
    what = reading(misfit[0].text, session.seats.reader) if misfit else "the next one"
    cause = opening.problems[0].partition("since after that ")[2]
    step = f"step {old.steps_told(0, fitting + 1)} of {old.steps_told()}"
    session.notices.append(f'Reloaded. The game stops fitting at {step}, "{what}": {cause}')
    session.notices += [f"The game as it was is in {kept.path}"] * kept.working


def scenario(session: Session, text: str) -> None:
    """Writes the game so far as a scenario, on the screen or to a new FILE."""
    name, _, file = (text or "as_played").partition(" ")
    timeline, sight = session.timeline, session.sight
    if not name.isidentifier() or not timeline.moments:
        raise Refused(f"'{name[:60]}' is not a name: use letters, digits and _." if timeline.moments else "Play first.")
    written, drawn = write_scenario(timeline, name)
    if file:
        path = path_in(file.strip())
        if os.path.lexists(path):
            raise Refused(f"{path} exists, so it was left alone. Choose another name.")
        write_atomically(path, written)
        session.screen.say(f"Wrote {path}")
    elif sight.reader is None or session.game.over or not (session.secretive or not all(map(sight.sees, drawn))):
        session.screen.quote(written.rstrip())
    else:
        raise Refused(f"It would show secrets. `scenario {name} FILE` writes it to a file instead.")
    if trouble := trouble_with(timeline, name, written):
        session.screen.say(f"# As it stands it does not pass{'.' if file else f': {trouble}'}", "red")


VERBS = (
    Verb(do, "do STATEMENTS", declared_names),
    Verb(reload, "reload [RULES]", leaves_step=True),
    Verb(scenario, "scenario [NAME] [FILE]"),
)
