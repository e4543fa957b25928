"""The two jobs of a simulation, each with a ledger in its games and a chooser before its bots."""

from collections.abc import Mapping
from typing import ClassVar

from attrs import define

from ...model import State
from ..dealing_playouts import DealingPlayouts
from ..playouts import Playouts
from .choosing import Chooser
from .sums import Sums


@define(eq=False, kw_only=True)
class CardPlayouts(Playouts):
    RESULTS: ClassVar[tuple[str, ...]] = (*Playouts.RESULTS, "sums")
    FIXED: ClassVar[Mapping[str, object]] = {"script": None, "watcher": None, "oracle": None, "checking": False}

    chooser: Chooser
    sums: Sums

    def _prepare(self, state: State) -> None:
        self.chooser.ledger.begin(state)

    def _imposed(self, state: State) -> int:
        return self.chooser.choose(state, self.strategies[state.seat], False, self.generator)

    def _making(self, state: State, place: int) -> None:
        self.chooser.chose(state, place)

    def _ended(self, state: State) -> None:
        self.chooser.ledger.game.commit(self.sums, state)


@define(eq=False, kw_only=True)
class DealingCardPlayouts(DealingPlayouts):
    RESULTS: ClassVar[tuple[str, ...]] = CardPlayouts.RESULTS
    FIXED: ClassVar[Mapping[str, object]] = {"script": None, "checking": False}

    chooser: Chooser
    sums: Sums

    def _prepare(self, state: State) -> None:
        self.chooser.ledger.begin(state)

    def _imposed(self, state: State) -> int:
        searches = self.searches[state.seat] is not None
        return self.chooser.choose(state, self.strategies[state.seat], searches, self.generator)

    def _making(self, state: State, place: int) -> None:
        self.chooser.chose(state, place)

    def _ended(self, state: State) -> None:
        self.chooser.ledger.game.commit(self.sums, state)
