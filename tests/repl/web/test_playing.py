"""Who may move and undo, and what bots, hints and mistakes in the rules do to a table."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from rulebones.interpreter import resume

from .clients import Client, choices_in, next_parts, text_of, until


def test_a_move_reaches_the_other_pages(serve):
    table = serve("tic_tac_toe")
    with table.seats[1].follow() as rival, table.spectator.follow() as spectator:
        assert "Waiting for Player 1" in text_of(next_parts(rival)["choices"])
        next_parts(spectator)
        table.seats[0].choose("B2")
        assert len(choices_in(next_parts(rival)["choices"])) == 8
        watched = next_parts(spectator)
    assert "Player 1: B2" in text_of(watched["log"])
    assert not choices_in(watched["choices"])


def test_a_double_click_makes_one_move(serve):
    roller = serve("pig", seed=3).seats[0]
    page = roller.page()
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: roller.send("choose", page, choice=0), range(8)))
    assert sorted(reply.status for reply in replies) == [204] + [409] * 7
    assert roller.log.count("Player 1: roll") == 1


def test_a_stale_page_makes_no_move(serve):
    first, second = serve("tic_tac_toe").seats
    stale = first.page()
    first.choose("A1")
    second.choose("B1")
    reply = first.send("choose", stale, choice=2)
    assert (reply.status, "has moved on" in reply.text) == (409, True)
    assert len(first.log) == 2


def test_a_page_from_before_an_undo_makes_no_move(serve):
    first, second = serve("tic_tac_toe").seats
    first.choose("A1")
    stale = second.page()
    first.send("undo")
    second.send("agree")
    first.choose("B2")
    assert second.send("choose", stale, choice=0).status == 409


def test_only_the_waiting_seat_chooses(serve):
    table = serve("tic_tac_toe")
    first, second = table.seats
    assert second.send("choose", choice=0)[:2] == (409, "It is not your turn to choose.")
    assert second.request("choose", first.form(choice=0)).status == 403
    for command in "choose", "undo", "agree", "decline", "hint", "go-on":
        assert table.spectator.request(command, first.form(choice=0)).status == 403
    assert not first.log


def test_simultaneous_answers_do_not_collide(serve):
    seats = serve("dumpling_cart", players=5).seats
    pages = [seat.page() for seat in seats]
    kept = [max(choices_in(page)) for page in pages]
    with ThreadPoolExecutor(5) as pool:
        sent = pool.map(
            lambda seat, page, card: seat.send("choose", page, choice=choices_in(page)[card]), seats, pages, kept
        )
        assert [reply.status for reply in sent] == [204] * 5
    assert [line for line in seats[0].log if " chooses " in line] == [
        f"Player {seat} chooses {card}" for seat, card in enumerate(kept, 1)
    ]


def test_an_unseen_answer_is_taken_back_without_asking_or_disturbing_anyone(serve):
    first, second, third = serve("sealed_bids", players=3).seats
    waiting_page = third.page()
    first.choose("4", "done")
    second.choose("1", "2")
    assert "You chose: 4" in first.text
    assert first.send("undo").status == 204
    first.choose("2", "done")
    assert third.send("choose", waiting_page, choice=choices_in(waiting_page)["done"]).status == 204
    assert {"Player 1's bid: 0 → 2", "Player 2's bid: 0 → 3"} <= set(third.log)


def test_an_undo_needs_every_other_person(serve):
    first, second, third = serve("pig", players=3, seed=3).seats
    first.choose("roll", "hold")
    before = first.log
    assert first.send("undo").status == 204
    assert "Player 1 asks to take back “Player 1: hold”" in second.text
    first.send("agree")
    second.send("agree")
    second.send("agree")
    assert first.log == before
    third.send("agree")
    assert first.log == before[: before.index("Player 1: hold")]
    assert "hold" in first.choices


def test_nobody_undoes_another_players_move(serve):
    first, second = serve("tic_tac_toe").seats
    first.choose("A1")
    assert second.send("undo")[:2] == (409, "You have no move to take back.")
    second.choose("B1")
    first.send("undo")
    asked = second.page()
    second.send("decline", asked)
    assert "Player 2 did not agree" in first.text
    assert second.send("agree", asked).status == 409
    assert first.log == ["Player 1: A1", "Player 2: B1"]
    first.send("undo")
    second.send("agree")
    assert not first.log


def test_a_move_ends_a_request_to_undo(serve):
    first, second = serve("tic_tac_toe").seats
    first.choose("A1")
    first.send("undo")
    asked = second.page()
    second.choose("B1")
    assert second.send("agree", asked).status == 409
    assert len(first.log) == 2
    assert "the request to undo has ended" in first.text


def test_a_waiting_player_sees_their_own_hand(serve):
    second = serve("fiefdom", players=2).seats[1]
    assert 'data-zone="player2.hand"' in second.page()


def test_what_is_typed_is_never_taken_for_another_choice(serve, write):
    rules = """
        game "Bids"
          players 1
        phase main
          ask first(players)
        action bid "bid {n}" during main
          choose n in 1..10
          require n > 2, "The least bid is 3."
    """
    me = serve(write("bids.rules", rules)).seats[0]
    ten = me.choices["bid 10"]
    assert "The least bid is 3." in me.send("enter", text="bid 1", choice=ten).text
    assert me.send("enter", text="fold", choice="")[:2] == (409, "That fits none of the choices.")
    me.send("enter", text="b 10", choice=ten)
    assert me.log[0] == "Player 1: bid 10"


def test_one_person_takes_several_seats(serve):
    table = serve("pig", players=3, seed=3)
    both = Client(table.seats[0].url[:-1] + "-" + table.seats[1].url.split("/")[-2] + "/")
    both.choose("roll", "hold", "roll")
    assert [line for line in both.log if line.endswith(": roll")] == ["Player 1: roll", "Player 2: roll"]
    assert both.request("?seat=2").status == 403
    both.send("undo", both.page("?seat=0"))
    assert "Waiting for Player 3 to agree" in both.text


def test_bots_play_as_they_do_at_the_prompt(serve, bones):
    table = serve("game_of_bones", bots={0: "greedy", 1: "random"}, seed=4)
    until(lambda: "Game over" in table.spectator.text)
    prompt = bones("play game_of_bones --bot greedy,random --seed 4").out
    moves = [line for line in table.spectator.log if ": play " in line]
    assert len(moves) > 10
    assert moves == [line for line in prompt.splitlines() if ": play " in line]


def test_a_lone_person_undoes_at_once_and_the_bot_plays_on(serve):
    me = serve("tic_tac_toe", bots={1: "random"}).seats[0]
    me.choose("A1")
    until(lambda: me.choices)
    page = me.page()
    assert [me.send("undo", page).status, me.send("undo", page).status] == [204, 409]
    assert len(me.choices) == 9
    me.choose("C3")
    assert "C3" not in until(lambda: me.choices)


def test_a_slow_bot_holds_up_nothing(serve):
    me = serve("game_of_bones", bots={1: "search:999999999"}).seats[0]
    me.choose(min(me.choices))
    assert "Waiting for Player 2" in me.text
    assert me.send("undo").status == 204
    me.send("hint")
    until(lambda: "A bot would choose" in me.text)


def test_a_hint_is_for_its_seat_alone(serve):
    first, second = serve("tic_tac_toe").seats
    for seat, cell in (first, "A1"), (second, "A2"), (first, "B1"), (second, "B2"):
        seat.choose(cell)
    assert second.send("hint").status == 409
    first.send("hint")
    until(lambda: "A bot would choose C1." in first.text)
    assert "would choose" not in second.text


def test_forced_choices_can_be_skipped(serve):
    roller = serve("pig", seed=3, skip_forced=True).seats[0]
    until(lambda: "hold" in roller.choices)
    assert roller.log[0] == "Player 1: roll"


FAULTY = """
    game "Faulty"
      players 2
    player
      track code = 0{privacy}
    track total = 0
    phase main
      take turns as p
        ask p for n in 0..2 "Divide"
        add 2 / n to total
    invariant is_small
      expect total < 2
    strategy zero
      prefer n during main by 0 - n
    strategy broken
      prefer n during main by 1 / n
"""


@pytest.mark.parametrize("is_secretive", [False, True])
def test_a_move_that_fails_changes_nothing(serve, write, capfd, is_secretive):
    table = serve(write("faulty.rules", FAULTY.format(privacy=", private" * is_secretive)))
    first = table.seats[0]
    reply = first.send("choose", choice=0)
    assert reply.status == 409
    assert ("add 2 / n to total" in reply.text) != is_secretive
    assert "add 2 / n to total" in capfd.readouterr().err
    first.choose("2")
    assert first.log == ["Player 1 chooses 2"]


def test_a_broken_invariant_is_announced_and_play_goes_on(serve, write):
    table = serve(write("faulty.rules", FAULTY.format(privacy="")))
    table.seats[0].choose("1")
    assert "The invariant 'is_small' is broken, at faulty.rules:11. total is 2." in table.spectator.text
    table.seats[1].choose("2")
    assert resume(table.save).evaluate("total") == 3


@pytest.mark.parametrize(("bot", "line"), [("zero", "add 2 / n to total"), ("broken", "prefer n during main by 1 / n")])
def test_a_bot_that_fails_is_held(serve, write, bot, line):
    me = serve(write("faulty.rules", FAULTY.format(privacy="")), bots={1: bot}).seats[0]
    me.choose("2")
    until(lambda: "Let the bots go on" in me.text)
    assert line in me.text
    assert me.send("go-on").status == 204
    until(lambda: "Let the bots go on" in me.text)
    me.send("undo")
    assert len(me.choices) == 3


def test_a_mistake_in_a_label_is_shown_and_can_be_undone(serve, write):
    rules = """
        game "Label"
          players 1
        track steps = 0
        phase main
          ask first(players), until done
        action go "go {2 / (1 - steps)}" during main
          add 1 to steps
    """
    me = serve(write("label.rules", rules), skip_forced=True).seats[0]
    me.choose("go 2")
    assert "label.rules:6:16: this divides by zero" in me.text
    assert me.request("about?word=go").status == 409
    me.send("undo")
    assert "go 2" in me.choices
