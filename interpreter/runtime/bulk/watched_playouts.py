"""The job of a simulation that also notes which actions, rules and cards its games reach."""

from typing import ClassVar

from attrs import define, field

from ..model import Card, Routine, State
from .dealing_playouts import DealingPlayouts
from .testing.coverage import Coverable, Coverage


@define(eq=False)
class SilentCoverage(Coverage):
    """Leaves the text of a `say` unread, as plain play does, so that the games are the same."""

    @property
    def listens(self) -> bool:
        return False


@define(eq=False, kw_only=True)
class WatchedPlayouts(DealingPlayouts):
    """Plays the games that `DealingPlayouts` would, and takes what they reach out of `missing`."""

    RESULTS: ClassVar[tuple[str, ...]] = (*DealingPlayouts.RESULTS, "missing")

    missing: set[Coverable] = field(factory=set)

    def _prepare(self, state: State) -> None:
        if self.missing:
            cards = any(isinstance(part, Card) for part in self.missing)
            routines = any(isinstance(part, Routine) for part in self.missing)
            reached: list[Coverable] = []
            invariants: list[Routine] = []
            state.watcher = SilentCoverage(self.missing, reached, cards, routines, invariants)
