"""Raises Python's recursion limit, so that the compiler can walk the deepest tree that a rulebook may have."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

_FRAMES = 200_000
_lock = RLock()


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
