"""Works out which orders a formula that a user typed may depend on: of dice, of a list that it is given, or of zones.

Odds count each handful of dice or cards once if its order cannot matter. So this errs toward "it matters", which only
costs time.
"""

from collections.abc import Sequence
from typing import NamedTuple, cast

from ....grammar import nodes
from ... import ir
from ...runtime.built_ins import Order
from .demands import ALWAYS, NEVER, Code, Demand, Demands, Use
from .statements import OrderInStatements

_FACES = ir.Zone("faces", cast(nodes.Zone, None))
"""Stands for the faces of every roll, so that reads of them are followed through calls as those of a zone are."""


class Orders(NamedTuple):
    of_faces: bool
    of_lists: set[ir.Local]
    of_zones: set[ir.Zone]
    shuffled: set[ir.Zone]
    """The zones that the rules ever shuffle."""


def orders_read_by(program: ir.Program, formula: ir.Expression, given: Sequence[ir.Local]) -> Orders:
    return _OrderInFormula(program).of_formula(formula, given)


class _OrderInFormula(OrderInStatements):
    def __init__(self, program: ir.Program) -> None:
        super().__init__(program, Demands())
        self.hidden = [zone for zone in program.zones if zone.node.sort != "grid"]

    def of_formula(self, formula: ir.Expression, given: Sequence[ir.Local]) -> Orders:
        self.of_program()
        code = self._code = Code()
        self._read(formula, ALWAYS)
        self.demands.solve(self._links, [code])
        zones = {zone for zone, _ in self.demands.reach.get(Use(code, False), {})}
        lists = {local for local in given if self._demand_of(local).need is not ir.Need.NEVER}
        return Orders(_FACES in zones, lists, zones - {_FACES}, self.shuffled)

    def _read(self, node: ir.Expression | None, demand: Demand) -> None:
        if is_faces_of_a_roll(node):
            self._note(cast(ir.Expression, node), (_FACES,), demand)
        elif node is not None and prints(node, ir.ROLL):
            self._note(node, (_FACES,), ALWAYS)
        elif isinstance(node, ir.Combine) and node.operator == "-" and _may_have_unlike_equals(node.left):
            demand = ALWAYS
        super()._read(node, demand)

    def _built_in(self, node: ir.CallBuiltIn, demand: Demand, only_tested: bool = False) -> None:
        first, order = node.arguments[0], node.function.order
        if order is Order.IGNORED and node.type is ir.ROLL:  # the order of a total shows only where its faces are read
            self._read(first, NEVER)
        elif order is Order.SEARCH and not only_tested and isinstance(first.type, ir.ListOf):
            for value in node.arguments:
                self._read(value, ALWAYS)
        else:
            keeps_one_of_equals = node.function.distinct and _may_have_unlike_equals(first)
            # `first(list) is none` depends on the order if the list holds `none`.
            super()._built_in(node, ALWAYS if keeps_one_of_equals else demand, only_tested and order is Order.SEARCH)


def is_faces_of_a_roll(node: ir.Node | None) -> bool:
    return isinstance(node, ir.ReadProperty) and node.name == "faces" and node.owner.type is not ir.DIE


def prints(node: ir.Node, printed: ir.Type) -> bool:
    """Whether the node makes a text out of values of that type."""
    if not isinstance(node, ir.Text | ir.Combine | ir.CallBuiltIn) or node.type is not ir.TEXT:
        return False
    return any(isinstance(part, ir.Typed) and ir.innermost(part.type) is printed for part in ir.children(node))


def _may_have_unlike_equals(items: ir.Expression) -> bool:
    """Two rolls of several dice are equal if their totals are, though their faces differ."""
    return ir.innermost(items.type) is ir.ROLL and not is_faces_of_a_roll(items)
