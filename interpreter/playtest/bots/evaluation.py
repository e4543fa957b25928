"""The value function of the search bot: what a position is worth to each seat, in any game.

A win is worth 1 and a loss 0. The players' scores, or a metric that the user names, add or take away up to `GRADE`,
which is all that distinguishes playouts that are cut short. A few random games calibrate this. They show whether the
seats are rivals, whether a higher score is better, and how widely scores vary.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from math import fsum, tanh
from random import Random
from statistics import fmean, pstdev

from ...game.rules import Rules
from ...runtime.errors import RuleError
from ...runtime.loop import advance, attempt, begin
from ...runtime.model import Metric, State

WIN, DRAW, LOSS = 1.0, 0.4, 0.0
STILL_IN = 0.7
"""The worth of an unfinished co-operative game. It is above `DRAW`, since there an ending with no winner is a loss."""
GRADE = 0.5
"""The most that a score adds or takes away."""
SAMPLE_GAMES, SAMPLE_DECISIONS = 24, 5000

Worth = Callable[[State], list[float]]


class ValueFunction:
    def __init__(self, rules: Rules, metric: Metric | None = None) -> None:
        self.rules, self.metric = rules, metric
        self.graded = metric is not None or rules.compiled.score is not None
        self._by_players: dict[int, Worth] = {}

    def for_players(self, players: int) -> Worth:
        """The worth of a state to each seat, calibrated for this number of players."""
        if players not in self._by_players:
            ends = self._sample(players)
            sizes = [len(end.ending.winners) for end in ends if end.ending]
            rivals = players > 1 and (not sizes or any(0 < size < players for size in sizes))
            self._by_players[players] = self._grading(ends, rivals) if self.graded else partial(_results, rivals=rivals)
        return self._by_players[players]

    def _grading(self, ends: Sequence[State], rivals: bool) -> Worth:
        marks, results = list[float](), list[float]()
        for end in ends:
            with suppress(RuleError):
                marks += attempt(end, self._marks, rivals)
                results += _results(end, rivals)
        middle, scale = fmean(marks or [0]), 3 * pstdev(marks or [0]) or 1.0
        if fsum((mark - middle) * (result - results[0]) for mark, result in zip(marks, results, strict=True)) < 0:
            scale = -scale  # a lower score wins more often, as with penalty points

        def worth(state: State) -> list[float]:
            grades = [GRADE * tanh((mark - middle) / scale) for mark in attempt(state, self._marks, rivals)]
            return [result + grade for result, grade in zip(_results(state, rivals), grades, strict=True)]

        return worth

    def _marks(self, state: State, rivals: bool) -> Sequence[float]:
        """Each seat's metric or score. Against rivals, a score counts by its lead over their mean."""
        if self.metric is not None:
            value = self.metric.read(state)
            return [int(value) if isinstance(value, int) else 0] * len(state.players)
        assert state.compiled.score is not None
        scores = [state.compiled.score(state, player) for player in state.players]
        total = sum(scores)
        return [score - (total - score) / (len(scores) - 1) for score in scores] if rivals else scores

    def _sample(self, players: int) -> list[State]:
        """The last states of some random games. Their seeds are fixed, so they reveal nothing of the real game."""
        ends, random, decisions = [], Random(0), 0
        for seed in range(SAMPLE_GAMES):
            state = self.rules.initial_state(players).clone()
            with suppress(RuleError):
                begin(state, seed)
                while state.frame is not None and (decisions := decisions + 1) <= SAMPLE_DECISIONS:
                    advance(state, random.choice(state.moves))
                ends.append(state)
            if decisions > SAMPLE_DECISIONS:
                break
        return ends


def _results(state: State, rivals: bool) -> list[float]:
    if state.ending is None:
        return [DRAW if rivals else STILL_IN] * len(state.players)
    winners = state.ending.winners
    if not winners:
        return [DRAW] * len(state.players)
    won = DRAW + (WIN - DRAW) / len(winners) if rivals else WIN
    return [won if player in winners else LOSS for player in state.players]
