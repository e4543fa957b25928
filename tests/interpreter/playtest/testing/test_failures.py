"""A failure's save holds the chance outcomes that follow its last choice, however unlikely they are."""

import json
import pickle
import subprocess
import sys

import pytest

from rulebones.interpreter import SaveWarning, load_text, resume
from rulebones.interpreter.game.resuming import open_document
from rulebones.interpreter.game.saves import read_document
from rulebones.interpreter.playtest.simulation import simulate
from rulebones.interpreter.playtest.testing.suite import Settings, run_checks

# Thirty sixes come once in 2**77 throws, so no state of a 64-bit generator is likely to give them.
JACKPOT = """\
game "Jackpot"
  players 1
track thrown = 0
die d6: 1, 2, 3, 4, 5, 6
phase main
  repeat 2 times
    ask first(players)
action throw during main
  roll 30 of d6 as rolled
  set thrown to rolled.pips
action toss during main
  roll 29 of d6 as rolled
  set thrown to rolled.pips
invariant no_jackpot
  expect thrown < 180
"""


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    settings = Settings(games=500, seed=1, failures=tmp_path_factory.mktemp("failures"))
    (failure,) = run_checks(load_text(JACKPOT), settings).failures
    assert failure.next_step == 'To see it, Player 1 chooses "throw".'
    return failure.save


def thrown(game, label="throw"):
    game.choose(label)
    return game.evaluate("thrown")


def test_the_outcomes_come_once_and_only_for_their_choice(save):
    game = resume(save, check=True)
    assert (thrown(game), [breach.name for breach in game.breaches]) == (180, ["no_jackpot"])
    assert thrown(game) < 180
    game = resume(save)
    assert thrown(game, "toss") < 29 * 6 and thrown(game) < 180


def test_they_outlast_copying_editing_and_saving_again(save, tmp_path):
    game = resume(save)
    game.edit("set thrown to 1")
    game.save(tmp_path / "before.json")
    copies = [game.clone(), pickle.loads(pickle.dumps(game)), resume(tmp_path / "before.json"), game]
    assert [thrown(copy) for copy in copies] == [180] * 4
    game.save(tmp_path / "after.json")
    assert resume(tmp_path / "after.json").evaluate("thrown") == 180


def test_a_determinization_and_a_simulation_roll_their_own_dice(save):
    assert thrown(resume(save).resample(0, seed=1)) < 180
    rows = []
    game, _, _ = open_document(read_document(save), "save", rules=load_text(JACKPOT.replace("2 times", "1 times")))
    simulate(game, 5, bots=lambda *_: "throw", seed=1, by="thrown", each_game=rows.append)
    assert len(rows) == 5 and all(row.groups[0] < 180 for row in rows)


def test_an_outcome_that_edited_rules_cannot_give_is_left_to_chance(save):
    game, problem, _ = open_document(read_document(save), "save", rules=load_text(JACKPOT.replace("5, 6", "5")))
    assert not problem and 30 <= thrown(game) <= 150


@pytest.mark.parametrize(
    "pending", [None, {}, {"choice": 1, "chance": []}, {"choice": {}, "chance": json.loads("[" * 200 + "]" * 200)}]
)
def test_damaged_outcomes_are_left_out_with_a_warning(save, tmp_path, pending):
    saved = read_document(save)
    saved["steps"][-1]["pending"] = pending
    (tmp_path / "damaged.json").write_text(json.dumps(saved))
    with pytest.warns(SaveWarning, match="a step is damaged"):
        assert thrown(resume(tmp_path / "damaged.json")) < 180


@pytest.mark.slow
def test_at_the_prompt_they_outlast_undo_the_autosave_and_saving_again(save, tmp_path, monkeypatch):
    monkeypatch.setenv("RULEBONES_AUTOSAVES", str(tmp_path / "autosaves"))

    def breaches(arguments, *lines):
        command = [sys.executable, "-m", "rulebones.repl", "play", *arguments]
        done = subprocess.run(command, input="\n".join([*lines, ""]).encode(), cwd=tmp_path, capture_output=True)
        return done.stdout.count(b"The invariant 'no_jackpot' is broken.")

    assert breaches(["--load", save], "throw", "undo", "toss", "undo", "throw", "undo", "save again.json") == 2
    assert breaches(["--resume"], "throw") == 1
    assert breaches(["--load", "again.json"], "throw") == 1
