"""Says of each list and hidden zone in an expression whether its order matters there.

Unless a form is known to count or test, its order is taken to matter. Deciding a shuffled zone too early changes no
odds, whereas deciding it too late deals in printed order.
"""

from collections import Counter, defaultdict
from functools import cache, cached_property
from typing import Any

from ...grammar import nodes
from .definitions import BuiltIn, Card, Define, EventValue, Local, Parameter, PhaseValue, Program, Value, Zone
from .demands import ALWAYS, FOR_RESULT, NEVER, Code, Demand, Demands, Link, Read, Sort
from .names import plain_text
from .types import NONE, ROLL, Kind, ListOf, Type, ZoneOf, item_of

_COUNTING = ("count", "empty", "sum", "min", "max", "any", "all", "full", "cell", "cells", "lines")
_BY_POSITION = ("first", "last", "item", "take", "skip", "position")
_KEEPING_ORDER = ("reversed", "distinct", "earlier")
_SORTING = ("sorted", "highest", "lowest")


class OrderInExpressions:
    def __init__(self, program: Program, demands: Demands) -> None:
        self.program, self.demands = program, demands
        self.hidden = [zone for zone in program.zones if zone.visibility == "hidden" and zone.node.sort != "grid"]
        self._code = Code()
        """Gathers the reads and calls of what is being gone through."""
        self._links: list[Link] = []
        self._role = ""
        """What the present block is, if it is pure."""
        self._is_late = False
        self._aliases: dict[Value, Value] = {}
        """For a name in an overriding define or a `modify` rule, what it stands for in the first define."""
        self._search = cache(self._sort_of_search)

    def _kept(self, node: nodes.Expression, demand: Demand) -> Demand:
        """The demand on a value that is handed on. A zone that stays a zone is not read until later."""
        return NEVER if isinstance(self._type(node), ZoneOf) and node not in self.program.listed else demand

    def _keep(self, node: nodes.Expression | None, demand: Demand) -> None:
        if node is not None:
            self._read(node, self._kept(node, demand))

    def _read(self, node: nodes.Expression | None, demand: Demand) -> None:
        if node is None or (found := self._type(node)) is None:
            return
        if isinstance(found, ZoneOf):
            if demand is not NEVER:
                self._note(node, self._zones(node), demand)
            demand = NEVER
        match node:
            case nodes.Name():
                self._value(node, self.program.meaning.get(node), demand)
            case nodes.Field():
                self._read(node.owner, NEVER)
                self._value(node, self.program.meaning.get(node.name), demand)
            case nodes.Binary():
                self._binary(node, demand)
            case nodes.Call():
                self._call(node, demand)
            case nodes.Unary():
                self._read(node.operand, ALWAYS)
            case nodes.Conditional():
                self._read(node.condition, ALWAYS)
                self._keep(node.chosen, demand)
                self._keep(node.otherwise, demand)
            case nodes.Text():
                for part in node.parts:
                    self._printed(None if isinstance(part, str) else part)
            case nodes.ListOf():
                for part in node.items:
                    self._keep(part, ALWAYS)
            case nodes.Comprehension():
                for clause in node.clauses:
                    self._read(clause.source, NEVER if node.key == node.item else demand)
                    self._read(clause.condition, ALWAYS)
                self._keep(node.item, ALWAYS)
                self._read(node.key, ALWAYS)

    def _printed(self, node: nodes.Expression | None) -> None:
        """A text lists what a zone holds even if the zone is itself in a list."""
        self._read(node, ALWAYS)
        found = inner = node and self._type(node)
        while isinstance(inner, ListOf):
            inner = inner.item
        if node and isinstance(inner, ZoneOf) and inner is not found:
            self._code.reads.append(Read(node, self._zones_of_kind(inner.item), ALWAYS))
            self.demands.printed[node] = True

    def _value(self, node: nodes.Expression, value: Any, demand: Demand) -> None:
        if isinstance(value, Define):
            self._calls(node, value, demand)
        elif demand is not NEVER and isinstance(self._type(node), ListOf):
            for each in value.among if isinstance(value, PhaseValue) else [value]:
                if not isinstance(each, EventValue):
                    self._links.append(Link(self._demand_of(each), FOR_RESULT, demand))
                elif not self._is_late:
                    self._links.append(Link(self._demand_of(each), demand, ALWAYS))

    def _calls(self, node: nodes.Expression, define: Define, demand: Demand) -> None:
        self._code.calls.append((self.demands.defines[define.root], demand))
        if isinstance(self._type(node), ListOf):
            self._mark(node, demand)

    def _binary(self, node: nodes.Binary, demand: Demand) -> None:
        left = right = ALWAYS
        types = self._type(node.left), self._type(node.right)
        if node.operator in ("+", "-"):
            left, right = demand, demand if node.operator == "+" else NEVER
        elif node.operator in ("in", "not in"):
            left, right = self._kept(node.left, ALWAYS), NEVER
        elif types[1] is NONE and isinstance(node.left, nodes.Call) and self._is_built_in(node.left):
            self._built_in(node.left, NEVER, only_tested=True)
            self._read(node.right, NEVER)
            return
        elif node.operator in ("is", "is not"):
            is_empty = any(side == nodes.ListOf(()) for side in (node.left, node.right))
            if NONE in types or is_empty or all(isinstance(each, ZoneOf) for each in types):
                left = right = NEVER
        self._read(node.left, left)
        self._read(node.right, right)

    def _call(self, node: nodes.Call, demand: Demand) -> None:
        callee, given = self.program.meaning.get(node.name), self.program.meaning.get(node)
        self._read(node.owner, NEVER)
        if self._is_built_in(node):
            self._built_in(node, demand)
        elif isinstance(callee, Define):
            self._calls(node, callee, demand)
            for value, parameter in zip(given, callee.root.parameters, strict=True):
                passed = ALWAYS
                if isinstance(parameter.type, ListOf):
                    self._links.append(Link(passed := Demand(), self._demand_of(parameter), demand))
                self._keep(value, passed)

    def _built_in(self, node: nodes.Call, demand: Demand, only_tested: bool = False) -> None:
        """With `only_tested`, all that is asked of the result is whether it is `none`."""
        name, (first, *rest) = node.name.text, self.program.meaning[node]
        is_zone, on_list = isinstance(self._type(first), ZoneOf), ALWAYS
        if name in _COUNTING and not (name in ("min", "max") and rest) and self._type(node) is not ROLL:
            on_list = NEVER
        elif name in _KEEPING_ORDER:
            on_list = demand
        elif name in _SORTING:
            on_list = demand if isinstance(first, nodes.Comprehension) and first.key else NEVER
        elif name == "named":
            sort = None if only_tested else self._search(item_of(self._type(first) or NONE), plain_text(rest[0]))
            on_list = ALWAYS if sort and not is_zone else NEVER
            if sort and is_zone:
                self._note(node, self._zones(first), ALWAYS, sort)
        elif name in _BY_POSITION and is_zone:
            self._note(node, self._zones(first), ALWAYS, "position")
            finds_a_copy = name == "position" and isinstance(rest[0], nodes.Call) and rest[0].name.text == "named"
            on_list = ALWAYS if finds_a_copy else demand if name == "skip" else NEVER
        elif name in ("first", "last", "item") and only_tested:
            # Other items than the zone's own things could themselves be `none`.
            on_list = ALWAYS if isinstance(first, nodes.Comprehension) and not _is_filter(first) else NEVER
        if name == "join":
            self._printed(first)
        else:
            self._read(first, on_list)
        for value in rest:
            self._keep(value, ALWAYS)

    # What is known of values and zones

    def _type(self, node: nodes.Node) -> Type | None:
        found: Type | None = self.program.type_of.get(node)
        return found

    def _is_built_in(self, node: nodes.Call) -> bool:
        return isinstance(self.program.meaning.get(node.name), BuiltIn)

    def _demand_of(self, value: Any) -> Demand:
        """Anyone may read a track, so only parameters and local names have a demand of their own."""
        value = self._aliases.get(value, value)
        if isinstance(value, EventValue):
            has_own = value in value.owner.parameters
        else:
            has_own = isinstance(value, Local | Define) or (
                isinstance(value, Parameter) and isinstance(value.owner, Define)
            )
        return self.demands.of_values[value, bool(self._role) and isinstance(value, Local)] if has_own else ALWAYS

    def _anywhere(self, demand: Demand) -> Demand:
        """The same demand outside its define, where it must serve every caller."""
        self._links.append(Link(outside := Demand(), demand, ALWAYS))
        return outside

    def _mark(self, node: nodes.Expression, demand: Demand) -> None:
        # An action's opening `let` is gone through twice, and only its body may decide.
        if not self._role:
            self.demands.of_nodes[node] = demand

    def _note(self, node: nodes.Expression, zones: tuple[Zone, ...], demand: Demand, sort: Sort = "list") -> None:
        if zones:
            self._code.reads.append(Read(node, zones, demand, sort))
            self._mark(node, demand)

    def _zones(self, node: nodes.Expression, into_defines: bool = True) -> tuple[Zone, ...]:
        """The hidden zones that an expression may give."""
        declared = self.program.meaning.get(node.name if isinstance(node, nodes.Field | nodes.Call) else node)
        if isinstance(declared, Zone):
            return (declared,) if declared in self.hidden else ()
        if isinstance(node, nodes.Conditional):
            return self._zones(node.chosen, into_defines) + self._zones(node.otherwise, into_defines)
        if into_defines and isinstance(declared, Define) and not (declared.kind or declared.modifiers):
            gives = (part for part in nodes.walk(declared.node) if isinstance(part, nodes.Give))
            return tuple({zone: None for give in gives for zone in self._zones(give.value, False)})
        return self._zones_of_kind(item_of(self._type(node) or NONE))

    def _zones_of_kind(self, kind: Type | None) -> tuple[Zone, ...]:
        return tuple(zone for zone in self.hidden if isinstance(kind, Kind) and zone.holds and zone.holds.is_a(kind))

    @cached_property
    def _cards(self) -> dict[str | None, list[Card]]:
        """By name, and all of them under `None`."""
        found: dict[str | None, list[Card]] = defaultdict(list)
        for card in (card for zone in self.program.zones for card in zone.cards):
            found[card.name].append(card)
            found[None].append(card)
        return found

    def _sort_of_search(self, kind: Type | None, name: str | None) -> Sort | None:
        """How it can matter which of two things with one name `named` finds, if it can."""
        if not isinstance(kind, Kind):
            return None
        cards = [card for card in self._cards[name] if card.kind.is_a(kind)]
        changing = (card.kind.all_members().values() for card in cards if card.copies > 1)
        if max(Counter(card.name for card in cards).values(), default=0) > 1:
            return "list"
        may_change = any(member.changes or isinstance(member, Zone) for members in changing for member in members)
        return "search" if may_change or any(each.created for each in kind.family()) else None


def _is_filter(node: nodes.Comprehension) -> bool:
    return any(node.item == clause.name for clause in node.clauses)
