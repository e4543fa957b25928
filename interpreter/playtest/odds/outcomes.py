"""What a roll and a draw have in common, for a formula that is worked out on each of their outcomes."""

from collections.abc import Callable, Iterable
from random import Random
from typing import Protocol

from ...runtime.model import Value
from .handfuls import Weighted

Progress = Callable[[int, int], None]
"""It is told how much of a stage of the work is done, and the most that the stage can take."""


class Outcomes(Protocol):
    count: int
    """At most how many outcomes `listed` gives."""
    is_ordered: bool
    """Whether outcomes that differ only in their order are tried apart."""

    def listed(self, progress: Progress | None) -> Iterable[Weighted[Value]]:
        """Each outcome, alone in a tuple, with a weight that is in proportion to its chance.

        `progress` is told of any long work that comes before the first outcome.
        """

    def sample(self, random: Random) -> Value:
        """One outcome at random."""

    def written(self, outcome: Value) -> str:
        """An outcome, for a message."""
