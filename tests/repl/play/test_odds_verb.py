"""`odds` at the prompt takes the names on the screen."""

from types import SimpleNamespace

from rulebones.interpreter import load_text
from rulebones.interpreter.session.sight import Sight
from rulebones.repl.terminal.verbs.table import completions

FORGE = """game "Forge"
  players 1
die hot_die: 1, 3
die hollow_die: 6
card Tool
  has sides: die
deck tools of Tool, open
  | name        | sides   |
  | Hand Hammer | hot_die |
phase main
  ask first(players) for n in 1..2
scenario rigged
  roll hollow_die as rolled
"""


def test_a_card_names_its_die(play, folder):
    (folder / "forge.rules").write_text(FORGE)
    assert "Mean: 6.00" in play("forge.rules", "odds 2 hand hammer + Hot Die").replies[1]


def test_completion_offers_cards_and_the_dice_of_play():
    rules = load_text(FORGE)
    session = SimpleNamespace(
        choices_in_sight=False,
        timeline=SimpleNamespace(rules=rules),
        seats=SimpleNamespace(reader=0),
        sight=Sight(rules.engine, rules.start(players=1, seed=1).state, 0),
    )
    assert [name for name, _ in completions(session, "odds 2 d6 + h")] == ["hot die", "Hand Hammer"]
