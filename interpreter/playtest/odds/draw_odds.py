"""The odds of a draw's totals and things, given the ways in which it may go."""

from collections import Counter, defaultdict
from fractions import Fraction
from math import comb, prod

from ...game.errors import SetupError
from ...runtime.decks import printed_order
from ...runtime.loop import attempt
from ...runtime.model import State, Thing
from ...runtime.recursion import deep_recursion
from ...runtime.texts import describe
from .top_cards import Way

MOST_WORK = 3_000_000


class DrawOdds:
    def __init__(self, state: State, ways: dict[Way, Fraction], count: int) -> None:
        self.state, self.count = state, count
        self.ways = [([(things, taken) for things, taken in way if taken], chance) for way, chance in ways.items()]
        self.possible = sorted(
            {thing for way, _ in self.ways for group, _ in way for thing in group}, key=printed_order
        )

    def totals(self) -> dict[str, dict[int, Fraction]]:
        """For each printed number, the chance of each total. A thing that lacks the number counts as 0."""
        printed = {thing: _numbers(thing) for thing in self.possible}
        names = dict.fromkeys(name for numbers in printed.values() for name in numbers)
        return {name: self._total({thing: printed[thing].get(name, 0) for thing in printed}) for name in names}

    def _total(self, numbers: dict[Thing, int]) -> dict[int, Fraction]:
        import icepool

        alike: dict[tuple[tuple[tuple[int, ...], int], ...], Fraction] = defaultdict(Fraction)
        for way, chance in self.ways:
            alike[tuple((tuple(sorted(numbers[thing] for thing in group)), taken) for group, taken in way)] += chance
        values = set(numbers.values())
        sums = min(self.count * (max(values) - min(values)) + 1, comb(len(values) + self.count, self.count))
        if len(values) * self.count * sums * len(alike) > MOST_WORK:
            raise SetupError("this draw has too many totals to work out exactly. Draw fewer.")
        chances: dict[int, Fraction] = defaultdict(Fraction)
        for groups, chance in alike.items():
            total = icepool.Die([0])
            for group, taken in groups:
                with deep_recursion():  # icepool goes one call deeper for each different number
                    total += icepool.Deck(Counter(group)).deal(taken).sum()
            for outcome, ways in total.items():
                chances[outcome] += chance * Fraction(ways, total.denominator())
        return dict(sorted(chances.items()))

    def at_least_one(self) -> dict[str, Fraction]:
        """For each different thing, the chance that the draw has at least one."""
        labels = {thing: self._label(thing) for thing in self.possible}
        chances = dict.fromkeys(labels.values(), Fraction())
        for way, chance in self.ways:
            groups = [(Counter(labels[thing] for thing in group), len(group), taken) for group, taken in way]
            for label in {label for copies, _, _ in groups for label in copies}:
                misses = (Fraction(comb(size - copies[label], n), comb(size, n)) for copies, size, n in groups)
                chances[label] += chance * (1 - prod(misses))
        return chances

    def _label(self, thing: Thing) -> str:
        """A thing with tracks is labelled by its printed numbers, since its present values may be secret."""
        if thing.name != thing.kind.name:
            return thing.name
        if thing.kind.constant and not thing.zones:
            return str(attempt(self.state, describe, thing))
        return " ".join([thing.name, *(f"({name} {value})" for name, value in _numbers(thing).items())])


def _numbers(thing: Thing) -> dict[str, int]:
    printed = {field.name: thing.printed[field.offset] for field in thing.kind.fields if not field.tracked}
    return {name: value for name, value in printed.items() if type(value) is int}
