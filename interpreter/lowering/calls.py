"""Defines, and calls of them and of the built-in functions."""

import ast
from collections.abc import Sequence
from copy import copy
from functools import partial
from typing import Any

from ...grammar import nodes
from ..checker import definitions as checked
from ..checker.demands import Need
from ..checker.types import NUMBER, ROLL, Kind, ListOf, item_of
from ..runtime import limits
from ..runtime.functions import FEW
from . import expressions, loops
from .linker import Linker
from .writer import ME, SELF, Lines, Writer

_IS_SHORT = f"type(n := _0) is tuple and 0 < len(n) <= {FEW}"
# Functions whose first argument is read as a list.
_OF_ITEMS = {
    "count": "len(_0)",
    "empty": "(not _0)",
    "sum": "(total(state, n) if (n := _0) or n is None else 0)",
    "min": f"(min(n) if {_IS_SHORT} else extreme(state, n, False))",
    "max": f"(max(n) if {_IS_SHORT} else extreme(state, n, True))",
    "any": "any(whole(state, _0))",
    "all": "all(whole(state, _0))",
    "named": "named(state, _0, _1)",
    "reversed": "backwards(state, _0)",
    "distinct": "distinct(state, _0)",
    "join": "listed(state, _0, _1)",
    "sorted": "ordered(state, self_keyed(state, _0))",
    "highest": "tied(self_keyed(state, _0), True)",
    "lowest": "tied(self_keyed(state, _0), False)",
}
# Those that read by position are given a zone as it is, since its order may be undecided.
_OF_VALUES = {
    "first": "item(state, _0, 1)",
    "last": "last(state, _0)",
    "item": "item(state, _0, _1)",
    "take": "take(state, _0, _1)",
    "skip": "skip(state, _0, _1)",
    "position": "position(state, _0, _1)",
    "abs": "within(abs(_0))",
    "replaced": "replaced(state, _0, _1, _2)",
    "full": "is_full(state, _0)",
    "next_player": "_0.next",
    "abilities": "abilities(state, _0)",
    "has_rules": "has_rules(state, _0)",
    "faces": "_0.faces",
    "face": "make_face(_0, _1 + 0)",
    "amount": "_0.amounts.get(_1, 0)",
    "cell": "cell(_0, _1, _2)",
    "cells": "cells(_0)",
    "lines": "lines(state, _0, _1)",
    "neighbours": "_0.neighbours",
    "route": "route(state, _0, _1)",
}


def lower_call(writer: Writer, node: nodes.Call) -> ast.expr:
    if fused := loops.fusing(writer, node):
        return loops.reduced(writer, *fused)
    if writer.is_built_in(node):
        return _built_in(writer, node, writer.meaning(node))
    define = writer.meaning(node.name)
    if define is None:
        # Called on an item of a list that is always empty.
        return writer.constant(None)
    owner = expressions.lower(writer, node.owner) if node.owner else writer.local(SELF) if define.kind else None
    return call_define(writer, define, owner, arguments(writer, node, define.root.parameters), writer.needs_order(node))


def arguments(writer: Writer, call: nodes.Node, parameters: Sequence[checked.Parameter]) -> list[ast.expr]:
    pairs = zip(writer.meaning(call), parameters, strict=True)
    return [expressions.lower(writer, value) if value else _default(writer, each) for value, each in pairs]


def _default(writer: Writer, parameter: checked.Parameter) -> ast.expr:
    """It is written out at each call, which would never end if it led back to itself."""
    assert parameter.default is not None
    if parameter in writer.defaults:
        return writer.at(parameter.default).py("defines_too_deep(_0)", parameter.owner.name)
    inner = copy(writer)
    inner.defaults = (*writer.defaults, parameter)
    return expressions.lower(inner, parameter.default)


def call_define(
    writer: Writer, define: checked.Define, owner: ast.expr | None, given: list[ast.expr], ordered: bool
) -> ast.expr:
    """A define that reads a shuffled zone has up to two more forms, which decide its order for a statement."""
    linker, demands, decides = writer.linker, writer.program.demands, None
    if writer.decides and demands and demands.may_decide(define.root, ordered):
        decides = Need.FOR_RESULT if ordered else Need.ALWAYS
    if owner is None:
        function = writer.name(linker.function((define, decides), partial(build_define, linker, define, decides)))
    else:
        if decides:
            link_methods(linker, define.root, decides)
        function = writer.attribute(owner, writer.layout.method(define, linker.guarded, decides))
    return writer.py("_0(state, _1)", function, given)


def link_methods(linker: Linker, root: checked.Define, decides: Need | None = None) -> None:
    """Gives a kind's define, and each that overrides it, to its kind's things."""
    method = linker.layout.method(root, linker.guarded, decides)
    if method not in vars(linker.layout[root.kind].make):
        for define in root, *root.overridden:
            linker.attach(linker.layout[define.kind].make, method, partial(build_define, linker, define, decides))


def _built_in(writer: Writer, node: nodes.Call, given: Sequence[nodes.Expression]) -> ast.expr:
    name, first = node.name.text, given[0]
    match name:
        case "can":
            action = writer.meaning(first)
            own = action.kind and SELF in writer.locals and _owns(writer.unit, action)
            return writer.py(
                "can(state, _0, _1)", writer.constant(writer.layout[action]), writer.local(SELF) if own else None
            )
        case "running":
            return writer.py("is_running(state, _0)", writer.constant(writer.layout[writer.meaning(first)]))
        case "has_ability":
            thing = expressions.seen(writer, expressions.lower(writer, first), writer.type_of(first))
            return writer.py(
                "has_ability(state, _0, _1)", thing, writer.constant(writer.layout[writer.meaning(given[1])])
            )
        case "earlier":
            function, held = writer.function(lambda inner: inner.lines("return _0", expressions.lower(inner, first)))
            slot = writer.layout[writer.unit.events[0]].earlier
            return writer.py("_0(looking_back(state, _1, _2), _2)", function, slot, held)
        case "distance":
            ends = [part for value in given for part in writer.reused(expressions.lower(writer, value))]
            return writer.py("abs(_0.row - _2.row) + abs(_1.column - _3.column)", *ends)
        case "min" | "max" if len(given) == 2 and writer.type_of(node) is NUMBER:
            both = [part for value in given for part in writer.reused(expressions.lower(writer, value))]
            return writer.py(f"(_1 if _0 {'<' if name == 'min' else '>'} _2 else _3)", *both)
        case "min" | "max" if len(given) > 1:
            return writer.py(f"{name}(_0)", [expressions.comparable(writer, value) for value in given])
    rest = [
        expressions.seen(writer, expressions.comparable(writer, value), writer.type_of(value)) for value in given[1:]
    ]
    if name in _OF_VALUES:
        value = expressions.lower(writer, first)
        call = writer.py(_OF_VALUES[name], expressions.seen(writer, value, writer.type_of(first)), *rest)
        if isinstance(call, ast.Call) and expressions.is_zone(writer, first) and writer.needs_order(node):
            call.args.append(writer.constant(True))
        return call
    if name == "named" and writer.needs_order(node) and not writer.linker.guarded:
        return writer.py("named_in_order(state, _0, _1)", expressions.lower(writer, first), *rest)
    listed = expressions.items(writer, first)
    if name == "named" and writer.linker.guarded:
        listed = writer.py("seen_things(state, _0)", listed)
    if name == "count" and writer.type_of(first) == ListOf(NUMBER):
        return writer.py("count(_0)", listed)
    if name == "sum" and item_of(writer.type_of(first)) is ROLL:
        return writer.py("total_roll(state, _0)", listed)
    result = writer.py(_OF_ITEMS[name], listed, *rest)
    return expressions.told(writer, [result]) if name == "join" and writer.linker.guarded else result


def _owns(unit: Any, action: checked.Action) -> bool:
    kind = getattr(unit, "kind", None)
    return getattr(unit, "ability", None) is action.ability and kind is not None and kind.is_a(action.kind)


def build_define(linker: Linker, define: checked.Define, decides: Need | None, name: str) -> Lines:
    writer, root = Writer(linker, define.node, decides=decides), define.root
    writer.unit = define
    this = [writer.bind(SELF)] if define.kind else []
    given = [writer.bind(parameter) for parameter in define.parameters]
    parameters = [*([SELF] if this else []), "state", *(writer.locals[each] for each in define.parameters)]
    body = writer.charge(define.steps)
    if not (root.modifiers or define.recursive):
        return writer.finish(name, parameters, body + giving(writer.inner(), define.node.body))
    if define.recursive:
        body += writer.lines(
            f"state.nesting += 1\nif state.nesting > {limits.DEFINE_DEPTH}: defines_too_deep(_0)", define.name
        )
    body += writer.lines("result = _0", writer.helper(lambda inner: giving(inner, define.node.body)))
    if root.modifiers:
        codes: dict[Any, Any] = {}
        for rule in root.modifiers if linker.guarded or decides else ():
            linker.put(codes, writer.layout[rule], partial(build_modifier, linker, rule, decides))
        code = writer.py("_0[live[0]]", writer.constant(codes)) if codes else writer.py("live[0].run")
        hook = writer.layout.slots[root, "modify"]
        body += writer.lines("for live in values[_0]: result = _1(state, live, result, _2)", hook, code, this + given)
    return writer.finish(
        name, parameters, body + writer.lines("state.nesting -= 1\n" * define.recursive + "return result")
    )


def _give(writer: Writer, value: nodes.Expression) -> Lines:
    """A loop whose result is the define's own needs no function to itself."""
    if fused := loops.fusing(writer, value):
        return loops.returning(writer.inner(), *fused)
    if isinstance(value, nodes.Binary) and value.operator in ("and", "or") and loops.fusing(writer, value.right):
        settled = "if _0: return True" if value.operator == "or" else "if not _0: return False"
        return writer.lines(settled, expressions.lower(writer, value.left)) + _give(writer, value.right)
    return writer.lines("return _0", expressions.lower(writer, value))


def giving(writer: Writer, block: nodes.Block) -> Lines:
    """A define's block."""
    body: Lines = []
    for node in block:
        here = writer.at(node)
        if isinstance(node, nodes.Let):
            body += let(here, node)
        elif isinstance(node, nodes.If):
            tests = [expressions.lower(here, branch.condition) for branch in node.branches]
            blocks = [giving(here.inner(), branch.body) for branch in node.branches]
            body += branching(here, tests, blocks, giving(here.inner(), node.otherwise))
        elif isinstance(node, nodes.Give):
            body += _give(here, node.value)
    return body


def let(writer: Writer, node: nodes.Let) -> Lines:
    value = expressions.lower(writer, node.value)
    return writer.lines("_0 = _1", writer.bind(writer.meaning(node.name)), value)


def branching(writer: Writer, tests: Sequence[ast.expr], blocks: Sequence[Lines], otherwise: Lines) -> Lines:
    """A long chain of `else if` is laid flat, since Python nests each one inside the last."""
    if len(tests) <= 8:
        for test, block in zip(reversed(tests), reversed(blocks), strict=True):
            otherwise = writer.lines("if _0:\n _1\nelse:\n _2", test, block, otherwise)
        return otherwise
    still = writer.temporary()
    body = writer.lines("_0 = True", still)
    for test, block in zip(tests, blocks, strict=True):
        body += writer.lines("if _0 and _1:\n _0 = False\n _2", still, test, block)
    return body + writer.lines("if _0:\n _1", still, otherwise)


def owned(writer: Writer, behaviour: checked.Behaviour) -> Lines:
    """Starts a rule's or action's function, which is given its `Live`."""
    writer.unit = behaviour
    writer.bind(ME)
    return writer.lines("_0 = me[1]", writer.bind(SELF)) if behaviour.kind else []


def build_modifier(linker: Linker, rule: checked.Rule, decides: Need | None, name: str) -> Lines:
    node, writer = rule.node, Writer(linker, rule.node, decides=decides)
    body = owned(writer, rule) + writer.charge(rule.steps)
    result, *rest = [writer.bind(local) for local in rule.locals]
    it = rest[0] if rule.subject.kind else None
    narrower = node.kind and rule.locals[1].type
    if isinstance(narrower, Kind) and narrower is not rule.subject.kind:
        body += writer.lines("if not _0: return _1", expressions.is_a(writer, rest[0], narrower), result)
    if node.condition is not None:
        body += writer.lines("if not _0: return _1", expressions.lower(writer, node.condition), result)
    body += writer.lines("new = _0", expressions.lower(writer, node.value))
    body += writer.watched("modified(state, me[0], _0, _1, new)", it, result) + writer.lines("return new")
    return writer.finish(name, ["state", ME, *(writer.locals[local] for local in rule.locals)], body)
