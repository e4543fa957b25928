"""Decides which of the draws and choices of a deck's cards is the one by which they are got.

A card may be laid out, bought, drawn and played, and each is a trial of something else. The decision rests on how often
each happened and never on who won, so it cannot favour a striking result.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ....runtime.bulk.cards.sums import (
    CHOSEN,
    DEALT,
    KEPT,
    OFFERED,
    OWN,
    PLAYED,
    SHARED,
    STRAYED,
    TAKEN,
    TURNED_UP,
    USED,
    VARIANCE,
    Source,
)
from ....runtime.model import Action, Question
from .reports import How

NEARLY_ALWAYS, MOSTLY, OFTEN, SOMETIMES = 19 / 20, 3 / 4, 1 / 3, 1 / 10


class Way(NamedTuple):
    """A `Source` by its names, which are the same in every process."""

    sort: int
    zone: str
    target: str
    choice: str
    line: int
    """That of a question, or of a draw that names its card and gives it to nobody. Otherwise it is 0."""
    is_buried: bool
    """Whether the target is hidden."""

    @classmethod
    def of(cls, source: Source) -> "Way":
        zone, target = (plan.name if plan else "" for plan in (source.zone, source.target))
        routine, is_buried = source.routine, bool(source.target and source.target.visibility == "hidden")
        line = source.place if routine is None else routine.span.line if isinstance(routine, Question) else 0
        return cls(source.sort, zone, target, _choice_in_words(source), line, is_buried)

    @property
    def how(self) -> How:
        return "chosen" if self.sort in (CHOSEN, PLAYED) else "drawn"


def _choice_in_words(source: Source) -> str:
    routine = source.routine
    if isinstance(routine, Question):
        return f"as {routine.name}" + (f" in {routine.phase.name}" if routine.phase else "")
    if isinstance(routine, Action):
        is_one_of_many = 0 < source.place < len(routine.names)
        return f"by {routine.name}" + (f", as {routine.names[source.place]}" if is_one_of_many else "")
    return ""


class DeckWays:
    """The ways in which one deck's cards came. `totals` has the sums of all its cards, for each way."""

    def __init__(self, deck: str, totals: Mapping[Way, Sequence[int]], together: bool) -> None:
        self._deck, self._together = deck, together
        self._totals = {way: row for way, row in totals.items() if not self._is_told_twice(way, totals)}
        self.ranked = sorted(self._totals, key=self._key)
        """The way that is most like getting a card comes first."""
        self.measurable = [way for way in self.ranked if totals[way][VARIANCE] and not self.misleads(way)]

    def in_words(self, way: Way) -> str:
        words = self._plainly(way)
        is_ambiguous = sum(self._plainly(other) == words for other in self._totals) > 1
        return f"{words} (line {way.line})" if is_ambiguous and way.line else words

    def misleads(self, way: Way) -> bool:
        """Whether a draw is credited to one seat, and its cards then go to others."""
        most = SOMETIMES if way.sort in (TURNED_UP, SHARED) else NEARLY_ALWAYS
        return not self._together and self._share(way, STRAYED) > most

    def _is_told_twice(self, way: Way, totals: Mapping[Way, Sequence[int]]) -> bool:
        """A draw for nobody is counted both for the first seat and for the player who draws it."""
        if self._together or way.sort != SHARED:
            return self._together and way.sort == TURNED_UP
        return way._replace(sort=TURNED_UP) in totals

    def _plainly(self, way: Way) -> str:
        if way.how == "chosen":
            end = ", by a player who has it" if way.sort == PLAYED else "" if self._is_kept(way) else ", and not kept"
            return f"chosen from {way.zone} {way.choice}{end}"
        source = f"drawn from {'their own ' * (way.sort == OWN)}{way.zone}" if way.zone else "drawn at random"
        whose = {TURNED_UP: ", for the player who draws it", SHARED: "" if self._together else ", for Player 1"}
        return source + (f" to {way.target}" if way.target else "") + whose.get(way.sort, "")

    def _key(self, way: Way) -> tuple[int, bool, int, Way]:
        return self._rank(way), way.zone != self._deck, -self._totals[way][VARIANCE], way

    def _rank(self, way: Way) -> int:
        if way.how == "chosen":
            return 5 if way.sort == PLAYED else 1 if self._is_kept(way) else 3
        if any(self._is_drafted(way, choice) for choice in self._totals if choice.sort == CHOSEN):
            return 6
        if self.misleads(way):
            return 7
        if way.sort in (DEALT, OWN):
            return 0 if way.sort == DEALT else 2 if self._together else 4
        if way.sort == SHARED and not self._together:
            return 10
        if self._share(way, KEPT) + self._share(way, STRAYED) >= OFTEN:
            return 0
        if way.line or self._share(way, USED) >= OFTEN:
            return 2
        return 9 if way.is_buried else 8  # the cards may only be burnt

    def _share(self, way: Way, count: int) -> float:
        return self._totals[way][count] / (self._totals[way][TAKEN] or 1)

    def _is_kept(self, choice: Way) -> bool:
        return self._share(choice, KEPT) >= MOSTLY

    def _is_drafted(self, draw: Way, choice: Way) -> bool:
        """Whether a draw only brings up the cards that are got by a choice."""
        drawn, chosen, is_kept = self._totals[draw][TAKEN], self._totals[choice], self._is_kept(choice)
        if draw.sort == OWN:
            return False
        if choice.zone == draw.zone and draw.target:  # one of the two only serves to start the game, or as a whim
            return chosen[TAKEN] > drawn
        if draw.target and choice.zone != draw.target:
            return False
        if draw.sort == DEALT:
            return self._share(draw, STRAYED) >= OFTEN
        # A foe that is attacked again and again is chosen more often than it is drawn.
        laid_out = sum(row[TAKEN] for way, row in self._totals.items() if way.target == draw.target and not way.choice)
        return chosen[OFFERED] >= MOSTLY * drawn and (is_kept or choice.zone == draw.zone or chosen[TAKEN] <= laid_out)
