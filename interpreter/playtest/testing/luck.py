"""Finds the luck from which chosen outcomes come, so that a saved game rolls them by itself.

The generator's states are an affine function of the first, modulo 2**64, and an outcome pins a state to a stretch of
values. So the wanted states are a point of a lattice close to the stretches' middles: reduce the lattice (LLL), and
round to the nearest plane (Babai). It works while the outcomes are likelier than about one in 2**56.
"""

from collections.abc import Iterator, Sequence
from random import Random

from ...runtime.chance import INCREMENT, MASK, MULTIPLIER

_MODULUS = MASK + 1
_MOST_OUTCOMES = 32
_TRIES = 200

Vector = list[int]


def luck_giving(outcomes: Sequence[tuple[int, int]]) -> int | None:
    """Each outcome is its place and how many there are to choose from."""
    if len(outcomes) > _MOST_OUTCOMES:
        return None
    return next((luck for luck in _candidates(outcomes) if _gives(luck, outcomes)), None) if outcomes else 0


def _gives(luck: int, outcomes: Sequence[tuple[int, int]]) -> bool:
    for place, count in outcomes:
        luck = (luck * MULTIPLIER + INCREMENT) & MASK
        if luck * count >> 64 != place:
            return False
    return True


def _candidates(outcomes: Sequence[tuple[int, int]]) -> Iterator[int]:
    # Each axis is stretched by its count, which makes every outcome's stretch as wide as the modulus.
    counts, size, random = [count for _, count in outcomes], len(outcomes), Random(0)
    offsets = [0]
    for _ in outcomes[1:]:
        offsets.append((offsets[-1] * MULTIPLIER + INCREMENT) & MASK)
    basis = [[pow(MULTIPLIER, axis, _MODULUS) * count for axis, count in enumerate(counts)]]
    basis += [[_MODULUS * counts[row] * (axis == row) for axis in range(size)] for row in range(1, size)]
    planes = _reduce(basis)
    for attempt in range(_TRIES):
        target = [
            int((place + 0.5 + random.uniform(-0.3, 0.3) * bool(attempt)) * _MODULUS) - offset * count
            for (place, count), offset in zip(outcomes, offsets, strict=True)
        ]
        first = (target[0] - _remainder(target, basis, planes)[0]) // counts[0]
        yield (first - INCREMENT) * pow(MULTIPLIER, -1, _MODULUS) & MASK


def _reduce(basis: list[Vector]) -> list[list[float]]:
    """Changes the basis, and gives its vectors made square to one another."""
    planes: list[list[float]] = []
    while len(planes) < len(basis):
        row = len(planes)
        basis[row] = _remainder(basis[row], basis, planes)
        square = _square_to(basis[row], planes[:-1])
        if row and _dot(square, square) < 0.9 * _dot(planes[-1], planes[-1]):
            basis[row - 1], basis[row] = basis[row], basis[row - 1]
            planes.pop()
        else:
            planes.append(_square_to(square, planes))
    return planes


def _remainder(vector: Vector, basis: list[Vector], planes: list[list[float]]) -> Vector:
    """What is left after taking away the nearest lattice point. Floats are coarse, so it takes a few passes."""
    for _ in range(2):
        for row in reversed(range(len(planes))):
            if times := round(_dot(vector, planes[row]) / _dot(planes[row], planes[row])):
                vector = [ours - times * theirs for ours, theirs in zip(vector, basis[row], strict=True)]
    return vector


def _square_to(vector: Sequence[float], planes: list[list[float]]) -> list[float]:
    rest = [*map(float, vector)]
    for plane in planes:
        share = _dot(rest, plane) / _dot(plane, plane)
        rest = [ours - share * theirs for ours, theirs in zip(rest, plane, strict=True)]
    return rest


def _dot(one: Sequence[float], other: Sequence[float]) -> float:
    return sum([ours * theirs for ours, theirs in zip(one, other, strict=True)])
