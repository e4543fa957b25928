"""Raises Python's recursion limit, for the deepest tree that a rulebook may have and for its deepest calls."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

_FRAMES = 200_000
_lock = RLock()

SHALLOW = 4
"""Rules that call themselves no deeper than this fit within Python's usual limit."""
_USUAL_FRAMES, _FRAMES_A_CALL = 1_000, 40


def allow_depth(calls: int) -> None:
    """Makes room for so many calls inside one another, so that only Rulebones' own limits stop a game."""
    frames = _USUAL_FRAMES + _FRAMES_A_CALL * calls
    if sys.getrecursionlimit() < frames:
        sys.setrecursionlimit(frames)


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Only one thread may be inside at a time, since the limit is process-wide and a back end is not thread-safe."""
    with _lock:
        before = sys.getrecursionlimit()
        sys.setrecursionlimit(max(before, _FRAMES))
        try:
            yield
        finally:
            sys.setrecursionlimit(before)
