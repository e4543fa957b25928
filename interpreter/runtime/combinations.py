"""Every combination of an action's `choose` lines, as a list that makes a move only when it is read."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from .routines import Move


class Combinations(Sequence[Move]):
    """Lowered code fills the slots itself, which saves a call at each decision."""

    __slots__ = ("parts", "size")

    parts: tuple[Sequence[Any], ...]
    """The action's `Live` alone in a tuple, then the candidates of each line."""
    size: int

    def __len__(self) -> int:
        return self.size

    def __iter__(self) -> Iterator[Move]:
        return product(*self.parts)

    def __getitem__(self, index: Any) -> Any:
        if type(index) is not int or not 0 <= index < self.size:
            return list(self)[index]
        if len(self.parts) == 3:
            (live,), firsts, seconds = self.parts
            return live, firsts[index // len(seconds)], seconds[index % len(seconds)]
        move = []
        for part in reversed(self.parts):
            index, place = divmod(index, len(part))
            move.append(part[place])
        return tuple(reversed(move))
