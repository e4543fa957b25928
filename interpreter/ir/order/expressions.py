"""Says of each list and hidden zone in an expression whether its order matters there.

Unless a form is known to count or test, its order is taken to matter. Deciding a shuffled zone too early changes no
odds, whereas deciding it too late deals in printed order.
"""

from functools import cache
from typing import assert_never

from ... import ir
from ...runtime.built_ins import Gives, Order
from .demands import ALWAYS, FOR_RESULT, NEVER, Code, Demand, Demands, Link, Read, ReadSort
from .searches import sort_of_search


class OrderInExpressions:
    def __init__(self, program: ir.Program, demands: Demands) -> None:
        self.program, self.demands = program, demands
        self.hidden = [zone for zone in program.zones if zone.visibility == "hidden" and zone.node.sort != "grid"]
        self._code = Code()
        """Gathers the reads and calls of what is being gone through."""
        self._links: list[Link] = []
        self._role = ""
        """What a warning calls the block being traced, such as "a board". It is empty unless the block is pure code."""
        self._is_late = False
        """The block is a scenario or an edit. It is traced after the rules, and must not raise their demands."""
        self._aliases: dict[ir.Value, ir.Value] = {}
        """For a name in an overriding define or a `modify` rule, what it stands for in the first define."""
        self._search = cache(self._sort_of_search)
        self._with_nones = Demand()
        """For a list whose item is only tested for `none`. It is raised if a comprehension may put `none` in lists."""

    def _kept(self, node: ir.Expression, demand: Demand) -> Demand:
        """The demand on a value that is handed on. A zone that stays a zone is not read until later."""
        return NEVER if isinstance(node.type, ir.ZoneOf) else demand

    def _keep(self, node: ir.Expression | None, demand: Demand) -> None:
        if node is not None:
            self._read(node, self._kept(node, demand))

    def _read(self, node: ir.Expression | None, demand: Demand) -> None:
        """Traces an expression. `demand` says how much the order of its result matters."""
        if node is None:
            return
        if isinstance(node.type, ir.ZoneOf):
            if demand is not NEVER:
                self._note(node, self._zones(node), demand)
            demand = NEVER
        match node:
            case ir.ReadLocal():
                if demand is not NEVER and isinstance(node.type, ir.ListOf):
                    self._links.append(Link(self._demand_of(node.local), FOR_RESULT, demand))
            case ir.ReadField() | ir.ReadZone() | ir.ReadProperty() | ir.ReadAmount():
                self._read(node.owner, NEVER)
            case ir.Literal() | ir.This() | ir.ReadOption() | ir.ReadGame() | ir.Named() | ir.Can() | ir.Invalid():
                pass
            case ir.ReadEventValue():
                self._event_values(node, (node.value,), demand)
            case ir.ReadPhaseValue():
                self._event_values(node, node.value.among, demand)
            case ir.ReadResult():
                self._read(node.result, NEVER)
                self._event_values(node, (node.value,), demand)
            case ir.CallDefine():
                self._call(node, demand)
            case ir.CallBuiltIn():
                self._built_in(node, demand)
            case ir.Same():
                self._same(node)
            case ir.Arithmetic() | ir.Logical() | ir.Compare() | ir.Range():
                self._read(node.left, ALWAYS)
                self._read(node.right, ALWAYS)
            case ir.Combine():
                self._read(node.left, demand)
                self._read(node.right, demand if node.operator == "+" else NEVER)
            case ir.Contains():
                self._keep(node.left, ALWAYS)
                self._read(node.right, NEVER)
            case ir.Not() | ir.Negate():
                self._read(node.operand, ALWAYS)
            case ir.IsKind() | ir.Narrow():
                self._read(node.thing, ALWAYS)
            case ir.Conditional():
                self._read(node.condition, ALWAYS)
                self._keep(node.chosen, demand)
                self._keep(node.otherwise, demand)
            case ir.Text():
                for part in node.parts:
                    self._printed(None if isinstance(part, str) else part)
            case ir.MakeList():
                for item in node.items:
                    self._keep(item, ALWAYS)
            case ir.Comprehension():
                for clause in node.clauses:
                    self._read(clause.source, NEVER if ir.alike(node.key, node.item) else demand)
                    self._read(clause.condition, ALWAYS)
                self._keep(node.item, ALWAYS)
                self._read(node.key, ALWAYS)
                if _may_make_none(node) and not self._is_late:
                    self._links.append(Link(self._with_nones, ALWAYS, ALWAYS))
            case ir.ZoneAsList():
                self._read(node.zone, demand)
            case ir.Earlier():
                self._read(node.value, demand)
            case ir.Default() | ir.CallRuntime() | ir.Probe() | ir.ReadShadow():
                pass  # A default is gone through with its parameter, and passes add the others later.
            case _:
                assert_never(node)

    def _printed(self, node: ir.Expression | None) -> None:
        """A text lists what a zone holds even if the zone is itself in a list."""
        if node is None:
            return
        self._read(node, ALWAYS)
        inner = ir.innermost(node.type)
        if isinstance(inner, ir.ZoneOf) and inner is not node.type:
            self._code.reads.append(Read(node, self._zones_of_kind(inner.item), ALWAYS))
            self.demands.printed.add(node)

    def _event_values(self, node: ir.Expression, values: tuple[ir.EventValue, ...], demand: Demand) -> None:
        if demand is not NEVER and isinstance(node.type, ir.ListOf) and not self._is_late:
            self._links += (Link(self._demand_of(value), demand, ALWAYS) for value in values)

    def _same(self, node: ir.Same) -> None:
        sides = node.left, node.right
        left = ir.unnarrowed(node.left)
        if node.right.type is ir.NONE and isinstance(left, ir.CallBuiltIn):
            self._built_in(left, NEVER, only_tested=True)
            return
        is_trivial = any(side.type is ir.NONE or (isinstance(side, ir.MakeList) and not side.items) for side in sides)
        for side in sides:
            self._read(side, NEVER if is_trivial or all(isinstance(each.type, ir.ZoneOf) for each in sides) else ALWAYS)

    def _call(self, node: ir.CallDefine, demand: Demand) -> None:
        self._read(node.owner, NEVER)
        self._code.calls.append((self.demands.defines[node.define], demand))
        if isinstance(node.type, ir.ListOf):
            self._mark(node, demand)
        for value, parameter in zip(node.arguments, node.define.parameters, strict=True):
            passed = ALWAYS
            if isinstance(parameter.type, ir.ListOf):
                self._links.append(Link(passed := Demand(), self._demand_of(parameter), demand))
            self._keep(value, passed)

    def _built_in(self, node: ir.CallBuiltIn, demand: Demand, only_tested: bool = False) -> None:
        """With `only_tested`, all that is asked of the result is whether it is `none`."""
        first, *rest = node.arguments
        is_zone, on_list = isinstance(first.type, ir.ZoneOf), ALWAYS
        match node.function.order:
            case Order.READ:
                pass
            case Order.IGNORED:
                on_list = ALWAYS if node.type is ir.ROLL else NEVER  # a total of rolls lists their faces
            case Order.KEPT:
                on_list = demand
            case Order.SORTED:
                on_list = demand if isinstance(first, ir.Comprehension) and first.key else NEVER
            case Order.SEARCH:
                name = rest[0].value if isinstance(rest[0], ir.Literal) else None
                sort = None if only_tested else self._search(ir.item_of(first.type), name)
                on_list = ALWAYS if sort and not is_zone else NEVER
                if sort and is_zone:
                    self._note(node, self._zones(first), ALWAYS, sort)
            case Order.POSITION | Order.REST if is_zone:
                self._note(node, self._zones(first), ALWAYS, "position")
                finds_a_copy = any(_is_search(ir.unnarrowed(value)) for value in rest)
                on_list = ALWAYS if finds_a_copy else demand if node.function.order is Order.REST else NEVER
            case Order.POSITION | Order.REST:
                if only_tested and node.function.gives is Gives.ITEM:
                    on_list = self._when_only_tested(first)
            case _:
                assert_never(node.function.order)
        if node.function.gives is Gives.TEXT:
            self._printed(first)
        else:
            self._read(first, on_list)
        for value in rest:
            self._keep(value, ALWAYS)

    def _when_only_tested(self, items: ir.Expression) -> Demand:
        """Whether an item is `none` depends only on the list's length, unless the list may itself hold `none`."""
        if not isinstance(items, ir.Comprehension):
            return self._with_nones
        if not _is_filter(items):
            return ALWAYS
        return NEVER if all(_is_zone(clause.source) for clause in items.clauses) else self._with_nones

    # What is known of values and zones

    def _demand_of(self, value: ir.Value) -> Demand:
        """Anyone may read a track, so only parameters and local names have a demand of their own."""
        value = self._aliases.get(value, value)
        if isinstance(value, ir.EventValue):
            has_own = value in value.owner.parameters
        elif isinstance(value, ir.Parameter):
            has_own = isinstance(value.owner, ir.Define)
        else:
            has_own = isinstance(value, ir.Local | ir.Define)
        return self.demands.of_values[value, bool(self._role) and isinstance(value, ir.Local)] if has_own else ALWAYS

    def _anywhere(self, demand: Demand) -> Demand:
        """The demand on a parameter's default. One default serves every call, so it meets the greatest need of any."""
        self._links.append(Link(outside := Demand(), demand, ALWAYS))
        return outside

    def _mark(self, node: ir.Expression, demand: Demand) -> None:
        # An action's opening `let` is gone through twice, and only its body may decide.
        if not self._role:
            self.demands.of_nodes[node] = demand

    def _note(self, node: ir.Expression, zones: tuple[ir.Zone, ...], demand: Demand, sort: ReadSort = "list") -> None:
        if zones:
            self._code.reads.append(Read(node, zones, demand, sort))
            self._mark(node, demand)

    def _zones(self, node: ir.Expression, into_defines: bool = True) -> tuple[ir.Zone, ...]:
        """The hidden zones that an expression may give."""
        if isinstance(node, ir.ReadZone):
            return (node.zone,) if node.zone in self.hidden else ()
        if isinstance(node, ir.Conditional):
            return self._zones(node.chosen, into_defines) + self._zones(node.otherwise, into_defines)
        if into_defines and isinstance(node, ir.CallDefine) and not (node.define.kind or node.define.modifiers):
            gives = (part for part in ir.walk(*self.program.define_code[node.define]) if isinstance(part, ir.Give))
            return tuple({zone: None for give in gives for zone in self._zones(give.value, False)})
        return self._zones_of_kind(ir.item_of(node.type))

    def _zones_of_kind(self, kind: ir.Type | None) -> tuple[ir.Zone, ...]:
        return tuple(zone for zone in self.hidden if isinstance(kind, ir.Kind) and zone.holds and zone.holds.is_a(kind))

    def _sort_of_search(self, kind: ir.Type | None, name: object) -> ReadSort | None:
        if not isinstance(kind, ir.Kind):
            return None
        if not self._is_late:
            self.demands.searches.add((kind, name))
        return sort_of_search(self.program, (kind, name), self.demands.copies)


def _is_search(node: ir.Expression) -> bool:
    return isinstance(node, ir.CallBuiltIn) and node.function.order is Order.SEARCH


def _is_zone(node: ir.Expression) -> bool:
    return isinstance(node, ir.ZoneAsList) or isinstance(node.type, ir.ZoneOf)


def _may_make_none(node: ir.Comprehension) -> bool:
    return ir.is_reference(node.item.type) and not isinstance(node.item.type, ir.ZoneOf) and not _is_filter(node)


def _is_filter(node: ir.Comprehension) -> bool:
    item = ir.unnarrowed(node.item)
    return isinstance(item, ir.ReadLocal) and any(item.local is clause.local for clause in node.clauses)
