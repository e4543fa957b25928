"""`odds`: the exact odds of dice and draws."""

from ....interpreter.playtest.dice import DiceNames
from ....interpreter.session.errors import Refused
from ..session.session import Session
from .verb import Verb


def odds(session: Session, text: str) -> None:
    """Exact odds by what you know: `odds 3 DIE`, `odds DIE + DIE`, `odds 2 from ZONE`. A card names its die."""
    from ....interpreter.playtest.odds import odds  # slow to import
    from ...text.odds import lines

    game, reader = session.game, session.seats.reader
    if reader is not None and reader >= game.players:
        raise Refused("Odds go by what a seat knows, and you have none. Start with --author, or use `bones odds`.")
    game.state = session.sight.state
    session.screen.quote("\n".join(lines(odds(game, text, reader))))


def _dice(session: Session) -> list[str]:
    return DiceNames(session.timeline.rules, session.sight.state, session.seats.reader).offers()


VERBS = (Verb(odds, "odds QUESTION", _dice),)
