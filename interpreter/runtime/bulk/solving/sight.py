"""Notices when a game with hidden zones comes to hold a secret.

A shuffled deck is no secret, since its order is undecided. Everyone knows the whole position for as long as each thing
that chance singles out is shown to all before the next decision, and nobody has to choose among things face down.
Showing a thing must also tell that it was the one singled out. Where that is in doubt, it counts as a secret.
"""

from attrs import define, field

from ...model import EVERYONE, Cell, Chance, State, Thing, Value, Watcher, Zone
from ...secret_text import Mention, SecretText
from ...secrets import viewers
from ...texts import is_among


@define(eq=False)
class Sight(Watcher):
    unseen: list[Thing] = field(factory=list)
    """What has been drawn or picked in this step, and not shown."""
    is_untold: bool = False
    """Whether this step has had an outcome that showing things would not tell."""
    _picked: list[Thing] = field(factory=list)
    """Those of `unseen` that were picked, and so are not known by their place."""
    _passed_over: list[Thing] = field(factory=list)
    """The other unseen things that those picks could have given."""

    @property
    def listens(self) -> bool:
        return False

    def begin(self) -> None:
        self.unseen.clear()
        self._picked.clear()
        self._passed_over.clear()
        self.is_untold = False

    def came_up(self, state: State, chance: Chance, outcome: Value) -> None:
        """A draw or a pick had this outcome, and could have had another."""
        if not isinstance(outcome, Thing):
            self.is_untold = self.is_untold or not _all_read(state, outcome)
        elif not _all_see(state, outcome):
            if outcome not in self.unseen:
                self.unseen.append(outcome)
            if chance.sort == "pick" and outcome not in self._picked:
                self._picked.append(outcome)
                for other in chance.outcomes:
                    if isinstance(other, Thing) and not _all_see(state, other):
                        self._passed_over.append(other)

    def shuffling(self, state: State, zone: Zone) -> None:
        things = state.contents[zone.index]
        for thing in self.unseen:
            if len(things) > 1 and is_among(state, thing, things) and not _all_see(state, thing):
                self.is_untold = True

    def moved(self, state: State, thing: Thing, source: Zone | None, target: Zone | Cell | None) -> None:
        self._look_at(state, thing)

    def revealed(self, state: State, thing: Thing, viewers: int) -> None:
        self._look_at(state, thing)

    def _look_at(self, state: State, thing: Thing) -> None:
        if not self.unseen or not _all_see(state, thing):
            return
        if thing in self._picked:
            self._picked.remove(thing)
            if not self._picked:
                self._passed_over.clear()
        elif thing in self._passed_over:
            self.is_untold = True
        if thing in self.unseen:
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


def _all_read(state: State, value: Value) -> bool:
    """Whether the log tells everyone the whole of a value. It tells a zone by what is in it."""
    if isinstance(value, Thing):
        return _all_see(state, value)
    if isinstance(value, tuple):
        return all(_all_read(state, item) for item in value)
    if isinstance(value, Cell):
        return _all_read(state, value.zone.holder)
    if isinstance(value, Zone):
        return _all_read(state, value.holder) and all(_all_see(state, each) for each in state.contents[value.index])
    if isinstance(value, SecretText):
        for part in value.parts:
            if isinstance(part, Mention) and not (_are_all(state, part.viewers) and _all_read(state, part.shown)):
                return False
    return True


def _all_see(state: State, thing: Thing) -> bool:
    return _are_all(state, viewers(state, thing))


def _are_all(state: State, seen: int) -> bool:
    return seen == EVERYONE or all(seen >> player.index & 1 for player in state.players)
