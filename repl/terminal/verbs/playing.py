"""Commands that play, take back, save and load."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import count as counting
from pathlib import Path

from ....interpreter import Rules, SetupError
from ....interpreter.game.saves import write_atomically
from ....interpreter.playtest.bots.players import bot_named
from ....interpreter.runtime.model import TURNS, State
from ....interpreter.session.debugger.tracer import is_turn
from ....interpreter.session.errors import Abandon, Quit, Refused
from ....interpreter.session.narration import reading
from ....interpreter.session.timeline import Moment
from ...text.warnings import worth_showing
from ..session.opening import Opening, saved
from ..session.seats import Takeover
from ..session.session import Session
from .verb import Verb, count_in, switched, unquoted


def best_bot(rules: Rules) -> str:
    return rules.strategies[-1] if rules.strategies else "search"


def _bots(session: Session) -> list[str]:
    return [*session.timeline.rules.strategies, "search", "random"]


def hint(session: Session, name: str) -> None:
    """What a bot that knows only what you do would choose. By default it is the rules' last strategy, or `search`."""
    session.require_choices()
    game = session.game
    name = name or best_bot(game.rules)
    place = bot_named(game.rules, name)(game.clone(), session.random("bot"))
    session.screen.say(f"{name} would choose {place + 1}) {game.choices[place].label}")


def auto(session: Session, text: str) -> None:
    """A bot plays your seat for this `choice`, `turn` (the default), `phase`, `game`, or a running phase by name."""
    session.require_choices()
    game, words = session.game, text.split()
    span = words.pop(0) if words and words[0] in _spans(session) else "turn"
    try:
        bot = bot_named(game.rules, " ".join(words)[:100] or best_bot(game.rules))
    except SetupError as error:
        raise Refused(f"Write: auto [{' | '.join(_spans(session))}] [BOT]\nT{str(error)[1:]}") from None
    first = bot(game.clone(), session.random("bot"))
    session.seats.takeovers[game.state.seat] = Takeover(game.state.seat, bot, _lasting(game.state, span))
    session.choose([first])


def _spans(session: Session) -> list[str]:
    phases = (routine.name for routine in session.timeline.state.running()[1:] if routine.sort == "phase")
    return list(dict.fromkeys(["choice", "turn", "phase", "game", *phases]))


def _lasting(state: State, span: str) -> Callable[[State], bool]:
    if span in ("choice", "game"):
        return lambda _: span == "game"
    phases = [entry for entry in state.entries() if entry.routine.sort == "phase"]
    turns = [entry for entry in phases if is_turn(entry.routine)]
    if span == "turn" and not turns and any(entry.routine is TURNS for entry in state.entries()):
        return lambda now: now.seat == state.seat and len(state.players) > 1
    named = [entry for entry in phases if entry.routine.name == span]
    # Copies of a game share its stack, so this very run of the phase can be told from the next.
    runs = turns[-1:] if span == "turn" and turns else (named or phases)[:1]
    return lambda now: any(entry is run for entry in now.entries() for run in runs)


def forced(session: Session, setting: str) -> None:
    """Whether a decision with only one choice plays itself. Enter alone also takes an only choice."""
    session.habits.skip_forced = switched(setting, session.habits.skip_forced)
    session.held &= not session.habits.skip_forced or session.timeline.state.seat not in session.seats.people
    session.screen.say(f"Forced choices {'play themselves' if session.habits.skip_forced else 'are asked'}.")


def undo(session: Session, count: str) -> None:
    """Takes back your last choice or edit, or N of them, and all that followed. The same move meets the same luck."""
    wanted = count_in(count, 1)
    if session.inside:
        raise Abandon(f":undo {wanted - 1}" if wanted > 1 else "")
    timeline = session.timeline
    stops = (
        place for place in range(len(timeline.moments) - 1, 0, -1) if _stops_undo(session, timeline.moments[place])
    )
    places = [place for _, place in zip(range(wanted), stops, strict=False)]
    if not places:
        raise Refused("There is nothing to undo.")
    first = timeline.moments[places[-1]].lines[:1]
    revealing = timeline.rewind(places[-1])
    session.held, session.stale, session.seats.takeovers = True, True, {}
    session.forget_unplayed()
    what = reading(first[0].text, session.seats.reader) if first else "a step"
    session.screen.say(
        f"Undone: {what}" + " (marked in the log, since something had been revealed)" * revealing, "magenta"
    )


def _stops_undo(session: Session, moment: Moment) -> bool:
    if not session.seats.people or session.timeline.start.scenario:
        return True
    return not moment.entry.get("automatic") and moment.seat not in session.seats.bots and bool(moment.lines)


def redo(session: Session, count: str) -> None:
    """Plays again what was last undone."""
    if not sum(session.timeline.redo() for _ in range(min(count_in(count, 1), 10_000))):
        raise Refused("There is nothing to redo.")
    session.held, session.stale = not session.seats.people or session.timeline.start.scenario is not None, True


def path_in(text: str) -> Path:
    try:
        return Path(unquoted(text)).expanduser()
    except RuntimeError:
        return Path(text)


def save(session: Session, name: str) -> None:
    """Writes the game, rules and all, to a file that opens anywhere. Only an earlier save is ever overwritten."""
    timeline = session.timeline
    if not timeline.moments:
        raise Refused("The game has not begun. `continue` goes on to its first decision.")
    path = path_in(name) if name else _unused(Path(timeline.rules.rulebook.bundle.root).stem)
    if _holds_something_else(path):
        raise Refused(f"{path} is not a save, so it was left alone. Choose another name.")
    write_atomically(path, json.dumps(timeline.document(session.saved_notes(whole=False))) + "\n")
    session.screen.say(f"Saved to {path}" + (", as it was before this step." if session.inside else ""))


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


def load(session: Session, name: str) -> None:
    """Opens a save in place of this game, which stays in its autosave."""
    opening = saved(path_in(name), session.habits.checking)
    habits, same = opening.habits, opening.timeline.rules.title == session.timeline.rules.title
    habits.author |= session.habits.author
    habits.real_dice, habits.skip_forced = session.habits.real_dice, session.habits.skip_forced
    habits.real_draws |= session.habits.real_draws
    habits.source = session.habits.source if same else None
    session.adopt(opening)
    session.screen.say(f"Loaded {name}")
    session.notices += worth_showing(opening.timeline.rules.warnings)
    announce(session, opening)


def announce(session: Session, opening: Opening) -> None:
    """A save with something to say waits to be read before any bot moves."""
    message = opening.notes.get("message")
    texts = [*opening.problems, *([message[:5000]] if isinstance(message, str) else [])]
    session.held = bool(texts) or opening.timeline.start.scenario is not None
    session.notices += texts


def files(_: Session) -> Iterable[str]:
    return sorted(path.name for path in Path().glob("*.json"))


def leave(_session: Session, _: str) -> None:
    """Leaves. `bones play --resume` comes back to the same decision."""
    raise Quit


VERBS = (
    Verb(hint, "hint [BOT]", _bots),
    Verb(auto, "auto [SPAN] [BOT]", lambda session: [*_spans(session), *_bots(session)]),
    Verb(forced, "forced [on|off]", lambda _: ("on", "off")),
    Verb(undo, "undo [N]"),
    Verb(redo, "redo [N]", leaves_step=True),
    Verb(save, "save [FILE]", files),
    Verb(load, "load FILE", files, leaves_step=True),
    Verb(leave, "quit"),
)
