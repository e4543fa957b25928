"""The amounts that a rulebook has in store for a score or a metric, whether or not any game has shown them.

A sample in which a jackpot never came up looks just like one from a game that has none, but the rulebook differs. So
the numbers that it writes, prints on cards and puts on dice are followed to the tracks that they go into, taking every
branch that the options leave open and each statement once. The result is an estimate, which only ever widens an
interval: it misses what grows by repetition, and may include what the rules in fact prevent.
"""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from itertools import product
from operator import add, floordiv, mul, sub
from typing import Any
from weakref import WeakKeyDictionary

from ....grammar import nodes
from ....grammar.nodes.base import children
from ...checker import definitions as checked
from ...game.rules import Rules
from ...runtime import limits
from ...runtime.values import Die, Roll
from ..constants import constant
from .statistics import Reach

_OPERATIONS = {"+": add, "-": sub, "*": mul, "/": floordiv}
_NOT_PLAYED = (nodes.Scenario, nodes.Strategy, nodes.Board, nodes.Invariant, nodes.Note)
_BINDERS = (nodes.For, nodes.Clause, nodes.Choose, nodes.Ask, nodes.Pick)
_PASSING_ON = {"first", "last", "item", "take", "skip", "reversed", "distinct", "sorted", "highest", "lowest", "sum"}


Amounts = dict[str | None, Reach | None]
_KNOWN: WeakKeyDictionary[Rules, dict[int, Amounts]] = WeakKeyDictionary()
"""Going through a large rulebook takes as long as several of its games, so it is done once."""


def amounts(rules: Rules, players: int) -> Amounts:
    """The least and the most for each metric by name, and for the players' score under `None`."""
    known = _KNOWN.setdefault(rules, {})
    if players not in known:
        known[players] = _worked_out(rules, players)
    return known[players]


def _worked_out(rules: Rules, players: int) -> Amounts:
    program = rules.engine.program
    found: Amounts = {}
    with suppress(RecursionError):  # the games themselves are then all that there is to go by
        flow = _Flow(rules, players)
        found[None] = flow.reach(program.player.members.get("score"))
        for name, metric in program.checks["metric"].items():
            found[name] = flow.reach(metric.node.value)
    return found


def hull(reaches: Iterable[Reach | None]) -> Reach | None:
    ends = [end for reach in reaches for end in reach or ()]
    return (max(limits.SMALLEST, min(ends)), min(limits.LARGEST, max(ends))) if ends else None


class _Flow:
    """What is put into each named value, and what is added to it."""

    def __init__(self, rules: Rules, players: int) -> None:
        self.rules, self.players, self.meaning = rules, players, rules.engine.program.meaning.get
        self.put: dict[Any, list[Any]] = defaultdict(list)
        self.added: dict[Any, list[tuple[nodes.Change, bool]]] = defaultdict(list)
        """Each change, and whether only the options stand in its way."""
        self.overwritten: set[Any] = set()
        self.known: dict[Any, Reach | None] = {}
        self.waiting = [(each, False) for each in rules.rulebook.declarations if not isinstance(each, nodes.Phase)]
        self.reached: set[checked.Event] = set()
        self._reach_phase(rules.engine.program.events["main"], True)
        while self.waiting:
            self._read(*self.waiting.pop())
        for card in (card for zone in rules.engine.program.zones for card in zone.cards):
            for field, value in card.given.items():
                self.put[_root(field)].append(value)

    def _reach_phase(self, event: checked.Event, certain: bool) -> None:
        if event not in self.reached and not isinstance(event, checked.Action):
            self.reached.add(event)
            self.waiting.append((event.node, certain))

    def _read(self, node: nodes.Node, certain: bool) -> None:
        if isinstance(node, _NOT_PLAYED) or self._settled(getattr(node, "condition", None)) is False:
            return
        if isinstance(node, nodes.If):
            for branch in node.branches:
                settled = self._settled(branch.condition)
                self._read(branch, certain and settled is True)
                if settled:
                    return
                certain = certain and settled is False
        self._note(node, certain)
        for child in node.otherwise if isinstance(node, nodes.If) else children(node):
            self._read(child, certain and not isinstance(node, nodes.While))

    def _settled(self, condition: nodes.Expression | None) -> bool | None:
        if isinstance(condition, nodes.Binary) and condition.operator == "and":
            sides = {self._settled(condition.left), self._settled(condition.right)}
            return False if False in sides else None if None in sides else True
        settled: bool | None = constant(self.rules, self.players, condition) if condition else None
        return settled

    def _note(self, node: Any, certain: bool) -> None:
        if isinstance(node, nodes.Change):
            target = self.meaning(node.target.name if isinstance(node.target, nodes.Field) else node.target)
            for value in map(_root, getattr(target, "among", None) or [target]):
                if node.verb == "set":
                    self.put[value].append(node.value)
                    self.overwritten.update([value] * certain)
                else:
                    self.added[value].append((node, certain))
        elif isinstance(node, _BINDERS) and node.name:
            self.put[self.meaning(node.name)].append(node.source)
        elif isinstance(node, nodes.Let | nodes.Roll):
            self.put[self.meaning(node.name)].append(node.value if isinstance(node, nodes.Let) else node.dice)
        elif isinstance(node, nodes.Modify):
            self.put[_root(self.meaning(node.define))].append(node.value)
        elif isinstance(node, nodes.Create):
            for argument in node.arguments:
                self.put[_root(argument.name and self.meaning(argument.name))].append(argument.value)
        elif isinstance(node, nodes.Do | nodes.Call | nodes.Grant):
            name = (
                node.event
                if isinstance(node, nodes.Do)
                else node.name
                if isinstance(node, nodes.Call)
                else node.ability
            )
            callee = _root(self.meaning(name))
            if isinstance(node, nodes.Do):
                self._reach_phase(callee, certain)
            for parameter, given in zip(getattr(callee, "parameters", ()), self.meaning(node) or (), strict=False):
                self.put[parameter].append(given)

    def reach(self, source: Any) -> Reach | None:
        """Of an expression, a named value or a constant. For a list it is of the items. `None` is no known amount."""
        match source:
            case _ if isinstance(source, nodes.Expression):
                return self._of_expression(source)
            case checked.Option():
                return self.reach(self.rules.options[source.name])
            case checked.Constant():
                return self.reach(source.value)
            case checked.Value():
                return self._of_value(_root(source))
            case Die():
                return self.reach(source.faces)
            case Roll():
                return self.reach([*source.amounts.values()] or 0)
            case tuple() | list():
                return hull(map(self.reach, source))
        return (source, source) if type(source) is int else None

    def _of_value(self, value: checked.Value) -> Reach | None:
        if value not in self.known:
            self.known[value] = None  # what is worked out from itself counts only once
            sources = [*self.put[value], *getattr(value, "among", ())]
            if isinstance(value, checked.Define):
                sources += [given for each in (value, *value.overridden) for given in self._given(each.node.body)]
            elif value not in self.overwritten:
                sources += [getattr(value.node, "first", None), getattr(value, "default", None)]
            self.known[value] = self.reach(sources)
            self.known[value] = self._after_changes(self.known[value], self.added[value])
        return self.known[value]

    def _given(self, block: Iterable[nodes.Node]) -> list[nodes.Expression]:
        found = []
        for node in block:
            if isinstance(node, nodes.Give):
                found.append(node.value)
            elif isinstance(node, nodes.If | nodes.Branch):
                found += self._given(children(node))
        return found

    def _after_changes(self, start: Reach | None, changes: list[tuple[nodes.Change, bool]]) -> Reach | None:
        possible: list[Reach | None] = [(0, 0)]
        for change, certain in changes:
            operator, amount = "+" if change.verb == "add" else "-", self.reach(change.value)
            if certain:
                start = _combined(operator, start, amount)
            else:
                possible.append(_combined(operator, None, amount))
        return _combined("+", start, hull(possible)) if changes else start

    def _of_expression(self, node: nodes.Expression) -> Reach | None:
        match node:
            case nodes.Number():
                return node.value, node.value
            case nodes.Name():
                return self.reach(self.meaning(node))
            case nodes.Field():
                field = self.meaning(node.name)
                return self.reach(node.owner if isinstance(field, checked.Constant | checked.BuiltIn) else field)
            case nodes.Unary(operator="-"):
                return _combined("-", None, self.reach(node.operand))
            case nodes.Binary(operator=".."):
                return self.reach([node.left, node.right])
            case nodes.Binary() if node.operator in _OPERATIONS:
                return _combined(node.operator, self.reach(node.left), self.reach(node.right))
            case nodes.Conditional():
                settled = self._settled(node.condition)
                return self.reach([node.chosen] * (settled is not False) + [node.otherwise] * (settled is not True))
            case nodes.ListOf():
                return self.reach(node.items)
            case nodes.Comprehension():
                return self.reach(node.item)
            case nodes.Call():
                return self._of_call(node)
        return None

    def _of_call(self, node: nodes.Call) -> Reach | None:
        callee, name = self.meaning(node.name), node.name.text
        if not isinstance(callee, checked.BuiltIn):
            return self.reach(callee)
        given = [self.reach(argument.value) for argument in node.arguments]
        if name in ("min", "max") and (known := [reach for reach in given if reach]) and len(known) == len(given):
            choose = min if name == "min" else max
            return choose(low for low, _ in known), choose(high for _, high in known)
        if name == "abs" and given[0]:
            return max(0, given[0][0], -given[0][1]), max(map(abs, given[0]))
        return given[0] if name in _PASSING_ON or name == "amount" else None


def _root(value: Any) -> Any:
    return value.root if isinstance(value, checked.Member) else value


def _combined(operator: str, left: Reach | None, right: Reach | None) -> Reach | None:
    """A side with no known amount, such as a count, leaves the other as it is."""
    if (left is None and right is None) or (operator == "/" and not (left and right and right[0] > 0)):
        return None
    neutral = (1, 1) if operator == "*" else (0, 0)
    ends = [_OPERATIONS[operator](*pair) for pair in product(left or neutral, right or neutral)]
    return hull([(min(ends), max(ends))])
