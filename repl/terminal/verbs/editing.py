"""Commands that change the position or the rules, or write play down as a scenario."""

import os

from attrs import evolve

from ....interpreter.game.saves import write_atomically
from ....interpreter.session import Refused
from ...origin import Origin
from ...text.warnings import new_warnings
from ..terminal import Terminal
from .looking import declared_names
from .verb import Verb, path_in


def do(terminal: Terminal, text: str) -> None:
    """Runs statements, with `;` between them; those after a `for`, `if` or `repeat` are its block. It is logged."""
    terminal.played(terminal.session.edit(terminal.session.reader, text))


def reload(terminal: Terminal, name: str) -> None:
    """Reads the rules again, or other RULES, and replays the game under them for as long as it fits."""
    session, autosave = terminal.session, terminal.autosave
    origin = Origin(str(path_in(name))).anchored() if name else terminal.origin
    if origin is None:
        raise Refused("These rules came from a save. Say where the edited ones are: reload RULES")
    earlier_warnings = session.rules.warnings
    result = session.reload(evolve(origin, options={}).load(), origin.name, origin.options)
    terminal.game_opened(origin, replaces=None if result.misfit else autosave.path)
    terminal.remarks += new_warnings(earlier_warnings, session.rules.warnings)
    if misfit := result.misfit:
        step = f"step {misfit.number} of {result.steps}"
        terminal.remarks.append(f'Reloaded. The game stops fitting at {step}, "{misfit.step}": {misfit.cause}')
        terminal.remarks += [f"The game as it was is in {autosave.path}"] * autosave.working
    else:
        terminal.remarks += [f"Reloaded. All {result.steps} steps still fit.", *result.problems]


def scenario(terminal: Terminal, text: str) -> None:
    """Writes the game so far as a scenario, on the screen or to a new FILE."""
    name, _, file = (text or "as_played").partition(" ")
    screen, written = terminal.screen, terminal.session.as_scenario(name)
    if file:
        path = path_in(file.strip())
        if os.path.lexists(path):
            raise Refused(f"{path} exists, so it was left alone. Choose another name.")
        write_atomically(path, written.text)
        screen.say(f"Wrote {path}")
    elif written.secret:
        raise Refused(f"It would show secrets. `scenario {name} FILE` writes it to a file instead.")
    else:
        screen.quote(written.text.rstrip())
    if written.problem:
        screen.say(f"# As it stands it does not pass{'.' if file else f': {written.problem}'}", "red")


VERBS = (
    Verb(do, "do STATEMENTS", declared_names),
    Verb(reload, "reload [RULES]", leaves_step=True),
    Verb(scenario, "scenario [NAME] [FILE]"),
)
