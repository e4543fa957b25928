"""The budget for the work between two decisions.

Steps are what make the limit the same on every machine, but no count can weigh every operation truly. So they are
handed out in instalments, and at each one the meter also looks at the clock and at the memory that has been taken.
Nearly every decision makes do with its first instalment, and never has a meter.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import thread_time

from . import limits

INSTALMENT = 1_000

_allowance: ContextVar[int] = ContextVar("allowance", default=0)


@contextmanager
def allowing(steps: int) -> Iterator[None]:
    """Lowers the limit, for a tool that expects endless loops and cannot wait for each. 0 leaves it as it is."""
    before = _allowance.set(steps)
    try:
        yield
    finally:
        _allowance.reset(before)


class Meter:
    __slots__ = ("deadline", "peak", "steps")

    def __init__(self) -> None:
        self.steps = (_allowance.get() or limits.STEPS) - INSTALMENT
        """Those not yet handed out."""
        self.deadline = thread_time() + limits.SECONDS
        self.peak = _peak_memory()

    def out_of_time(self) -> bool:
        return thread_time() > self.deadline

    def growth(self) -> int:
        """The bytes by which the process has outgrown its old peak since the last look."""
        before, self.peak = self.peak, _peak_memory()
        return self.peak - before


if sys.platform == "win32":

    def _peak_memory() -> int:
        return 0
else:
    import resource

    def _peak_memory() -> int:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
