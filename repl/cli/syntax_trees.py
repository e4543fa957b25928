"""Loads rules for `bones show` and `bones diff`, which print them and never play them."""

from collections.abc import Sequence

from attrs import evolve

from ...grammar import nodes
from ...grammar.diagnostics import Diagnostic, RulebookError
from ...grammar.source import Source, Span
from ...interpreter.game.engine import analyse
from ...interpreter.game.rules import from_rulebook
from ...interpreter.game.settings import names_a_number
from ...interpreter.game.variant_lines import option_literal, variant_lines
from ...interpreter.loading import Rulebook, load_rulebook, with_lines
from .arguments import parse_settings

_COMMAND_LINE = Span(Source("--set", ""), 1, 1, 1, 1)


def read_rulebook(name: str, variants: Sequence[str] | None = None) -> Rulebook:
    """The syntax tree with its variants applied.

    An unknown name or a wrong type is allowed, since an author may be reading the rules to fix it. A line that could
    not be parsed or applied is an error, since it would be missing from the output.
    """
    rulebook = load_rulebook(name, variants or ())
    if errors := [found for found in rulebook.diagnostics if found.severity == "error"]:
        raise RulebookError(errors)
    return rulebook


def warnings_of(rulebook: Rulebook) -> list[Diagnostic]:
    """The rulebook's warnings, even if it has errors too."""
    checked, _ = analyse(rulebook)
    return [found for found in checked.diagnostics if found.severity == "warning"]


def apply_settings(rulebook: Rulebook, settings: Sequence[str] | None) -> tuple[Rulebook, Sequence[Diagnostic]]:
    """The rulebook with the values of `--set` written into it, and the warnings from checking it."""
    if not settings:
        return rulebook, warnings_of(rulebook)
    rules = from_rulebook(rulebook, parse_settings(settings))
    defaults = {
        name: evolve(option_literal(rules.options[name], rules.compiled.options[name].sort), span=_COMMAND_LINE)
        for name in rules.pinned & rules.compiled.options.keys()
    }
    declarations = (
        evolve(node, default=defaults.get(node.name.text, node.default)) if isinstance(node, nodes.Option) else node
        for node in rulebook.declarations
    )
    rulebook = evolve(rulebook, declarations=tuple(declarations))
    if lines := variant_lines(rules, filter(names_a_number, rules.options)):
        rulebook = with_lines(rulebook, Source("--set", "\n".join(lines)))
    return rulebook, rules.warnings
