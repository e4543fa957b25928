"""Mistakes as data: what is wrong, where, and what to do about it."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Literal

from attrs import frozen

from .source import Span


@frozen
class Diagnostic:
    span: Span
    message: str
    hint: str = ""
    severity: Literal["error", "warning"] = "error"
    related: tuple[tuple[Span, str], ...] = ()
    """Other places that take part, such as the first of two declarations, each with a few words."""

    def __str__(self) -> str:
        label = "warning: " if self.severity == "warning" else ""
        lines = [f"{self.span}: {label}{self.message}", *excerpt(self.span)]
        for span, note in self.related:
            lines += [f"  {note}: {span}", *excerpt(span)]
        return "\n".join([*lines, self.hint] if self.hint else lines)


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
    marks = " " * (span.column - 1) + "^" * max(1, end - span.column)
    return [f"{span.line:5} | {line}", f"{'':5} | {marks}"]


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A hint that names the closest of the known words, or nothing if none is close."""
    by_folded = {name.casefold(): name for name in sorted(known)}
    close = get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.65)
    return f"Did you mean '{by_folded[close[0]]}'?" if close else ""
