"""Odds for one reader of a session, in the position that they are looking at."""

from ..session import Observer, Refused
from .dice import DiceNames
from .odds import Odds, odds


def odds_seen_by(observer: Observer, question: str) -> Odds:
    game, reader = observer.game, observer.reader
    if reader is not None and reader >= game.players:
        raise Refused("Odds go by what a seat knows, and you have none. Start with --author, or use `bones odds`.")
    return odds(game, question, reader)


def dice_seen_by(observer: Observer) -> list[str]:
    """The names of dice that are worth suggesting."""
    game = observer.game
    return DiceNames(game.rules, game.state, observer.reader).offers()
