"""Gathers the notices of one command, for whoever holds the controls."""

from .bookmarks import Bookmarks
from .records.updates import News, Notice
from .seats import Seats
from .timeline import Timeline


class Outbox:
    def __init__(self, timeline: Timeline, seats: Seats) -> None:
        self._seats = seats
        self._notices: list[Notice] = []
        self.bookmarks = Bookmarks(timeline)

    def add(self, notice: Notice) -> None:
        self._notices.append(notice)

    def add_news(self) -> None:
        """Adds the part of the story that the reader has not had."""
        if lines := self.bookmarks.unread(self._seats.reader):
            self.add(News(lines))

    def empty(self) -> tuple[Notice, ...]:
        notices, self._notices = tuple(self._notices), []
        return notices
