from collections import Counter
from math import exp, factorial
from random import Random

import pytest

from rulebones.interpreter import load_text
from rulebones.interpreter.playtest.simulation import compare, simulate
from rulebones.interpreter.playtest.simulation.paired_tests import PairedSample, difference
from rulebones.interpreter.playtest.simulation.statistics import Reach
from rulebones.repl.cli.reports import compare as compare_report
from rulebones.repl.cli.reports import simulate as simulate_report

JACKPOT = """game "Jackpot"
  players 1
option gamble = false
track gold = 1
phase main
  if gamble
    pick n from 1..1000 at random
    set gold to if n is 1 then 1000 else 0
  end game
metric payout = gold
"""
PRIZE = "set gold to if n is 1 then 1000 else 0"


def both(text=JACKPOT):
    rules = load_text(text)
    return rules, rules.with_options({"gamble": True})


def payout(report):
    return next(found for found in report["differences"] if found["name"] == "payout")


def twins(pairs):
    return sum((PairedSample.of(*pair, times) for pair, times in Counter(pairs).items()), PairedSample())


def test_a_fair_jackpot_raises_few_alarms_however_often_it_is_seen():
    alarms = 0
    for seen in range(15):
        sample = twins({(1, 0): 2000 - seen, (1, 1000): seen})
        found = difference(sample, 0.05, estimates=(Reach(1, 1), Reach(0, 1000)))
        alarms += found["real"] * exp(-2) * 2**seen / factorial(seen)
        assert found["rare_values"] == ("few" if seen else "unseen") or seen >= 10
    assert alarms <= 0.05


@pytest.mark.slow
def test_a_fair_jackpot_on_a_hundred_seeds():
    rules = both()
    found = [payout(compare(*rules, seed=seed)) for seed in range(100)]
    assert sum(each["real"] for each in found) <= 5
    assert all(each["rare_values"] and each["interval"][0] < each["interval"][1] for each in found)


@pytest.mark.parametrize(
    ("prize", "more", "amount"),
    [
        (PRIZE, "", 1000),
        ("set gold to 0\n    if n is 777\n      add 1000 to gold", "", 1000),
        ("set gold to 2\n    if n is 777\n      subtract 1000 from gold", "", -998),
        ("set gold to n / 1000 * prize", "option prize = 1000", 1000),
        ("do pay(if n is 1 then 10 else 0)", "phase pay(hundreds: number)\n  set gold to 100 * hundreds", 1000),
        ("set gold to worth(n)", "define worth(n: number)\n  if n is 5\n    give 1000\n  give 0", 1000),
        ("roll big as r\n    set gold to if n < 3 then r.pips else 0", "die big: 0, 1000", 1000),
        (
            "shuffle pile\n    draw top from pile\n    set gold to top.worth",
            "card C\n  has worth: number\ndeck pile of C\n  | copies | worth |\n  | 999 | 0 |\n  | 1 | 1000 |",
            1000,
        ),
    ],
)
def test_a_jackpot_that_never_came_up_is_found_in_the_rules(prize, more, amount):
    plain, gamble = both(JACKPOT.replace(PRIZE, prize) + more + "\n")
    found = payout(compare(plain, gamble, 40, seed=1))
    assert abs(found["difference"]) == 1, "the seed must be one on which the jackpot does not come up"
    assert (found["real"], found["rare_values"], found["unseen_amount"]) == (False, "unseen", amount)
    alone = simulate(gamble, 40, seed=1)["metrics"]["payout"]
    assert alone["rare_values"] == "unseen" and alone["interval"][0] < 1 < alone["interval"][1]


@pytest.mark.parametrize(
    ("prize", "more"),
    [
        ("set gold to 2", ""),
        ("add 1 to gold\n    if wild and n is 1\n      set gold to 1000", "option wild = false"),
        ("set gold to 2", "scenario rich\n  set gold to 1000\n  expect gold > 0"),
    ],
)
def test_a_constant_1_differs_from_a_constant_2(prize, more):
    found = payout(compare(*both(JACKPOT.replace(PRIZE, prize) + more + "\n"), 40, seed=1))
    assert found["real"] and 0 < found["interval"][0] < 1 < found["interval"][1]
    assert (found["rare_values"], found["higher"], found["lower"]) == ("unvaried", 40, 0)


def test_a_count_that_grows_by_ones_is_no_jackpot_and_hides_none():
    counting = JACKPOT.replace("  if gamble", "  repeat 2000 times\n    add 1 to gold\n  if gamble")
    plain, gamble = both(counting.replace(PRIZE, "if n is 1\n      add 1000 to gold"))
    assert simulate(plain, 10, seed=1)["metrics"]["payout"]["rare_values"] == "unvaried"
    assert simulate(gamble, 10, seed=1)["metrics"]["payout"]["unseen_amount"] == 3001


def test_twins_that_never_differed_may_differ_by_as_much_as_the_values_do():
    found = difference(twins([(n, n) for n in range(101)]), 0.05)
    assert found["interval"][0] < -3 and found["interval"][1] > 3  # 3 games in 100 could go unseen


@pytest.mark.parametrize("games", [2, 4, 6, 10])
def test_a_few_changes_of_either_sign_raise_few_alarms(games):
    signs = [[1 - 2 * (bits >> n & 1) for n in range(games)] for bits in range(2**games)]
    samples = [twins([(0, sign * (1000 + n)) for n, sign in enumerate(each)]) for each in signs]
    assert sum(difference(sample, 0.05)["real"] for sample in samples) <= 0.05 * 2**games


def test_a_long_tail_raises_few_alarms_and_an_ordinary_shift_is_found():
    random = Random(1)

    def real(draw):
        return sum(difference(twins([draw() for _ in range(100)]), 0.05)["real"] for _ in range(100))

    assert real(lambda: (1000, round(1000 * random.lognormvariate(-1.125, 1.5)))) <= 5
    # The shift is four standard errors, which a t test finds 98 times in 100.
    assert real(lambda: (random.randint(1, 6), random.randint(2, 7))) >= 90


def test_the_text_says_what_could_hide_and_shows_every_width(capsys):
    plain, gamble = both()
    compare_report.draw(compare(plain, gamble, 40, seed=1))
    assert "could hide in payout: the rules have amounts that come to 1,000" in capsys.readouterr().out
    simulate_report.draw(simulate(plain, 2000, seed=1))
    assert "0.99 to 1.01" in capsys.readouterr().out
