"""Finds the strategy, metric or `possible` line behind a rule error, which playing the game by hand would not meet."""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import NamedTuple

from ....grammar import nodes
from ....grammar.printing.expressions import print_expression
from ...game.game import Game
from ...runtime.bulk.bots import scores, seeing_scores
from ...runtime.errors import RuleError
from ...runtime.loop import attempt
from ...runtime.model import State, Strategy, Value
from ...runtime.secrets import Unseen
from ..bots.arguments import bot_name, example_strategies
from ..bots.players import score_choices
from .faults import Fault, of_error
from .reproduce import ARGUMENTS_TRIED


class Culprit(NamedTuple):
    next_step: str
    """What it is, and what to type at the prompt to see the error."""
    bot: str | None = None


def culprit_of(fault: Fault, game: Game) -> Culprit | None:
    """What meets this rule error when it reads the game's present position."""

    def fails(read: Callable[[], object]) -> bool:
        try:
            read()
        except RuleError as error:
            return of_error(error) == fault
        return False

    state, compiled = game.clone().state, game.rules.compiled
    code: Callable[[State], Value]
    for node in game.rules.rulebook.declarations:
        if isinstance(node, nodes.Possible):
            sort, code, written = "possible", compiled.possibles[node.name.text].holds, node.condition
        elif isinstance(node, nodes.Metric) and game.over:
            sort, code, written = "metric", compiled.metrics[node.name.text].read, node.value
        else:
            continue
        if fails(partial(attempt, state, code)):
            step = f"To see it, open the game with --author too, and type: eval {print_expression(written)}"
            return Culprit(f"The {sort} '{node.name.text}' meets this error.\n{step}")
    for strategy in example_strategies(game.rules, ARGUMENTS_TRIED) if len(state.moves) > 1 else ():
        is_hidden = _reads_secrets(game, strategy)
        if fails(partial(seeing_scores, state, strategy)) or (
            is_hidden and fails(partial(score_choices, game, strategy, Random(0)))
        ):
            bot = bot_name(game.rules.engine.program, strategy)
            step = f"The bot {bot} meets this error, as Player {state.seat + 1}. To see it, type: hint {bot}"
            doubt = "\nThe bot reads something hidden, which `hint` deals afresh, so the error may not come there."
            return Culprit(step + doubt * is_hidden, bot)
    return None


def _reads_secrets(game: Game, strategy: Strategy) -> bool:
    state = game.clone().state
    state.viewer = state.seat
    try:
        attempt(state, scores, strategy, True)
    except (Unseen, RuleError) as stop:
        return isinstance(stop, Unseen)
    return False
