"""What `bones test` says of possibles that need other options, of errors outside play, and of absent cards."""

import io
import json
import time
from pathlib import Path

import pytest

from rulebones.interpreter import load_text
from rulebones.interpreter.playtest.engines import EngineChoice
from rulebones.interpreter.playtest.testing.suite import Settings, run_checks
from rulebones.interpreter.runtime.bulk.testing.trials import Trials
from rulebones.repl.cli import compiling

REACH = """game "Reach"
  players 1
option goal = 4, from 3 to 4
option spare = 1, from 1 to 9
phase main
  ask first(players) for n in 1..3
  if n >= goal
    end game won by players
possible a_win: not empty(winners)
"""
COUNT = """game "Count"
  players 1
track left = 2
phase main
  for n in 1..3
    ask first(players) for step in 1..2
    set left to max(0, left - 1)
"""
QUICK = "--seed 1 --engine python"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("reach.rules").write_text(REACH)


def searched(text, **settings):
    return run_checks(load_text(text), Settings(seed=1, engine="python", **settings))


def test_a_possible_that_needs_other_options_is_reported_with_just_those():
    report = searched(REACH, games=20, games_for_possibles=5)
    assert [each.setup.options for each in report.with_other_options] == [{"goal": 3}]
    assert not report.failures and report.more_games == 5


@pytest.mark.slow
def test_a_possible_that_other_options_make_easy_is_still_found_with_the_rulebooks_own():
    text = REACH.replace("goal = 4, from 3 to 4", "goal = 40, from 1 to 40").replace("1..3", "1..20")
    report = searched(text.replace("n >= goal", "n is 17 or (goal < 40 and n is not 17)"), games=6, strict=True)
    assert [each.setup.options for each in report.possibles] == [{}] and not report.failures


@pytest.mark.slow
def test_a_variant_that_nobody_can_win_warns_and_fails_only_if_strict(bones):
    Path("easy.rules").write_text(REACH.replace("goal = 4", "goal = 3"))
    Path("hard.rules").write_text('variant "Hard" of "easy.rules"\nset goal to 4\n')
    status, out, _ = bones(f"test hard.rules --games 20 {QUICK}")
    assert status == 0 and "Seen only with other options: a_win, with goal=3" in out and "Possible:" not in out
    status, out, _ = bones(f"test hard.rules --games 20 {QUICK} --strict --json")
    assert status == 1 and json.loads(out)["only_with_other_options"] == {"a_win": {"goal": 3}}
    status, out, _ = bones(f"test hard.rules --games 20 {QUICK} --strict --set goal=3")
    assert status == 0 and "Possible: a_win" in out and "Warning" not in out
    Path("rare.rules").write_text(REACH.replace("empty(winners)", "empty(winners), within 500 games"))
    status, out, _ = bones(f"test rare.rules --games 20 {QUICK} --strict")
    assert status == 0 and "Seen only with other options: a_win" in out and "Warning" not in out


@pytest.mark.parametrize(
    ("line", "bot", "command"),
    [
        ("strategy s(k: number)\n  prefer step during main by 6 / (left + k - 1)", "s(1)", "hint s(1)"),
        ("strategy s\n  prefer step during main by 6 / (left - 2)", "s", "hint s"),
        ("metric share = 6 / left", None, "eval 6 / left"),
        ("possible odd: 6 / left is 7, within 500 games", None, "eval 6 / left is 7"),
    ],
)
def test_an_error_outside_play_comes_with_a_command_that_shows_it(bones, monkeypatch, line, bot, command):
    Path("count.rules").write_text(f"{COUNT}{line}\n")
    [failure] = json.loads(bones(f"test count.rules --games 4 {QUICK} --json")[1])["failures"]
    assert failure["bot"] == bot and failure["next_step"].endswith(f"type: {command}")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(f"{command}\n".encode())))
    shown = bones(f"play --author --load {failure['save']}")[1].partition(f"> {command}")[2]
    assert failure["message"] in shown
    assert "1 tried first, 1 still failing" in bones("test count.rules --games 0")[1]


def test_a_failed_scenario_is_told_before_the_search(bones, monkeypatch, capsys):
    Path("count.rules").write_text(f"{COUNT}scenario wrong\n  expect left is 5\n")
    said = []
    monkeypatch.setattr(
        "rulebones.interpreter.playtest.testing.suite._Run.search", lambda _: said.append(capsys.readouterr().err)
    )
    assert "FAILED wrong" in bones("test count.rules")[1]
    assert "The scenario wrong failed at count.rules:9" in said[0]


@pytest.mark.slow
@pytest.mark.parametrize("piles", ["", ", in piles"])
def test_a_card_with_no_copies_in_any_game_is_not_called_unused(piles):
    cards = '  card "Pair" with copies = count(players) - 1\n  card "Solo" with copies = count(players)\n'
    text = f"{COUNT}card Card\ndeck box of Card{piles}\n{cards}"
    report = searched(text, games=2)
    assert [part.name for part in report.unreached] == ["Solo"]
    assert [part.name for part in report.without_copies] == ["Pair"]
    assert not searched(text.replace("players 1", "players 1 to 2"), games=12).without_copies


def test_prefer_says_how_to_name_an_action_that_has_only_a_label(bones):
    tool = 'card Tool\n  action "use {self}" during main\n    set left to 0\nstrategy s\n  prefer use by 1\n'
    Path("count.rules").write_text(COUNT + tool)
    _, out, errors = bones("check count.rules")
    assert """Write 'action use "use {self}"' at count.rules:9""" in out + errors


def test_only_a_long_compilation_is_announced_and_only_once(capsys):
    class Engine:
        def machine(self, *_, **__):
            time.sleep(0.05)

    for quiet_seconds, expected in (60, ""), (0, f"{compiling.MESSAGE}\n"):
        with compiling.announcing(quiet_seconds):
            for _ in range(2):
                EngineChoice("native", Trials).machine(Engine())
        assert capsys.readouterr().err == expected
