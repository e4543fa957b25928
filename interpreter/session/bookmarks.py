"""How much of the story each reader has been told."""

from collections.abc import Iterable, Mapping

from .narration import ONLOOKER, Line, Reader, read
from .records.views import StoryLine
from .timeline import Timeline

_STEPS_RECALLED = 3
"""When a saved game opens, the story of this many last steps is shown again."""


def story_lines(lines: Iterable[Line], reader: Reader) -> tuple[StoryLine, ...]:
    return tuple(StoryLine(line.sort, line.text, line.items) for line in read(lines, reader))


class Bookmarks:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._counts: dict[Reader, int] = {}
        recalled = [at for at, moment in enumerate(timeline.moments) if moment.is_known_to(ONLOOKER)][-_STEPS_RECALLED:]
        self._start = sum(len(moment.lines) for moment in timeline.moments[: recalled[0] if recalled else 0])

    def unread(self, reader: Reader) -> tuple[StoryLine, ...]:
        """Returns the reader's unread lines and marks them as read. The game's result is left for the view to show."""
        lines, first = self._timeline.lines, self._counts.get(reader, self._start)
        self._counts[reader] = max(first, len(lines)) if self._timeline.under_way else len(lines)
        return tuple(line for line in story_lines(lines[first:], reader) if line.sort != "end")

    def skip(self, reader: Reader) -> None:
        self._counts[reader] = len(self._timeline.lines)

    def share(self, source: Reader, target: Reader) -> None:
        """Moves the target's bookmark to the source's, since both have been looking at the same screen."""
        self._counts[target] = self._counts.get(source, self._start)

    def shift(self, change: int, read_ahead: Mapping[Reader, int]) -> None:
        """Adjusts the bookmarks after real draws have rewritten the story, making it `change` lines longer.

        `read_ahead` says how many lines of the coming step each reader has already been shown.
        """
        self._counts = {reader: max(0, count + change) for reader, count in self._counts.items()}
        self._counts |= {reader: len(self._timeline.lines) + count for reader, count in read_ahead.items()}

    def rewind(self) -> None:
        """Moves back any bookmark that an undo has left past the end of the story."""
        length = len(self._timeline.lines)
        self._counts = {reader: min(count, length) for reader, count in self._counts.items()}
        self._start = min(self._start, length)
