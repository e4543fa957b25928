"""Expressions to Python."""

import ast
from collections.abc import Callable
from typing import Any

from ...grammar import nodes
from ..checker import definitions as checked
from ..checker.types import DIE, NONE, NUMBER, ROLL, TEXT, CellOf, Kind, ListOf, Record, Type, ZoneOf, item_of
from ..runtime.functions import FEW
from ..runtime.things import CELL, EVERYONE
from ..runtime.values import BLANK
from . import calls, loops, masks
from .writer import ME, SELF, Writer

# Python compares quickest below 2**30, so the real limit is tested only beyond that.
_WITHIN = f"(n if {1 - 2**30} < (n := _0) < {2**30 - 1} else within(n))"
_ARITHMETIC = {"+": "_0 + _1", "-": "_0 - _1", "*": "_0 * _1", "/": "_0 // _1", "%": "_0 % _1"}
_BUILT_IN_VALUES = {
    "players": "state.players",
    "chooser": "state.players[state.seat]",
    "winners": "(state.ending[0] if state.ending else ())",
    "ended": "(state.ending is not None)",
    "ending": "(state.ending[2] if state.ending else '')",
}
_BUILT_IN_FIELDS = {
    "name": "_0.name",
    "description": "_0.description",
    "seat": "_0.seat",
    "cell": f"values[_0.at + {CELL}]",
    "holder": "holder(state, _0)",
    "row": "_0.row",
    "column": "_0.column",
    "occupant": "values[_0.slot]",
    "faces": "_0.faces",
}


def lower(writer: Writer, node: nodes.Expression) -> ast.expr:
    if node in writer.program.listed:
        return probed(writer, node, lambda inner: stored_list(inner, node))
    return _lower(writer, node)


def _lower(writer: Writer, node: nodes.Expression) -> ast.expr:
    demands = writer.program.demands
    if demands and node in demands.probed and node not in writer.program.listed:
        return probed(writer, node, lambda inner: _value(inner, node))
    is_printed = demands and writer.decides and node in demands.printed
    if is_printed or (writer.needs_order(node) and is_zone(writer, node)):
        return writer.at(node).py("in_order(state, _0)", _value(writer, node))
    return _value(writer, node)


def probed(writer: Writer, root: nodes.Node, write: Callable[[Writer], ast.expr]) -> ast.expr:
    """Pure code, which a checked game also tries in other orders if it may see a shuffled zone in printed order."""
    zones = writer.program.demands and writer.program.demands.probed.get(root)
    if not zones:
        return write(writer)
    function, held = writer.pure().function(lambda inner: inner.lines("return _0", write(inner)))
    plans = writer.constant([writer.layout[zone] for zone in zones])
    # A scenario's game is not checked, but its own lines are there to be.
    always = writer.in_scenario
    return writer.py("probe(state, _0, _1, _2, _3, _4)", always, writer.constant(root.span), plans, function, held)


def _value(writer: Writer, node: nodes.Expression) -> ast.expr:
    match node:
        case nodes.Number() | nodes.Flag():
            return writer.constant(node.value)
        case nodes.Nothing():
            return writer.constant(None)
        case nodes.Self():
            return writer.local(SELF)
        case nodes.Name():
            return read(writer, writer.meaning(node), None, ordered=writer.needs_order(node))
        case nodes.Field():
            return _field(writer.at(node), node)
        case nodes.Binary():
            return _binary(writer.at(node), node)
        case nodes.Call():
            return calls.lower_call(writer.at(node), node)
        case nodes.Text():
            return _text(writer.at(node), node)
        case nodes.Unary(operator="not"):
            return writer.py("not _0", lower(writer, node.operand))
        case nodes.Unary(operand=nodes.Number(value=value)):
            return writer.constant(-value)
        case nodes.Unary():
            return within(writer.at(node), writer.at(node).py("-_0", lower(writer, node.operand)))
        case nodes.Conditional():
            parts = (lower(writer, part) for part in (node.condition, node.chosen, node.otherwise))
            return writer.py("(_1 if _0 else _2)", *parts)
        case nodes.ListOf():
            listed = writer.py("(_0,)", [comparable(writer, item) for item in node.items])
            return writer.at(node).py("nested(state, _0)", listed) if may_be_long(writer, *node.items) else listed
        case nodes.Comprehension():
            return loops.reduced(writer.at(node), "list", node)
    raise AssertionError(node)


def within(writer: Writer, number: ast.expr) -> ast.expr:
    return writer.py(_WITHIN, number)


def may_be_long(writer: Writer, *parts: nodes.Expression) -> bool:
    """Whether any is a list or a text whose length is not plain to see."""
    return any(
        may_be_long(writer, *part.items)
        if isinstance(part, nodes.ListOf)
        else _is_sequence(writer.type_of(part)) and not _is_plain_text(part)
        for part in parts
    )


def _is_sequence(found: Type) -> bool:
    return found is TEXT or isinstance(found, ListOf)


def _is_plain_text(node: nodes.Expression) -> bool:
    return isinstance(node, nodes.Text) and all(isinstance(part, str) for part in node.parts)


def is_zone(writer: Writer, node: nodes.Expression) -> bool:
    return isinstance(writer.type_of(node), ZoneOf)


def declared_zone(writer: Writer, node: nodes.Expression) -> checked.Zone | None:
    meaning = writer.meaning(node.name if isinstance(node, nodes.Field) else node)
    return meaning if isinstance(meaning, checked.Zone) else None


def items(writer: Writer, node: nodes.Expression) -> ast.expr:
    """A list, or a zone's own list, to be read at once."""
    if not is_zone(writer, node):
        return _lower(writer, node)
    zone = declared_zone(writer, node)
    if zone is not None and zone.kind is None and not writer.needs_order(node):
        return writer.py("state.contents[_0]", writer.layout[zone].order)
    return writer.at(node).py("state.contents[_0.index]", _lower(writer, node))


def stored_list(writer: Writer, node: nodes.Expression) -> ast.expr:
    """A list that later moves do not change."""
    return writer.py("listed_out(state, _0)", items(writer, node)) if is_zone(writer, node) else _lower(writer, node)


def comparable(writer: Writer, node: nodes.Expression) -> ast.expr:
    """A range does not compare with a tuple, so lists inside lists and keys are always tuples."""
    if isinstance(writer.type_of(node), ListOf) and not isinstance(node, nodes.ListOf | nodes.Comprehension):
        return writer.at(node).py("listed_out(state, _0)", lower(writer, node))
    return lower(writer, node)


def several(writer: Writer, node: nodes.Expression) -> ast.expr:
    """A list, where one item may stand for a list of it."""
    if isinstance(writer.type_of(node), ListOf | ZoneOf):
        return stored_list(writer, node)
    return writer.py("(_0,)", lower(writer, node))


def seen(writer: Writer, thing: ast.expr, found: Type | None) -> ast.expr:
    """The thing, behind a guard if this code acts for one seat."""
    if writer.linker.guarded and isinstance(found, Kind) and writer.layout.may_be_unseen(found):
        in_the_open = f"_0 is not None and (n := values[_1.at]) is not None and n.viewers == {EVERYONE}"
        return writer.py(f"(_1 if {in_the_open} else seen_thing(state, _1))", *writer.reused(thing))
    return thing


def slot(writer: Writer, value: checked.Value, owner: ast.expr | None) -> ast.expr:
    """Where a value that can change is kept."""
    layout = writer.layout
    if isinstance(value, checked.PhaseValue):
        if len(value.among) == 1:
            return slot(writer, value.among[0], None)
        return writer.py("slot_of(state, _0)", writer.constant({layout[v.owner]: layout.slots[v] for v in value.among}))
    if not isinstance(value, checked.Field):
        return writer.constant(layout.slots[value])
    field = layout[value.root]
    return writer.constant(field.slot) if owner is None else writer.attribute(owner, field.attribute)


def running_slot(writer: Writer, value: checked.EventValue) -> ast.expr:
    """For `phase.value`, which is an error while the phase is not running."""
    test = "values[_0] is not UNSET" if value.owner.guarded else "is_running(state, _1)"
    return writer.py(
        f"(_0 if {test} else not_running(_1))", slot(writer, value, None), writer.constant(writer.layout[value.owner])
    )


def read(
    writer: Writer, value: checked.Value, owner: ast.expr | None, owner_type: Type | None = None, ordered: bool = False
) -> ast.expr:
    """`ordered` says that the order of what a define gives matters."""
    if value in writer.locals:
        return writer.local(value)
    if isinstance(value, checked.Constant):
        return (
            writer.constant(value.value)
            if owner is None
            else writer.py("_0.amounts.get(_1, 0)", owner, int(value.value))
        )
    if isinstance(value, checked.BuiltIn):
        if owner is None and value.name not in _BUILT_IN_FIELDS:
            return writer.py(_BUILT_IN_VALUES[value.name]) if value.name != "blank" else writer.constant(BLANK)
        thing = seen(writer, owner or writer.local(SELF), owner_type or writer.program.thing)
        return writer.py(_BUILT_IN_FIELDS[value.name], thing)
    if isinstance(value, checked.Member):
        owner = owner or (writer.local(SELF) if value.kind else None)
        if isinstance(value, checked.Define):
            return calls.call_define(writer, value, owner, [], ordered)
        return _member(writer, value, owner)
    if isinstance(value, checked.Parameter) and isinstance(value.owner, checked.Ability):
        return writer.py("_0[2][_1]", writer.local(ME), value.place)
    if value.private and writer.linker.guarded:
        return writer.py("never_seen()")
    return writer.py("values[_0]", slot(writer, value, None))


def _member(writer: Writer, member: checked.Member, owner: ast.expr | None) -> ast.expr:
    made = writer.layout[member.root]
    if owner is None:
        return writer.py("never_seen()" if member.private and writer.linker.guarded else "values[_0]", made.slot)
    if member.private and writer.linker.guarded:
        owner = writer.py("owned_thing(state, _0)", owner)
    value = writer.attribute(seen(writer, owner, member.kind), made.attribute)
    return writer.py("values[_0]", value) if member.changes else value


def _field(writer: Writer, node: nodes.Field) -> ast.expr:
    value = writer.meaning(node.name)
    owner_type = writer.program.type_of.get(node.owner)
    if isinstance(value, checked.EventValue):
        if value.private and writer.linker.guarded:
            return writer.py("never_seen()")
        if isinstance(owner_type, Record):
            return writer.py("_0[_1]", lower(writer, node.owner), value.place)
        return writer.local(value) if value in writer.locals else writer.py("values[_0]", running_slot(writer, value))
    if value is None:
        # A field of an item of a list that is always empty.
        return writer.constant(None)
    return read(writer, value, owner_type and lower(writer, node.owner), owner_type, writer.needs_order(node))


def _text(writer: Writer, node: nodes.Text) -> ast.expr:
    if _is_plain_text(node):
        return writer.constant("".join(map(str, node.parts)))
    show = masks.masked if writer.masking else lower
    return told(writer, [writer.constant(part) if isinstance(part, str) else show(writer, part) for part in node.parts])


def told(writer: Writer, parts: list[ast.expr]) -> ast.expr:
    text = writer.py("tell(state, _0)", parts)
    return writer.py("as_seen(_0, state.viewer)", text) if writer.linker.guarded else text


def _binary(writer: Writer, node: nodes.Binary) -> ast.expr:
    operator = node.operator
    if operator in ("is", "is not", "in", "not in"):
        test = _same(writer, node) if operator.startswith("is") else _inside(writer, node)
        return writer.py("not _0", test) if "not" in operator else test
    if operator in ("<", "<=", ">", ">="):
        sides = (
            (stored_list if is_zone(writer, side) else comparable)(writer, side) for side in (node.left, node.right)
        )
        return writer.py(f"_0 {operator} _1", *sides)
    if isinstance(writer.type_of(node), ListOf) and operator != "..":
        return combined(writer, operator, writer.type_of(node), items(writer, node.left), items(writer, node.right))
    left, right = lower(writer, node.left), lower(writer, node.right)
    if operator in ("and", "or"):
        return writer.py(f"(_0 {operator} _1)", left, right)
    if operator == "..":
        return writer.py("range(_0, _1 + 1)", left, right)
    return combined(writer, operator, writer.type_of(node), left, right)


def combined(writer: Writer, operator: str, found: Type, left: ast.expr, right: ast.expr) -> ast.expr:
    if isinstance(found, ListOf):
        listed = writer.py("concatenate(state, _0, _1)" if operator == "+" else "without(state, _0, _1)", left, right)
        return writer.py("nested(state, _0)", listed) if _is_sequence(found.item) else listed
    if found is TEXT:
        return told(writer, [left, right])
    if found is ROLL:
        return writer.py("total_roll(state, (_0, _1))", left, right)
    result = writer.py(_ARITHMETIC[operator], left, right)
    shrinks = operator == "%" or (operator == "/" and isinstance(right, ast.Constant) and right.value != -1)
    return result if shrinks else within(writer, result)


def _same(writer: Writer, node: nodes.Binary) -> ast.expr:
    kind: Any = writer.meaning(node.right)
    left = writer.type_of(node.left)
    if isinstance(kind, Kind):
        thing = seen(writer, lower(writer, node.left), left)
        return is_a(writer, thing, kind)
    right, sides = writer.type_of(node.right), (node.left, node.right)
    if (
        NONE in (left, right)
        or left is DIE
        or isinstance(left, CellOf)
        or (isinstance(left, ZoneOf) and isinstance(right, ZoneOf))
    ):
        both = [lower(writer, side) for side in sides]
        # Python warns of `is` beside a literal.
        is_literal = any(isinstance(side, ast.Constant | ast.Tuple) for side in both[: 1 + (right is not NONE)])
        return writer.py("_0 == _1" if is_literal else "_0 is _1", *both)
    if isinstance(left, Kind):
        return writer.py("_0 is _1", *(seen(writer, lower(writer, side), writer.type_of(side)) for side in sides))
    if isinstance(left, ListOf | ZoneOf):
        return writer.py("listed_out(state, _0) == listed_out(state, _1)", *(items(writer, side) for side in sides))
    return writer.py("_0 == _1", *(lower(writer, side) for side in sides))


def is_a(writer: Writer, thing: ast.expr, kind: Kind) -> ast.expr:
    """`isinstance` is slow to say no."""
    if kind.children:
        return writer.py("type(_0) in _1", thing, writer.constant(writer.layout.family(kind)))
    return writer.py("type(_0) is _1", thing, writer.constant(writer.layout[kind].make))


def _inside(writer: Writer, node: nodes.Binary) -> ast.expr:
    wanted, among = comparable(writer, node.left), node.right
    if is_zone(writer, among):
        test = "seen_in(state, _0, _1)" if writer.linker.guarded else "((n := _0) is not None and values[n.at] is _1)"
        return writer.py(test, wanted, lower(writer, among))
    if isinstance(among, nodes.Binary) and among.operator == ".." and writer.type_of(node.left) is NUMBER:
        low, high = lower(writer, among.left), lower(writer, among.right)
        return writer.py("((_3 := _0) is not None and _1 <= _3 <= _2)", wanted, low, high, writer.temporary())
    wanted = seen(writer, wanted, writer.type_of(node.left))
    if isinstance(among, nodes.ListOf):
        return writer.py("_1 in _0", lower(writer, among), wanted)
    if isinstance(node.left, nodes.Name) and item_of(writer.type_of(among)) is not NUMBER:  # so it is no range
        test = f"(_1 in _2 if len(_2 := _0) <= {FEW} else contains(state, _2, _1))"
        return writer.py(test, lower(writer, among), wanted, writer.temporary())
    return writer.py("contains(state, _0, _1)", lower(writer, among), wanted)
