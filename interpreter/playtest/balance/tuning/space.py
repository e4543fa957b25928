"""The settings that a search may try, and how large a change each of them is.

A change is measured in steps. A number takes one step for each 1 that it moves, and any other option takes one step if
it changes at all.
"""

from collections.abc import Iterable, Iterator, Mapping
from heapq import heappop, heappush
from itertools import islice
from math import prod

from ....game.errors import SetupError
from ....game.rules import Rules
from ....runtime.model import Setting

Value = int | str | tuple[str, ...] | None
Point = tuple[Value, ...]
"""A setting: one value for each name that is varied."""

MOST_LISTED = 10_000


class Dimension:
    """One name and the values that it may take. A range is never written out, since it may be vast."""

    def __init__(self, rules: Rules, name: str, given: Iterable[object], players: int) -> None:
        self.name = name = rules.setting_name(name)
        self.present = _hashable(rules.setting(name, players))
        self.is_number = type(self.present) is int
        if isinstance(given, str) or not isinstance(given, Iterable):
            raise SetupError(f"the values to try for '{name}' are a range or a list, not {given!r}")
        self.values: range | list[Value]
        if isinstance(given, range) and given and given.step == 1 and self.is_number:
            for end in given[0], given[-1]:
                rules.with_options({name: end})
            self.values, self.count = given, given.stop - given.start
        else:
            if len(listed := list(islice(given, MOST_LISTED + 1))) > MOST_LISTED:
                raise SetupError(f"'{name}' is given more than the limit of {MOST_LISTED:,} separate values")
            values = list(dict.fromkeys(_hashable(rules.with_options({name: each}).options[name]) for each in listed))
            self.values, self.count = sorted(values, key=_as_number) if self.is_number else values, len(values)
        if not self.count:
            raise SetupError(f"there are no values to try for '{name}'")
        self.nearest: int
        """The place in `values` of the one that is nearest to the present value."""
        if isinstance(self.values, range):
            self._by_distance = []
            self.nearest = min(max(0, _as_number(self.present) - self.values.start), self.count - 1)
        else:
            self._by_distance = sorted(self.values, key=self.steps)
            self.nearest = self.values.index(self._by_distance[0])

    def steps(self, value: Value) -> int:
        return abs(_as_number(value) - _as_number(self.present)) if self.is_number else int(value != self.present)

    def place(self, value: Value) -> int:
        return _as_number(value) - self.values.start if isinstance(self.values, range) else self.values.index(value)

    def ranked(self, rank: int) -> Value:
        """The value that is at this place when they are sorted by their steps."""
        if self._by_distance:
            return self._by_distance[rank]
        below, above = self.nearest, self.count - 1 - self.nearest
        both = min(below, above)
        if rank <= 2 * both:
            return self.values[self.nearest + (-(rank + 1) // 2 if rank % 2 else rank // 2)]
        return self.values[self.nearest + (rank - both if above > below else both - rank)]


class Space:
    def __init__(self, rules: Rules, vary: Mapping[str, Iterable[object]], players: int) -> None:
        if not isinstance(vary, Mapping) or not vary:
            raise SetupError("tuning needs at least one name to vary, with the values to try for it")
        self.dimensions = [Dimension(rules, name, values, players) for name, values in vary.items()]
        if len({each.name for each in self.dimensions}) < len(vary):
            raise SetupError("two of the names to vary stand for the same number")
        self.present: Point = tuple(each.present for each in self.dimensions)
        self.count = prod(each.count for each in self.dimensions)

    def __contains__(self, point: Point) -> bool:
        return all(value in each.values for each, value in zip(self.dimensions, point, strict=True))

    def steps(self, point: Point) -> int:
        return sum(each.steps(value) for each, value in zip(self.dimensions, point, strict=True))

    def named(self, point: Point) -> dict[str, Setting]:
        values = (list(value) if isinstance(value, tuple) else value for value in point)
        return {each.name: value for each, value in zip(self.dimensions, values, strict=True)}

    def nearest_first(self) -> Iterator[Point]:
        """Every setting, lazily, from the fewest steps to the most."""
        dimensions = self.dimensions

        def entry(ranks: tuple[int, ...], last: int) -> tuple[int, tuple[int, ...], int, Point]:
            point = tuple(each.ranked(rank) for each, rank in zip(dimensions, ranks, strict=True))
            return self.steps(point), ranks, last, point

        waiting = [entry((0,) * len(dimensions), 0)]
        while waiting:
            _, ranks, last, point = heappop(waiting)
            yield point
            for place in range(last, len(dimensions)):  # ranks rise from left to right, so no setting comes twice
                if ranks[place] + 1 < dimensions[place].count:
                    heappush(waiting, entry((*ranks[:place], ranks[place] + 1, *ranks[place + 1 :]), place))


def _hashable(value: Setting) -> Value:
    return value if value is None or isinstance(value, int | str) else tuple(value)


def _as_number(value: Value) -> int:
    assert isinstance(value, int)
    return value
