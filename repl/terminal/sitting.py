"""One run of `bones play`, from the greeting to the parting message."""

import sys
from pathlib import Path

from ...interpreter import RuleError
from ...interpreter.playtest.bots.players import bot_named
from ...interpreter.session import Opening, Session
from ..origin import Origin
from ..text.warnings import show_warnings
from .dialogue import Dialogue
from .drawing.layout import styled
from .drawing.screen import Screen
from .errors import Quit
from .keyboard import Keyboard
from .pager import Pager
from .terminal import Terminal


def sit(
    opening: Opening,
    origin: Origin | None = None,
    replaces: Path | None = None,
    paused: bool = False,
    screen: Screen | None = None,
) -> bool:
    """Plays until the user leaves. Returns `False` if an all-bot game or a scenario ended at a fault in the rules."""
    screen, session = screen or Screen(), Session(opening, bot_named, paused=paused)
    terminal = Terminal(session, screen, _keyboard_for(screen), origin, replaces)
    screen.pause = Pager(screen, terminal.keyboard, lambda: session.attended)
    warned = show_warnings(session.rules.warnings)
    screen.show_wrapped([styled(session.rules.title, "bold") + styled("  Type a choice, or `help`.", "dim")])
    terminal.remarks += opening.remarks
    try:
        if warned and session.hot_seat and terminal.keyboard.interactive:
            terminal.keyboard.read("Press Enter to start. ")  # passing the screen will clear the warnings
        Dialogue(terminal).run()
    except Quit:
        _farewell(terminal)
    except KeyboardInterrupt:
        _farewell(terminal)
        raise
    except RuleError:
        if not session.begun:
            terminal.show(session.news())  # the trace that led up to it
        raise
    has_people = len(session.preferences.bots) < session.players
    return not session.faulted or (has_people and session.scenario is None)


def _keyboard_for(screen: Screen) -> Keyboard:
    if screen.terminal and sys.stdin and sys.stdin.isatty():
        from .line_editor import LineEditor  # prompt_toolkit is slow to import

        return LineEditor(screen)
    return Keyboard(screen)


def _farewell(terminal: Terminal) -> None:
    session, screen = terminal.session, terminal.screen
    terminal.keep(at_prompt=True)
    screen.unread = 0
    if session.begun and not session.over:
        if session.hot_seat:
            screen.clear()
        kept = terminal.autosave.working
        screen.say("`bones play --resume` goes on from here." if kept else "The game was not autosaved.", "dim")
