"""How long the odds of a formula take: `python tests/benchmarks/odds.py`. All figures are processor time."""

import runpy
from pathlib import Path
from time import process_time

from rulebones.interpreter import load_text
from rulebones.interpreter.playtest.odds import odds

QUESTIONS = (
    "100 d6: rolled.pips > 380",
    "5 d6: full_house(rolled)",
    "10 d6: of_a_kind(rolled)",
    "5 d6: first(rolled.faces) is last(rolled.faces)",
    "5 from pack: flush(drawn)",
    "5 from pack: straight(drawn)",
    "5 from pack: flush(drawn) and straight(drawn)",
)


def measure(rules, question):
    counts, start = [], process_time()
    found = odds(rules, question, progress=lambda _, count: counts.append(count))
    print(f"{question:50} {counts[-1]:10,} outcomes {process_time() - start:6.2f} s  {str(found.chance)[:24]}")


if __name__ == "__main__":
    table = load_text(runpy.run_path(str(Path(__file__).parents[1] / "interpreter/playtest/odds/table.py"))["TABLE"])
    odds(table, "d6")  # imports icepool
    for each in QUESTIONS:
        measure(table, each)
