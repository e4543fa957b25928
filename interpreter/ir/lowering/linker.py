"""Ties a program's functions to one another and to the runtime's records. No function's body is lowered yet."""

from collections.abc import Sequence

from ....grammar.source import NOWHERE
from ... import ir
from ...runtime import model
from .. import low
from ..order import Demands
from ..passes.kind_tests import add_kind_tests
from .building import At
from .checks import block_function, link_checks, reading_function
from .components import link_components
from .context import LIVE, THIS, Backend, Context, Linkage, free_symbols
from .defines import default_function, define_function, modifier_function
from .events import entry_function, link_event, link_rule
from .expressions import lower_expression
from .offers import link_action


class _Context(Context):
    def expression(self, node: ir.Expression) -> low.Expression:
        return lower_expression(self, node)


class Linker(Linkage):
    def __init__(self, program: ir.Program, demands: Demands | None, backend: Backend) -> None:
        super().__init__(program, demands, backend)
        self._defines: dict[tuple[ir.Define, ir.Mode], low.Function | low.FunctionTable] = {}
        self._defaults: dict[tuple[ir.Value, ir.Mode], low.Function] = {}
        self._entries: dict[ir.Event, low.Function] = {}
        link_components(self)
        for event in program.events.values():
            link_event(self, event)
            if isinstance(event, ir.Action):
                link_action(self, event)
        for rule in program.rule_code:
            link_rule(self, rule)
        link_checks(self)
        backend.install(self.layout.compiled, "start", self.entry(program.events["main"]))

    def context(self, mode: ir.Mode = ir.PURE, unit: ir.Unit | None = None, pauses: bool = False) -> Context:
        return _Context(self, mode, unit, pauses)

    def define(self, root: ir.Define, mode: ir.Mode) -> low.Function | low.FunctionTable:
        if (root, mode) not in self._defines:
            rules, kinds = self.layout.rules, self.layout.kinds
            modifiers = {rules[rule].number: modifier_function(self, rule, root, mode) for rule in root.modifiers}
            table = low.FunctionTable(modifiers)
            own = {each.kind: define_function(self, each, mode, table) for each in (root, *root.overridden)}
            if root.kind is None or not root.overridden:
                self._defines[root, mode] = own[root.kind]
            else:
                nearest = {kind: next(own[k] for k in kind.lineage() if k in own) for kind in root.kind.family()}
                self._defines[root, mode] = low.FunctionTable({kinds[k].number: each for k, each in nearest.items()})
        return self._defines[root, mode]

    def default(self, parameter: ir.Parameter | ir.EventValue, mode: ir.Mode) -> low.Function:
        if (parameter, mode) not in self._defaults:
            self._defaults[parameter, mode] = default_function(self, parameter, mode)
        return self._defaults[parameter, mode]

    def entry(self, event: ir.Event) -> low.Function:
        if event not in self._entries:
            self._entries[event] = entry_function(self, event)
        return self._entries[event]

    # Code that is not part of the rules

    def expression(self, node: ir.Expression, guarded: bool) -> low.Function:
        """What someone typed, as a function of the state."""
        return reading_function(self, node, ir.Mode(guarded))

    def formula(self, node: ir.Expression, given: tuple[ir.Local, ...], guarded: bool) -> low.Function:
        """What someone typed, as a function of the state and a tuple with a value for each given name."""
        variables = [low.Variable(each.type, True, each) for each in given]

        def write(code: Context) -> low.Block:
            return (At(node.span).returns(code.expression(code.prepared(node))),)

        return self.context(ir.Mode(guarded)).closure(node.span, variables, node.type, write).function

    def statements(self, block: ir.Block, guarded: bool) -> low.Function:
        """An edit, as a function of the state and the frame to go on with."""
        return block_function(self, At(block[0].span if block else NOWHERE), block, None, guarded)

    def fragment(self, node: ir.Expression, given: Sequence[ir.Value], guarded: bool) -> low.Function | None:
        """Any expression of the rules, as a function of the state and a tuple with a value for each given symbol.

        There is none if it needs another local. An event's value that is not given is read from the state.
        """
        if any(each not in given and not isinstance(each, ir.EventValue) for each in free_symbols([node])):
            return None
        types: dict[ir.Value, ir.Type] = {THIS: self.program.thing, LIVE: low.Native(model.Live)}
        variables = [low.Variable(types.get(each, each.type), each not in types, each) for each in given]

        def write(code: Context) -> low.Block:
            return (At(node.span).returns(code.expression(add_kind_tests(code.prepared(node)))),)

        return self.context(ir.Mode(guarded)).closure(node.span, variables, node.type, write).function
