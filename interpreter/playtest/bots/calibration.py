"""Learns from a few random games how the search bot should value a position, and how long its thinking will take.

The games show whether the seats are rivals, whether a higher score is better, and how widely scores vary. Their seeds
are fixed, so they reveal nothing of the real game.
"""

from collections.abc import Sequence
from contextlib import suppress
from math import isqrt
from random import Random
from statistics import median
from time import perf_counter
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ...game.rules import Rules
from ...runtime.bulk.search.evaluation import POINT, Evaluation
from ...runtime.errors import RuleError
from ...runtime.loop import advance, begin
from ...runtime.model import Metric, State

SAMPLE_GAMES, SAMPLE_DECISIONS = 24, 5000


class Calibration(NamedTuple):
    evaluation: Evaluation
    length: float
    """The decisions in a typical game."""
    pace: float
    """The seconds that Python takes for a typical decision."""


_known: WeakKeyDictionary[Rules, dict[tuple[int, Metric | None], Calibration]] = WeakKeyDictionary()
"""Each hint has a bot of its own, and should not have to play the games again."""


def calibration(rules: Rules, players: int, metric: Metric | None) -> Calibration:
    known = _known.setdefault(rules, {})
    if (players, metric) not in known:
        known[players, metric] = _from_random_games(rules.initial_state(players), metric)
    return known[players, metric]


def _from_random_games(start: State, metric: Metric | None) -> Calibration:
    ends, lengths, paces, random = [], list[int](), [], Random(0)
    while len(lengths) < SAMPLE_GAMES and (left := SAMPLE_DECISIONS - sum(lengths)) > 0:
        state, decisions, began = start.clone(), 0, perf_counter()
        with suppress(RuleError):
            begin(state, len(lengths))
            while state.frame is not None and decisions < left:
                decisions += 1
                advance(state, random.choice(state.moves))
            ends.append(state)
        lengths.append(decisions)
        paces.append((perf_counter() - began) / (decisions + 1))
    return Calibration(_evaluation(start, ends, metric), median(lengths), median(paces))


def _evaluation(start: State, ends: Sequence[State], metric: Metric | None) -> Evaluation:
    """`ends` are the last states of the games that met no rule error."""
    players, sizes = len(start.players), [len(end.ending.winners) for end in ends if end.ending]
    plain = Evaluation(players > 1 and (not sizes or any(0 < size < players for size in sizes)), metric)
    if metric is None and start.compiled.score is None:
        return plain
    marks, results = list[int](), list[int]()
    for end in ends:
        with suppress(RuleError):
            marks += plain.marks(end)
            results += plain.results(end)
    count = len(marks) or 1
    middle = sum(marks) // count
    scale = 3 * isqrt(sum((mark - middle) ** 2 for mark in marks) // count) or POINT
    if count * sum(mark * result for mark, result in zip(marks, results, strict=True)) < sum(marks) * sum(results):
        scale = -scale  # a lower score wins more often, as with penalty points
    return Evaluation(plain.rivals, metric, middle, scale)
