"""A view is plain data, points from its choices to its boards, and holds no secret."""

import json
from random import Random

import attrs
import pytest

from rulebones.interpreter import SecretError, load_text
from rulebones.interpreter.session import ONLOOKER, Refused, as_data
from rulebones.interpreter.session.records.boards import CardsPanel, Gauge, GridPanel, ThingView

GAMES = ["pig", "tic_tac_toe", "kuhn_poker", "game_of_bones", "skirmish", "hunt", "spies", "omens"]
PASSING = """game "Passing"
  players 2
card Gem
deck bag of Gem
  | copies | name |
  | 2      | Ruby |
zone table of Gem
player
  zone hand of Gem, private
phase main
  deal 1 from bag to first(players).hand
  deal 1 from bag to last(players).hand
  ask first(players) for given in first(players).hand
  move given to last(players).hand
  ask last(players) for n in 1..2, secretly
  move item(last(players).hand, n) to table
  ask first(players) for last_word in 1..2
"""


def parts(record):
    """The record and all that is in it."""
    yield record
    inner = attrs.astuple(record, recurse=False) if attrs.has(type(record)) else record if type(record) is tuple else ()
    for each in inner:
        yield from parts(each)


def found(record, sort):
    return [part for part in parts(record) if isinstance(part, sort)]


def answers(viewpoint):
    """All that a reader can ask for without knowing a name."""
    view = viewpoint.view()
    details = [viewpoint.details(thing.id) for thing in found(view, ThingView)[:3]]
    return (view, viewpoint.log(), viewpoint.why(), viewpoint.trace(), viewpoint.look_up("zones"), *details)


def play_at_random(session, seed, most):
    random = Random(seed)
    for _ in range(most):
        if session.over:
            return
        (seat,) = session.waiting
        yield session.choose(seat, random.choice(session.seen_by(seat).view().decision.choices).index)


@pytest.mark.parametrize("name", [*GAMES, pytest.param("too_many_bones", marks=pytest.mark.slow)])
def test_all_that_a_session_returns_is_frozen_plain_data_and_survives_json(sit, name):
    session = sit(name)
    for update in play_at_random(session, 1, 25 if name == "too_many_bones" else 8):
        record = (update, session.news(), *(answers(session.seen_by(reader)) for reader in (0, ONLOOKER, None)))
        plain = str, int, float, bool, tuple, type(None)
        assert all(attrs.has(type(each)) or type(each) in plain for each in parts(record))
        hash(record)  # attrs makes only frozen classes hashable by value
        assert json.loads(json.dumps(as_data(record))) == as_data(record)


def test_json_tells_the_sorts_of_panel_apart(sit):
    (board, *_) = as_data(sit("hunt").seen_by(0).view())["boards"]
    assert [panel["type"] for panel in board["panels"]] == ["GridPanel", "TablePanel"]


def test_a_choice_points_to_the_things_and_cells_on_the_boards(sit):
    view = sit("hunt").seen_by(0).view()
    (grid,) = found(view, GridPanel)
    boar = grid.occupants[0]
    assert (grid.rows, grid.columns, boar.cell, boar.item.texts) == (1, ("A", "B"), "field:A1", ("Boar", "calm"))
    assert boar.item.thing.gauges == (Gauge("hp", 3, 3),)
    choice = view.decision.choices[0]
    assert (choice.label, choice.action, choice.note) == ("throw at Boar", "throw", "It has 3 HP.")
    assert [(name, each.sort, each.id) for name, each in choice.operands] == [("beast", "thing", boar.item.thing.id)]

    view = sit("tic_tac_toe").seen_by(0).view()
    (grid,) = found(view, GridPanel)
    cells = {each.id for choice in view.decision.choices for _, each in choice.operands}
    assert cells == {f"{grid.zone}:{column}{row}" for column in "ABC" for row in "123"}


def test_a_list_that_is_being_taken_shows_its_progress(sit, choose):
    session = sit("market")
    choose(session, "shop")
    choose(session, "pear")
    selection = session.seen_by(0).view().decision.selection
    assert ([each.text for each in selection.taken], selection.fewest, selection.most) == (["Pear"], 1, 3)


def test_an_id_follows_its_thing_through_moves_and_undo_and_gives_its_details(sit, choose):
    session = sit("market")
    me = session.seen_by(0)

    def pears():
        panels = found(me.view(), CardsPanel)
        return {card.thing.id: panel.zone for panel in panels for card in panel.cards if card.thing.name == "Pear"}

    (pear,) = pears()
    for entry in [*["gamble"] * 40, "shop", "pear, plum"]:  # past a checkpoint
        choose(session, entry)
    assert pears() == {pear: "basket"}
    assert (me.details(pear).title, me.details(pear).place, me.details("basket").count) == ("Pear", "in basket", 2)
    session.undo(12)
    assert pears() == {pear: "stall"}


def test_only_the_seat_that_decides_is_given_the_decision(sit):
    session = sit("spies")
    assert session.seen_by(0).view().decision.secret
    for reader in 1, ONLOOKER:
        other = session.seen_by(reader)
        assert (other.view().waiting, other.view().decision, other.labels()) == ((0,), None, ())
        with pytest.raises(Refused, match="It is Player 1's choice"):
            other.why_not("111")


@pytest.mark.parametrize("reader", [0, ONLOOKER])
def test_nothing_that_a_reader_is_given_names_a_rivals_secrets(sit, choose, reader):
    session, secrets = sit("spies"), ["Zither", "Zebra", "whisper", "212"]
    session.hand_to(reader)
    session.debugger.tracing = True
    given = []
    for entry in "111", "note", "212", "note", "112":
        given += [choose(session, entry), session.news(), answers(session.seen_by(reader))]
    text = json.dumps(as_data(tuple(given)))
    assert not [secret for secret in secrets if secret in text]
    all_seeing = json.dumps(as_data((answers(session.seen_by(None)), session.seen_by(None).why("murmurs"))))
    assert all(secret in all_seeing for secret in secrets)
    with pytest.raises(SecretError):
        session.seen_by(reader).evaluate("last(players).plan")


def test_a_rivals_id_for_a_card_is_no_use(sit):
    session = sit("spies")
    for thing in found(session.seen_by(1).view(), ThingView):
        assert session.seen_by(0).details(thing.id).title in ("Almond", "Apricot")
        with pytest.raises(Refused):
            session.seen_by(ONLOOKER).details(thing.id)


def test_games_that_differ_only_in_a_secret_look_the_same(sit, choose):
    """Player 2 lays down either their own Ruby or the one that Player 1 gave them, and no id may tell which."""
    seen = []
    for entry in "1", "2":
        session = sit(load_text(PASSING))
        views = [session.seen_by(0).view()]
        for each in "Ruby", entry:
            choose(session, each)
            views.append(session.seen_by(0).view())
        seen.append((views, session.seen_by(0).log(), found(session.seen_by(None).view(), ThingView)[0].id))
    assert seen[0][:2] == seen[1][:2]
    assert seen[0][2] != seen[1][2], "the two games do lay down different copies"


def test_a_word_is_looked_up_in_the_glossary(sit):
    (meaning,) = sit("hunt").seen_by(0).look_up("wary 2")
    assert (meaning.word, meaning.text) == ("wary 2", "It dodges 2 blows.")


def test_a_card_out_of_sight_is_shown_as_printed_and_has_no_id(sit):
    (card,) = sit("spies").seen_by(0).look_up("zebra")
    assert (card.id, card.place, card.values) == (None, "as printed", ("code 8002",))
