"""Builds Python's `ast` from fixed snippets with holes, `_0` to `_9`.

Nothing from a rulebook is ever parsed here: its numbers and texts go in as constants, and its names become numbered
ones. A hole takes a node, a constant, or a list of nodes to be spliced in.
"""

import ast
from collections.abc import Sequence
from functools import cache
from typing import Any

_STORE = ast.Store()


@cache
def _parsed(snippet: str) -> list[ast.stmt]:
    return ast.parse(snippet).body


def statements(snippet: str, holes: Sequence[Any], line: int) -> list[ast.stmt]:
    return _fill_all(_parsed(snippet), holes, line)


def expression(snippet: str, holes: Sequence[Any], line: int) -> ast.expr:
    statement = _parsed(snippet)[0]
    assert isinstance(statement, ast.Expr)
    filled: ast.expr = _fill(statement.value, holes, line)
    return filled


def placed(node: Any, line: int) -> Any:
    node.lineno = node.end_lineno = line
    node.col_offset = node.end_col_offset = 0
    return node


def _hole(node: Any, holes: Sequence[Any]) -> tuple[bool, Any]:
    if type(node) is ast.Name and node.id[0] == "_" and node.id[1:].isdigit():
        return True, holes[int(node.id[1:])]
    return False, None


def _fill(node: Any, holes: Sequence[Any], line: int) -> Any:
    if not isinstance(node, ast.AST) or not node._fields:
        return node
    is_hole, given = _hole(node, holes)
    if is_hole:
        if not isinstance(given, ast.AST):
            return placed(ast.Constant(given), line)
        if isinstance(node.ctx, ast.Store):  # type: ignore[attr-defined]
            return placed(type(given)(**dict(ast.iter_fields(given)) | {"ctx": _STORE}), line)
        return given
    fields = {
        name: _fill_all(value, holes, line) if type(value) is list else _fill(value, holes, line)
        for name, value in ast.iter_fields(node)
    }
    return placed(type(node)(**fields), line)


def _fill_all(parts: list[Any], holes: Sequence[Any], line: int) -> list[Any]:
    filled: list[Any] = []
    for part in parts:
        inner = part.value if type(part) is ast.Expr else part
        _, given = _hole(inner, holes)
        if type(given) is not list:
            filled.append(_fill(part, holes, line))
        elif type(part) is ast.Expr:
            filled += given or [placed(ast.Pass(), line)]
        else:
            filled += [_fill(inner, [item] * 10, line) for item in given]
    return filled
