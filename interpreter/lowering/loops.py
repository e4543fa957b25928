"""Comprehensions, as plain loops that are fused with what is done to their items and that count their steps."""

import ast
from collections.abc import Sequence

from ...grammar import nodes
from ..checker.analysis import NODES_IN_A_STEP
from ..checker.types import NUMBER, item_of
from ..runtime import limits
from . import expressions
from .writer import Lines, Writer

_LIMITED = f"if len(found) > {limits.ITEMS}: too_long()\n"
# What comes before the loops, for each item (`_0`, with its key `_1`), and after them.
_REDUCERS = {
    "list": ("found = []", "found.append(_0)", "return tuple(found)"),
    "count": ("found = 0", "found += 1", "return found"),
    "sum": ("found = 0", "found += _0", "return _0"),
    "empty": ("", "return False", "return True"),
    "any": ("", "if _0: return True", "return False"),
    "all": ("", "if not _0: return False", "return True"),
    "first": ("", "return _0", "return None"),
    "sorted": ("found = []", "found.append((_1, _0))", "return ordered(state, found)"),
    "highest": ("found = []", "found.append((_1, _0))", "return tied(found, True)"),
    "lowest": ("found = []", "found.append((_1, _0))", "return tied(found, False)"),
}
_KEYED = ("sorted", "highest", "lowest")


def fusing(writer: Writer, node: nodes.Expression) -> tuple[str, nodes.Comprehension] | None:
    """The reducer and comprehension of an expression that is one loop and nothing else."""
    if isinstance(node, nodes.Comprehension):
        return "list", node
    if not isinstance(node, nodes.Call) or not writer.is_built_in(node):
        return None
    name, source = node.name.text, writer.meaning(node)[0]
    if name not in _REDUCERS or not isinstance(source, nodes.Comprehension) or (source.key and name not in _KEYED):
        return None
    return None if name == "sum" and writer.type_of(node) is not NUMBER else (name, source)


def reduced(writer: Writer, reducer: str, node: nodes.Comprehension) -> ast.expr:
    return writer.helper(lambda inner: returning(inner, reducer, node))


def returning(writer: Writer, reducer: str, node: nodes.Comprehension) -> Lines:
    start, each, end = _REDUCERS["sorted" if reducer == "list" and node.key else reducer]
    headers = open_loops(writer, node, leaves_early=not start)
    if start == "found = []" and (len(node.clauses) > 1 or _may_be_lazy(writer, node.clauses[0])):
        each += "\n" + _LIMITED
    if start == "found = []" and expressions.may_be_long(writer, node.item, node.key or node.item):
        end = "nested(state, found)\n" + end
    item = expressions.comparable(writer, node.item)
    key = expressions.comparable(writer, node.key) if node.key else item
    total = expressions.within(writer, writer.name("found"))
    return writer.lines(start) + nest(writer, headers, writer.lines(each, item, key)) + writer.lines(end, total)


Header = tuple[Lines, ast.expr, ast.expr, Lines]
"""What comes before a loop, its variable, its items, and what starts each turn of it."""


def open_loops(writer: Writer, node: nodes.Comprehension, leaves_early: bool) -> list[Header]:
    headers: list[Header] = []
    for clause in node.clauses:
        source = expressions.items(writer, clause.source)
        variable = writer.bind(writer.meaning(clause.name))
        steps = weight([node.item, *filter(None, [clause.condition, node.key])])
        test = (
            writer.lines("if not _0: continue", expressions.lower(writer, clause.condition)) if clause.condition else []
        )
        if leaves_early or _may_be_lazy(writer, clause):
            headers.append(([], variable, source, writer.charge(steps) + test))
        else:
            held = writer.temporary()
            cost = writer.py("len(_0)" if steps == 1 else "len(_0) * _1", held, steps)
            headers.append((writer.lines("_0 = _1", held, source) + writer.charge(cost), variable, held, test))
    return headers


def _may_be_lazy(writer: Writer, clause: nodes.Clause) -> bool:
    """Only numbers come in lazy lists, which may be far longer than is ever read."""
    return item_of(writer.type_of(clause.source)) is NUMBER


def nest(writer: Writer, headers: Sequence[Header], body: Lines) -> Lines:
    for before, variable, source, start in reversed(headers):
        body = before + writer.lines("for _0 in _1:\n _2", variable, source, start + body)
    return body


def weight(parts: Sequence[nodes.Node]) -> int:
    """The steps that one turn of a loop is charged."""
    return 1 + sum(1 for part in parts for _ in nodes.walk(part)) // (2 * NODES_IN_A_STEP)
