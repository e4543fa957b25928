"""What was wanted of an expression, and the facts that say why it falls short."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ....grammar.source import Span
from ...runtime.model import Value
from .environments import Thunk

FULL_WEIGHT = 100
LOW_WEIGHT = 1
"""The weight of a fact that says only that an item is not in some list."""


class Goal(NamedTuple):
    """What an expression would have to give for a choice to be offered."""

    sort: Literal["flag", "item", "some"]
    """What is wanted: a true value (`flag`), a list that holds `item` (`item`), or any list but `[]` (`some`)."""
    wanted: bool = True
    """If false, the opposite is wanted."""
    item: Value = None


class Claim(NamedTuple):
    """The claim that an expression misses a goal."""

    thunk: Thunk
    goal: Goal


class StatedFact(NamedTuple):
    """One clause of an explanation, with the place in the rules that it comes from."""

    text: str
    span: Span | None
    claim: Claim | None = None
    """What the text says, in a form that a test can check. A fact that only names a rule or a value has none."""
    note: str = ""
    """The description that the rulebook gives for the define, field or rule concerned."""
    weight: int = FULL_WEIGHT
    """How much it explains. Where any of several reasons would do, the heaviest is given."""
    named: bool = False
    """Whether the text already names a define or a rule, so that it need not be wrapped in another's name."""


def with_weight(facts: Sequence[StatedFact], weight: int) -> list[StatedFact]:
    return [fact._replace(weight=weight) for fact in facts]


def weight_of(facts: Sequence[StatedFact]) -> int:
    return max((fact.weight for fact in facts), default=-1)
