"""A session on a fresh deal, whose history may have choices that the rules did not offer."""

from pathlib import Path
from random import Random

import pytest

from rulebones.interpreter import load, load_text
from rulebones.interpreter.game.history import Unoffered, steps_of
from rulebones.interpreter.game.records import encode_move
from rulebones.interpreter.game.saves import read_document
from rulebones.interpreter.playtest.bots.players import bot_named
from rulebones.interpreter.session import Opening, Refused, Session
from rulebones.interpreter.session.narration import story

TESTS = Path(__file__).parents[2]
LOWEST = """game "Lowest"
  players 2
card Card
  has rank: number
deck pile of Card
  | name  | rank |
  | One   | 1    |
  | Two   | 2    |
  | Three | 3    |
  | Four  | 4    |
  | Five  | 5    |
  | Six   | 6    |
zone table of Card
player
  zone hand of Card, private
phase main
  shuffle pile
  for p in players
    deal 2 from pile to p.hand
  repeat 2 times
    for p in players
      ask p for c in p.hand if c.rank is min(other.rank for other in p.hand)
      move c to table
"""
AT_ONCE = LOWEST.replace("for p in players\n      ask p for", "ask each p in players for")


def opened(document, **preferences):
    opening = Opening.saved(document, "save", bot_named)
    assert not opening.problems
    for name, value in preferences.items():
        setattr(opening.preferences, name, value)
    return Session(opening, bot_named)


def with_highest_card_played(text):
    """A game in which Player 1 has played the card that it was not offered, and Player 2 is to choose."""
    game = load_text(text).start(seed=1)
    (offered,) = game.state.moves
    (held,) = (card for card in game.state.contents[game.state.players[0].zones[0].index] if card not in offered.values)
    game.act(Unoffered(encode_move(type(offered)(offered.live, (held,)))))
    return game, held.name


@pytest.mark.parametrize("text", [LOWEST, AT_ONCE], ids=["in turn", "at once"])
def test_an_unoffered_choice_is_logged_undone_and_saved(text):
    game, name = with_highest_card_played(text)
    session = opened(game.document())
    session.choose(1, 0)
    log, saved = session.seen_by(1).log(), session.save()
    assert f"Player 1 chooses {name}" in [line.text for line in log]
    assert opened(saved).seen_by(1).log() == log
    with pytest.raises(Refused, match="no scenario can play it"):
        session.as_scenario("played")
    session.hand_to(0)
    session.undo(2)
    assert session.seen_by(0).evaluate("count(first(players).hand)") == "2"
    assert 0 in session.waiting
    session.redo()
    assert session.save()["steps"] == saved["steps"]


def test_an_unoffered_answer_stays_when_a_rival_undoes_its_own():
    game, name = with_highest_card_played(AT_ONCE)
    session = opened(game.document())
    session.choose(1, 0)
    session.hand_to(1)
    session.undo()
    assert (session.waiting, session.seen_by(0).view().answer) == ((1,), name)


def test_a_bots_unoffered_choice_is_not_undone_as_a_persons():
    session = opened(with_highest_card_played(LOWEST)[0].document(), bots={0: "random"})
    with pytest.raises(Refused, match="nothing to undo"):
        session.undo()


def test_a_real_card_can_replace_one_that_an_unoffered_choice_named():
    game, _ = with_highest_card_played(AT_ONCE)
    session = opened(game.document(), bots={0: "random"}, real_draws=True)
    request = session.choose(1, 0).request
    name = next(name for name in request.cards if name not in str(game.view(0)))
    assert session.answer(name).request is None
    assert f"Player 1 chooses {name}" in [line.text for line in session.seen_by(1).log()]


def test_why_counts_the_same_steps_in_a_fresh_deal():
    game = load_text(LOWEST).start(seed=1)
    game.choose(game.choices[0])
    game.choose(game.choices[0])
    for each in game, game.resample(0, 1):
        when = opened(each.document()).seen_by(0).why("table").change.when
        assert when.startswith('after "Player 2 chooses') and "ago" not in when


def test_an_old_save_with_a_fresh_deal_makes_no_scenario():
    session = opened(read_document(TESTS / "compatibility/format_1/redeal_unshuffled.json"))
    with pytest.raises(Refused, match="no scenario can play it"):
        session.as_scenario("played")


@pytest.mark.slow
def test_a_late_fresh_deal_of_a_trick_taking_game_opens():
    game, random = load(TESTS / "examples/clumsy/trumps.rules").start(4, seed=2), Random(2)
    for _ in range(20):
        game.choose(random.choice(list(game.choices)))
    deals = (game.resample(game.seat, seed) for seed in range(1, 30))
    fresh = next(deal for deal in deals if any(isinstance(link.act, Unoffered) for link in steps_of(deal.past)))
    session = opened(fresh.document())
    assert story(session.seen_by(None).game, game.seat) == story(game, game.seat)
    log = session.seen_by(game.seat).log()
    assert opened(session.save()).seen_by(game.seat).log() == log
    for _ in range(20):
        session.undo()
        assert session.seen_by(None).trace() is not None and session.seen_by(None).why("count(trick)")
    assert session.seen_by(None).evaluate("[count(p.hand) for p in players]") == "9, 9, 9, 9"
