"""Tokens, lines of tokens, and helpers for their spans and errors."""

import re
import unicodedata

from attrs import Factory, define

from ..diagnostics import Diagnostic, RulebookError
from ..source import Span

CLOSERS = {"(": ")", "[": "]", "{": "}"}
ODD_SPACES = r"\u00a0\u2000-\u200a\u202f\u205f\u3000"
_ODD_SPACE = re.compile(f"[{ODD_SPACES}]")

_PIECE = re.compile(r".{1,500}[^ ]{0,100}", re.DOTALL)


@define(eq=False)
class Token:
    kind: str
    """NAME for any word, NUMBER, SIGN, OPEN_QUOTE, CLOSE_QUOTE, or CHARACTERS for a stretch of a text."""
    text: str
    """Empty for CHARACTERS, whose content is in `characters`, so that a quoted "(" is never taken for a bracket."""
    span: Span
    characters: str = ""
    type: str = ""
    """The name of its terminal in the grammar, which Lark reads. It is set as the line is parsed."""


@define(eq=False)
class SourceLine:
    """A line, with its continuation lines and the block indented under it. A table's row has no tokens."""

    indent: str
    span: Span
    tokens: list[Token]
    mistake: Diagnostic | None = None
    block: list["SourceLine"] = Factory(list)

    @property
    def keyword(self) -> str:
        return self.tokens[0].text if self.tokens else ""

    @property
    def is_row(self) -> bool:
        return not self.tokens and self.span.line_text.startswith("|", self.span.column - 1)


def mistake(span: Span, message: str, hint: str = "") -> RulebookError:
    return RulebookError([Diagnostic(span, message, hint)])


def between(first: Span, last: Span) -> Span:
    return Span(first.source, first.line, first.column, last.end_line, last.end_column)


def with_plain_spaces(text: str) -> str:
    """Non-breaking and other typographic spaces as ordinary ones; every column stays where it was."""
    return text if text.isascii() else _ODD_SPACE.sub(" ", text)


def composed(text: str) -> str:
    """The text in NFC. That takes quadratic time on a long run of combining marks, so it is done in pieces."""
    if text.isascii():
        return text
    return "".join(unicodedata.normalize("NFC", piece) for piece in _PIECE.findall(text))
