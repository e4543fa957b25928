"""Takes the faces that were rolled at the table."""

from collections import deque
from collections.abc import Callable

from ...runtime.model import Chance, State
from ...runtime.values import Roll, is_written
from ..records.updates import AnswerRefused, Notice, RollRequest, UnusedAnswers
from ..suspension import Progress
from ..words import brief, matching


class RealDice:
    """The faces that have been given for one step's dice."""

    def __init__(self, notify: Callable[[Notice], None]) -> None:
        self._notify = notify
        self.waiting: deque[str] = deque()
        """Faces that were given ahead, for the next dice."""

    def next_face(self, state: State, chance: Chance, lucky: int) -> int | None:
        """The outcome's index, or `None` if it must be asked for. The computer decides draws and secret rolls."""
        if not _is_rolled_at_table(state, chance):
            return lucky
        if not self.waiting:
            return None
        if not (text := self.waiting.popleft()):
            return lucky
        place = _face_meant(text, chance)
        if place is None:
            self.waiting.clear()
            self._notify(AnswerRefused("roll", f"This die has no face '{brief(text)}'."))
        return place

    def report_unused(self) -> None:
        if self.waiting:
            self._notify(UnusedAnswers("roll", tuple(self.waiting)))


class DiceOracle:
    """Replaces each of a step's rolls with the real one, and suspends the step at a roll that has not been given."""

    def __init__(self, dice: RealDice, progress: Progress) -> None:
        self._dice, self._progress = dice, progress
        self._outcomes: dict[int, int] = {}
        """The outcome at each point of `Progress`, for when the step is run again."""

    def __call__(self, state: State, chance: Chance, lucky: int) -> int:
        self._progress.arrive()
        point = self._progress.point
        if point not in self._outcomes:
            outcome = self._dice.next_face(state, chance, lucky)
            if outcome is None:
                raise self._progress.suspension(roll_request(chance))
            self._outcomes[point] = outcome
        return self._outcomes[point]


def roll_request(chance: Chance) -> RollRequest:
    return RollRequest(str(chance.source) if getattr(chance.source, "name", "") else "", _faces(chance))


def _is_rolled_at_table(state: State, chance: Chance) -> bool:
    return chance.sort == "roll" and not chance.secret and not (state.script and state.script.rolls)


def _faces(chance: Chance) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(str, chance.outcomes)))


def _face_meant(text: str, chance: Chance) -> int | None:
    faces = _faces(chance)
    found = matching(text, faces)
    for written in [text, *(faces[place] for place in found if len(found) == 1)]:
        for place, face in enumerate(chance.outcomes):
            if isinstance(face, Roll) and is_written(face, written):
                return place
    return None
