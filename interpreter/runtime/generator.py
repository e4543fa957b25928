"""Random numbers that are the same on both back ends.

The generator is Knuth's MMIX linear congruential generator, read from its top bits. Its whole state is one 64-bit
number, so a copy of a game cheaply gets the same future dice.
"""

from typing import Annotated, TypeAlias, TypeVar

from attrs import define

from .subset import inlined

Bits: TypeAlias = Annotated[int, "64 bits"]
"""A number from 0 to `MASK`. Native arithmetic on it wraps round, so mask each result before using its top bits."""

Item = TypeVar("Item")

MULTIPLIER: Bits = 6364136223846793005
INCREMENT: Bits = 1442695040888963407
MASK: Bits = 2**64 - 1


def scramble(seed: Bits) -> Bits:
    """SplitMix64's mixing function, so that seeds that are close give unrelated games."""
    seed = (seed + 0x9E3779B97F4A7C15) & MASK
    seed = (seed ^ seed >> 30) * 0xBF58476D1CE4E5B9 & MASK
    seed = (seed ^ seed >> 27) * 0x94D049BB133111EB & MASK
    return seed ^ seed >> 31


def next_luck(luck: Bits) -> Bits:
    return (luck * MULTIPLIER + INCREMENT) & MASK


def scaled(luck: Bits, count: int) -> int:
    """The number in `range(count)` that the top bits stand for."""
    return luck * count >> 64


@define(eq=False)
class Generator:
    """A bot's own random numbers, so that its thinking never changes the game's rolls and draws."""

    luck: Bits

    @inlined
    def below(self, count: int) -> int:
        """A number in `range(count)`."""
        self.luck = next_luck(self.luck)
        return scaled(self.luck, count)

    def bits(self) -> Bits:
        """64 bits, such as the state for another generator."""
        self.luck = next_luck(self.luck)
        return scramble(self.luck)

    def shuffle(self, items: list[Item]) -> None:
        for place in range(1, len(items)):
            other = self.below(place + 1)
            items[place], items[other] = items[other], items[place]
