"""Makes code that depends on the order of a shuffled zone deal with it, at the places that `ir.order` found.

A statement decides the zone's order just before it reads it. Pure code must not change the game, so it is wrapped in
a probe, which in a checked game tries other orders and reports a breach if the result differs.
"""

from typing import TypeVar

from attrs import evolve, frozen

from ... import ir
from ...runtime import ordering
from ...runtime.built_ins import Order
from ..order import Demands

AnyNode = TypeVar("AnyNode", bound=ir.Node)


def settle_order(node: AnyNode, demands: Demands, mode: ir.Mode, always_probe: bool = False) -> AnyNode:
    """A scenario's game is not checked, but its own lines are there to be, so it has `always_probe`."""
    return ir.rewritten(node, _Ordering(demands, mode, always_probe).visit)


@frozen
class _Ordering:
    demands: Demands
    mode: ir.Mode
    always_probe: bool

    def visit(self, node: ir.Node) -> ir.Node:
        if isinstance(node, ir.Typed):
            assert isinstance(node, ir.Expression)
            if zones := self.demands.probed.get(node):
                return ir.Probe(node.span, node.type, self._pure()._expression(node), tuple(zones), self.always_probe)
            return self._expression(node)
        if isinstance(node, ir.Expect | ir.Note):
            return ir.map_children(node, self._pure().visit)
        if isinstance(node, ir.Ask):
            return ir.map_children(node, lambda part: (self._pure() if part is node.prompt else self).visit(part))
        if isinstance(node, ir.Say) and self.demands.say_may_decide(node):
            return evolve(ir.map_children(node, self.visit), decides=True)
        return ir.map_children(node, self.visit)

    def _pure(self) -> "_Ordering":
        return evolve(self, mode=self.mode._replace(decides=None))

    def _expression(self, node: ir.Expression) -> ir.Expression:
        result, decides = ir.map_children(node, self.visit), self.mode.decides
        if decides is None:
            return result
        demand = self.demands.of_nodes.get(node)
        needed = demand is not None and demand.need >= decides
        if isinstance(result, ir.CallDefine) and self.demands.may_decide(result.define, needed):
            result = evolve(result, mode=ir.Mode(decides=ir.Need.FOR_RESULT if needed else ir.Need.ALWAYS))
        elif isinstance(result, ir.Default):
            result = evolve(result, mode=ir.Mode(decides=decides))
        elif isinstance(result, ir.CallBuiltIn) and needed and isinstance(result.arguments[0].type, ir.ZoneOf):
            # A seat's search stops at the first thing that it cannot see, so there is nothing for it to decide.
            result = evolve(result, decides=not (self.mode.guarded and result.function.order is Order.SEARCH))
        if node in self.demands.printed or (needed and isinstance(node.type, ir.ZoneOf)):
            return ir.CallRuntime(node.span, node.type, ordering.in_order, (result,))
        return result
