"""Translates expressions, other than calls."""

import ast
import operator
from functools import reduce
from itertools import groupby
from typing import Literal, cast

from ....ir import low
from ....ir.lowering.building import At
from ....runtime.generator import Bits
from ..annotations import resolved
from ..prelude import sequences, tables, texts
from .loops import OPERATORS, call, comprehension_loops, method
from .scope import INFERRED, Scope, temporary

_ARITHMETIC: dict[type[ast.operator], Literal["+", "-", "*", "/", "%"]] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.FloorDiv: "/",
    ast.Mod: "%",
}
_COMPARISONS: dict[type[ast.cmpop], Literal["is", "==", "in", "<", "<=", ">", ">="]] = {
    ast.Is: "is",
    ast.IsNot: "is",
    ast.Eq: "==",
    ast.NotEq: "==",
    ast.In: "in",
    ast.NotIn: "in",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}


def translate_expression(scope: Scope, node: ast.expr) -> low.Expression:
    at, translate = scope.at(node), scope.expression
    if scope.is_global(node):
        is_bits = isinstance(node, ast.Name) and _global_annotation(scope, node.id) == Bits
        constant = at.record(scope.global_value(node))
        return at.cast(constant, low.Native(Bits), optional=False) if is_bits else constant
    match node:
        case ast.Constant(value=None | int() | str()):
            return at.record(node.value)
        case ast.Name():
            return at.value(scope.variables.setdefault(node.id, temporary()))
        case ast.Attribute():
            return at.attribute(translate(node.value), node.attr)
        case ast.Subscript(slice=ast.Slice(lower=None, upper=None, step=ast.UnaryOp(ast.USub(), ast.Constant(1)))):
            return call(at, sequences.backwards, translate(node.value))
        case ast.Subscript(slice=ast.Slice(lower=lower, upper=upper, step=None)):
            return call(at, sequences.sliced, *scope.optional(node.value, lower, upper))
        case ast.Subscript():
            return at.item(translate(node.value), translate(node.slice))
        case ast.BinOp():
            return binary(scope, node, node.op, translate(node.left), translate(node.right))
        case ast.UnaryOp(op=ast.Not()):
            return at.negated(translate(node.operand))
        case ast.UnaryOp(op=ast.USub()):
            return low.Operation(at.span, "-", at.value(0), translate(node.operand))
        case ast.UnaryOp(op=ast.Invert()):
            return call(at, operator.xor, translate(node.operand), -1)
        case ast.BoolOp():
            return _logical(scope, at, isinstance(node.op, ast.And), node.values)
        case ast.Compare():
            return _comparison(scope, at, node)
        case ast.IfExp():
            return at.choice(translate(node.test), translate(node.body), translate(node.orelse))
        case ast.NamedExpr(target=ast.Name(name)):
            setting = scope.set_name(at, name, translate(node.value))
            return inline(at, setting, at.returns(scope.variables[name]))
        case ast.Tuple():
            return display(scope, at, node.elts)
        case ast.List() if not any(isinstance(each, ast.Starred) for each in node.elts):
            return _short_list(scope, at, node.elts)
        case ast.List(elts=[ast.Starred(value=items)]):
            return call(at, sequences.new_list, translate(items))
        case ast.List():
            return call(at, sequences.new_list, display(scope, at, node.elts))
        case ast.Set():
            return call(at, tables.new_set, display(scope, at, node.elts))
        case ast.Dict() if None not in node.keys:
            table, keys = temporary(), cast(list[ast.expr], node.keys)
            pairs = zip(map(translate, keys), map(translate, node.values), strict=True)
            stores = (low.Store(at.span, at.item(table, key), value) for key, value in pairs)
            return inline(at, at.declare(table, call(at, tables.new_dict)), *stores, at.returns(table))
        case ast.ListComp() | ast.SetComp() | ast.DictComp():
            return collected(scope, node)
        case ast.JoinedStr():
            return call(at, texts.formatted, at.tuple_of(*map(translate, node.values)))
        case ast.FormattedValue(conversion=-1, format_spec=None):
            return call(at, texts.text_of, translate(node.value))
    raise scope.refuse(node)


def _global_annotation(scope: Scope, name: str) -> object:
    return resolved(cast(dict[str, object], scope.names.get("__annotations__", {})).get(name), scope.names)


def inline(at: At, *body: low.Statement) -> low.Expression:
    return low.Inline(at.span, body, INFERRED, optional=False)


def binary(
    scope: Scope, node: ast.expr | ast.stmt, sign: ast.operator, left: low.Expression, right: low.Expression
) -> low.Expression:
    at = scope.at(node)
    if type(sign) in _ARITHMETIC:
        return low.Operation(at.span, _ARITHMETIC[type(sign)], left, right)
    if type(sign) in OPERATORS:
        return call(at, OPERATORS[type(sign)], left, right)
    raise scope.refuse(node, f"the operator '{type(sign).__name__}'")


def _logical(scope: Scope, at: At, is_and: bool, parts: list[ast.expr]) -> low.Expression:
    first = scope.expression(parts[0])
    if len(parts) == 1:
        return first
    return low.Logical(at.span, "and" if is_and else "or", first, _logical(scope, at, is_and, parts[1:]))


def _comparison(scope: Scope, at: At, node: ast.Compare) -> low.Expression:
    match node:
        case ast.Compare(ast.Call(func=ast.Name("type"), args=[value]), [ast.Is() | ast.IsNot() as test], [cls]):
            is_exactly = call(at, type, scope.expression(value), scope.expression(cls))
            return at.negated(is_exactly, isinstance(test, ast.IsNot))
    tests, left = [], scope.expression(node.left)
    for sign, written in zip(node.ops, node.comparators, strict=True):
        right = again = scope.expression(written)
        if written is not node.comparators[-1]:
            held = temporary()
            right, again = low.Keep(at.span, held, right), at.value(held)
        negated = isinstance(sign, ast.IsNot | ast.NotEq | ast.NotIn)
        tests.append(at.negated(at.compare(left, _COMPARISONS[type(sign)], right), negated))
        left = again
    return at.both(*tests)


def _short_list(scope: Scope, at: At, items: list[ast.expr]) -> low.Expression:
    made = temporary()
    added = (at.append(made, scope.expression(item)) for item in items)
    return inline(at, at.declare(made, call(at, sequences.new_buffer)), *added, at.returns(made))


def display(scope: Scope, at: At, items: list[ast.expr]) -> low.Expression:
    """A tuple of the items, some of which may be starred."""
    pieces: list[low.Expression] = []
    for is_starred, run in groupby(items, lambda item: isinstance(item, ast.Starred)):
        parts = [scope.expression(item.value if isinstance(item, ast.Starred) else item) for item in run]
        pieces += parts if is_starred else [at.tuple_of(*parts)]
    if len(pieces) == 1 and isinstance(items[0], ast.Starred):
        return call(at, sequences.new_tuple, pieces[0])
    return reduce(lambda left, right: call(at, sequences.joined, left, right), pieces) if pieces else at.tuple_of()


def collected(scope: Scope, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp) -> low.Expression:
    """A generator expression becomes a list."""
    at, found, translate = scope.at(node), temporary(), scope.expression

    def each() -> low.Block:
        if isinstance(node, ast.DictComp):
            return (low.Store(at.span, at.item(found, translate(node.key)), translate(node.value)),)
        name = "add" if isinstance(node, ast.SetComp) else "append"
        return (low.Evaluate(at.span, method(at, found, name, translate(node.elt))),)

    makers = {ast.DictComp: tables.new_dict, ast.SetComp: tables.new_set}
    start = at.declare(found, call(at, makers.get(type(node), sequences.new_buffer)))
    return inline(at, start, *comprehension_loops(scope, node.generators, each), at.returns(found))
