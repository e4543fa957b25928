"""Room on Python's stack for walking the deepest tree that the limits allow."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

_FRAMES = 200_000
_lock = RLock()


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Also keeps other threads out, since the limit is the whole process's and the back end shares its tables."""
    with _lock:
        before = sys.getrecursionlimit()
        sys.setrecursionlimit(max(before, _FRAMES))
        try:
            yield
        finally:
            sys.setrecursionlimit(before)
