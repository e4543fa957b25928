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


HINT = """game "Hint"
  players 1
card Card
  has rank: number
deck pile of Card
  | name | rank |
  | Low  | 1    |
  | Mid  | 2    |
  | High | 3    |
  | Top  | 4    |
zone table of Card
phase main
  shuffle pile
  peek 1 from pile as top
  say (if first(top).rank > 2 then "It is big." else "It is small.")
  ask first(players) for n in 1..2
  deal 1 from pile to table
  say "Dealt."
  ask first(players) for m in 1..2
"""


def test_odds_that_are_estimated_say_so_and_give_no_fraction(play, folder):
    (folder / "hint.rules").write_text(HINT)
    reply = play("hint.rules", "odds 1 from pile").replies[1]
    assert "These are estimates from" in reply and "Exactly" not in reply and "/" not in reply
    assert ("Low" in reply) == ("Mid" in reply) != ("High" in reply) == ("Top" in reply)


def test_odds_in_the_middle_of_a_step_are_those_of_the_last_decision(play, folder):
    (folder / "hint.rules").write_text(HINT.replace("  say (if", "  # (if"))
    reply = play("hint.rules", "break count(table) is 1", "1", "odds 1 from pile").replies[3]
    assert "at the last decision" in reply and reply.count("1/4") == 8


def test_messages_break_between_words_but_quoted_code_does_not(monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    prose, code = "this sentence is long enough to need breaking at forty columns", "    1 | " + "a + " * 12 + "b"
    screen = Screen(output := io.StringIO(), terminal=True)
    screen.explain(f"{prose}\n{code}")
    assert output.getvalue().splitlines() == [
        "this sentence is long enough to need",
        "  breaking at forty columns",
        code,
    ]
