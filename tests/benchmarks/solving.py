"""Solves the bundled games whose values are known, and fails if one comes out otherwise.

python tests/benchmarks/solving.py
"""

import sys

from rulebones.interpreter import load
from rulebones.interpreter.playtest.balance.solving import solve

KNOWN = [
    ("tic_tac_toe", {}, 0.5, 0),
    ("pig", {"goal": 10}, 0.709424, 1e-6),
    ("pig", {"goal": 100}, 0.5306, 1e-4),
    ("hex", {"size": 3}, 1, 0),
    ("hex", {"size": 4}, 1, 0),
]


def main():
    wrong = 0
    for name, options, known, tolerance in KNOWN:
        solution = solve(load(name, options=options), engine="native")
        share = solution["seats"][0]["win_share"]
        is_right = share is not None and abs(share - known) <= tolerance
        wrong += not is_right
        figures = f"{share}, {solution['positions']:,} positions, {solution['seconds']:.2f} s"
        print(f"{name} {options}: {figures}{'' if is_right else f', but it should be {known}'}", flush=True)
    return wrong


if __name__ == "__main__":
    sys.exit(main())
