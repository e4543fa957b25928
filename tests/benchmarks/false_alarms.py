"""How often `compare` calls a change real, and how often its interval misses, on samples whose true change is known.

Each row is one measure at the full level of 5%, with no rulebook to tell of amounts that the sample lacks.
"""

from collections import Counter
from math import exp
from random import Random

from rulebones.interpreter.playtest.simulation.paired_tests import PairedSample, difference

TRIALS = 1000
SIZES = (5, 20, 100, 2000)


def d6(random):
    return random.randint(1, 6)


def lognormal(random):
    return round(1000 / exp(1.125) * random.lognormvariate(0, 1.5))


def pareto(random):
    return round(1000 / 3 * random.paretovariate(1.5))


# Each has a name, a pair of twins, and the true change.
CASES = [
    ("a die against another", lambda r: (d6(r), d6(r)), 0),
    ("a constant against a lognormal", lambda r: (1000, lognormal(r)), 0),
    ("a constant against a Pareto", lambda r: (1000, pareto(r)), 0),
    ("a constant against a 1 in 100 jackpot", lambda r: (1, 100 * (r.random() < 0.01)), 0),
    ("two rates of 1%", lambda r: (r.random() < 0.01, r.random() < 0.01), 0),
    ("1 against 2", lambda r: (1, 2), 1),
    ("the same die plus 1", lambda r: (n := d6(r), n + 1), 1),
    ("another die plus 1", lambda r: (d6(r), d6(r) + 1), 1),
    ("50% against 55%", lambda r: (r.random() < 0.5, r.random() < 0.55), 0.05),
]


def trial(draw, games, random):
    pairs = Counter(draw(random) for _ in range(games))
    twins = sum((PairedSample.of(*pair, times) for pair, times in pairs.items()), PairedSample())
    return difference(twins, 0.05, 1 if twins.flags else None)


if __name__ == "__main__":
    print(f"{'Real / missed, % of trials':40}", *(f"{games:>9,} games" for games in SIZES))
    for name, draw, truth in CASES:
        cells, random = [], Random(1)
        for games in SIZES:
            found = [trial(draw, games, random) for _ in range(TRIALS)]
            real = sum(each["real"] for each in found)
            missed = sum(not each["interval"][0] <= truth <= each["interval"][1] for each in found)
            cells.append(f"{100 * real / TRIALS:8.1f} /{100 * missed / TRIALS:5.1f}")
        print(f"{name:40}", *cells)
