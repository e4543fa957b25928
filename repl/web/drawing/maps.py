"""Where the places of a map lie, since a rulebook says only which are linked.

The method is stress majorization: places move until the distance between each two is about the number of links
between them. It starts from the same positions each time, so a map always looks the same.
"""

import cmath
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from random import Random
from typing import NamedTuple

MOST_PLACES = 80
"""A larger map is shown as a list."""
_WORK, _ROUNDS, _MOST_TRIES = 400_000, 60, 8
_CLOSEST = 0.85

Links = tuple[tuple[int, ...], ...]


class MapLayout(NamedTuple):
    """Lengths are in links. It is at least as wide as it is high, and has half a link free all round."""

    points: list[tuple[float, float]]
    width: float
    height: float


@lru_cache(maxsize=32)
def map_layout(links: Links) -> MapLayout:
    count, wanted = len(links), _distances(links)
    tries = (_relaxed(wanted, Random(seed)) for seed in range(max(1, min(_MOST_TRIES, _WORK // (_ROUNDS * count**2)))))
    points = _levelled(_spread(min(tries, key=lambda found: _stress(found, wanted))))
    left, top = min(point.real for point in points) - 0.5, min(point.imag for point in points) - 0.5
    placed = [(point.real - left, point.imag - top) for point in points]
    return MapLayout(placed, max(x for x, _ in placed) + 0.5, max(y for _, y in placed) + 0.5)


def _distances(links: Links) -> list[list[int]]:
    """The fewest links between each two places, either way. Those with no path are put a little beyond the rest."""
    places = range(len(links))
    beside = [{*links[place], *(other for other in places if place in links[other])} for place in places]
    rows = []
    for start in places:
        steps, reached = {start: 0}, [start]
        for place in reached:
            for other in beside[place] - steps.keys():
                steps[other] = steps[place] + 1
                reached.append(other)
        rows.append(steps)
    apart = max(2, *(max(steps.values()) for steps in rows))
    return [[steps.get(place, apart) for place in places] for steps in rows]


def _relaxed(wanted: list[list[int]], random: Random) -> list[complex]:
    points = [complex(random.random(), random.random()) * len(wanted) ** 0.5 for _ in wanted]
    for _ in range(_ROUNDS if len(wanted) > 1 else 0):
        for place, row in enumerate(wanted):
            pulls = [
                (other + far * _heading(points[place] - other), far**-2)
                for other, far in zip(points, row, strict=True)
                if far
            ]
            points[place] = sum(goal * weight for goal, weight in pulls) / sum(weight for _, weight in pulls)
    return points


def _heading(step: complex) -> complex:
    return step / abs(step) if step else 1


def _stress(points: Sequence[complex], wanted: list[list[int]]) -> float:
    pairs = combinations(range(len(points)), 2)
    return sum((abs(points[one] - points[other]) / wanted[one][other] - 1) ** 2 for one, other in pairs)


def _spread(points: list[complex]) -> list[complex]:
    """Pushes apart any places that would overlap, as those around a hub do."""
    for _ in range(_ROUNDS):
        for one, other in combinations(range(len(points)), 2):
            step = points[one] - points[other]
            if abs(step) < _CLOSEST:
                push = _heading(step) * (_CLOSEST - abs(step)) * 0.6
                points[one] += push
                points[other] -= push
    return points


def _levelled(points: list[complex]) -> list[complex]:
    """Turns the map so that its long axis is level, with its first place on the left."""
    centre = sum(points) / len(points)
    turn = cmath.rect(1, -cmath.phase(sum((point - centre) ** 2 for point in points)) / 2)
    turn *= -1 if ((points[0] - centre) * turn).real > 0 else 1
    return [(point - centre) * turn for point in points]
