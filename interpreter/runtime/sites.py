"""Finds the rulebook's line from Python's stack.

Each line number in generated code is an index into a table of spans, which is `SITES` in the code's globals. Line 0
means that the code has no place of its own in the rulebook, so its caller's place is used.
"""

import sys
from collections.abc import Iterable
from traceback import walk_stack, walk_tb
from types import FrameType

from ...grammar.source import Span


def is_generated(frame: FrameType) -> bool:
    return "SITES" in frame.f_globals


def current_span() -> Span | None:
    """The part of the rulebook that is being run."""
    return span_at(sys._getframe())


def span_at(frame: FrameType | None) -> Span | None:
    """The part of the rulebook that a frame is running, or else that which led to its call."""
    return frame and _innermost(walk_stack(frame))


def span_of(error: Exception) -> Span | None:
    """The part of the rulebook that was being run when an error was raised."""
    return _innermost(reversed(list(walk_tb(error.__traceback__))))


def _innermost(frames: Iterable[tuple[FrameType, int]]) -> Span | None:
    for frame, line in frames:
        if line and is_generated(frame):
            span: Span = frame.f_globals["SITES"][line]
            return span
    return None
