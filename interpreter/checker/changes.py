"""`let`, `set`, `add` and `subtract`."""

from ...grammar import nodes
from .. import ir
from .context import a
from .expressions import check
from .facts import unnarrowed
from .fitting import conform, store
from .narrowing import name_fact, name_sought, path_of
from .resolving import resolve_type
from .scope import Scope


def check_let(scope: Scope, node: nodes.Let) -> ir.Let:
    value = check(scope, node.value)
    if node.type is None:
        local = scope.bind_variable(node.name, value.type)
    else:
        local = scope.bind(node.name, resolve_type(scope.context, node.type), changes=True)
    if name := name_sought(value):
        scope.facts.update(name_fact(scope, (local,), name))
    if local.type != value.type and (node.type or isinstance(value.type, ir.ZoneOf)):
        value = store(scope, value, local)
    return ir.Let(node.span, local, value)


def check_change(scope: Scope, node: nodes.Change) -> ir.AnyChange | None:
    value = check(scope, node.value)
    place = unnarrowed(check(scope, node.target))
    if place.type is ir.UNKNOWN:
        return None
    if not isinstance(place, ir.Place) or not (target := symbol_at(place)).changes:
        _report_fixed(scope, node, place)
        return None
    change = _change(scope, node, place, target, value)
    if change is not None:
        scope.record(change)
    if scope.facts and (path := path_of(scope, node.target)):
        scope.forget(path)
    return change


def symbol_at(place: ir.Place) -> ir.Value:
    if isinstance(place, ir.ReadLocal):
        return place.local
    return place.field if isinstance(place, ir.ReadField) else place.value


def _change(
    scope: Scope, node: nodes.Change, place: ir.Place, target: ir.Value, value: ir.Expression
) -> ir.AnyChange | None:
    wanted, adds = scope.context.type_of(target), node.verb == "add"
    if node.verb == "set":
        return ir.Set(node.span, place, store(scope, value, target))
    if isinstance(wanted, ir.ListOf):
        is_item = not isinstance(value.type, ir.ListOf | ir.ZoneOf) or (
            isinstance(wanted.item, ir.ListOf | ir.ZoneOf) and ir.fits(value.type, wanted.item)
        )
        value = store(scope, value, target, as_item=is_item)
        if is_item:
            return ir.Append(node.span, place, value) if adds else ir.Remove(node.span, place, value)
    elif wanted is ir.NUMBER or (adds and wanted in (ir.TEXT, ir.ROLL)):
        value = conform(scope, value, wanted, f"'{node.verb}'")
    else:
        hint = "Things go to a zone with 'move'." if isinstance(wanted, ir.ZoneOf) else "Use 'set'."
        scope.context.error(place, f"'{node.verb}' needs a number or a list, but this is {a(wanted)}", hint)
        return None
    return ir.Add(node.span, place, value) if adds else ir.Subtract(node.span, place, value)


def _report_fixed(scope: Scope, node: nodes.Change, place: ir.Expression) -> None:
    why, hint = "cannot be changed", "Only tracks, parameters and names made by 'let' can."
    match place:
        case ir.ReadField():
            why, hint = "is printed, so it cannot be changed", "Declare it with 'track' in place of 'has'."
        case ir.CallDefine() if not isinstance(node.target, nodes.Call):
            why, hint = "is a define, so it cannot be changed", "Change what it gives with a 'modify' rule."
        case ir.ReadOption():
            why, hint = "is an option, so it cannot be changed in play", "Copy it to a 'track'."
        case ir.ReadZone():
            why, hint = "is a zone, so it cannot be changed like this", "Write 'move <thing> to <zone>'."
    scope.context.error(place, f"'{place.span.text}' {why}", hint)
