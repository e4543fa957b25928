"""An oracle that goes through every outcome of the chance between two decisions.

Chance never pauses a game, so the step is played once for each outcome. The oracle keeps the path of the last run, and
moves it on as an odometer would.
"""

from typing import Final

from attrs import define, field

from ...model import Chance, Oracle, State, Value
from .records import ONE
from .sight import Sight

RAREST: Final = ONE >> 44
"""A run whose chance falls below this is cut off, since rolling until something comes up has no last outcome."""


@define(eq=False)
class EveryOutcome(Oracle):
    sight: Sight | None
    path: list[int] = field(factory=list)
    """The outcome of each roll, draw and pick of the run."""
    following: list[int] = field(factory=list)
    """For each of them, the next outcome to try, or 0 if there is none."""
    chance: int = ONE
    is_cut: bool = False
    widest: int = 0
    """The most outcomes that any one roll, draw or pick has had."""
    _weights: dict[object, list[int]] = field(factory=dict)
    """For each face of a die, how many are written as it is, or 0 if an earlier one stands for it."""

    def begin(self) -> None:
        self.following.clear()
        self.chance, self.is_cut = ONE, False

    def __call__(self, state: State, chance: Chance, lucky: int, /) -> int:
        outcomes, met = chance.outcomes, len(self.following)
        count = len(outcomes)
        if self.is_cut or (count > 1 and self.chance < RAREST):
            self.is_cut = True
            return lucky
        if met == len(self.path):
            self.path.append(0)
        index, alike, following = self.path[met], 1, self.path[met] + 1
        if chance.sort == "roll":
            weights = self._weights.get(chance.source) or self._weigh(chance)
            alike = weights[index]
            while following < count and not weights[following]:
                following += 1
        elif count > 1 and self.sight is not None:
            self.sight.came_up(state, chance, outcomes[index])
        self.following.append(following if following < count else 0)
        self.chance = self.chance // count * alike
        self.widest = max(self.widest, count)
        return index

    def move_on(self) -> bool:
        """Sets the path for the next run, and says whether there is one."""
        while self.following:
            self.path.pop()
            if following := self.following.pop():
                self.path.append(following)
                return True
        return False

    def _weigh(self, roll: Chance) -> list[int]:
        weights = [0] * len(roll.outcomes)
        firsts: dict[tuple[Value, str], int] = {}
        for place, face in enumerate(roll.outcomes):
            weights[firsts.setdefault((face, str(face)), place)] += 1
        self._weights[roll.source] = weights
        return weights
