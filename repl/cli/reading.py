"""Rules to be read rather than played."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve

from ...grammar import nodes
from ...grammar.diagnostics import Diagnostic, RulebookError
from ...grammar.source import Source, Span
from ...interpreter.game.engine import Engine
from ...interpreter.game.rules import from_rulebook
from ...interpreter.loading import Rulebook, load_rulebook
from .arguments import parse_settings

_COMMAND_LINE = Span(Source("--set", ""), 1, 1, 1, 1)


def read_rulebook(name: str, variants: Sequence[str] | None, settings: Sequence[str] | None) -> Rulebook:
    """The merged tree, with `--set` as its options' values.

    A wrong name or type does not stop it, as reading the rules is how one finds the right one. A lost line does.
    """
    rulebook = load_rulebook(name, variants or ())
    if errors := [found for found in rulebook.diagnostics if found.severity == "error"]:
        raise RulebookError(errors)
    if not settings:
        return rulebook
    rules = from_rulebook(rulebook, parse_settings(settings))
    declarations = (
        evolve(node, default=_written(rules.options[node.name.text], rules.compiled.options[node.name.text].sort))
        if isinstance(node, nodes.Option) and node.name.text in rules.pinned
        else node
        for node in rulebook.declarations
    )
    return evolve(rulebook, declarations=tuple(declarations))


def warnings_of(rulebook: Rulebook) -> tuple[Diagnostic, ...]:
    """Those that can be found, even in rules that do not check."""
    try:
        return Engine(rulebook).warnings
    except RulebookError as error:
        return tuple(found for found in error.diagnostics if found.severity == "warning")


def _written(value: Any, sort: str) -> nodes.Expression:
    return evolve(literal(value, sort), span=_COMMAND_LINE)


def literal(value: Any, sort: str) -> nodes.Expression:
    """An option's value as a rulebook would write it."""
    match value:
        case None:
            return nodes.Nothing()
        case bool():
            return nodes.Flag(value)
        case int():
            return nodes.Number(value) if value >= 0 else nodes.Unary("-", nodes.Number(-value))
        case str():
            return nodes.Name(value) if sort == "enum" else nodes.Text((value,) if value else ())
    return nodes.ListOf(tuple(literal(item, "row") for item in value))
