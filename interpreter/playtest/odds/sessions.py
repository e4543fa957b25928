"""Answers a question about odds for one reader of a session, from what that reader knows."""

from functools import partial

from attrs import evolve

from ...session import Refused, Viewpoint
from .answers import Odds
from .asking import is_a_draw, odds
from .dice_names import DiceNames
from .outcomes import Progress


def odds_seen_by(
    viewpoint: Viewpoint, question: str, samples: int | None = None, progress: Progress | None = None
) -> Odds:
    game, reader = viewpoint.game, viewpoint.reader
    if reader is not None and reader >= game.players:
        raise Refused("Odds go by what a seat knows, and you have none. Start with --author, or use `bones odds`.")
    ask = partial(odds, question=question, seat=reader, players=game.players, samples=samples, progress=progress)
    if reader is None or not viewpoint.is_mid_step or not is_a_draw(game, question, reader):
        return ask(game)
    # What a seat knows is worked out from whole steps.
    if (before := viewpoint.game_at_last_decision) is None:
        return evolve(ask(game.rules), question=f"{question}, before set-up")
    return evolve(ask(before), question=f"{question}, at the last decision")


def dice_seen_by(viewpoint: Viewpoint) -> list[str]:
    """The names of dice that are worth suggesting."""
    game = viewpoint.game
    return DiceNames(game.rules, game.state, viewpoint.reader).offers()
