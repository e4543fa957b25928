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
