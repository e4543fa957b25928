"""Whole games through a session, with no terminal."""

import json
import subprocess
import sys
from itertools import zip_longest
from pathlib import Path
from random import Random

import pytest

from rulebones.interpreter import RuleError, SetupError, load, load_text
from rulebones.interpreter.playtest.bots.players import bot_named
from rulebones.interpreter.runtime import limits
from rulebones.interpreter.session import (
    ONLOOKER,
    NoSuchChoice,
    NotNow,
    Opening,
    Preferences,
    Refused,
    Session,
    as_data,
)
from rulebones.interpreter.session.narration import sentence, story
from rulebones.interpreter.session.records.updates import News, StepFailed, TooManyDecisions, Undone

COUNTING = """game "Counting"
  players 1
track total = 0
phase main
  while true
    ask first(players) for n in [1, 2]
    add 1 * n to total
"""


def told(updates):
    news = (notice for update in updates for notice in update.notices if isinstance(notice, News))
    return [sentence(line) for notice in news for line in notice.lines]


@pytest.mark.parametrize("name", ["pig", "tic_tac_toe", "kuhn_poker", "game_of_bones", "spies"])
def test_a_whole_game_goes_as_it_does_through_the_python_api(sit, name):
    session, random = sit(name, seed=5), Random(1)
    game = session.rules.start(seed=5)
    while not game.over:
        view = session.seen_by(game.seat).view()
        assert (view.waiting, view.result) == ((game.seat,), None)
        assert [choice.label for choice in view.decision.choices] == game.choices.labels
        choice = random.choice(view.decision.choices)
        session.choose(game.seat, choice.index)
        game.choose(choice.label)
    view = session.seen_by(ONLOOKER).view()
    assert (session.over, view.waiting, view.result) == (True, (), story(game, ONLOOKER)[-1])
    assert [sentence(line) for line in session.seen_by(1).log()] == story(game, 1)


def test_a_bot_is_any_callable_and_the_news_tells_each_line_once(sit):
    opening = Opening.new(sit("tic_tac_toe").rules)
    opening.preferences.bots = {1: "last"}
    session = Session(opening, lambda _rules, _name: lambda game, _random: len(game.choices) - 1)
    updates = [session.play_on()]
    while not session.over:
        updates += [session.choose(0, 0), session.play_on()]
    assert "Player 1 wins" in session.seen_by(0).view().result
    assert [line.split()[-1] for line in told([*updates, session.news()])] == ["A1", "C3", "B1", "B3", "C1"]


def test_what_cannot_be_done_is_refused_and_changes_nothing(sit):
    session = sit("tic_tac_toe")
    before = session.save()
    for command in (
        lambda: session.choose(1, 0),
        lambda: session.choose(ONLOOKER, 0),
        lambda: session.choose(2, 0),
        lambda: session.choose(0, 9),
        lambda: session.choose(0, -1),
        lambda: session.choose(0, "A1"),
        lambda: session.choose(0),
        lambda: session.choose(0, 0, 0),
        lambda: session.choose(0.0, 0),
        lambda: session.enter(1, "A1"),
        lambda: session.answer_line("6"),
        lambda: session.resume("later"),
        lambda: session.answer("6"),
        lambda: session.hand_to(7),
        lambda: session.take_over(0, "week", "random"),
        session.give_up,
        session.undo,
        session.redo,
    ):
        with pytest.raises(Refused):
            command()
    with pytest.raises(NoSuchChoice):
        session.enter(0, "Z9")
    with pytest.raises(SetupError):
        session.hint(0, "nobody")
    assert session.save() == before


def test_a_bot_needs_a_seat(sit):
    with pytest.raises(SetupError, match="no seat 2"):
        sit("tic_tac_toe", bots={2: "random"})


def test_a_list_of_choices_never_reaches_into_the_next_seats_decision(sit):
    text = 'game "G"\n  players 2\nphase main\n  ask first(players) for some in 1..5, taking 2\n'
    session = sit(load_text(text + "  ask last(players) for others in 1..5, taking 2\n"))
    session.choose(0, 0, 0, 0, 0)
    assert session.waiting == (1,)
    assert session.seen_by(1).view().decision.selection.taken == ()


def test_an_entry_that_the_rules_forbid_is_refused_with_the_reason(sit):
    session = sit(load(Path(__file__).with_name("bazaar.rules")))
    assert "buy Teak" in session.seen_by(0).labels()
    with pytest.raises(Refused, match="Tea's colour is blue"):
        session.enter(0, "buy Tea")
    with pytest.raises(Refused, match="Jade cannot be chosen"):
        session.enter(0, "b ja")


def test_a_refusal_says_what_is_in_the_way_without_naming_the_prompts_commands(sit):
    def obstacle(command):
        with pytest.raises(NotNow) as refused:
            command()
        assert "`" not in str(refused.value)
        return refused.value.obstacle

    session = Session(
        Opening.new(sit("pig").rules, seed=1, preferences=Preferences(bots={0: "random", 1: "random"})), bot_named
    )
    assert obstacle(session.save) == "not begun"
    session.advance()
    assert obstacle(lambda: session.choose(1, 0)) == "bot"
    session.resume("step")
    session.advance()
    assert obstacle(session.undo) == "paused"
    session.resume()
    session.play_on()
    assert obstacle(lambda: session.choose(0, 0)) == "over"


def test_a_loaded_game_brings_its_bots_and_keeps_the_real_dice(sit):
    session = sit("tic_tac_toe", real_dice=True)
    session.load(Opening.saved(sit("pig", bots={1: "random"}).save(), "a save", bot_named))
    assert session.preferences.bots == {1: "random"}
    assert session.enter(0, "roll").request.faces == ("1", "2", "3", "4", "5", "6")


def test_undo_takes_back_the_bots_reply_too_and_redo_restores_it(sit):
    session = sit("tic_tac_toe", bots={1: "random"})
    me = session.seen_by(0)
    before = me.view()
    session.choose(0, 4)
    session.play_on()
    after = me.view()
    assert len(after.decision.choices) == 7
    assert session.undo().notices == (Undone(f"Player 1: {before.decision.choices[4].label}", marked=False),)
    assert me.view() == before
    session.redo()
    assert me.view() == after


def test_an_undo_after_a_roll_is_marked_in_the_log(sit, choose):
    session = sit("market")
    choose(session, "gamble")
    assert session.undo().notices[0].marked
    assert [line.sort for line in session.seen_by(0).log()] == ["mark"]


def test_a_rule_error_is_a_notice_and_leaves_the_game_as_it_was(sit, choose):
    session = sit("market")
    (notice,) = choose(session, "trip").notices
    assert isinstance(notice, StepFailed) and "divides by zero" in notice.message
    assert (session.faulted, session.seen_by(0).evaluate("coins")) == (True, "10")


def test_a_rule_error_in_the_set_up_is_raised(sit):
    with pytest.raises(RuleError, match="divides by zero"):
        sit(load_text(COUNTING.replace("  while true", "  set total to 1 / total\n  while true")))


def test_an_edit_is_a_step_and_why_finds_it(sit):
    session = sit("market")
    session.edit(0, "set coins to 3; add 1 to coins")
    why = session.seen_by(0).why("coins")
    assert (why.value, why.change.text) == ("coins is 4", "coins: 3 → 4")
    session.undo()
    assert session.seen_by(0).evaluate("coins") == "10"


CAMP = """game "Camp"
  players 1
card Log
piece Cart
  track wear = 0
  zone load of Log
zone yard of Cart
phase main
  create Cart in yard as cart
  add 2 to cart.wear
  create Log in cart.load
  while true
    ask first(players) for n in [1, 2]
"""


@pytest.mark.parametrize(
    ("question", "change"),
    [
        ("log", "Log is made in Cart's load"),
        ("cart wear", "Cart's wear: 0 → 2"),
        ("first(yard).load", "Log is made in Cart's load"),
    ],
)
def test_why_finds_what_happened_to_a_created_thing(sit, choose, question, change):
    session = sit(load_text(CAMP))
    choose(session, "1")
    assert session.seen_by(0).why(question).change.text == change
    session.undo()
    assert session.seen_by(0).why(question).change.text == change


def test_a_hint_is_what_the_bot_plays_when_it_takes_over(sit):
    session = sit("tic_tac_toe", bots={1: "random"})
    hint = session.hint(0, "random")
    session.take_over(0, "game", "random")
    session.play_on()
    assert session.over and session.seen_by(0).log()[0].text == f"Player 1: {hint.label}"


def test_a_save_is_json_and_opens_at_the_same_view(sit, choose):
    session = sit("spies")
    for entry in "111", "lay almond", "212":
        choose(session, entry)
    opened = Session(Opening.saved(json.loads(json.dumps(session.save())), "a save", bot_named), bot_named)
    assert all(opened.seen_by(seat).view() == session.seen_by(seat).view() for seat in (0, 1))


def test_reloading_plays_the_game_again_by_other_rules(sit, choose):
    session = sit(load_text(COUNTING))
    me = session.seen_by(0)
    for entry in "1", "2", "1":
        choose(session, entry)
    assert session.reload(load_text(COUNTING.replace("1 * n", "10 * n")), "tens").misfit is None
    assert me.evaluate("total") == "40"
    misfit = session.reload(load_text(COUNTING.replace("[1, 2]", "[1, 3]")), "threes").misfit
    assert (misfit.number, misfit.step, me.evaluate("total")) == (3, "Player 1 chooses 2", "1")


def test_a_scenario_that_answers_with_a_list_can_be_viewed_at_every_step(sit):
    scenario = 'scenario s\n  do main\n    answer "1, 2, 3", "4"\n    halt\n'
    text = 'game "G"\n  players 1\nphase main\n  ask first(players) for some in 1..5, taking 3\n'
    text += "  ask first(players) for one in 1..5\n  ask first(players) for other in 1..5\n"
    session = Session(Opening.new(load_text(text + scenario), scenario="s"), bot_named)
    session.play_on()
    session.resume()
    session.play_on()
    assert session.over and len(session.seen_by(None).view().seats) == 1
    session.undo(2)
    assert [each.value for each in session.seen_by(None).view().decision.selection.taken] == [1, 2]


def test_bots_that_never_finish_are_held(sit, monkeypatch):
    monkeypatch.setattr(limits, "DECISIONS", 20)
    session = sit(load_text(COUNTING), bots={0: "random"})
    assert (session.held, len(session.save_steps())) == (True, 21)
    session.resume()
    assert session.play_on().notices[-1] == TooManyDecisions(20)


def test_sessions_that_are_interleaved_do_not_affect_each_other(sit):
    """They share one `Rules`, and each is left in the middle of a step while the others go on."""

    def play(seed, stepping, **preferences):
        session, random = sit("skirmish", seed, **preferences), Random(seed)
        me = session.seen_by(0)
        session.debugger.tracing = stepping
        for _ in range(60):
            if session.request:
                update = session.resume("step") if stepping else session.answer(random.choice(session.request.faces))
            elif session.over or random.random() < 0.1 < len(session.save_steps()) - 1:
                update = session.undo()
            else:
                session.resume("step" if stepping else None)
                update = session.choose(0, random.randrange(len(me.labels())))
            yield update, me.view()

    def games():
        return [play(1, False), play(2, True), play(3, False, real_dice=True)]

    alone = [list(game) for game in games()]
    assert all(any(update.request for update, _ in game) for game in alone[1:])
    assert list(zip_longest(*games())) == list(zip(*alone, strict=True))


def test_a_session_that_passes_a_limit_takes_nothing_from_anothers(sit, choose, monkeypatch):
    monkeypatch.setattr(limits, "STEPS", 50_000)
    rules = load_text(COUNTING.replace("[1, 2]", "[5000, 1000000]").replace("add 1 * n", "repeat n times\n      add 1"))
    greedy, modest = sit(rules), sit(rules)
    for _ in range(12):  # together, the modest steps are far past the limit too
        assert "passes the limit" in choose(greedy, "1000000").notices[0].message
        assert choose(modest, "5000").notices == ()
    assert (greedy.seen_by(0).evaluate("total"), modest.seen_by(0).evaluate("total")) == ("0", "60000")


def test_two_sessions_with_different_limits_each_keep_their_own(sit, choose, monkeypatch):
    """A game takes its limit on steps when it is set up."""
    text = COUNTING.replace("[1, 2]", "[5000, 200000]").replace("add 1 * n", "repeat n times\n      add 1")
    with monkeypatch.context() as patch:
        patch.setattr(limits, "STEPS", 50_000)
        strict = sit(load_text(text))
    roomy = sit(load_text(text))
    for _ in range(2):
        assert choose(roomy, "200000").notices == ()
        assert "passes the limit" in choose(strict, "200000").notices[0].message
        assert choose(strict, "5000").notices == ()
    assert (strict.seen_by(0).evaluate("total"), roomy.seen_by(0).evaluate("total")) == ("10000", "400000")


def test_a_session_does_no_input_or_output(sit, monkeypatch, capfd):
    """Opening a save and `as_scenario` are left out: they load rules, and the parser keeps a cache on disk."""

    def play():
        session = sit("market", real_dice=True, real_draws=True)
        me = session.seen_by(0)
        session.debugger.tracing = True
        given = [session.enter(0, "gamble"), session.answer_line("6 5"), session.edit(0, "set coins to 3")]
        given += [session.enter(0, "trip"), me.view(), me.why("coins"), me.why_not("fly"), me.look_up("pear")]
        given += [session.hint(0, "random"), session.undo()]
        return as_data((*given, me.log())), session.save()

    expected = play()  # this also imports whatever is imported late
    with monkeypatch.context() as patch:
        for name in "builtins.open", "builtins.input", "io.open", "os.open", "os.stat", "sys.stdin":
            patch.setattr(name, None)
        found = play()
    assert found == expected
    assert capfd.readouterr() == ("", "")


def test_a_session_loads_no_terminal_library():
    code = "import sys, rulebones.interpreter.session; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "rulebones.interpreter.session.session" in loaded
    assert not {"rich", "prompt_toolkit", "typer", "rulebones.repl"}.intersection(loaded)
