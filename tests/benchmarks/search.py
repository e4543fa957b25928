"""A search beside plain simulation, in Python: `python tests/benchmarks/search.py [RULES] [GAMES] [RUNS]`.

Each figure is processor time for one decision, with the rules loaded and lowered, the best of three runs taken in turn.
Players and options are pinned, as they are in a simulation, since those decide what a decision costs. The invariants'
own work is the difference between random play with them and without, on the same seeds.
"""

import sys
import time
from random import Random

from rulebones.interpreter import load
from rulebones.interpreter.playtest.simulation import simulate
from rulebones.interpreter.playtest.testing.suite import Settings, run_checks
from rulebones.interpreter.runtime.loop import advance


def simulated(rules, games):
    return simulate(rules, games, seed=0, engine="python")["decisions"]


def unchecked(rules, games, check=False):
    fraction, decisions = Random(0).random, 0
    for seed in range(games):
        state = rules.start(seed=seed, check=check).state
        while state.frame is not None:
            advance(state, state.moves[int(fraction() * len(state.moves))])
            decisions += 1
    return decisions


def checked(rules, games):
    return unchecked(rules, games, check=True)


def searched(rules, games):
    report = run_checks(rules, Settings(games=games, players=rules.players[0], scenarios=False, engine="python"))
    assert not report.failures, "shrinking a failure would be timed as part of the search"
    return report.decisions


def microseconds(play, rules, games):
    began = time.process_time()
    decisions = play(rules, games)
    return 1e6 * (time.process_time() - began) / decisions


def main(name="game_of_bones", games="2000", runs="3"):
    rules = load(name)
    rules = rules.with_options(rules.options)
    rules.engine.compile_all()
    searched(rules, 1)  # imports Hypothesis
    ways = (simulated, unchecked, checked, searched)
    timings = [[microseconds(way, rules, int(games)) for way in ways] for _ in range(int(runs))]
    plain, bare, with_invariants, search = map(min, zip(*timings, strict=True))
    invariants = with_invariants - bare
    print(f"{name}, {games} games: simulation {plain:.1f} µs, invariants {invariants:.1f} µs, search {search:.1f} µs")
    print(f"Beyond the invariants' work, a search costs {(search - invariants) / plain:.1f} times plain simulation.")


if __name__ == "__main__":
    main(*sys.argv[1:])
