"""Plays from one position to the next, and files the position that it comes to."""

from typing import Final, NamedTuple

from attrs import define, field

from ...loop import advance, attempt, begin
from ...model import Move, Possible, State, Watcher
from ..store import Store, load, save
from .keys import KeyWriter
from .luck import EveryOutcome
from .records import ALL_WON, FIRST_WON, NOBODY_WON, ONE, OTHERS_WON, PARENT, PAUSED, POSITIONS, STOPS, WAY
from .table import key_at

SEED: Final = 0
"""The seed of every game. It decides only the order of unseen things on offer, and how a run that is cut off ends."""

PAUSE: Final = "\npause"
"""The only answer to the question that makes a pause. No text in a rulebook can hold a line break."""

_WAY_MARK: Final = 0
"""No other key in the table begins with this word."""

_WORK_OF_A_STEP: Final = 10
_WORK_FOR_A_POSITION: Final = 400
"""Each new position earns this much more work, since the cap on memory already limits those."""

# Why a job stopped. After any of the first row, what it found can still be valued.
FINISHED, INTERRUPTED, FULL, TOO_MUCH_WORK, TOO_MUCH_CHANCE = range(5)
DRAWN_UNSEEN, OFFERED_UNSEEN, RIVALS, BREACH, OTHER_METHOD, NEEDS_PAUSES, ENDLESS = range(5, 12)


class Sighting(NamedTuple):
    """A `possible` line came true one step on from a position."""

    possible: Possible
    position: int
    way: list[int]


@define(eq=False)
class Findings:
    stop: int = FINISHED
    position: int = 0
    way: list[int] = field(factory=list)
    """The step that is being played: a choice in `position`, and then the outcomes that it is known to begin with."""
    has_chance: bool = False
    is_cut: bool = False
    """Whether a run of chance was cut off."""
    results: list[int] = field(factory=list)
    """Each sort of ending that has been met."""
    sightings: list[Sighting] = field(factory=list)
    is_team: bool = False
    low: int = 0
    high: int = ONE
    first_choices: list[tuple[int, int]] = field(factory=list)
    """The bounds on the value of each first choice, if every game begins with the same position."""


@define(eq=False)
class Stepper:
    start: State
    store: Store
    keys: KeyWriter
    fields: int
    """How many each position's record has."""
    oracle: EveryOutcome
    watcher: Watcher | None
    checking: bool
    sought: list[Possible]
    work_left: int
    """Counted in words of state. Many outcomes may lead to few positions, so memory alone would not end every job."""
    findings: Findings = field(factory=Findings)
    is_new: bool = False
    """Whether the position that was last filed had not been met before."""

    def is_stopped(self) -> bool:
        if not self.findings.stop and self.keys.table.is_full:
            self.findings.stop = FULL
        elif not self.findings.stop and self.work_left < 0:
            self.findings.stop = TOO_MUCH_WORK
        elif not self.findings.stop and load(self.store, STOPS):
            self.findings.stop = INTERRUPTED
        return self.findings.stop != FINISHED

    def origin(self) -> int:
        """The record for `start`. It is not counted as a position, and its one choice is to begin the game."""
        return self.keys.table.record([_WAY_MARK], self.fields)

    def play(self, position: int, before: State, choice: int) -> State:
        """Makes the choice in a copy of a position's state, with the outcomes that are on the oracle's path."""
        findings, oracle = self.findings, self.oracle
        findings.position = position
        findings.way.clear()
        findings.way.append(choice)
        findings.way += oracle.path
        oracle.begin()
        if oracle.sight is not None:
            oracle.sight.begin()
        self.work_left -= _WORK_OF_A_STEP + before.size()
        state = before.clone()
        state.oracle = oracle
        state.watcher = self.watcher
        state.checking = self.checking
        if before is self.start:
            begin(state, SEED)
        else:
            advance(state, state.moves[choice])
        findings.has_chance = oracle.widest > 1
        if state.breaches:
            findings.stop = BREACH
        return state

    def replay(self, position: int, before: State, way: list[int]) -> State:
        self.oracle.path = way[1:]
        state = self.play(position, before, way[0])
        self.oracle.path.clear()
        return state

    def file(self, state: State) -> int:
        """The record of the position that `play` just came to, or 0 if the job has to stop."""
        findings, sight = self.findings, self.oracle.sight
        if sight is not None and state.frame is not None:
            if sight.is_untold or sight.drawn_unseen(state) is not None:
                findings.stop = DRAWN_UNSEEN
            elif sight.offered_unseen(state) is not None:
                findings.stop = OFFERED_UNSEEN
        if findings.stop:
            return 0
        position = self.keys.record(state, self.fields)
        is_new = self.is_new = self.keys.table.is_new
        if is_new:
            self.work_left += _WORK_FOR_A_POSITION
            if mover_of(state) != PAUSED:
                save(self.store, POSITIONS, load(self.store, POSITIONS) + 1)
            save(self.store, position - PARENT, findings.position)
            save(self.store, position - WAY, self.keys.table.record([_WAY_MARK] + self.way(), 0))  # noqa: RUF005
        if state.frame is None and (result := mover_of(state)) not in findings.results:
            findings.results.append(result)
        if self.checking and (is_new or state.frame is None):  # an ending's key leaves out what was running
            self.examine(state)
        return position

    def examine(self, state: State) -> None:
        for possible in self.sought:
            if attempt(state, possible.holds):
                self.sought = [each for each in self.sought if each is not possible]
                self.findings.sightings.append(Sighting(possible, self.findings.position, self.way()))
        if state.frame is None:
            for metric in state.compiled.metrics.values():
                attempt(state, metric.read)
        if state.breaches:
            self.findings.stop = BREACH

    def way(self) -> list[int]:
        """The choice and the outcomes of the last step."""
        return self.findings.way[:1] + self.oracle.path


def way_to(store: Store, position: int) -> list[int]:
    return key_at(store, load(store, position - WAY))[1:]


def mover_of(state: State) -> int:
    ending = state.ending
    if ending is None:
        return PAUSED if len(state.moves) == 1 and _is_pause(state.moves[0]) else state.seat
    if not ending.winners:
        return NOBODY_WON
    if len(ending.winners) == len(state.players):
        return ALL_WON
    return FIRST_WON if ending.winners[0].index == 0 else OTHERS_WON


def _is_pause(move: Move) -> bool:
    answer = move.values[0] if move.values else None
    return isinstance(answer, str) and answer == PAUSE


def has_rivals(results: list[int]) -> bool:
    return FIRST_WON in results or OTHERS_WON in results
