"""Decides whether a very long game has stalled, so that it can never end, or has only been dragged out.

The test is a heuristic. A position counts as stuck if no style of play ends the game within the horizon.
"""

from bisect import bisect_left
from contextlib import suppress
from random import Random

from ....grammar.diagnostics import Diagnostic
from ...game.game import Game
from ...game.history import steps_of
from ...runtime import limits
from ...runtime.errors import RuleError
from ...runtime.loop import advance
from .faults import STALL, Fault, diagnosed
from .free_checks import asked_at
from .plans import Style
from .styles import BiasedOracle, CycleDetector, bot_for

_MOST_ACTIONS = 6


def is_stalled(game: Game, horizon: int) -> bool:
    """Whether a game that has passed the limit on decisions can never end.

    A stuck position may just be far from the end. So this finds the first stuck position by bisection, and tries it
    again with a far longer horizon. That ends a game that was only drifting away, and never one that was trapped.
    """
    far_more = min(limits.DECISIONS, 20 * horizon)
    if _ends(game, Style(), limits.DECISIONS, {}) or can_end(game, horizon):
        return False
    links = steps_of(game.past)

    def at(place: int) -> Game:
        return Game(game.rules, game.start, game.rules.replayer.state_at(links[place]), links[place])

    def is_stuck(place: int) -> bool:
        return not can_end(at(place), horizon)

    fine, stuck = -1, 0
    while stuck < len(links) - 1 and not is_stuck(stuck):
        fine, stuck = stuck, min(2 * stuck + 1, len(links) - 1)
    return not can_end(at(bisect_left(range(stuck), True, fine + 1, key=is_stuck)), far_more)


def can_end(game: Game, decisions: int) -> bool:
    """Whether any of several styles of play ends the game within this many decisions."""
    offered: dict[str, None] = {}
    if _ends(game, Style(), decisions, offered):
        return True
    styles = [Style("favour", name) for name in list(offered)[:_MOST_ACTIONS]] + [Style("first"), Style("last")]
    styles += [Style("strategy", name) for name in game.rules.compiled.strategies]
    styles += [Style("by action", luck=luck) for luck in ("high", "low")]
    return any(_ends(game, style, decisions, {}) for style in styles[0 if offered else -2 :])


def _ends(game: Game, style: Style, decisions: int, offered: dict[str, None]) -> bool:
    """Whether one style ends the game. It adds to `offered` the actions that it had to choose among."""
    game, random, cycles = game.clone(), Random(0), CycleDetector()
    state, bot, oracle = game.state, bot_for(game, style), BiasedOracle(style.luck, random, ())
    state.checking, state.oracle = False, None if style.luck == "fair" else oracle
    with suppress(RuleError):  # a rule error ends the game too, and another check reports it
        for step in range(decisions):
            if state.frame is None:
                return True
            if step < 200 and len(state.moves) > 1:
                offered.update(dict.fromkeys(move.live.routine.name for move in state.moves))
            if style != Style() and cycles.repeats(state):
                return False
            oracle.met.clear()
            advance(state, state.moves[bot(game, random)])
        return state.frame is None
    return True


def stall(game: Game) -> Fault:
    hint = "Neither random play, nor a strategy, nor sticking to one action ends it from here."
    return diagnosed("free", STALL, Diagnostic(asked_at(game.state), "the game can no longer end", hint))


def unfinished(game: Game, decisions: int) -> Fault:
    message = f"this game was given up after {decisions:,} decisions, though it may yet end"
    return diagnosed("unfinished", "unfinished", Diagnostic(asked_at(game.state), message, severity="warning"))
