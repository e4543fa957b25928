"""Real dice, real cards and breakpoints stop a step with a request, and an answer takes it up again."""

import pytest

from rulebones.interpreter.session import Refused
from rulebones.interpreter.session.records.explanations import BreakReached, InvariantBroken, TraceLine
from rulebones.interpreter.session.records.updates import (
    AnswerRefused,
    CardRequest,
    HandOverRequest,
    PauseRequest,
    RollRequest,
    UnusedAnswers,
    Update,
    Watched,
)

D6 = RollRequest("d6", ("1", "2", "3", "4", "5", "6"))


def test_each_real_die_is_a_request(sit, choose):
    session = sit("market", real_dice=True)
    assert choose(session, "gamble").request == D6
    assert session.answer("6") == Update((), D6)
    assert session.answer("7") == Update((AnswerRefused("roll", "This die has no face '7'."),), D6)
    assert session.answer("5", "4") == Update((UnusedAnswers("roll", ("4",)),), None)
    assert session.seen_by(0).evaluate("luck") == "11"


def test_a_typed_line_may_answer_for_several_dice(sit, choose):
    session = sit("market", real_dice=True)
    for line, total in ("6 5", "11"), ("1, 2", "3"):
        choose(session, "gamble")
        with pytest.raises(Refused, match="An answer is a text"):
            session.answer(6)
        assert session.answer_line(line) == Update((), None)
        assert session.seen_by(0).evaluate("luck") == total


def test_an_empty_answer_leaves_the_roll_to_the_computer(sit, choose):
    real, plain = sit("market", real_dice=True), sit("market")
    choose(real, "gamble")
    real.answer("", "")
    choose(plain, "gamble")
    assert real.seen_by(0).log() == plain.seen_by(0).log()


@pytest.mark.parametrize("real_draws", [False, True])
def test_until_a_request_is_answered_or_given_up_nothing_else_is_played(sit, choose, real_draws):
    session = sit("market", real_dice=True, real_draws=real_draws)
    before = session.seen_by(0).view()
    choose(session, "gamble")
    assert (session.waiting, session.seen_by(0).view().decision) == ((), None)
    for command in lambda: session.choose(0, 0), lambda: session.edit(0, "set luck to 1"), session.undo, session.resume:
        with pytest.raises(Refused):
            command()
    assert session.advance() == Update((), D6)
    session.give_up()
    assert (session.request, session.seen_by(0).view()) == (None, before)


def test_each_person_names_their_own_real_card(sit, choose):
    session = sit("kuhn_poker", real_draws=True)
    for seat, card in enumerate(["King", "Jack"]):
        assert session.request == HandOverRequest(seat)
        origin = f"From pile to Player {seat + 1}'s hand"
        assert session.answer().request == CardRequest(origin, ("Jack", "Queen", "King"), "")
        assert session.reader == seat
        session.answer(card)
    choose(session, "bet")
    choose(session, "call")
    assert "Player 1 wins." in session.seen_by(1).view().result


def test_a_breakpoint_pauses_inside_the_step_where_questions_can_be_asked(sit, choose):
    session = sit("market")
    me = session.seen_by(0)
    session.debugger.add_breakpoint("coins < 10")
    assert session.debugger.add_watch("coins") == (Watched("coins", None, "10", None),)
    choose(session, "shop")
    update = choose(session, "apple, pear, plum")
    watched, _, stopped = update.notices
    assert (update.request, watched.new, stopped.reasons[0]) == (PauseRequest(), "4", BreakReached(1, "coins < 10"))
    assert me.where().citation.source == "subtract price * count(fruits) from coins"
    assert (me.evaluate("coins"), [caller.text for caller in me.where().callers]) == (
        "4",
        ["action shop", "phase main"],
    )
    assert session.resume() == Update((), None), "the second run of the step reports nothing again"
    assert me.evaluate("coins") == "4"


def test_stepping_with_real_dice_traces_each_event_once_and_asks_for_each_die_once(sit):
    def run(pause_at):
        session = sit("skirmish", real_dice=True)
        session.debugger.tracing, events, dice, pauses = True, [], 0, 0
        while len(session.save_steps()) < 8 and not session.over:
            if isinstance(session.request, RollRequest):
                dice += 1
                update = session.answer(session.request.faces[dice % len(session.request.faces)])
            elif session.request:
                pauses += 1
                update = session.resume(pause_at)
            else:
                session.resume(pause_at)
                update = session.choose(0, len(session.seen_by(0).labels()) - 1)
            events += (notice for notice in update.notices if isinstance(notice, TraceLine))
        return (events, dice, session.save_steps()), pauses

    (straight, none), (stepped, many) = run(None), run("step")
    assert straight == stepped and straight[1] > 1 and none == 0 < many


def test_a_broken_invariant_pauses_with_its_values(sit, choose):
    session = sit("market")
    update = choose(session, "gift")
    (reason,) = update.notices[-1].reasons
    assert isinstance(reason, InvariantBroken) and (reason.name, update.request) == ("gifts_are_small", PauseRequest())
    assert ("coins", "15") in reason.values
    assert session.resume() == Update((), None) and session.faulted
