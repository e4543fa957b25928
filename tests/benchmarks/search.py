"""What a search costs beside plain simulation: `python tests/benchmarks/search.py [RULES] [GAMES]`.

All three figures are processor time for one decision, with the rules loaded and lowered, the best of three runs. The
invariants' own work is the difference between random play with them and without, on the same seeds.
"""

import sys
import time
from random import Random

from rulebones.interpreter import load
from rulebones.interpreter.playtest.testing.plans import Planner, Space
from rulebones.interpreter.playtest.testing.suite import Settings, run_checks


def setups(rules, games):
    """The players and options that the search will try, since those decide what a decision costs."""
    plans = Planner.of(Space.of(rules), 0).plans(range(games), strategic=False)
    return [(rules.with_options(plan.setup.options), plan.setup.players) for plan, _ in plans]


def simulate(setups, check):
    random, decisions = Random(0), 0
    for seed, (rules, players) in enumerate(setups):
        game = rules.start(players, seed, check=check)
        while not game.over:
            choices = game.choices
            game.choose(choices[int(random.random() * len(choices))])
            decisions += 1
    return decisions


def search(rules, games):
    return run_checks(rules, Settings(games=games, scenarios=False)).decisions


def microseconds(play, *arguments):
    def once():
        began = time.process_time()
        decisions = play(*arguments)
        return 1e6 * (time.process_time() - began) / decisions

    return min(once() for _ in range(3))


def main(name="game_of_bones", games="5000"):
    rules = load(name)
    rules.engine.lowered.finish()
    tables = setups(rules, int(games))
    plain, checked = (microseconds(simulate, tables, check) for check in (False, True))
    searched = microseconds(search, rules, int(games))
    print(f"{name}, {games} games: plain {plain:.1f} µs, with invariants {checked:.1f} µs, search {searched:.1f} µs")
    print(f"Beyond the invariants' work, a search costs {(searched - checked + plain) / plain:.1f} times plain play.")


if __name__ == "__main__":
    main(*sys.argv[1:])
