"""Finds the smallest change that meets the targets.

Settings are taken from the smallest change to the largest, so nothing is assumed about how a figure moves with a
number. Each one goes through these stages, and is dropped at the first that it fails.

1. Its games are doubled until the intervals show that it misses a target or meets them all. If they are still unclear
   at the most games, it is on the edge, and its means decide.
2. The same is done again on seeds that nothing else has used, since the first to pass among many may have been lucky.
3. The tester hunts for a game that breaks it, and its variant is loaded.

If a tenth of the budget brings no answer, `guessing` looks for one anywhere, and then for smaller ones. What is left of
the budget goes back to taking the settings in order.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice, takewhile
from math import inf
from os import PathLike
from typing import Self

from attrs import define

from .....grammar.diagnostics import RulebookError
from ....game.errors import SetupError
from ...engines import EngineName
from ...parallel import check_workers, ctrl_c_deferred
from ...simulation.setup import Setup
from ..solving.suitability import is_plainly_a_team
from .guessing import Guesser
from .hunting import hunt
from .reports import ChecksReport, Problem
from .sampling import SETUPS_KEPT, Sample, Sampler, load_problem
from .space import Point, Space
from .targets import Bounds, Judgement, Scorer, Verdict, checked_targets, won_or_lost_together
from .variant import VariantFile

GAMES, BUDGET = 1000, 5_000_000
HALVINGS, DOUBLINGS = 3, 6
"""A setting is first looked at after an eighth of `games`, and is given at most 64 times `games`."""
SETTING_COST, HUNT_COST = 250, 20_000
"""What trying a setting and hunting in one take from the budget at least, in games."""
GENERATION, PARENTS, PATIENCE = 32, 6, 15
"""Guesses are made so many at a time, from so many settings, until so many generations have brought nothing better."""
NEAREST_SHOWN = 3


@define(eq=False)
class Candidate:
    point: Point
    steps: int
    sample: Sample
    judgement: Judgement
    """That of `sample`."""
    settled: bool = False
    problem: Problem | None = None


class Search:
    def __init__(
        self,
        setup: Setup,
        vary: Mapping[str, Iterable[object]],
        targets: Mapping[str, Bounds],
        *,
        out: str | PathLike[str] | None = None,
        games: int = GAMES,
        budget: int = BUDGET,
        test_games: int | None = None,
        engine: EngineName = "auto",
    ) -> None:
        tested = {} if test_games is None else {"number of test games": test_games}
        for what, count in {"number of games": games, "budget": budget, **tested}.items():
            if type(count) is not int or count < 1:
                raise SetupError(f"the {what} is a whole number from 1 up, so it cannot be {count!r}")
        self.setup, self.games, self.budget, self.test_games, self.engine = setup, games, budget, test_games, engine
        self.space = Space(setup.rules, vary, setup.players)
        is_team = is_plainly_a_team(setup.rules.engine.program, setup.players)
        self.scorer = Scorer(checked_targets(setup.rules, targets), setup.players, is_team)
        self.file = None if out is None else VariantFile(setup.rules, out)
        figures = [target.figure for target in self.scorer.targets if not target.is_wins]
        self.sampler = Sampler(setup, figures, engine, min(self.space.count + 2, 20) * games)
        self.candidates: dict[Point, Candidate] = {}
        self.answer: Candidate | None = None
        self.checks: ChecksReport | None = None
        self.stage = "Searching"
        self.interrupted = False
        self._looks = sorted({max(1, games * 2**step >> HALVINGS) for step in range(HALVINGS + DOUBLINGS + 1)})
        self.confirmations: dict[Candidate, Sample] = {}
        self._hunts = 0
        self._progress: Callable[[], None] = lambda: None

    @property
    def spent(self) -> int:
        return max(self.sampler.games, SETTING_COST * (len(self.candidates) - 1)) + HUNT_COST * self._hunts

    def run(self, jobs: int = 1, cluster: str | None = None, progress: Callable[[Self], None] | None = None) -> None:
        check_workers(jobs, cluster)
        self.sampler.jobs, self.sampler.cluster = jobs, cluster
        self._progress = lambda: progress(self) if progress else None
        try:
            self._measure_present()
            self._go_in_order(self.budget // 10)
            if self.first_unsettled() is not None:
                self._guess(self.budget * 2 // 3)
            most = max(0, self.budget - self.spent) // SETTING_COST
            if self.answer is None or next(islice(self._unsettled(), most, None), None) is None:
                self._go_in_order(self.budget)
            if self.answer is None:
                self._find_nearest()
        except KeyboardInterrupt:
            self.interrupted = True
        finally:
            self.sampler.rest()

    def _measure_present(self) -> None:
        present, scorer = self._candidate(self.space.present), self.scorer
        self._play([present], 4 * self.games)
        players = self.setup.players
        if scorer.co_operative or set(present.sample.winners) - {0, 2**players - 1}:
            return
        if any(target.is_wins for target in scorer.targets):  # no seat has won alone, so other settings must tell
            ends = [
                Sample(self.space.named(tuple(each.values[end] for each in self.space.dimensions))) for end in (0, -1)
            ]
            self.sampler.play(ends, self.games, self._progress)
            played = [sample for sample in (present.sample, *ends) if not sample.problem]
            scorer.co_operative = won_or_lost_together(played, players)
            present.judgement = scorer.judge(present.sample)

    def _candidate(self, point: Point) -> Candidate:
        if point not in self.candidates:
            sample = Sample(self.space.named(point))
            self.candidates[point] = Candidate(point, self.space.steps(point), sample, self.scorer.judge(sample))
        return self.candidates[point]

    def _play(self, candidates: Sequence[Candidate], games: int) -> None:
        try:
            self.sampler.play([each.sample for each in candidates], games, self._progress)
        finally:
            with ctrl_c_deferred():
                for each in candidates:
                    each.problem = each.problem or each.sample.problem
                    each.judgement = self.scorer.judge(each.sample)

    @property
    def bound(self) -> float:
        """Only a setting of fewer steps than this is of any use."""
        return self.answer.steps if self.answer else inf

    def _unsettled(self) -> Iterator[Point]:
        """The settings that could still be a better answer, the smallest change first."""
        smaller = takewhile(lambda point: self.space.steps(point) < self.bound, self.space.nearest_first())
        return (point for point in smaller if point not in self.candidates or not self.candidates[point].settled)

    def first_unsettled(self) -> Point | None:
        return next(self._unsettled(), None)

    def _go_in_order(self, limit: int) -> None:
        for points in _groups(self._unsettled(), self.space.steps):
            if self.spent >= limit or self.space.steps(points[0]) >= self.bound:
                return
            self._race(self._screened(points))

    def _race(self, running: list[Candidate]) -> None:
        """Gives more games to the smallest change, and among equal ones to the one that could be best centred."""
        while self.spent < self.budget:
            running = [each for each in running if not each.settled and each.steps < self.bound]
            if not running:
                return
            best = min(running, key=lambda each: (each.steps, each.judgement.least_miss, each.judgement.worst_miss))
            if best.problem or best.judgement.verdict is not Verdict.UNCLEAR or best.sample.games >= self._looks[-1]:
                self._settle(best)
            else:
                self._play([best], next(games for games in self._looks if games > best.sample.games))

    def _guess(self, limit: int) -> None:
        """Guessing finds a series of ever smaller changes that pass the search. Only the last need be checked."""
        guesser = Guesser(self.space, self.setup.seed)
        while self.spent < limit:
            passed = self._descend(guesser, limit)
            for each in reversed(passed):
                if each.steps < self.bound:
                    self._settle(each)
            if not passed or self.answer is passed[-1]:
                return

    def _descend(self, guesser: Guesser, limit: int) -> list[Candidate]:
        passed, bound, best, idle = list[Candidate](), self.bound, (inf, inf), 0
        while self.spent < limit and idle < PATIENCE:
            smaller = [each for each in self.nearest() if each.steps < bound]
            likely = [each for each in smaller if not each.settled and not each.judgement.gap]
            for each in likely[:2]:
                if self._passes(each.sample):
                    passed, bound = [*passed, each], each.steps
                    break
                self._settle(each)
            parents = [each for each in smaller if each.steps < bound][:PARENTS]
            state = bound, parents[0].judgement.gap if parents else inf
            best, idle = (state, 0) if state < best else (best, idle + 1)
            points = [each.point for each in (*parents, *passed[-1:], self.answer) if each]
            guesses = dict.fromkeys(guesser.guess(points, bound) for _ in range(8 * GENERATION))
            self._screened([point for point in guesses if point not in self.candidates][:GENERATION])
        return passed

    def _screened(self, points: Iterable[Point]) -> list[Candidate]:
        """Plays the first games of these settings together, and gives those that are still in the running."""
        running = [self._candidate(point) for point in points]
        for games in self._looks[: self._looks.index(self.games) + 1]:
            self._play(running, games)
            for each in running:
                each.settled = bool(each.problem) or each.judgement.verdict is Verdict.MISSES
            running = [each for each in running if not each.settled]
        return running

    def _settle(self, candidate: Candidate) -> None:
        """Makes a setting the answer, or rules it out."""
        try:
            checks = self._checks_passed(candidate) if self._passes(candidate.sample) else None
            with ctrl_c_deferred():
                candidate.settled = True
                if checks:
                    self.answer, self.checks = candidate, checks
        finally:
            self.stage = "Searching"
            candidate.problem = candidate.problem or candidate.sample.problem
            candidate.judgement = self.scorer.judge(candidate.sample)

    def _passes(self, sample: Sample) -> bool:
        for games in self._looks[self._looks.index(self.games) :]:
            self.sampler.play([sample], games, self._progress)
            judgement = self.scorer.judge(sample)
            if sample.problem or judgement.verdict is not Verdict.UNCLEAR:
                break
        return not sample.problem and not judgement.gap

    def _checks_passed(self, candidate: Candidate) -> ChecksReport | None:
        """Confirms a setting on fresh seeds, and hunts for a game that breaks it."""
        self.stage = "Confirming"
        settings, sampler = candidate.sample.settings, self.sampler
        fresh = self.confirmations[candidate] = Sample(settings, self._looks[-1] * (len(self.confirmations) + 1))
        if not self._passes(fresh):
            candidate.problem = fresh.problem
            return None
        self.stage = "Checking the invariants"
        self._hunts += 1
        sampler.rest()  # the tester's workers can be forked only while there are no others
        rules = self.setup.rules.with_options(settings)
        try:
            for players in rules.players:
                rules.check_players(players)
            if self.file:
                self.file.check(settings)
        except RulebookError as error:
            candidate.problem = load_problem(error)
            return None
        found = hunt(
            rules, self.setup.seed, self.test_games, sampler.jobs, sampler.cluster, self.engine, self._progress
        )
        sampler.seconds += found.seconds
        sampler.native |= found.native
        candidate.problem = found.problem
        return None if found.problem else found.report

    def nearest(self) -> list[Candidate]:
        """The playable settings that are smaller than the answer, from the nearest to the targets to the farthest."""
        played = (each for each in self.tried() if not each.problem and each.steps < self.bound)
        return sorted(played, key=lambda each: (self._gap(each), each.steps))

    def _gap(self, candidate: Candidate) -> float:
        return (
            self.scorer.judge(self.confirmations[candidate]).gap if self.failed(candidate) else candidate.judgement.gap
        )

    def failed(self, candidate: Candidate) -> bool:
        """Whether it passed the search, and then did not become the answer."""
        return candidate.settled and candidate in self.confirmations and candidate is not self.answer

    def tried(self) -> list[Candidate]:
        played = (each for each in self.candidates.values() if each.sample.games or each.problem)
        return [each for each in played if each.point != self.space.present or each.point in self.space]

    def _find_nearest(self) -> None:
        """A clear miss had few games, so those that could be the nearest get more, in fewer and fewer numbers."""
        self.stage = "Finding the nearest"
        for games in self._looks[1:-2]:
            if not (nearest := self.nearest()):
                return
            _, most = nearest[0].judgement.gap_interval
            rivals = [each for each in nearest if each.judgement.gap_interval[0] < most]
            if len(rivals) < 2:
                break
            self._play(rivals[: max(NEAREST_SHOWN, 16 * self.games // games)], games)
        for _ in range(2 * NEAREST_SHOWN):  # a setting with few games may be among the nearest by luck
            self._play(self.nearest()[:NEAREST_SHOWN], self.games)
        for each in self.nearest()[:NEAREST_SHOWN]:  # more games can overturn an unlucky start
            if not each.judgement.gap and each not in self.confirmations and each.steps < self.bound:
                self._settle(each)


def _groups(points: Iterable[Point], steps: Callable[[Point], int]) -> Iterator[list[Point]]:
    """Groups of growing size, which keep the workers busy. Settings of equal steps stay together if they fit."""
    group, done = list[Point](), 0
    for point in points:
        if len(group) == SETUPS_KEPT or (len(group) > done // 4 and steps(point) > steps(group[-1])):
            yield group
            group, done = [], done + len(group)
        group.append(point)
    if group:
        yield group
