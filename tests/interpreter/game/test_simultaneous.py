"""`ask each` through `Game`: any waiting seat may answer, and the order leaves no trace."""

import json
import pickle
from itertools import permutations
from pathlib import Path
from random import Random

import pytest

from rulebones.interpreter import IllegalChoice, RuleError, SetupError, load, load_text, resume
from rulebones.interpreter.game.records import position
from rulebones.interpreter.game.resuming import open_document
from rulebones.interpreter.playtest.bots.players import bot_named
from rulebones.interpreter.playtest.testing.mutants import mutants_of
from rulebones.interpreter.runtime.model import Watcher
from rulebones.interpreter.session.narration import story

EXAMPLES = Path(__file__).parents[2] / "examples"
BIDS = (EXAMPLES / "sealed_bids.rules").read_text(encoding="utf-8")
SECRET_BIDS = BIDS.replace("taking 0 to 2", "taking 0 to 2, secretly")


@pytest.fixture(scope="module")
def rules():
    return load_text(BIDS)


def played(rules, *choices, **more):
    game = rules.start(3, seed=1, **more)
    for seat, label in choices:
        game.choose(label, seat=seat)
    return game


def test_each_waiting_seat_has_its_own_choices(rules):
    game = played(rules, (1, "2"), (2, "done"))
    assert (game.waiting, game.seat) == ([0, 1], 0)
    assert [game.choices_for(seat).labels for seat in range(3)] == [["1", "2", "4", "done"], ["1", "4", "done"], []]
    assert game.choices_for(1)[0].note == "Player 2 would keep 6"
    assert game.turned_to(1).prompt == game.view(1)["prompt"] == "What do you bid, Player 2?"
    assert (game.view(1)["taken"], game.view(2)["answer"]) == ([2], [])
    assert "choices" not in game.view(2)


def test_a_choice_knows_its_seat(rules):
    game = rules.start(3, seed=1)
    offered = [game.choices_for(seat)[-1] for seat in range(3)]
    game.choose(offered[2])
    game.choose(offered[1])
    assert game.waiting == [0]
    with pytest.raises(IllegalChoice, match="Player 3 has no choice to make"):
        game.choose(offered[2])


def test_an_ordinary_question_waits_for_one_seat():
    game = load("tic_tac_toe").start(seed=1)
    assert (game.waiting, game.choices_for(1), "waiting" in game.view(0)) == ([0], [], False)
    with pytest.raises(IllegalChoice, match="Player 2 has no choice to make"):
        game.choose(game.choices[0], seat=1)
    with pytest.raises(SetupError, match="no seat 2"):
        game.choices_for(2)
    game.choose(game.choices[0], seat=0)
    assert game.waiting == [1]


@pytest.mark.parametrize("text", [BIDS, SECRET_BIDS], ids=["open", "secret"])
def test_the_order_of_answering_leaves_no_trace(text):
    rules, answers, results = load_text(text), {0: ["4", "done"], 1: ["done"], 2: ["2", "1"]}, []
    for order in sorted(set(permutations([0, 0, 1, 2, 2])))[::3]:
        coming = {seat: iter(labels) for seat, labels in answers.items()}
        game = played(rules, *((seat, next(coming[seat])) for seat in order))
        results.append((position(game.state), game.state.luck, story(game), story(game, 1)))
    assert all(result == results[0] for result in results)
    assert game.evaluate("[p.bid for p in players]") == [4, 0, 3]
    chosen = ["Player 1 chooses 4", "Player 1: done", "Player 2: done", "Player 3 chooses 2", "Player 3 chooses 1"]
    expected = chosen if text == BIDS else ["Player 2: done"]
    assert story(game, 1)[: len(expected)] == expected
    assert any(" chooses " in line for line in story(game, 1)) == (text == BIDS)


def test_a_seat_learns_only_who_has_finished(rules):
    def shown(*choices):
        game = played(rules, *choices)
        return game.view(0), story(game, 0)

    assert shown() == shown((2, "4")) == shown((2, "1"), (1, "2"))
    assert shown((1, "done")) == shown((1, "1"), (2, "4"), (1, "2")) != shown()
    assert shown((0, "done"), (2, "4")) == shown((0, "done"))


@pytest.mark.parametrize(("text", "heard"), [(BIDS, [(0, (4,)), (0, ()), (1, ()), (2, ())]), (SECRET_BIDS, [])])
def test_a_watcher_hears_the_answers_when_they_become_public(text, heard):
    class Listener(Watcher):
        def answered(self, state, player, move):
            found.append((player.index, move.values))

    found = []
    game = played(load_text(text), (2, "done"), (0, "4"), (0, "done"), watcher=Listener())
    assert not found
    game.choose("done")
    assert found == heard


def test_a_failed_choice_leaves_the_game_as_it_was(rules):
    game = played(rules, (1, "2"))
    before = game.document()
    with pytest.raises(IllegalChoice, match="not a legal choice"):
        game.choose("3", seat=2)
    assert (game.document(), game.seat) == (before, 1)
    game = played(load_text(BIDS.replace("to sum(offer)", "to 1 / sum(offer)")), (2, "done"), (1, "done"))
    with pytest.raises(RuleError, match="zero"):
        game.choose("done", seat=0)
    assert game.waiting == [0]


def test_saves_and_copies_keep_unfinished_answers(rules, tmp_path):
    game = played(rules, (2, "4"), (1, "done"))
    assert game.document()["steps"][1:3] == [{"seat": 2}, {"choice": {"answer": 4}}]
    game.save(tmp_path / "game.json")
    for twin in resume(tmp_path / "game.json"), pickle.loads(pickle.dumps(game)), game.clone():
        twin.choose("1", seat=2)
        twin.choose("done")
        assert twin.evaluate("[p.bid for p in players]") == [0, 0, 5]
    assert game.waiting == [0, 2]


@pytest.mark.parametrize(("seat", "why"), [(7, "Player 8 is no longer asked"), ("2", "a step is damaged")])
def test_a_save_that_turns_to_no_waiting_seat_opens_before_that(rules, seat, why):
    saved = json.loads(json.dumps(played(rules, (2, "4")).document()))
    saved["steps"][1] = {"seat": seat}
    assert open_document(saved, "save").cause == why


@pytest.mark.parametrize("text", [BIDS, SECRET_BIDS], ids=["open", "secret"])
def test_a_fresh_deal_keeps_a_seats_answer_and_varies_its_rivals(text):
    game = played(load_text(text), (2, "4"), (0, "2"), (1, "done"), (0, "1"))
    deals = [game.resample(0, seed) for seed in range(60)]
    assert all(deal.view(0) == game.view(0) and deal.waiting == [2] for deal in deals)
    assert game.view(0)["answer"] == [2, 1]
    every_answer = {answer for count in range(3) for answer in permutations([1, 2, 4], count)}
    assert {tuple(deal.view(1)["answer"]) for deal in deals} == every_answer
    assert {tuple(deal.view(2)["taken"]) for deal in deals} == {(), (1,), (2,), (4,)}


def test_a_fresh_deal_keeps_a_seats_unfinished_answer(rules):
    game = played(rules, (2, "4"), (1, "done"), (0, "2"))
    for seed in range(5):
        deal = game.resample(2, seed)
        assert (deal.view(2), deal.waiting) == (game.view(2), [0, 2])
        deal.choose("1", seat=2)
        assert deal.view(2)["answer"] == [4, 1]


@pytest.mark.slow
def test_a_fresh_deal_remembers_the_cards_that_were_passed():
    game = load(EXAMPLES / "passing.rules").start(3, seed=1)
    passed = set(game.choices.labels[:3])
    for _ in range(9):
        game.choose(game.choices[0])
    game.choose(game.choices_for(1)[0])
    deals = [game.resample(0, seed) for seed in range(20)]
    assert all(deal.view(0) == game.view(0) and deal.waiting == [0, 2] for deal in deals)
    hands = [set(deal.evaluate("item(players, 2).hand")) for deal in deals]
    assert all(passed < hand for hand in hands) and len(set(map(frozenset, hands))) > 10
    assert len({str(deal.view(1)["answer"]) for deal in deals}) > 5


@pytest.mark.slow
def test_a_fresh_deal_late_in_a_draft_does_not_wait_for_an_exact_one():
    game, random = load(EXAMPLES / "drafting.rules").start(3, seed=0), Random(0)
    for _ in range(40):
        game.choose(random.choice(list(game.choices)))
    dealers = [game.rules.knower.deal(game.past, game.seat, seed) for seed in range(3)]
    dealer = min(dealers, key=lambda dealer: dealer.work)
    assert dealer.work < 2 * 40 and game.dealt_by(dealer).view(game.seat) == game.view(game.seat)


@pytest.mark.slow
def test_a_search_cannot_read_an_earlier_answer():
    rules = load_text("""game "Matching"
  players 2
player
  track shown = 0
phase main
  ask each p in players for n in 1..3
    set p.shown to n
  end game won by if first(players).shown is last(players).shown then last(players) else first(players)
""")
    bot, replies = bot_named(rules, "search:30"), []
    for first in "123":
        game = rules.start(seed=1)
        game.choose(first)
        replies.append([bot(game, Random(seed)) for seed in range(8)])
    assert replies[0] == replies[1] == replies[2] and len(set(replies[0])) > 1


def test_a_strategy_knows_who_is_choosing(rules):
    game, bot = rules.start(3, seed=1), bot_named(rules, "by_seat")
    assert [bot(game.turned_to(seat), Random(1)) for seat in range(3)] == [0, 2, 2]


def test_a_seat_is_still_asked_if_an_edit_makes_its_choices_alike():
    game = load_text("""game "Alike"
  players 2
card Card
  track worn = false
deck pile of Card, open
  | copies |
  | 2      |
phase main
  set first(pile).worn to true
  ask each p in players for c in pile, taking p.seat - 1 to 1, unless forced
    say "{c}"
""").start(seed=1)
    assert len(game.choices_for(1)) == 2
    game.edit("reset pile")
    game.choose(*game.choices_for(1))
    assert game.waiting == [0]


def test_mutants_drop_the_whole_statement_or_change_its_parts():
    rulebook = load_text(BIDS.replace("taking 0 to 2", "optional, taking 0 to 2")).rulebook
    line = BIDS.split("\n").index("phase auction") + 2
    changes = [each.change.words for each in mutants_of(rulebook) if each.change.span.line == line]
    assert sorted(changes) == ["`, optional` dropped", "`0` → `1`", "`2` → `1`", "`2` → `3`", "block dropped"]


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 5])
def test_a_draft_plays_as_it_does_with_staging_zones(players):
    staged, plain = (load(EXAMPLES / name).start(players, 4) for name in ("clumsy/dumplings.rules", "drafting.rules"))
    random = Random(players)
    while not staged.over:
        assert (plain.seat, plain.choices.labels) == (staged.seat, staged.choices.labels)
        label = random.choice(staged.choices.labels)
        staged.choose(label)
        plain.choose(label)
    assert plain.outcome == staged.outcome
