"""Plays a sample of a batch's games again as a `Game`, for the checks that only Python can make.

Reading the screen is cheap, and is done often. The audits in `free_checks` cost far more, so they run the first time
that each `ask` line is reached, and after that at random intervals.
"""

from collections.abc import Callable, Mapping
from itertools import islice
from random import Random

from ...game.game import Game
from ...runtime.bulk.testing import costs
from ...runtime.bulk.testing.trials import GameRecord, seed_of
from ...runtime.errors import RuleError
from .faults import COPIES, LOW_STEP_LIMIT, RUNAWAY, SAVES, ZONES, Fault, of_breach, of_error
from .free_checks import audit, read_everything, read_the_screen
from .leaks import Tell, check_secrets, shortest_tells
from .playing import Runner
from .trails import decisions_in, step_ends

READ_THROUGHOUT = 4
"""So many of a search's first games have the screen read at every decision."""
_READING_GAP = 4
_AUDIT_GAP = 40
_THOROUGH_SHARE = 0.2
_LONGEST_REPLAYED = 5_000
_MANY_THINGS = 200
_QUICKLY_CHECKED, _QUICK_CHECKS = 16, 1_000
"""Those first games, unless they have many things, are also checked for leaks at this many of their first decisions,
until that has replayed this many."""
_ALWAYS_DEALT, _PLAIN_REPLAYS = 60, 4


class Examiner:
    """Adds the faults that it finds to the runner's.

    `pace` is the work of one decision on the native back end. `runaway` says that an endless loop has been found, so
    that it is not waited for again. `tell_steps` has the length of the shortest tell so far at each place.
    """

    def __init__(self, runner: Runner, pace: int, runaway: bool, tell_steps: Mapping[str, int]) -> None:
        self.runner, self._pace, self._size, self._runaway = runner, pace, runner.start.size(), runaway
        self._work, self._followed = 0, runner.follower.decisions
        self._dealt = 0
        """How many decisions the checks for leaks have played."""
        self.tells: list[Tell] = []
        self._tell_steps = dict(tell_steps)

    @property
    def work(self) -> int:
        followed = self.runner.follower.decisions - self._followed
        return self._work + followed * self._pace * costs.REPLAYING

    def examine_question(self, number: int, trail: list[int]) -> None:
        """Audits the position at the end of a trail."""
        game = self.runner.follower.game_at(seed_of(self.runner.seed, number), trail)
        self._keep(self._audit(game, decisions_in(trail), thoroughly=False), number, trail)
        if decisions_in(trail) <= _LONGEST_REPLAYED:
            self._keep(self._leaks(game, decisions_in(trail)), number, trail)

    def examine_game(self, record: GameRecord) -> None:
        number, trail = record.number, record.trail
        seed = seed_of(self.runner.seed, number)
        random, ends = Random(seed), step_ends(trail)
        audit_gap = _AUDIT_GAP * (1 + self.runner.start.things_present // _MANY_THINGS)
        audit_at, read_at = random.expovariate(1 / audit_gap), 0.0
        self.runner.follower.forget()
        quick_checks_end = self._dealt + _QUICK_CHECKS
        checks_quickly = number < READ_THROUGHOUT and self.runner.start.things_present < _MANY_THINGS
        # A step that met a rule error has been reported, and may be an endless loop, so it is not played again.
        for made, game in enumerate(islice(self.runner.follower.positions(seed, trail), len(ends) - record.erred)):
            if made >= audit_at or (game.over and number < READ_THROUGHOUT):
                thoroughly = random.random() < _THOROUGH_SHARE or (game.over and number < 2)
                faults = self._audit(game, made, thoroughly) + self._sampled_leaks(game, made)
                audit_at = made + random.expovariate(1 / audit_gap) + made // 2
            elif game.over:
                faults = self._read(read_everything, game)
            elif made >= read_at:
                faults = self._read(read_the_screen, game)
                gap = 0 if number < READ_THROUGHOUT else random.expovariate(1 / _READING_GAP)
                read_at = made + gap + made // 16
                if checks_quickly and made < _QUICKLY_CHECKED and self._dealt < quick_checks_end:
                    faults += self._leaks(game, made, quickly=True)
            else:
                continue
            if faults:
                self._keep(faults, number, trail[: ends[made]])

    def _keep(self, faults: list[Fault], number: int, trail: list[int]) -> None:
        for fault in faults:
            if fault != RUNAWAY or not self._runaway:
                self.runner.keep(fault, number, trail)
        self._runaway |= RUNAWAY in faults

    def _copy(self, game: Game) -> Game:
        twin = game.clone()
        if self._runaway:
            twin.state.step_limit = LOW_STEP_LIMIT
        return twin

    def _audit(self, game: Game, made: int, thoroughly: bool) -> list[Fault]:
        names = [ZONES, COPIES, SAVES] if thoroughly and made <= _LONGEST_REPLAYED else [ZONES]
        self._work += costs.AUDIT + costs.AUDIT_WORD * self._size
        if SAVES in names:
            self._work += made * (costs.SAVED_DECISION + 2 * self._pace * costs.REPLAYING)
        return [*self._read(read_everything, game), *audit(self._copy(game), names, Random(made))]

    def _sampled_leaks(self, game: Game, made: int) -> list[Fault]:
        """A fresh deal replays the game, so late in a long one only some audits have it.

        Only a deal's trial and error counts as work. Then an ordinary game loses no games or other checks to its deals,
        and one whose deals are hard is sampled less often.
        """
        if made > _LONGEST_REPLAYED or Random(game.start.seed - made).random() * made > _ALWAYS_DEALT:
            return []
        plain = self._dealt + _PLAIN_REPLAYS * made
        faults = self._leaks(game, made)
        self._work += max(0, self._dealt - plain) * (costs.OBSERVED_DECISION + self._pace * costs.REPLAYING)
        return faults

    def _leaks(self, game: Game, made: int, quickly: bool = False) -> list[Fault]:
        try:
            found = check_secrets(
                self._copy(game), Random(game.start.seed + made), not quickly, quickly, self._tell_steps
            )
        except RuleError as error:
            return [of_error(error)]
        self._dealt += found.decisions
        self.tells += found.tells
        self._tell_steps = shortest_tells(self._tell_steps, found.tells)
        return [found.leak] if found.leak else []

    def _read(self, reader: Callable[[Game], None], game: Game) -> list[Fault]:
        self._work += costs.READING + costs.READING_WORD * self._size
        twin, faults = self._copy(game), []
        twin.state.checking = True  # so that code which depends on the order of a shuffled zone is noticed
        try:
            reader(twin)
        except RuleError as error:
            faults.append(of_error(error))
        return faults + [of_breach(breach) for breach in twin.breaches]
