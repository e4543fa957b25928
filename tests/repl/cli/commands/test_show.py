import os
import subprocess
import sys

from rulebones.interpreter import load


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
