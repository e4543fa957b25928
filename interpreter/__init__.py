"""Loads a rulebook and plays it."""

from ..grammar.diagnostics import Diagnostic, RulebookError
from .choices import Choice
from .errors import IllegalChoice, SaveError, SecretError, SetupError
from .game import Game, Outcome
from .rules import Rules, load, load_text
from .runtime.errors import Breach, RuleError
from .saves import SaveWarning, resume

__all__ = [
    "Breach",
    "Choice",
    "Diagnostic",
    "Game",
    "IllegalChoice",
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
