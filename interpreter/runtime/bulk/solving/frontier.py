"""The positions that are waiting to be explored, oldest first.

Whole states are large, so only some are kept. Any other is played again from the nearest one above it. Positions come
in the order of the tree of their parents, so that is seldom more than a step or two.
"""

from typing import Final, NamedTuple

from attrs import define, field

from ...model import State
from ..store import load, save
from .records import NEXT, PARENT
from .stepping import Stepper, way_to

_MOST_ANCESTORS: Final = 400
_WORDS_FOR_A_THING: Final = 30


class _Kept(NamedTuple):
    position: int
    state: State
    words: int


@define(eq=False)
class Frontier:
    stepper: Stepper
    room: int
    """Roughly how many more words the states that are kept may take."""
    position: int = 0
    """The one that is being explored."""
    state: State | None = None
    """Its state, once that is ready."""
    _origin: int = 0
    _last: int = 0
    _older: list[_Kept] = field(factory=list)
    """The next to be explored is at the end."""
    _newer: list[_Kept] = field(factory=list)
    _ancestors: dict[int, State] = field(factory=dict)
    _to_replay: list[int] = field(factory=list)
    _replayed: State | None = None

    def begin(self) -> None:
        self.position = self._origin = self._last = self.stepper.origin()
        self.state = self.stepper.start

    def add(self, position: int, state: State) -> None:
        save(self.stepper.store, self._last - NEXT, position)
        self._last = position
        if self.room > 0:
            # The key's size stands for the lists that play has made.
            words = 100 + state.size() + 8 * len(state.contents) + 10 * (len(state.moves) + self.stepper.keys.last_size)
            words += _WORDS_FOR_A_THING * (state.things_made - self.stepper.start.things_made)
            self.room -= words
            self._newer.append(_Kept(position, state, words))

    def move_on(self) -> bool:
        """Says whether there is another position."""
        self.position, self.state = load(self.stepper.store, self.position - NEXT), None
        if not self._older:
            self._newer.reverse()
            self._older, self._newer = self._newer, []
        if self._older and self._older[-1].position == self.position:
            kept = self._older[-1]
            self._older[-1] = _Kept(0, self.stepper.start, 0)  # the native collector would still see it in the list
            self._older.pop()
            self.state, self.room = kept.state, self.room + kept.words
        return self.position != 0

    def prepare(self) -> None:
        """Plays one more of the steps that lead to `position`."""
        store = self.stepper.store
        if not self._to_replay:
            above = self.position
            while above != self._origin and above not in self._ancestors:
                self._to_replay.append(above)
                above = load(store, above - PARENT)
            self._replayed = self._ancestors.get(above, self.stepper.start)
            if len(self._ancestors) > _MOST_ANCESTORS:
                self._ancestors = {}
        position = self._to_replay.pop()
        assert self._replayed is not None
        state = self.stepper.replay(load(store, position - PARENT), self._replayed, way_to(store, position))
        self._replayed = state
        if not self._to_replay:
            self.state = state
        elif len(self._to_replay) < _MOST_ANCESTORS // 2:
            self._ancestors[position] = state
