"""Evaluates parts of the rules with chosen values, on a copy of the game, using only what one reader may know."""

from collections.abc import Sequence
from time import process_time
from typing import NamedTuple

from ... import ir
from ...ir.kinds import KindFacts
from ...ir.lowering import THIS
from ...ir.lowering.layout import HookKey
from ...runtime.errors import RuleError
from ...runtime.guards import things_in_play
from ...runtime.loop import attempt
from ...runtime.model import Live, LiveRule, Thing, Value, Zone
from ...runtime.own_rules import rules_to_try
from ...runtime.secrets import Unseen
from ...runtime.shadows import things_in
from ..debugger.tracer import owner_viewers
from ..narration import sees
from ..sight import Sight
from .environments import Environment, Thunk, environment_of
from .written import variable, without_kind_checks

_MOST_EVALUATIONS = 20_000
_MOST_SECONDS = 3


class Unknown(Exception):
    """A value or a reason cannot be found, because of a rule error or because the budget for work is spent."""


class Hidden(Unknown):
    """A value or a reason rests on something that the reader cannot see."""


class DefineCall(NamedTuple):
    define: ir.Define
    """The define that runs, which may be an override in the owner's kind."""
    body: ir.Block
    env: Environment


class AppliedModifier(NamedTuple):
    """What one `modify` rule did to a define's result."""

    live: LiveRule
    env: Environment
    before: Value
    after: Value


class Evaluator:
    def __init__(self, sight: Sight) -> None:
        self.state = sight.state.clone()
        self.state.checking = False
        self.state.viewer = self.state.seat if sight.reader is None else sight.reader
        self.sight = Sight(sight.engine, self.state, sight.reader)
        self.program, self.layout = sight.engine.program, sight.engine.layout
        self._left, self._deadline = _MOST_EVALUATIONS, process_time() + _MOST_SECONDS

    def may_be_forbidden_unseen(self, action: ir.Action, chosen: Sequence[Value]) -> bool:
        """Whether a thing that the reader cannot see could forbid an action. It does not matter whether one does."""
        kinds = KindFacts(self.program)
        could = any(kinds.may_act_unseen(rule.kind) for rule in action.rules_at("forbid"))
        roles = {rule.role.place for rule in action.rules_at("forbid") if rule.role}
        subjects = things_in(tuple(value for place, value in enumerate(chosen) if place in roles))
        return could and not all(map(self.sight.sees, [*things_in_play(self.state), *subjects]))

    def sees_owner(self, live: Live) -> bool:
        return sees(self.sight.reader, owner_viewers(self.state, live.owner))

    def live_rules(
        self, subject: ir.Action | ir.Define, hook: ir.Hook, chosen: Sequence[Value] = ()
    ) -> Sequence[LiveRule]:
        """The rules in force about a define, or about an action with its chosen values, seen or not."""
        place = self.layout.hooks.get(HookKey(subject, hook))
        return () if place is None else rules_to_try(self.state, place, chosen, 0)

    def rule_of(self, live: LiveRule) -> ir.Rule:
        return self.program.rules[live.routine.name]

    def condition_of(self, live: LiveRule) -> ir.Expression | None:
        rule = self.rule_of(live)
        return (self.program.modifier_code.get(rule) or self.program.rule_code[rule]).condition

    def is_a(self, thing: Thing | None, kind: ir.Type | None) -> bool:
        return thing is not None and isinstance(kind, ir.Kind) and thing.kind.is_a(self.layout.kinds[kind])

    def spend(self) -> None:
        """Counts one piece of work, and raises `Unknown` once there has been too much."""
        self._left -= 1
        if self._left < 0 or process_time() > self._deadline:
            raise Unknown

    # Expressions

    def value(self, node: ir.Expression, env: Environment) -> Value:
        return self._run(node, env, self.sight.reader is not None)

    def text(self, node: ir.Expression, env: Environment) -> str:
        return self.sight.text(self.value(node, env))

    def true_value(self, node: ir.Expression, env: Environment) -> Value:
        """The value with no secrecy guards. It may hold secrets, so it must never be shown."""
        return self._run(node, env, False)

    def require_known(self, node: ir.Expression, env: Environment) -> None:
        """Raises `Unknown` unless the reader can work the whole expression out."""
        self.value(node, env)

    def _run(self, node: ir.Expression, env: Environment, guarded: bool) -> Value:
        self.spend()
        code = self.sight.engine.fragment(without_kind_checks(node), tuple(env.values), guarded=guarded)
        if code is None:  # it reads a name that has no value here
            for name in filter(None, map(variable, ir.walk(node))):
                if name in env.secrets:
                    raise Hidden
                if name in env.origins and name not in env.values:
                    self.require_known(*env.origins[name])  # raises `Hidden` if that is why
            raise Unknown
        try:
            return attempt(self.state, code, tuple(env.values.values()))
        except Unseen:
            raise Hidden from None
        except RuleError:
            raise Unknown from None

    def listed(self, value: Value) -> Sequence[Value]:
        """The items of a list or a zone. `none` has no items."""
        if isinstance(value, Zone):
            return self.state.contents[value.index]
        return value if isinstance(value, Sequence) else ()

    def items(self, node: ir.Expression, env: Environment) -> Sequence[Value]:
        return self.listed(self.value(node, env))

    # Defines

    def let(self, line: ir.Let, env: Environment) -> Environment:
        return self._bind(env, line.local, Thunk(line.value, env))

    def _bind(self, env: Environment, name: ir.Value, origin: Thunk) -> Environment:
        env = env.with_origin(name, origin, is_alias=isinstance(name, ir.Parameter))
        try:
            return env.with_value(name, self.value(*origin))
        except Unknown:
            return env

    def enter(self, node: ir.CallDefine, env: Environment) -> DefineCall:
        """The define that a call runs, with its owner and its arguments bound."""
        define, inner = node.define, Environment()
        if node.owner is not None:
            owner = self.value(node.owner, env)
            if not isinstance(owner, Thing):
                raise Unknown
            if not self.sight.sees(owner):
                raise Hidden
            versions = [each for each in (define, *define.overridden) if self.is_a(owner, each.kind)]
            if not versions:
                raise Unknown
            define, inner = versions[-1], Environment({THIS: owner})  # each override is listed after its parent's
        for parameter, argument in zip(define.parameters, node.arguments, strict=True):
            if isinstance(argument, ir.Default):
                inner = self._bind(inner, parameter, Thunk(self.program.defaults[argument.parameter], Environment()))
            else:
                inner = self._bind(inner, parameter, Thunk(argument, env))
        return DefineCall(define, self.program.define_code[define], inner)

    def result_of(self, block: ir.Block, env: Environment) -> Thunk:
        """The expression of the `give` that a define's block reaches."""
        for place, line in enumerate(block):
            if isinstance(line, ir.Give):
                return Thunk(line.value, env)
            if isinstance(line, ir.Let):
                env = self.let(line, env)
            elif isinstance(line, ir.If):
                taken = next((each.body for each in line.branches if self.value(each.condition, env)), line.otherwise)
                return self.result_of((*taken, *block[place + 1 :]), env)
        raise Unknown

    def modifications(self, call: DefineCall) -> list[AppliedModifier]:
        """What each visible `modify` rule does to a call's result, in the order that the rules apply."""
        lives = [*filter(self.sees_owner, self.live_rules(call.define.root, "modify"))]
        if not lives:
            return []
        found, result = [], self.value(*self.result_of(call.body, call.env))
        for live in lives:
            rule = self.rule_of(live)
            code = self.program.modifier_code[rule]
            env = environment_of(rule, live).with_value(code.result, result)
            if code.it is not None:
                if not self.is_a(call.env.this, code.it.type):
                    continue
                env = env.with_value(code.it, call.env.this)
            for local, parameter in zip(code.parameters, call.define.parameters, strict=True):
                if parameter in call.env.values:
                    env = env.with_value(local, call.env.values[parameter])
            if code.condition is None or self.value(code.condition, env):
                before, result = result, self.value(code.value, env)
                found.append(AppliedModifier(live, env, before, result))
        return found
