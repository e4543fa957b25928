"""Oracles that follow a trail, or bias chance. Every outcome is one that fair dice could give."""

from attrs import define

from ...generator import Generator
from ...model import Chance, Oracle, State, Zone
from ...values import Die
from .coverage import Coverable, is_unused

FAIR, LOADED, HIGH, LOW = 0, 1, 2, 3

_MOST_BIASED = 200
"""The most biased outcomes between two decisions. Later ones are fair, so that rolling until a face comes up ends."""


def bias_named(luck: str) -> int:
    return FAIR if luck == "fair" else LOADED if luck == "loaded" else HIGH if luck == "high" else LOW


@define(eq=False)
class BiasedOracle(Oracle):
    """Gives the outcomes in the first `following` places of `route`, then biased ones. It adds each to `trail`."""

    trail: list[int]
    route: list[int]
    following: int
    bias: int
    generator: Generator
    numbers: list[int]
    """The numbers that the rulebook mentions."""
    missing: set[Coverable]
    favourites: dict[tuple[Die | Zone | None, int], int]
    since_choice: int = 0

    def __call__(self, state: State, chance: Chance, lucky: int, /) -> int:
        index = lucky
        if len(self.trail) < self.following:
            index = self.route[len(self.trail)]
        elif self.bias != FAIR and self.since_choice < _MOST_BIASED and self.generator.below(10) > 0:
            self.since_choice += 1
            count = len(chance.outcomes)
            index = 0 if self.bias == LOW else count - 1 if self.bias == HIGH else self._loaded(chance, count, lucky)
        self.trail.append(index)
        return index

    def _loaded(self, chance: Chance, count: int, lucky: int) -> int:
        outcomes, generator = chance.outcomes, self.generator
        if chance.sort == "draw":
            new = [place for place in range(count if self.missing else 0) if is_unused(outcomes[place], self.missing)]
            return new[generator.below(len(new))] if new else lucky
        if count > 20 and self.numbers and generator.below(2) == 0:
            number, first = self.numbers[generator.below(len(self.numbers))], outcomes[0]
            if type(first) is int and 0 <= number - first < count and outcomes[number - first] == number:
                return number - first
        # Each die has a favourite face for the whole game.
        key = (chance.source, count)
        if key not in self.favourites:
            self.favourites[key] = generator.below(count)
        return self.favourites[key]
