"""Warnings of what is declared and never used."""

from collections.abc import Iterator

from ...grammar.diagnostics import Diagnostic
from .. import ir
from .context import Context


def warn_of_unused(context: Context, base_files: frozenset[str]) -> None:
    """What a variant leaves idle in its game's files is not its author's to tidy."""
    for symbol, why in _unused(context):
        if symbol.span.source.name not in base_files:
            message, hint = f"'{symbol.name}' {why}", "Use it, or remove it."
            context.diagnostics.append(Diagnostic(symbol.span, message, hint, "warning", cosmetic=True))


def _unused(context: Context) -> Iterator[tuple[ir.Symbol, str]]:
    program = context.program
    for value in [*program.values.values(), *program.functions.values(), *program.members()]:
        if value not in context.used and _needs_a_use(value):
            yield value, "is never used"
    for ability in program.abilities.values():
        if ability not in context.used:
            yield ability, "is never given to anything"
    for strategy in program.strategies.values():
        yield from ((each, "is never used") for each in strategy.parameters if each not in context.used)
    callers = [*program.events.values(), *program.rules.values(), *program.scenarios.values()]
    called = {callee for unit in callers for callee in unit.calls}
    for event in program.events.values():
        if event not in called and event.name != "main":
            is_action = isinstance(event, ir.Action)
            yield event, "is never offered: none of its phases has an 'ask'" if is_action else "is never run"


def _needs_a_use(value: ir.Value) -> bool:
    """A printed field may be there just for people to read, and the cards of a deck in play have rules of their own."""
    match value:
        case ir.Field():
            return value.changes and value.overrides is None
        case ir.Define():
            return value.overrides is None
        case ir.Zone():
            return not (value.cards and value.node.in_play)
        case ir.Constant():
            return value.type is ir.DIE
    return isinstance(value, ir.Option)
