"""`show … by`: what a board draws for each item."""

import pytest

from rulebones.interpreter import RulebookError, load_text
from rulebones.interpreter.runtime.loop import attempt

BOOK = """
game "Captions"
  players 1
card Coin
  has worth = 1
deck purse of Coin, {seen}
  | name  | worth |
  | Penny | 1     |
  | Crown | 5     |
board coins
  show purse by {caption} as "Purse"
phase main
  ask first(players) for n in 1..2
"""


def captions(seen="open", caption='"{it} x{it.worth}"'):
    rules = load_text(BOOK.format(seen=seen, caption=caption))
    state, panels = rules.start(seed=0).state, []
    state.viewer = 0
    attempt(state, rules.compiled.boards[0].draw, panels, None)
    return {coin.name: str(text) for panel in panels for coin, text in panel.captions}


def test_each_item_has_its_caption():
    assert captions() == {"Penny": "Penny x1", "Crown": "Crown x5"}


def test_a_caption_tells_nothing_of_a_hidden_thing():
    assert captions("hidden") == {}


def test_a_caption_is_a_text():
    with pytest.raises(RulebookError, match="'by' needs a text"):
        captions(caption="it.worth")
