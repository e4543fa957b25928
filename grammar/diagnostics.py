"""Errors and warnings as data: what is wrong, where, and what to do about it."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Literal

from attrs import frozen

from .source import Span

UNSAFE_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_EXCERPT_REACH = 160
_FOREIGN_CONSTANTS = {"True": "true", "False": "false", "None": "none", "null": "none", "nil": "none"}


@frozen
class Diagnostic:
    span: Span
    message: str
    hint: str = ""
    severity: Literal["error", "warning"] = "error"
    related: tuple[tuple[Span, str], ...] = ()
    """Other places that are involved, such as the first of two declarations, each with a short label."""
    cosmetic: bool = False
    """Whether it is a warning about tidiness alone, which cannot affect a deck or a result."""

    def __str__(self) -> str:
        label = "warning: " if self.severity == "warning" else ""
        lines = [f"{self.span}: {label}{self.message}", *excerpt(self.span)]
        for span, note in self.related:
            lines += [f"  {note}: {span}", *excerpt(span)]
        return harmless("\n".join([*lines, self.hint] if self.hint else lines))


class RulebookError(Exception):
    """The rules cannot be loaded. `diagnostics` holds every mistake that was found."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


def excerpt(span: Span) -> list[str]:
    """The line of a span, with the span marked under it."""
    line = span.line_text
    if not line.strip():
        return []
    end = span.end_column if span.end_line == span.line else len(line) + 1
    start = span.column - 1
    left, right = max(0, start - _EXCERPT_REACH), start + _EXCERPT_REACH
    before = ("…" if left else "") + line[left:start]
    shown = before + line[start:right] + ("…" if line[right:] else "")
    indent = text_width(_printable(before)) + max(0, start - len(line))
    marks = " " * indent + "^" * max(1, text_width(_printable(line[start : min(end - 1, right)])))
    return [f"{span.line:5} | {_printable(shown.rstrip())}", f"{'':5} | {marks}"]


def harmless(text: str) -> str:
    """The text with U+FFFD in place of each control character, so that it is safe to print in a terminal."""
    return UNSAFE_CHARACTER.sub("\ufffd", text)


def character_name(character: str) -> str:
    return f"U+{ord(character):04X} {unicodedata.name(character, '').lower()}".strip()


def _printable(text: str) -> str:
    return harmless(text).replace("\t", "  ")


def text_width(text: str) -> int:
    """How many columns of a terminal the text fills."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len  # its tables take time to load, and most text needs none of them

    return cell_len(text)


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A hint that names the closest of the known words, or nothing if none is close."""
    if word in _FOREIGN_CONSTANTS:  # the parser takes these for names, so they fail only when they are looked up
        return f"Did you mean '{_FOREIGN_CONSTANTS[word]}'?"
    by_folded = {name.casefold(): name for name in sorted(known)}
    close = get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.65)
    return f"Did you mean '{by_folded[close[0]]}'?" if close else ""
