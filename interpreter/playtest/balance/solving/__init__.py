"""Finds each seat's exact chance under best play. `suitability` says which games that can be done for."""

from .solver import Solution, solve

__all__ = ["Solution", "solve"]
