"""Plays very many games natively with the invariants on, and prints each fault that they meet.

    python tests/benchmarks/soak.py RULES GAMES [SEED]

The players, options, styles and luck vary as in `bones test`. Unlike there, no lost game is rewound and played on, and
none is examined in Python, so a game costs a fraction of the time.
"""

import sys
import time
from functools import partial
from random import Random

import psutil

from rulebones.interpreter import load
from rulebones.interpreter.playtest.testing.plans import PlanSpace
from rulebones.interpreter.playtest.testing.playing import Runner
from rulebones.interpreter.runtime.bulk.testing.trials import Trials

BATCH = 1000


def main(name, games, seed=0):
    rules, random = load(name), Random(int(seed))
    space, machine = PlanSpace.of(rules), rules.engine.machine(Trials)
    played = decisions = ended = faults = 0
    while played < int(games):
        plan = space.plan(random.choice, styles=50, strategic=True)
        styles = [style._replace(retries=0) for style in plan.styles]
        runner, batch_seed = Runner(rules, plan.setup, machine), random.getrandbits(32)
        totals = runner.play(partial(Trials, styles=styles, seed=batch_seed, games=BATCH)).totals
        played, decisions = played + totals.games, decisions + totals.decisions
        ended, faults = ended + totals.ended, faults + len(runner.found)
        for fault, case in runner.found.items():
            print(f"FAULT {fault}\n  {case}")
        spent = f"{time.process_time():.0f} s, {psutil.Process().memory_info().rss >> 20} MB"
        print(f"{played:,} games, {decisions:,} decisions, {ended:,} ended, {faults:,} faults, {spent}", flush=True)
    return 1 if faults or ended < played else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
