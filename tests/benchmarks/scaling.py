"""How the work grows with the input: `python tests/benchmarks/scaling.py [PATTERN]`. All is processor time.

First, a game with as many phases, rules, cards and decisions as Too Many Bones, and one with ten times as many of each.
Then each of `shapes.py` (or those that match PATTERN), loaded and played at two sizes. Ten times as long is linear.
"""

import os
import re
import sys
import tempfile
import time
from contextlib import suppress
from cProfile import Profile
from pathlib import Path
from pstats import Stats

from shapes import SHAPES, shaped

from rulebones.interpreter import RulebookError, RuleError, load_text, resume

PHASES, RULES, CARDS, DECISIONS = 190, 250, 360, 1000
REPEATS = 300
STAGES = "loading", "playing", "saving", "resuming"


def adventure(size):
    phases = PHASES * size
    lines = ['game "Long"', "  players 1", "track n = 0", "card Find", "  has worth: number", "zone used of Find"]
    lines += ["deck finds of Find", "  | name | worth |", *(f"  | F{k} | {k % 7} |" for k in range(CARDS * size))]
    lines += ["phase main", "  shuffle finds", f"  repeat {DECISIONS // PHASES} times"]
    lines += [f"    do p{k}" for k in range(phases)]
    lines += [f"phase p{k}\n  do turn({k})" for k in range(phases)]
    lines += [f"rule r{k}: after p{k % phases} if n > {k}\n  subtract 1 from n" for k in range(RULES * size)]
    lines += ["phase turn(k: number)", "  if empty(finds)", "    move used to finds", "    shuffle finds"]
    lines += ["  draw find from finds to used", "  ask first(players) for a in 1..3", "  add a + find.worth to n"]
    return "\n".join(lines)


def timed(work, *arguments):
    began = time.process_time()
    result = work(*arguments)
    return result, time.process_time() - began


def counted(work, *arguments):
    """In function calls, which neither the collector nor the processor's caches can sway."""
    with Profile() as profile:
        result = work(*arguments)
    return result, Stats(profile).total_calls


def played(rules):
    game = rules.start(seed=0)
    while not game.over:
        game.choose(game.choices[0])
    return game


def uncached(text):
    return load_text(f"{text}\n# {time.time_ns()}")


def stages(size, save, measured=timed):
    rules, loading = measured(uncached, adventure(size))
    game, playing = measured(played, rules)
    return loading, playing, measured(game.save, save)[1], measured(resume, save)[1]


def loaded_and_played(text):
    with suppress(RulebookError, RuleError):  # some shapes are mistakes, or pass a limit
        rules = uncached(text)
        rules.engine.compile_all()
        played(rules)


def report(name, small, large):
    print(f"{name:36}{small:8.2f} s{large:8.2f} s{large / small:8.1f} times", flush=True)


def main(pattern=""):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        save = Path(folder, "save.json")
        small, large = (map(min, *(stages(size, save) for _ in range(3))) for size in (1, 10))
        few, many = (stages(size, save, counted) for size in (1, 10))
        for name, *times, calls, more in zip(STAGES, small, large, few, many, strict=True):
            report(f"{name} ({more / calls:.1f} times the calls)", *times)
        for name in filter(re.compile(pattern).search, SHAPES):
            report(name, *(timed(loaded_and_played, shaped(name, size * REPEATS))[1] for size in (1, 10)))


if __name__ == "__main__":
    main(*sys.argv[1:])
