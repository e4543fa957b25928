"""The facts about one choice that is not offered, as a sentence or two."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .facts import StatedFact, weight_of
from .phrasing import sentence

MOST_EXPLAINED = 6
MOST_FACTS = 4
_MOST_NOTES = 2


class Explanation(NamedTuple):
    label: str
    heading: str
    facts: Sequence[StatedFact]

    @property
    def reason(self) -> str:
        clauses = [*dict.fromkeys(fact.text for fact in self.facts if fact.text)]
        notes = [*dict.fromkeys(fact.note for fact in self.facts if fact.note)][:_MOST_NOTES]
        said = "; ".join(clauses[:MOST_FACTS] + ["…"] * (len(clauses) > MOST_FACTS))
        return " ".join([said + "." * (not said.endswith("…"))] * bool(said) + [*map(sentence, notes)])

    def __str__(self) -> str:
        return f"{self.heading}{':' if any(fact.text for fact in self.facts) else '.'} {self.reason}".rstrip()


def not_a_choice(label: str) -> str:
    return f"'{label}' is not a choice now"


def most_telling(alike: Iterable[Explanation]) -> Explanation:
    """Of several explanations for one label, the one whose facts have most weight."""
    return max(alike, key=lambda each: weight_of(each.facts))
