"""Where play can be told to stop: at a phase, action or rule, when a condition comes true, or both."""

import re
from collections.abc import Hashable
from enum import Enum, auto
from typing import Final

from attrs import define, field

from ....grammar.diagnostics import RulebookError, did_you_mean
from ....grammar.parser import parse_expression
from ....grammar.source import Source
from ...game.errors import SecretError
from ...runtime.errors import RuleError
from ...runtime.model import CompiledRules, Event, Routine, Value
from ..declarations import is_valid_inside
from ..errors import Refused
from ..sight import Sight
from .tracer import Happening

_LONGEST_VALUE = 500


class _NoValue(Enum):
    """An expression may have no value at some point of play, which differs from having the value `none`."""

    NO_VALUE = auto()


NO_VALUE: Final = _NoValue.NO_VALUE


def routines_called(compiled: CompiledRules, name: str) -> list[Routine]:
    """The phases, actions and rules with this name. An ability's or a card's name gives all of its rules."""
    wanted = "_".join(name.casefold().split())
    routines: list[Routine] = [*compiled.events.values(), *compiled.rules.values()]
    exact = [routine for routine in routines if routine.name.casefold() == wanted]
    return exact or [routine for routine in routines if wanted in routine.name.casefold().split(".")]


@define
class WatchedExpression:
    """An expression that is evaluated again and again, wherever its names are in scope."""

    text: str
    _invalid_at: set[Hashable] = field(factory=set)
    """The sets of running phases in which it fails the checker, kept so that it is not parsed again at every event."""

    def value(self, sight: Sight) -> Value | _NoValue:
        where = (sight.engine, *sight.state.running())
        if where in self._invalid_at:
            return NO_VALUE
        try:
            return sight.evaluate(self.text)
        except RulebookError:
            self._invalid_at.add(where)
        except (RuleError, SecretError):
            pass
        return NO_VALUE

    def text_of_value(self, sight: Sight) -> str | None:
        value = self.value(sight)
        return None if value is NO_VALUE else sight.contents_or_text(value)[:_LONGEST_VALUE]

    def check(self, sight: Sight) -> Value | _NoValue:
        """Returns the value. Raises if the expression reads a secret, or would be a mistake wherever play is."""
        try:
            return sight.evaluate(self.text)
        except RuleError:
            return NO_VALUE
        except RulebookError:
            if not any(self._fits_inside(sight, event) for event in sight.state.compiled.events.values()):
                raise
            return NO_VALUE

    def _fits_inside(self, sight: Sight, event: Event) -> bool:
        """Whether the expression would pass the checker if this phase or action were running."""
        if set(event.names).isdisjoint(re.findall(r"\w+", self.text)):
            return False
        running = [each.name for each in (*sight.state.running(), event) if isinstance(each, Event)]
        return is_valid_inside(sight.engine, self.text, running)


@define
class Breakpoint:
    written: str
    names: frozenset[str]
    condition: WatchedExpression | None
    _held: dict[Hashable, bool] = field(factory=dict)

    @classmethod
    def parse(cls, text: str, sight: Sight) -> "Breakpoint":
        compiled = sight.state.compiled
        name, _, condition = text.partition(" if ")
        if routines := routines_called(compiled, name):
            if condition:
                parse_expression(Source("<typed>", condition))
            return cls(
                text,
                frozenset(routine.name for routine in routines),
                WatchedExpression(condition) if condition else None,
            )
        watched = WatchedExpression(text)
        try:
            value = watched.check(sight)
        except RulebookError:
            if not name.isidentifier():
                raise
            hint = did_you_mean(name, [*compiled.events, *compiled.rules])
            raise Refused(f"There is no phase, action, rule or value '{name}'. {hint}") from None
        if value is not NO_VALUE and not isinstance(value, bool):
            raise Refused(f"'{text}' is not true or false. Compare it with something, or `watch` it.")
        return cls(text, frozenset(), watched, {sight.reader: value is True})

    def reached(self, sight: Sight, happening: Happening | None) -> bool:
        if self.names:
            subject = happening.subjects[0] if happening and happening.subjects else None
            named = isinstance(subject, Routine) and subject.name in self.names
            return named and (self.condition is None or self.condition.value(sight) is True)
        assert self.condition is not None
        before, holds = self._held.get(sight.reader, False), self.condition.value(sight) is True
        self._held[sight.reader] = holds
        return holds and not before
