"""Counts a rulebook's lines of rules. Run it as `python -m tests.rulebooks.line_counts FILE …`.

A line counts if it says something about play. Comments, descriptions and notes do not, nor do boards, faces, terms,
checks, metrics and strategies. The rows of a deck's or a map's table are data, so they are counted apart.
"""

import sys
from pathlib import Path
from typing import NamedTuple

NOT_RULES = ("board", "term", "invariant", "scenario", "possible", "metric", "strategy")


class LineCount(NamedTuple):
    rules: int
    rows: int


def count_lines(path):
    counted, is_rule, in_face = [], True, False
    for line in Path(path).read_text(encoding="utf-8").splitlines():
        if line[:1].isalpha():
            is_rule = line.split()[0] not in NOT_RULES
        in_face = line == "  face" or (in_face and line.startswith("    "))
        if is_rule and not in_face and line.strip() and not line.lstrip().startswith(("#", '"', "note ")):
            counted.append(line.lstrip())
    rows = sum(line.startswith("|") for line in counted)
    return LineCount(len(counted) - rows, rows)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print(name, count_lines(name))
