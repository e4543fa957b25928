"""`ask each` in a session: readers answer in any order, and learn nothing of one another's answers."""

from contextlib import suppress
from random import Random

import pytest

from rulebones.interpreter import load_text
from rulebones.interpreter.playtest.bots.players import bot_named
from rulebones.interpreter.session import ONLOOKER, Opening, Refused, Session


@pytest.fixture
def bidding(sit):
    def after(*entries, **preferences):
        session = sit("sealed_bids", players=3, **preferences)
        for seat, text in entries:
            session.enter(seat, text)
        return session

    return after


def bids(session):
    return session.seen_by(None).evaluate("[p.bid for p in players]")


def undone(session, reader, count=1):
    session.hand_to(reader)
    (notice,) = session.undo(count).notices
    return notice.step, notice.marked


def test_each_waiting_reader_has_a_decision(bidding):
    session = bidding((2, "4"), (1, "1, 2"))
    views = [session.seen_by(reader).view() for reader in (0, 1, 2, ONLOOKER)]
    assert {view.waiting for view in views} == {(0, 2)}
    assert [view.decision and view.decision.seat for view in views] == [0, None, 2, None]
    assert [view.answer for view in views] == [None, "1, 2", None, None]
    assert session.seen_by(2).labels() == ("1", "2", "done")
    with pytest.raises(Refused, match="waiting for Player 1 and Player 3"):
        session.choose(1, 0)


def test_a_list_that_is_too_long_does_not_spill_into_a_rivals_answer(bidding):
    session = bidding((0, "1"))
    session.choose(2, 0, 0, 0)
    assert session.waiting == (0, 1)


def test_why_not_and_hints_are_for_the_readers_own_decision(bidding):
    session = bidding((0, "4, 1"), (1, "2, 1"), (2, "1, done"), (0, "2"), (2, "4"))
    assert "taken already" in session.seen_by(2).why_not("4").reasons[0].text
    assert "coins" in session.seen_by(2).why_not("1").reasons[0].text
    assert [session.hint(seat, "by_seat").label for seat in (1, 2)] == ["4", "2"]


def all_that_is_shown(session, reader):
    seen = session.seen_by(reader)
    shown = [seen.view(), seen.log(), seen.trace(), seen.why(), seen.why("last(players).bid"), seen.where()]
    session.hand_to(reader)
    shown += [session.news(), session.due, session.reload(session.rules, "again")]
    with suppress(Refused):
        shown += [session.undo(), seen.view(), seen.log()]
    return shown


@pytest.mark.parametrize("reader", [0, ONLOOKER])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        ([], [(2, "4")]),
        ([(1, "done")], [(2, "4"), (1, "4"), (1, "2")]),
        ([(0, "2"), (1, "done")], [(1, "4"), (0, "2"), (2, "4"), (1, "2")]),
    ],
)
def test_nothing_shows_but_who_has_finished(bidding, reader, one, other):
    first_round = [(0, "1, done"), (1, "done"), (2, "1, done")]
    assert all_that_is_shown(bidding(*first_round, *one), reader) == all_that_is_shown(
        bidding(*first_round, *other), reader
    )


def test_a_secret_answer_is_traced_for_its_player_alone(sit):
    session = sit(
        load_text("""game "Votes"
  players 2
player
  track vote = 0, private
phase main
  ask each p in players for n in 1..2, secretly
    if n is 2
      set p.vote to n
  ask first(players) for m in 1..2
""")
    )
    session.enter(1, "2")
    session.enter(0, "1")
    assert [line.text for line in session.seen_by(0).trace()] == ["Player 1 chooses 1"]
    assert [line.text for line in session.seen_by(0).log()] == ["Player 1 chooses 1"]


def test_undo_takes_back_the_readers_whole_answer_and_keeps_the_others(bidding):
    session = bidding((0, "1"), (2, "4"), (0, "2"), (1, "2, done"))
    saved = session.save()
    assert undone(session, 0) == ("Player 1's answer", False)
    assert session.waiting == (0, 2)
    session.redo()
    assert session.save() == saved
    session.undo()
    session.enter(0, "4, done")
    session.enter(2, "1")
    assert bids(session) == "4, 2, 5"


def test_undo_after_the_answers_are_shown_is_marked(bidding):
    session = bidding((0, "done"), (1, "1, 2"), (2, "done"))
    assert undone(session, 1) == ("Player 2's answer", True)
    assert session.waiting == (1,)
    assert undone(session, 1, 5) == ("Player 1's answer", False)
    assert session.waiting == (0, 1, 2)
    session.redo(2)
    assert bids(session) == "0, 3, 0"


def test_bots_answer_without_waiting_and_are_not_undone(bidding):
    session = bidding(bots={0: "by_seat", 2: "by_seat"})
    assert session.waiting == (1,)
    session.enter(1, "done")
    assert bids(session) == "3, 0, 6"
    session.play_on()
    session.undo()
    assert (session.waiting, bids(session)) == ((1,), "0, 0, 0")


def test_a_bot_takes_over_the_readers_seat_only(bidding):
    session = bidding()
    session.take_over(2, "auction", "by_seat")
    session.play_on()
    assert session.waiting == (0, 1)


def test_whoever_answers_last_keeps_the_screen(bidding):
    session, holders = bidding(), []
    assert session.hot_seat
    while not session.over:
        holders.append(session.due)
        session.hand_to(session.due)
        session.enter(session.reader, "done")
    assert holders == [0, 1, 2, 2, 0, 1]


@pytest.mark.parametrize("seed", range(3))
def test_any_order_with_undos_saves_and_makes_a_scenario(bidding, seed):
    session, random = bidding(), Random(seed)
    for _ in range(9):
        if session.over:
            break
        seat = random.choice(session.waiting)
        session.choose(seat, random.randrange(len(session.seen_by(seat).labels())))
        if random.random() < 0.2:
            undone(session, seat)
    opened = Session(Opening.saved(session.save(), "save", bot_named), bot_named)
    for reader in range(3):
        assert opened.seen_by(reader).view() == session.seen_by(reader).view()
    assert opened.seen_by(None).log() == session.seen_by(None).log()
    assert session.as_scenario("played").problem == ""


def test_why_not_knows_the_local_names(sit):
    session = sit(
        load_text("""game "Limits"
  players 2
phase main
  let most = 3
  ask each p in players for n in 1..9 if n + p.seat <= most
    say "{n}"
""")
    )
    assert session.seen_by(0).why_not("2").reasons[0].text == "You can: it is choice 2, 2."
    assert "most (3)" in session.seen_by(1).why_not("2").reasons[0].text
