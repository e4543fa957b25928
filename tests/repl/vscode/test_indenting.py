import re

import pytest

from rulebones.grammar.syntax import syntax
from rulebones.repl.vscode.language_configuration import opens_a_block

OPENS = re.compile(opens_a_block(syntax()))


@pytest.mark.parametrize(
    "line",
    [
        "phase turn(mover: Player)",
        "  if a  # why",
        "  else",
        "  take turns as mover",
        "  ask each p in players for c in p.hand",
        "player",
        "card Gem",
        "deck gems of Gem",
        'action "Pass" during turn',
        "rule: after turn",
        "define best(n = 1)",
        "replace phase main",
        "extend deck gems",
    ],
)
def test_enter_indents_after_a_line_that_opens_a_block(line):
    assert OPENS.search(line)


@pytest.mark.parametrize(
    "line",
    [
        'game "Pig"',
        "players 2",
        "  ask mover",
        "  do turn(mover)",
        "  # if a",
        "  format,",
        "track score = 0",
        "define best(n = 1) = max(n, 2)",
        "replace define goal = 3",
        "replace track score = 1",
        "rule cheap: modify cost to 1",
        'deck gems of Gem from "gems.csv"',
        '  card "Ruby" with worth = 3',
    ],
)
def test_enter_does_not_indent_after_other_lines(line):
    assert not OPENS.search(line)
