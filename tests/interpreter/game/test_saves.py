import json
import random
from pathlib import Path

import pytest

from rulebones.interpreter import SaveError, SaveWarning, load, resume
from rulebones.interpreter.game.records import position
from rulebones.interpreter.game.resuming import open_document

HOARD = """
game "Hoard"
  players 2
option coins = 3
die d6: 1, 2, 3, 4, 5, 6
card Gem
  has worth: number
deck gems of Gem from "gems.csv"
player
  zone hand of Gem, private
  track score = 0
phase main
  shuffle gems
  take turns as p until empty(gems)
    deal 3 from gems to p.hand
    ask p for sold in p.hand, taking 1 to 2
    roll coins of d6 as rolled
    add rolled.pips + sum(gem.worth for gem in sold) to p.score
    destroy sold
    create Gem(worth = rolled.pips) in p.hand
"""


@pytest.fixture
def hoard(tmp_path):
    folder = tmp_path / "hoard"
    folder.mkdir()
    (folder / "hoard.rules").write_text(HOARD)
    (folder / "gems.csv").write_text("name,worth\n" + "".join(f"Gém {n},{n}\n" for n in range(30)), "utf-16")
    rules = load(folder / "hoard.rules", options={"coins": 2})
    for file in folder.iterdir():
        file.unlink()
    return rules


def play(game, count, seed=0):
    chooser, labels = random.Random(seed), []
    while not game.over and len(labels) < count:
        labels.append(chooser.choice(game.choices).label)
        game.choose(labels[-1])
    return labels


@pytest.mark.parametrize("choices", range(12))
def test_a_save_goes_on_as_the_game_would_with_its_files_gone(hoard, tmp_path, choices):
    game = hoard.start(seed=choices)
    play(game, choices)
    game.save(tmp_path / "a.json")
    resumed = resume(tmp_path / "a.json")
    assert [resumed.view(seat) for seat in (0, 1)] == [game.view(seat) for seat in (0, 1)]
    assert play(resumed, 99) == play(game, 99)
    assert resumed.outcome == game.outcome


def test_edits_real_dice_and_fresh_deals_are_saved(hoard, tmp_path):
    game = hoard.start(seed=1, oracle=lambda state, chance, lucky: len(chance.outcomes) - 1)
    play(game, 4)
    game.edit("add 100 to first(players).score")
    game = game.resample(0, seed=5)
    play(game, 2)
    game.save(tmp_path / "a.json")
    resumed = resume(tmp_path / "a.json")
    assert position(resumed.state) == position(game.state)
    assert play(resumed, 99) == play(game, 99)


def test_a_save_that_stops_fitting_opens_at_the_last_good_step(tmp_path):
    rules, path = load("game_of_bones"), tmp_path / "a.json"
    game, shorter = rules.start(seed=1), rules.start(seed=1)
    play(game, 6)
    play(shorter, 3)
    game.save(path)
    saved = json.loads(path.read_text())
    saved["steps"][4]["choice"]["action"] = "juggle"
    path.write_text(json.dumps(saved))
    with pytest.warns(SaveWarning, match="step 4 of 7"):
        assert resume(path).view(1) == shorter.view(1)


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: "[]", "not a Rulebones save"),
        (lambda text: "[" * 100_000, "damaged"),
        (lambda text: text.replace('"rulebones_save": 2', '"rulebones_save": 99'), "newer"),
        (lambda text: text.replace('"edition": 2', '"edition": 99'), "newer"),
        (lambda text: text.replace('"edition": 2', '"edition": "2"'), "damaged"),
        (lambda text: text.replace('"seed"', '"need"'), "damaged"),
        (lambda text: text.replace("phase main", "phase mane"), "do not load"),
    ],
)
def test_a_damaged_save_is_refused_by_name(tmp_path, damage, words):
    path = tmp_path / "a.json"
    load("game_of_bones").start(seed=1).save(path)
    path.write_text(damage(path.read_text()))
    with pytest.raises(SaveError, match=f"a.json.*{words}"):
        resume(path)


def test_a_failed_save_harms_no_earlier_one(tmp_path, monkeypatch):
    game, path = load("game_of_bones").start(seed=1), tmp_path / "a.json"
    game.save(path)
    before = path.read_bytes()
    play(game, 3)

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(SaveError, match="No space left"):
        game.save(path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_a_save_past_the_limit_on_size_is_neither_written_nor_read(tmp_path):
    game, path = load("pig").start(seed=1), tmp_path / "a.json"
    game.notes["padding"] = " " * 100_000_000
    with pytest.raises(SaveError, match=r"a\.json.*limit of 100 MB"):
        game.save(path)
    assert not path.exists()
    with path.open("wb") as file:
        file.truncate(100_000_001)
    with pytest.raises(SaveError, match=r"a\.json.*limit of 100 MB"):
        resume(path)


@pytest.mark.parametrize(
    "choice", [3, {}, {"answer": 1}, {"action": "fold"}, {"action": "play", "with": [{"thing": "pile:7"}]}]
)
def test_a_save_opens_before_a_damaged_unoffered_choice(choice):
    path = Path(__file__).parents[2] / "compatibility" / "format_2" / "seat_and_unoffered.json"
    saved = json.loads(path.read_text(encoding="utf-8"))
    saved["steps"][-1] = {"unoffered": choice}
    game, _, cause = open_document(saved, "save")
    assert cause == "a step is damaged" and game.choices.labels == ["play Four"]
