"""Plays one planned game under every check."""

from collections.abc import Callable
from random import Random
from typing import Any

from attrs import define, field, frozen

from ....grammar.diagnostics import RulebookError
from ...game.game import Game
from ...game.history import Fated, Past
from ...game.rules import Rules
from ...runtime import limits
from ...runtime.asking import Decision
from ...runtime.errors import RuleError
from ...runtime.loop import advance, attempt, begin
from ...runtime.model import Routine
from ..bots.players import random_bot
from . import stalls
from .case import Case, Turn, case_of, laid_out
from .coverage import Coverage
from .faults import COPIES, HASTY_STEPS, RUNAWAY, SAVES, SECRETS, ZONES, Fault, of_breach, of_error
from .free_checks import audit, read_everything, read_the_screen
from .plans import Plan, Style
from .styles import BiasedOracle, CycleDetector, bot_for

_CHECKPOINT_EVERY = 8
_LONGEST_REPLAYED = 5_000


@frozen
class Guidance:
    """What earlier games have shown, which steers the next."""

    missing: frozenset[int] | None = None
    """The parts not yet reached."""
    shown: frozenset[str] = frozenset()
    """The `possible` lines that have come true."""
    audited: frozenset[str] = frozenset()
    """The places of the `ask` lines at which the free checks have looked."""
    strategic: bool = True
    audits: bool = True
    patience: int = 1000
    """The decisions in which a game that can end should."""
    endless: int = 0
    """Once a game has failed to end, the decisions after which others are simply given up."""
    runaway: bool = False
    """A game has met a loop that never asks."""


@define
class SearchResults:
    """What some games have shown."""

    games: int = 0
    decisions: int = 0
    longest: int = 0
    """Of those that ended."""
    lengths: dict[bool, list[int]] = field(factory=lambda: {False: [0, 0], True: [0, 0]})
    """The games and decisions played by strategies, and by the rest."""
    found: dict[Fault, tuple[Fault, Case]] = field(factory=dict)
    """The shortest game for each fault, and for each `possible` line."""
    missing: frozenset[int] = frozenset()
    audited: set[str] = field(factory=set)
    endless: bool = False

    @property
    def has_slow_news(self) -> bool:
        """Whether a game took very long, as others like it will until they are played knowing that."""
        return self.endless or RUNAWAY in self.found


class GameChecker:
    """Plays games one after another, adding to its results."""

    def __init__(self, rules: Rules, numbers: tuple[int, ...], known: Guidance) -> None:
        self.rules, self.numbers, self.known = rules, numbers, known
        self.results = SearchResults()
        self.coverage = Coverage(rules, known.missing)
        self.possibles = [each for name, each in rules.compiled.possibles.items() if name not in known.shown]
        self._questions: set[Routine] = set()
        self._plan: Plan
        self._random: Random

    def play(self, plan: Plan, random: Random, number: int) -> Game | None:
        """Gives the game, unless a rule error spoilt it."""
        self._plan, self._random = plan, random
        self.results.games += 1
        try:
            game = laid_out(self.rules, plan.setup, plan.seed)
        except RulebookError as error:
            self._note(of_error(RuleError(error.diagnostics[0])), None, 0)
            return None
        # Only a watched game words its `say` lines, so some are watched even when nothing is left to reach.
        game.state.watcher = self.coverage if self.coverage.missing or number % 16 == 0 else None
        game.state.checking = True
        if self.known.runaway:
            game.state.step_limit = HASTY_STEPS
        return game if self._play(game, number) else None

    def _play(self, game: Game, number: int) -> bool:
        plan, random, results, state = self._plan, self._random, self.results, game.state
        style, unreached = plan.style, self.coverage.missing
        bot, cycles, retries = bot_for(game, style, unreached), CycleDetector(), style.retries
        dice = BiasedOracle(style.luck, random, self.numbers, unreached) if style.luck != "fair" or retries else None
        patience = 0 if style[:3] == Style()[:3] else style.patience
        limit = self.known.endless or limits.DECISIONS
        checkpoints: list[tuple[Game, int]] = []
        state.oracle, questions, breaches = dice, self._questions, state.breaches
        step: Any = game.start
        made, played, fraction = 0, 0, random.random
        audit_at, read_at = _audit_gap(random, number, state.things_present), _reading_gap(random, number)
        try:
            while True:
                try:
                    if game.past is None:
                        begin(state, plan.seed)
                    else:
                        advance(state, state.moves[step])
                finally:
                    if dice and dice.met:
                        step, dice.met = Fated(step, tuple(dice.met)), []
                    game.past = Past(game.past, step)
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
                    made = _take_back(game, checkpoints, random)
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
                    self._judge_endless(game, made)
                    break
                if patience and made > 16 and (made > patience or cycles.repeats(state)):
                    bot, patience = random_bot, 0
                    if dice:
                        dice.luck = "fair"
                if retries and made % _CHECKPOINT_EVERY == 0:
                    checkpoints.append((game.clone(), made))
                step = int(fraction() * len(state.moves)) if bot is random_bot else bot(game, random)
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
            counts = results.lengths[style.policy == "strategy"]
            counts[:] = counts[0] + 1, counts[1] + made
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

    def _judge_endless(self, game: Game, made: int) -> None:
        if self.known.endless:
            return
        # A large option, such as a number of rounds, may well ask for a game this long.
        is_large = any(type(value) is int and abs(value) > 1000 for value in self._plan.setup.options.values())
        if not is_large and stalls.is_stalled(game, self.known.patience):
            self._note(stalls.stall(game), game.past, made)
        elif is_large or self._plan.style[:3] == Style()[:3]:
            self._note(stalls.unfinished(game, made), game.past, made)
        else:
            return
        self.results.endless = True

    def _note(self, fault: Fault, past: Past | None, made: int) -> None:
        if self.known.runaway and fault == RUNAWAY:  # it was given up early, and might have ended
            return
        known, (setup, _, seed) = self.results.found.get(fault), self._plan
        if known is None or made < known[1].decisions:
            self.results.found[fault] = fault, case_of(setup, seed, past) if past else Case(setup, seed, [Turn()])


def _audit_gap(random: Random, number: int, things: int) -> int:
    """The decisions until the next look at a position. A search looks often at first, and then as its cost allows."""
    return int(random.expovariate(1 / min(200 + 20 * number, 20_000)) * (1 + things // 100))


def _reading_gap(random: Random, number: int) -> int:
    """The same for the screen, which costs far less to read than a position does to audit."""
    return 0 if number < 4 else int(random.expovariate(1 / min(4 * number, 2000)))


def _take_back(game: Game, checkpoints: list[tuple[Game, int]], random: Random) -> int:
    """Goes back a way, now and then a long way, and gives the decisions made by then."""
    del checkpoints[max(1, len(checkpoints) + 1 - int(random.paretovariate(0.8))) :]
    (earlier, made), ended = checkpoints.pop(), game.state
    game.state, game.past = earlier.state, earlier.past
    game.state.watcher, game.state.oracle = ended.watcher, ended.oracle
    return made
