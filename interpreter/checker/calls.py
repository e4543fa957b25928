"""Calls of defines and built-in functions, and the matching of arguments to parameters."""

from collections.abc import Callable, Sequence

from ...grammar import nodes
from . import expressions
from .definitions import Action, BuiltIn, Check, Define, Parameter
from .names import entry_of, lookup, use
from .scope import Scope
from .types import (
    DIE,
    FLAG,
    NOTHING,
    NUMBER,
    ROLL,
    SYMBOL,
    TEXT,
    UNKNOWN,
    CellOf,
    Kind,
    ListOf,
    Type,
    ZoneOf,
    a,
    can_equal,
    is_ordered,
    item_of,
    join,
)

MOST_LOOPS = 16
"""Python nests 20 loops at most."""

_OTHER_NAMES = {
    "len": "Write 'count(…)'.",
    "size": "Write 'count(…)'.",
    "range": "Write a range as '1..6'.",
    "str": 'Put the value in a text: "{value}".',
    "random": "Chance is a statement: 'roll', 'draw' or 'pick … at random'.",
}

Arguments = Sequence[nodes.Expression]


def check_call(scope: Scope, node: nodes.Call) -> Type:
    program, name = scope.program, node.name.text
    kind = expressions.check(scope, node.owner) if node.owner else scope.kind
    if node.owner and isinstance(kind, Kind) and not kind.function(name):
        kind = entry_of(scope, node.owner, kind)
    function = kind.function(name) if isinstance(kind, Kind) else None
    value = (kind.member(name) if isinstance(kind, Kind) else None) if node.owner else lookup(scope, name)
    if node.owner is None:
        function = function or program.functions.get(name)
    if function is None and isinstance(value, Define) and not node.arguments:
        function = value
    if function is not None:
        program.meaning[node] = match_arguments(scope, node.name, node.arguments, function.root.parameters)
        return use(scope, node.name, function)
    if node.owner is None and name in BUILT_IN:
        return _built_in(scope, node)
    if kind is UNKNOWN:
        return UNKNOWN
    if value is not None:
        return scope.findings.error(node.name, f"'{name}' takes no arguments", "Leave out the brackets.")
    if node.owner is not None:
        hint = f"Write '{name}({node.owner.span.text})'." if name in BUILT_IN else ""
        known = [name for each in kind.lineage() for name in each.functions] if isinstance(kind, Kind) else []
        return scope.findings.unknown(node.name, f"{a(kind)} has no '{name}'", known, hint)
    hint = f"'{name}' is a phase or action: run it with 'do'." if name in program.events else _OTHER_NAMES.get(name, "")
    known = [] if hint else [*program.functions, *BUILT_IN]
    return scope.findings.unknown(node.name, f"there is no function '{name}'", known, hint)


def match_arguments(
    scope: Scope, callee: nodes.Name, arguments: Sequence[nodes.Argument], parameters: Sequence[Parameter]
) -> tuple[nodes.Expression | None, ...]:
    """The argument for each parameter, or `None` where its default serves."""
    findings, by_name = scope.findings, {parameter.name: parameter for parameter in parameters}
    usage = f"It takes: {', '.join(by_name)}." if by_name else "It takes none."
    given: dict[str, nodes.Expression] = {}
    mistakes = len(scope.program.diagnostics)
    for place, argument in enumerate(arguments):
        expressions.check(scope, argument.value)
        if argument.name is None and place >= len(parameters):
            findings.error(argument, f"this is one argument too many for '{callee.text}'", usage)
        elif argument.name is not None and argument.name.text not in by_name:
            findings.unknown(argument.name, f"'{callee.text}' has no parameter '{argument.name.text}'", by_name, usage)
        else:
            parameter = by_name[argument.name.text] if argument.name else parameters[place]
            if argument.name:
                findings.refer(argument.name, parameter)
            if parameter.name in given:
                findings.error(argument, f"'{parameter.name}' is given twice")
            given[parameter.name] = argument.value
            expressions.store(scope, argument.value, parameter)
    missing = [repr(each.name) for each in parameters if each.name not in given and each.default is None]
    if missing and (len(arguments) < len(parameters) or mistakes == len(scope.program.diagnostics)):
        findings.error(callee, f"'{callee.text}' needs {' and '.join(missing)}", usage)
    return tuple(given.get(parameter.name) for parameter in parameters)


def _built_in(scope: Scope, node: nodes.Call) -> Type:
    name = node.name.text
    usage, check = BUILT_IN[name]
    scope.program.meaning[node.name] = BuiltIn(name)
    if named := next((argument.name for argument in node.arguments if argument.name), None):
        hint = "Write 'x for x in xs by key'." if named.text == "key" else f"Write '{name}({usage})'."
        return scope.findings.error(named, f"'{name}' takes no named arguments", hint)
    values = [argument.value for argument in node.arguments]
    if len(values) != usage.count(",") + 1 and not (name in ("min", "max") and values):
        count = usage.count(",") + 1
        message = f"'{name}' takes {count} argument{'s' * (count > 1)}, not {len(values)}"
        return scope.findings.error(node, message, f"Write '{name}({usage})'.")
    scope.program.meaning[node] = values
    return check(scope, node, values)


def _items(scope: Scope, node: nodes.Call, value: nodes.Expression) -> Type:
    return expressions.items(scope, value, f"'{node.name.text}'")


def _fixed(result: Type, *wanted: Type) -> Callable[[Scope, nodes.Call, Arguments], Type]:
    def check(scope: Scope, node: nodes.Call, values: Arguments) -> Type:
        for value, each in zip(values, wanted, strict=True):
            expressions.expect(scope, value, each, f"'{node.name.text}'")
        return result

    return check


def _of_list(result: Callable[[Type], Type], *wanted: Type) -> Callable[[Scope, nodes.Call, Arguments], Type]:
    """A list, then arguments of fixed types. Nobody need remember which comes first."""

    def check(scope: Scope, node: nodes.Call, values: Arguments) -> Type:
        found = [expressions.check(scope, value) for value in values]
        if len(values) == 2 and item_of(found[0]) is None and item_of(found[1]):
            values = scope.program.meaning[node] = values[::-1]
        who = f"'{node.name.text}'"
        for value, each in zip(values[1:], wanted, strict=True):
            expressions.conform(scope, value, each, who)
        item = item_of(scope.program.type_of[values[0]])
        item = item or expressions.mismatch(scope, values[0], f"{who} needs a list or a zone")
        if node.name.text == "named" and not isinstance(item, Kind) and item not in (UNKNOWN, NOTHING):
            return expressions.mismatch(scope, values[0], f"{who} needs things")
        return result(item)

    return check


def _sum(scope: Scope, node: nodes.Call, values: Arguments) -> Type:
    item = _items(scope, node, values[0])
    if item in (NUMBER, ROLL, UNKNOWN, NOTHING):
        return ROLL if item is ROLL else NUMBER
    hint = "Count with 'count(x for x in xs if …)'." if item is FLAG else "Write 'sum(x.field for x in xs)'."
    return scope.findings.error(values[0], f"'sum' needs numbers, but this is {a(ListOf(item))}", hint)


def _extreme(scope: Scope, node: nodes.Call, values: Arguments) -> Type:
    name = node.name.text
    if len(values) > 1:
        for value in values:
            expressions.check(scope, value)
        item = expressions.common(scope, values, f"'{name}' compares values of one type")
    else:
        item = _items(scope, node, values[0])
    if is_ordered(item) and not (isinstance(values[0], nodes.Comprehension) and values[0].key):
        return item
    hint = (
        f"To find the things with the {name}, write '{'highest' if name == 'max' else 'lowest'}(x for x in xs by …)'."
    )
    return scope.findings.error(values[0], f"'{name}' needs plain numbers, but this gives {a(item)}", hint)


def _flags(scope: Scope, node: nodes.Call, values: Arguments) -> Type:
    item, name = _items(scope, node, values[0]), node.name.text
    if item not in (FLAG, UNKNOWN, NOTHING):
        hint = f"Write '{name}(<condition> for x in xs)', or use 'empty(…)'."
        scope.findings.error(values[0], f"'{name}' needs flags, but this is {a(ListOf(item))}", hint)
    return FLAG


def _keyed(scope: Scope, node: nodes.Call, values: Arguments) -> Type:
    item, name = _items(scope, node, values[0]), node.name.text
    if not is_ordered(item) and not (isinstance(values[0], nodes.Comprehension) and values[0].key):
        scope.findings.error(
            values[0], f"'{name}' needs a 'by' to order {item}", f"Write '{name}(x for x in xs by …)'."
        )
    return ListOf(item)


def _position(scope: Scope, node: nodes.Call, values: Arguments) -> Type:
    found = [expressions.check(scope, value) for value in values]
    for order in (0, 1), (1, 0):
        item = item_of(found[order[0]])
        if item and can_equal(item, found[order[1]]):
            scope.program.meaning[node] = [values[place] for place in order]
            return NUMBER
    return scope.findings.error(
        node, f"{a(found[1])} has no position in {a(found[0])}", "Write 'position(list, item)'."
    )


def _zone(scope: Scope, node: nodes.Call, value: nodes.Expression) -> Type:
    found = expressions.check(scope, value)
    zone = scope.program.meaning.get(value.name if isinstance(value, nodes.Field) else value)
    if not isinstance(found, ZoneOf):
        return expressions.mismatch(scope, value, f"'{node.name.text}' needs a {_zone_sort(node)}")
    if _zone_sort(node) == "grid" and isinstance(getattr(zone, "node", None), nodes.Zone) and zone.node.sort != "grid":
        return scope.findings.error(value, f"'{zone.name}' is not a grid")
    return found.item


def _zone_sort(node: nodes.Call) -> str:
    return "zone" if node.name.text == "full" else "grid"


def _of_zone(result: Callable[[Type], Type]) -> Callable[[Scope, nodes.Call, Arguments], Type]:
    def check(scope: Scope, node: nodes.Call, values: Arguments) -> Type:
        for value in values[1:]:
            expressions.expect(scope, value, NUMBER, f"'{node.name.text}'")
        return result(CellOf(_zone(scope, node, values[0])))

    return check


def _of_cells(scope: Scope, node: nodes.Call, values: Arguments) -> Type:
    found: Type = NOTHING
    for value in values:
        each = expressions.check(scope, value)
        if isinstance(each, Kind):
            scope.findings.error(value, f"'{node.name.text}' needs a Cell", f"Did you mean '{value.span.text}.cell'?")
        elif not isinstance(each, CellOf):
            expressions.mismatch(scope, value, f"'{node.name.text}' needs a Cell")
        found = join(found, each if isinstance(each, CellOf) else CellOf(UNKNOWN)) or found
    return NUMBER if node.name.text == "distance" else ListOf(found)


def _next_player(scope: Scope, node: nodes.Call, values: Arguments) -> Type:
    return _fixed(scope.program.player, scope.program.player)(scope, node, values)


def _abilities(scope: Scope, node: nodes.Call, values: Arguments) -> Type:
    return _fixed(ListOf(TEXT), scope.program.thing)(scope, node, values)


def _has_rules(scope: Scope, node: nodes.Call, values: Arguments) -> Type:
    return _fixed(FLAG, scope.program.thing)(scope, node, values)


def _name(scope: Scope, node: nodes.Call, value: nodes.Expression) -> nodes.Name | None:
    if isinstance(value, nodes.Name):
        return value
    scope.findings.error(value, f"'{node.name.text}' needs a plain name here", "Leave out any quotes or arguments.")
    return None


def _has_ability(scope: Scope, node: nodes.Call, values: Arguments) -> Type:
    expressions.expect(scope, values[0], scope.program.thing, "'has_ability'")
    if name := _name(scope, node, values[1]):
        scope.findings.ability_named(name)
    return FLAG


def _of_event(scope: Scope, node: nodes.Call, values: Arguments) -> Type:
    name = _name(scope, node, values[0])
    event = name and scope.findings.event_named(name, scope.owner)
    if event and node.name.text == "can" and not isinstance(event, Action):
        scope.findings.error(values[0], f"'{event.name}' is a phase, and 'can' needs an action")
    return FLAG


def _earlier(scope: Scope, node: nodes.Call, values: Arguments) -> Type:
    found = expressions.check(scope, values[0])
    if not (isinstance(scope.unit, Check) and scope.place == "invariant" and scope.event):
        hint = "It is for 'invariant name: after <event>'."
        return scope.findings.error(node.name, "'earlier' has no event to look back to here", hint)
    scope.event.remembers = True
    if isinstance(found, ZoneOf):
        scope.program.listed[values[0]] = True
        return ListOf(found.item)
    return found


def _same(found: Type) -> Type:
    return found


BUILT_IN: dict[str, tuple[str, Callable[[Scope, nodes.Call, Arguments], Type]]] = {
    "count": ("list", _of_list(lambda _: NUMBER)),
    "empty": ("list", _of_list(lambda _: FLAG)),
    "full": ("zone", _of_zone(lambda _: FLAG)),
    "sum": ("numbers", _sum),
    "min": ("numbers", _extreme),
    "max": ("numbers", _extreme),
    "any": ("flags", _flags),
    "all": ("flags", _flags),
    "abs": ("number", _fixed(NUMBER, NUMBER)),
    "first": ("list", _of_list(_same)),
    "last": ("list", _of_list(_same)),
    "item": ("list, position", _of_list(_same, NUMBER)),
    "named": ("things, name", _of_list(_same, TEXT)),
    "take": ("list, number", _of_list(ListOf, NUMBER)),
    "skip": ("list, number", _of_list(ListOf, NUMBER)),
    "reversed": ("list", _of_list(ListOf)),
    "distinct": ("list", _of_list(ListOf)),
    "join": ("list, separator", _of_list(lambda _: TEXT, TEXT)),
    "replaced": ("text, old, new", _fixed(TEXT, TEXT, TEXT, TEXT)),
    "position": ("list, item", _position),
    "sorted": ("x for x in list by key", _keyed),
    "highest": ("x for x in list by key", _keyed),
    "lowest": ("x for x in list by key", _keyed),
    "next_player": ("player", _next_player),
    "has_ability": ("thing, ability", _has_ability),
    "abilities": ("thing", _abilities),
    "has_rules": ("thing", _has_rules),
    "can": ("action", _of_event),
    "running": ("phase", _of_event),
    "earlier": ("value", _earlier),
    "faces": ("die", _fixed(ListOf(ROLL), DIE)),
    "face": ("symbol, amount", _fixed(ROLL, SYMBOL, NUMBER)),
    "amount": ("roll, symbol", _fixed(NUMBER, ROLL, SYMBOL)),
    "cell": ("grid, row, column", _of_zone(_same)),
    "cells": ("grid", _of_zone(ListOf)),
    "lines": ("grid, length", _of_zone(lambda cell: ListOf(ListOf(cell)))),
    "neighbours": ("cell", _of_cells),
    "distance": ("cell, cell", _of_cells),
    "route": ("cell, cell", _of_cells),
}
"""Each with the names of its arguments."""
