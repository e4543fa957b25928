"""Loads a rulebook and plays it."""

from ..grammar.diagnostics import Diagnostic, RulebookError
from .game.choices import Choice
from .game.errors import IllegalChoice, SaveError, SecretError, SetupError
from .game.game import Game, Outcome
from .game.operands import Operand
from .game.resuming import SaveWarning, resume
from .game.rules import Rules, load, load_text
from .runtime.errors import Breach, RuleError

__all__ = [
    "Breach",
    "Choice",
    "Diagnostic",
    "Game",
    "IllegalChoice",
    "Operand",
    "Outcome",
    "RuleError",
    "RulebookError",
    "Rules",
    "SaveError",
    "SaveWarning",
    "SecretError",
    "SetupError",
    "load",
    "load_text",
    "resume",
]


def _explain_refusal(game: Game, label: str) -> str:
    """`Game.choose` gives the reason that the prompt would. Most programs never need it, so it is imported late."""
    from .session.sight import Sight
    from .session.why_not import refusal

    return refusal(Sight(game.rules.engine, game.state, game.seat), game, label, exactly=True)


Game.explain_refusal = _explain_refusal
