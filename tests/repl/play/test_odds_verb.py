"""`odds` at the prompt takes the names on the screen."""

import io

from rulebones.interpreter import load_text
from rulebones.interpreter.playtest.bots.players import bot_named
from rulebones.interpreter.session import Opening, Session
from rulebones.repl.terminal.drawing.screen import Screen
from rulebones.repl.terminal.keyboard import Keyboard
from rulebones.repl.terminal.terminal import Terminal
from rulebones.repl.terminal.verbs.registry import completions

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
    session, screen = Session(Opening.new(load_text(FORGE)), bot_named), Screen(io.StringIO())
    session.play_on()
    terminal = Terminal(session, screen, Keyboard(screen))
    assert [name for name, _ in completions(terminal, "odds 2 d6 + h")] == ["hot die", "Hand Hammer"]
