"""What a simulation keeps of its games, as lists of numbers, which are cheap to copy out of native code."""

from collections.abc import Sequence
from typing import TypeAlias

from attrs import define, field

from ..errors import RuleError
from ..loop import attempt
from ..model import Action, Metric, Routine, State, Thing, Value, Zone
from ..subset import inlined
from ..texts import describe
from ..values import EnumValue

Reading: TypeAlias = int | str
"""A metric's value: a number, a flag, or the text of any other value."""

FALSE, TRUE, FIRST_TEXT = 1, 3, 5
"""The code of a number is twice that number. The odd codes stand for the flags, and then for `Results.texts`."""

_PIECE = 480


def sealed(numbers: list[int]) -> tuple[int, ...]:
    """A copy that is kept until the job ends. Native code has a cheaper place for that than its heap."""
    return tuple(numbers)


class GroupingError(Exception):
    """The expression that groups the games met a rule error."""


@define(eq=False)
class Results:
    """The games that have finished. Raising `games` commits one, and whatever lies beyond that is to be ignored."""

    metrics: list[Metric]
    events: int
    """How many phases and actions the rules have."""
    games: int = 0
    rows: list[int] = field(factory=list)
    """For each game: its decisions, a bit for each winning seat, its reason's code, its scores, its metrics' codes."""
    earlier_rows: list[tuple[int, ...]] = field(factory=list)
    """What came before `rows`, in pieces."""
    group_rows: list[int] = field(factory=list)
    """For each group that a game is in: the game's place among these games, and the group's code."""
    texts: list[str] = field(factory=list)
    codes: dict[str, int] = field(factory=dict)
    anchored: bool = False
    """Whether a bot has had a fresh deal that began from the real secrets."""

    # How often each routine's moves were chosen. An action's place is its number, and `others` follow the events.
    others: list[Routine] = field(factory=list)
    places: dict[Routine, int] = field(factory=dict)
    taken: list[int] = field()
    last_game: list[int] = field()
    taken_before: list[int] = field()
    """The count before `last_game`, to go back to if that game does not finish."""

    @taken.default
    @last_game.default
    @taken_before.default
    def _zeros(self) -> list[int]:
        return [0] * self.events

    @inlined
    def count(self, routine: Routine) -> None:
        """Counts a choice of the game that is under way."""
        place = routine.number if type(routine) is Action else self._place_of(routine)
        if self.last_game[place] != self.games:
            self.taken_before[place] = self.taken[place]
            self.last_game[place] = self.games
        self.taken[place] += 1

    def _place_of(self, routine: Routine) -> int:
        if routine not in self.places:
            self.places[routine] = len(self.taken)
            self.taken.append(0)
            self.last_game.append(0)
            self.taken_before.append(0)
            self.others.append(routine)
        return self.places[routine]

    def add(self, state: State, decisions: int, grouping: Metric | None) -> None:
        """Commits a game that has just ended."""
        ending, rows = state.ending, self.rows
        if len(rows) > _PIECE:
            self.earlier_rows.append(sealed(rows))
            rows.clear()
        assert ending is not None
        winners = 0
        for winner in ending.winners:
            winners |= 1 << winner.index
        rows.append(decisions)
        rows.append(winners)
        rows.append(self._text_code(ending.reason))
        for score in ending.scores:
            rows.append(score)
        if self.metrics:
            for reading in attempt(state, _metrics, self.metrics):
                rows.append(self._code(reading))
        if grouping is not None:
            self._add_groups(state, grouping)
        self.games += 1

    def _add_groups(self, state: State, grouping: Metric) -> None:
        try:
            groups = attempt(state, _groups, grouping)
        except RuleError as error:
            raise GroupingError(str(error)) from None
        for group in groups:
            self.group_rows.append(self.games)
            self.group_rows.append(self._code(group))

    def _code(self, reading: Reading) -> int:
        if isinstance(reading, str):
            return self._text_code(reading)
        if isinstance(reading, bool):
            return TRUE if reading else FALSE
        return 2 * reading

    def _text_code(self, text: str) -> int:
        code = self.codes.get(text, 0)
        if not code:
            code = FIRST_TEXT + 2 * len(self.texts)
            self.texts.append(str(text))
            self.codes[str(text)] = code
        return code


def _metrics(state: State, metrics: list[Metric]) -> list[Reading]:
    return [_reading(state, metric.read(state)) for metric in metrics]


def _groups(state: State, grouping: Metric) -> list[Reading]:
    """The groups that a game is counted in. If the expression gives a list, each different item is a group."""
    found = grouping.read(state)
    items = _items(state, found)
    if not items:
        return [_reading(state, found if items is None else None)]
    firsts: dict[Reading, Reading] = {}
    for item in items:
        reading = _reading(state, item)
        firsts.setdefault(int(reading) if isinstance(reading, bool) else reading, reading)  # a tally takes true for 1
    return list(firsts.values())


def _reading(state: State, value: Value) -> Reading:
    if isinstance(value, int) and not isinstance(value, EnumValue):
        return value
    if isinstance(value, Thing):  # its full description would vary with its tracks
        return value.name
    if items := _items(state, value):
        return ", ".join([describe(state, _reading(state, item)) for item in items])
    return str(describe(state, value))


def _items(state: State, value: Value) -> Sequence[Value] | None:
    if isinstance(value, Zone):
        return state.contents[value.index]
    return value if isinstance(value, tuple | list) else None
