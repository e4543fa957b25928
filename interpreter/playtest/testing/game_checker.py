"""Plays one planned game, and records every fault that it shows.

Invariants and `possible` lines are checked after every choice. The audits in `free_checks` cost far more, so they run
the first time that each `ask` line is reached, and after that at random intervals that grow as the search goes on.

A game that nobody won may be rewound to a checkpoint and played on, which lets a search get deep into a game that is
hard to survive.
"""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from attrs import define, field, frozen

from ....grammar.diagnostics import RulebookError
from ...game.game import Game
from ...game.history import Past
from ...game.rules import Rules
from ...runtime import limits
from ...runtime.asking import Decision
from ...runtime.errors import RuleError
from ...runtime.loop import attempt
from ...runtime.model import Routine
from ..bots.players import random_bot
from . import stalls
from .case import Case, Turn, case_of, laid_out, take_step
from .coverage import Coverage
from .faults import COPIES, LOW_STEP_LIMIT, RUNAWAY, SAVES, SECRETS, ZONES, Fault, of_breach, of_error
from .free_checks import audit, read_everything, read_the_screen
from .plans import Plan
from .reproduce import Reproduction
from .styles import BiasedOracle, CycleDetector, bot_for

_CHECKPOINT_EVERY = 8
_LONGEST_REPLAYED = 5_000


@frozen
class Guidance:
    """What earlier games have shown, which guides the next ones."""

    missing: frozenset[int] | None = None
    """The indexes of the parts that have not been reached. `None` means all of them."""
    shown: frozenset[str] = frozenset()
    """The `possible` lines that have come true."""
    audited: frozenset[str] = frozenset()
    """The places of the `ask` lines at which a position has been audited."""
    strategic: bool = True
    """Whether the rulebook's strategies should play a large share of the games."""
    audits: bool = True
    horizon: int = 1000
    """The number of decisions within which a game should end if it can."""
    endless: int = 0
    """Once one game has failed to end, the number of decisions after which others are abandoned. Until then, 0."""
    runaway: bool = False
    """Whether a game has met an endless loop between two decisions."""


class PlayCount(NamedTuple):
    games: int = 0
    decisions: int = 0

    def plus(self, other: "PlayCount") -> "PlayCount":
        return PlayCount(self.games + other.games, self.decisions + other.decisions)


class _Checkpoint(NamedTuple):
    game: Game
    decisions: int


@define
class SearchResults:
    """What the games so far have found."""

    games: int = 0
    decisions: int = 0
    longest: int = 0
    """The most decisions in a game that ended."""
    by_strategies: PlayCount = field(factory=PlayCount)
    by_others: PlayCount = field(factory=PlayCount)
    """The games that were played in any style but a strategy."""
    found: dict[Fault, Reproduction] = field(factory=dict)
    """The shortest game for each fault, and for each `possible` line."""
    missing: frozenset[int] = frozenset()
    audited: set[str] = field(factory=set)
    endless: bool = False

    @property
    def met_endless_game(self) -> bool:
        """Whether a game failed to end or looped. Such games are slow until the guidance lowers the limits."""
        return self.endless or RUNAWAY in self.found


class GameChecker:
    """Plays games one after another, and adds what it finds to `results`."""

    def __init__(self, rules: Rules, numbers: tuple[int, ...], known: Guidance) -> None:
        self.rules, self.numbers, self.known = rules, numbers, known
        self.results = SearchResults()
        self.coverage = Coverage(rules, known.missing)
        self.possibles = [each for name, each in rules.compiled.possibles.items() if name not in known.shown]
        self._questions: set[Routine] = set()
        self._plan: Plan
        self._random: Random

    def play(self, plan: Plan, random: Random, number: int) -> Game | None:
        """Plays a game and gives it back, or gives `None` if it met a rule error."""
        self._plan, self._random = plan, random
        self.results.games += 1
        try:
            game = laid_out(self.rules, plan.setup, plan.seed)
        except RulebookError as error:
            self._note(of_error(RuleError(error.diagnostics[0])), None, 0)
            return None
        # `say` lines are evaluated only if a game has a watcher, so some games keep one after coverage is complete.
        game.state.watcher = self.coverage if self.coverage.missing or number % 16 == 0 else None
        game.state.checking = True
        if self.known.runaway:
            game.state.step_limit = LOW_STEP_LIMIT
        return game if self._play(game, number) else None

    def _play(self, game: Game, number: int) -> bool:
        """Says whether the game was free of rule errors. `made` leaves out rewound decisions, and `played` does not."""
        plan, random, results, state = self._plan, self._random, self.results, game.state
        style, unreached = plan.style, self.coverage.missing
        bot, cycles, retries = bot_for(game, style, unreached), CycleDetector(), style.retries
        oracle = BiasedOracle(style.luck, random, self.numbers, unreached) if style.luck != "fair" or retries else None
        duration = 0 if style.is_plain else style.duration
        limit = self.known.endless or limits.DECISIONS
        checkpoints: list[_Checkpoint] = []
        state.oracle, questions, breaches = oracle, self._questions, state.breaches
        place = 0
        made, played, fraction = 0, 0, random.random
        audit_at, read_at = _audit_gap(random, number, state.things_present), _reading_gap(random, number)
        try:
            while True:
                take_step(game, place, oracle.met if oracle else [])
                if state.breaches is not breaches:
                    for breach in state.breaches[len(breaches) :]:
                        self._note(of_breach(breach), game.past, made)
                    breaches = state.breaches
                if self.possibles:
                    self._look_for_possibles(game, made)
                frame = state.frame
                if frame is None:
                    if not (retries and checkpoints and state.ending and not state.ending.winners):
                        break
                    retries -= 1
                    made = _rewind(game, checkpoints, random)
                    state, breaches = game.state, game.state.breaches
                elif isinstance(frame, Decision) and frame.question not in questions:
                    self._audit_a_new_question(game, frame.question, made)
                elif played >= audit_at:
                    self._audit(game, made, thoroughly=random.random() < 0.15)
                    audit_at += _audit_gap(random, number, state.things_present) + played
                elif played >= read_at:
                    self._read(read_the_screen, game, made)
                    read_at = played + _reading_gap(random, number) + played // 16
                if made >= limit:
                    self._check_endless(game, made)
                    break
                if duration and made > 16 and (made > duration or cycles.repeats(state)):
                    bot, duration = random_bot, 0
                    if oracle:
                        oracle.luck = "fair"
                if retries and made % _CHECKPOINT_EVERY == 0:
                    checkpoints.append(_Checkpoint(game.clone(), made))
                place = int(fraction() * len(state.moves)) if bot is random_bot else bot(game, random)
                made += 1
                played += 1
            if game.over:
                results.longest = max(results.longest, made)
                if number < 4 or number % 256 == 0:
                    self._audit(game, made, thoroughly=number < 2)
        except RuleError as error:
            self._note(of_error(error), game.past, made)
            return False
        finally:
            results.decisions += played
            if style.policy == "strategy":
                results.by_strategies = results.by_strategies.plus(PlayCount(1, made))
            else:
                results.by_others = results.by_others.plus(PlayCount(1, made))
        return True

    def _look_for_possibles(self, game: Game, made: int) -> None:
        for possible in self.possibles:
            if attempt(game.state, possible.holds):
                self.possibles = [each for each in self.possibles if each is not possible]
                self._note(Fault("possible", possible.name), game.past, made)

    def _audit_a_new_question(self, game: Game, question: Routine, made: int) -> None:
        self._questions.add(question)
        if str(question.span) not in self.known.audited:
            self.results.audited.add(str(question.span))
            self._audit(game, made, thoroughly=False)

    def _audit(self, game: Game, made: int, thoroughly: bool) -> None:
        if not self.known.audits:
            return
        twin, replays = game.clone(), made <= _LONGEST_REPLAYED
        names = [ZONES, SECRETS] if replays or not self.rules.compiled.secret_values else [ZONES]
        names += [COPIES, SAVES] if thoroughly and replays else []
        self._read(read_everything, game, made)
        for fault in audit(twin, names, Random(made)):
            self._note(fault, game.past, made)

    def _read(self, reader: Callable[[Game], None], game: Game, made: int) -> None:
        if not self.known.audits:
            return
        twin = game.clone()
        try:
            reader(twin)
        except RuleError as error:
            self._note(of_error(error), game.past, made)
        for breach in twin.breaches[len(game.breaches) :]:
            self._note(of_breach(breach), game.past, made)

    def _check_endless(self, game: Game, made: int) -> None:
        if self.known.endless:
            return
        # A large option, such as a number of rounds, can make a game this long without any fault.
        is_large = any(type(value) is int and abs(value) > 1000 for value in self._plan.setup.options.values())
        if not is_large and stalls.is_stalled(game, self.known.horizon):
            self._note(stalls.stall(game), game.past, made)
        elif is_large or self._plan.style.is_plain:
            self._note(stalls.unfinished(game, made), game.past, made)
        else:
            return
        self.results.endless = True

    def _note(self, fault: Fault, past: Past | None, made: int) -> None:
        if self.known.runaway and fault == RUNAWAY:  # the low step limit may have stopped a loop that would have ended
            return
        known, (setup, _, seed) = self.results.found.get(fault), self._plan
        if known is None or made < known.case.decisions:
            case = case_of(setup, seed, past) if past else Case(setup, seed, [Turn()])
            self.results.found[fault] = Reproduction(fault, case)


def _audit_gap(random: Random, number: int, things: int) -> int:
    """The number of decisions until the next audit. It grows with the game's number and its size."""
    return int(random.expovariate(1 / min(200 + 20 * number, 20_000)) * (1 + things // 100))


def _reading_gap(random: Random, number: int) -> int:
    """The number of decisions until the screen is next evaluated, which costs far less than an audit."""
    return 0 if number < 4 else int(random.expovariate(1 / min(4 * number, 2000)))


def _rewind(game: Game, checkpoints: list[_Checkpoint], random: Random) -> int:
    """Rewinds to a recent checkpoint, or sometimes to a far earlier one, and gives its number of decisions."""
    del checkpoints[max(1, len(checkpoints) + 1 - int(random.paretovariate(0.8))) :]
    (earlier, made), ended = checkpoints.pop(), game.state
    game.state, game.past = earlier.state, earlier.past
    game.state.watcher, game.state.oracle = ended.watcher, ended.oracle
    return made
