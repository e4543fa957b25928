"""Translates assignment targets and loops, which statements and comprehensions share."""

import ast
import operator
from collections.abc import Callable

from ....ir import low
from ....ir.lowering.building import At
from ..prelude import lists, sequences
from .scope import Scope, temporary


def call(at: At, function: Callable[..., object], *arguments: low.Expression | low.Variable | int | None) -> low.Call:
    return low.Call(at.span, function, at.values(arguments))


def method(at: At, owner: low.Expression | low.Variable, name: str, *arguments: low.Expression) -> low.Expression:
    return low.CallMethod(at.span, at.value(owner), name, arguments)


def assign(scope: Scope, target: ast.expr, value: low.Expression) -> low.Block:
    at, translate = scope.at(target), scope.expression
    match target:
        case ast.Name():
            return (scope.set_name(at, target.id, value),)
        case ast.Attribute():
            return (low.Store(at.span, at.attribute(translate(target.value), target.attr), value),)
        case ast.Subscript(slice=ast.Slice(lower=lower, upper=upper, step=None)):
            held, bounds = temporary(), scope.optional(lower, upper)
            replace = call(at, lists.replace_slice, translate(target.value), *bounds, held)
            return at.declare(held, value), low.Evaluate(at.span, replace)
        case ast.Subscript():
            return (low.Store(at.span, at.item(translate(target.value), translate(target.slice)), value),)
        case ast.Tuple() if isinstance(value, low.Tuple):
            parts = [temporary() for _ in value.items]
            return (*map(at.declare, parts, value.items), *assign_each(scope, target, list(at.values(parts))))
        case ast.Tuple():
            held = temporary()
            items: list[low.Expression] = [at.item(held, place) for place in range(len(target.elts))]
            return (at.declare(held, value), *assign_each(scope, target, items))
    raise scope.refuse(target)


def assign_each(scope: Scope, target: ast.expr, values: list[low.Expression]) -> low.Block:
    if not isinstance(target, ast.Tuple):
        return assign(scope, target, scope.at(target).tuple_of(*values))
    return tuple([line for part, value in zip(target.elts, values, strict=True) for line in assign(scope, part, value)])


def loop(scope: Scope, target: ast.expr, source: ast.expr, body: Callable[[], low.Block], growing: bool) -> low.Block:
    """The sources that give pairs are taken apart here, so that no pair is built."""
    at, item, place = scope.at(source), temporary(), temporary()
    advance = at.assign(place, at.offset(place, 1))
    match source:
        case ast.Call(func=ast.Name("enumerate"), args=[items]):
            listed = scope.expression(items)
            start = (*assign_each(scope, target, [at.value(place), at.value(item)]), advance)
            return at.assign(place, 0), low.ForEach(at.span, item, listed, start + body(), growing=growing)
        case ast.Call(func=ast.Attribute(value=table, attr="items"), args=[]):
            held = temporary()
            columns = [low.Keep(at.span, held, scope.expression(table)), method(at, held, "values")]
        case ast.Call(func=ast.Name("zip"), args=several):
            columns = [scope.expression(each) for each in several]
        case ast.Call(func=ast.Name("range"), args=[*bounds]) if len(bounds) < 3:
            first, past = [at.value(0), *map(scope.expression, bounds)][-2:]
            start = (at.unless(at.compare(place, "<", item), low.Break(at.span)),)
            start += (*assign(scope, target, at.value(place)), advance)
            return at.assign(place, first), at.declare(item, past), low.Loop(at.span, start + body())
        case _:
            listed = scope.expression(source)
            return (
                low.ForEach(at.span, item, listed, assign(scope, target, at.value(item)) + body(), growing=growing),
            )
    lists = [temporary() for _ in columns]
    start = tuple([at.unless(at.compare(place, "<", at.length(each)), low.Break(at.span)) for each in lists])
    start += (*assign_each(scope, target, [call(at, sequences.nth, each, place) for each in lists]), advance)
    return (*map(at.declare, lists, columns), at.assign(place, 0), low.Loop(at.span, start + body()))


def comprehension_loops(scope: Scope, clauses: list[ast.comprehension], body: Callable[[], low.Block]) -> low.Block:
    def nest(place: int) -> low.Block:
        if place == len(clauses):
            return body()
        clause, at = clauses[place], scope.at(clauses[place].iter)

        def inside() -> low.Block:
            if not clause.ifs:
                return nest(place + 1)
            return (at.when(at.both(*map(scope.expression, clause.ifs)), *nest(place + 1)),)

        return loop(scope, clause.target, clause.iter, inside, growing=False)

    with scope.own_names(*(clause.target for clause in clauses)):
        return nest(0)


OPERATORS: dict[type[ast.operator], Callable[..., object]] = {
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
}
"""The operators that the language lacks, and so the low IR has no node for."""
