"""Common random numbers: the choices that a search compares meet the same luck, so that much of it cancels.

One generator would not do, since a choice that rolls one die more would shift every later roll and draw. So each die
and each zone has a stream of its own: the third card from a deck is the same, whatever was rolled before it.
"""

from attrs import define, field

from ...generator import MASK, Bits, scaled, scramble
from ...model import Chance, Oracle, State, Zone
from ...values import Die


@define(eq=False)
class Streams(Oracle):
    """Every outcome is as likely as it is in real play."""

    seed: Bits = 0
    places: dict[Die | int | None, int] = field(factory=dict)
    """Each stream's place in `used`, by its die or its zone's index. Picks share the stream `None`."""
    used: list[int] = field(factory=list)
    """How many outcomes each stream has given in this try."""

    def rewind(self, seed: Bits) -> None:
        self.seed = seed
        for place in range(len(self.used)):
            self.used[place] = 0

    def __call__(self, state: State, chance: Chance, lucky: int, /) -> int:
        source = chance.source
        key = source.index if isinstance(source, Zone) else source
        place = self.places.get(key, -1)
        if place < 0:
            place = self.places[key] = len(self.used)
            self.used.append(0)
        self.used[place] += 1
        return scaled(scramble((self.seed + (place << 32) + self.used[place]) & MASK), len(chance.outcomes))
