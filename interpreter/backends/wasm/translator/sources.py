"""Finds a function's source, and translates it once."""

import ast
import inspect
import sys
from functools import cache
from types import FunctionType
from typing import NamedTuple

from .....grammar.source import Source
from ....ir import low
from ....runtime.subset import PYTHON_ONLY
from ..prelude.memory import hand_over
from .calls import translate_call
from .expressions import translate_expression
from .loops import call
from .scope import Scope, temporary
from .statements import block


class Translation(NamedTuple):
    parameters: tuple[low.Variable, ...]
    """The type of each is its annotation."""
    result: object
    body: low.Block


class _Scope(Scope):
    def expression(self, node: ast.expr) -> low.Expression:
        return translate_call(self, node) if isinstance(node, ast.Call) else translate_expression(self, node)


def translate(function: FunctionType, starred: int = 0) -> Translation:
    """`starred` is how many arguments its `*arguments` is given. It raises `SubsetError`."""
    source, definitions = _definitions(function.__module__)
    node = definitions[function.__code__.co_firstlineno]
    scope = _Scope(source, node, function.__globals__)
    if node.args.kwonlyargs or node.args.kwarg:
        raise scope.refuse(node, "a keyword-only parameter")
    for each in (*node.args.posonlyargs, *node.args.args):
        # Only `self` has no annotation.
        annotation = scope.annotation(each.annotation) if each.annotation else _owner(function)
        scope.variables[each.arg] = low.Variable(low.Native(annotation), optional=False)
    parameters = tuple(scope.variables.values())
    if node.args.vararg:
        parameters += scope.starred.setdefault(node.args.vararg.arg, tuple([temporary() for _ in range(starred)]))
    at, result = scope.at(node), scope.annotation(node.returns) if node.returns else object
    if function in PYTHON_ONLY:
        return Translation(parameters, result, (low.Evaluate(at.span, call(at, hand_over)),))
    return Translation(parameters, result, block(scope, node.body))


def _owner(method: FunctionType) -> object:
    return method.__globals__[method.__qualname__.partition(".")[0]]


@cache
def _definitions(module: str) -> tuple[Source, dict[int, ast.FunctionDef]]:
    """A module's functions and methods, by the line that their code objects give: that of any first decorator."""
    source = Source(inspect.getfile(sys.modules[module]), inspect.getsource(sys.modules[module]))
    top = ast.parse(source.text).body
    nodes = [*top, *(inner for each in top if isinstance(each, ast.ClassDef) for inner in each.body)]
    functions = [each for each in nodes if isinstance(each, ast.FunctionDef)]
    return source, {(each.decorator_list[0] if each.decorator_list else each).lineno: each for each in functions}
