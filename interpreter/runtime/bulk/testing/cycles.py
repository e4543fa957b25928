"""Notices when a style of play goes round in circles."""

from attrs import define

from ...asking import waiting_question
from ...model import State

_WINDOW = 64


@define(eq=False)
class CycleDetector:
    """Finds cycles of up to `_WINDOW` decisions, by Brent's algorithm."""

    steps: int = 0
    next_mark: int = _WINDOW
    mark: State | None = None

    def repeats(self, state: State) -> bool:
        self.steps += 1
        if self.steps == self.next_mark:
            self.next_mark = 2 * self.steps
            self.mark = state.clone()
            return False
        mark = self.mark
        return mark is not None and self.steps - self.next_mark // 2 <= _WINDOW and _look_alike(state, mark)


def _look_alike(one: State, other: State) -> bool:
    """Local variables are left out, since the back ends keep them differently."""
    return (
        one.seat == other.seat
        and waiting_question(one) is waiting_question(other)
        and one.values == other.values
        and one.contents == other.contents
        and one.cell_of == other.cell_of
        and one.revealed == other.revealed
        and one.grants == other.grants
    )
