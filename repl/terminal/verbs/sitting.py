"""A sitting, from the greeting to how to come back."""

from ....interpreter.session.errors import Quit
from ...text.warnings import show_warnings
from ..drawing.layout import styled
from ..drawing.screen import Screen
from ..session.keyboard import keyboard_for
from ..session.opening import Opening
from ..session.pager import Pager
from ..session.session import Session
from .dialogue import Dialogue
from .playing import announce


def sit(opening: Opening, paused: bool = False, screen: Screen | None = None) -> bool:
    """Says whether all went well: it did not if bots or a scenario were left stopped at a fault in the rules."""
    screen = screen or Screen()
    session = Session(screen, keyboard_for(screen), opening)
    dialogue, timeline = Dialogue(session), opening.timeline
    screen.pause = Pager(screen, session.keyboard, lambda: session.seats.watched)
    warned = show_warnings(timeline.rules.warnings)
    session.show([styled(timeline.rules.title, "bold") + styled("  Type a choice, or `help`.", "dim")])
    announce(session, opening)
    if paused or timeline.start.scenario is not None:
        session.held, session.stepper.goal = True, None if timeline.moments else "step"
    try:
        if warned and session.seats.hot and session.keyboard.interactive:
            # Passing the screen clears it.
            session.keyboard.read("Press Enter to start. ")
        dialogue.run()
    except Quit:
        _farewell(session)
    except KeyboardInterrupt:
        _farewell(session)
        raise
    return not session.faulted or (bool(session.seats.people) and session.timeline.start.scenario is None)


def _farewell(session: Session) -> None:
    session.keep(at_prompt=True)
    session.screen.unread = 0
    if session.timeline.state.frame is not None:
        if session.seats.hot:
            session.screen.clear()
        kept = session.autosave.working
        session.screen.say("`bones play --resume` goes on from here." if kept else "The game was not autosaved.", "dim")
