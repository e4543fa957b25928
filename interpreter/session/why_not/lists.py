"""Takes a list expression apart, to say why it lacks an item, holds one, is empty or is not.

Each method gives no facts if the expression has no parts that say more than it does.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple, Protocol

from ... import ir
from ...runtime.model import Thing, Value
from .environments import Environment, Thunk
from .evaluator import Evaluator, Unknown
from .facts import FULL_WEIGHT, Claim, Goal, StatedFact, weight_of, with_weight
from .phrasing import Phrasing
from .written import as_written, built_in_call, is_filter

MOST_EXAMPLES = 4
_MOST_ITERATIONS = 500
_KEEP_ALL_ITEMS = ("sorted", "reversed", "distinct")
_KEEP_SOME_ITEMS = ("take", "skip", "highest", "lowest")


class ExplainsParts(Protocol):
    """What this module needs of the `Explainer`, for the parts that it takes a list into."""

    def misses(self, node: ir.Expression, env: Environment, goal: Goal) -> bool | None: ...

    def why(self, node: ir.Expression, env: Environment, goal: Goal) -> list[StatedFact]: ...

    def first_reason(self, claims: Iterable[Claim]) -> list[StatedFact]: ...

    def influences(self, node: ir.Expression, env: Environment) -> list[StatedFact]: ...


class Iteration(NamedTuple):
    """One iteration of a comprehension's loops."""

    env: Environment
    failed: Thunk | None
    """The condition that left it out, if one did."""


class ListExplainer:
    def __init__(self, evaluator: Evaluator, words: Phrasing, parts: ExplainsParts) -> None:
        self._evaluator, self._words, self._parts = evaluator, words, parts

    def iterations(self, clauses: Sequence[ir.Clause], env: Environment) -> Iterator[Iteration]:
        if not clauses:
            yield Iteration(env, None)
            return
        clause = clauses[0]
        for item in islice(self._evaluator.items(clause.source, env), _MOST_ITERATIONS):
            self._evaluator.spend()
            inner = env.with_value(clause.local, item)
            if clause.condition and not self._evaluator.value(clause.condition, inner):
                yield Iteration(inner, Thunk(clause.condition, inner))
            else:
                yield from self.iterations(clauses[1:], inner)

    # An item is missing

    def why_absent(self, node: ir.Expression, env: Environment, goal: Goal) -> list[StatedFact]:
        why, misses = self._parts.why, self._parts.misses
        if isinstance(node, ir.Comprehension):
            return self._filtered_out(node, env, goal) if is_filter(node) else self._not_made(node, env, goal)
        if isinstance(node, ir.Combine):
            if node.operator == "+":
                return max((why(side, env, goal) for side in (node.left, node.right)), key=weight_of)
            if misses(node.left, env, goal):
                return why(node.left, env, goal)
            return with_weight(why(node.right, env, goal._replace(wanted=False)), FULL_WEIGHT)
        function, arguments = built_in_call(node)
        if function in _KEEP_ALL_ITEMS or (function in _KEEP_SOME_ITEMS and misses(arguments[0], env, goal)):
            return why(arguments[0], env, goal)
        if function not in _KEEP_SOME_ITEMS:
            return []
        kept, claim = self._evaluator.items(node, env), Claim(Thunk(node, env), goal)
        if function in ("highest", "lowest"):
            return self._outranked(function, as_written(arguments[0]), claim, kept[0])
        count, source = self._evaluator.value(arguments[1], env), self._words.subject(arguments[0], env)
        some = f"{'only' if function == 'take' else 'all but'} the first {count}" if kept else "none"
        fact = StatedFact(f"{some} of {source} can be had", node.span, claim)
        return [fact, *self._parts.influences(arguments[1], env)]

    def _not_made(self, node: ir.Comprehension, env: Environment, goal: Goal) -> list[StatedFact]:
        """Looks for an iteration that would have given the item if a condition had not left it out."""
        self._evaluator.require_known(node, env)  # one iteration may give what another leaves out
        for inner, failed in self.iterations(node.clauses, env):
            with suppress(Unknown):
                if failed and self._evaluator.value(node.item, inner) == goal.item:
                    return self._parts.why(*failed, Goal("flag"))
        return []

    def _filtered_out(self, node: ir.Comprehension, env: Environment, goal: Goal) -> list[StatedFact]:
        if len(node.clauses) > 1:
            self._evaluator.require_known(node, env)  # one iteration may give what another leaves out
        last, reasons = node.clauses[-1], list[list[StatedFact]]()
        for inner, failed in self.iterations(node.clauses[:-1], env):
            is_missing = self._parts.misses(last.source, inner, goal)
            if failed:
                if is_missing is False:
                    return self._parts.why(*failed, Goal("flag"))
            elif is_missing or last.condition is None:
                reasons.append(self._parts.why(last.source, inner, goal))
            else:
                fails = Claim(Thunk(last.condition, inner.with_value(last.local, goal.item)), Goal("flag"))
                facts = self._parts.first_reason([fails, Claim(Thunk(last.source, inner), goal)])
                return with_weight(facts, FULL_WEIGHT)
        return max(reasons, key=weight_of, default=[])

    def _outranked(self, end: str, among: ir.Expression, claim: Claim, best: Value) -> list[StatedFact]:
        """Why an item of a list is not among its `highest` or `lowest`. `end` is the name of that function."""
        (_, env), goal = claim
        value, misses, words = self._evaluator.value, self._parts.misses, self._words
        if not (isinstance(among, ir.Comprehension) and is_filter(among) and len(among.clauses) == 1 and among.key):
            return [StatedFact(f"the {end} is {words.text(best)}", among.span, claim)]
        # The key may measure the distance to a list. If only the best item is on that list, that is the reason.
        for source in (part.source for part in ir.walk(among.key) if isinstance(part, ir.Clause)):
            if misses(source, env, goal) and misses(source, env, goal._replace(item=best)) is False:
                return self._parts.why(source, env, goal)
        local = among.clauses[0].local
        own, leading = env.with_value(local, goal.item), env.with_value(local, best)
        keys = among.key.items if isinstance(among.key, ir.MakeList) else [among.key]
        key = next(each for each in keys if value(each, own) != value(each, leading))
        if isinstance(record := value(key, leading), bool):
            return self._parts.why(key, own, Goal("flag", record))
        text = f"{words.term_is_value(key, own)}, while {words.text(best)} has the {end}, {words.text(record)}"
        return [StatedFact(text, key.span, claim), *self._parts.influences(key, own)]

    # An item is there

    def why_present(self, node: ir.Expression, env: Environment, goal: Goal) -> list[StatedFact]:
        why = self._parts.why
        if isinstance(node, ir.Comprehension) and len(node.clauses) == 1:
            return self._kept(node, env, goal) if is_filter(node) else self._made(node, env, goal)
        if isinstance(node, ir.Combine) and node.operator == "+":
            return why(node.left if self._parts.misses(node.left, env, goal) else node.right, env, goal)
        function, arguments = built_in_call(node)
        return why(arguments[0], env, goal) if function in _KEEP_ALL_ITEMS else []

    def _kept(self, node: ir.Comprehension, env: Environment, goal: Goal) -> list[StatedFact]:
        (clause,) = node.clauses
        self._evaluator.require_known(node, env)
        if clause.condition is None:
            return self._parts.why(clause.source, env, goal)
        return self._parts.why(clause.condition, env.with_value(clause.local, goal.item), Goal("flag", False))

    def _made(self, node: ir.Comprehension, env: Environment, goal: Goal) -> list[StatedFact]:
        condition = node.clauses[0].condition
        for inner, failed in self.iterations(node.clauses, env):
            if failed is None and self._evaluator.value(node.item, inner) == goal.item:
                fact = StatedFact(self._words.term_is_value(node.item, inner), node.span)
                return [fact, *(self._parts.why(condition, inner, Goal("flag", False)) if condition else ())]
        return []

    # The list as a whole

    def why_not_empty(self, node: ir.Expression, env: Environment) -> list[StatedFact]:
        item = self._evaluator.items(node, env)[0]
        if isinstance(item, Thing) and not self._evaluator.sight.sees(item):
            return []
        return self._parts.why(node, env, Goal("item", False, item))

    def why_empty(self, node: ir.Expression, env: Environment) -> list[StatedFact]:
        goal, why = Goal("some"), self._parts.why
        if isinstance(node, ir.Comprehension):
            self._evaluator.require_known(node, env)
            if failures := [failed for _, failed in self._examples(node.clauses, env) if failed]:
                return [fact for failed in failures for fact in why(*failed, Goal("flag"))]
            outer = self._examples(node.clauses[:-1], env)
            facts = [fact for inner, _ in outer for fact in why(node.clauses[-1].source, inner, goal)]
            return facts or why(node.clauses[0].source, env, goal)
        if isinstance(node, ir.Combine) and node.operator == "+":
            return why(node.left, env, goal) + why(node.right, env, goal)
        function, arguments = built_in_call(node)
        return why(arguments[0], env, goal) if function in _KEEP_ALL_ITEMS + _KEEP_SOME_ITEMS else []

    def _examples(self, clauses: Sequence[ir.Clause], env: Environment) -> Iterator[Iteration]:
        return islice(self.iterations(clauses, env), MOST_EXAMPLES)
