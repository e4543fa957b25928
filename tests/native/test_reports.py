"""What a simulation adds to the games: groups and a profile."""

import pytest

from rulebones.interpreter import load_text
from rulebones.interpreter.playtest.simulation import simulate

from .reports import agreed_natively

GROUPS = """game "Groups"
  players 2
enum Mood: calm, wild_eyed
track n = 0
track mood: Mood
define standing = [n is 1, n]
phase main
  pick drawn from 1..3 at random
  set n to drawn
  ask first(players) for chosen in Mood
  set mood to chosen
metric feeling = mood
"""

BUSY = """game "Busy"
  players 1
define slow(n: number) = count(a for a in 1..300 for b in 1..100 if (a * b + n) % 7 is 0)
track total = 0
phase main
  ask first(players) for n in 1..2
  do work(n)
phase work(n: number)
  add slow(n) to total
  end game "Done."
"""


@pytest.mark.slow
@pytest.mark.parametrize(("by", "groups"), [("feeling", 2), ("n", 3), ("standing", 4), ("[mood, mood]", 2)])
def test_groups(by, groups):
    assert len(agreed_natively(load_text(GROUPS), 60, by=by).groups) == groups


@pytest.mark.slow
def test_the_profile_finds_the_line_that_does_nearly_all_the_work():
    report = simulate(load_text(BUSY), 5000, seed=1, engine="native", profile=True)
    costliest = report["profile"]["lines"][0]
    assert (report["engine"], costliest["line"]) == ("native", 3) and costliest["share"] > 0.5
