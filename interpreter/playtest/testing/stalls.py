"""Tells a game that cannot end from one that its players have only dragged out."""

from contextlib import suppress
from random import Random

from ....grammar.diagnostics import Diagnostic
from ...game import Game
from ...runtime.errors import RuleError
from ...runtime.loop import advance
from .faults import STALL, Fault, diagnosed
from .free_checks import asked_at
from .plans import Style
from .styles import Dice, Rut, bot_for

_MOST_ACTIONS = 6


def can_end(game: Game, decisions: int, *, at_random_too: bool = True) -> bool:
    """Whether any way of playing on ends the game within so many decisions."""
    offered: dict[str, None] = {}
    if _ends(game, Style(), decisions if at_random_too else min(decisions, 200), offered):
        return True
    styles = [Style("favour", name) for name in list(offered)[:_MOST_ACTIONS]] + [Style("first"), Style("last")]
    styles += [Style("strategy", name) for name in game.rules.book.strategies]
    styles += [Style("by action", luck=luck) for luck in ("high", "low")]
    return any(_ends(game, style, decisions, {}) for style in styles[0 if offered else -2 :])


def _ends(game: Game, style: Style, decisions: int, offered: dict[str, None]) -> bool:
    """Notes the actions on offer wherever there was more than one choice."""
    game, random, rut = game.clone(), Random(0), Rut()
    state, bot, dice = game.state, bot_for(game, style), Dice(style.luck, random, ())
    state.checking, state.oracle = False, None if style.luck == "fair" else dice
    with suppress(RuleError):  # that ends it too, and is another check's business
        for step in range(decisions):
            if state.frame is None:
                return True
            if step < 200 and len(state.options) > 1:
                offered.update(dict.fromkeys(move[0][0].name for move in state.options))
            if style != Style() and rut.is_in(state):
                return False
            dice.met.clear()
            advance(state, state.options[bot(game, random)])
        return state.frame is None
    return True


def stall(game: Game) -> Fault:
    hint = "Neither random play, nor a strategy, nor sticking to one action ends it from here."
    return diagnosed("free", STALL, Diagnostic(asked_at(game.state), "the game can no longer end", hint))


def unfinished(game: Game, decisions: int) -> Fault:
    message = f"random play had not ended this game after {decisions:,} decisions, though it can be ended"
    return diagnosed("unfinished", "unfinished", Diagnostic(asked_at(game.state), message, severity="warning"))
