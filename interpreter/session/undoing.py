"""Works out which steps an undo takes back.

An ordinary choice goes with all that followed it. In a simultaneous question, one player's whole answer goes and the
other players' answers stay. Whether a rival has begun an answer is secret, so that makes no difference to an undo.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from attrs import frozen

from .narration import Reader
from .timeline import Moment


class Undoing(NamedTuple):
    kept: int
    """How many steps stay as they are."""
    answers: Sequence[Moment]
    """The choices after those that stay too, since they are other players' answers to a simultaneous question."""
    step: str
    """What the reader is told was undone."""
    seat: int | None = None
    """Whose choice that was."""


@frozen
class UndoPlanner:
    moments: Sequence[Moment]
    reader: Reader
    bots: Collection[int]
    unmanned: bool
    """No person plays, so an undo stops at any step."""

    def plan(self, times: int) -> Undoing | None:
        """The result of undoing up to this many times, or `None` if there is nothing to undo."""
        found = None
        for _ in range(times):
            if (further := self._once(found or Undoing(len(self.moments), (), ""))) is None:
                break
            found = further
        return found

    def plan_for(self, seat: int) -> Undoing | None:
        """The result of undoing until one of this seat's choices has gone, or `None` if it has made none."""
        found = self.plan(1)
        while found and found.seat != seat:
            found = self._once(found)
        return found

    def _once(self, so_far: Undoing) -> Undoing | None:
        count, answers = so_far.kept, so_far.answers
        while (seat := self._seat_to_undo(answers)) is None:
            if count <= 1:
                return None
            count, last, answers = count - 1, self.moments[count - 1], ()
            if last.together:
                end = count + 1
                while self.moments[count - 1].sealed:
                    count -= 1
                answers = [each for each in self.moments[count:end] if each.seat is not None]
            elif self.unmanned or (self._is_by_person(last) and last.lines):
                return Undoing(count, (), last.called(self.reader, "a step"), last.seat)
        return Undoing(count, [each for each in answers if each.seat != seat], f"Player {seat + 1}'s answer", seat)

    def _seat_to_undo(self, answers: Sequence[Moment]) -> int | None:
        """The reader, if it has given any of these choices, or else the last person to have finished an answer."""
        seats = [each.seat for each in answers if self.unmanned or self._is_by_person(each)]
        if self.reader is not None and self.reader in seats:
            return self.reader
        known = [each.seat for each in answers if each.seat in seats and (each.finishing or self.reader is None)]
        return known[-1] if known else None

    def _is_by_person(self, moment: Moment) -> bool:
        return not moment.automatic and moment.seat not in self.bots
