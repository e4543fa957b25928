"""`bones new`, for a game and for a variant."""

import re
from pathlib import Path

import pytest

from rulebones.interpreter import load
from rulebones.interpreter.game.scenarios import run_scenario
from rulebones.interpreter.loading import bundled

GAMES = [each.name for each in bundled() if not each.is_variant]


def with_every_suggestion(path):
    Path(path).write_text(re.sub(r"^# ", "", Path(path).read_text("utf-8"), flags=re.MULTILINE), "utf-8")
    return path


def test_the_starter_game_passes_its_tests_and_has_no_warning(bones):
    assert bones("new", "deep_mine").status == 0
    rules = load("deep_mine.rules")
    assert (rules.title, rules.warnings) == ("Deep Mine", ())
    assert bones("test", "deep_mine.rules", "--games", "20").status == 0


@pytest.mark.parametrize(
    "game", [pytest.param(game, marks=pytest.mark.slow) if game == "too_many_bones" else game for game in GAMES]
)
def test_a_starter_variant_of_each_game_is_sound_and_so_are_its_suggestions(bones, game):
    assert bones("new", "mine", "--of", game).status == 0
    rules = load("mine.rules")
    assert not [warning for warning in rules.warnings if warning.span.source.name == "mine.rules"]
    assert run_scenario(rules, "mine_starts_at_nothing").status == "passed"
    assert "my_rule" in load(with_every_suggestion("mine.rules")).compiled.rules


@pytest.mark.parametrize("base", ["game_of_bones", "kuhn_poker", "tic_tac_toe"])
def test_a_starter_variant_passes_bones_test_strictly(bones, base):
    bones("new", "--of", base)
    assert bones("test", "my_variant.rules", "--games", "20", "--strict").status == 0


def test_a_starter_variant_points_at_the_names_of_its_base(bones):
    bones("new", "mine", "--of", "grave_robbers")
    text = Path("mine.rules").read_text("utf-8")
    for wanted in "set hand_size to 3", "crypt", "Player.score", "claim(wizard, skeleton)", "curse":
        assert wanted in text


def test_a_base_by_path_is_found_from_the_new_file(bones):
    bones("new", "games/first")
    bones("new", "variants/second", "--of", "games/first.rules")
    bones("new", "elsewhere/second.rules", "--of", "variants/second.rules")
    assert 'of "../games/first.rules"' in Path("variants/second.rules").read_text("utf-8")
    assert load("elsewhere/second.rules").title == "First + Second + Second"


@pytest.mark.parametrize("name", ["2 fast", "кости", "it's {odd}", "true", "pig", "-"])
def test_any_name_gives_rules_that_load_and_stack(bones, name):
    bones("new", "other", "--of", "pig")
    assert bones("new", f"./{name}", "--of", "pig").status == 0
    assert len(load(f"{name}.rules", ["other.rules"]).compiled.metrics) == 2


def test_nothing_is_overwritten(bones, write):
    ran = bones("new", write("mine.rules", "precious"))
    assert ran.status == 2 and "already" in ran.err
    assert Path("mine.rules").read_text() == "precious"


def test_a_base_that_does_not_load_leaves_no_file(bones, write):
    assert bones("new", "a", "--of", "missing").status == 2
    assert bones("new", "a", "--of", write("broken.rules", 'game "Broken"\n')).status == 1
    assert not Path("a.rules").exists()
