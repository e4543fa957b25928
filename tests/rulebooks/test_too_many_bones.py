"""Too Many Bones: its scenarios, its odds, whole adventures, and the options that its variants extend."""

from functools import cache
from math import comb, sqrt
from random import Random

import pytest

from rulebones.interpreter import RulebookError, load, load_text
from rulebones.interpreter.game.scenarios import run_scenario
from rulebones.interpreter.loading.library import FOLDER, bundled
from rulebones.interpreter.playtest.testing.coverage import fresh_coverage, parts_of

GAME = "too_many_bones"
VARIANTS = sorted(each.name for each in bundled() if each.game == GAME and each.is_variant)
STORY_DECKS = [
    f"{sort}_{part}" for sort in ("special", "general", "solo", "tyrant") for part in ("encounters", "choices")
]
LONGEST_ADVENTURE = 20_000


@cache
def rules_with(*variants):
    return load(GAME, variants=variants)


def play_at_random(rules, players, seed):
    game, random = rules.start(players=players, seed=seed, check=True), Random(seed)
    for _ in range(LONGEST_ADVENTURE):
        if game.over:
            break
        game.choose(random.choice(game.choices))
    assert game.over
    assert not game.breaches
    return game


def test_it_loads_without_warnings():
    assert not rules_with().warnings


@pytest.mark.slow
def test_every_scenario_passes_and_together_they_reach_every_rule_and_card():
    rules = rules_with()
    coverage, parts = fresh_coverage(rules), parts_of(rules)
    # An encounter or choice that is only a row has no rule to fire: test_too_many_bones_cards.py reads those.
    stories = {card for pile in STORY_DECKS for card in rules.start().evaluate(f"[one.name for one in {pile}]")}
    wanted = {each: part.name for each, part in parts.items() if part.sort != "invariant" and part.name not in stories}
    results = [run_scenario(rules, name, coverage) for name in rules.scenarios]
    assert [f"{result.name}: {result.problem}" for result in results if result.status != "passed"] == []
    assert {"main", "walk", "out_of_time", "Boiler", "Mother Sump", "Turnip Broth"} <= set(wanted.values())
    assert [name for each, name in wanted.items() if each in coverage.missing] == []


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_random_adventures_end_with_every_invariant_kept(size):
    for seed, tyrant in enumerate(rules_with().start(seed=0).evaluate("[one.name for one in tyrants]")):
        # Random play seldom lasts, unless a wipe only fails the encounter.
        wipe = "fails_encounter" if (seed + size) % 2 else "loses_game"
        rules = rules_with().with_options({"tyrant": tyrant, "party_size": size, "party_wipe": wipe})
        game = play_at_random(rules, players=1 + seed % size, seed=seed)
        assert game.evaluate("count(gearlocs)") == size


def test_no_line_is_wider_than_120_columns():
    lines = ((path, line) for path in (FOLDER / GAME).rglob("*.rules") for line in path.read_text("utf-8").splitlines())
    assert [f"{path.name}: {line}" for path, line in lines if len(line) > 120] == []


# Odds

TRIES = 3000
TRIALS = f"""
variant "Trials" of "{GAME}"

track passes: list of number = []
track finds: list of number = []

replace phase main
  do given_ada
  for stat in [Atk, Def]
    for dice in 1..4
      set ada.attack to dice
      set ada.defence to dice
      let passed = 0
      repeat {TRIES} times
        do training_roll(ada, stat) as attempt
        add (if attempt.passed then 1 else 0) to passed
      add passed to passes
  destroy loot_deck
  repeat {TRIES} times
    do search_for_loot(ada) as searched
    add searched.finds to finds
"""


@cache
def trials():
    return load_text(TRIALS).start(seed=1)


def assert_near(times, chance):
    """Within four standard errors."""
    assert times / TRIES == pytest.approx(chance, abs=4 * sqrt(chance * (1 - chance) / TRIES))


@pytest.mark.slow
@pytest.mark.parametrize("dice", [1, 2, 3, 4])
def test_attack_training_passes_five_times_in_six_for_each_die(dice):
    assert_near(trials().evaluate(f"item(passes, {dice})"), (5 / 6) ** dice)


@pytest.mark.slow
@pytest.mark.parametrize("dice", [1, 2, 3, 4])
def test_defence_training_passes_eight_times_in_nine_for_each_die(dice):
    assert_near(trials().evaluate(f"item(passes, 4 + {dice})"), (8 / 9) ** dice)


def test_a_search_finds_a_card_for_each_bones_on_six_attack_dice():
    finds = trials().evaluate("finds")
    assert_near(sum(found > 0 for found in finds), 1 - (5 / 6) ** 6)
    for found in (1, 2, 3):
        assert_near(finds.count(found), comb(6, found) * (1 / 6) ** found * (5 / 6) ** (6 - found))


# Variants. Their own checks are run by test_bundled.py, alone and in pairs.


def test_the_variants_are_listed():
    assert VARIANTS == ["arena", "companions", "harsh_campaign", "new_gearloc", "new_tyrant", "own_box"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("variant", "option", "name", "where"),
    [
        ("new_gearloc", "party", ["Wick"], "first(gearlocs)"),
        ("new_tyrant", "tyrant", "Magpie King", "the_tyrant"),
        ("arena", "tyrant", "Mother Sump", "the_tyrant"),
    ],
)
def test_a_variants_card_is_chosen_by_an_option(variant, option, name, where):
    rules = rules_with(variant).with_options({option: name, "party_wipe": "fails_encounter"})
    assert not rules.warnings
    assert play_at_random(rules, players=1, seed=2).evaluate(f"{where}.name") in name


@pytest.mark.slow
@pytest.mark.parametrize("pair", [("new_gearloc", "own_box"), ("own_box", "new_tyrant")], ids="+".join)
def test_adding_to_a_deck_conflicts_with_replacing_it(pair):
    with pytest.raises(RulebookError, match="conflict: "):
        load(GAME, variants=pair)
