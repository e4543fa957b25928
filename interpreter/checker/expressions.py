"""Checks an expression, and gives its typed IR."""

from collections.abc import Sequence
from typing import assert_never

from ...grammar import nodes
from ...grammar.limits import MAX_EXPRESSION_DEPTH
from .. import ir
from ..runtime import limits
from . import operators, tables
from .calls import check_call
from .fitting import conform, item_type, mismatch, unify
from .names import check_field, check_name, check_qualified
from .narrowing import facts_when, narrowed
from .scope import Scope
from .syntax import plain_text


def check(scope: Scope, node: nodes.Expression, *, as_key: bool = False) -> ir.Expression:
    """Where the value may serve to put things in order, `as_key` lets a written list mix types."""
    scope.count(node)
    match node:
        case nodes.Name():
            return narrowed(scope, node, check_name(scope, node))
        case nodes.Field():
            value = check_qualified(scope, node) or check_field(scope, node, check(scope, node.owner))
            return narrowed(scope, node, value)
        case nodes.Number():
            return ir.Literal(node.span, ir.NUMBER, node.value)
        case nodes.Binary():
            return _binary(scope, node)
        case nodes.Call():
            return narrowed(scope, node, check_call(scope, node, check))
        case nodes.Text():
            return _text(scope, node)
        case nodes.Flag():
            return ir.Literal(node.span, ir.FLAG, node.value)
        case nodes.Nothing():
            return ir.Literal(node.span, ir.NONE, None)
        case nodes.Self():
            return narrowed(scope, node, _self(scope, node))
        case nodes.Unary():
            return _unary(scope, node)
        case nodes.Conditional():
            return _conditional(scope, node, as_key)
        case nodes.ListOf():
            return _within_depth(scope, _list(scope, node, as_key))
        case nodes.Comprehension():
            return _within_depth(scope, _comprehension(scope, node))
        case nodes.TableOf():
            return _within_depth(scope, _table(scope, node))
        case nodes.Lookup():
            return tables.look_up(scope, node, check(scope, node.table), check(scope, node.key))
        case _:
            assert_never(node)


def check_as(scope: Scope, node: nodes.Expression, wanted: ir.Type, who: str) -> ir.Expression:
    return conform(scope, check(scope, node), wanted, who)


def check_optional(scope: Scope, node: nodes.Expression | None) -> ir.Expression | None:
    return None if node is None else check(scope, node)


def check_condition(scope: Scope, node: nodes.Expression) -> ir.Expression:
    return check_as(scope, node, ir.FLAG, "a condition")


def check_guard(scope: Scope, node: nodes.Expression | None) -> ir.Expression | None:
    """A condition that the rest of the scope runs under, if there is one. What it shows is known from here on."""
    if node is None:
        return None
    condition = check_condition(scope, node)
    scope.facts.update(facts_when(scope, node))
    return condition


def check_items(scope: Scope, node: nodes.Expression, who: str) -> tuple[ir.Expression, ir.Type]:
    """A list, a zone or a table's keys, and what it holds."""
    source = tables.as_keys(check(scope, node))
    return source, item_type(scope, source, who)


def _self(scope: Scope, node: nodes.Self) -> ir.Expression:
    if scope.kind is None:
        hint = "It is for the rules, actions and defines of a kind, a card or an ability."
        return ir.Invalid(node.span, scope.context.error(node, "there is no 'self' here", hint))
    return ir.This(node.span, scope.kind)


def _unary(scope: Scope, node: nodes.Unary) -> ir.Expression:
    if node.operator == "not":
        return ir.Not(node.span, ir.FLAG, check_as(scope, node.operand, ir.FLAG, "'not'"))
    operand = check_as(scope, node.operand, ir.NUMBER, "'-'")
    if isinstance(node.operand, nodes.Number):
        return ir.Literal(node.span, ir.NUMBER, -node.operand.value)
    return ir.Negate(node.span, ir.NUMBER, operand)


def _binary(scope: Scope, node: nodes.Binary) -> ir.Expression:
    operator = node.operator
    match operator:
        case "and" | "or":
            left = check(scope, node.left)
            guarded = scope.knowing(facts_when(scope, node.left, operator == "and"))
            return operators.logical(scope, node, operator, left, check(guarded, node.right))
        case "is" | "is not":
            left = check(scope, node.left)
            return operators.kind_test(scope, node, left) or operators.same(scope, node, left, check(scope, node.right))
        case "in" | "not in":
            return operators.contains(scope, node, check(scope, node.left), tables.as_keys(check(scope, node.right)))
        case "<" | "<=" | ">" | ">=":
            left, right = check(scope, node.left, as_key=True), check(scope, node.right, as_key=True)
            return operators.compare(scope, node, operator, left, right)
        case "+" | "-":
            return operators.add_or_subtract(scope, node, operator, check(scope, node.left), check(scope, node.right))
        case "*" | "/" | "%" | "..":
            left, right = operators.numbers(scope, node, check(scope, node.left), check(scope, node.right))
            if operator == "..":
                return ir.Range(node.span, ir.ListOf(ir.NUMBER), left, right)
            return ir.Arithmetic(node.span, ir.NUMBER, left, right, operator)
        case _:
            assert_never(operator)


def _conditional(scope: Scope, node: nodes.Conditional, as_key: bool) -> ir.Conditional:
    condition = check_condition(scope, node.condition)
    chosen = check(scope.knowing(facts_when(scope, node.condition)), node.chosen, as_key=as_key)
    otherwise = check(scope.knowing(facts_when(scope, node.condition, False)), node.otherwise, as_key=as_key)
    found, (chosen, otherwise) = unify(scope, [chosen, otherwise], "both ways must give the same type")
    return ir.Conditional(node.span, found, condition, chosen, otherwise)


def _text(scope: Scope, node: nodes.Text) -> ir.Expression:
    if (plain := plain_text(node)) is not None:
        return ir.Literal(node.span, ir.TEXT, plain)
    parts = tuple(part if isinstance(part, str) else _printable(scope, part) for part in node.parts)
    return ir.Text(node.span, ir.TEXT, parts)


def _printable(scope: Scope, node: nodes.Expression) -> ir.Expression:
    value = check(scope, node)
    if isinstance(value.type, ir.ResultOf):
        scope.context.error(node, f"the {value.type} cannot be printed", "Print one of its values.")
    return value


def _list(scope: Scope, node: nodes.ListOf, as_key: bool) -> ir.MakeList:
    items = tuple(check(scope, item, as_key=as_key) for item in node.items)
    if as_key and any(ir.join(items[0].type, item.type) is None for item in items) and all(map(_may_be_in_key, items)):
        return ir.MakeList(node.span, ir.Key(tuple(item.type for item in items)), items)
    found, items = unify(scope, items, "a list's items must be of one type")
    return ir.MakeList(node.span, ir.ListOf(found), items)


def _may_be_in_key(value: ir.Expression) -> bool:
    """A key holds another only if that is written out too, or a few defines could double its size again and again."""
    innermost = ir.innermost(value.type)
    if isinstance(innermost, ir.Key):
        return isinstance(value, ir.MakeList) and innermost is value.type
    return ir.is_ordered(value.type)


def _comprehension(scope: Scope, node: nodes.Comprehension) -> ir.Expression:
    scope, key = scope.inner(), None
    if not (clauses := check_clauses(scope, node, node.clauses)):
        return ir.Invalid(node.span, ir.UNKNOWN)
    if node.key is not None:
        key = check(scope, node.key, as_key=True)
        if not ir.is_ordered(key.type):
            mismatch(scope, key, "'by' needs a number, or a list of them", ir.NUMBER)
    item = check(scope, node.item)
    return ir.Comprehension(node.span, ir.ListOf(item.type), item, clauses, key)


def check_clauses(inner: Scope, node: nodes.Node, written: Sequence[nodes.Clause]) -> tuple[ir.Clause, ...]:
    """Binds the names of some `for` parts in a scope of their own. It gives none if there are too many."""
    if len(written) > limits.LOOPS:
        inner.context.error(node, f"this passes the limit of {limits.LOOPS} 'for' parts")
        return ()
    clauses = []
    for clause in written:
        source, held = check_items(inner, clause.source, "'for'")
        local = inner.bind(clause.name, held)
        clauses.append(ir.Clause(clause.span, local, source, check_guard(inner, clause.condition)))
    return tuple(clauses)


def _table(scope: Scope, node: nodes.TableOf) -> ir.Expression:
    if not node.clauses:
        keys, values = [], []
        for pair in node.pairs:
            keys.append(check(scope, pair.key))
            values.append(check(scope, pair.value))
        return tables.written_out(scope, node.span, keys, values)
    scope, pair = scope.inner(), node.pairs[0]
    if not (clauses := check_clauses(scope, node, node.clauses)):
        return ir.Invalid(node.span, ir.UNKNOWN)
    return tables.collected(scope, node.span, check(scope, pair.key), check(scope, pair.value), clauses)


def _within_depth(scope: Scope, value: ir.Expression) -> ir.Expression:
    found, depth = value.type, 0
    while isinstance(found, ir.ListOf | ir.TableOf):
        found, depth = found.item if isinstance(found, ir.ListOf) else found.value, depth + 1
    if depth > MAX_EXPRESSION_DEPTH:
        message = f"this passes the limit of lists {MAX_EXPRESSION_DEPTH} deep"
        return ir.Invalid(value.span, scope.context.error(value, message))
    return value
