"""What a position is worth to each seat, in any game.

A win is worth `WIN` and a loss nothing. The players' scores, or a metric that the user names, add or take away up to
`GRADE`, which is all that distinguishes playouts that are cut short.
"""

from attrs import define

from ...loop import attempt
from ...model import Metric, State

WIN = 1 << 14
LOSS = 0
NO_WINNER, STILL_IN = WIN * 2 // 5, WIN * 7 // 10
"""The worths of a co-operative game that nobody has won, once it has ended and while it goes on."""
GRADE = WIN // 2
"""The most that a score adds or takes away."""

POINT = 256
"""The mark for one point of a score."""
_MOST_POINTS = 1 << 36
"""Larger scores count as this, which keeps every product within a native number."""


@define(eq=False)
class Evaluation:
    rivals: bool
    """Whether some seats can win while others lose."""
    metric: Metric | None = None
    """What grades a position in place of the score."""
    middle: int = 0
    """The mark that adds nothing."""
    scale: int = 0
    """How far above `middle` a mark adds half of `GRADE`. It is negative if lower is better, or 0 for no grade."""

    def worths(self, state: State) -> list[int]:
        found = self.results(state)
        if self.scale:
            grade = GRADE if self.scale > 0 else -GRADE
            for seat, mark in enumerate(self.marks(state)):
                found[seat] += grade * (mark - self.middle) // (abs(mark - self.middle) + abs(self.scale))
        return found

    def results(self, state: State) -> list[int]:
        """The worth of winning or losing alone."""
        seats = len(state.players)
        draw = WIN // seats if self.rivals else NO_WINNER  # if a draw were below a fair share, the bot would gamble
        if state.ending is None:
            return [draw if self.rivals else STILL_IN] * seats
        winners = state.ending.winners
        if not winners:
            return [draw] * seats
        won = draw + (WIN - draw) // len(winners) if self.rivals else WIN
        return [won if player in winners else LOSS for player in state.players]

    def marks(self, state: State) -> list[int]:
        """Each seat's metric or score. Against rivals, a score counts by its lead over their mean."""
        if self.metric is not None:
            value = attempt(state, _read, self.metric)
            return [_mark(value)] * len(state.players)
        marks = attempt(state, _score_marks)
        if not self.rivals:
            return marks
        total = sum(marks)
        return [mark - (total - mark) // (len(marks) - 1) for mark in marks]


def _read(state: State, metric: Metric) -> int:
    value = metric.read(state)
    return int(value) if isinstance(value, int) else 0


def _score_marks(state: State) -> list[int]:
    compiled = state.compiled
    return [0 if compiled.score is None else _mark(compiled.score(state, player)) for player in state.players]


def _mark(points: int) -> int:
    return POINT * max(-_MOST_POINTS, min(points, _MOST_POINTS))
