"""Finds what is under the cursor: a name, a keyword or the name of a file. `text` is always the cursor's line."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ....grammar.reading.scanner import WORD
from ....grammar.source import NOWHERE, Span
from ....grammar.syntax import syntax
from ... import ir
from ...checker import Referent
from ...loading.errors import FileUnavailable
from ...loading.library import find_bundled
from ...runtime.built_ins import BuiltIn
from .analysis import Analysis

PATCH_KEYWORDS = "|".join(sorted(syntax().first_words["patch"] - {"former"}))
"""A pattern for the keywords that are followed by a declaration to change, such as `replace`."""

_WITHOUT_REFERENCES = re.compile(rf"\s*({PATCH_KEYWORDS}|set|die|symbols)\b")
"""Lines in which the checker records no references. Patches are applied before it runs, and dice are plain data."""


def referent_at(analysis: Analysis, path: Path, text: str, line: int, column: int) -> Referent | None:
    """What the name under the cursor refers to."""
    checked = analysis.checked
    if checked is None:
        return None
    # A recursive define is checked more than once, and only the last try has its locals' final types.
    for span, referent in reversed(checked.references):
        if _contains(span, line, column) and analysis.path_of(span) == path:
            return referent
    word = word_at(text, column)
    if word is None or not (start := _WITHOUT_REFERENCES.match(text)) or word.start() < start.end():
        return None
    owner = re.search(r"(\w+)\.$", text[: word.start()])
    return _symbol_named(checked.program, word[0], owner[1] if owner else "")


def _contains(span: Span, line: int, column: int) -> bool:
    return span.line == line and span.column <= column <= span.end_column


def _symbol_named(program: ir.Program, name: str, owner: str) -> ir.Symbol | None:
    """Looks in every namespace, or only among the owner's members if that is a kind."""
    if isinstance(kind := program.types.get(owner), ir.Kind):
        return kind.members.get(name) or kind.functions.get(name)
    tables: list[Mapping[str, ir.Symbol]] = [program.values, program.functions, program.events, program.types]
    tables += [program.rules, program.abilities, program.invariants, program.scenarios, program.possibles]
    tables += [program.metrics, program.strategies, program.boards]
    return next((table[name] for table in tables if name in table), None)


def word_at(text: str, column: int) -> re.Match[str] | None:
    return next((word for word in WORD.finditer(text) if word.start() < column <= word.end() + 1), None)


def usage_at(text: str, column: int) -> str | None:
    """The usage of the line's keyword, such as `shuffle zone`, if the cursor is on it."""
    word = word_at(text, column)
    return syntax().usage.get(word[0]) if word and not text[: word.start()].strip() else None


def file_at(path: Path, text: str, column: int) -> Path | None:
    """The included file, spreadsheet or base game that is named under the cursor."""
    quoted = re.finditer(r'(?:include|from|of) +["\u201c]([^"\u201d]+)', text)
    written = next((found[1] for found in quoted if found.start(1) <= column <= found.end(1) + 1), None)
    with suppress(FileUnavailable, OSError, ValueError):
        if written is not None:
            return (path.parent / written).resolve() if (path.parent / written).is_file() else find_bundled(written)
    return None


def declared_at(referent: Referent) -> Span | None:
    """Where its name is declared. None if it is built in."""
    return None if isinstance(referent, BuiltIn) or referent.span is NOWHERE else referent.span
