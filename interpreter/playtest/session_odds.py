"""Answers a question about odds for one reader of a session, from what that reader knows."""

from ..session import Refused, Viewpoint
from .dice_names import DiceNames
from .odds import Odds, odds


def odds_seen_by(viewpoint: Viewpoint, question: str) -> Odds:
    game, reader = viewpoint.game, viewpoint.reader
    if reader is not None and reader >= game.players:
        raise Refused("Odds go by what a seat knows, and you have none. Start with --author, or use `bones odds`.")
    return odds(game, question, reader)


def dice_seen_by(viewpoint: Viewpoint) -> list[str]:
    """The names of dice that are worth suggesting."""
    game = viewpoint.game
    return DiceNames(game.rules, game.state, viewpoint.reader).offers()
