"""Tables of values. Each operation on one becomes a call of a built-in function, so the IR has no nodes for them."""

from copy import copy

from attrs import evolve

from ...grammar import nodes
from ...grammar.source import Span
from .. import ir
from ..runtime.built_ins import tables
from .context import a
from .fitting import conform, mismatch, unify
from .resolving import table_type
from .scope import Scope


def written_out(scope: Scope, span: Span, keys: list[ir.Expression], values: list[ir.Expression]) -> ir.Expression:
    """`[key: value, …]`"""
    key, listed_keys = unify(scope, keys, "a table's keys must be of one type")
    value, listed_values = unify(scope, [*map(ir.as_list, values)], "a table's values must be of one type")
    firsts: dict[object, ir.Expression] = {}
    for each in keys:
        if isinstance(each, ir.Literal) and (first := firsts.setdefault(each.value, each)) is not each:
            scope.context.error(each, f"this table has the key {each.span.text} twice", "", (first.span, "first here"))
    lists = ir.MakeList(span, ir.ListOf(value), listed_values), ir.MakeList(span, ir.ListOf(key), listed_keys)
    return ir.CallBuiltIn(span, table_type(scope.context, key, keys[0], value, values[0]), tables.WRITTEN_OUT, lists)


def collected(
    scope: Scope, span: Span, key: ir.Expression, value: ir.Expression, clauses: tuple[ir.Clause, ...]
) -> ir.Expression:
    """`[key: value for …]`"""
    value = ir.as_list(value)
    pairs = ir.Comprehension(span, ir.ListOf(value.type), value, clauses, key)
    return ir.CallBuiltIn(span, table_type(scope.context, key.type, key, value.type, value), tables.COLLECTED, (pairs,))


def look_up(scope: Scope, node: nodes.Lookup, table: ir.Expression, key: ir.Expression) -> ir.Expression:
    found = table.type
    if isinstance(found, ir.TableOf):
        arguments = table, conform(scope, key, found.key, "this table"), ir.Literal(node.span, ir.NONE, None)
        return ir.CallBuiltIn(node.span, found.value, tables.LOOK_UP, arguments)
    if found == ir.ListOf(ir.NOTHING):
        hint = "Give it a type where it is declared, as in ': table of Box to number'."
        scope.context.error(table, f"'{table.span.text}' starts as '[]', so its keys and values have no type", hint)
    elif isinstance(found, ir.ListOf | ir.ZoneOf):
        hint = "Write 'first(xs)', 'last(xs)' or 'item(xs, n)', counting from 1."
        scope.context.error(node, "a list is not read with '[ ]'", hint)
    else:
        mismatch(scope, table, "'[ ]' needs a table")
    return ir.Invalid(node.span, ir.UNKNOWN)


def is_look_up(node: ir.Expression) -> bool:
    return isinstance(node, ir.CallBuiltIn) and node.function is tables.LOOK_UP


def starting_value(place: ir.Expression) -> ir.Expression:
    """What a change starts from: the value in a place, or its type's default if a table lacks that key.

    It is a node of its own, since the passes tell a change's target from a read of it.
    """
    if not (isinstance(place, ir.CallBuiltIn) and place.function is tables.LOOK_UP):
        return copy(place)
    default = ir.Literal(place.span, place.type, ir.default_of(place.type))
    return evolve(place, arguments=(starting_value(place.arguments[0]), place.arguments[1], default))


def with_value(span: Span, table: ir.Expression, key: ir.Expression, value: ir.Expression) -> ir.Expression:
    assert isinstance(table.type, ir.TableOf)
    found = ir.TableOf(table.type.key, ir.join(table.type.value, value.type) or table.type.value)
    return ir.CallBuiltIn(span, found, tables.WITH_VALUE, (table, key, value))


def added(scope: Scope, span: Span, table: ir.Expression, sign: str, amounts: ir.Expression) -> ir.Expression:
    """`+` or `-` on two tables."""
    assert isinstance(table.type, ir.TableOf)
    if table.type.value is not ir.NUMBER:
        return ir.Invalid(span, mismatch(scope, table, "only tables of numbers can be added or subtracted"))
    direction = ir.Literal(span, ir.NUMBER, 1 if sign == "+" else -1)
    return ir.CallBuiltIn(
        span, table.type, tables.ADDED, (table, conform(scope, amounts, table.type, "this"), direction)
    )


def without_key(scope: Scope, span: Span, table: ir.Expression, key: ir.Expression) -> ir.Expression:
    assert isinstance(table.type, ir.TableOf)
    return ir.CallBuiltIn(
        span, table.type, tables.WITHOUT_KEY, (table, conform(scope, key, table.type.key, "'subtract'"))
    )


def as_keys(value: ir.Expression) -> ir.Expression:
    """Where items are gone through, counted or looked for, a table stands for its keys."""
    if not isinstance(value.type, ir.TableOf):
        return value
    return ir.CallBuiltIn(value.span, ir.ListOf(value.type.key), tables.KEYS, (value,))


def refuse_comparing_things(scope: Scope, node: nodes.Node, found: ir.Type) -> None:
    """The guards that keep secrets compare only lists of things."""
    outer = found
    while isinstance(outer, ir.ListOf):
        outer = outer.item
    held = ir.innermost(outer)
    if isinstance(outer, ir.TableOf) and isinstance(held, ir.Kind) and held is not scope.program.player:
        scope.context.error(node, f"{a(found)} cannot be compared as a whole", "Compare its 'values(…)'.")
