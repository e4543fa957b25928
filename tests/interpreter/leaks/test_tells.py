"""Neither the log, nor a question, nor a failed edit tells a seat what a rival holds or has done in secret."""

from functools import cache
from pathlib import Path

import pytest

from rulebones.interpreter import RuleError, SecretError, load, load_text
from rulebones.interpreter.playtest.bots.players import bot_named
from rulebones.interpreter.session import ONLOOKER, Opening, Session
from rulebones.interpreter.session.narration import story

EXAMPLES = Path(__file__).parents[2] / "examples" / "secrets"
BIDS = """\
game "Bids"
  players 3
player
  track bid = 0, private
die d: 1, 2, 3
define me = first(players)
phase main
  roll d as rolled
  do stow(rolled.pips + 100)
  ask me for n in [1]
  reveal me.bid to next_player(me)
  ask me for n in [2]
  add 100 to me.bid
  ask me for n in [3]
phase stow(n: number)
  set me.bid to n
"""


@cache
def example(name):
    return load(EXAMPLES / f"{name}.rules")


def drawing(*places):
    """An oracle that gives these outcomes in turn."""
    left = iter(places)
    return lambda *_: next(left)


def played(game, *labels):
    for label in labels:
        game.choose(label)
    return game


def test_the_log_is_the_same_whether_or_not_the_rival_could_block():
    shield = played(example("reaction_tell").start(oracle=drawing(0)), "1", "pass", "2")
    pebble = played(example("reaction_tell").start(oracle=drawing(1)), "1", "2")
    assert story(shield, 0) == story(pebble, 0)
    assert story(shield, 0)[:2] == ["Player 1 chooses 1", "Player 1 chooses 2"]
    assert "Player 2: pass" in story(shield, 1)


def test_the_log_is_the_same_however_often_the_rival_tried():
    at_once = played(example("secret_tries").start(), "1", "2")
    after_a_miss = played(example("secret_tries").start(), "1", "1", "2")
    assert story(at_once, 0) == story(after_a_miss, 0)
    assert story(at_once, 1) != story(after_a_miss, 1)


@pytest.mark.parametrize(
    "edit",
    [
        "draw c from last(players).hand to first(players).hand\nexpect c.rank is 1",
        "draw c from pile to first(players).hand\nlet x = 1 / (c.rank - 2)",
        "reveal last(players).hand\nexpect first(last(players).hand).rank is 3",
        "move wanted to first(players).hand\nexpect empty(last(players).hand)",
        "destroy wanted\nfor c in last(players).hand\n  set round to 1 / 0",
        "repeat 2 times\n  expect count(pile) is 2\n  move wanted to first(players).hand",
        "reveal last(players).bid\nexpect last(players).bid is 0",
    ],
)
def test_an_edit_that_looks_at_a_secret_it_has_acted_on_is_refused_whatever_the_hand(edit):
    for rivals in range(3):
        game = example("eval_leaks").start(oracle=drawing(3, rivals))
        with pytest.raises(SecretError):
            game.edit(edit, seat=0)


def test_other_edits_go_through_or_fail_as_usual():
    game = example("eval_leaks").start(oracle=drawing(3, 0)).clone()
    game.edit("for p in players\n  deal 1 from pile to p.hand\nset round to 2", seat=0)
    assert game.evaluate("[count(p.hand) for p in players]") == [2, 2]
    with pytest.raises(RuleError, match="does not hold"):
        game.edit("move first(players).hand to pile\nexpect round is 9", seat=0)


def test_a_failed_expect_names_no_unseen_card():
    game = example("eval_leaks").start(oracle=drawing(3, 1))
    with pytest.raises(RuleError) as failed:
        game.edit('expect empty(last(players).hand), "They hold {last(players).hand}"', seat=0)
    assert "They hold a Card" in str(failed.value)
    assert "Two" not in str(failed.value)


def test_a_roll_that_another_phase_stows_is_not_narrated():
    game = load_text(BIDS).start(oracle=drawing(1))
    assert story(game, 1) == ["Rolled d: ?"]
    assert story(game, 0) == ["Rolled d: ?", "Player 1's bid: 0 → 102"]


def test_a_revealed_track_shows_to_its_viewers_until_it_changes_and_survives_a_save():
    session = Session(Opening.new(load_text(BIDS), seed=1), bot_named)
    session.play_on()
    bid = session.seen_by(0).evaluate("me.bid")

    def readers(session):
        game, seats = session.seen_by(None).game, [*range(3), ONLOOKER]
        on_the_board = [seat for seat in seats if "bid 10" in str(session.seen_by(seat).boards())]
        in_the_data = [seat for seat in range(3) if game.view(seat)["players"][0].get("values") == {"bid": int(bid)}]
        assert on_the_board == in_the_data
        return on_the_board

    assert readers(session) == [0]
    session.choose(0, 0)
    assert readers(session) == readers(Session(Opening.saved(session.save(), "a save", bot_named), bot_named)) == [0, 1]
    assert session.seen_by(1).evaluate("me.bid") == bid
    assert session.seen_by(1).log()[-1].text == f"Revealed: Player 1's bid is {bid}"
    assert session.seen_by(2).log()[-1].text == "Player 1 chooses 1"
    session.choose(0, 0)
    assert session.seen_by(1).log()[-1].text == "Player 1 chooses 2"
    with pytest.raises(SecretError):
        session.seen_by(1).evaluate("me.bid")


def test_a_fresh_deal_keeps_a_track_that_was_revealed_to_the_seat():
    game = played(load_text(BIDS).start(oracle=drawing(1)), "1").clone()
    assert {game.resample(1, seed).evaluate("me.bid") for seed in range(12)} == {102}
    assert len({game.resample(2, seed).evaluate("me.bid") for seed in range(12)}) > 1


MIXED = """\
game "Votes"
  players 2
card Card
deck pile of Card
  | name |
  | Yes  |
  | No   |
zone urn of Card, hidden
zone table of Card
player
  zone hand of Card, private
phase main
  deal 2 from pile to last(players).hand
  ask last(players) for vote in last(players).hand
  move vote to urn
  say "{vote} goes in first."
  move last(players).hand to urn
  MIXING
  ask first(players) for n in 1..2
"""


@pytest.mark.parametrize(
    "mixing", ["shuffle urn\n  deal 1 from urn to table", "pick shown from urn at random\n  move shown to table"]
)
def test_a_card_that_is_turned_up_after_mixing_is_not_named_in_the_lines_before(mixing):
    rules = load_text(MIXED.replace("MIXING", mixing))
    for seed in range(2):
        for vote in "Yes", "No":
            game = played(rules.start(seed=seed), vote)
            assert story(game, 0)[:2] == ["Player 2 chooses a Card", "a Card goes in first."]
    dealt = {story(game.resample(0, seed), 1)[1] for seed in range(16)}
    assert dealt == {"Player 2 chooses Yes", "Player 2 chooses No"}


def test_a_card_that_is_turned_up_without_mixing_is_named_in_the_lines_before():
    game = played(load_text(MIXED.replace("MIXING", "deal 1 from urn to table")).start(), "No")
    assert story(game, 0)[:2] == ["Player 2 chooses No", "No goes in first."]
