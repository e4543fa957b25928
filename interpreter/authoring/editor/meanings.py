"""What the name under the cursor stands for, and how to describe it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from ....grammar import nodes
from ....grammar.reading.scanner import WORD
from ....grammar.source import NOWHERE, Span
from ....grammar.syntax import syntax
from ...checker import definitions
from ...checker.calls import BUILT_IN
from ...checker.definitions import Ability, Action, BuiltIn, Define, Event, Member, Program, Rule, Value
from ...checker.types import Enum, Kind
from ...loading.errors import FileUnavailable
from ...loading.library import find_bundled
from ...loading.names import keyword
from .analysis import Analysis

Meaning = definitions.Definition | Kind | Enum

_UNNOTED = re.compile(rf"\s*({'|'.join(syntax().first_words['patch'] - {'former'})}|set|die|symbols)\b")
"""Lines whose names the checker does not note: a patch is gone from the tree by then, and a face is only data."""


def meaning_at(analysis: Analysis, path: Path, text: str, line: int, column: int) -> Meaning | None:
    """`text` is that line's."""
    program = analysis.program
    if program is None:
        return None
    for node, meaning in program.meaning.entries.values():
        if isinstance(node, nodes.Name) and _holds(node.span, line, column) and analysis.path_of(node.span) == path:
            return meaning if isinstance(meaning, Meaning) else None
    word = word_at(text, column)
    if word is None or not (start := _UNNOTED.match(text)) or word.start() < start.end():
        return None
    owner = re.search(r"(\w+)\.$", text[: word.start()])
    return next(_called(program, word[0], owner and owner[1]), None)


def _holds(span: Span, line: int, column: int) -> bool:
    return span.line == line and span.column <= column <= span.end_column


def _called(program: Program, name: str, owner: str | None) -> Iterator[Meaning]:
    kind = program.types.get(owner or "")
    tables: list[dict[str, Any]] = [program.values, program.functions, program.events, program.types]
    tables += [program.rules, program.abilities, *program.checks.values()]
    if isinstance(kind, Kind):
        tables = [kind.members, kind.functions]
    return (table[name] for table in tables if name in table)


def word_at(text: str, column: int) -> re.Match[str] | None:
    return next((word for word in WORD.finditer(text) if word.start() < column <= word.end() + 1), None)


def form_at(text: str, column: int) -> str | None:
    """How a line is written, if the cursor is on its keyword."""
    word = word_at(text, column)
    return syntax().usage.get(word[0]) if word and not text[: word.start()].strip() else None


def file_at(path: Path, text: str, column: int) -> Path | None:
    """The include, spreadsheet or base that is named under the cursor."""
    quoted = re.finditer(r'(?:include|from|of) +["\u201c]([^"\u201d]+)', text)
    written = next((found[1] for found in quoted if found.start(1) <= column <= found.end(1) + 1), None)
    with suppress(FileUnavailable, OSError, ValueError):
        if written is not None:
            return (path.parent / written).resolve() if (path.parent / written).is_file() else find_bundled(written)
    return None


def declared_at(meaning: Meaning) -> Span | None:
    node = meaning.node
    if isinstance(node, nodes.Enum | nodes.Symbols):
        node = next((name for name in nodes.children(node) if getattr(name, "text", "") == meaning.name), node)
    place = getattr(node, "name", None) or node
    return place.span if isinstance(place, nodes.Node) and place.span is not NOWHERE else None


def description(meaning: Meaning) -> str:
    return str(getattr(meaning.node, "description", ""))


def signature(meaning: Meaning) -> str:
    """One line: what sort of thing it is, its name, what it takes and its type."""
    match meaning:
        case Kind() | Enum() | Rule() if meaning.node is not None:
            return str(meaning.node.span.text)
        case BuiltIn(type=None) if meaning.name in BUILT_IN:
            return f"{meaning.name}({BUILT_IN[meaning.name][0]})"
        case Action():
            return f"action {meaning.name}{_parameters(meaning)} during {', '.join(p.name for p in meaning.phases)}"
        case Event():
            return f"phase {meaning.name}{_parameters(meaning)}"
        case Ability():
            return f"ability {meaning.name}{_parameters(meaning)} of {meaning.kind}"
        case Value():
            owner = f"{meaning.kind}." if isinstance(meaning, Member) and meaning.kind else ""
            takes = _parameters(meaning) if isinstance(meaning, Define) else ""
            return f"{_sort(meaning)}{owner}{meaning.name}{takes}{_typed(meaning)}"
    return f"{_sort(meaning)}{meaning.name}"


def _sort(meaning: Meaning) -> str:
    node = meaning.node
    is_own = isinstance(node, nodes.Declaration) and not isinstance(node, nodes.Enum | nodes.Symbols)
    return f"{keyword(node)} " if is_own and node else ""


def _parameters(meaning: Event | Ability | Define) -> str:
    return f"({', '.join(each.name + _typed(each) for each in meaning.parameters)})" if meaning.parameters else ""


def _typed(value: Value) -> str:
    found = (value.root if isinstance(value, Member) else value).type
    return "" if found is None else f": {found}"
