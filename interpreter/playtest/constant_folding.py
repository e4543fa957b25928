"""Evaluates the expressions of a rulebook that depend only on its options."""

from contextlib import suppress

from .. import ir
from ..game.rules import Rules
from ..runtime.errors import RuleError
from ..runtime.loop import attempt
from ..runtime.model import Value

_FIXED = (ir.Literal, ir.ReadOption, ir.Text, ir.MakeList, ir.Not, ir.Negate, ir.Binary, ir.Conditional)


def constant(rules: Rules, players: int, expression: ir.Expression) -> Value:
    """The expression's value in every game by these rules, or `None` if it may depend on play."""
    if all(isinstance(part, _FIXED) for part in ir.walk(expression)) and (code := rules.engine.fragment(expression)):
        with suppress(RuleError):
            return attempt(rules.initial_state(players), code, ())
    return None
