"""Builds Python's `ast` from fixed snippets with holes, `_0` to `_9`.

Nothing from a rulebook is ever parsed here: its numbers and texts go in as constants, and its names become numbered
ones. A hole takes a node, a constant, or a list of nodes to be spliced in. Each snippet is gone through once, into
functions that make its nodes.
"""

import ast
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

_STORE = ast.Store()

Maker = Callable[[Sequence[Any], int], Any]
"""Is given what goes in the holes, and the line."""


def statements(snippet: str, holes: Sequence[Any], line: int) -> list[ast.stmt]:
    filled: list[ast.stmt] = _statements_maker(snippet)(holes, line)
    return filled


def expression(snippet: str, holes: Sequence[Any], line: int) -> ast.expr:
    filled: ast.expr = _expression_maker(snippet)(holes, line)
    return filled


def placed(node: Any, line: int) -> Any:
    node.lineno = node.end_lineno = line
    node.col_offset = node.end_col_offset = 0
    return node


@cache
def _statements_maker(snippet: str) -> Maker:
    return _list_maker(ast.parse(snippet).body)


@cache
def _expression_maker(snippet: str) -> Maker:
    return _maker(ast.parse(snippet, mode="eval").body)


def _hole(node: Any) -> int | None:
    return int(node.id[1:]) if type(node) is ast.Name and node.id[0] == "_" and node.id[1:].isdigit() else None


def _is_fixed(part: Any) -> bool:
    return not (type(part) is list or (isinstance(part, ast.AST) and part._fields))


def _maker(node: Any) -> Maker:
    if _is_fixed(node):
        return lambda _holes, _line: node
    if type(node) is list:
        return _list_maker(node)
    if (number := _hole(node)) is not None:
        return _hole_maker(number, isinstance(node.ctx, ast.Store))
    sort = type(node)
    fields = [(part, None if _is_fixed(part) else _maker(part)) for _, part in ast.iter_fields(node)]
    return lambda holes, line: placed(sort(*[make(holes, line) if make else part for part, make in fields]), line)


def _hole_maker(number: int, stored: bool) -> Maker:
    def make(holes: Sequence[Any], line: int) -> Any:
        given = holes[number]
        if not isinstance(given, ast.AST):
            return placed(ast.Constant(given), line)
        return placed(type(given)(**dict(ast.iter_fields(given)) | {"ctx": _STORE}), line) if stored else given

    return make


def _list_maker(parts: list[Any]) -> Maker:
    makers = [(_maker(part), _hole(part.value if type(part) is ast.Expr else part), type(part)) for part in parts]

    def make(holes: Sequence[Any], line: int) -> list[Any]:
        filled: list[Any] = []
        for make_part, number, sort in makers:
            if number is None or type(holes[number]) is not list:
                filled.append(make_part(holes, line))
            elif sort is ast.Expr:
                filled += holes[number] or [placed(ast.Pass(), line)]
            else:
                filled += [make_part([item] * 10, line) for item in holes[number]]
        return filled

    return make
