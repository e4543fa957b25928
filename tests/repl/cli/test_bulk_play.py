import csv
import json
import sys
from pathlib import Path

import pytest

from rulebones.interpreter import RuleError, load, resume
from rulebones.interpreter.playtest.quoting import shell_word
from rulebones.interpreter.runtime import limits

SLIP = """game "Slip"
  players 1
die d4: 1, 2, 3, 4
phase main
  ask first(players) for n in [1]
  roll d4 as rolled
  if 1 / (rolled.pips - n) > 0
    end game
"""
LOOP = 'game "Loop"\n  players 1\nphase main\n  while true\n    ask first(players) for n in 1..2\n'
TEXTS = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "1/2", "007", "[red]x[/red]", "$\\frac$"]
WORDS = """game "Words"
  players 1
card Card
deck pile of Card from "cards.csv"
phase main
  ask first(players) for word in [TEXTS]
  end game "{word}"
metric game = -3
metric said = ending
""".replace("TEXTS", ", ".join(map(json.dumps, TEXTS)))


@pytest.fixture(autouse=True)
def files(bones):
    for name, text in {
        "slip.rules": SLIP,
        "loop.rules": LOOP,
        "words.rules": WORDS,
        "cards.csv": "name\nOne\n",
    }.items():
        Path(name).write_text(text)
    game = load("tic_tac_toe").start(seed=1)
    for square in "A1", "B1", "C1", "B2", "A2", "C2":
        game.choose(square)
    game.save("late.json")


def rows_of(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_json_agrees_with_the_rows(bones):
    status, out, errors = bones("simulate game_of_bones --games 50 --seed 1 --players 3 --json --csv rows.csv")
    report, rows = json.loads(out), rows_of("rows.csv")
    assert (status, errors, report["games"], report["seconds"] > 0) == (0, "", 50, True)
    assert [row["game"] for row in rows] == [str(n) for n in range(1, 51)]

    def mean(value):
        return pytest.approx(sum(map(value, rows)) / 50)

    assert report["decisions"] / 50 == mean(lambda row: int(row["decisions"]))
    assert report["metrics"]["claimed"]["mean"] == mean(lambda row: int(row["claimed"]))
    seat = report["seats"][2]
    assert seat["mean_score"] == mean(lambda row: int(row["score_3"]))
    assert seat["win_rate"] == mean(lambda row: int(row["won_3"]))
    assert seat["win_share"] == mean(lambda row: int(row["won_3"]) / sum(int(row[f"won_{n}"]) for n in "123"))


def test_text_stays_text(bones):
    status, out, _ = bones("simulate words.rules --games 99 --seed 1 --by ending --csv rows.csv")
    assert status == 0 and all(text.strip() in out for text in TEXTS)
    rows = rows_of("rows.csv")
    for column in "ending", "said", "group":
        assert {row[column] for row in rows} == {f"'{text}" for text in TEXTS}
    assert {row["metric.game"] for row in rows} == {"-3"}


def test_a_sweep_is_each_setting_on_the_same_seeds(bones, figures):
    swept = figures("simulate pig --sweep goal=2..4 --games 30 --seed 1 --csv rows.csv")
    assert swept["sweep"] == [figures(f"simulate pig --set goal={goal} --games 30 --seed 1") for goal in (2, 3, 4)]
    assert [row["goal"] for row in rows_of("rows.csv")] == ["2"] * 30 + ["3"] * 30 + ["4"] * 30
    assert "Try --sweep goal" in bones("simulate pig --set goal=2 --games 3 --by goal")[1]


def test_playing_on_from_a_save(figures):
    # X wins by A3 at once. After C3, O wins by B3; after B3, the game is drawn unless O leaves A3 open.
    report = figures("simulate --load late.json --games 900 --seed 1")
    found = [*(seat["win_rate"] for seat in report["seats"]), report["no_winner"]]
    assert found == pytest.approx([1 / 2, 1 / 6, 1 / 3], abs=0.06)
    assert figures("simulate --load late.json --games 5 --bot 1=search")["decisions"] == 5


@pytest.mark.parametrize(
    "line",
    [
        "simulate game_of_bones --games 40 --by claimed",
        "simulate kuhn_poker --games 20 --bot 2=search:8",
        "simulate --load late.json --games 60",
        "compare pig pig --set goal=9 --set2 goal=12 --games 60",
    ],
)
def test_jobs_change_nothing(figures, line):
    assert figures(f"{line} --seed 1 --jobs 3") == figures(f"{line} --seed 1")


def test_a_rule_error_gives_a_save_that_meets_it_again(bones, figures):
    report = figures("simulate slip.rules --games 40 --seed 1 --jobs 2 --csv rows.csv", status=1)
    assert 0 < report["errors"] == 40 - report["games"] == sum(bool(row["failure"]) for row in rows_of("rows.csv"))
    with pytest.raises(RuleError, match="divides by zero"):
        resume(report["failures"][0]["save"]).choose("1")
    status, out, _ = bones("compare slip.rules slip.rules --games 40 --seed 1 --failures 'bad ones'")
    assert (status, "slip.rules:7:" in out, "play --load 'bad ones/" in out) == (1, True, True)


def test_an_endless_game_gives_a_save(bones, monkeypatch):
    monkeypatch.setattr(limits, "DECISIONS", 30)
    status, out, _ = bones("simulate loop.rules --seed 1")
    assert (status, "5 games did not end" in out, "the rest were not played" in out) == (1, True, True)
    (save,) = Path("failures").iterdir()
    assert not resume(save).over


def test_a_comparison_marks_what_is_real(bones):
    status, out, _ = bones("compare pig pig --set goal=5 --set2 goal=20 --games 100 --seed 1")
    assert status == 0 and "Second: Pig, goal = 20" in out
    assert next(line for line in out.splitlines() if line.startswith("decisions")).endswith("real")


def test_the_odds_of_a_formula(bones, figures):
    question = "odds pig '2 d6: rolled.pips > 10'"
    assert "Chance: 8.33% (exactly 1/12)" in bones(question)[1]
    assert figures(question)["condition"] == {"chance": 1 / 12, "exactly": "1/12"}
    assert figures("odds pig 'd6: rolled.pips * rolled.pips'")["totals"]["value"]["mean_exactly"] == "91/6"
    assert figures("odds pig 'd6: \"{rolled.pips / 6}\"'")["values"]["0"]["exactly"] == "5/6"
    sampled = figures(f"{question} --sample 200")
    low, high = sampled["condition"]["interval"]
    assert (sampled["samples"], sampled["condition"]["exactly"]) == (200, None)
    assert low < sampled["condition"]["chance"] < high and "xact" not in bones(f"{question} --sample 200")[1]


def test_odds(bones, figures):
    assert "7 1/6 16.67% 58.33%" in " ".join(bones("odds pig 2 of d6")[1].split())
    pips = figures("odds pig '3 of d6'")["totals"]["pips"]
    assert (pips["mean"], pips["outcomes"][0]) == (10.5, {"total": 3, "chance": 1 / 216, "exactly": "1/216"})
    game = load("kuhn_poker").start(seed=1)
    game.save("kuhn.json")
    for seat, held in enumerate(game.evaluate("[first(p.hand).name for p in players]"), 1):
        found = figures(f"odds --load kuhn.json '1 from pile' --seat {seat}")["at_least_one"]
        assert {name: each["chance"] for name, each in found.items()} == dict.fromkeys(
            {"Jack", "Queen", "King"} - {held}, 0.5
        )


@pytest.mark.parametrize(
    ("line", "shown"),
    [("words.rules --by ending", "$\\frac$"), ("pig --sweep goal=2,9", "Seat 2"), ("kuhn_poker", "decisions")],
)
def test_a_plot(bones, line, shown):
    pytest.importorskip("matplotlib")
    assert bones(f"simulate {line} --games 60 --seed 1 --plot plot.svg")[0] == 0
    assert f"<!-- {shown} -->" in Path("plot.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("flag", "module", "extra"),
    [("--plot a.png", "matplotlib", "plot"), ("--cluster tcp://127.0.0.1:1", "distributed", "cluster")],
)
def test_a_missing_extra_is_named_before_any_game_is_played(bones, monkeypatch, flag, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    status, out, errors = bones(f"simulate pig {flag}")
    assert (status, out, f"pip install -e {shell_word(f'.[{extra}]')}" in errors) == (2, "", True)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("simulate", "name the rules"),
        ("simulate pig --games 0", "from 1 up"),
        ("simulate pig --players 9", "2 to 6 players"),
        ("simulate pig --bot serch", "Did you mean 'search'"),
        ("simulate pig --bot search:0", "search:500"),
        ("simulate pig --bot 3=random", "no seat '3'"),
        ("simulate pig --bot random --bot search", "two bots"),
        ("simulate pig --by 1/0 --csv late.json", "divides by zero"),
        ("simulate pig --engine fast", "auto, python or native"),
        ("simulate pig --sweep goal=5..1", "from low to high"),
        ("simulate pig --sweep goal=0..3", "from 1 to 1000"),
        ("simulate pig --sweep goal", "limit of 200"),
        ("simulate pig --sweep gaol=1..3", "Did you mean 'goal'"),
        ("simulate pig --sweep goal=1..3 --set goal=2", "twice"),
        ("simulate --load none.json", "no such file"),
        ("simulate --load slip.rules", "not a save"),
        ("simulate --load late.json --players 3", "2 players"),
        ("simulate pig --load late.json", "cannot all be made again"),
        ("simulate pig --jobs 0 --csv late.json", "jobs"),
        ("simulate pig --csv none/rows.csv", "no such folder"),
        ("simulate words.rules --csv cards.csv", "played from this file"),
        ("simulate --load late.json --csv late.json", "played from this file"),
        ("simulate pig --plot plot.gif", ".png"),
        ("simulate pig --failures late.json", "is a file"),
        ("compare pig pig --level 1", "between 0 and 1"),
        ("compare pig slip.rules", "no number of players suits both"),
        ("compare pig pig --set2 gaol=1", "Did you mean 'goal'"),
        ("odds pig", "then a question"),
        ("odds pig d6 --seat 1", "goes with --load"),
        ("odds --load late.json 1 --seat 3", "no seat 3"),
        ("odds --load late.json 1 --players 3", "2 players"),
    ],
)
def test_a_wrong_call_says_why_and_touches_no_file(bones, line, words):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, out, errors = bones(line)
    assert (status, out) == (2, "") and words in errors
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
