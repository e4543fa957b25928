"""`bones list`, `bones show` and `bones diff`."""

import os
import subprocess
import sys
from unittest.mock import Mock

import pytest

from rulebones.interpreter import load
from rulebones.interpreter.game import engine


def test_list_puts_variants_under_their_game(bones):
    lines = bones("list").out.splitlines()
    assert lines[0].startswith("game_of_bones ") and "2 to 4 players" in lines[0]
    assert lines[1].startswith("  exact_fit ")
    games = {game["name"]: game for game in bones("list", "--json").json["games"]}
    assert {each["name"]: each["players"] for each in games["game_of_bones"]["variants"]}["teams"] == [4, 4]


def test_what_show_prints_is_the_same_game_in_one_file(bones, write):
    write("flat.rules", bones("show", "grave_robbers", "--with", "exact_fit", "--set", "table_size=2").out)
    assert load("flat.rules").options == {"hand_size": 3, "table_size": 2}
    ran = bones("diff", "flat.rules", "grave_robbers", "--with", "exact_fit", "--set", "table_size=2")
    assert ran == (0, "No differences.\n", "")


def test_show_writes_a_file_in_utf_8_under_any_code_page(write):
    write("v.rules", 'variant "V" of "pig"\nmetric кости = goal\n')
    command = [sys.executable, "-m", "rulebones.repl", "show", "v.rules", "кости"]
    assert "metric кости".encode() in subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})


def test_show_one_name_says_where_it_came_from(bones):
    place, source = bones("show", "teams", "score").out.splitlines()
    assert "variants/teams.rules:" in place
    assert source == "define score = count(army) + count(partner.army)"


def test_show_suggests_a_name(bones):
    ran = bones("show", "pig", "trow")
    assert ran.status == 2 and "Did you mean 'throw'?" in ran.err


def test_show_as_markdown_and_json(bones):
    text = bones("show", "pig", "--markdown").out
    assert text.startswith("# Pig\n")
    assert bones("show", "pig", "--markdown", "--json").json["text"].strip() == text.strip()


def test_rules_with_a_wrong_name_can_be_read_but_not_those_with_a_lost_line(bones, write):
    assert "gaol" in bones("show", write("v.rules", 'variant "V" of "pig"\nmetric m = gaol\n'), "m").out
    ran = bones("show", write("v.rules", 'variant "V" of "pig"\nmetric m =\n'))
    assert (ran.status, ran.out) == (1, "") and ran.err.startswith("v.rules:2:")


def test_diff_names_each_change(bones, write):
    write("v.rules", 'variant "V" of "pig"\nset goal to 50\nremove strategy hold_at_20\nmetric m = goal\n')
    found = bones("diff", "pig", "v.rules", "--json").json["differences"]
    assert sorted((each["change"], each["sort"], each["name"]) for each in found) == [
        ("added", "metric", "m"),
        ("changed", "option", "goal"),
        ("removed", "strategy", "hold_at_20"),
    ]
    text = bones("diff", "pig", "v.rules").out
    assert "(v.rules:2)\n  - option goal = 100, from 1 to 1000\n  + option goal = 50, from 1 to 1000\n" in text
    assert text.endswith("1 added, 1 changed, 1 removed.\n")


def test_diff_shows_the_cells_of_a_changed_card(bones, write):
    bones("new", "one")
    with open("one.rules", encoding="utf-8") as file:
        write("two.rules", file.read().replace("| Topaz   | 3 ", "| Topaz | 4 "))
    assert "\n    points: 3 → 4\n" in bones("diff", "one.rules", "two.rules").out


def test_diff_needs_something_to_compare(bones):
    assert bones("diff", "pig").status == 2


@pytest.mark.parametrize(
    ("command", "rulebooks"),
    [("show pig --set goal=7", 1), ("diff pig --set goal=7", 1), ("diff kuhn_poker pig --set goal=7", 2)],
)
def test_each_rulebook_is_checked_once(bones, monkeypatch, command, rulebooks):
    monkeypatch.setattr(engine, "check", check := Mock(wraps=engine.check))
    assert "option goal = 7" in bones(command).out
    assert check.call_count == rulebooks
