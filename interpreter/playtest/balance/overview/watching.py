"""Plays a setup's games in the job that notes what they reach."""

from collections.abc import Iterable

from attrs import asdict

from ....backends.wasm import Machine
from ....runtime.bulk.dealing_playouts import DealingPlayouts
from ....runtime.bulk.job import Job
from ....runtime.bulk.playouts import Playouts
from ....runtime.bulk.testing.coverage import Coverable
from ....runtime.bulk.watched_playouts import WatchedPlayouts
from ...simulation.playouts import Played
from ...simulation.setup import Setup


class Watched(Played):
    """The setup's `job` must be `WatchedPlayouts`. A game counts as unfinished after `most_decisions`."""

    def __init__(
        self,
        setup: Setup,
        machine: Machine | None,
        numbers: range,
        sought: Iterable[Coverable] = (),
        most_decisions: int | None = None,
    ) -> None:
        self._most_decisions = most_decisions
        self._latest: WatchedPlayouts | None = None
        self._sought = set(sought)
        super().__init__(setup, machine, numbers)

    @property
    def missing(self) -> set[Coverable]:
        """What was sought and has not been reached."""
        return self._latest.missing if self._latest else self._sought

    def _job(self, sort: type[Job], games: int) -> Playouts:
        plain = super()._job(DealingPlayouts, games)
        plain.most_decisions = min(plain.most_decisions, self._most_decisions or plain.most_decisions)
        self._latest = WatchedPlayouts(**asdict(plain, recurse=False), missing=set(self.missing))
        return self._latest
