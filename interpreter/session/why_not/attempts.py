"""From what was typed to the choices that it would mean, were they offered, and the line that stops each."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from ....grammar import nodes
from ...checker import definitions as checked
from ...checker.types import NUMBER, TEXT, CellOf, Enum, Kind, ZoneOf, item_of
from ...runtime.choice_texts import label as label_of
from ...runtime.errors import RuleError
from ...runtime.loop import attempt
from ...runtime.model import Live, Move, Thing
from ..narration import reading
from ..words import folded, matching, spoken
from .evaluator import Evaluator, Place, Scope, Unknown, scope_of
from .origins import Origins
from .reasons import Goal, Reasons

_MOST_ATTEMPTS = 400
_MOST_NAMED = 60


class Obstacle(NamedTuple):
    """A line of an action's heading, or an `ask`, whose expression misses a goal."""

    line: nodes.Node
    place: Place
    goal: Goal
    item: Any = None
    """What was being chosen there."""


class Attempt(NamedTuple):
    label: str
    live: Live
    scope: Scope
    obstacle: Obstacle | None
    """The first that the reader can see."""
    doubts: tuple[Obstacle, ...]
    """The lines that could not be worked out."""
    passed: int
    """How many lines it got past."""
    whole: bool
    """Every `choose` has a value."""


def fixed_words(action: checked.Action) -> str:
    """The words of its label that never change."""
    label = action.node.label
    if label is None:
        return spoken(action.node.name.text if action.node.name else action.name)
    return " ".join(" ".join(part for part in label.parts if isinstance(part, str)).split())


class Attempts:
    def __init__(self, evaluator: Evaluator, reasons: Reasons, text: str) -> None:
        self.evaluator, self.reasons, self.sight = evaluator, reasons, evaluator.sight
        self.origins, self.text = Origins(evaluator), text

    def rest(self, action: checked.Action) -> str | None:
        """What was typed after the word that starts the action's label, or none if it does not start so."""
        words, fixed = folded(self.text).split(), folded(fixed_words(action)).split()
        if folded(self.text) == folded(action.name):
            return ""
        if not (words and fixed and fixed[0].startswith(words[0])):
            return None
        return " ".join(word for word in words[1:] if not any(each.startswith(word) for each in fixed[1:]))

    def may_start(self, live: Live) -> bool:
        """Whether the text starts as the action's labels do."""
        label = self.evaluator.program.events[live.routine.name].node.label
        opening = label.parts[0] if label and label.parts else ""
        return not isinstance(opening, str) or folded(self.text).startswith(folded(opening))

    def named(self, wanted: Any, text: str) -> list[Any]:
        """The values of a type that are in sight, and that some word of the text is the start of."""
        words = folded(text).split()[:12]
        if wanted is NUMBER:
            return [int(word) for word in words if re.fullmatch(r"[+-]?\d{1,15}", word)]
        if wanted is TEXT or not words:
            return []
        values = self._all(wanted)
        texts = [self.sight.text(value) for value in values]
        places = dict.fromkeys(place for part in (text, *words) for place in matching(part, texts))
        return [values[place] for place in islice(places, _MOST_NAMED)]

    def _all(self, wanted: Any) -> Sequence[Any]:
        zones = [zone for zone in self.sight.state.zones() if zone.holder is None or self.sight.sees(zone.holder)]
        if isinstance(wanted, Kind):
            return [thing for thing in self.sight.things() if thing.kind.is_a(self.evaluator.layout[wanted])]
        if isinstance(wanted, CellOf):
            return [cell for zone in zones for cell in zone.cells]
        return zones if isinstance(wanted, ZoneOf) else [*wanted.words.values()] if isinstance(wanted, Enum) else []

    def chosen_type(self, source: nodes.Expression) -> Any:
        return item_of(self.evaluator.program.type_of[source])

    def outsiders(self, action: checked.Action) -> dict[Any, list[Any]]:
        """For each `choose` name that the label shows, the values that the text could mean."""
        rest, label = self.rest(action), action.node.label
        shown = [self.evaluator.meaning(part) for part in nodes.walk(label)] if label else action.parameters
        text = self.text if rest is None else rest
        return {
            value: self.named(self.chosen_type(value.node.source), text)
            for value in action.parameters
            if value in shown
        }

    def of_action(self, live: Live) -> list[Attempt]:
        action: Any = self.evaluator.program.events[live.routine.name]
        start = Attempt("", live, self.origins.of_phase(scope_of(action, live)), None, (), 0, True)
        found: list[Attempt] = []
        with suppress(Unknown):
            found += islice(self._through(action.heading, start, self.outsiders(action)), _MOST_ATTEMPTS)
        return found

    def _through(self, lines: Sequence[Any], so_far: Attempt, outsiders: dict[Any, list[Any]]) -> Iterator[Attempt]:
        self.evaluator.spend()
        if not lines:
            yield so_far._replace(label=self._label(so_far))
            return
        line, scope = lines[0], so_far.scope
        if isinstance(line, nodes.Let):
            yield from self._through(lines[1:], so_far._replace(scope=self.evaluator.let(line, scope)), outsiders)
        elif isinstance(line, nodes.Require):
            tested = self._tested(so_far, Obstacle(line, Place(line.condition, scope), Goal("flag")))
            yield from self._through(lines[1:], tested, outsiders)
        else:
            name, source = self.evaluator.meaning(line.name), Place(line.source, scope)
            values = [*outsiders.get(name, ())]
            with suppress(Unknown):
                offered = self.evaluator.items(*source)[:_MOST_ATTEMPTS]
                values += (each for each in offered if each not in values[:_MOST_NAMED] and self._in_sight(each))
            for value in values:
                inner = scope.given(name, value)
                tested = self._tested(
                    so_far._replace(scope=inner), Obstacle(line, source, Goal("item", True, value), value)
                )
                if line.condition:
                    tested = self._tested(tested, Obstacle(line, Place(line.condition, inner), Goal("flag"), value))
                yield from self._through(lines[1:], tested, outsiders)
            lacking = self._tested(so_far, Obstacle(line, source, Goal("some")))
            if lacking.obstacle:
                yield lacking._replace(label=fixed_words(scope.unit), whole=False)

    def _in_sight(self, value: Any) -> bool:
        return not isinstance(value, Thing) or self.sight.sees(value)

    def _tested(self, so_far: Attempt, test: Obstacle) -> Attempt:
        if so_far.obstacle:
            return so_far
        misses = self.reasons.misses(*test.place, test.goal)
        if misses:
            return so_far._replace(obstacle=test)
        return so_far._replace(doubts=so_far.doubts + (test,) * (misses is None), passed=so_far.passed + 1)

    def _label(self, found: Attempt) -> str:
        action = found.scope.unit
        chosen = [found.scope.values[value] for value in action.parameters]
        try:
            return reading(attempt(self.sight.state, label_of, Move(found.live, tuple(chosen))), self.sight.reader)
        except (RuleError, AttributeError):  # a label may count on the line that failed
            return " ".join([fixed_words(action), *map(self.sight.text, chosen)])
