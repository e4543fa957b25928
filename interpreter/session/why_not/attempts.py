"""Tries an action's `choose` and `require` lines with the values that a text could mean, to find which one fails."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from ... import ir
from ...runtime.errors import RuleError
from ...runtime.loop import attempt
from ...runtime.model import LiveAction, Move, Thing, Value
from ..narration import reading
from .environments import Environment, Thunk, environment_of
from .evaluator import Evaluator, Unknown
from .explainer import Explainer
from .facts import Goal
from .guessing import MOST_NAMED, TypedText, fixed_words
from .origins import Origins

_MOST_ATTEMPTS = 400


class Requirement(NamedTuple):
    """A goal that an expression must meet for a choice to be offered."""

    line: ir.Require | ir.Choose | ir.Ask
    thunk: Thunk
    goal: Goal
    item: Value = None
    """What is being chosen at that line."""


class Attempt(NamedTuple):
    """One try at an action's heading, with a value for each `choose` line."""

    action: ir.Action
    live: LiveAction
    env: Environment
    chosen: tuple[Value, ...] = ()
    label: str = ""
    failed: Requirement | None = None
    """The first requirement that the reader can see has failed."""
    unknown: tuple[Requirement, ...] = ()
    """The requirements that could not be evaluated."""
    passed: int = 0
    """How many requirements it got past."""
    complete: bool = True
    """Whether every `choose` line got a value."""


class HeadingSearch:
    def __init__(self, evaluator: Evaluator, explainer: Explainer, typed: TypedText) -> None:
        self._evaluator, self._explainer, self._typed = evaluator, explainer, typed
        self._sight, self._origins = evaluator.sight, Origins(evaluator)

    def attempts(self, action: ir.Action, live: LiveAction) -> list[Attempt]:
        start = Attempt(action, live, self._origins.with_phase_lists(environment_of(action, live), action))
        heading, found = self._evaluator.program.action_code[action].heading, list[Attempt]()
        with suppress(Unknown):
            found += islice(self._through(heading, start, self._typed.values_for(action)), _MOST_ATTEMPTS)
        return found

    def _through(
        self, lines: Sequence[ir.HeadingLine], so_far: Attempt, named: Mapping[ir.EventValue, Sequence[Value]]
    ) -> Iterator[Attempt]:
        self._evaluator.spend()
        if not lines:
            yield so_far._replace(label=self._label(so_far))
            return
        line, rest, env = lines[0], lines[1:], so_far.env
        if isinstance(line, ir.Let):
            yield from self._through(rest, so_far._replace(env=self._evaluator.let(line, env)), named)
        elif isinstance(line, ir.Require):
            tested = self._tested(so_far, Requirement(line, Thunk(line.condition, env), Goal("flag")))
            yield from self._through(rest, tested, named)
        else:
            for value in self._candidates(line, env, named.get(line.value, ())):
                yield from self._through(rest, self._choosing(so_far, line, value), named)
            with_nothing = self._tested(so_far, Requirement(line, Thunk(line.source, env), Goal("some")))
            if with_nothing.failed:
                yield with_nothing._replace(label=fixed_words(so_far.action), complete=False)

    def _candidates(self, line: ir.Choose, env: Environment, named: Sequence[Value]) -> list[Value]:
        """The values to try for a `choose` line: those that the text names, then the visible ones in its list."""
        values = [*named]
        with suppress(Unknown):
            for value in self._evaluator.items(line.source, env)[:_MOST_ATTEMPTS]:
                if value not in values[:MOST_NAMED] and (not isinstance(value, Thing) or self._sight.sees(value)):
                    values.append(value)
        return values

    def _choosing(self, so_far: Attempt, line: ir.Choose, value: Value) -> Attempt:
        source, env = Thunk(line.source, so_far.env), so_far.env.with_value(line.value, value)
        so_far = so_far._replace(env=env, chosen=(*so_far.chosen, value))
        so_far = self._tested(so_far, Requirement(line, source, Goal("item", True, value), value))
        if line.condition is None:
            return so_far
        return self._tested(so_far, Requirement(line, Thunk(line.condition, env), Goal("flag"), value))

    def _tested(self, so_far: Attempt, requirement: Requirement) -> Attempt:
        if so_far.failed:
            return so_far
        misses = self._explainer.misses(*requirement.thunk, requirement.goal)
        if misses:
            return so_far._replace(failed=requirement)
        unknown = (*so_far.unknown, requirement) if misses is None else so_far.unknown
        return so_far._replace(unknown=unknown, passed=so_far.passed + 1)

    def _label(self, tried: Attempt) -> str:
        try:
            label = attempt(self._sight.state, tried.live.routine.label, Move(tried.live, tried.chosen))
        except RuleError:  # the label may rely on the requirement that failed
            return " ".join([fixed_words(tried.action), *map(self._sight.text, tried.chosen)])
        return reading(label, self._sight.reader)
