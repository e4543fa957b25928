"""What the name under the cursor stands for, and how to describe it."""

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
from ...loading.names import keyword
from ...runtime.built_ins import BuiltIn
from .analysis import Analysis

_UNNOTED = re.compile(rf"\s*({'|'.join(syntax().first_words['patch'] - {'former'})}|set|die|symbols)\b")
"""Lines whose names the checker does not note: a patch is gone from the tree by then, and a face is only data."""


def meaning_at(analysis: Analysis, path: Path, text: str, line: int, column: int) -> Referent | None:
    """`text` is that line's."""
    checked = analysis.checked
    if checked is None:
        return None
    for span, referent in checked.references:
        if _holds(span, line, column) and analysis.path_of(span) == path:
            return referent
    word = word_at(text, column)
    if word is None or not (start := _UNNOTED.match(text)) or word.start() < start.end():
        return None
    owner = re.search(r"(\w+)\.$", text[: word.start()])
    return _symbol_named(checked.program, word[0], owner[1] if owner else "")


def _holds(span: Span, line: int, column: int) -> bool:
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


def declared_at(referent: Referent) -> Span | None:
    """Nothing for what is built in."""
    return None if isinstance(referent, BuiltIn) or referent.span is NOWHERE else referent.span


def signature(referent: Referent) -> str:
    """One line: what sort of thing it is, its name, what it takes and its type."""
    match referent:
        case BuiltIn():
            return referent.usage
        case ir.Kind() | ir.Enum() | ir.Rule() if referent.node is not None:
            return referent.node.span.text
        case ir.Action():
            phases = ", ".join(phase.name for phase in referent.phases)
            return f"action {referent.name}{_parameters(referent)} during {phases}"
        case ir.Phase():
            return f"phase {referent.name}{_parameters(referent)}"
        case ir.Ability():
            return f"ability {referent.name}{_parameters(referent)} of {referent.kind}"
        case ir.Value():
            owner = f"{referent.kind}." if isinstance(referent, ir.Member) and referent.kind else ""
            takes = _parameters(referent) if isinstance(referent, ir.Define) else ""
            return f"{_keyword(referent)} {owner}{referent.name}{takes}{_annotation(referent)}".lstrip()
    return f"{_keyword(referent)} {referent.name}".lstrip()


def _keyword(symbol: ir.Symbol) -> str:
    """The keyword that declares a symbol, or "" if it has no line of its own."""
    match symbol:
        case ir.Option() | ir.Field() | ir.Zone() | ir.Define() | ir.Term():
            return keyword(symbol.node)
        case ir.Invariant() | ir.Scenario() | ir.Possible() | ir.Metric() | ir.Strategy() | ir.Board():
            return keyword(symbol.node)
        case ir.Constant(type=ir.DIE):
            return "die"
        case ir.EventValue() if symbol in symbol.owner.tracks:
            return "track"
    return ""


def _parameters(owner: ir.Event | ir.Ability | ir.Define) -> str:
    return f"({', '.join(each.name + _annotation(each) for each in owner.parameters)})" if owner.parameters else ""


def _annotation(value: ir.Value) -> str:
    found = (value.root if isinstance(value, ir.Member) else value).type
    return "" if found is ir.UNKNOWN else f": {found}"
