"""Checks what someone types during a game. It sees the values of the running events, and leaves the program alone."""

from collections.abc import Sequence

from ...grammar import nodes
from ...grammar.diagnostics import Diagnostic, RulebookError
from .. import ir
from .analysis import components
from .context import Context
from .expressions import check
from .kind_checks import KindChecks
from .lookup import declare_built_ins
from .scope import Scope
from .secrecy import hide_stored_chances
from .statements import check_block


def check_expression(
    program: ir.Program, node: nodes.Expression, running: Sequence[ir.Event], given: Sequence[ir.Local] = ()
) -> ir.Expression:
    """`running` is outermost first, and `given` are further names. Raises `RulebookError` if there is a mistake."""
    scope = _scope(program, running)
    scope.names.update({local.name: local for local in given})
    value = check(scope, node)
    _raise_errors(scope.context)
    return KindChecks(scope.context, scope.unit).expression(value)


def check_statements(program: ir.Program, block: nodes.Block, running: Sequence[ir.Event]) -> ir.Block:
    """`running` is outermost first. Raises `RulebookError` if there is a mistake."""
    scope = _scope(program, running)
    checked = check_block(scope, block)
    _raise_errors(scope.context)
    for event in (unit for group in components([scope.unit]) for unit in group):
        # An event that the rules never run inside itself has only one set of slots.
        if isinstance(event, ir.Event) and event in running and not event.saves_values:
            message = f"this would run '{event.name}' inside itself, which these rules never do"
            raise RulebookError([Diagnostic(block[0].span, message)])
    hide_stored_chances(program, checked)
    return KindChecks(scope.context, scope.unit).nodes(checked)


def _scope(program: ir.Program, running: Sequence[ir.Event]) -> Scope:
    context = Context(program, read_only=True)
    declare_built_ins(context)
    for event in program.events.values():
        if isinstance(event, ir.Action) and event.kind and event.node.name:
            context.owned_actions.setdefault(event.node.name.text, []).append(event)
    scope = Scope.of(context, ir.Unit(""), "play")
    scope.event = next((event for event in reversed(running) if isinstance(event, ir.Phase)), None)
    scope.names.update({value.name: value for event in running for value in event.values})
    return scope


def _raise_errors(context: Context) -> None:
    if context.has_errors:
        raise RulebookError(found for found in context.diagnostics if found.severity == "error")
