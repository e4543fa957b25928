import pytest

from rulebones.interpreter import load_text

DUEL = """game "Duel"
  players 2
option edge = 0, from 0 to 6
die d6: 1, 2, 3, 4, 5, 6
player
  track score = 0
phase main
  ask first(players)
  for p in players
    roll d6 as rolled
    add rolled.pips to p.score
  add edge to first(players).score
  end game won by highest(p for p in players by p.score) "{verdict}"
action bow "bow" during main
  say "A bow."
action nod "nod" during main
  say "A nod."
action flee "flee" during main if edge > 6
  end game
define tied = first(players).score is last(players).score
define verdict = if tied then "Level." else "Clear."
metric total = sum(p.score for p in players)
metric level = tied
metric parity = if first(players).score % 2 is 0 then "even" else "odd"
"""


@pytest.fixture(scope="session")
def duel():
    """Each seat rolls a die, and the first adds its edge."""
    return load_text(DUEL)
