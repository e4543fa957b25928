"""When no fitting history can be found but by starting from the real one, nobody is misled."""

import pytest

from rulebones.interpreter import SetupError, load_text
from rulebones.interpreter.playtest.odds import odds, top_cards
from rulebones.interpreter.playtest.simulation import simulate

# The number that is said fixes the order of ten cards, so one history in 3,628,800 fits.
CIPHER = """game "Cipher"
  players 1
card Card
  has rank: number
deck pile of Card
  | rank |
{rows}
zone aside of Card, hidden
track code = 0, private
phase main
  shuffle pile
  repeat 10 times
    draw top from pile to aside
    set code to code * 10 + top.rank
  say "{{(code * 7919) % 1000000007}}"
  ask first(players) for guess in 0..1
strategy peeker
  prefer guess during main by first(aside).rank
""".format(rows="\n".join(f"  | {rank} |" for rank in range(10)))


@pytest.fixture
def little_patience(monkeypatch):
    monkeypatch.setattr("rulebones.interpreter.runtime.knowledge.dealer.MOST_WORK", 50)
    monkeypatch.setattr(top_cards, "_ESTIMATING", top_cards._ESTIMATING._replace(patience=0))


def test_odds_are_refused(little_patience):
    with pytest.raises(SetupError, match="too many clues"):
        odds(load_text(CIPHER).start(seed=1), "1 from aside", 0)


def peeking(game, random):
    game.evaluate("code")
    return game.choices[0]


@pytest.mark.parametrize("bot", ["search:2", "peeker", peeking])
def test_a_simulation_says_so(little_patience, bot):
    rules = load_text(CIPHER)
    assert simulate(rules, 1, bots=bot, engine="python")["anchored"]
    assert not simulate(rules, 1, engine="python")["anchored"]
    assert not simulate(load_text(CIPHER.replace("code * 7919", "0")), 1, bots=bot, engine="python")["anchored"]


@pytest.mark.slow
def test_the_command_says_so_of_native_games(bones, write):
    ran = bones("simulate --games 2 --bot search:2 --engine native", write("cipher.rules", CIPHER))
    assert "may have known more" in ran.out
