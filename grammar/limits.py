"""Limits on a rulebook's text, which keep a damaged or hostile file from exhausting the parser."""

import re

from .diagnostics import UNSAFE_CHARACTER, Diagnostic, RulebookError, character_name
from .source import Span

MAX_BLOCK_DEPTH = 50
MAX_EXPRESSION_DEPTH = 200
NUMBER_BITS = 64
MAX_NUMBER = 2 ** (NUMBER_BITS - 1) - 1
MAX_SYNTAX_ERRORS = 200


def find_control_character(text: str) -> re.Match[str] | None:
    """The first control or direction-override character. Tabs and line feeds are allowed."""
    return UNSAFE_CHARACTER.search(text)


def refuse_control_characters(text: str, span: Span) -> None:
    """Raise a `RulebookError` at `span` if the text holds a control or direction-override character."""
    if found := find_control_character(text):
        message = f"control and direction-override characters are not allowed, and here is {character_name(found[0])}"
        raise RulebookError([Diagnostic(span, message, "Delete it. Your editor may not show it.")])


def too_deep(span: Span) -> RulebookError:
    message = f"this expression is nested deeper than the limit of {MAX_EXPRESSION_DEPTH}"
    return RulebookError([Diagnostic(span, message, "Name some of its parts with 'let' or 'define'.")])
