"""Names each continuation in the same way in every process and on both back ends."""

from collections.abc import Sequence
from typing import NamedTuple

from ...grammar.source import Span
from ..ir import low
from ..runtime.model import Segment


class PausePoint(NamedTuple):
    span: Span
    """That of the function which it was cut from."""
    role: str
    """The attribute that the function is installed as, if any. An event has several functions with one span."""
    number: int
    """Its index among the continuations of that function."""


def pause_points(parts: Sequence[low.Definition], role: str) -> dict[low.Function, PausePoint]:
    """`parts` is a function, followed by what the passes cut from it."""
    own, *others = (part.function for part in parts)
    segments = [each for each in others if [given.type for given in each.parameters] == [low.Native(Segment)]]
    return {segment: PausePoint(own.span, role, number) for number, segment in enumerate(segments)}
