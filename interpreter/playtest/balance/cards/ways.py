"""Decides which of the draws and choices of a deck's cards is the one by which they are got.

A card may be laid out, bought, drawn and played, and each is a trial of something else. The decision rests on how often
each happened and never on who won, so it cannot favour a striking result.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ....runtime.bulk.cards.sums import CHOSEN, DEALT, KEPT, OFFERED, OWN, SHARED, TAKEN, TURNED_UP, VARIANCE, Source
from ....runtime.model import Action, Question
from .reports import How

MOSTLY = 0.75


class Way(NamedTuple):
    """A `Source` by its names, which are the same in every process."""

    sort: int
    zone: str
    target: str
    choice: str

    @classmethod
    def of(cls, source: Source) -> "Way":
        zone, target = (plan.name if plan else "" for plan in (source.zone, source.target))
        return cls(source.sort, zone, target, _choice_in_words(source))

    @property
    def how(self) -> How:
        return "chosen" if self.sort == CHOSEN else "drawn"

    def in_words(self, together: bool) -> str:
        if self.sort == CHOSEN:
            return f"chosen from {self.zone} {self.choice}"
        source = f"drawn from {'their own ' * (self.sort == OWN)}{self.zone}" if self.zone else "picked at random"
        target = f" to {self.target}" if self.target else ""
        whose = {TURNED_UP: ", for the player concerned", SHARED: "" if together else ", for Player 1"}
        return source + target + whose.get(self.sort, "")


def _choice_in_words(source: Source) -> str:
    routine = source.routine
    if isinstance(routine, Question):
        return f"as {routine.name}" + (f" in {routine.phase.name}" if routine.phase else "")
    if isinstance(routine, Action):
        is_one_of_many = source.place > 0 and source.place < len(routine.names)
        return f"by {routine.name}" + (f", as {routine.names[source.place]}" if is_one_of_many else "")
    return ""


Totals = Mapping[Way, Sequence[int]]
"""The sums of all of a deck's cards, for each way."""


def ranked(totals: Totals, deck: str, together: bool) -> list[Way]:
    """The ways in which a deck's cards came, with the one that is most like getting a card first."""
    ways = [way for way in totals if not (together and way.sort == TURNED_UP)]
    return sorted(ways, key=lambda way: (_rank(way, totals, together), way.zone != deck, -totals[way][VARIANCE], way))


def _rank(way: Way, totals: Totals, together: bool) -> int:
    if way.sort == CHOSEN:
        return 1 if _is_kept(totals[way]) else 2
    if way.sort == DEALT or together:
        return 3 if any(_is_drafted(way, choice, totals) for choice in totals if choice.sort == CHOSEN) else 0
    return {TURNED_UP: 4, OWN: 5, SHARED: 6}[way.sort]


def _is_kept(row: Sequence[int]) -> bool:
    return 0 < MOSTLY * row[TAKEN] <= row[KEPT]


def _is_drafted(draw: Way, choice: Way, totals: Totals) -> bool:
    """Whether a draw only brings up the cards that are got by a choice."""
    drawn, chosen = totals[draw][TAKEN], totals[choice]
    if draw.sort == OWN:  # as in a deck-builder
        return _is_kept(chosen) and choice.zone not in (draw.zone, draw.target)
    if choice.zone == draw.zone and chosen[TAKEN] > drawn:  # the deck is picked from more often than drawn from
        return True
    if draw.target and choice.zone != draw.target:
        return False
    if draw.sort == DEALT:
        return _is_kept(chosen) and 3 * chosen[TAKEN] >= drawn
    # A foe that is attacked again and again is chosen more often than it is drawn.
    return chosen[OFFERED] >= MOSTLY * drawn and (_is_kept(chosen) or chosen[TAKEN] <= drawn)
