"""Proposes settings in a space that is too large to go through, as an evolution strategy does.

Most guesses move one or two values of a promising setting, by a distance that is as likely to be small as large. The
rest are scattered over the whole space, since a figure need not move one way with a number.
"""

from collections.abc import Sequence
from random import Random

from .space import Dimension, Point, Space

SCATTERED = 0.25


class Guesser:
    def __init__(self, space: Space, seed: int) -> None:
        self._dimensions, self._space, self._random = space.dimensions, space, Random(seed)

    def guess(self, parents: Sequence[Point], fewer_than: float) -> Point:
        """A setting of fewer steps than the given number, if there is one."""
        random, dimensions = self._random, self._dimensions
        if not parents or random.random() < SCATTERED:
            places = [random.randrange(each.count) for each in dimensions]
        else:
            places = [each.place(value) for each, value in zip(dimensions, random.choice(parents), strict=True)]
            for _ in range(random.choice((1, 1, 2))):
                which = random.randrange(len(places))
                places[which] = self._moved(dimensions[which], places[which])
        while (excess := self._space.steps(self._point(places)) - fewer_than + 1) > 0:
            away = [which for which, each in enumerate(dimensions) if places[which] != each.nearest]
            if not away:
                break
            which = random.choice(away)
            distance = dimensions[which].nearest - places[which]
            back = min(abs(distance), int(excess)) if dimensions[which].is_number else abs(distance)
            places[which] += back if distance > 0 else -back
        return self._point(places)

    def _moved(self, dimension: Dimension, place: int) -> int:
        if not dimension.is_number:
            return self._random.randrange(dimension.count)
        distance = 1 + self._random.getrandbits(self._random.randrange(dimension.count.bit_length()))
        return min(max(0, place + self._random.choice((-distance, distance))), dimension.count - 1)

    def _point(self, places: Sequence[int]) -> Point:
        return tuple(each.values[place] for each, place in zip(self._dimensions, places, strict=True))
