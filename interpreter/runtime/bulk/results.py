"""What a simulation keeps of its games, as lists of numbers, which are cheap to copy out of native code."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from attrs import define, field

from ..errors import RuleError
from ..loop import attempt
from ..model import Action, Card, Metric, Move, Player, Routine, State, Thing, Value, Zone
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


class CardChoice(NamedTuple):
    """A routine's moves with one card. A thing that the rules created has only a name."""

    routine: Routine
    card: Card | None
    name: str


@define(eq=False)
class Results:
    """The games that have finished. Raising `games` commits one, and whatever lies beyond that is to be ignored."""

    metrics: list[Metric]
    events: int
    """How many phases and actions the rules have."""
    by_card: bool = False
    """Whether the choices that have a card are counted for each card apart."""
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
    others: list[Routine | CardChoice] = field(factory=list)
    places: dict[Routine | CardChoice, int] = field(factory=dict)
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
    def count(self, move: Move) -> None:
        """Counts a choice of the game that is under way."""
        routine = move.live.routine
        if self.by_card:
            place = self._place_of(_with_card(move))
        else:
            place = routine.number if type(routine) is Action else self._place_of(routine)
        if self.last_game[place] != self.games:
            self.taken_before[place] = self.taken[place]
            self.last_game[place] = self.games
        self.taken[place] += 1

    def _place_of(self, routine: Routine | CardChoice) -> int:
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


def _with_card(move: Move) -> Routine | CardChoice:
    """A move's card is the one whose action it is, or else the first that it chooses."""
    routine, owner = move.live.routine, move.live.owner
    if owner is not None and not isinstance(owner, Player):
        return CardChoice(routine, owner.card, owner.name)
    for value in move.values:
        if isinstance(value, Thing) and not isinstance(value, Player):
            return CardChoice(routine, value.card, value.name)
    return routine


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
