"""Plays one game of a search, one decision at a time.

Invariants and `possible` lines are checked after every choice, and metrics at the end. A game that nobody won may be
rewound to a checkpoint and played on, which lets a search get deep into a game that is hard to survive.
"""

from collections.abc import Sequence
from typing import NamedTuple

from attrs import define, field

from ... import limits
from ...asking import waiting_question
from ...errors import Breach, RuleError
from ...generator import Generator
from ...loop import advance, attempt, begin
from ...model import Cell, Possible, Question, Routine, State, Thing, Value, Zone
from ...subset import python_only
from . import costs
from .coverage import Coverage
from .cycles import CycleDetector
from .luck import FAIR, BiasedOracle
from .novelty import cell_landmark, position_after, track_landmark, zone_landmark
from .styles import ByStrategy, Chooser, Style, is_plain

_CHECKPOINT_EVERY = 8
_MOST_CHECKPOINTS = 16


class Recorder:
    """Does what only Python can. Native code is given this class, and so hands over. Python is given a subclass."""

    @python_only
    def note(self, problems: Sequence[Breach | RuleError], number: int, trail: list[int]) -> None:
        """The game with this number met these problems at the end of the trail."""
        raise NotImplementedError


class Sighting(NamedTuple):
    """A `possible` line came true, or an `ask` line was met for the first time, at the end of a trail."""

    routine: Routine
    number: int
    trail: list[int]


class Checkpoint(NamedTuple):
    state: State
    length: int
    """The length of the trail."""
    made: int
    position: int


@define(eq=False)
class Observer(Coverage):
    """Also counts a game's work, and notes the length that its trail has at each landmark and position."""

    oracle: BiasedOracle
    steers: bool
    landmarks: dict[int, int]
    positions: dict[int, int] | None = None
    position: int = 0
    work: int = 0

    def entered(self, state: State, routine: Routine) -> None:
        self.work += costs.EVENT
        if self.wants_routines or self.wants_cards:
            Coverage.entered(self, state, routine)

    def paused(self, state: State) -> None:
        meter = state.meter
        allowed = limits.INSTALMENT if meter is None else state.step_limit - meter.steps
        self.work += costs.DECISION + costs.STEP * (allowed - state.steps) + costs.CHOICE * len(state.moves)
        if self.positions is not None:
            self._note(self.positions, self.position)

    def changed(self, state: State, owner: Thing | Routine | None, name: str, slot: int, old: Value) -> None:
        self.work += costs.CHANGE
        value = state.values[slot]
        if self.steers and isinstance(value, int):
            thing = owner if isinstance(owner, Thing) else None
            landmark = track_landmark(thing, slot, int(value))
            self._note(self.landmarks, landmark)
            if self.positions is not None and isinstance(old, int) and not isinstance(owner, Routine):
                self.position = position_after(self.position, track_landmark(thing, slot, int(old)), landmark)

    def moved(self, state: State, thing: Thing, source: Zone | None, target: Zone | Cell | None) -> None:
        self.work += costs.MOVING
        Coverage.moved(self, state, thing, source, target)
        if self.steers:
            zone = state.where[thing.index]
            if zone is not source:
                self._resized(state, zone, 1)
                self._resized(state, source, -1)
            if isinstance(target, Cell):
                self._note(self.landmarks, cell_landmark(target, thing))

    def _resized(self, state: State, zone: Zone | None, growth: int) -> None:
        if zone is not None:
            size = len(state.contents[zone.index])
            landmark = zone_landmark(zone, size)
            self._note(self.landmarks, landmark)
            if self.positions is not None:
                self.position = position_after(self.position, zone_landmark(zone, size - growth), landmark)

    def _note(self, lengths: dict[int, int], key: int) -> None:
        length = len(self.oracle.trail)
        if length > self.oracle.following and key not in lengths:
            lengths[key] = length


@define(eq=False)
class Trial:
    number: int
    state: State
    style: Style
    chooser: Chooser
    oracle: BiasedOracle
    observer: Observer
    generator: Generator
    recorder: Recorder
    sought: list[Possible]
    asked: set[Question] | None
    """The `ask` lines that earlier games met, or `None` if new ones are not wanted."""
    limit: int
    probing: bool
    made: int = 0
    """The decisions that lead to the present position."""
    played: int = 0
    """All the decisions that were made, including those that were rewound."""
    styled: int = 0
    """The decisions that the style made."""
    begun: bool = False
    retries: int = 0
    breaches: int = 0
    is_faulty: bool = False
    erred: bool = False
    """Whether its last step met a rule error."""
    is_over: bool = False
    """Whether it ended, as a rule error also makes it do."""
    in_style: bool = True
    question: Question | None = None
    cycles: CycleDetector = field(factory=CycleDetector)
    checkpoints: list[Checkpoint] = field(factory=list)
    sightings: list[Sighting] = field(factory=list)

    def step(self, seed: int) -> bool:
        """Begins the game from this seed or makes one decision, and says whether there are more."""
        try:
            if self.begun:
                self._decide()
            else:
                self.begun = True
                begin(self.state, seed)
            return self._goes_on()
        except RuleError as error:
            self.is_faulty = True
            self.erred = True
            self.is_over = True
            self.recorder.note([error], self.number, self.oracle.trail)
            return False

    def _decide(self) -> None:
        state, oracle = self.state, self.oracle
        if len(oracle.trail) < oracle.following:
            place = -1 - oracle.route[len(oracle.trail)]
        else:
            if self.retries > 0 and self.made % _CHECKPOINT_EVERY == 0:
                self._keep_checkpoint()
            if isinstance(self.chooser, ByStrategy):
                self.observer.work += costs.SCORE * len(state.moves)
            place = self.chooser.choose(state)
            self.styled += 1
        self.made += 1
        self.played += 1
        oracle.trail.append(-1 - place)
        oracle.since_choice = 0
        advance(state, state.moves[place])

    def _goes_on(self) -> bool:
        state = self.state
        if len(state.breaches) > self.breaches:
            self.is_faulty = True
            self.recorder.note(state.breaches[self.breaches :], self.number, self.oracle.trail)
            self.breaches = len(state.breaches)
        if self.sought:
            self._look_for_possibles()
        if state.frame is None:
            return self._is_retried()
        if self.asked is not None:
            self._look_at_question(self.asked)
        if self.in_style and self.styled > 16 and not is_plain(self.style):
            circles = self.cycles.repeats(state)
            if circles and self.probing:
                return False
            if circles or self.styled > self.style.duration:
                self.in_style = False
                self.chooser = Chooser(self.generator)
                self.oracle.bias = FAIR
        return self.made < self.limit

    def _look_for_possibles(self) -> None:
        for possible in self.sought:
            self.observer.work += costs.EVENT
            if attempt(self.state, possible.holds):
                self.sought = [each for each in self.sought if each is not possible]
                self.sightings.append(Sighting(possible, self.number, self.oracle.trail.copy()))

    def _look_at_question(self, asked: set[Question]) -> None:
        question = waiting_question(self.state)
        if question is None or question is self.question:
            return
        self.question = question
        if question not in asked and not any(each.routine is question for each in self.sightings):
            self.sightings.append(Sighting(question, self.number, self.oracle.trail.copy()))

    def _is_retried(self) -> bool:
        state = self.state
        if state.checking:
            for metric in state.compiled.metrics.values():
                attempt(state, metric.read)
        if self.retries == 0 or not self.checkpoints or state.ending is None or state.ending.winners:
            self.is_over = True
            return False
        self.retries -= 1
        self._rewind()
        return True

    def _keep_checkpoint(self) -> None:
        if len(self.checkpoints) == _MOST_CHECKPOINTS:
            del self.checkpoints[1 + self.generator.below(_MOST_CHECKPOINTS // 2)]
        length = len(self.oracle.trail)
        self.checkpoints.append(Checkpoint(self.state.clone(), length, self.made, self.observer.position))
        self.observer.work += costs.WORD * self.state.size()

    def _rewind(self) -> None:
        """Goes back to a recent checkpoint, or sometimes to a far earlier one."""
        back = 1024 // (1 + self.generator.below(1024))
        del self.checkpoints[max(1, len(self.checkpoints) + 1 - back) :]
        checkpoint, observer = self.checkpoints.pop(), self.observer
        state = checkpoint.state
        state.watcher = observer
        state.oracle = self.oracle
        state.luck = self.generator.bits()
        self.state = state
        self.made = checkpoint.made
        self.breaches = len(state.breaches)
        del self.oracle.trail[checkpoint.length :]
        observer.position = checkpoint.position
        observer.landmarks = _reached_by(observer.landmarks, checkpoint.length)
        if observer.positions is not None:
            observer.positions = _reached_by(observer.positions, checkpoint.length)


def _reached_by(lengths: dict[int, int], most: int) -> dict[int, int]:
    kept: dict[int, int] = {}
    for key, length in lengths.items():
        if length <= most:
            kept[key] = length
    return kept
