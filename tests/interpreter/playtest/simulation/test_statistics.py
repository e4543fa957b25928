import statistics
from math import comb, exp, log
from random import Random

import pytest

from rulebones.interpreter.playtest.simulation.distributions import skewed_point, skewed_tail, student_point
from rulebones.interpreter.playtest.simulation.moments import Moments
from rulebones.interpreter.playtest.simulation.rare_values import reach_of
from rulebones.interpreter.playtest.simulation.statistics import chance_of_imbalance, mean_interval, rate_interval
from rulebones.interpreter.playtest.simulation.tally import MOST_BARS, MOST_LABELS, OTHER, Distribution


def binomial(hits, games, rate):
    return sum(comb(games, n) * rate**n * (1 - rate) ** (games - n) for n in hits)


def moments(values):
    return sum(map(Moments.of, values), Moments())


@pytest.mark.parametrize(("wins", "games"), [(1, 10), (7, 30), (50, 100), (970, 1000)])
def test_a_rate_s_interval_is_clopper_and_pearson_s(wins, games):
    low, high = rate_interval(wins / games, games)
    assert binomial(range(wins, games + 1), games, low) == pytest.approx(0.025, abs=0.002)
    assert binomial(range(wins + 1), games, high) == pytest.approx(0.025, abs=0.002)


def test_no_wins_and_all_wins_still_leave_doubt():
    assert rate_interval(0, 20) == pytest.approx((0, 1 - 0.025 ** (1 / 20)), abs=1e-5)
    assert rate_interval(1, 20) == pytest.approx((0.025 ** (1 / 20), 1), abs=1e-5)


@pytest.mark.parametrize("games", [1, 3, 10, 31, 100])
def test_a_rate_s_interval_holds_the_truth_95_times_in_100_however_rare_it_is(games):
    intervals = [rate_interval(wins / games, games) for wins in range(games + 1)]
    for rate in [0.5 * 0.95**n for n in range(150)]:
        held = [wins for wins, (low, high) in enumerate(intervals) if low <= rate <= high]
        assert binomial(held, games, rate) >= 0.95


@pytest.mark.parametrize("skew", [-2, -0.06, -0.02, 0, 0.02, 0.06, 2])
def test_far_tails_are_all_or_nothing(skew):
    assert (skewed_tail(-1e6, skew), skewed_tail(1e6, skew)) == pytest.approx((1, 0), abs=1e-20, rel=1e-12)


def test_a_skew_of_two_is_the_exponential_distribution():
    assert skewed_point(0.01, 2) == pytest.approx(-log(0.01) - 1, abs=1e-4)
    assert skewed_point(0.01, -2) == pytest.approx(1 + log(0.99), abs=1e-4)


@pytest.mark.parametrize(
    ("level", "freedom", "printed"),
    [(0.05, 1, 12.706), (0.05, 2, 4.303), (0.05, 3, 3.182), (0.05, 10, 2.228), (0.01, 30, 2.750), (0.001, 3, 12.924)],
)
def test_student_s_t_as_in_the_tables(level, freedom, printed):
    assert student_point(level, freedom) == pytest.approx(printed, rel=2e-4)


def test_a_mean_s_interval_loses_nothing_to_large_numbers():
    values = [10**15 + n for n in (2, 4, 4, 4, 5, 5, 7, 9)]
    assert moments(values).deviation == pytest.approx(statistics.stdev(values))
    same = moments([2**62] * 100)
    low, high = mean_interval(same, reach_of(same, None))
    assert low < high


def test_the_interval_of_a_few_games_is_no_narrower_than_student_s():
    low, high = mean_interval(sample := moments([101, 102, 103]), reach_of(sample, None))
    assert low <= 102 - 4.302 / 3**0.5 and high >= 102 + 4.302 / 3**0.5


@pytest.mark.parametrize(
    ("draw", "mean", "games"),
    [
        (lambda random: round(random.gauss(1000, 100)), 1000, 3),
        (lambda random: round(random.expovariate(1 / 500)), 500, 10),
        (lambda random: round(1000 * random.lognormvariate(0, 1.5)), 1000 * exp(1.5**2 / 2), 100),
        (lambda random: int(random.random() < 0.01), 0.01, 50),
    ],
)
def test_a_mean_s_interval_holds_the_truth_95_times_in_100(draw, mean, games):
    random = Random(1)
    samples = [moments(draw(random) for _ in range(games)) for _ in range(200)]
    intervals = [mean_interval(sample, reach_of(sample, None)) for sample in samples]
    assert sum(low <= mean <= high for low, high in intervals) >= 190


@pytest.mark.parametrize("level", [0.05, 0.01, 0.001])
def test_fair_coins_seem_unbalanced_no_more_often_than_the_level(level):
    for tosses in range(1, 200):
        alarms = [heads for heads in range(tosses + 1) if chance_of_imbalance(2 * heads - tosses, tosses, 1) < level]
        assert sum(comb(tosses, heads) for heads in alarms) / 2**tosses <= level


def merged(values, size):
    whole = Distribution()
    for first in range(0, len(values), size):
        part = Distribution()
        part.add(values[first : first + size])
        whole.merge(part)
    return whole


def test_sums_stay_small_and_do_not_depend_on_the_batches():
    numbers, texts = [n * n * (-1) ** n for n in range(3000)], [f"text {n}" for n in range(500)]
    assert merged(numbers, 7) == merged(numbers, 3000) and merged(texts, 7) == merged(texts, 500)
    bars = merged(numbers, 7).bars
    assert len(bars) <= MOST_BARS and bars.total() == 3000
    assert merged(texts, 7).labels == dict.fromkeys(texts[:MOST_LABELS], 1) | {OTHER: 500 - MOST_LABELS}
