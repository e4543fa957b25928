"""The expressions of a rulebook that its options alone decide."""

from contextlib import suppress
from typing import Any

from ...grammar import nodes
from ...grammar.nodes.base import walk
from ..checker.definitions import Constant, Option
from ..game.rules import Rules
from ..runtime.errors import RuleError
from ..runtime.loop import attempt

_FIXED = (nodes.Number, nodes.Flag, nodes.Text, nodes.ListOf, nodes.Unary, nodes.Binary, nodes.Conditional)


def constant(rules: Rules, players: int, expression: nodes.Expression) -> Any:
    """Its value in every game by these rules, or `None` if it may depend on play."""
    meaning = rules.engine.program.meaning
    if all(isinstance(part, _FIXED) or isinstance(meaning.get(part), Option | Constant) for part in walk(expression)):
        with suppress(RuleError):
            return attempt(rules.initial_state(players), rules.engine.lowered.expression(expression, False))
    return None
