"""The tester's job: a batch of games that share a setup.

A game depends only on its number and on the results of the games before it. Those are changed a whole game at a time,
so a game that native code hands over can be played again in Python.
"""

from typing import ClassVar, NamedTuple

from attrs import define, field

from ... import limits
from ...asking import waiting_question
from ...errors import RuleError
from ...generator import MASK, Generator, scramble
from ...loop import advance, begin
from ...model import Card, Possible, Question, Routine, State, Zone
from ...values import Die
from ..job import Job
from . import costs
from .coverage import Coverable
from .luck import FAIR, BiasedOracle, bias_named
from .novelty import MOST_POSITIONS, Archive
from .styles import Style, chooser_for, is_plain
from .trial import Observer, Recorder, Sighting, Trial

UNSTEERED = 16
"""So many games of a batch are played before every other one is steered."""
MOST_DISTINCT = 2_000

_PRIME = (1 << 40) - 87


class GameRecord(NamedTuple):
    number: int
    trail: list[int]
    is_plain: bool
    """Whether it was played at random, with fair luck, from the start."""
    erred: bool
    """Whether its last step met a rule error."""
    question: Question | None
    """The `ask` line at which it was abandoned."""


@define(eq=False)
class Totals:
    games: int = 0
    decisions: int = 0
    work: int = 0
    native_work: int = 0
    """What `work` would be if no game had a fault, which takes Python to report."""
    ended: int = 0
    longest: int = 0
    """The most decisions in a game that ended."""
    strategy_games: int = 0
    strategy_length: int = 0
    """The decisions in those games, less any that were rewound."""
    other_games: int = 0
    """The games in any other style that were not steered."""
    other_length: int = 0


def seed_of(batch_seed: int, number: int) -> int:
    """The seed of the game with this number."""
    return scramble((scramble(batch_seed) + number) & MASK) >> 16


@define(eq=False)
class Trials(Job):
    RESULTS: ClassVar[tuple[str, ...]] = (
        *("totals", "missing", "reached", "sought", "asked", "sightings", "sampled", "unended", "distinct"),
        *("landmarks", "positions", "last_trail", "is_done", "is_adding"),
    )

    styles: list[Style]
    """The games take these in turn."""
    seed: int
    games: int
    first: int = 0
    """The number of the first game."""
    most_work: int = 1 << 60
    numbers: list[int] = field(factory=list)
    """The numbers that the rulebook mentions, which loaded dice favour."""
    prefix: list[int] | None = None
    """A trail that ends at a decision. Every game goes on from there."""
    limit: int = limits.DECISIONS
    """The number of decisions after which a game is abandoned."""
    step_limit: int = limits.STEPS
    checking: bool = True
    steers: bool = False
    probing: bool = False
    """Whether the only question is if a game can end. The first one that does is the last."""
    stops_unended: bool = False
    """Whether a game that reaches the `limit` is the last, and is kept in `unended`."""
    stops_at_possible: bool = False
    sample_every: int = 0
    """If it is not 0, the games whose numbers are multiples of this are kept in `sampled`."""

    missing: set[Coverable] = field(factory=set)
    reached: list[Coverable] = field(factory=list)
    """What the game that is under way has taken out of `missing`."""
    sought: list[Possible] = field(factory=list)
    asked: set[Question] | None = None
    sightings: list[Sighting] = field(factory=list)
    sampled: list[GameRecord] = field(factory=list)
    unended: GameRecord | None = None
    distinct: set[int] | None = None
    """A hash of each different game, until there are too many or if they are not wanted."""
    landmarks: Archive = field(factory=Archive)
    positions: Archive | None = None
    last_trail: list[int] = field(factory=list)
    totals: Totals = field(factory=Totals)
    is_done: bool = False
    is_adding: bool = False
    """Whether a game is half added to the results. If the job is handed over then, it has to start again."""

    recorder: Recorder = field(factory=Recorder)
    trial: Trial | None = None
    trial_seed: int = 0
    steered_by: Archive | None = None
    steered_to: int = 0
    """The place in that archive that the game starts from."""
    origin: State | None = None
    """The position that following the `prefix` has reached."""
    origin_made: int = 0
    follower: BiasedOracle | None = None

    def step(self) -> bool:
        trial = self.trial
        if trial is not None:
            if not trial.step(self.trial_seed):
                self._add(trial)
                self.trial = None
        elif self.is_done or self.totals.games >= self.games:
            self.is_done = True
        elif self.prefix is not None and (self.follower is None or len(self.follower.trail) < len(self.prefix)):
            self._follow_prefix(self.prefix)
        else:
            self.trial = self._next_trial()
        return not self.is_done

    def forget_trial(self) -> None:
        """Goes back to the end of the last whole game, and drops all that is not plain data."""
        for part in self.reached:
            self.missing.add(part)
        self.reached = []
        self.trial = None
        self.steered_by = None
        self.origin = None
        self.follower = None

    def _fresh_state(self) -> State:
        state = self.start.clone()
        state.checking = self.checking
        state.step_limit = self.step_limit
        return state

    def _oracle(
        self, route: list[int], following: int, bias: int, generator: Generator, wanted: set[Coverable]
    ) -> BiasedOracle:
        trail: list[int] = []
        favourites: dict[tuple[Die | Zone | None, int], int] = {}
        return BiasedOracle(trail, route, following, bias, generator, self.numbers, wanted, favourites)

    def _follow_prefix(self, prefix: list[int]) -> None:
        state, follower = self.origin, self.follower
        try:
            if state is None or follower is None:
                state = self._fresh_state()
                follower = self._oracle(prefix, len(prefix), FAIR, Generator(0), self.missing)
                state.oracle = follower
                self.origin = state
                self.origin_made = 0
                self.follower = follower
                begin(state, 0)
            else:
                choice = prefix[len(follower.trail)]
                follower.trail.append(choice)
                self.origin_made += 1
                advance(state, state.moves[-1 - choice])
            self.is_done = state.frame is None
        except RuleError:  # in an invariant, which was not checked when the prefix was recorded
            self.is_done = True

    def _next_trial(self) -> Trial:
        index = self.totals.games
        self.trial_seed = seed_of(self.seed, self.first + index)
        generator = Generator(scramble(self.trial_seed + (1 << 48)))
        archive, following = self.landmarks, 0
        if index % 4 == 3 and self.positions is not None:
            archive = self.positions
        route: list[int] = []
        style = self.styles[index % len(self.styles)]
        self.steered_by = None
        if self.steers and index >= UNSTEERED and archive.visits:
            style = self.styles[index // 2 % len(self.styles)]
            if index % 2 == 1:
                self.steered_by = archive
                self.steered_to = archive.rare_place(generator)
                route = archive.trails[archive.routes[self.steered_to]]
                following = archive.lengths[self.steered_to]
                if generator.below(2) == 0:
                    style = Style("random", "", "fair", 0, 0)
        cards = any(isinstance(part, Card) for part in self.missing)
        routines = any(isinstance(part, Routine) and part.sort != "invariant" for part in self.missing)
        wanted: set[Coverable] = set()  # no style can aim for an invariant
        if cards or routines:
            wanted = self.missing
        oracle = self._oracle(route, following, bias_named(style.luck), generator, wanted)
        landmarks: dict[int, int] = {}
        invariants = [part for part in self.missing if isinstance(part, Routine) and part.sort == "invariant"]
        observer = Observer(self.missing, self.reached, cards, routines, invariants, oracle, self.steers, landmarks)
        if self.positions is not None:
            positions: dict[int, int] = {}
            observer.positions = positions
        origin = self.origin
        state = self._fresh_state() if origin is None else origin.clone()
        state.watcher = observer
        state.oracle = oracle
        observer.work = costs.GAME + costs.WORD * state.size()
        chooser = chooser_for(state.compiled, style, generator, wanted)
        trial = Trial(
            self.first + index,
            state,
            style,
            chooser,
            oracle,
            observer,
            generator,
            self.recorder,
            self.sought,
            self.asked,
            self.limit,
            self.probing,
        )
        trial.retries = style.retries
        if origin is not None and self.prefix is not None:
            state.luck = generator.bits()
            oracle.trail = self.prefix.copy()
            trial.begun = True
            trial.made = self.origin_made
            trial.breaches = len(state.breaches)
        return trial

    def _add(self, trial: Trial) -> None:
        self.is_adding = True
        trail = trial.oracle.trail
        self._count(trial)
        self.reached = []
        self.last_trail = trail
        found_possible = len(trial.sought) < len(self.sought)
        self.sought = trial.sought
        for sighting in trial.sightings:
            self.sightings.append(sighting)
            if self.asked is not None and isinstance(sighting.routine, Question):
                self.asked.add(sighting.routine)
        plain = self.steered_by is None and is_plain(trial.style)
        if not trial.is_over and self.stops_unended:
            self.unended = GameRecord(trial.number, trail, plain, False, waiting_question(trial.state))
        elif self.sample_every > 0 and trial.number % self.sample_every == 0:
            self.sampled.append(GameRecord(trial.number, trail, plain, trial.erred, None))
        if self.steers:
            self._archive(trial)
        if self.distinct is not None:
            self.distinct.add(_hash_of(trail))
            if len(self.distinct) > MOST_DISTINCT:
                self.distinct = None
        self.is_done = (
            self.totals.games >= self.games
            or self.totals.work >= self.most_work
            or self.unended is not None
            or (self.probing and trial.is_over)
            or (self.stops_at_possible and found_possible)
        )
        self.is_adding = False

    def _archive(self, trial: Trial) -> None:
        trail, observer, positions = trial.oracle.trail, trial.observer, self.positions
        if self.steered_by is not None:
            self.steered_by.visits[self.steered_to] += 1
        if trial.is_faulty:
            return
        self.landmarks.add(trail, observer.landmarks, trial.generator)
        if positions is not None and observer.positions is not None:
            positions.add(trail, observer.positions, trial.generator)
            if len(positions.visits) > MOST_POSITIONS:
                self.positions = None

    def _count(self, trial: Trial) -> None:
        totals = self.totals
        totals.games += 1
        totals.decisions += trial.played
        totals.work += trial.observer.work * (costs.IN_PYTHON if trial.is_faulty else 1)
        totals.native_work += trial.observer.work
        if trial.is_over:
            totals.ended += 1
            totals.longest = max(totals.longest, trial.made)
        if self.steered_by is None and trial.style.policy == "strategy":
            totals.strategy_games += 1
            totals.strategy_length += trial.made
        elif self.steered_by is None:
            totals.other_games += 1
            totals.other_length += trial.made


def _hash_of(trail: list[int]) -> int:
    found = 1
    for item in trail:
        found = (found * 1_000_003 + item % _PRIME) % _PRIME
    return found
