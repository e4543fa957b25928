import copy
import json
import pickle
import random
from collections import Counter
from fractions import Fraction
from statistics import fmean, stdev

import pytest

from rulebones.interpreter import IllegalChoice, RulebookError, RuleError, SetupError, load, load_text
from rulebones.interpreter.runtime.choice_texts import refusals
from rulebones.interpreter.runtime.loop import attempt

FRAGILE = """
game "Fragile"
  players 1
die d6: 1, 2, 3, 4, 5, 6
track total = 0
phase main
  while true
    do turn
phase turn
  ask first(players)
action toss during turn
  roll d6 as rolled
  add rolled.pips to total
action crash during turn
  roll d6 as rolled
  add 100 to total
  do divide(0)
phase divide(by: number)
  set total to total / by
"""


@pytest.fixture(scope="module")
def bones():
    return load("game_of_bones")


def play_out(game, seed=0):
    chooser, labels = random.Random(seed), []
    while not game.over:
        choice = chooser.choice(game.choices)
        labels.append(choice.label)
        game.choose(choice)
    return labels


@pytest.mark.parametrize("players", [3, *(pytest.param(count, marks=pytest.mark.slow) for count in (2, 4))])
def test_random_play_agrees_with_plain_python(bones, players):
    games, chooser, claimed, second, ties = 3000, random.Random(1), [], Fraction(), 0
    for seed in range(games):
        game = bones.start(players=players, seed=seed)
        while not game.over:
            game.choose(chooser.choice(game.choices))
        outcome = game.outcome
        claimed.append(sum(outcome.scores))
        second += Fraction(1 in outcome.winners, len(outcome.winners))
        ties += len(outcome.winners) > 1
    # The figures are from 300,000 games of the baseline; the margins are four standard errors.
    assert fmean(claimed) == pytest.approx(9.44, abs=0.07)
    assert stdev(claimed) == pytest.approx(0.87, abs=0.05)
    if players == 2:
        assert second / games == pytest.approx(0.526, abs=0.035)
        assert ties / games == pytest.approx(0.144, abs=0.026)


def test_dice_are_fair_from_one_roll_and_one_seed_to_the_next():
    rules, pairs = load_text(FRAGILE), Counter()
    for seed in range(7200):
        game = rules.start(seed=seed)
        game.choose(game.choices[0])
        first = game.state.values[next(iter(rules.compiled.tracks)).slot]
        game.choose(game.choices[0])
        pairs[first, game.evaluate("total") - first] += 1
    chi_square = sum((count - 200) ** 2 / 200 for count in pairs.values())
    assert len(pairs) == 36
    assert chi_square < 66.6  # 35 degrees of freedom, one in a thousand


def test_a_seed_fixes_the_game(bones):
    assert play_out(bones.start(seed=5)) == play_out(bones.start(seed=5)) != play_out(bones.start(seed=6))


@pytest.mark.parametrize("copier", [lambda game: game.clone(), copy.deepcopy])
def test_a_copy_is_independent_and_meets_the_same_luck(bones, copier):
    game = bones.start(seed=1)
    game.choose(game.choices[0])
    twin, before = copier(game), game.view(0)
    story = play_out(twin)
    assert game.view(0) == before
    assert play_out(game) == story


def test_a_choice_keeps_its_label_after_the_game_moves_on(bones):
    game, twin, kept = bones.start(seed=2), bones.start(seed=2), []
    while not game.over:
        kept.append(game.choices[-1])
        game.choose(kept[-1])
    for choice in kept:
        assert choice.label == twin.choices[-1].label
        twin.choose(choice.label)
    assert twin.outcome == game.outcome


@pytest.mark.parametrize("wrong", ["play 9 on 0/7", "", 0, None])
def test_an_illegal_choice_changes_nothing(bones, wrong):
    game = bones.start(seed=1)
    before = game.view(0)
    with pytest.raises(IllegalChoice):
        game.choose(wrong)
    assert game.view(0) == before


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ("hold", "'hold' is not a legal choice. Roll first."),
        ("rolll", "'rolll' is not a legal choice. Did you mean 'roll'?"),
    ],
)
def test_an_illegal_choice_gets_the_rule_s_reason_or_a_suggestion(wrong, message):
    game = load("pig").start(seed=1)
    with pytest.raises(IllegalChoice) as refused:
        game.choose(wrong)
    assert str(refused.value) == message


def test_a_finished_game_has_no_choices(bones):
    game = bones.start(seed=1)
    assert game.outcome is None
    play_out(game)
    assert (game.choices, game.seat) == ([], None)
    with pytest.raises(IllegalChoice, match="over"):
        game.choose("play 1 on 0/7")


def test_a_rule_error_names_its_line_and_chain_and_leaves_the_game_as_it_was():
    game = load_text(FRAGILE, "fragile.rules").start(seed=3)
    game.choose("toss")
    twin = game.clone()
    with pytest.raises(RuleError, match=r"fragile.rules:19:16: this divides by zero") as caught:
        game.choose("crash")
    assert caught.value.chain == ("main", "turn", "crash", "divide")
    assert pickle.loads(pickle.dumps(caught.value)).chain == caught.value.chain
    for each in game, twin:
        each.choose("toss")
    assert game.evaluate("total") == twin.evaluate("total") <= 12


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("count(table)", 5),
        ("count(bone_pile) is 30", True),
        ('"{first(players)}"', "Player 1"),
        ("[count(p.hand) for p in players]", [5, 5]),
        ("1..3", [1, 2, 3]),
        ("wizard.seat + turn.wizard.seat", 2),
        ("first(wizard.army)", None),
    ],
)
def test_evaluate_gives_python_values(bones, expression, value):
    found = bones.start(seed=1).evaluate(expression)
    assert (found, type(found)) == (value, type(value))


def test_evaluate_reports_mistakes(bones):
    game = bones.start(seed=1)
    with pytest.raises(RulebookError, match="Did you mean 'table'"):
        game.evaluate("count(tabel)")
    with pytest.raises(RuleError, match="draw"):
        game.evaluate("first(bone_pile)")
    with pytest.raises(RuleError, match="'claim' is not running"):
        game.evaluate("claim.wizard")


def test_an_edit_asks_afresh(bones):
    game = bones.start(seed=1)
    game.edit("move wizard.hand to bone_pile\nmove first(b for b in bone_pile if b.value is 4) to wizard.hand")
    assert {choice.label[:6] for choice in game.choices} == {"play 4"}
    with pytest.raises(RulebookError, match="inside itself"):
        game.edit("do turn(wizard)")


def test_a_view_is_json(bones):
    view = bones.start(seed=1).view(0)
    assert json.loads(json.dumps(view)) == view


@pytest.mark.parametrize(
    ("options", "players", "words"),
    [
        ({"hand_sise": 3}, 2, "Did you mean 'hand_size'"),
        ({"hand_size": 11}, 2, "from 1 to 10"),
        ({"hand_size": "many"}, 2, "whole number"),
        ({"hand_size": True}, 2, "whole number"),
        ({}, 5, "2 to 4 players"),
    ],
)
def test_a_wrong_set_up_is_refused(options, players, words):
    with pytest.raises(SetupError, match=words):
        load("game_of_bones", options=options).start(players=players)


def test_options_and_variants_reach_the_game_and_survive_pickling():
    rules = pickle.loads(pickle.dumps(load("game_of_bones", variants=["exact_fit.rules"], options={"hand_size": 4})))
    assert rules.start(players=3, seed=1).evaluate("[count(graveyard), count(bone_pile)]") == [0, 40 - 3 * 4]


def test_broken_invariants_gather_with_their_values():
    variant = """variant "Strict" of "game_of_bones"
replace rule complete: after play if skeleton.total > skeleton.needs
  do claim(wizard, skeleton)
"""
    game = load_text(variant).start(seed=1, check=True)
    game.edit("move table to crypt\nmove first(s for s in crypt if s.needs is 7) to table")
    for value in 5, 2:
        game.edit(f"move first(b for b in bone_pile if b.value is {value}) to wizard.hand")
        game.choose(
            next(
                choice
                for choice in game.choices
                if choice.label.startswith(f"play {value} on ") and "/7" in choice.label
            )
        )
    (breach,) = game.breaches
    assert breach.name == "nothing_complete_is_left"
    assert {("skeleton", "7/7"), ("skeleton.total", "7"), ("skeleton.needs", "7")} <= set(breach.values)


def test_a_copy_does_not_grow_with_what_was_made_and_destroyed():
    rules = load_text("""
game "Sparks"
  players 1
piece Spark
  track heat = 0
  zone ash of Spark, hidden
zone fire of Spark
track kept: Spark
phase main
  create Spark(heat = 7) in fire as first_spark
  set kept to first_spark
  destroy kept
  while true
    create Spark(heat = 1) in fire as spark
    shuffle fire
    ask first(players) for n in 1..2
    add spark.heat to spark.heat
    destroy spark
""")
    game, sizes = rules.start(seed=0), []
    for _ in range(2):
        for _ in range(500):
            game.choose("1")
        sizes.append((len(game.state.values), len(game.state.contents)))
    assert sizes[0] == sizes[1]
    assert game.evaluate("[kept.heat, first(fire).heat]") == [7, 1]


def test_a_game_that_asks_nothing_is_over_at_once():
    game = load_text('game "Quick"\n  players 2\nphase main\n  end game won by last(players)').start()
    assert game.over and list(game.outcome.winners) == [1]


def test_things_created_in_one_game_do_not_carry_over_into_the_next():
    rules = load_text(
        """game "Forge"
  players 1
track heat = 0
piece Nail
  has length: number
  track bends = 0
piece Blade
  has edge = heat
zone anvil of Thing
phase main
  ask first(players) for n in 1..2
  set heat to n
  create Nail(length = n) in anvil as nail
  create Blade in anvil as blade
  add 1 to nail.bends
  end game "{nail.length} {nail.bends} {blade.edge}"
"""
    )
    for label in "1", "2", "1", "2":
        game = rules.start(seed=0)
        game.choose(label)
        assert game.outcome.reason == f"{label} 1 {label}"


def test_rules_describe_their_options_metrics_and_players():
    text = """\
game "Described"
  players 2 to 3
enum Mood: calm, wild
option size = 3, from 2 to 4
option loose = 1
option foggy = false
option mood = calm
metric doubled: size * 2
phase main
  end game
"""
    rules = load_text(text, options={"size": 4})
    assert (rules.options["size"], rules.default_options["size"]) == (4, 3)
    assert [list(rules.option_values(name)) for name in rules.options] == [
        [2, 3, 4],
        [],
        [False, True],
        ["calm", "wild"],
    ]
    assert (rules.metrics, rules.has_scores, load("pig").has_scores) == (["doubled"], False, True)
    with pytest.raises(SetupError, match="Did you mean 'size'"):
        rules.option_values("sise")
    rules.check_players(3)
    with pytest.raises(SetupError, match="for 2 to 3 players, not 4"):
        rules.check_players(4)


@pytest.mark.parametrize(
    "heading",
    [
        ["choose c in bag", "require c is Gem", "let n = c.worth"],
        ["choose c in bag", "let other = item(bag, 2)", "require other is not none", "let n = other.size"],
        ["choose c in bag", "require c.size > 0", "let n = 6 / c.size"],
    ],
)
def test_a_refused_choice_whose_label_relies_on_the_requirement_goes_by_the_name_of_its_action(heading):
    lines = [
        *('game "Gems"', "  players 1", "card Chip", "  has size = 0", "card Gem extends Chip", "  has worth = 3"),
        *("zone bag of Chip", "phase main", "  create Chip in bag", "  ask first(players)", "action idle during main"),
        'action sell_gem "sell for {n}" during main',
        *(f"  {line}" for line in heading),
    ]
    refused = attempt(load_text("\n".join(lines)).start().state, refusals)
    assert [each.label for each in refused] == ["sell gem"]
