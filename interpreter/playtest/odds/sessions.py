"""Answers a question about odds for one reader of a session, from what that reader knows."""

from attrs import evolve

from ...session import Refused, Viewpoint
from .dice_names import DiceNames
from .questions import Odds, is_a_draw, odds


def odds_seen_by(viewpoint: Viewpoint, question: str) -> Odds:
    game, reader = viewpoint.game, viewpoint.reader
    if reader is not None and reader >= game.players:
        raise Refused("Odds go by what a seat knows, and you have none. Start with --author, or use `bones odds`.")
    if reader is None or not viewpoint.is_mid_step or not is_a_draw(game, question, reader):
        return odds(game, question, reader)
    # What a seat knows is worked out from whole steps.
    if (before := viewpoint.game_at_last_decision) is None:
        return evolve(odds(game.rules, question, reader, players=game.players), question=f"{question}, before set-up")
    return evolve(odds(before, question, reader), question=f"{question}, at the last decision")


def dice_seen_by(viewpoint: Viewpoint) -> list[str]:
    """The names of dice that are worth suggesting."""
    game = viewpoint.game
    return DiceNames(game.rules, game.state, viewpoint.reader).offers()
