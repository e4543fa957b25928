"""The mixes of version 0.1.0: the groups of things that a seat could not tell apart unless it saw them.

A fresh deal shuffles one mix after another with one generator, so their order decides the deal, and that order depends
on just when redundant ones were dropped. Do not improve this: it must do exactly what that version did.
"""

from collections.abc import Iterable, Sequence

from ...runtime.model import EVERYONE, Cell, Chance, State, Thing, Watcher, Zone
from ...runtime.references import reachable
from ..engine import Engine
from ..history import Step, perform, split

Mix = frozenset[str]
"""Things are named by their keys, since each replay of a game creates things of its own."""

_MIXES_BETWEEN_PRUNINGS = 64


class Mixer(Watcher):
    """Plays steps, and notes the mixes that they make."""

    def __init__(self, mixes: Iterable[Mix] = (), since_pruning: int = 0) -> None:
        self.mixes, self.since_pruning = list(mixes), since_pruning

    def play(self, engine: Engine, state: State, step: Step) -> None:
        act, outcomes = split(step)
        forced = iter(outcomes or ())

        def oracle(_: State, chance: Chance, lucky: int) -> int:
            index = next(forced, lucky)
            if chance.sort == "pick" and isinstance(chance.outcomes[index], Thing):
                self._mix(item for item in chance.outcomes if isinstance(item, Thing))
            return index

        state.watcher, state.oracle = self, oracle
        perform(engine, state, act)
        state.watcher = state.oracle = None

    @property
    def listens(self) -> bool:
        """A `say` may fail, and that did not stop a game that had no watcher."""
        return False

    def shuffled(self, state: State, zone: Zone) -> None:
        self._mix(state.contents[zone.index])

    def revealed_privately(self, state: State, things: Sequence[Thing]) -> None:
        if len(things) > 1:
            self._mix(things)

    def moved(self, state: State, thing: Thing, source: Zone | None, target: Zone | Cell | None) -> None:
        zone = state.where[thing.index]
        if source is not None and source.private and zone is not None:
            while zone.viewers is None and not zone.private and zone.holder is not None:
                zone = state.where[zone.holder.index] or source
            if zone.viewers != EVERYONE:
                self._mix([thing, *state.contents[source.index]])

    def paused(self, state: State) -> None:
        """When garbage is about to be collected, the mixes lose the created things that nothing refers to."""
        if state.until_collection < 0:
            kept = {thing.key for thing in reachable(state)}
            self.mixes = [frozenset(key for key in mix if key in kept or key[0] != "+") for mix in self.mixes]
            self.since_pruning = 0

    def _mix(self, things: Iterable[Thing]) -> None:
        self.mixes.append(frozenset(thing.key for thing in things))
        self.since_pruning += 1
        if self.since_pruning == _MIXES_BETWEEN_PRUNINGS:
            self.mixes, self.since_pruning = widest(self.mixes), 0


def widest(mixes: Iterable[Mix]) -> list[Mix]:
    """The mixes of two or more things that are not contained in another."""
    found = [mix for mix in dict.fromkeys(mixes) if len(mix) > 1]
    holding: dict[str, list[Mix]] = {}
    for mix in found:
        for key in mix:
            holding.setdefault(key, []).append(mix)
    return [mix for mix in found if not any(mix < other for other in holding[next(iter(mix))])]
