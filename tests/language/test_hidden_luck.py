"""A roll that ends in a private track is not told, which the cases cannot check: they have no log."""

import pytest

from rulebones.interpreter import load_text
from rulebones.interpreter.session.narration import story

RULES = """\
game "Cups"
  players 2
die odd: 7771, 7773
player
  track cup = 0, private
  track shown = 0
phase main
  let p = first(players)
  roll 2 of odd as rolled
  for face in rolled.faces
    add face.pips to p.{track}
  ask p for n in 1..2
"""


@pytest.mark.parametrize(("track", "told"), [("cup", False), ("shown", True)])
def test_a_roll_is_followed_through_a_loop_over_its_faces(track, told):
    game = load_text(RULES.format(track=track)).start(seed=1)
    assert any("Rolled" in line and "777" in line for line in story(game, 1)) is told


def test_rolls_in_a_loop_over_players_are_not_credited_to_one_of_them():
    body = "phase round(starter: Player)\n  for p in players\n    roll d as r\nphase main\n  do round(first(players))"
    game = load_text(f'game "G"\n  players 2\ndie d: 1, 2\n{body}').start(seed=1)
    rolls = [line for line in story(game, 1) if "Rolled" in line]
    assert len(rolls) == 2 and not any("Player" in line for line in rolls)
