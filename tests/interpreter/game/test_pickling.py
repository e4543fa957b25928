import pickle
import subprocess
import sys

import pytest

from rulebones.interpreter import SaveError, load, load_text, resume

ENDLESS = """game "Endless"
  players 1
track total = 0
die d6: 1, 2, 3, 4, 5, 6
phase main
  while true
    ask first(players) for n in 1..2
    roll d6 as rolled
    add n * rolled.pips to total
invariant small
  expect total < 12000
"""


def again(game):
    return pickle.loads(pickle.dumps(game))


def story(game, decisions=30):
    views = []
    while not game.over and len(views) < decisions:
        game.choose(game.choices[-1])
        views.append(game.view(0))
    return views


def test_a_long_game_keeps_its_dice_its_notes_and_its_checking():
    game = load_text(ENDLESS).start(seed=1, check=True)
    for _ in range(3000):
        game.choose(game.choices[0])
    game.notes["table"] = ["kitchen"]
    twin = again(game)
    assert twin.notes == {"table": ["kitchen"]} and not twin.breaches
    assert story(twin, 500) == story(game, 500)
    assert [breach.name for breach in again(twin).breaches] == ["small"]


def test_edits_fresh_deals_variants_and_options_are_kept(tmp_path):
    game = load("game_of_bones", ["exact_fit"], {"hand_size": 3}).start(3, seed=1)
    story(game, 4)
    game.edit("deal 1 from crypt to table")
    game = game.resample(0)
    again(game).save(tmp_path / "game.json")
    twins = [again(game), again(resume(tmp_path / "game.json"))]
    told = story(game, 100)
    assert [story(twin, 100) for twin in twins] == [told, told]
    assert again(game).outcome == game.outcome is not None


@pytest.mark.slow
def test_another_process_goes_on_alike():
    game = load("pig").start(seed=1)
    game.choose("roll")
    script = """
import pickle, sys
game = pickle.load(sys.stdin.buffer)
for _ in range(40):
    game.choose("roll")
pickle.dump(game, sys.stdout.buffer)
"""
    done = subprocess.run([sys.executable, "-c", script], input=pickle.dumps(game), capture_output=True, check=True)
    for _ in range(40):
        game.choose("roll")
    assert story(pickle.loads(done.stdout)) == story(game)


def test_a_pickle_that_plays_differently_is_refused():
    game = load_text(ENDLESS).start(seed=1)
    story(game, 3)
    with pytest.raises(SaveError, match="no longer plays"):
        pickle.loads(pickle.dumps(game).replace(b"add n * rolled", b"add 9 * rolled"))
