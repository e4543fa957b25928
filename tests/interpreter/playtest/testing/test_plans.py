from random import Random

from rulebones.interpreter import load_text
from rulebones.interpreter.playtest.testing.plans import PlanSpace, picker

PARTY = """game "Party"
  players 1
card Hero
deck heroes of Hero
  | name |
  | Ann  |
  | Bob  |
option party = ["Ann"], from heroes
phase main
  end game
"""


def test_a_setup_lists_rows_only_when_they_differ_from_the_default():
    space, pick = PlanSpace.of(load_text(PARTY)), picker(Random(1))
    assert {tuple(space.setup(pick).options.get("party", ())) for _ in range(50)} == {(), ("Bob",)}
