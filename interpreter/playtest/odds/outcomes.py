"""What a roll and a draw have in common, for a formula that is worked out on each of their outcomes."""

from collections.abc import Iterable
from random import Random
from typing import Protocol

from ...runtime.model import Value
from .handfuls import Weighted


class Outcomes(Protocol):
    count: int
    """At most how many outcomes `listed` gives."""
    is_ordered: bool
    """Whether outcomes that differ only in their order are tried apart."""

    def listed(self) -> Iterable[Weighted[Value]]:
        """Each outcome, alone in a tuple, with a weight that is in proportion to its chance."""

    def sample(self, random: Random) -> Value:
        """One outcome at random."""

    def written(self, outcome: Value) -> str:
        """An outcome, for a message."""
