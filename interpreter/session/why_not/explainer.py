"""Follows an expression that misses a `Goal` down to the facts that decided it.

`Explainer.why` goes through names, defines, `modify` rules and branches in the same way for every goal. What is left
is taken apart here if it is a condition, and by `lists` if it is a list. Every fact is worked out before it is stated.
"""

from collections.abc import Iterable
from contextlib import suppress

from attrs import evolve

from ... import ir
from ...runtime.built_ins import tables
from ...runtime.model import Kind, LiveRule, Thing, Value, Zone
from . import written
from .environments import Environment, Thunk
from .evaluator import Evaluator, Hidden, Unknown
from .facts import FULL_WEIGHT, LOW_WEIGHT, Claim, Goal, StatedFact, with_weight
from .lists import MOST_EXAMPLES, ListExplainer
from .phrasing import Phrasing

_DEEPEST = 40


class Explainer:
    def __init__(self, evaluator: Evaluator) -> None:
        self.words = Phrasing(evaluator)
        self._evaluator = evaluator
        self._lists = ListExplainer(evaluator, self.words, self)
        self._depth = 0

    def _meets(self, value: Value, goal: Goal) -> bool:
        if goal.sort == "flag":
            return bool(value) == goal.wanted
        items = self._evaluator.listed(value)
        return (goal.item in items if goal.sort == "item" else bool(items)) == goal.wanted

    def misses(self, node: ir.Expression, env: Environment, goal: Goal) -> bool | None:
        """Whether the expression fails to meet the goal, or `None` if that cannot be worked out."""
        try:
            return not self._meets(self._evaluator.value(node, env), goal)
        except Unknown:
            return None

    def why(self, node: ir.Expression, env: Environment, goal: Goal) -> list[StatedFact]:
        """Why the expression misses the goal. Raises `Unknown` if it meets it, or if no reason is in sight."""
        if (misses := self.misses(node, env, goal)) is False:
            raise Unknown
        self._depth += 1
        try:
            if self._depth < _DEEPEST and (facts := self._from_parts(node, env, goal)):
                return facts
        except Unknown:
            if not misses:
                raise
        finally:
            self._depth -= 1
        return [self._as_a_whole(node, env, goal)]

    def first_reason(self, claims: Iterable[Claim]) -> list[StatedFact]:
        """The facts for the first of these claims that can be explained, when any one of them is reason enough."""
        failure = Unknown()
        for thunk, goal in claims:
            try:
                return self.why(*thunk, goal)
            except Unknown as unknown:
                failure = unknown if isinstance(unknown, Hidden) else failure
        raise failure

    def _from_parts(self, node: ir.Expression, env: Environment, goal: Goal) -> list[StatedFact]:
        """Explains an expression by its parts. Gives no facts if they say no more than the whole does."""
        part = written.as_written(node)
        if origin := env.origin_of(part):
            return self.why(*origin, goal)
        if isinstance(part, ir.CallDefine):
            return self._define(part, env, goal)
        if isinstance(part, ir.Conditional):
            branch = ir.Branch(part.span, part.condition, (ir.Give(part.span, part.chosen),))
            return self._block((ir.If(part.span, (branch,), (ir.Give(part.span, part.otherwise),)),), env, goal)
        if goal.sort == "flag":
            return self._condition(part, env, goal)
        if goal.sort == "some":
            return self._lists.why_empty(part, env) if goal.wanted else self._lists.why_not_empty(node, env)
        return self._lists.why_absent(part, env, goal) if goal.wanted else self._lists.why_present(part, env, goal)

    def _as_a_whole(self, node: ir.Expression, env: Environment, goal: Goal) -> StatedFact:
        words, item = self.words, goal.item
        value, weight = self._evaluator.value(node, env), FULL_WEIGHT
        if goal.sort == "flag":
            text = words.flag(node, env, not goal.wanted)
        elif goal.sort == "some":
            (holder,) = written.given_to(tables.KEYS, node) or (node,)
            text = f"there is {'nothing' if goal.wanted else 'something'} in {words.subject(holder, env)}"
        elif isinstance(value, Zone) and isinstance(item, Thing):
            home = self._evaluator.state.where[item.index]
            elsewhere = f"in {words.text(home)}, " if home and self._evaluator.sight.sees(item) else ""
            text = f"{words.text(item)} is {f'{elsewhere}not ' * goal.wanted}in {words.text(value)}"
            weight = _zone_weight(value.plan.kind) if item.kind.is_a(value.plan.kind) else 0
        else:
            among = words.term_with_value(node, env) if goal.wanted and value else words.term(node, env)
            text, weight = f"{words.text(item)} is {'not ' * goal.wanted}among {among}", LOW_WEIGHT
        note = written.member_of(node).description if isinstance(node, ir.ReadField) and value is True else ""
        return StatedFact(text, node.span, Claim(Thunk(node, env), goal), note, weight)

    # Defines, rules and branches

    def _define(self, node: ir.CallDefine, env: Environment, goal: Goal) -> list[StatedFact]:
        call, claim = self._evaluator.enter(node, env), Claim(Thunk(node, env), goal)
        if node.define.root.modifiers:
            self._evaluator.require_known(node, env)  # an unseen rule may have changed the result
        for change in reversed(self._evaluator.modifications(call)):
            if self._meets(change.before, goal) and not self._meets(change.after, goal):
                return self.rule_applies(change.live, change.env, claim)
        facts = self._block(call.body, call.env, goal)
        is_unnamed = goal.sort == "flag" and not any(fact.named or fact.note for fact in facts)
        if is_unnamed and self.misses(node, env, goal) and (clause := self.words.predicate(node, env, not goal.wanted)):
            details = ", and ".join(fact.text for fact in facts if fact.weight == FULL_WEIGHT)
            span = facts[0].span if facts else node.span
            facts = [StatedFact(f"{clause} ({details})" if details else clause, span, claim, named=True)]
        if facts and not facts[-1].note:
            facts[-1] = facts[-1]._replace(note=call.define.description)
        return facts

    def rule_applies(self, live: LiveRule, env: Environment, claim: Claim | None = None) -> list[StatedFact]:
        """Names a rule. If it has no description, says why its condition holds."""
        text, note = self.words.rule(live)
        facts = [StatedFact(text, live.routine.span, claim, note, named=True)]
        if not note and (condition := self._evaluator.condition_of(live)):
            with suppress(Unknown):
                facts += self.why(condition, env, Goal("flag", False))
        return facts

    def _block(self, block: ir.Block, env: Environment, goal: Goal) -> list[StatedFact]:
        """Why the result of a define's block misses the goal."""
        line, rest = block[0], block[1:]
        if isinstance(line, ir.If):
            return self._branches(line, rest, env, goal)
        if not isinstance(line, ir.Give):
            return self._block(rest, self._evaluator.let(line, env) if isinstance(line, ir.Let) else env, goal)
        if written.is_constant(line.value) and self.misses(line.value, env, goal):
            return []
        return self.why(line.value, env, goal)

    def _branches(self, line: ir.If, rest: ir.Block, env: Environment, goal: Goal) -> list[StatedFact]:
        """Explains an `if`. Its condition is a reason if the other branch meets the goal, or if nothing else is."""
        first, later = line.branches[0], line.branches[1:]
        if_so, if_not = first.body, (evolve(line, branches=later),) if later else line.otherwise
        holds = bool(self._evaluator.value(first.condition, env))
        taken, other = (if_so + rest, if_not + rest) if holds else (if_not + rest, if_so + rest)
        facts, other_meets = self._block(taken, env, goal), False
        with suppress(Unknown):
            other_meets = self.misses(*self._evaluator.result_of(other, env), goal) is False
        if facts and not other_meets:
            return facts
        about_condition = self.why(first.condition, env, Goal("flag", not holds))
        # In `if empty(forced) then all else forced`, saying what is in `forced` is enough.
        is_enough = _tests_if_empty(first.condition, self._evaluator.result_of(taken, env).node)
        return about_condition if is_enough else about_condition + facts

    # Numbers

    def influences(self, node: ir.Expression, env: Environment) -> list[StatedFact]:
        """The rules and branches that made a number what it is."""
        node, facts = written.as_written(node), list[StatedFact]()
        function, arguments = written.built_in_call(node)
        with suppress(Unknown):
            if origin := env.origin_of(node):
                return self.influences(*origin)
            if parts := arguments if function in ("min", "max") else written.operands(node):
                return [fact for part in parts for fact in self.influences(part, env)]
            if isinstance(node, ir.Conditional):
                holds = self._evaluator.value(node.condition, env)
                taken = node.chosen if holds else node.otherwise
                if written.is_constant(taken):
                    return self.why(node.condition, env, Goal("flag", not holds))
                return self.influences(taken, env)
            if isinstance(node, ir.CallDefine):
                call = self._evaluator.enter(node, env)
                for change in self._evaluator.modifications(call):
                    if change.before != change.after:
                        facts += self.rule_applies(change.live, change.env)
                return facts or self._named_number(*self._evaluator.result_of(call.body, call.env))
        return facts

    def _named_number(self, node: ir.Expression, env: Environment) -> list[StatedFact]:
        """Names a constant, such as 99 for "unreachable", that would make no sense to a player as a bare number."""
        node = written.as_written(node)
        if isinstance(node, ir.Conditional):
            taken = node.chosen if self._evaluator.value(node.condition, env) else node.otherwise
            return self._named_number(taken, env)
        if isinstance(node, ir.CallDefine) and isinstance(define := written.member_of(node), ir.Define):
            first = self._evaluator.program.define_code[define][0]
            if isinstance(first, ir.Give | ir.Let) and written.is_plain_number(first.value):
                text = f"{self._evaluator.value(node, env)} stands for '{self.words.term(node, env)}'"
                return [StatedFact(text, define.span)]
        return []

    # Conditions

    def _condition(self, node: ir.Expression, env: Environment, goal: Goal) -> list[StatedFact]:
        match node:
            case ir.Not():
                return self.why(node.operand, env, Goal("flag", not goal.wanted))
            case ir.Logical() if (node.operator == "and") == goal.wanted:
                return self.first_reason(Claim(Thunk(side, env), goal) for side in (node.left, node.right))
            case ir.Logical():
                return self.why(node.left, env, goal) + self.why(node.right, env, goal)
            case ir.Compare() | ir.Same() | ir.Contains() | ir.IsKind():
                return self._comparison(node, env, goal)
        function, arguments = written.built_in_call(node)
        if function == "empty":
            return self.why(arguments[0], env, Goal("some", not goal.wanted))
        if function in ("any", "all") and isinstance(flags := arguments[0], ir.Comprehension):
            return self._any_or_all(flags, env, goal, one_decides=(function == "all") == goal.wanted)
        return []

    def _comparison(self, node: written.ComparisonNode, env: Environment, goal: Goal) -> list[StatedFact]:
        value, claim, sides = self._evaluator.value, Claim(Thunk(node, env), goal), written.operands(node)
        self._evaluator.require_known(node, env)
        if isinstance(node, ir.Contains) and isinstance(item := value(node.left, env), Thing):
            facts = self.why(node.right, env, Goal("item", goal.wanted != node.negated, item))
            if self.words.term(node.left, env) != self.words.text(item):
                facts.insert(0, StatedFact(self.words.term_is_value(node.left, env), node.span, claim))
            return with_weight(facts, FULL_WEIGHT)
        if any(isinstance(side, ir.Same | ir.IsKind) for side in sides):  # it compares two conditions
            return [fact for side in sides for fact in self.why(side, env, Goal("flag", not value(side, env)))]
        return [
            StatedFact(self.words.comparison(node, env, not goal.wanted), node.span, claim),
            *self.influences(node, env),
        ]

    def _any_or_all(self, node: ir.Comprehension, env: Environment, goal: Goal, one_decides: bool) -> list[StatedFact]:
        envs = [inner for inner, failed in self._lists.iterations(node.clauses, env) if failed is None]
        if not envs:
            return self._lists.why_empty(node, env)
        if one_decides:
            facts = self.first_reason(Claim(Thunk(node.item, inner), goal) for inner in envs)
        else:
            self._evaluator.require_known(node, env)  # examples prove nothing unless the rest are known too
            facts = [fact for inner in envs[:MOST_EXAMPLES] for fact in self.why(node.item, inner, goal)]
        is_search = written.operator(node.item) == "is"
        return with_weight(facts, LOW_WEIGHT) if is_search else facts


def _tests_if_empty(condition: ir.Expression, items: ir.Expression) -> bool:
    calls = (written.built_in_call(part) for part in ir.walk(condition) if isinstance(part, ir.CallBuiltIn))
    tested = (written.as_written(call.arguments[0]) for call in calls if call.name == "empty")
    return any(ir.alike(each, written.as_written(items)) for each in tested)


def _zone_weight(holds: Kind) -> int:
    """The weight of "it is not in this zone". It is higher for a zone of a narrower kind, and above `LOW_WEIGHT`."""
    return 1 + (LOW_WEIGHT if holds.parent is None else _zone_weight(holds.parent))
