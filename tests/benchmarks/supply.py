"""What a supply's copies cost: `python tests/benchmarks/supply.py`.

The bundled deck-builder is timed with ever more Pennies, against the one in tests/examples/clumsy/, whose supply is an
ordinary deck. The rows take turns in one run, and each figure is the best of its rounds.
"""

import time
from pathlib import Path

from rulebones.interpreter import load_text
from rulebones.interpreter.playtest.simulation import simulate

ROOT = Path(__file__).resolve().parents[2]
ROUNDS = 3
GAMES = {"python": 10, "native": 500}


def with_pennies(path, copies):
    return load_text(path.read_text(encoding="utf-8").replace("| Penny    | 60 ", f"| Penny    | {copies} "))


def seconds_a_game(rules, engine):
    report = simulate(rules, GAMES[engine], players=2, bots="money", seed=1, engine=engine)
    return report["seconds"] / report["games"]


def seconds_a_clone(rules):
    state, began = rules.start(2, seed=1).state, time.process_time()
    for _ in range(2000):
        state.clone()
    return (time.process_time() - began) / 2000


def main():
    piles, deck = ROOT / "rulebooks/fiefdom/fiefdom.rules", ROOT / "tests/examples/clumsy/fiefdom.rules"
    rows = {f"In piles, {copies:,} Pennies": with_pennies(piles, copies) for copies in (60, 6000, 1_000_000)}
    rows |= {f"An ordinary deck, {copies:,} Pennies": with_pennies(deck, copies) for copies in (60, 6000)}
    rounds = [
        {
            name: [*(seconds_a_game(rules, each) for each in GAMES), seconds_a_clone(rules)]
            for name, rules in rows.items()
        }
        for _ in range(ROUNDS)
    ]
    best = {name: [min(times) for times in zip(*(each[name] for each in rounds), strict=True)] for name in rows}
    fastest = [min(column) for column in zip(*best.values(), strict=True)]
    print("| Supply | A game in Python | A native game | A copy of the state |\n|---|--:|--:|--:|")
    for name, times in best.items():
        print(f"| {name} | {' | '.join(f'{own / least:.1f}' for own, least in zip(times, fastest, strict=True))} |")


if __name__ == "__main__":
    main()
