import statistics
from math import comb

import pytest

from rulebones.interpreter.playtest.simulation.statistics import (
    chance_of_imbalance,
    deviation,
    mean_interval,
    rate_interval,
    student_point,
)
from rulebones.interpreter.playtest.simulation.tally import MOST_BARS, MOST_LABELS, OTHER, Distribution

Z = 1.959964


@pytest.mark.parametrize(("wins", "games"), [(1, 10), (50, 100), (970, 1000)])
def test_each_end_of_a_rate_s_interval_is_just_far_enough_from_the_rate(wins, games):
    low, high = rate_interval(wins / games, games)
    for end, sign in (low, 1), (high, -1):
        assert (wins / games - end) / (end * (1 - end) / games) ** 0.5 == pytest.approx(sign * Z)


def test_no_wins_and_all_wins_still_leave_doubt():
    assert rate_interval(0, 20) == pytest.approx((0, Z**2 / (20 + Z**2)))
    assert rate_interval(1, 20) == pytest.approx((20 / (20 + Z**2), 1))


@pytest.mark.parametrize("rate", [0.02, 0.3, 0.5])
def test_a_rate_s_interval_holds_the_truth_95_times_in_100(rate):
    held = [wins for wins in range(1001) if (ends := rate_interval(wins / 1000, 1000))[0] <= rate <= ends[1]]
    assert sum(comb(1000, n) * rate**n * (1 - rate) ** (1000 - n) for n in held) == pytest.approx(0.95, abs=0.01)


@pytest.mark.parametrize(
    ("level", "freedom", "printed"),
    [(0.05, 1, 12.706), (0.05, 2, 4.303), (0.05, 3, 3.182), (0.05, 10, 2.228), (0.01, 30, 2.750), (0.001, 10, 4.587)],
)
def test_student_s_t_as_in_the_tables(level, freedom, printed):
    assert student_point(level, freedom) == pytest.approx(printed, rel=2e-3)


def test_a_mean_s_interval_loses_nothing_to_large_numbers():
    values = [10**15 + n for n in (2, 4, 4, 4, 5, 5, 7, 9)]
    sums = len(values), sum(values), sum(n * n for n in values)
    assert deviation(*sums) == pytest.approx(statistics.stdev(values))
    assert mean_interval(3, 6, 14) == pytest.approx((2 - 4.303 / 3**0.5, 2 + 4.303 / 3**0.5), abs=1e-3)
    assert mean_interval(1, 5, 25) is None


@pytest.mark.parametrize("level", [0.05, 0.01, 0.001])
def test_fair_coins_seem_unbalanced_no_more_often_than_the_level(level):
    for tosses in range(1, 200):
        alarms = [heads for heads in range(tosses + 1) if chance_of_imbalance(2 * heads - tosses, tosses, 1) < level]
        assert sum(comb(tosses, heads) for heads in alarms) / 2**tosses <= level


def merged(values, size):
    whole = Distribution()
    for first in range(0, len(values), size):
        part = Distribution()
        for value in values[first : first + size]:
            part.add(value, 1)
        whole.merge(part)
    return whole


def test_sums_stay_small_and_do_not_depend_on_the_batches():
    numbers, texts = [n * n * (-1) ** n for n in range(3000)], [f"text {n}" for n in range(500)]
    assert merged(numbers, 7) == merged(numbers, 3000) and merged(texts, 7) == merged(texts, 500)
    bars = merged(numbers, 7).bars
    assert len(bars) <= MOST_BARS and bars.total() == 3000
    assert merged(texts, 7).labels == dict.fromkeys(texts[:MOST_LABELS], 1) | {OTHER: 500 - MOST_LABELS}
