"""Finished games as a column for each quantity, so that Python can count them without a loop over the games."""

from collections import Counter
from collections.abc import Mapping, Sequence

from attrs import define, field

from ...runtime.bulk.results import FALSE, FIRST_TEXT, TRUE, CardChoice, Reading, Results
from ...runtime.model import Card, Question, Routine
from .setup import Item, Setup


@define
class Columns:
    """Each list of numbers or readings has an item for each game, in the order of the games."""

    decisions: list[int]
    winners: list[int]
    """A bit for each winning seat."""
    reasons: list[str]
    scores: list[list[int]]
    """A column for each seat, or none if the players have no score."""
    metrics: list[list[Reading]]
    memberships: list[tuple[int, Reading]] = field(factory=list)
    """A game's place and a group of `Setup.by`, for each group that each game is in."""
    actions: Counter[str] = field(factory=Counter)
    cards: Counter[tuple[str, str]] = field(factory=Counter)
    """With `Setup.by_card`, how often each action was taken with each card."""
    turns: list[int] = field(factory=list)
    """How many seats on the bots had moved. It is empty unless they rotate."""

    @classmethod
    def blank(cls, setup: Setup) -> "Columns":
        scored = setup.players if setup.rules.has_scores else 0
        return cls([], [], [], [[] for _ in range(scored)], [[] for _ in setup.rules.compiled.metrics])

    def __len__(self) -> int:
        return len(self.decisions)

    def extend(self, results: Results, events: Sequence[Routine], card_names: Mapping[Card | None, str]) -> None:
        """Adds the games that `results` has committed. `events` are the phases and actions, by their numbers."""
        if not results.games:
            return
        before, width = len(self), 3 + len(self.scores) + len(self.metrics)
        rows: list[int] = []
        for piece in *results.earlier_rows, results.rows:
            rows += piece
        columns = (rows[place : width * results.games : width] for place in range(width))
        texts = {FIRST_TEXT + 2 * place: text for place, text in enumerate(results.texts)}
        readings = _Readings({FALSE: False, TRUE: True, **texts})
        self.decisions += next(columns)
        self.winners += next(columns)
        self.reasons += map(texts.__getitem__, next(columns))
        for scores in self.scores:
            scores += next(columns)
        for metric in self.metrics:
            metric += map(readings.__getitem__, next(columns))
        for place, code in zip(results.group_rows[::2], results.group_rows[1::2], strict=False):
            if place < results.games:
                self.memberships.append((before + place, readings[code]))
        counts = zip([*events, *results.others], results.taken, results.last_game, results.taken_before, strict=False)
        for chosen, taken, last_game, taken_before in counts:
            if times := taken if last_game < results.games else taken_before:
                action = _action_name(chosen.routine if isinstance(chosen, CardChoice) else chosen)
                self.actions[action] += times
                if isinstance(chosen, CardChoice):
                    self.cards[action, card_names.get(chosen.card, chosen.name)] += times

    def only(self, places: Sequence[int]) -> "Columns":
        """The games at these places, without their groups and actions."""

        def picked(column: list[Item]) -> list[Item]:
            return [*map(column.__getitem__, places)]

        scores, metrics = [picked(each) for each in self.scores], [picked(each) for each in self.metrics]
        turns = picked(self.turns) if self.turns else []
        return Columns(picked(self.decisions), picked(self.winners), picked(self.reasons), scores, metrics, turns=turns)


class _Readings(dict[int, Reading]):
    """What each code stands for."""

    def __missing__(self, code: int) -> int:
        number = self[code] = code >> 1
        return number


def seats_in(winners: int) -> list[int]:
    return [seat for seat in range(winners.bit_length()) if winners >> seat & 1]


def _action_name(routine: Routine) -> str:
    if isinstance(routine, Question) and routine.phase:
        return f"{routine.name} during {routine.phase.name}"
    return routine.name
