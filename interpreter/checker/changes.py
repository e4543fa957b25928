"""`let`, `set`, `add` and `subtract`."""

from typing import Literal

from attrs import evolve

from ...grammar import nodes
from .. import ir
from . import tables
from .context import a
from .expressions import check
from .facts import unnarrowed
from .fitting import conform, mismatch, store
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
    if isinstance(place.type, ir.TableOf) and node.verb != "set":
        node, value = evolve(node, verb="set"), _new_table(scope, node, tables.starting_value(place), value)
    while isinstance(place, ir.CallBuiltIn) and tables.is_look_up(place):
        # Changing one value sets the whole table to a copy that has the new value.
        table, key, _ = place.arguments
        value = tables.with_value(node.span, tables.starting_value(table), key, _new_entry(scope, node, place, value))
        assert isinstance(node.target, nodes.Lookup)
        node, place = evolve(node, verb="set", target=node.target.table), unnarrowed(table)
    if not isinstance(place, ir.Place) or not (target := symbol_at(place)).changes:
        _report_fixed(scope, node, place)
        return None
    change = _change(scope, node, place, target, value)
    if change is not None:
        scope.record(change)
    if scope.facts and (path := path_of(scope, node.target)):
        scope.forget(path)
    return change


def _new_table(scope: Scope, node: nodes.Change, table: ir.Expression, value: ir.Expression) -> ir.Expression:
    if isinstance(value.type, ir.TableOf | ir.ListOf):
        return tables.added(scope, node.span, table, "+" if node.verb == "add" else "-", value)
    if node.verb == "subtract":
        return tables.without_key(scope, node.span, table, value)
    hint = f"Write 'add {value.span.text} to {table.span.text}[key]'."
    return ir.Invalid(node.span, scope.context.error(table, "this does not say which key to add to", hint))


def _new_entry(scope: Scope, node: nodes.Change, entry: ir.Expression, value: ir.Expression) -> ir.Expression:
    wanted, span = entry.type, node.span
    if node.verb == "set":
        value = ir.as_list(value)
        if ir.join(wanted, value.type) is None or (value.type is ir.NONE and not ir.is_reference(wanted)):
            return ir.Invalid(span, mismatch(scope, value, f"'{entry.span.text}' is {a(wanted)}", wanted))
        return value
    sign: Literal["+", "-"] = "+" if node.verb == "add" else "-"
    if isinstance(wanted, ir.ListOf):
        value = ir.MakeList(span, ir.ListOf(value.type), (value,)) if _is_item(value, wanted) else ir.as_list(value)
        if (both := ir.join(wanted, value.type)) is None:
            return ir.Invalid(span, mismatch(scope, value, f"'{entry.span.text}' is {a(wanted)}"))
        return ir.Combine(span, both if sign == "+" else wanted, tables.starting_value(entry), value, sign)
    if wanted is ir.NUMBER:
        return ir.Arithmetic(
            span, wanted, tables.starting_value(entry), conform(scope, value, wanted, f"'{node.verb}'"), sign
        )
    if sign == "+" and wanted in (ir.TEXT, ir.ROLL):
        return ir.Combine(span, wanted, tables.starting_value(entry), conform(scope, value, wanted, "'add'"), sign)
    return ir.Invalid(span, _report_unaddable(scope, node, entry, wanted))


def _is_item(value: ir.Expression, wanted: ir.ListOf) -> bool:
    """Whether a value is added to a list as one item, and not as several."""
    return not isinstance(value.type, ir.ListOf | ir.ZoneOf) or (
        isinstance(wanted.item, ir.ListOf | ir.ZoneOf) and ir.fits(value.type, wanted.item)
    )


def _report_unaddable(scope: Scope, node: nodes.Change, place: ir.Expression, wanted: ir.Type) -> ir.Type:
    hint = "Things go to a zone with 'move'." if isinstance(wanted, ir.ZoneOf) else "Use 'set'."
    return scope.context.error(place, f"'{node.verb}' needs a number or a list, but this is {a(wanted)}", hint)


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
        is_item = _is_item(value, wanted)
        value = store(scope, value, target, as_item=is_item)
        if is_item:
            return ir.Append(node.span, place, value) if adds else ir.Remove(node.span, place, value)
    elif wanted is ir.NUMBER or (adds and wanted in (ir.TEXT, ir.ROLL)):
        value = conform(scope, value, wanted, f"'{node.verb}'")
    else:
        _report_unaddable(scope, node, place, wanted)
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
