"""The values of a pack's `for` names: puts them into its expressions, and works out its `if` parts while loading."""

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from ...grammar import nodes
from ...grammar.diagnostics import Diagnostic, RulebookError, did_you_mean
from ...grammar.printer import print_expression
from .pack_places import Place

N = TypeVar("N", bound=nodes.Node)
Values = Mapping[str, nodes.Expression | Place]
Enums = Mapping[str, Sequence[nodes.Name]]
VARYING = "For cards that come and go with an option, write 'with copies = if … then 1 else 0'."

_Known = bool | int | str | nodes.Name
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": operator.mod,
}
_ORDERS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def mistake(place: nodes.Node, message: str, hint: str) -> RulebookError:
    return RulebookError([Diagnostic(place.span, message, hint)])


def written(value: nodes.Expression | Place) -> nodes.Expression:
    return value.name if isinstance(value, Place) else value


def with_values(node: N, values: Values) -> N:
    """The node with each value in the place of its name, wherever that name is read."""
    label = node.ability if isinstance(node, nodes.Use) else getattr(node, "name", None)
    clauses: Sequence[nodes.Clause] = getattr(node, "clauses", ())

    def change(child: nodes.Node) -> nodes.Node:
        if not isinstance(child, nodes.Clause):
            return child if child is label else _read(child, _without(values, clauses))
        outer = _without(values, clauses[: [each is child for each in clauses].index(True)])
        condition = child.condition and _read(child.condition, _without(outer, [child]))
        return nodes.with_fields(child, source=_read(child.source, outer), condition=condition)

    return nodes.rewrite(node, change)


def _without(values: Values, clauses: Sequence[nodes.Clause]) -> Values:
    bound = {clause.name.text for clause in clauses}
    return {name: value for name, value in values.items() if name not in bound}


def _read(node: N, values: Values) -> N | nodes.Expression:
    if isinstance(node, nodes.Name):
        return written(values.get(node.text, node))
    if isinstance(node, nodes.Field) and isinstance(node.owner, nodes.Name):
        owner = values.get(node.owner.text)
        if isinstance(owner, Place):
            return owner.column(node.name)
    return with_values(node, values)


class Conditions:
    """Works out conditions in which every value is written out. An enum's value is kept as its name."""

    def __init__(self, enums: Enums) -> None:
        self._positions = {
            value.text: (enum, position) for enum, values in enums.items() for position, value in enumerate(values)
        }

    def hold(self, clauses: Sequence[nodes.Clause], values: Values) -> bool:
        return all(
            clause.condition is None or self._flag(_read(clause.condition, _without(values, clauses[number:])))
            for number, clause in enumerate(clauses, 1)
        )

    def _value(self, node: nodes.Expression) -> _Known:
        match node:
            case nodes.Number(value) | nodes.Flag(value):
                return value
            case nodes.Text(parts) if all(isinstance(part, str) for part in parts):
                return "".join(map(str, parts))
            case nodes.Name(text) if text in self._positions:
                return nodes.Name(text)
            case nodes.Unary("not", operand):
                return not self._flag(operand)
            case nodes.Unary("-", operand):
                return -self._number(operand)
            case nodes.Binary(sign) if sign != "..":
                return self._binary(node)
        near = did_you_mean(node.text, self._positions) if isinstance(node, nodes.Name) else ""
        hint = near or f"It can compare the 'for' names before it, numbers, texts and enum values. {VARYING}"
        raise mistake(node, f"a card's 'if' cannot use '{print_expression(node)}'", hint)

    def _binary(self, node: nodes.Binary) -> _Known:
        sign, left, right = node.operator, node.left, node.right
        if sign == "and":
            return self._flag(left) and self._flag(right)
        if sign == "or":
            return self._flag(left) or self._flag(right)
        if sign in ("is", "is not"):
            return self._equal(left, right) == (sign == "is")
        if sign in ("in", "not in"):
            return self._among(left, right) == (sign == "in")
        if sign in _ORDERS:
            self._equal(left, right)  # refuses values of two types
            return _ORDERS[sign](self._rank(left), self._rank(right))
        if sign in ("/", "%") and self._number(right) == 0:
            raise mistake(node, "this divides by zero", "")
        return _ARITHMETIC[sign](self._number(left), self._number(right))

    def _among(self, item: nodes.Expression, among: nodes.Expression) -> bool:
        if isinstance(among, nodes.Binary) and among.operator == "..":
            return self._number(among.left) <= self._number(item) <= self._number(among.right)
        if isinstance(among, nodes.ListOf):
            return sum(self._equal(item, each) for each in among.items) > 0
        raise mistake(among, "in a card's 'if', 'in' needs a range or a list that is written out", VARYING)

    def _equal(self, left: nodes.Expression, right: nodes.Expression) -> bool:
        one, other = self._value(left), self._value(right)
        if self._type(one) != self._type(other):
            raise mistake(right, f"'{print_expression(left)}' cannot be compared with '{print_expression(right)}'", "")
        return one == other

    def _type(self, value: _Known) -> type | str:
        return self._positions[value.text][0] if isinstance(value, nodes.Name) else type(value)

    def _rank(self, node: nodes.Expression) -> int:
        value = self._value(node)
        return self._positions[value.text][1] if isinstance(value, nodes.Name) else self._number(node)

    def _number(self, node: nodes.Expression) -> int:
        value = self._value(node)
        if isinstance(value, bool) or not isinstance(value, int):
            raise mistake(node, f"a card's 'if' needs a number here, but this is '{print_expression(node)}'", "")
        return value

    def _flag(self, node: nodes.Expression) -> bool:
        value = self._value(node)
        if not isinstance(value, bool):
            message = f"a card's 'if' needs a condition, but this is '{print_expression(node)}'"
            raise mistake(node, message, "Compare it with something, as in 'if rank > 2'.")
        return value
