"""A browser is sent only its seat's view, and cannot work out the dice."""

import re
from collections import Counter
from itertools import count
from pathlib import Path

import pytest
from websockets.exceptions import InvalidStatus

from rulebones.interpreter import load
from rulebones.interpreter.game.saves import read_document
from rulebones.interpreter.playtest.bots.players import bot_named
from rulebones.interpreter.session import Opening, Preferences, Session

from .clients import Client, next_parts, text_of, until

RANDOM_PARTS = re.compile(r"[0-9a-f]{16,}|<!--[0-9a-f]{8}-->")
CARDS = ("Jack", "Queen", "King")


def all_that_is_sent(client):
    """Everything that the link can fetch, including guesses at ids, without tickets and other random names."""
    with client.follow() as socket:
        found = [*next_parts(socket).values()]
    ids = [*(f"%23{number}" for number in range(6)), "player1", "player2", "player1.hand", "player2.hand", "pile"]
    paths = ["", "log", "rules", *(f"about?id={each}&why" for each in ids), *(f"about?word={card}" for card in CARDS)]
    return [RANDOM_PARTS.sub("", each) for each in found + [client.page(path) for path in paths]]


def seed_that_deals(*cards):
    rules = load("kuhn_poker")
    hands = ((seed, rules.start(seed=seed).evaluate("[first(p.hand).name for p in players]")) for seed in count())
    return next(seed for seed, dealt in hands if tuple(dealt) == cards)


def test_games_that_differ_in_a_hidden_card_look_the_same(serve):
    tables = [serve("kuhn_poker", seed=seed_that_deals("Jack", rival)) for rival in ("Queen", "King")]
    for seat, label in (0, "check"), (1, "bet"), (0, "fold"):
        for table in tables:
            table.seats[seat].choose(label)
        one, other = ([all_that_is_sent(each) for each in (*table.seats, table.spectator)] for table in tables)
        assert one[0] == other[0]
        assert one[2] == other[2]
        assert one[1] != other[1]
    for table in tables:  # an undo sends no history either
        table.seats[0].send("undo")
        table.seats[1].send("agree")
    assert all_that_is_sent(tables[0].seats[0]) == all_that_is_sent(tables[1].seats[0])


def test_no_page_has_the_seed_the_key_or_a_link(serve):
    table = serve("kuhn_poker", seed=None)
    saved = read_document(table.save)
    notes = saved["notes"]["play"]
    for client in *table.seats, table.spectator:
        with client.follow() as socket:
            sent = [socket.recv(), client.page(), client.page("log"), client.page("rules")]
        for secret in str(saved["seed"]), notes["luck_key"], *notes["table"]["tokens"], table.save.name:
            assert not any(secret in each for each in sent)


def test_a_spectator_sees_no_hand(serve):
    table = serve("kuhn_poker", seed=seed_that_deals("Jack", "King"))
    assert [[card for card in CARDS if card in each.page()] for each in (*table.seats, table.spectator)] == [
        ["Jack"],
        ["King"],
        [],
    ]
    for path in "", "log", "rules", "about":
        assert table.spectator.request(f"{path}?seat=0").status == 403
        assert table.seats[1].request(f"{path}?seat=0").status == 403


def test_every_address_checks_the_link(serve):
    table = serve("kuhn_poker", bots={1: "random"})
    base, key = re.fullmatch(r"(.*/)(\w+)/", table.seats[0].url).groups()
    bots_key = read_document(table.save)["notes"]["play"]["table"]["tokens"][1]
    for wrong in (
        key[:-1],
        key[:-1] + "01"[key[-1] == "0"],
        "0" * 32,
        bots_key,
        f"{key}-{bots_key}",
        f"{key}-",
        "%C3%A9",
    ):
        stranger = Client(f"{base}{wrong}/")
        for path in "", "log", "rules", "about?id=%231", "scripts/table.js", "pictures/a":
            assert stranger.request(path).status == 404
        assert stranger.request("choose", table.seats[0].form(choice=0)).status == 404
        with pytest.raises(InvalidStatus, match="403"):
            stranger.follow()
        assert not any("Kuhn" in each for each in stranger.received)


def test_links_do_not_follow_from_the_seed(serve):
    urls = [each.url for table in (serve("pig"), serve("pig")) for each in (*table.seats, table.spectator)]
    keys = {re.search("/t/([0-9a-f]{32})/$", url)[1] for url in urls}
    assert len(keys) == 6


def seed_with_a_shield():
    rules = load(str(Path(__file__).parents[2] / "examples/secrets/reaction_tell.rules"))
    return next(seed for seed in count() if rules.start(seed=seed).evaluate("first(last(players).hand).blocks"))


def test_nobody_is_told_who_is_asked_in_secret(serve):
    table = serve("secrets/reaction_tell", seed=seed_with_a_shield())
    first, second = table.seats
    first.choose("1")
    assert "Shield" in second.choices
    for client in first, table.spectator:
        assert "Waiting for a secret choice" in client.text
        assert "is to choose" not in client.text
    assert "Player 2" not in first.send("choose", choice=0).text + first.page("about?id=player1&why")


WOLF = """
    game "Wolf"
      players 4
    option wolf = 2
    card Note
    player
      zone notes of Note, private
    phase main
      for each in players
        create Note in each.notes
      {ask} for n in 1..{most} "Howl", secretly{block}
      ask first(players) for n in 1..2 "Sleep"
    board turn
      status "{{chooser}} is to move"
      show chooser.notes as "Your hand"
"""


@pytest.mark.parametrize("ask", ["ask item(players, wolf)", "ask each p in [item(players, wolf), last(players)]"])
def test_a_board_does_not_tell_who_is_asked_in_secret(serve, write, ask):
    name = write("wolf.rules", WOLF.format(ask=ask, most=2, block='\n        say "Awoo"' * ("each" in ask)))
    tables = [serve(name, options={"wolf": seat}) for seat in (2, 3)]
    one, other = (
        [all_that_is_sent(each) for each in (table.seats[0], table.seats[3], table.spectator)] for table in tables
    )
    assert one == other
    assert "Player 2 is to move" in tables[0].seats[1].text


def test_a_reload_does_not_tell_who_chose_in_secret(serve, write):
    table = serve(write("wolf.rules", WOLF.format(ask="ask item(players, wolf)", most=3, block="")), author=True)
    table.seats[1].choose("3")
    write("wolf.rules", WOLF.format(ask="ask item(players, wolf)", most=2, block=""))
    notice = until(lambda: re.search("went back.*comes back", table.spectator.text))[0]
    assert "Player" not in notice


def test_a_bots_secret_choice_sends_nothing(serve, monkeypatch):
    monkeypatch.setattr("rulebones.repl.web.feed._LONGEST_SECRET_WAIT", 300)
    me = serve("secrets/reaction_tell", seed=seed_with_a_shield(), bots={1: "random"}).seats[0]
    with me.follow() as socket:
        next_parts(socket)
        me.choose("1")
        assert "Again" in text_of(next_parts(socket)["choices"])


def test_part_of_a_simultaneous_answer_sends_nothing(serve):
    first, second = serve("sealed_bids").seats
    with second.follow() as socket:
        next_parts(socket)
        first.choose("4")
        first.send("undo")
        first.choose("1", "2")
        update = next_parts(socket)
    assert update.keys() == {"seats"}
    assert text_of(update["seats"]).count("is to choose") == 1


DICE = """
    game "Dice"
      players 1
    die d6: 1, 2, 3, 4, 5, 6
    phase main
      while true
        ask first(players) for n in [1, 600] "How many?"
        repeat n times
          roll d6 as rolled
"""


def rolls_in(session):
    return [line.items[0] for line in session.seen_by(0).log() if line.sort == "roll"]


def session_after_600_rolls(rules, key):
    session = Session(Opening.new(rules, seed=1, preferences=Preferences(luck_key=key)), bot_named)
    session.play_on()
    session.enter(0, "600")
    return session


def test_rolls_are_fair_and_the_generator_does_not_predict_them(write):
    rules = load(write("dice.rules", DICE))
    predicted, *keyed = (rolls_in(session_after_600_rolls(rules, key)) for key in ("", "one", "two"))
    for rolls, other in (keyed[0], predicted), (keyed[1], predicted), keyed:
        # By chance 100 of 600 agree, and each face comes 100 times, with a standard deviation of 9.1.
        assert abs(sum(map(str.__eq__, rolls, other)) - 100) < 37
        assert all(abs(Counter(rolls)[face] - 100) < 37 for face in "123456")


def test_an_undo_or_a_resume_brings_the_same_secret_rolls(write):
    session = session_after_600_rolls(load(write("dice.rules", DICE)), "key")
    rolls = rolls_in(session)
    assert "key" not in str(session.save()["notes"])
    session.undo()
    own_save = session.save() | {"notes": session.save_notes(own=True)}
    resumed = Session(Opening.saved(own_save, "save", bot_named, own=True), bot_named)
    for each in session, resumed:
        each.enter(0, "600")
        assert rolls_in(each) == rolls


def test_a_table_has_secret_luck_unless_it_is_seeded(serve, write):
    name = write("dice.rules", DICE)
    tables = [serve(name, seed=1, seeded=seeded) for seeded in (False, False, True)]
    for table in tables:
        table.seats[0].choose("600")
    one, two, seeded = (rolls_in(table.host.table.session) for table in tables)
    assert seeded == rolls_in(session_after_600_rolls(load(name), ""))
    assert len({tuple(one), tuple(two), tuple(seeded)}) == 3
    assert [any("predict" in each for each in table.host.cautions) for table in tables] == [False, False, True]
