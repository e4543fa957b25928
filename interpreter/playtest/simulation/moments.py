"""Summarises a sample of integers by the sums of their powers, which are exact and can be merged in any order."""

from collections.abc import Mapping
from math import sqrt

from attrs import frozen


@frozen
class Moments:
    count: int = 0
    total: int = 0
    squares: int = 0
    cubes: int = 0
    fourths: int = 0
    least: int = 0
    most: int = 0

    @classmethod
    def of(cls, value: int, times: int = 1) -> "Moments":
        return cls(times, value * times, value**2 * times, value**3 * times, value**4 * times, int(value), int(value))

    @classmethod
    def of_counts(cls, counts: Mapping[int, int]) -> "Moments":
        """The sample that has each of these values so many times. It must not be empty."""
        count = total = squares = cubes = fourths = 0
        for value, times in counts.items():
            square = value * value * times
            count, total, squares = count + times, total + value * times, squares + square
            cubes, fourths = cubes + square * value, fourths + square * value * value
        return cls(count, total, squares, cubes, fourths, int(min(counts)), int(max(counts)))

    def __add__(self, other: "Moments") -> "Moments":
        if not (self.count and other.count):
            return self if self.count else other
        return Moments(
            self.count + other.count,
            self.total + other.total,
            self.squares + other.squares,
            self.cubes + other.cubes,
            self.fourths + other.fourths,
            min(self.least, other.least),
            max(self.most, other.most),
        )

    def __neg__(self) -> "Moments":
        return Moments(self.count, -self.total, self.squares, -self.cubes, self.fourths, -self.most, -self.least)

    @property
    def mean(self) -> float:
        return self.total / self.count

    @property
    def span(self) -> int:
        return self.most - self.least

    @property
    def deviation(self) -> float:
        return sqrt(self.central(2) * self.count / (self.count - 1)) if self.count > 1 else 0.0

    def central(self, power: int) -> float:
        """The second, third or fourth central moment."""
        n, total = self.count, self.total
        scaled = {
            2: n * self.squares - total**2,
            3: n**2 * self.cubes - 3 * n * total * self.squares + 2 * total**3,
            4: n**3 * self.fourths - 4 * n**2 * total * self.cubes + 6 * n * total**2 * self.squares - 3 * total**4,
        }
        return float(scaled[power] / n**power)
