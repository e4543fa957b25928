"""Bots with arguments, in each command that takes a bot. A player of the stall scores the cost of what they buy."""

import shlex
from pathlib import Path

import pytest

STALL = (Path(__file__).parents[2] / "examples/stall.rules").read_text(encoding="utf-8")
SALT, ROPE = 'plus("Salt, Fine: 1=")', "plus(Long Rope, bonus=5)"


@pytest.fixture(autouse=True)
def stall(write):
    write("stall.rules", STALL)


@pytest.mark.parametrize(
    "flags",
    [
        ["--bot", f"1={SALT}", "--bot", ROPE],
        ["--bot", f"{SALT}, {ROPE}"],
        ["--bot", f"2={ROPE},1={SALT}"],
        pytest.param(["--bot", f"{SALT},{ROPE}", "--jobs", "2"], marks=pytest.mark.slow),
    ],
)
def test_simulate_seats_each_bot_and_names_it_with_its_arguments(bones, flags):
    report = bones("simulate stall.rules --games 4 --json", *flags).json
    assert report["bots"] == [SALT, ROPE]
    assert [seat["mean_score"] for seat in report["seats"]] == [3, 2]


def test_compare_takes_other_arguments_for_each_side(bones):
    ran = bones("compare stall.rules --games 4 --bot plus(Lamp) --bot2", ROPE)
    assert "played by plus(Lamp)" in ran.out and f"played by {ROPE}" in ran.out


def test_a_flag_that_a_message_suggests_is_quoted(bones):
    ran = bones("simulate stall.rules --bot thrifty --bot", ROPE)
    assert shlex.split(ran.err.strip().partition("as in ")[2].removesuffix(".")) == ["--bot", f"1={ROPE}"]


@pytest.mark.slow
def test_the_tester_s_arguments_and_options_reach_workers_that_cannot_be_forked(bones, write, monkeypatch):
    monkeypatch.setattr("threading.active_count", lambda: 2)
    bad = "strategy bad(sort: Sort, n: number)\n  prefer buy by n / 0 if sort is food\n"
    write("stall.rules", f"{STALL}option special: Sort = food\n{bad}")
    ran = bones("test stall.rules --games 30 --seed 1 --engine python --jobs 2")
    assert ran.status == 1 and "n / 0" in ran.out


@pytest.mark.parametrize("flags", ["--engine python", "--engine native --jobs 2"])
@pytest.mark.slow
def test_the_tester_makes_up_the_arguments_that_are_needed(bones, write, flags):
    assert bones(f"test stall.rules --games 30 --seed 1 {flags}").status == 0
    write("stall.rules", STALL + "strategy bad(sort: Sort, n: number)\n  prefer buy by n / 0 if sort is food\n")
    ran = bones(f"test stall.rules --games 30 --seed 1 {flags}")
    assert ran.status == 1 and "n / 0" in ran.out


def test_show_and_diff_give_a_strategys_first_line(bones, write):
    line = 'strategy roper(keenness = patience) extends plus("Long Rope", bonus = 2 * keenness)'
    assert line in bones("show stall.rules").out
    write("other.rules", STALL.replace("2 * keenness", "3 * keenness"))
    shown = bones("diff stall.rules other.rules").out
    assert line in shown and line.replace("2 *", "3 *") in shown


@pytest.mark.slow
def test_a_fault_that_needs_certain_arguments_is_shrunk(bones, write):
    rules = """
        game "Climb"
          players 1
        track total = 0
        phase main
          repeat 30 times
            ask first(players) for step in 1..3
            add step to total
          end game
        strategy bad(n: number)
          prefer step during main by n / 0 if n is 3 and total >= 9
        """
    ran = bones("test --games 2000 --seed 1 --engine python", write("climb.rules", rules))
    assert "n / 0" in ran.out and "(1 player, 3 choices)" in ran.out
