"""Follows an expression that lacks a wanted value down to the facts that decided it.

A `Goal` says what was wanted: a flag, an item in or out of a list, or a list with something in it. `Reasons.of` goes
through names, defines, `modify` rules and branches in the same way for every goal, and then takes apart what is left
as that goal needs. Every fact is worked out before it is stated, and carries its claim so that it can be tested.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from ....grammar import nodes
from ....grammar.source import Span
from ...checker import definitions as checked
from ...runtime.model import Kind as ThingKind
from ...runtime.model import Live, Thing, Zone
from .evaluator import Evaluator, Hidden, Place, Scope, Unknown
from .phrasing import Phrasing

_DEEPEST = 40
_MOST_BINDINGS = 500
_MOST_EXAMPLES = 4
_TELLING = 100
_SAME_ITEMS = ("sorted", "reversed", "distinct")
_SOME_ITEMS = ("take", "skip", "highest", "lowest")


class Goal(NamedTuple):
    sort: str
    """`flag`, `item` (the list holds it) or `some` (the list holds anything)."""
    wanted: bool = True
    item: Any = None


class Fact(NamedTuple):
    text: str
    span: Span | None
    claim: tuple[Place, Goal] | None
    """The expression, and the goal that it misses. A rule or value that is only named has none."""
    note: str = ""
    """The author's own words for it."""
    weight: int = _TELLING
    """Less for the bare fact that an item is not in some list."""
    named: bool = False
    """It already goes by the name of a define or a rule."""


class Reasons:
    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self.words = Phrasing(evaluator)
        self._depth = 0

    def meets(self, value: Any, goal: Goal) -> bool:
        if goal.sort == "flag":
            return bool(value) == goal.wanted
        items = self.evaluator.listed(value)
        return (goal.item in items if goal.sort == "item" else bool(items)) == goal.wanted

    def misses(self, node: nodes.Expression, scope: Scope, goal: Goal) -> bool | None:
        """None if that is not known."""
        try:
            return not self.meets(self.evaluator.value(node, scope), goal)
        except Unknown:
            return None

    def of(self, node: nodes.Expression, scope: Scope, goal: Goal) -> list[Fact]:
        """Why the expression misses the goal. Raises `Unknown` if it meets it, or if no reason is in sight."""
        if (misses := self.misses(node, scope, goal)) is False:
            raise Unknown
        self._depth += 1
        try:
            if self._depth < _DEEPEST and (facts := self._followed(node, scope, goal)):
                return facts
        except Unknown:
            if not misses:
                raise
        finally:
            self._depth -= 1
        return [self._plainly(node, scope, goal)]

    def _followed(self, node: nodes.Expression, scope: Scope, goal: Goal) -> list[Fact]:
        """Nothing, if the expression has no parts that say more than it does."""
        meaning = self.evaluator.meaning(node)
        if isinstance(node, nodes.Name | nodes.Field) and meaning in scope.origins:
            return self.of(*scope.origins[meaning], goal)
        if isinstance(meaning, checked.Define):
            return self._define(node, scope, goal)
        if isinstance(node, nodes.Conditional):
            branches = [nodes.Branch(node.condition, (nodes.Give(node.chosen),))]
            return self._block([nodes.If(tuple(branches), (nodes.Give(node.otherwise),))], scope, goal)
        if goal.sort == "flag":
            return self._condition(node, scope, goal.wanted)
        if goal.sort == "some":
            return self._empty(node, scope) if goal.wanted else self._not_empty(node, scope)
        return self._absent(node, scope, goal) if goal.wanted else self._present(node, scope, goal)

    def _plainly(self, node: nodes.Expression, scope: Scope, goal: Goal) -> Fact:
        value, weight = self.evaluator.value(node, scope), _TELLING
        if goal.sort == "flag":
            text = self.words.flag(node, scope, not goal.wanted)
        elif goal.sort == "some":
            text = f"there is {'nothing' if goal.wanted else 'something'} in {self.words.subject(node, scope)}"
        elif isinstance(value, Zone) and isinstance(goal.item, Thing):
            home, kind = self.evaluator.state.where[goal.item.index], value.plan.kind
            elsewhere = f"in {self.words.text(home)}, " if home and self.evaluator.sight.sees(goal.item) else ""
            text = f"{self.words.text(goal.item)} is {f'{elsewhere}not ' * goal.wanted}in {self.words.text(value)}"
            weight = _depth(kind) if goal.item.kind.is_a(kind) else 0  # the narrowest zone that could hold it
        else:
            among = self.words.valued(node, scope) if goal.wanted and value else self.words.term(node, scope)
            text, weight = f"{self.words.text(goal.item)} is {'not ' * goal.wanted}among {among}", 1
        meaning = self.evaluator.meaning(node)
        note = meaning.description if isinstance(meaning, checked.Field) and value is True else ""
        return Fact(text, node.span, (Place(node, scope), goal), note, weight)

    def _first(self, ways: Iterable[tuple[nodes.Expression, Scope, Goal]]) -> list[Fact]:
        """The first reason that can be given, where any one would do."""
        failure = Unknown()
        for way in ways:
            try:
                return self.of(*way)
            except Unknown as unknown:
                failure = unknown if isinstance(unknown, Hidden) else failure
        raise failure

    # Defines, rules and branches

    def _define(self, node: nodes.Expression, scope: Scope, goal: Goal) -> list[Fact]:
        inner, claim = self.evaluator.call(node, scope), (Place(node, scope), goal)
        if self.evaluator.lives(inner.unit.root, "modify"):
            self.evaluator.value(node, scope)  # an unseen rule may have had the last word
        for live, within, before, after in reversed(self.evaluator.modifications(inner)):
            if self.meets(before, goal) and not self.meets(after, goal):
                return self.rule(live, within, claim)
        facts = self._block(inner.unit.node.body, inner, goal)
        if goal.sort == "flag" and not any(fact.named or fact.note for fact in facts):
            clause = self.misses(node, scope, goal) and self.words.predicate(node, scope, not goal.wanted)
            if clause:
                details = ", and ".join(fact.text for fact in facts if fact.weight == _TELLING)
                facts = [Fact(f"{clause} ({details})" if details else clause, facts[0].span, claim, named=True)]
        if facts and not facts[-1].note:
            facts[-1] = facts[-1]._replace(note=inner.unit.description)
        return facts

    def rule(self, live: Live, scope: Scope, claim: tuple[Place, Goal] | None) -> list[Fact]:
        """A rule that applied. Its condition speaks for it if nobody described it."""
        text, note = self.words.rule(live)
        facts, condition = [Fact(text, live.routine.span, claim, note, named=True)], scope.unit.node.condition
        if condition and not note:
            with suppress(Unknown):
                facts += self.of(condition, scope, Goal("flag", False))
        return facts

    def _block(self, block: Sequence[nodes.Statement], scope: Scope, goal: Goal) -> list[Fact]:
        line, rest = block[0], block[1:]
        if isinstance(line, nodes.Give):
            return (
                []
                if _is_constant(line.value) and self.misses(line.value, scope, goal)
                else self.of(line.value, scope, goal)
            )
        if not isinstance(line, nodes.If):
            return self._block(rest, self.evaluator.let(line, scope) if isinstance(line, nodes.Let) else scope, goal)
        branch, later = line.branches[0], line.branches[1:]
        ways = (*([nodes.If(later, line.otherwise)] if later else line.otherwise), *rest), (*branch.body, *rest)
        holds = bool(self.evaluator.value(branch.condition, scope))
        facts, other_meets = self._block(ways[holds], scope, goal), False
        with suppress(Unknown):
            other_meets = self.misses(*self.evaluator.giving(ways[not holds], scope), goal) is False
        if facts and not other_meets:
            return facts
        turning = self.of(branch.condition, scope, Goal("flag", not holds))
        # In `if empty(forced) then all else forced`, what is in `forced` says it all.
        given = self.evaluator.giving(ways[holds], scope).node
        tested = (self.evaluator.built_in(part) for part in nodes.walk(branch.condition))
        return turning if any(name == "empty" and parts[0] == given for name, parts in tested) else turning + facts

    def _influences(self, node: nodes.Expression, scope: Scope) -> list[Fact]:
        """The rules and branches that made a number what it is."""
        meaning, facts = self.evaluator.meaning(node), list[Fact]()
        name, given = self.evaluator.built_in(node)
        with suppress(Unknown):
            if isinstance(node, nodes.Name) and meaning in scope.origins:
                return self._influences(*scope.origins[meaning])
            if isinstance(node, nodes.Binary) or name in ("min", "max"):
                parts = (node.left, node.right) if isinstance(node, nodes.Binary) else given
                return [fact for part in parts for fact in self._influences(part, scope)]
            if isinstance(node, nodes.Conditional):
                holds = self.evaluator.value(node.condition, scope)
                taken = node.chosen if holds else node.otherwise
                if _is_constant(taken):
                    return self.of(node.condition, scope, Goal("flag", not holds))
                return self._influences(taken, scope)
            if isinstance(meaning, checked.Define):
                inner = self.evaluator.call(node, scope)
                for live, within, before, after in self.evaluator.modifications(inner):
                    facts += self.rule(live, within, None) if before != after else []
                return facts or self._stand_in(*self.evaluator.giving(inner.unit.node.body, inner))
        return facts

    def _stand_in(self, node: nodes.Expression, scope: Scope) -> list[Fact]:
        """A define may give a named number, such as 99 for "no way", which would be a riddle without its name."""
        if isinstance(node, nodes.Conditional):
            return self._stand_in(node.chosen if self.evaluator.value(node.condition, scope) else node.otherwise, scope)
        define = self.evaluator.meaning(node)
        if isinstance(define, checked.Define) and isinstance(getattr(define.node.body[0], "value", 0), nodes.Number):
            text = f"{self.evaluator.value(node, scope)} stands for '{self.words.term(node, scope)}'"
            return [Fact(text, define.span, None)]
        return []

    # Conditions

    def _condition(self, node: nodes.Expression, scope: Scope, wanted: bool) -> list[Fact]:
        goal, (name, given) = Goal("flag", wanted), self.evaluator.built_in(node)
        match node:
            case nodes.Unary():
                return self.of(node.operand, scope, Goal("flag", not wanted))
            case nodes.Binary(operator="and" | "or") if (node.operator == "and") == wanted:
                return self._first([(node.left, scope, goal), (node.right, scope, goal)])
            case nodes.Binary(operator="and" | "or"):
                return self.of(node.left, scope, goal) + self.of(node.right, scope, goal)
            case nodes.Binary():
                return self._comparison(node, scope, goal)
        if name == "empty":
            return self.of(given[0], scope, Goal("some", not wanted))
        if name in ("any", "all") and isinstance(given[0], nodes.Comprehension):
            return self._quantified(given[0], scope, goal, one_decides=(name == "all") == wanted)
        return []

    def _comparison(self, node: nodes.Binary, scope: Scope, goal: Goal) -> list[Fact]:
        self.evaluator.value(node, scope)
        if node.operator.endswith("in") and isinstance(item := self.evaluator.value(node.left, scope), Thing):
            facts = self.of(node.right, scope, Goal("item", goal.wanted == (node.operator == "in"), item))
            if self.words.term(node.left, scope) != self.words.text(item):
                facts.insert(0, Fact(self.words.stated(node.left, scope), node.span, (Place(node, scope), goal)))
            return [fact._replace(weight=_TELLING) for fact in facts]
        if any(isinstance(side, nodes.Binary) and side.operator.startswith("is") for side in (node.left, node.right)):
            sides = (Place(side, scope) for side in (node.left, node.right))  # two conditions, held against each other
            return [fact for side in sides for fact in self.of(*side, Goal("flag", not self.evaluator.value(*side)))]
        text = self.words.comparison(node, scope, not goal.wanted)
        return [Fact(text, node.span, (Place(node, scope), goal)), *self._influences(node, scope)]

    def _quantified(self, node: nodes.Comprehension, scope: Scope, goal: Goal, one_decides: bool) -> list[Fact]:
        scopes = [inner for inner, unmet in self._bindings(node.clauses, scope) if unmet is None]
        if not scopes:
            return self._empty(node, scope)
        if one_decides:
            facts = self._first((node.item, inner, goal) for inner in scopes)
        else:
            self.evaluator.value(node, scope)  # examples prove nothing unless the rest are known too
            facts = [fact for inner in scopes[:_MOST_EXAMPLES] for fact in self.of(node.item, inner, goal)]
        is_search = isinstance(node.item, nodes.Binary) and node.item.operator == "is"
        return [fact._replace(weight=1) for fact in facts] if is_search else facts

    # Lists

    def _bindings(self, clauses: Sequence[nodes.Clause], scope: Scope) -> Iterator[tuple[Scope, Place | None]]:
        """Each turn of a comprehension's loops, with the condition that left it out, if one did."""
        if not clauses:
            yield scope, None
            return
        clause = clauses[0]
        for item in islice(self.evaluator.items(clause.source, scope), _MOST_BINDINGS):
            self.evaluator.spend()
            inner = scope.given(self.evaluator.meaning(clause.name), item)
            if clause.condition and not self.evaluator.value(clause.condition, inner):
                yield inner, Place(clause.condition, inner)
            else:
                yield from self._bindings(clauses[1:], inner)

    def _filters(self, node: nodes.Node) -> bool:
        """Whether it is a comprehension that gives the items of its last loop as they are."""
        return isinstance(node, nodes.Comprehension) and node.item == node.clauses[-1].name

    def _absent(self, node: nodes.Expression, scope: Scope, goal: Goal) -> list[Fact]:
        name, given = self.evaluator.built_in(node)
        if isinstance(node, nodes.Comprehension):
            return self._left_out(node, scope, goal)
        if isinstance(node, nodes.Binary) and node.operator == "+":
            return _most_telling([self.of(side, scope, goal) for side in (node.left, node.right)])
        if isinstance(node, nodes.Binary) and node.operator == "-":
            if self.misses(node.left, scope, goal):
                return self.of(node.left, scope, goal)
            return [fact._replace(weight=_TELLING) for fact in self.of(node.right, scope, goal._replace(wanted=False))]
        if name in _SAME_ITEMS or (name in _SOME_ITEMS and self.misses(given[0], scope, goal)):
            return self.of(given[0], scope, goal)
        if name not in _SOME_ITEMS:
            return []
        kept, claim = self.evaluator.items(node, scope), (Place(node, scope), goal)
        if name in ("take", "skip"):
            count, source = self.evaluator.value(given[1], scope), self.words.subject(given[0], scope)
            some = f"{'only' if name == 'take' else 'all but'} the first {count}" if kept else "none"
            text = f"{some} of {source} can be had"
            return [Fact(text, node.span, claim), *self._influences(given[1], scope)]
        return self._outranked(name, given[0], scope, claim, kept[0])

    def _left_out(self, node: nodes.Comprehension, scope: Scope, goal: Goal) -> list[Fact]:
        if len(node.clauses) > 1 or not self._filters(node):
            self.evaluator.value(node, scope)  # one turn of its loops may give what another leaves out
        if not self._filters(node):
            for inner, unmet in self._bindings(node.clauses, scope):
                with suppress(Unknown):
                    if unmet and self.evaluator.value(node.item, inner) == goal.item:
                        return self.of(*unmet, Goal("flag"))
            return []
        last, found = node.clauses[-1], list[list[Fact]]()
        for inner, unmet in self._bindings(node.clauses[:-1], scope):
            missing = self.misses(last.source, inner, goal)
            if unmet and missing is False:
                return self.of(*unmet, Goal("flag"))
            if unmet is None and (missing or last.condition is None):
                found.append(self.of(last.source, inner, goal))
            elif unmet is None and last.condition:
                tried = inner.given(self.evaluator.meaning(last.name), goal.item)
                facts = self._first([(last.condition, tried, Goal("flag")), (last.source, inner, goal)])
                return [fact._replace(weight=_TELLING) for fact in facts]
        return _most_telling(found)

    def _outranked(self, end: str, among: Any, scope: Scope, claim: tuple[Place, Goal], best: Any) -> list[Fact]:
        goal = claim[1]
        if not (self._filters(among) and len(among.clauses) == 1 and among.key):
            return [Fact(f"the {end} is {self.words.text(best)}", among.span, claim)]
        # A key that measures nearness to some list, which the best are on: why is the item not on it too?
        for source in (part.source for part in nodes.walk(among.key) if isinstance(part, nodes.Clause)):
            if self.misses(source, scope, goal) and self.misses(source, scope, goal._replace(item=best)) is False:
                return self.of(source, scope, goal)
        variable = self.evaluator.meaning(among.clauses[0].name)
        own, leading = scope.given(variable, goal.item), scope.given(variable, best)
        keys = among.key.items if isinstance(among.key, nodes.ListOf) else [among.key]
        key = next(each for each in keys if self.evaluator.value(each, own) != self.evaluator.value(each, leading))
        if isinstance(flag := self.evaluator.value(key, leading), bool):
            return self.of(key, own, Goal("flag", flag))
        record = f"{self.words.text(best)} has the {end}, {self.words.text(self.evaluator.value(key, leading))}"
        return [Fact(f"{self.words.stated(key, own)}, while {record}", key.span, claim), *self._influences(key, own)]

    def _present(self, node: nodes.Expression, scope: Scope, goal: Goal) -> list[Fact]:
        name, given = self.evaluator.built_in(node)
        if isinstance(node, nodes.Comprehension) and self._filters(node) and len(node.clauses) == 1:
            (clause,) = node.clauses
            self.evaluator.value(node, scope)
            if clause.condition is None:
                return self.of(clause.source, scope, goal)
            inner = scope.given(self.evaluator.meaning(clause.name), goal.item)
            return self.of(clause.condition, inner, Goal("flag", False))
        if isinstance(node, nodes.Comprehension) and len(node.clauses) == 1:
            for inner, unmet in self._bindings(node.clauses, scope):
                if unmet is None and self.evaluator.value(node.item, inner) == goal.item:
                    fact, condition = (
                        Fact(self.words.stated(node.item, inner), node.span, None),
                        node.clauses[0].condition,
                    )
                    return [fact, *(self.of(condition, inner, Goal("flag", False)) if condition else ())]
        if isinstance(node, nodes.Binary) and node.operator == "+":
            return self.of(node.left if self.misses(node.left, scope, goal) else node.right, scope, goal)
        if name in _SAME_ITEMS:
            return self.of(given[0], scope, goal)
        return []

    def _not_empty(self, node: nodes.Expression, scope: Scope) -> list[Fact]:
        item = self.evaluator.items(node, scope)[0]
        if isinstance(item, Thing) and not self.evaluator.sight.sees(item):
            return []
        return self.of(node, scope, Goal("item", False, item))

    def _empty(self, node: nodes.Expression, scope: Scope) -> list[Fact]:
        goal, (name, given) = Goal("some"), self.evaluator.built_in(node)
        if isinstance(node, nodes.Comprehension):
            self.evaluator.value(node, scope)
            if unmet := [place for _, place in islice(self._bindings(node.clauses, scope), _MOST_EXAMPLES) if place]:
                return [fact for place in unmet for fact in self.of(*place, Goal("flag"))]
            outer = islice(self._bindings(node.clauses[:-1], scope), _MOST_EXAMPLES)
            facts = [fact for inner, _ in outer for fact in self.of(node.clauses[-1].source, inner, goal)]
            return facts or self.of(node.clauses[0].source, scope, goal)
        if isinstance(node, nodes.Binary) and node.operator == "+":
            return self.of(node.left, scope, goal) + self.of(node.right, scope, goal)
        if name in _SAME_ITEMS + _SOME_ITEMS:
            return self.of(given[0], scope, goal)
        return []


def _is_constant(node: nodes.Expression) -> bool:
    return isinstance(node, nodes.Flag | nodes.Number | nodes.Nothing) or node == nodes.ListOf(())


def _most_telling(reasons: Sequence[list[Fact]]) -> list[Fact]:
    """An item is missing from every part of a list. The part that it came nearest to being in says why."""
    return max(reasons, key=lambda facts: max(fact.weight for fact in facts), default=[])


def _depth(kind: ThingKind) -> int:
    """Narrower kinds weigh more, and even the widest outweighs a plain fact."""
    return 2 if kind.parent is None else 1 + _depth(kind.parent)
