import json
from pathlib import Path

import pytest

from rulebones.repl.cli.app import main

BROKEN = """variant "Broken" of "game_of_bones"
replace rule complete: after play if skeleton.total > skeleton.needs
  do claim(wizard, skeleton)
"""


@pytest.fixture
def bones(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("broken.rules").write_text(BROKEN)

    def run(arguments):
        with pytest.raises(SystemExit) as leaving:
            main(["test", *arguments.split()])
        return leaving.value.code, *capsys.readouterr()

    return run


def test_a_pass_says_what_was_reached_and_leaves_no_files(bones, tmp_path):
    status, out, _ = bones("game_of_bones --games 30 --seed 1")
    assert status == 0
    assert "Search: 30 games" in out and "1/1 rules" in out and out.endswith("Passed.\n")
    assert [path.name for path in tmp_path.iterdir()] == ["broken.rules"]


def test_a_failure_as_json(bones):
    status, out, _ = bones("broken.rules --games 20 --seed 1 --failures kept/here --json")
    report = json.loads(out)
    (failure,) = report["failures"]
    assert (status, report["games"], failure["name"], failure["decisions"]) == (1, 20, "nothing_complete_is_left", 2)
    assert Path(failure["save"]).is_file() and Path(failure["save"]).parent == Path("kept/here")


def test_a_failure_as_text(bones):
    status, out, _ = bones("broken.rules --games 20 --seed 1 --players 3 --set hand_size=2")
    assert status == 1
    for part in "FAILED nothing_complete_is_left", "skeleton.total is", "(3 players, 2 choices)", "play --load fail":
        assert part in out


def test_survivors_fail_only_when_strict(bones):
    Path("bonus.rules").write_text(
        'variant "Bonus" of "pig"\nrule bonus: after turn\n  add 1 to first(players).score\n'
        "remove invariant only_the_winner_reaches_the_goal"
    )
    status, out, _ = bones("bonus.rules --mutate --in bonus --games 3 --seed 1 --set goal=10")
    assert (status, "change play" in out, "bonus.rules:3:7: in bonus: `1` → `2`" in out) == (0, True, True)
    status, out, _ = bones("bonus.rules --mutate --in bonus --games 3 --seed 1 --set goal=10 --strict --json")
    assert status == 1 and any(each["changes_play"] for each in json.loads(out)["survivors"])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--games -1", "--games"),
        ("--players 9", "2 to 4 players"),
        ("--only nothing_complete", "Did you mean 'nothing_complete_is_left'?"),
        ("--seconds 0", "above 0"),
        ("--sample 5", "need --mutate"),
        ("--mutate --in nowhere", "nothing to change"),
        ("--failures broken.rules", "folder"),
        ("--jobs 999", "jobs"),
        ("--games 0 --engine fast", "auto, python or native"),
        ("--mutate --engine fast", "auto, python or native"),
    ],
)
def test_a_wrong_call(bones, arguments, words):
    status, _, error = bones(f"game_of_bones {arguments}")
    assert (status, words in error) == (2, True)


def test_a_default_search_in_python_says_that_it_is_slow_and_why_it_stopped(bones, monkeypatch):
    monkeypatch.setattr("rulebones.interpreter.playtest.testing.suite._AFTER_A_FAILURE", 0)
    status, out, error = bones("broken.rules --seed 1 --engine python")
    assert (status, error.count("Without native code"), "stopped soon after a failure" in out) == (1, 1, True)
    status, out, error = bones("pig --games 2 --engine python --json")
    assert (status, json.loads(out)["engine"], error) == (0, "python", "")
