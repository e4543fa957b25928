"""Every combination of an action's two `choose` lines, as a list that makes a move only when it is read."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from .routines import Live, Move


class Pairs(Sequence[Move]):
    """Lowered code fills the slots itself, which saves a call at each decision."""

    __slots__ = ("firsts", "live", "seconds", "size")

    live: Live
    firsts: Sequence[Any]
    seconds: Sequence[Any]
    size: int

    def __len__(self) -> int:
        return self.size

    def __iter__(self) -> Iterator[Move]:
        return product([self.live], self.firsts, self.seconds)

    def __getitem__(self, index: Any) -> Any:
        width = len(self.seconds)
        try:
            return self.live, self.firsts[index // width], self.seconds[index % width]
        except TypeError:
            return list(self)[index]
