"""What was made with a release still works. The files beside this one are frozen: add to them, and change none."""

import json
import runpy
import warnings
from pathlib import Path

import pytest

from rulebones.interpreter import load, resume
from rulebones.interpreter.playtest.testing.suite import Settings, run_checks
from rulebones.interpreter.saves import FORMAT

HERE = Path(__file__).parent
SAVES = sorted(HERE.glob("format_*/*.json*"))


def cases(paths):
    """Whole adventures of Too Many Bones are slow."""
    long = ("too_many_bones", "long_nights")
    return [pytest.param(path, marks=pytest.mark.slow if path.stem in long else ()) for path in paths]


@pytest.mark.parametrize("path", cases(SAVES), ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_save_opens_whole_and_goes_on_with_the_same_dice(path):
    """Its notes say how the release that wrote it played the game out."""
    with warnings.catch_warnings(action="error"):
        game = resume(path, check=True)
    sequel = game.notes["sequel"]
    assert [choice.label for choice in game.choices] == sequel["offered"]
    for label in sequel["choices"]:
        game.choose(label)
    assert game.evaluate(sequel["expression"]) == sequel["value"]
    assert list(game.outcome.winners) == sequel["winners"] and not game.breaches


def test_every_format_has_a_save():
    firsts = (path.read_text(encoding="utf-8").partition("\n")[0] for path in SAVES)
    assert {json.loads(line)["rulebones_save"] for line in firsts} == set(range(1, FORMAT + 1))


@pytest.mark.parametrize("path", cases(sorted(HERE.glob("*.rules"))), ids=lambda path: path.stem)
def test_a_variant_passes_its_checks(path):
    report = run_checks(load(path), Settings(games=10, seed=1))
    assert report.games == 10 and not report.failures


def test_the_public_api(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(HERE / "public_api.py"))


def test_a_game_that_ignored_a_shuffle_says_so_and_keeps_to_it_when_saved_again(tmp_path):
    resume(HERE / "format_1" / "ignored_shuffle.json").save(tmp_path / "again.json")
    game = resume(tmp_path / "again.json")
    assert any("ignored the shuffle of 'roles'" in warning.message for warning in game.rules.warnings)
    for label in game.notes["sequel"]["choices"]:
        game.choose(label)
    assert game.evaluate("story") == game.notes["sequel"]["value"]
