"""Cards' numbers, `--rotate` and `--by-card` on the command line."""

import csv
from pathlib import Path

import pytest

from rulebones.interpreter import load, resume
from rulebones.repl.cli.arguments import split_setting

SHOP = """game "Shop"
  players 2
card Card
  has cost: number
deck stall of Card, open
  | name   | cost | copies |
  | Scribe | 4    | 2      |
  | =A1    | 1    | 0      |
  |        | 2    | 1      |
  |        | 3    | 1      |
player
  zone bag of Card
  define score = sum(card.cost for card in bag)
phase main
  for p in players
    do turn(p)
  end game won by highest(p for p in players by p.score)
phase turn(buyer: Player)
  ask buyer
action buy "buy {card} for {card.cost}" during turn
  choose card in stall
  move card to buyer.bag
  add 0 * (1 / card.cost) to spent
track spent = 0
strategy dear
  prefer buy by card.cost
strategy cheap
  prefer buy by -card.cost
invariant modest
  expect all(p.score < 50 for p in players)
"""
QUICK = "--seed 1 --games 10 --engine python"


@pytest.fixture(autouse=True)
def shop(write):
    write("shop.rules", SHOP)


def scores(report):
    return [seat["mean_score"] for seat in report["seats"]]


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        (" Old Ox.cost = 5", ("Old Ox.cost", "5")),
        ('stall."E=mc2".cost=1..3', ('stall."E=mc2".cost', "1..3")),
        ('12" Gun.cost=5', ('12" Gun.cost', "5")),
        ('motto="a".b=c', ("motto", '"a".b=c')),
        ("motto=", ("motto", "")),
        ("pace", ("pace", None)),
    ],
)
def test_a_setting_is_split_at_its_own_equals_sign(text, sides):
    assert split_setting(text) == sides


def test_a_sweep_names_each_setting_in_its_standard_way(figures):
    report = figures(f"simulate shop.rules --bot dear --sweep scribe.COST=2..5 --set Scribe.copies=1 {QUICK}")
    assert report["swept"] == ["Scribe.cost"]
    assert [point["options"] for point in report["sweep"]] == [
        {"Scribe.copies": 1, "Scribe.cost": n} for n in range(2, 6)
    ]
    assert [scores(point) for point in report["sweep"]] == [[3, 2], [3, 3], [4, 3], [5, 3]]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--sweep Scribe.cost=1,2 --set stall.scribe.cost=3", "'Scribe.cost' is given twice"),
        ("--sweep Scribe.cost", "--sweep takes NAME=A..B"),
        ("--sweep Scribe.copies=-1..1", "cannot be less than 0"),
        ("--sweep Card.cost=1,2 --sweep Card#1.cost=1,2", "reach the same number"),
        ("--set Scrib.cost=1", "Did you mean 'Scribe'?"),
    ],
)
def test_a_wrong_flag_is_explained(bones, flags, message):
    status, _, errors = bones(f"simulate shop.rules {flags}")
    assert status == 2 and message in errors


def test_a_sheet_of_games_has_the_swept_number_and_the_bots(bones):
    bones(f"simulate shop.rules --bot dear,cheap --rotate --csv games.csv {QUICK}", "--sweep", '"=A1".copies=1,2')
    rows = list(csv.DictReader(Path("games.csv").read_text(encoding="utf-8-sig").splitlines()))
    columns = "'=A1.copies", "bot_1", "bot_2", "score_1", "score_2"
    assert [[row[name] for name in columns] for row in rows[:2]] == [
        ["1", "dear", "cheap", "4", "1"],
        ["1", "cheap", "dear", "1", "4"],
    ]


def test_the_text_reports_by_bot_and_by_card(bones):
    out = bones(f"simulate shop.rules --bot dear,cheap --rotate --by-card {QUICK}").out
    lines = [line.split() for line in out.splitlines()]
    assert ["dear", "100.0%"] in [line[:2] for line in lines]
    assert ["buy", "20", "2.00"] in lines and ["Scribe", "10", "1.00"] in lines and ["Card#1", "10", "1.00"] in lines
    assert (
        "dear win share" in bones(f"simulate shop.rules --bot dear,cheap --rotate --sweep Scribe.cost=1,2 {QUICK}").out
    )


@pytest.mark.parametrize("more", ["", "--sweep Scribe.cost=1,2"])
def test_grouping_warns_that_it_shows_association_only(bones, figures, more):
    line = f"simulate shop.rules {QUICK} {more}"
    warning = figures(f"{line} --by spent")["by_warning"]
    assert "association only" in warning and "bones cards" in warning
    assert warning in " ".join(bones(f"{line} --by spent").out.split())
    assert "association" not in bones(line).out and "by_warning" not in figures(line)


def test_a_comparison_names_the_number_on_both_sides(bones):
    out = bones(f"compare shop.rules --set2 Scribe.cost=9 --bot dear {QUICK}").out
    assert "First:  Shop, played by dear\nSecond: Shop, Scribe.cost = 9, played by dear" in out


def test_a_failed_game_opens_with_its_numbers(figures):
    report = figures(f"simulate shop.rules --set Card#1.cost=0 --bot cheap {QUICK}", 1)
    save = report["failures"][0]["save"]
    assert "buy Card for 0" in resume(save).choices.labels
    for rules in "", "shop.rules":
        later = figures(f"simulate {rules} --load {save} --set Scribe.cost=7 --bot dear {QUICK}")
        assert later["options"] == {"Card#1.cost": 0, "Scribe.cost": 7} and scores(later) == [7, 7]


@pytest.mark.slow
def test_the_tester_plays_with_the_numbers(bones):
    line = "test shop.rules --seed 1 --games 20 --engine python --json"
    assert bones(f"{line} --set Scribe.copies=0").status == 0
    assert bones(f"{line} --set Scribe.cost=50").status == 1
    (save,) = Path("failures").glob("*.json")
    assert resume(save).rules.setting("Scribe.cost") == 50


def test_show_diff_and_check_have_the_numbers(bones):
    flags = "shop.rules --set Scribe.cost=7 --set Card#2.copies=5"
    Path("shown.rules").write_text(bones(f"show {flags}").out)
    assert load("shown.rules").start().evaluate("[card.cost for card in stall]") == [7, 7, 2, 3, 3, 3, 3, 3]
    assert [each["change"] for each in bones(f"diff {flags} --json").json["differences"]] == ["changed", "changed"]
    assert "|  | 3 | 5 |" in bones(f"show {flags} --markdown").out
    assert bones(f"check {flags} --json").json["decks"][0]["cards"] == 8
