"""Estimates from the rulebook's text how low and how high a score or a metric can be.

A sample in which a jackpot never came up looks like one from a game that has no jackpot. Only the rulebook can tell
them apart, so this is an interval analysis of its typed IR, in two passes:

1. Visit the code that the options leave reachable, and note what is assigned and added to each named value.
2. Evaluate a value's range from those expressions, down to literals, the numbers on cards and the faces of dice.

Each statement counts once, so the estimate misses what grows in a loop, and it may include what the rules prevent. It
is only ever used to widen a confidence interval.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import product
from operator import add, floordiv, mul, sub
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ... import ir
from ...game.card_numbers import Place, TableNumber
from ...game.rules import Rules
from ...runtime import limits
from ...runtime.built_ins import Gives, dice, sorting, tables, totals
from ...runtime.values import Die, Roll
from ..constant_folding import constant
from .statistics import Reach

_OPERATIONS: dict[str, Callable[[int, int], int]] = {"+": add, "-": sub, "*": mul, "/": floordiv}
_WITH_CONDITION = (ir.Branch, ir.For, ir.While, ir.Clause, ir.Choose, ir.Require, ir.RuleCode, ir.ModifierCode)
_PASSING_ON = (Gives.ITEM, Gives.ITEMS, Gives.TOTAL, Gives.VALUES, Gives.ARGUMENT)

Amounts = dict[str | None, Reach | None]
_KNOWN: WeakKeyDictionary[Rules, dict[int, Amounts]] = WeakKeyDictionary()
"""A cache, since analysing a large rulebook takes as long as several of its games."""


def amounts(rules: Rules, players: int) -> Amounts:
    """The estimated range of each metric by its name, and of the players' score under `None`."""
    known = _KNOWN.setdefault(rules, {})
    if players not in known:
        known[players] = _worked_out(rules, players)
    return known[players]


def _worked_out(rules: Rules, players: int) -> Amounts:
    program = rules.engine.program
    found: Amounts = {}
    with suppress(RecursionError):  # intervals then rest on the sample alone
        flow = _Flow(rules, players)
        found[None] = flow.reach(program.player.members.get("score"))
        for name, metric in program.metrics.items():
            found[name] = flow.reach(metric.value)
    return found


def hull(reaches: Iterable[Reach | None]) -> Reach | None:
    """The smallest range that holds all of these, within 64 bits."""
    ends = [end for reach in reaches for end in reach or ()]
    return Reach(max(limits.SMALLEST, min(ends)), min(limits.LARGEST, max(ends))) if ends else None


class _Addition(NamedTuple):
    operator: str
    amount: ir.Expression
    certain: bool
    """It happens in every game with these options."""


class _Flow:
    """The data flow of a rulebook: what is assigned to each named value, and what is added to it."""

    def __init__(self, rules: Rules, players: int) -> None:
        self._rules, self._players = rules, players
        program = self._program = rules.engine.program
        self._put: dict[ir.Value, list[object]] = defaultdict(list)
        self._added: dict[ir.Value, list[_Addition]] = defaultdict(list)
        self._overwritten: set[ir.Value] = set()
        self._known: dict[ir.Value, Reach | None] = {}
        self._reached: set[ir.Phase] = set()
        self._waiting: list[tuple[Sequence[ir.Node], bool]] = [([code], False) for code in self._outside_phases()]
        self._reach_phase(program.events["main"], True)
        while self._waiting:
            block, certain = self._waiting.pop()
            for node in block:
                self._read(node, certain)
        for rule, modifier in program.modifier_code.items():
            if isinstance(rule.subject, ir.Define) and self._settled(modifier.condition) is not False:
                self._put[rule.subject].append(modifier.value)
        for card, code in program.card_code.items():
            self._note_card(code, rules.changes.get(card, {}))

    def _note_card(self, code: ir.CardCode, changed: Mapping[Place, int]) -> None:
        in_tables = [place for place in changed if isinstance(place, TableNumber)]
        for field, value in code.fields.items():
            given = value.value if isinstance(value, ir.Printed) else value
            if isinstance(given, tuple) and (keys := [place.key for place in in_tables if place.field is field]):
                given = tuple(pair for pair in given if isinstance(pair, tuple) and pair[1] not in keys)
            if field not in changed:
                self._put[field].append(given)
        for place, number in changed.items():
            if isinstance(place, ir.Field | TableNumber):
                self._put[place.field if isinstance(place, TableNumber) else place].append(number)

    def _outside_phases(self) -> Iterable[ir.Node]:
        program = self._program
        yield from (line for block in program.define_code.values() for line in block)
        yield from program.first_values.values()
        yield from program.rule_code.values()
        yield from program.modifier_code.values()
        yield from (metric.value for metric in program.metrics.values())
        for action, code in program.action_code.items():
            gate = action.node.condition
            gates = (line for line in code.heading if isinstance(line, ir.Require) and gate and line.span == gate.span)
            if all(self._settled(line.condition) is not False for line in gates):
                yield code

    def _reach_phase(self, event: ir.Event, certain: bool) -> None:
        if isinstance(event, ir.Phase) and event not in self._reached:
            self._reached.add(event)
            defaults = filter(None, map(self._program.defaults.get, event.values))
            self._waiting.append(([*defaults, *self._program.phase_code[event]], certain))

    def _read(self, node: ir.Node, certain: bool) -> None:
        if isinstance(node, ir.Note) or (isinstance(node, _WITH_CONDITION) and self._settled(node.condition) is False):
            return
        if isinstance(node, ir.If):
            for branch in node.branches:
                settled = self._settled(branch.condition)
                self._read(branch, certain and settled is True)
                if settled:
                    return
                certain = certain and settled is False
        self._note(node, certain)
        for child in node.otherwise if isinstance(node, ir.If) else ir.children(node):
            self._read(child, certain and not isinstance(node, ir.While))

    def _settled(self, condition: ir.Expression | None) -> bool | None:
        """The value of a condition that depends only on the options, or else `None`."""
        if isinstance(condition, ir.Logical) and condition.operator == "and":
            sides = {self._settled(condition.left), self._settled(condition.right)}
            return False if False in sides else None if None in sides else True
        settled = constant(self._rules, self._players, condition) if condition else None
        return settled if isinstance(settled, bool) else None

    def _note(self, node: ir.Node, certain: bool) -> None:
        match node:
            case ir.Set():
                for value in _changed_by(node):
                    self._put[value].append(node.value)
                    self._overwritten.update([value] * certain)
            case ir.Change():
                operator = "+" if isinstance(node, ir.Add | ir.Append) else "-"
                for value in _changed_by(node):
                    self._added[value].append(_Addition(operator, node.value, certain))
            case ir.For() | ir.Clause() | ir.AskFor() | ir.Pick():
                self._put[node.local].append(node.source)
            case ir.Choose():
                self._put[node.value].append(node.source)
            case ir.Let():
                self._put[node.local].append(node.value)
            case ir.RollDice():
                self._put[node.local].append(node.dice)
            case ir.FieldValue():
                self._put[node.field].append(node.value)
            case ir.Do():
                self._reach_phase(node.event, certain)
                self._pass(node.arguments, node.event.parameters)
            case ir.CallDefine():
                self._pass(node.arguments, node.define.parameters)
            case ir.Grant():
                self._pass(node.arguments, node.ability.parameters)

    def _pass(self, arguments: Sequence[ir.Expression], parameters: Sequence[ir.Value]) -> None:
        for parameter, given in zip(parameters, arguments, strict=True):
            self._put[parameter].append(given)

    def reach(self, source: object) -> Reach | None:
        """The range of an expression, a named value, a constant or a list's items. `None` means that it is unknown."""
        match source:
            case ir.Node():
                return self._of_expression(source)
            case ir.Value():
                return self._of_value(source)
            case Die():
                return self.reach(source.faces)
            case Roll():
                return self.reach([*source.amounts.values()] or 0)
            case tuple() | list():
                return hull(map(self.reach, source))
        return Reach(source, source) if type(source) is int else None

    def _of_value(self, value: ir.Value) -> Reach | None:
        if value not in self._known:
            self._known[value] = None  # breaks the cycle if a value depends on itself
            sources, program = [*self._put[value]], self._program
            if isinstance(value, ir.Define):
                blocks = (ir.statements_in(program.define_code[each]) for each in (value, *value.overridden))
                sources += [line.value for block in blocks for line in block if isinstance(line, ir.Give)]
            elif isinstance(value, ir.Field) and value not in self._overwritten:
                sources.append(program.first_values.get(value))
            elif isinstance(value, ir.Parameter | ir.EventValue) and value not in self._overwritten:
                sources.append(program.defaults.get(value))
            self._known[value] = self.reach(sources)
            self._known[value] = self._after_additions(self._known[value], self._added[value])
        return self._known[value]

    def _after_additions(self, start: Reach | None, additions: list[_Addition]) -> Reach | None:
        possible: list[Reach | None] = [Reach(0, 0)]
        for operator, amount, certain in additions:
            if certain:
                start = _combined(operator, start, self.reach(amount))
            else:
                possible.append(_combined(operator, None, self.reach(amount)))
        return _combined("+", start, hull(possible)) if additions else start

    def _of_expression(self, node: ir.Node) -> Reach | None:
        match node:
            case ir.Literal():
                return self.reach(node.value)
            case ir.ReadOption():
                return self.reach(self._rules.options[node.option.name])
            case ir.ReadLocal():
                return self.reach(node.local)
            case ir.ReadField():
                return self.reach(node.field)
            case ir.CallDefine():
                return self.reach(node.define)
            case ir.ReadEventValue() | ir.ReadResult():
                return self.reach(node.value)
            case ir.ReadPhaseValue():
                return self.reach(node.value.among)
            case ir.ReadAmount() | ir.ReadProperty():
                return self.reach(node.owner)
            case ir.Negate():
                return _combined("-", None, self.reach(node.operand))
            case ir.Range():
                return self.reach([node.left, node.right])
            case ir.Arithmetic() | ir.Combine() if node.operator in _OPERATIONS:
                return _combined(node.operator, self.reach(node.left), self.reach(node.right))
            case ir.Conditional():
                settled = self._settled(node.condition)
                return self.reach([node.chosen] * (settled is not False) + [node.otherwise] * (settled is not True))
            case ir.MakeList():
                return self.reach(node.items)
            case ir.Comprehension():
                return self.reach(node.item)
            case ir.CallBuiltIn():
                return self._of_built_in(node)
        return None

    def _of_built_in(self, node: ir.CallBuiltIn) -> Reach | None:
        body, first = node.function.body, node.arguments[0]
        if body in (sorting.least, sorting.greatest) and isinstance(first, ir.MakeList) and first.span == node.span:
            known = [reach for reach in map(self.reach, first.items) if reach]
            choose = min if body is sorting.least else max
            if len(known) < len(first.items):
                return None
            return Reach(choose(each.low for each in known), choose(each.high for each in known))
        if node.function is tables.ADDED:
            return _combined("*", self.reach(node.arguments[1]), self.reach(node.arguments[2]))
        if node.function is tables.WITH_VALUE:
            return self.reach(node.arguments[2])
        given = self.reach(first)
        if body is totals.absolute and given:
            return Reach(max(0, given.low, -given.high), max(map(abs, given)))
        return given if node.function.gives in _PASSING_ON or body is dice.amount else None


def _changed_by(change: ir.Change) -> Sequence[ir.Value]:
    target = change.target
    if isinstance(target, ir.ReadPhaseValue):
        return target.value.among
    if isinstance(target, ir.ReadEventValue):
        return [target.value]
    return [target.local if isinstance(target, ir.ReadLocal) else target.field]


def _combined(operator: str, left: Reach | None, right: Reach | None) -> Reach | None:
    """Interval arithmetic. An unknown operand, such as a count, leaves the other as it is."""
    if (left is None and right is None) or (operator == "/" and not (left and right and right.low > 0)):
        return None
    neutral = (1, 1) if operator == "*" else (0, 0)
    ends = [_OPERATIONS[operator](*pair) for pair in product(left or neutral, right or neutral)]
    return hull([Reach(min(ends), max(ends))])
