"""The reason that a choice is missing: in the game's words, true, discreet, and harmless to the game."""

import random
from functools import cache
from pathlib import Path

import pytest

from rulebones.interpreter import load, load_text
from rulebones.interpreter.runtime.asking import waiting_question
from rulebones.interpreter.session.sight import Sight
from rulebones.interpreter.session.why_not import evaluator
from rulebones.interpreter.session.why_not.evaluator import Evaluator
from rulebones.interpreter.session.why_not.guessing import fixed_words
from rulebones.interpreter.session.why_not.refusals import refusal, refusals, why_not

HERE = Path(__file__).parent
MOST_ENTRIES = 60
UNSEEN = "something that you cannot see"


@cache
def rulebook(name):
    return load(HERE / name if name.endswith(".rules") else name)


def position(name, *choices, edit=""):
    rules = rulebook(name)
    game = rules.start(players=rules.players[0], seed=1)
    if edit:
        game.edit(edit)
    for choice in choices:
        game.choose(choice)
    return game


def sight_of(game, author=False):
    return Sight(game.rules.engine, game.state, None if author else game.seat)


def told(game, text, author=False):
    return refusal(sight_of(game, author), game, text)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("buy Silk", "Silk cannot be chosen: Silk is sealed. A sealed ware is spoken for."),
        ("buy Jade", "is 7, which is more than Player 1's coins (6); Jade has taxed 3. It costs this much more."),
        ("b ja", "Jade cannot be chosen"),
        ("buy Idol", "Idol is not for sale (day is 1, which is not more than 2). Relics are sold from the third day."),
        ("buy Tea", "the rule 'no blue at first' applies; Tea's colour is blue; day is 1."),
        ("weigh Salt", "a rule of Tea applies. Tea keeps red wares off the scales."),
        ("inspect Jade", "only the first 2 of sorted stall by cost"),
        ("admire Silk", "Silk's cost is 3, while Jade has the highest, 4."),
        ("admire Tea", "Tea's colour is blue, not green."),
        ("dye green", "Silk's colour is green; Silk is sealed."),
        ("tip 3", "amount % 2 is 1, not 0."),
        ("tip 8", "8 is not among 1 to Player 1's coins (1 to 6)."),
        ("sell", "there is nothing in Player 1's cart."),
        ("sell Salt", "Salt is in stall, not in Player 1's cart."),
        ("rest", "Player 1's coins is 6, which is not less than 6; day is 1, which is not more than 5."),
        ("snore", "it is offered only during 'night'. Everyone sleeps."),
        ("flash Moth", "no Moth is in sight."),
        ("outbid", UNSEEN),
        ("boast", "day is 1"),
        ("guess", "That is not it."),
    ],
)
def test_an_action(text, reason):
    game = position("bazaar.rules")
    assert reason in refusal(sight_of(game), game, text, exactly=text == "buy Tea")


@pytest.mark.parametrize(
    ("choices", "text", "reason"),
    [
        ((), "Jade", "Jade's cost is 4, which is more than budget (2)."),
        ((), "Salt, Jade", "Jade cannot be chosen"),
        ((), "buy Salt", "another question is being asked"),
        (("Salt",), "Salt", "it is taken already"),
        (("Salt", "done"), "Salt", "Salt is among wares"),
        (("Tea", "done"), "Salt", "Salt's cost is 1, which is not more than 1."),
        (("done", "Jade"), "Jade", UNSEEN),
    ],
)
def test_an_item_that_is_asked_for(choices, text, reason):
    assert reason in told(position("bazaar.rules", "haggle", *choices), text)


def test_a_branch_that_gives_nothing_is_the_reason():
    game = position("bazaar.rules", edit="set first(players).coins to 0")
    assert told(game, "buy Salt") == "Salt cannot be chosen: Player 1's coins is 0."


FAR_OFF = """game "Far Off"
  players 1
action wait "wait" during main
action snore "snore" during night, noon
phase main
  ask first(players)
  do tomorrow
phase tomorrow
  do night
  do noon
phase night
  "Everyone sleeps."
  ask first(players)
phase noon
  "Everyone dozes."
  ask first(players)
"""


def test_none_of_several_far_off_phases_is_described():
    assert told(load_text(FAR_OFF).start(), "snore").endswith("it is offered only during 'night' or 'noon'.")


def test_an_empty_text_is_shown_as_quotes():
    text = 'game "G"\n  players 1\ntrack motto = ""\naction wait "wait" during main\n'
    text += 'action shout "shout" during main if motto is "Onward"\nphase main\n  ask first(players)\n'
    assert told(load_text(text).start(), "shout").endswith('motto is "", not Onward.')


def test_a_name_alone_must_be_whole():
    game = position("bazaar.rules")
    assert told(game, "idol").startswith("'buy Idol' is not a choice now: Idol is not for sale")
    assert told(game, "ido") == ""


def test_only_why_not_quotes_the_rulebook_and_only_to_an_author():
    game = position("bazaar.rules")
    (reason,) = why_not(sight_of(game, author=True), game, "buy Silk").reasons
    assert reason.text == told(game, "buy Silk") and "|" not in reason.text
    assert reason.citations[0].source == "define for_sale = not sealed"
    (reason,) = why_not(sight_of(game), game, "buy Silk").reasons
    assert {(each.file, each.source) for each in reason.citations} == {("bazaar.rules", "")}


@pytest.mark.parametrize(
    "text", ["", "buy Zork", "buy Salt", "#99", "99", ",", "'", "buy " * 5000, "tip " + "9" * 5000]
)
def test_nothing_is_made_up(text):
    game = position("bazaar.rules")
    assert refusal(sight_of(game), game, text, exactly=True) == ""
    assert why_not(sight_of(game), game, text).reasons


@pytest.mark.parametrize(("text", "secret"), [("buy Salt", "7002"), ("buy Teak", "wren"), ("outbid", "9002")])
def test_a_secret_is_told_only_to_an_author(text, secret):
    game = position("bazaar.rules", edit="move charms to last(players).hand")
    assert secret in told(game, text, author=True)
    assert [(reason.text, reason.citations) for reason in why_not(sight_of(game), game, text).reasons] == [
        (f"'{text}' is not a choice now: {UNSEEN} forbids it.", ())
    ]


def test_a_card_out_of_sight_gets_one_answer_wherever_it_is():
    held = position("bazaar.rules", edit='move named(charms, "Newt") to last(players).hand')
    assert told(held, "flash Newt") == told(position("bazaar.rules"), "flash Newt") != ""


@pytest.mark.slow
def test_work_is_bounded(monkeypatch):
    rules = load_text(
        """game "Maze"
  players 1
define open(n: number) = n < 0 or (n < 90 and (open(n + 1) and open(n + 2)))
phase main
  ask first(players)
action go "go {a} {b} {c}" during main
  choose a in 1..30
  choose b in 1..30
  choose c in 1..30
  require a + b + c is 3 or (a > 99 and open(0))
action enter "enter" during main if open(0)
"""
    )
    game = rules.start(players=1, seed=1)
    assert told(game, "enter").endswith("…"), "a long recursion is told only so far"
    assert "is 90, not 3" in told(game, "go 30 30 30")
    monkeypatch.setattr(evaluator, "_MOST_EVALUATIONS", 0)
    assert "90" not in told(game, "go 30 30 30")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("choices", "text", "reason"),
    [
        (["jeering"], "attack Imp", "Imp cannot be chosen: Orc is jeering. A Gearloc that takes a target must"),
        (["skulking"], "attack Imp", "Imp is skulking. Cannot be targeted"),
        (["concealed"], "attack Imp", "'concealed'"),
        (["airborne"], "attack Imp", "'airborne'"),
        (["jeering"], "attack Lurker", "Brannock and Lurker are not adjacent (the distance between B3 and D1 is 4"),
        (["jeering"], "move B1", "B3 and B1 is 4, which is more than Brannock's dex (3)"),
        (["jeering"], "move B2", "B2's occupant is Imp"),
        (["jeering"], "finish", "it is offered only during 'resolve roll'"),
        (["rooted"], "move A3", "rooted"),
        (["airborne", "target Orc"], "Rivet Punch", "Rivet Punch is in Brannock's exhausted"),
        (["airborne", "pick dice"], "atk", "Brannock has no target"),
        (["training"], "learn Scalding Jet", "Stoke is in skill tray"),
        (["training"], "learn Pinning Dart", "owner is Quillow, not Brannock"),
        (["rolled"], "plan Quench", "is 4, which is more than Brannock's backup (2)"),
        (["rolled"], "use Stewed Coffee", "moment is before roll"),
        (["planned"], "plan Hunker", "It has used a Backup Plan skill in this turn."),
        (["placing"], "A1", "A1's row is 1"),
    ],
)
def test_too_many_bones(choices, text, reason):
    assert reason in told(position("positions.rules", *choices), text)


def entries(game, luck):
    """Each action that is being weighed, alone and with things and cells: those in play, and a few of the rest."""
    sight, state, question = sight_of(game), game.state, waiting_question(game.state)
    things = [*sight.things()]
    near = [thing for thing in things if (zone := state.where[thing.index]) and (zone.in_play or zone.holder)]
    cells = [cell for zone in state.zones() for cell in zone.cells]
    names = ["", *dict.fromkeys(map(sight.text, [*near, *cells, *luck.sample(things, min(6, len(things)))]))]
    lives = () if question.name else state.actions[question.phase.offers]
    verbs = dict.fromkeys(fixed_words(game.rules.engine.program.events[live.routine.name]) for live in lives) or [""]
    found = [f"{verb} {name}".strip() for verb in verbs for name in names]
    return luck.sample(found, min(MOST_ENTRIES, len(found)))


def is_met(state, value, goal):
    if goal.sort == "flag":
        return value is goal.wanted
    items = state.contents[value.index] if hasattr(value, "plan") else value
    return (goal.item in items if goal.sort == "item" else len(items) > 0) is goal.wanted


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "positions", "every"),
    [("bazaar.rules", 12, 1), ("tic_tac_toe", 12, 1), ("game_of_bones", 6, 3), ("too_many_bones", 10, 11)],
)
def test_every_reason_is_true_and_changes_nothing(name, positions, every):
    rules, luck, claims, game = rulebook(name), random.Random(1), 0, None
    for _ in range(positions):
        for _ in range(every):
            if game is not None and not game.over:
                game.choose(luck.choice(game.choices.labels))
            if game is None or game.over:
                game = rules.start(players=2, seed=luck.randrange(1000))
        labels, state = game.choices.labels, game.state
        before = (state.values.copy(), [each.copy() for each in state.contents], state.luck, state.frame)
        for text in entries(game, luck):
            for found in refusals(
                sight_of(game),
                labels,
                text,
            ):
                assert found.facts, f"no reason for {text}"
                all_seeing = Evaluator(sight_of(game, author=True))
                for place, goal in (fact.claim for fact in found.facts if fact.claim):
                    assert not is_met(state, all_seeing.true_value(*place), goal), str(found)
                    claims += 1
        assert before == (state.values, state.contents, state.luck, state.frame)
    assert claims > positions


@pytest.mark.slow
def test_what_is_told_is_the_same_however_the_secrets_lie():
    compared = 0
    for seed in range(3):
        game = rulebook("bazaar.rules").start(players=2, seed=seed)
        for _ in range(3):
            game.choose("draw")
        for twin in (game.resample(game.seat, n) for n in range(2)):
            if twin.choices.labels == game.choices.labels:
                for text in [*entries(game, random.Random(1)), "buy Silk", "flash Moth", "flash Wren"]:
                    answers = {told(game, text), told(twin, text)}
                    assert len(answers) == 1 or any(UNSEEN in each for each in answers)
                    compared += 1
    assert compared > 100
