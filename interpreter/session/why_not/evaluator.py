"""Works out parts of the rules for values of one's choosing, on a copy of the game and by what one reader may know."""

from collections.abc import Hashable, Mapping, Sequence
from time import process_time
from typing import Any, NamedTuple

from attrs import evolve, field, frozen

from ....grammar import nodes
from ...checker import definitions as checked
from ...lowering.writer import ME, SELF
from ...runtime.errors import RuleError
from ...runtime.loop import attempt
from ...runtime.model import Live, State, Zone
from ...runtime.secrets import Unseen
from ..debugger.tracer import owner_viewers
from ..narration import sees
from ..sight import Sight

_MOST_EVALUATIONS = 20_000
_MOST_SECONDS = 3


class Unknown(Exception):
    """A value cannot be had: working it out is a rule error, or too much work has been done."""


class Hidden(Unknown):
    """A value rests on something that the reader cannot see."""


class Place(NamedTuple):
    """An expression with the names that are in view there."""

    node: Any
    scope: "Scope"


@frozen
class Scope:
    unit: Any = None
    """The define, rule or action that the code belongs to."""
    values: Mapping[Hashable, Any] = field(factory=dict)
    origins: Mapping[Hashable, Place] = field(factory=dict)
    """The expression that gave a name its value. A name with an origin and no value is one that is not known."""
    secrets: frozenset[Hashable] = frozenset()
    """The names whose values the reader may not know."""

    def given(self, name: Hashable, value: Any) -> "Scope":
        return evolve(self, values={**self.values, name: value})


def scope_of(unit: Any, live: Live) -> Scope:
    """Inside a rule or action in force."""
    return Scope(unit, {ME: live, SELF: live.owner} if unit.kind else {})


class Evaluator:
    def __init__(self, sight: Sight) -> None:
        self.state = sight.state.clone()
        self.state.checking = False
        self.state.viewer = self.state.seat if sight.reader is None else sight.reader
        self.sight = Sight(sight.engine, self.state, sight.reader)
        self.program, self.layout = sight.engine.program, sight.engine.lowered.layout
        self._left, self._deadline = _MOST_EVALUATIONS, process_time() + _MOST_SECONDS
        self._as_seen = self._without_unseen_modifiers()

    def _without_unseen_modifiers(self) -> State | None:
        """The guards stop code that reads an unseen thing, but not an unseen thing's rule that reads nothing."""
        hooks = {rule.hook for rule in self.state.compiled.rules.values() if rule.sort == "modify"}
        if all(self.sees_rule(live) for hook in hooks for live in self.state.rules[hook]):
            return None
        state = self.state.clone()
        state.viewer = self.state.viewer
        for hook in hooks:
            state.rules[hook] = tuple(filter(self.sees_rule, state.rules[hook]))
        return state

    def sees_rule(self, live: Live) -> bool:
        return sees(self.sight.reader, owner_viewers(self.state, live.owner))

    def lives(self, subject: Any, timing: str) -> Sequence[Live]:
        """The rules in force about an action or a define, seen or not."""
        hook = self.layout.slots.get((subject, timing))
        return () if hook is None else self.state.rules[hook]

    def meaning(self, node: nodes.Node) -> Any:
        """What a name, a field or a call refers to."""
        named = node.name if isinstance(node, nodes.Field | nodes.Call) else node
        return self.program.meaning.get(named) if isinstance(named, nodes.Name) else None

    def built_in(self, node: nodes.Node) -> tuple[str, Sequence[Any]]:
        """The name and arguments of a call of a built-in function."""
        if isinstance(node, nodes.Call) and isinstance(self.meaning(node), checked.BuiltIn):
            return node.name.text, self.program.meaning[node]
        return "", ()

    def spend(self) -> None:
        self._left -= 1
        if self._left < 0 or process_time() > self._deadline:
            raise Unknown

    def value(self, node: nodes.Expression, scope: Scope) -> Any:
        found = self._run(self._as_seen or self.state, node, scope, self.sight.reader is not None)
        if self._as_seen and found != self.true_value(node, scope):
            raise Hidden
        return found

    def true_value(self, node: nodes.Expression, scope: Scope) -> Any:
        """With no guards, so never to be shown."""
        return self._run(self.state, node, scope, False)

    def _run(self, state: State, node: nodes.Expression, scope: Scope, guarded: bool) -> Any:
        self.spend()
        code = self.sight.engine.fragments.code(node, scope.unit, tuple(scope.values), guarded)
        if code is None:
            for name in (self.meaning(part) for part in nodes.walk(node) if isinstance(part, nodes.Name)):
                if name in scope.secrets:
                    raise Hidden
                if name in scope.origins and name not in scope.values:
                    self.value(*scope.origins[name])  # fails as it did before
            raise Unknown
        try:
            return attempt(state, code, *scope.values.values())
        except Unseen:
            raise Hidden from None
        except RuleError:
            raise Unknown from None

    def listed(self, value: Any) -> Sequence[Any]:
        return self.state.contents[value.index] if isinstance(value, Zone) else value or ()

    def items(self, node: nodes.Expression, scope: Scope) -> Sequence[Any]:
        return self.listed(self.value(node, scope))

    def bound(self, scope: Scope, name: Hashable, origin: Place) -> Scope:
        scope = evolve(scope, origins={**scope.origins, name: origin})
        try:
            return scope.given(name, self.value(*origin))
        except Unknown:
            return scope

    def let(self, line: nodes.Let, scope: Scope) -> Scope:
        return self.bound(scope, self.meaning(line.name), Place(line.value, scope))

    def call(self, node: Any, scope: Scope) -> Scope:
        """Inside the define that a name, field or call reads: the one of the thing's own kind."""
        define = self.meaning(node).root
        inner = Scope(define)
        if define.kind:
            written = getattr(node, "owner", None)
            owner = self.value(written, scope) if written else scope.values.get(SELF)
            if owner is None or not self.sight.sees(owner):
                raise Unknown if owner is None else Hidden
            versions = [each for each in (define, *define.overridden) if owner.kind.is_a(self.layout[each.kind])]
            inner = Scope(max(versions, key=lambda each: self.layout[each.kind].number), {SELF: owner})
        arguments = self.program.meaning[node] if isinstance(node, nodes.Call) else [None] * len(define.parameters)
        for parameter, first, argument in zip(inner.unit.parameters, define.parameters, arguments, strict=True):
            inner = self.bound(inner, parameter, Place(argument, scope) if argument else Place(first.default, Scope()))
        return inner

    def giving(self, block: Sequence[nodes.Statement], scope: Scope) -> Place:
        """The expression that a define's block comes to give."""
        for place, line in enumerate(block):
            if isinstance(line, nodes.Give):
                return Place(line.value, scope)
            if isinstance(line, nodes.Let):
                scope = self.let(line, scope)
            elif isinstance(line, nodes.If):
                taken = next((each.body for each in line.branches if self.value(each.condition, scope)), line.otherwise)
                return self.giving((*taken, *block[place + 1 :]), scope)
        raise Unknown

    def modifications(self, inner: Scope) -> list[tuple[Live, Scope, Any, Any]]:
        """Each `modify` rule in sight that applies to a call, with its scope and the result before and after it."""
        define, found = inner.unit, list[tuple[Live, Scope, Any, Any]]()
        lives = [*filter(self.sees_rule, self.lives(define.root, "modify"))]
        names = [*[SELF] * bool(define.kind), *define.parameters]
        if not lives:
            return found
        result = self.value(*self.giving(define.node.body, inner))
        for live in lives:
            rule = self.program.rules[live.routine.name]
            if rule.node.kind and not inner.values[SELF].kind.is_a(self.layout[rule.locals[1].type]):
                continue
            scope = scope_of(rule, live).given(rule.locals[0], result)
            for local, name in zip(rule.locals[1:], names, strict=True):
                scope = scope.given(local, inner.values[name]) if name in inner.values else scope
            if rule.node.condition is None or self.value(rule.node.condition, scope):
                found.append((live, scope, result, result := self.value(rule.node.value, scope)))
        return found
