"""What was wanted of an expression, and the facts that say why it falls short."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ....grammar.source import Span
from ...runtime.model import Value
from .environments import Thunk

FULL_WEIGHT = 100
LOW_WEIGHT = 1
"""That of the bare fact that an item is not in some list."""


class Goal(NamedTuple):
    sort: Literal["flag", "item", "some"]
    """The expression is true, or it is a list that holds `item`, or it is a list that holds anything."""
    wanted: bool = True
    """If false, the opposite is wanted."""
    item: Value = None


class Claim(NamedTuple):
    """That an expression misses a goal."""

    thunk: Thunk
    goal: Goal


class StatedFact(NamedTuple):
    text: str
    span: Span | None
    claim: Claim | None = None
    """What the text says, in a form that a test can check. A fact that only names a rule or a value has none."""
    note: str = ""
    """The author's own words for it."""
    weight: int = FULL_WEIGHT
    """How much it explains. Where any of several reasons would do, the heaviest is given."""
    named: bool = False
    """It already goes by the name of a define or a rule."""


def with_weight(facts: Sequence[StatedFact], weight: int) -> list[StatedFact]:
    return [fact._replace(weight=weight) for fact in facts]


def weight_of(facts: Sequence[StatedFact]) -> int:
    return max((fact.weight for fact in facts), default=-1)
