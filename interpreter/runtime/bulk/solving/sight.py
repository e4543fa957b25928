"""Notices when a game with hidden zones comes to hold a secret.

A shuffled deck is no secret, since its order is undecided. Everyone knows the whole position for as long as each thing
that chance singles out is shown to all before the next decision, and nobody has to choose among things face down.
"""

from attrs import define, field

from ...model import EVERYONE, Cell, State, Thing, Value, Watcher, Zone
from ...secrets import viewers


@define(eq=False)
class Sight(Watcher):
    unseen: list[Thing] = field(factory=list)
    """What has been drawn or picked in this step, and not shown."""

    @property
    def listens(self) -> bool:
        return False

    def drew(self, state: State, thing: Thing) -> None:
        if thing not in self.unseen and not _all_see(state, thing):
            self.unseen.append(thing)

    def moved(self, state: State, thing: Thing, source: Zone | None, target: Zone | Cell | None) -> None:
        self._look_at(state, thing)

    def revealed(self, state: State, thing: Thing, viewers: int) -> None:
        self._look_at(state, thing)

    def _look_at(self, state: State, thing: Thing) -> None:
        if thing in self.unseen and _all_see(state, thing):
            self.unseen.remove(thing)

    def drawn_unseen(self, state: State) -> Thing | None:
        return next((thing for thing in self.unseen if not _all_see(state, thing)), None)

    def offered_unseen(self, state: State) -> Thing | None:
        """One of several things face down that the player has to choose among."""
        found: list[Thing] = []
        for move in state.moves:
            _gather_unseen(state, move.live.owner, found)
            _gather_unseen(state, move.values, found)
        return found[0] if len(found) > 1 else None


def _gather_unseen(state: State, value: Value, found: list[Thing]) -> None:
    if isinstance(value, tuple):
        for item in value:
            _gather_unseen(state, item, found)
    elif isinstance(value, Thing) and len(found) < 2 and value not in found and not _all_see(state, value):
        found.append(value)


def _all_see(state: State, thing: Thing) -> bool:
    seen = viewers(state, thing)
    return seen == EVERYONE or all(seen >> player.index & 1 for player in state.players)
