"""Finds the parameter through which an event is about a thing, for `when event` and a rule `with self`."""

from ...grammar import nodes
from .. import ir
from .context import Context, a


def role_of(context: Context, rule: ir.Rule, node: nodes.Rule, event: ir.Event) -> ir.EventValue | None:
    kind = rule.kind
    if kind is None:
        hint = f"Indent it under a card, a kind or an ability, or write 'rule: {node.timing} {event.name}'."
        context.error(node, "this rule is about a thing, but it belongs to none", hint)
        return None
    types = {value.name: (value, context.type_of(value)) for value in event.parameters}
    fitting = {name: value for name, (value, found) in types.items() if _may_hold(found, kind)}
    if any(found is ir.UNKNOWN for _, found in types.values()):
        return None
    if node.role is not None and node.role.text in fitting:
        context.refer(node.role, fitting[node.role.text])
        return fitting[node.role.text]
    if node.role is not None:
        hint = f"It can be: {', '.join(fitting)}." if fitting else ""
        context.unknown(node.role, f"'{event.name}' has no '{node.role.text}' that could be {a(kind)}", fitting, hint)
    elif len(fitting) == 1:
        return next(iter(fitting.values()))
    elif fitting:
        message = f"this {kind} could be the {' or the '.join(map(repr, fitting))} of '{event.name}'"
        context.error(node.event, message, f"Say which: '{node.event.text} with self as {next(iter(fitting))}'.")
    else:
        hint = (
            f"Give '{event.name}' {a(kind)} as a parameter, or as a 'choose' if it is an action. To act on every "
            f"'{event.name}' while this is in play, write 'rule: {node.timing} {node.event.text}'."
        )
        context.error(node.event, f"'{event.name}' is never about {a(kind)}", hint)
    return None


def _may_hold(found: ir.Type, kind: ir.Kind) -> bool:
    held = found.item if isinstance(found, ir.ListOf) else found
    return isinstance(held, ir.Kind) and held.overlaps(kind)
