"""Commands that play, take back, save and load."""

import json
from collections.abc import Iterable
from contextlib import suppress
from itertools import count as counting
from pathlib import Path

from ....interpreter import SetupError
from ....interpreter.game.saves import read_document, write_atomically
from ....interpreter.playtest.bots.players import bot_named
from ....interpreter.session import Opening, Refused
from ...text.warnings import worth_showing
from ..errors import Quit
from ..terminal import Terminal
from .verb import Verb, count_in, path_in, switched

_ONE_SEAT = (
    "`auto game` plays only the seat that typed it. Type it at each other person's turn to hand theirs over too."
)


def _bots(terminal: Terminal) -> list[str]:
    return [*terminal.session.rules.compiled.strategies, "search", "random"]


def hint(terminal: Terminal, name: str) -> None:
    """What a bot that knows only what you do would choose. By default it is the rules' last strategy, or `search`."""
    advice = terminal.session.hint(terminal.session.reader, name)
    terminal.screen.say(f"{advice.bot} would choose {advice.index + 1}) {advice.label}")


def auto(terminal: Terminal, text: str) -> None:
    """A bot plays your seat for this `choice`, `turn` (the default), `phase`, `game`, or a running phase by name."""
    session, words = terminal.session, text.strip().split(maxsplit=1)
    spans = session.takeover_spans()
    span, bot = (words[0], "".join(words[1:])) if words and words[0] in spans else ("turn", text.strip())
    has_company = session.players - len(session.preferences.bots) > 1
    try:
        update = session.take_over(session.reader, span, bot[:1000])
    except SetupError as error:
        raise Refused(f"Write: auto [{' | '.join(spans)}] [BOT]\nT{str(error)[1:]}") from None
    if span == "game" and has_company:
        terminal.advice = _ONE_SEAT
    terminal.played(update)


def forced(terminal: Terminal, setting: str) -> None:
    """Whether a decision with only one choice plays itself. Enter alone also takes an only choice."""
    skipping = switched(setting, terminal.session.preferences.skip_forced)
    terminal.session.skip_forced(skipping)
    terminal.screen.say(f"Forced choices {'play themselves' if skipping else 'are asked'}.")


def undo(terminal: Terminal, count: str) -> None:
    """Takes back your last choice or edit, or N of them, and all that followed. The same move meets the same luck."""
    wanted = count_in(count, 1)
    if terminal.session.request:
        terminal.give_up()
        wanted -= 1
    if wanted:
        terminal.played(terminal.session.undo(wanted))


def redo(terminal: Terminal, count: str) -> None:
    """Plays again what was last undone."""
    terminal.played(terminal.session.redo(count_in(count, 1)))


def save(terminal: Terminal, name: str) -> None:
    """Writes the game, rules and all, to a file that opens anywhere. Only an earlier save is ever overwritten."""
    session = terminal.session
    document = session.save()
    path = path_in(name) if name else _unused(Path(session.rules.rulebook.bundle.root).stem)
    if _holds_something_else(path):
        raise Refused(f"{path} is not a save, so it was left alone. Choose another name.")
    write_atomically(path, json.dumps(document) + "\n")
    terminal.screen.say(f"Saved to {path}" + (", as it was before this step." if session.request else ""))


def _unused(stem: str) -> Path:
    safe = "".join(character if character.isalnum() else "_" for character in stem)[:40]
    return next(path for number in counting(1) if not (path := Path(f"{safe}-{number}.json")).exists())


def _holds_something_else(path: Path) -> bool:
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                start = file.read(4096)
            return bool(start) and b"rulebones_save" not in start
    return False


def load(terminal: Terminal, name: str) -> None:
    """Opens a save in place of this game, which stays in its autosave."""
    session, path = terminal.session, path_in(name)
    opening = Opening.saved(read_document(path), str(path), bot_named, checking=session.preferences.checking)
    same_game = opening.rules.title == session.rules.title
    session.load(opening)
    terminal.game_opened(terminal.origin if same_game else None)
    terminal.screen.say(f"Loaded {name}")
    terminal.remarks += [*worth_showing(opening.rules.warnings), *opening.remarks]


def _files(_: Terminal) -> Iterable[str]:
    return sorted(path.name for path in Path().glob("*.json"))


def leave(_terminal: Terminal, _: str) -> None:
    """Leaves. `bones play --resume` comes back to the same decision."""
    raise Quit


VERBS = (
    Verb(hint, "hint [BOT]", _bots),
    Verb(auto, "auto [SPAN] [BOT]", lambda terminal: [*terminal.session.takeover_spans(), *_bots(terminal)]),
    Verb(forced, "forced [on|off]", lambda _: ("on", "off")),
    Verb(undo, "undo [N]"),
    Verb(redo, "redo [N]", leaves_step=True),
    Verb(save, "save [FILE]", _files),
    Verb(load, "load FILE", _files, leaves_step=True),
    Verb(leave, "quit"),
)
