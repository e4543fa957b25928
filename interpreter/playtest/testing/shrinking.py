"""Shrinks a failing case: fewer choices, fewer players, fewer changed options and simpler luck.

Three passes repeat until none makes the case smaller:

1. Try fewer players and default options.
2. Play short new games, from the start or from a point in the best case. Removing a choice changes whose turn it is and
   what they hold, so removal alone soon gets stuck.
3. Remove runs of turns, from long runs to single ones, as in delta debugging.

Last, each choice and chance outcome is replaced by the first on offer wherever the fault remains.

The budget is counted in decisions, so a seed always gives the same result. A limit on processor time is the backstop
for rules that are too slow to use that budget.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from random import Random
from typing import NamedTuple

from ....grammar.diagnostics import RulebookError
from ...game.game import Game
from ...runtime.errors import RuleError
from ..bots.players import Bot
from .case import Case, RecordedOutcome, Turn, take_turn
from .plans import GameSetup, PlanSpace, Style, picker
from .reproduce import Reproducer, Reproduction
from .styles import bot_for

SECONDS = 10.0
_WORK = 150_000
_FRESH_WORK = 8_000
_FRESH_GAMES = 1_200
_CHECKPOINTS = 100
_POLICIES = ("random", "random", "random", "by action", "tastes", "tastes")


class _OutOfBudget(Exception):
    """The work or the time is used up."""


def shrink(reproducer: Reproducer, space: PlanSpace, shown: Reproduction, seconds: float = SECONDS) -> Reproduction:
    shrinker = _Shrinker(reproducer, space, shown, time.thread_time() + seconds)
    with suppress(_OutOfBudget):
        shrinker.run()
    return shrinker.best


class _Size(NamedTuple):
    """Cases are compared by these fields, in order."""

    decisions: int
    players: int
    options: int
    outcomes: int
    outcome_indexes: int
    choice_indexes: int

    @property
    def outline(self) -> tuple[int, int, int]:
        """The fields that the repeated passes try to reduce."""
        return self.decisions, self.players, self.options


def _size(case: Case) -> _Size:
    luck = [outcome.place for turn in case.turns for outcome in turn.outcomes]
    choices = sum(turn.place for turn in case.turns)
    return _Size(case.decisions, case.setup.players, len(case.setup.options), len(luck), sum(luck), choices)


class _Shrinker:
    def __init__(self, reproducer: Reproducer, space: PlanSpace, shown: Reproduction, deadline: float) -> None:
        self.reproducer, self.space, self.best, self.deadline = reproducer, space, shown, deadline
        self.size, self.last_work = _size(shown.case), reproducer.work + _WORK
        self.random = Random(0)
        self.checkpoints: dict[int, Game] = {}
        """Copies of the best case's game, by the number of turns played."""

    @property
    def turns(self) -> Sequence[Turn]:
        return self.best.case.turns

    def run(self) -> None:
        if not self.reproducer.checks_every_step:
            self._cut_the_end()
        before = None
        while before != self.size.outline:
            before = self.size.outline
            self._plainer_setup()
            if self.reproducer.checks_every_step:
                self._play_afresh()
            self._cut()
        self._plainer_setup()
        self._plainer_turns()

    def _keep(self, shown: Reproduction | None, unchanged: int) -> bool:
        """Keeps a reproduction if it is smaller. Its first `unchanged` turns are those of the best case."""
        if shown is None or (size := _size(shown.case)) >= self.size:
            return False
        self.best, self.size = shown, size
        self.checkpoints = {count: game for count, game in self.checkpoints.items() if count <= unchanged}
        return True

    def _check_budget(self) -> None:
        if self.reproducer.work > self.last_work or time.thread_time() > self.deadline:
            raise _OutOfBudget

    def _after(self, count: int) -> Game:
        """The best case's game after `count` turns, which must be before the fault."""
        self._check_budget()
        done = max((done for done in self.checkpoints if done <= count), default=0)
        game = self.checkpoints[done].clone() if done else self.reproducer.begin(self.best.case)
        gap = 1 + len(self.turns) // _CHECKPOINTS
        for place in range(done, count):
            take_turn(game, self.turns[place], [])
            if (place + 1) % gap == 0:
                self.checkpoints[place + 1] = game.clone()
        self.reproducer.work += count - done + 1
        self.reproducer.configure(game)
        return game

    def _try(self, kept: int, rest: Iterable[Turn]) -> bool:
        """Tries the first `kept` turns of the best case followed by `rest`, and says whether that is better."""
        played = self.best.case._replace(turns=self.turns[:kept])
        try:
            return self._keep(self.reproducer.play_on(self._after(kept), played, rest), kept)
        except RulebookError:  # the fault is in set-up, so there are no turns to change
            return False

    def _cut_the_end(self) -> None:
        """Finds the earliest turn at which the fault shows, by doubling and then bisecting."""
        fine = 0
        while fine + 1 < len(self.turns):
            count = min(2 * fine + 1, (fine + len(self.turns)) // 2)
            self.last_work = self.reproducer.work + _WORK
            if not self._try(count, ()):
                fine = count

    def _cut(self) -> None:
        size = max(1, len(self.turns) // 2)
        while size:
            # Start at the end, where the fewest turns have to be replayed.
            start = len(self.turns) - 1 - size
            while start >= 1:
                self._try(start, self.turns[start + size :])
                start = min(start - (size if size > 4 else 1), len(self.turns) - 1 - size)
            size = size // 2 if size > 4 else size - 1

    def _setups(self) -> Iterator[GameSetup]:
        """The setups that have fewer players or fewer changed options than the best case."""
        players, options = self.best.case.setup
        yield from (GameSetup(fewer, options) for fewer in self.space.players if fewer < players)
        if len(options) > 1:
            yield GameSetup(players, {})
        yield from (GameSetup(players, {name: options[name] for name in options if name != gone}) for gone in options)

    def _plainer_setup(self) -> None:
        def fits(setup: GameSetup) -> bool:
            self._check_budget()
            return self._keep(self.reproducer.reproduce(self.best.case._replace(setup=setup)), 0)

        while any(map(fits, self._setups())):
            pass

    def _play_afresh(self) -> None:
        last_work, pick = self.reproducer.work + _FRESH_WORK, picker(self.random)
        for _ in range(_FRESH_GAMES):
            if self.reproducer.work > last_work or self.size.outline == (0, self.space.players[0], 0):
                return
            self._check_budget()
            case, kept = self.best.case, self.random.randrange(len(self.turns)) * pick((0, 0, 1))
            if not kept:
                setup = pick([self.space.plainest, pick([case.setup, *self._setups()])])
                case = Case(setup, self.random.getrandbits(48), [])
            try:
                game = self._after(kept) if kept else self.reproducer.begin(case)
            except (RulebookError, RuleError):
                continue
            bot = bot_for(game, Style(pick(_POLICIES)))
            plainer = (case.setup.players, len(case.setup.options)) < (self.size.players, self.size.options)
            turns = self._invented(game, bot, len(self.turns) - max(1, kept) - (not plainer))
            played = case._replace(turns=self.turns[:kept])
            self._keep(self.reproducer.play_on(game, played, turns if kept else chain([Turn()], turns)), kept)

    def _invented(self, game: Game, bot: Bot, count: int) -> Iterator[Turn]:
        for _ in range(count):
            if game.over:
                return
            yield Turn(bot(game, self.random))

    def _plainer_turns(self) -> None:
        """Replaces each chance outcome and each choice by the first on offer, wherever the fault remains."""
        place = 0
        while place < len(self.turns):
            count = len(self.turns[place].outcomes)
            if not (count > 1 and self._simplify_outcomes(place, range(count))):
                for number in range(count):
                    self._simplify_outcomes(place, range(number, number + 1))
            if place < len(self.turns) and self.turns[place].place:
                self._try(place, [Turn(0, None, self.turns[place].outcomes), *self.turns[place + 1 :]])
            place += 1

    def _simplify_outcomes(self, place: int, numbers: range) -> bool:
        """Tries the first outcome for these chance events of one turn."""
        if place >= len(self.turns):
            return False
        turn = self.turns[place]
        if not any(outcome.place for outcome in turn.outcomes[numbers.start : numbers.stop]):
            return False
        outcomes = tuple(RecordedOutcome() if number in numbers else each for number, each in enumerate(turn.outcomes))
        return self._try(place, [turn._replace(outcomes=outcomes), *self.turns[place + 1 :]])
