"""Translates calls."""

import ast
import inspect
import operator
import typing
from collections.abc import Callable
from types import FunctionType

import attrs

from ....ir import low
from ....ir.lowering.building import At
from ..prelude import sequences, sorting
from ..prelude.declaring import METHODS, REPLACEMENTS
from ..prelude.memory import blank
from ..words import CLASSES, FIELDS, NUMBERS
from .expressions import collected, inline
from .loops import call, comprehension_loops, method
from .scope import Scope, temporary

_KNOWN_MEMBERS = {*METHODS} | {
    name for each in CLASSES if each.__module__ != "builtins" for name in (*vars(each), *FIELDS[each])
}


def translate_call(scope: Scope, node: ast.Call) -> low.Expression:
    at, named = scope.at(node), {each.arg: each.value for each in node.keywords}
    if scope.is_global(node.func):
        function = scope.global_value(node.func)
        assert callable(function)
        if (special := _special(scope, at, function, node.args, named)) is not None:
            return special
        target = REPLACEMENTS.get(function, function)
        if not (isinstance(target, FunctionType) or target in NUMBERS):
            raise scope.refuse(node, f"'{ast.unparse(node.func)}'")
        return low.Call(at.span, target, _arguments(scope, node, target))
    if isinstance(node.func, ast.Attribute) and node.func.attr == "sort" and named.keys() <= {"key"}:
        return _sort(scope, at, scope.expression(node.func.value), named.get("key"))
    if isinstance(node.func, ast.Attribute) and node.func.attr == "_replace":
        copy = temporary()
        start = at.declare(copy, call(at, sequences.duplicate, scope.expression(node.func.value)))
        stores = (low.Store(at.span, at.attribute(copy, str(name)), scope.expression(named[name])) for name in named)
        return inline(at, start, *stores, at.returns(copy))
    if named:
        raise scope.refuse(node, "a keyword argument of a method")
    if not isinstance(node.func, ast.Attribute):
        return call(at, operator.call, scope.expression(node.func), *_positional(scope, node))
    if node.func.attr not in _KNOWN_MEMBERS:
        raise scope.refuse(node, f"the method '{node.func.attr}'")
    return method(at, scope.expression(node.func.value), node.func.attr, *_positional(scope, node))


def _positional(scope: Scope, node: ast.Call) -> list[low.Expression]:
    found: list[low.Expression] = []
    for each in node.args:
        if isinstance(each, ast.Starred) and isinstance(each.value, ast.Name) and each.value.id in scope.starred:
            found += scope.at(each).values(scope.starred[each.value.id])
        else:
            found.append(collected(scope, each) if isinstance(each, ast.GeneratorExp) else scope.expression(each))
    return found


def _arguments(scope: Scope, node: ast.Call, function: Callable[..., object]) -> tuple[low.Expression, ...]:
    """In the order of the parameters. Defaults are written out as far as the last keyword argument."""
    found, named = _positional(scope, node), {each.arg: each.value for each in node.keywords}
    if not named and not attrs.has(typing.cast(type, function)):
        return tuple(found)
    at, fields = scope.at(node), attrs.fields(function) if isinstance(function, type) and attrs.has(function) else ()
    factories = {each.alias: each.default.factory for each in fields if hasattr(each.default, "factory")}
    for name, parameter in [*inspect.signature(function).parameters.items()][len(found) :]:
        if name in named:
            found.append(scope.expression(named.pop(name)))
        elif name in factories:
            found.append(call(at, REPLACEMENTS.get(factories[name], factories[name])))
        else:
            found.append(at.record(parameter.default))
    if named:
        raise scope.refuse(node, f"the argument '{next(iter(named))}'")
    return tuple(found)


def _special(
    scope: Scope, at: At, function: object, given: list[ast.expr], named: dict[str | None, ast.expr]
) -> low.Expression | None:
    """The functions that are really syntax."""
    translate = scope.expression
    match given:
        case [value] if function is len:
            return at.length(translate(value))
        case [value] if function is bool:
            return at.truth(translate(value))
        case [value, classes] if function is isinstance:
            return call(at, isinstance, translate(value), at.record(scope.annotation(classes)))
        case [annotation, value] if function is typing.cast:
            return at.cast(translate(value), low.Native(scope.annotation(annotation)), optional=False)
        case [cls] if function is object.__new__:
            return call(at, blank, translate(cls))
        case [one, other] if function in (min, max) and not named:
            left, right = temporary(), temporary()
            is_right = at.compare(right, "<" if function is min else ">", left)
            held = at.declare(left, translate(one)), at.declare(right, translate(other))
            return inline(at, *held, at.returns(at.choice(is_right, right, left)))
        case [ast.GeneratorExp(elt=item, generators=clauses)] if function in (any, all):

            def settled() -> low.Block:
                return (at.when(at.negated(translate(item), function is all), at.returns(function is any)),)

            return inline(at, *comprehension_loops(scope, clauses, settled), at.returns(function is all))
        case [ast.ListComp() | ast.GeneratorExp() as items] if function is tuple:
            return call(at, sequences.finished, collected(scope, items))
        case [ast.GeneratorExp(elt=item, generators=clauses), default] if function is next:
            loops = comprehension_loops(scope, clauses, lambda: (at.returns(translate(item)),))
            return inline(at, *loops, at.returns(translate(default)))
        case [items] if function is sorted and named.keys() <= {"key"}:
            copy = temporary()
            listed = collected(scope, items) if isinstance(items, ast.GeneratorExp) else translate(items)
            sort = low.Evaluate(at.span, _sort(scope, at, at.value(copy), named.get("key")))
            return inline(at, at.declare(copy, call(at, REPLACEMENTS[list], listed)), sort, at.returns(copy))
    return None


def _sort(scope: Scope, at: At, items: low.Expression, key: ast.expr | None) -> low.Expression:
    """Works out all the keys first, as Python does."""
    listed, keys, item = temporary(), temporary(), temporary()
    if isinstance(key, ast.Lambda):
        name = key.args.args[0].arg
        with scope.own_names(ast.Name(name, ast.Store())):
            scope.variables[name] = item
            value = scope.expression(key.body)
    elif isinstance(key, ast.Attribute) and not scope.is_global(key):
        value = method(at, scope.expression(key.value), key.attr, at.value(item))
    else:
        value = call(at, operator.call, scope.expression(key), item) if key else at.value(item)
    return inline(
        at,
        at.declare(listed, items),
        at.declare(keys, call(at, sequences.new_buffer)),
        low.ForEach(at.span, item, at.value(listed), (at.append(keys, value),)),
        at.returns(call(at, sorting.sort_by, listed, keys)),
    )
