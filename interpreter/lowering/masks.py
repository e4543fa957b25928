"""In a label or a `show`, a part that reads a secret is shown only to those who share it."""

import ast

from ...grammar import nodes
from ..checker import definitions as checked
from ..checker.types import CellOf, Kind
from ..runtime.routines import Code
from . import calls, expressions
from .writer import ME, SELF, Lines, Writer


def masked(writer: Writer, node: nodes.Expression) -> ast.expr:
    text, is_roundabout = expressions.lower(writer, node), False
    bound = {clause.name.text for clause in nodes.walk(node) if isinstance(clause, nodes.Clause)}
    for part in nodes.walk(node):
        value = writer.meaning(part.name if isinstance(part, nodes.Field | nodes.Call) else part)
        if part not in writer.program.type_of or not isinstance(value, checked.Value):
            continue
        if value in writer.lets:
            is_roundabout |= not isinstance(value.type, Kind | CellOf)
        elif isinstance(part, nodes.Call) or (isinstance(value, checked.Define) and not value.kind):
            is_roundabout |= isinstance(value, checked.Define)
        elif isinstance(part, nodes.Field) and isinstance(writer.program.type_of.get(part.owner), Kind):
            if isinstance(writer.type_of(part), Kind | CellOf):
                continue  # a thing masks itself
            if isinstance(part.owner, nodes.Name | nodes.Self) and getattr(part.owner, "text", "") not in bound:
                text = writer.py(
                    "masked(state, _0, _1, _2)", text, expressions.lower(writer, part.owner), value.private
                )
            else:
                is_roundabout = True
        elif isinstance(part, nodes.Name) and value.private:
            owner = writer.local(SELF) if isinstance(value, checked.Member) and value.kind else None
            text = writer.py("masked(state, _0, _1, True)", text, owner)
        elif isinstance(part, nodes.Name) and ME in writer.locals and _is_own(value):
            text = writer.py("masked(state, _0, _1, False)", text, writer.local(SELF))
    return _tried_by_each_seat(writer, node, text) if is_roundabout else text


def _is_own(value: checked.Value) -> bool:
    if isinstance(value, checked.Member):
        return bool(value.kind)
    return isinstance(value, checked.BuiltIn) and value.name == "name"


def _tried_by_each_seat(writer: Writer, node: nodes.Expression, text: ast.expr) -> ast.expr:
    """What it reads cannot be told from its form, so guarded code finds out who could work it out."""
    scope, trial = writer.inner(), dict[None, Code]()
    scope.linker, scope.masking = writer.linker.guarded_twin, False

    def write(inner: Writer) -> Lines:
        lets = [line for each in _lets_behind(writer, node) for line in calls.let(inner.at(each), each)]
        return lets + inner.lines("return _0", expressions.lower(inner, node))

    scope.linker.put(trial, None, scope.at(node).separately(write))
    held = [*map(writer.local, scope.locals)]
    return writer.py("masked_by_trial(state, _0, _1[None], _2)", text, writer.constant(trial), held)


def _lets_behind(writer: Writer, node: nodes.Expression) -> list[nodes.Let]:
    read, found = set(map(writer.meaning, _names(node))), []
    for value, line in reversed(writer.lets.items()):
        if value in read:
            read.update(map(writer.meaning, _names(line.value)))
            found.append(line)
    return found[::-1]


def _names(node: nodes.Expression) -> list[nodes.Name]:
    return [part for part in nodes.walk(node) if isinstance(part, nodes.Name)]
