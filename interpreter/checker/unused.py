"""Warnings of what is declared and never used."""

from collections.abc import Iterator

from ...grammar import nodes
from ...grammar.diagnostics import Diagnostic
from .definitions import Action, Constant, Define, Definition, Field, Option, Zone
from .scope import Findings


def warn_of_unused(findings: Findings, base_files: frozenset[str]) -> None:
    """What a variant leaves idle in its game's files is not its author's to tidy."""
    for definition, why in _unused(findings):
        if definition.span.source.name not in base_files:
            message, hint = f"'{definition.name}' {why}", "Use it, or remove it."
            findings.program.diagnostics.append(Diagnostic(definition.span, message, hint, "warning", cosmetic=True))


def _unused(findings: Findings) -> Iterator[tuple[Definition, str]]:
    program, used = findings.program, findings.used
    members = [
        member for kind in program.thing.family() for member in [*kind.members.values(), *kind.functions.values()]
    ]
    for value in [*program.values.values(), *program.functions.values(), *members]:
        # A printed field may be there just to be read by people, and so may a zone's first contents.
        watched = isinstance(value, Option | Define) or (isinstance(value, Field) and value.changes)
        watched = watched or (isinstance(value, Zone) and not (value.cards and value.node.in_play))
        watched = watched or (isinstance(value, Constant) and isinstance(value.node, nodes.Die))
        if watched and value not in used and getattr(value, "overrides", None) is None:
            yield value, "is never used"
    for ability in program.abilities.values():
        if ability not in used:
            yield ability, "is never given to anything"
    checks = [check for table in program.checks.values() for check in table.values()]
    called = {callee for unit in [*program.events.values(), *program.rules.values(), *checks] for callee in unit.calls}
    for event in program.events.values():
        if event not in called and event.name != "main":
            why = "is never offered: none of its phases has an 'ask'" if isinstance(event, Action) else "is never run"
            yield event, why
