"""Which actions and values a typed text could mean."""

import re
from collections.abc import Sequence
from itertools import islice

from ... import ir
from ...runtime.model import Value
from ..words import folded, matching, spoken
from .evaluator import Evaluator
from .written import variable, written_name

_MOST_WORDS = 12
MOST_NAMED = 60


def fixed_words(action: ir.Action) -> str:
    """The words of an action's label, without the values that are filled in."""
    label = action.node.label
    if label is None:
        return spoken(written_name(action))
    return " ".join(" ".join(part for part in label.parts if isinstance(part, str)).split())


class TypedText:
    def __init__(self, evaluator: Evaluator, text: str) -> None:
        self._evaluator, self._sight = evaluator, evaluator.sight
        self.text = text

    def after_verb(self, action: ir.Action) -> str | None:
        """What follows the word that starts the action's label, or `None` if the text does not start with that."""
        words, fixed = folded(self.text).split(), folded(fixed_words(action)).split()
        if folded(self.text) == folded(action.name):
            return ""
        if not (words and fixed and fixed[0].startswith(words[0])):
            return None
        return " ".join(word for word in words[1:] if not any(each.startswith(word) for each in fixed[1:]))

    def starts_like(self, action: ir.Action) -> bool:
        """Whether the text starts as the action's labels do. Any text may, if they start with a value."""
        label = action.node.label
        opening = label.parts[0] if label and label.parts else ""
        return not isinstance(opening, str) or folded(self.text).startswith(folded(opening))

    def has_verb(self, action: ir.Action) -> bool:
        return self.starts_like(action) or self.after_verb(action) is not None

    def values_for(self, action: ir.Action) -> dict[ir.EventValue, list[Value]]:
        """For each `choose` name that the label shows, the values that the text could mean, offered or not."""
        code, rest = self._evaluator.program.action_code[action], self.after_verb(action)
        shown = {*map(variable, ir.walk(code.label))} if code.label else {*action.parameters}
        chooses = (line for line in code.heading if isinstance(line, ir.Choose) and line.value in shown)
        return {line.value: self._named(line.source, self.text if rest is None else rest) for line in chooses}

    def values_like(self, source: ir.Expression) -> list[Value]:
        """The values that the text could mean, of the type that a list holds."""
        return self._named(source, self.text)

    def _named(self, source: ir.Expression, text: str) -> list[Value]:
        wanted, words = ir.item_of(source.type), folded(text).split()[:_MOST_WORDS]
        if wanted is ir.NUMBER:
            return [int(word) for word in words if re.fullmatch(r"[+-]?\d{1,15}", word)]
        if not words:
            return []
        values = self._in_sight(wanted)
        texts = [self._sight.text(value) for value in values]
        places = dict.fromkeys(place for part in (text, *words) for place in matching(part, texts))
        return [values[place] for place in islice(places, MOST_NAMED)]

    def _in_sight(self, wanted: ir.Type | None) -> Sequence[Value]:
        """Every value of a type that the reader can see."""
        if isinstance(wanted, ir.Kind):
            return [thing for thing in self._sight.things() if self._evaluator.is_a(thing, wanted)]
        if isinstance(wanted, ir.Enum):
            return [*wanted.words.values()]
        zones = [zone for zone in self._sight.state.zones() if zone.holder is None or self._sight.sees(zone.holder)]
        if isinstance(wanted, ir.CellOf):
            return [cell for zone in zones for cell in zone.cells]
        return zones if isinstance(wanted, ir.ZoneOf) else []


class PointedAt(TypedText):
    """Things and cells that a player pointed at, in place of typing their names."""

    def __init__(self, evaluator: Evaluator, items: Sequence[Value]) -> None:
        super().__init__(evaluator, "")
        self._items = items

    def values_for(self, action: ir.Action) -> dict[ir.EventValue, list[Value]]:
        heading = self._evaluator.program.action_code[action].heading
        return {line.value: self.values_like(line.source) for line in heading if isinstance(line, ir.Choose)}

    def values_like(self, source: ir.Expression) -> list[Value]:
        of_its_type = self._in_sight(ir.item_of(source.type))
        return [item for item in self._items if item in of_its_type]
