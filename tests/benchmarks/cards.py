"""Times `bones cards` beside plain simulation of as many games, and prints rows for docs/performance.md.

    python tests/benchmarks/cards.py [--rounds N] [--jobs N]

The two take turns, round after round, and each figure is the best round of the whole command, by the clock. The first
round also compiles the rules, so it is not counted.
"""

import argparse
import subprocess
import sys
import time

ROWS = [
    "too_many_bones --bot veteran --games 20000",
    "too_many_bones --games 20000",
    "fiefdom --players 2 --games 20000",
    "game_of_bones --bot greedy --games 200000",
]


def seconds(line):
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "rulebones.repl", *line.split()], check=True, capture_output=True)
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--jobs", type=int, default=2)
    given = parser.parse_args()
    for row in ROWS:
        lines = [f"{command} {row} --seed 1 --jobs {given.jobs} --engine native" for command in ("cards", "simulate")]
        rounds = [[seconds(line) for line in lines] for _ in range(1 + given.rounds)]
        cards, plain = map(min, zip(*rounds[1:], strict=True))
        print(f"| `{row}` | {cards:.1f} s | {plain:.1f} s | {cards / plain:.2f} |", flush=True)


if __name__ == "__main__":
    main()
