"""`odds`: the exact odds of dice and draws."""

from ..drawing.layout import spoken
from ..session.errors import Refused
from ..session.session import Session
from .verb import Verb


def odds(session: Session, text: str) -> None:
    """Exact odds by what you know: `odds 3 of DIE`, `odds DIE + DIE`, `odds 2 from ZONE`."""
    from ...interpreter.playtest.odds import odds  # slow to import
    from ..reports.odds import lines

    game, reader = session.game, session.seats.reader
    if reader is not None and reader >= game.players:
        raise Refused("Odds go by what a seat knows, and you have none. Start with --author, or use `bones odds`.")
    game.state = session.sight.state
    for die in game.rules.book.dice:  # as `look` and the log write them
        text = text.replace(spoken(die), die)
    session.screen.quote("\n".join(lines(odds(game, text, reader))))


VERBS = (Verb(odds, "odds QUESTION", lambda session: session.timeline.rules.book.dice),)
