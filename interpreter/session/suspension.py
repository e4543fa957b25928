"""Stops a step in the middle and continues it later, without threads.

Generated code cannot be frozen where it stands. So a step that needs an answer is abandoned by raising `Suspended`, and
is later run again from its start. Games are deterministic, so each run passes the same points in the same order.
`Progress` counts those points, so that a later run does not report or ask again what an earlier run did.
"""

from collections.abc import Callable, Generator, Sequence
from typing import TypeVar

from .records.updates import Request

Result = TypeVar("Result")
Asking = Generator[Request, Sequence[str], Result]
"""Work that may need answers. It yields each request, and is sent the answers to it."""


class Suspended(Exception):
    """Unwinds a step that cannot go on until the caller answers."""

    def __init__(self, request: Request) -> None:
        self.request = request


class Progress:
    """How far the runs of one step have got. A point is anywhere that the step might be suspended."""

    def __init__(self, at_stop: Callable[[], None]) -> None:
        """`at_stop` is called where the step is suspended, and again whenever a later run passes that point."""
        self._at_stop = at_stop
        self.point = self._furthest = 0
        self._stops: set[int] = set()

    def restart(self) -> None:
        self.point = 0

    def arrive(self) -> bool:
        """Counts a point, and says whether this is the first run to reach it."""
        self.point += 1
        if self.point in self._stops:
            self._at_stop()
        first = self.point > self._furthest
        self._furthest = max(self._furthest, self.point)
        return first

    def suspension(self, request: Request) -> Suspended:
        """Notes a stop at the current point, and returns the exception to raise for it."""
        self._stops.add(self.point)
        self._at_stop()
        return Suspended(request)
