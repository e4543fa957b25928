"""Shrinks a failing case: fewer choices, fewer players, fewer changed options and simpler luck.

Three passes repeat until none makes the case smaller:

1. Try fewer players and default options.
2. Play short new games, from the start or from a point in the best case. Removing a choice changes whose turn it is and
   what they hold, so removal alone soon gets stuck.
3. Remove runs of turns, from long runs to single ones, as in delta debugging.

Last, each choice and chance outcome is replaced by the first on offer wherever the fault remains.

The budget is counted in decisions, and is smaller where they cost more, so a seed always gives the same result. A limit
on processor time is the backstop for rules that are far slower than the count says.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple

from ....grammar.diagnostics import RulebookError
from ...game.game import Game
from ...runtime.bulk.testing import costs
from ...runtime.bulk.testing.styles import Style
from ...runtime.bulk.testing.trials import Trials
from ...runtime.model import State
from ...runtime.ordering import SHUFFLES
from .case import Case, RecordedOutcome, Turn, take_turn
from .faults import RULE_ERROR
from .plans import GameSetup, PlanSpace
from .playing import Runner
from .reproduce import Reproducer, Reproduction
from .trails import trail_of

SECONDS = 10.0
_BACKSTOP = 3
_WORK = 150_000
_FRESH_WORK = 8_000
_FRESH_BATCHES = 100
_FRESH_GAMES = 12
_CHECKPOINTS = 100
_STYLES = (
    *(Style(policy) for policy in ("random", "random", "random", "random", "by action", "tastes", "tastes")),
    *(Style(policy, luck=luck) for policy, luck in (("first", "low"), ("last", "high"), ("random", "loaded"))),
)


class _OutOfBudget(Exception):
    """The work or the time is used up."""


def shrink(
    reproducer: Reproducer, space: PlanSpace, shown: Reproduction, seconds: float = SECONDS, pace: int = 0
) -> Reproduction:
    """Takes up to about this many seconds. `pace` is the work of a decision, if a search has measured it."""
    work = min(_WORK, seconds * costs.SECOND / (pace * costs.SHRINKING)) if pace else _WORK
    shrinker = _Shrinker(reproducer, space, shown, work, time.thread_time() + seconds * (_BACKSTOP if pace else 1))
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
    def __init__(
        self, reproducer: Reproducer, space: PlanSpace, shown: Reproduction, work: float, deadline: float
    ) -> None:
        self.reproducer, self.space, self.best, self.deadline = reproducer, space, shown, deadline
        self.size, self.work, self.last_work = _size(shown.case), work, reproducer.work + work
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
            self.last_work = self.reproducer.work + self.work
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
        last_work, random = self.reproducer.work + _FRESH_WORK, self.random
        for _ in range(_FRESH_BATCHES):
            if self.reproducer.work > last_work or self.size.outline == (0, self.space.players[0], 0):
                return
            self._check_budget()
            setup, kept = self.best.case.setup, random.randrange(len(self.turns)) * random.choice((0, 0, 1))
            if not kept:
                setup = random.choice([self.space.plainest, random.choice([setup, *self._setups()])])
            plainer = (setup.players, len(setup.options)) < (self.size.players, self.size.options)
            limit = self.size.decisions - (not plainer)
            if limit >= kept:
                with suppress(RulebookError):  # the components cannot be laid out
                    self._play_batch(setup, kept, limit)

    def _play_batch(self, setup: GameSetup, kept: int, limit: int) -> None:
        """Plays games of up to `limit` decisions, which start with the first `kept` turns of the best case."""
        reproducer, fault, seed = self.reproducer, self.reproducer.fault, self.random.getrandbits(48)
        runner = Runner(reproducer.rules, setup, reproducer.machine)
        styles = self.random.sample(_STYLES, len(_STYLES))

        def job(start: State) -> Trials:
            return Trials(
                start,
                styles,
                seed,
                max(1, min(_FRESH_GAMES, _FRESH_WORK // 16 // (1 + limit - kept))),
                prefix=trail_of(self.turns[:kept]) if kept else None,
                limit=limit,
                step_limit=reproducer.step_limit,
                checking=fault.sort != "possible",
                stops_at_possible=True,
                sought=[start.compiled.possibles[fault.name]] if fault.sort == "possible" else [],
            )

        played = runner.play(job, lambda: fault in runner.found)
        reproducer.work += kept + played.totals.decisions
        for _, number, trail in played.sightings:
            runner.keep(fault, number, trail)
        if fault not in runner.found and fault.name in (RULE_ERROR, SHUFFLES):  # it may show only on the screen
            runner.keep(fault, played.totals.games - 1, played.last_trail)
        if fault in runner.found:
            self._keep(reproducer.reproduce(runner.found[fault]), 0)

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
