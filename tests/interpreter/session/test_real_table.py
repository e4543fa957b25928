"""Real dice and real cards, as requests that a caller answers."""

from random import Random

import pytest

from rulebones.interpreter import load, load_text
from rulebones.interpreter.playtest.bots.players import bot_named
from rulebones.interpreter.session import Opening, Preferences, Session
from rulebones.interpreter.session.narration import story
from rulebones.interpreter.session.real_table.card_names import card_names, things_by_key
from rulebones.interpreter.session.real_table.rehearsal import witness_past
from rulebones.interpreter.session.real_table.stand_ins import DrawnCard, Sighting
from rulebones.interpreter.session.real_table.witness import Audience
from rulebones.interpreter.session.records.updates import AnswerRefused, CardRequest, OutcomeRequest, RollRequest


def test_unlike_cards_of_one_name_are_told_apart():
    state = load("game_of_bones", ["grave_robbers"]).initial_state(2)
    names = card_names(things_by_key(state).values())
    assert len(names["Bone value 3"]) == 8 and len(names["Skeleton needs 4 cursed"]) == 2


def referee(name, bot, seed, players=None, steps=10_000):
    """Plays one game as it fell at a table, and gives that with the referee's account of it."""
    rules = load(name)
    real = Opening.new(rules, players, seed, preferences=Preferences(checking=False)).timeline
    real.take(real.start, True)
    labels = [None]
    while not real.game.over and len(labels) < steps:
        place = bot_named(rules, bot)(real.game.clone(), Random(len(labels)))
        labels.append(real.game.choices.labels[place])
        real.take(place, False)
    preferences = Preferences(real_dice=True, real_draws=True, checking=False)
    session = Session(Opening.new(rules, players, seed + 100, preferences=preferences), bot_named)
    names = card_names(things_by_key(real.state_after(0)).values())
    called = {copy.key: name for name, copies in names.items() for copy in copies}
    past = witness_past(real, Audience(tuple(range(real.start.players)), False), {})
    author = session.seen_by(None)
    for label, played in zip(labels, past, strict=True):
        cards = [called.get(event.card, "") for event in played.events if isinstance(event, Sighting)]
        chests = [event for event in played.events if isinstance(event, DrawnCard) and event.pile == "trove deck"]
        faces = [each for each in played.entry.get("chance", ()) if isinstance(each, str) and each not in called]
        answers = {CardRequest: cards, OutcomeRequest: [called[event.card] for event in chests], RollRequest: faces}
        update = session.advance() if label is None else session.choose(None, author.labels().index(label))
        while request := update.request:
            assert not isinstance(request, CardRequest) or cards[0] in request.cards
            update = session.answer(*(answers[type(request)].pop(0) for _ in range(type(request) in answers)))
            assert not any(isinstance(notice, AnswerRefused) for notice in update.notices)
        assert not cards and not faces
    return real.game, author.game


@pytest.mark.parametrize("seed", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_a_whole_game_of_bones_is_refereed(seed):
    real, refereed = referee("game_of_bones", "greedy", seed, players=3)
    assert real.over and story(refereed) == story(real)


@pytest.mark.slow
def test_days_of_too_many_bones_are_refereed():
    real, refereed = referee("too_many_bones", "veteran", 1, steps=60)
    assert story(refereed, 0) == story(real, 0) and refereed.view(0) == real.view(0)
    assert any("Day 2" in line for line in story(real, 0))


REDS = """game "Reds"
  players 3
card Card
  has red: flag
deck pile of Card
  | name | red   | copies |
  | Ant  | true  | 2      |
  | Bee  | true  | 2      |
  | Eel  | false | 3      |
  | Fox  | false | 2      |
zone table of Card
player
  zone hand of Card, private
phase main
  shuffle pile
  for p in players
    deal 2 from pile to p.hand
  ask each p in players for c in p.hand if c.red, if able
    if c is not none
      move c to table
  ask each p in players for c in p.hand
    move c to table
"""


@pytest.mark.slow
def test_a_real_card_cannot_change_who_was_asked_at_once(sit):
    rules = load_text(REDS)
    for seed in range(20):
        session, random = sit(rules, seed, real_draws=True, bots={1: "random", 2: "random"}), Random(seed)
        while not session.over:
            if isinstance(request := session.request, CardRequest):
                session.answer(random.choice(request.cards))
            elif request:
                session.answer("#1")
            elif not session.ready:
                session.choose(0, 0)
            session.advance()
        assert not Opening.saved(session.save(), "save", bot_named).problems
