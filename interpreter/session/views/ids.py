"""Keeps the ids by which one reader knows things up to date as the game goes on or is undone."""

from copy import copy
from weakref import WeakKeyDictionary

from ...game.ids import Ids
from ...runtime.model import State
from ..narration import Reader
from ..timeline import Moment, Timeline


class IdTracker:
    """Ids depend on the whole past. They are kept at the timeline's checkpoints, so an undo replays few steps."""

    def __init__(self, timeline: Timeline, reader: Reader) -> None:
        self._timeline, self._reader = timeline, reader
        self._at_checkpoints: WeakKeyDictionary[Moment, Ids] = WeakKeyDictionary()
        self._reached: tuple[Moment, Ids, State] | None = None

    def current(self) -> Ids:
        """The reader's ids after the last whole step."""
        moments, reached, self._reached = self._timeline.moments, self._reached, None
        first, ids, state = 0, Ids(self._timeline.rules.engine, self._reader), None
        for count in range(len(moments), 0, -1):
            if reached and moments[count - 1] is reached[0]:
                first, ids, state = count, reached[1], reached[2]
                break
            if moments[count - 1] in self._at_checkpoints:
                first, ids = count, copy(self._at_checkpoints[moments[count - 1]])
                break
        for count in range(first, len(moments)):
            if state is None or moments[count - 1].checkpoint:  # a replay would lose a scenario's split answers
                state = self._timeline.state_after(count)
                state.checking = False
            state = ids.follow(state, moments[count].past)
            if moments[count].checkpoint:
                self._at_checkpoints[moments[count]] = copy(ids)
        if state is not None:
            self._reached = moments[-1], ids, state
        return ids
