import json
import re
import sys

import pexpect

MISTAKES = """
    variant "Wrong" of "game_of_bones"

    set hand_sise to 3

    rule big: after claim if skeleton.need > 5
      move skeleton crypt

    metric hands = count(hand)
"""

CROWDED = """
    game "Crowded"
      players 1 to 3
    piece Pawn
    grid floor of Pawn, count(players) * 150 by 300
    phase main
      create Pawn in floor
      end game
"""


def places(output):
    return re.findall(r"^(\S+:\d+:\d+): ", output, re.MULTILINE)


def test_sound_rules_pass(bones):
    assert bones("check", "game_of_bones", "--with", "exact_fit") == (
        0,
        "deck bone_pile: 40 cards from game_of_bones/game_of_bones.rules\n"
        "deck crypt: 12 cards from game_of_bones/game_of_bones.rules\n"
        "Checked game_of_bones: no mistakes found.\n",
        "",
    )


def test_mistakes_of_patching_syntax_and_names_come_in_one_run(bones, write):
    ran = bones("check", write("wrong.rules", MISTAKES))
    assert ran.status == 1
    assert places(ran.out) == ["wrong.rules:3:1", "wrong.rules:5:35", "wrong.rules:6:17", "wrong.rules:8:22"]
    assert "Did you mean 'hand_size'?" in ran.out and "Did you mean 'needs'?" in ran.out
    assert ran.out.endswith("Checked wrong.rules: 4 errors.\n")


def test_json_has_each_place_and_hint(bones, write):
    report = bones("check", write("wrong.rules", MISTAKES), "--json").json
    assert (report["ok"], report["errors"], report["warnings"]) == (False, 4, 0)
    assert report["diagnostics"][1] == {
        "file": "wrong.rules",
        "line": 5,
        "column": 35,
        "end_line": 5,
        "end_column": 39,
        "severity": "error",
        "message": "a Skeleton has no 'need'",
        "hint": "Did you mean 'needs'?",
        "related": [],
    }


def test_a_warning_does_not_fail(bones, write):
    ran = bones("check", write("v.rules", 'variant "V" of "pig"\ntrack spare = 0\n'))
    assert ran.status == 0
    assert ran.out.startswith("v.rules:2:7: warning: 'spare' is never used")


def test_a_conflict_names_both_places(bones):
    ran = bones("check", "teams", "--with", "grave_robbers", "--json")
    (conflict,) = ran.json["diagnostics"]
    assert ran.status == 1
    assert conflict["file"].endswith("grave_robbers.rules") and conflict["related"][0]["file"].endswith("teams.rules")


def test_every_number_of_players_is_laid_out_unless_one_is_given(bones, write):
    write("crowded.rules", CROWDED)
    assert bones("check", "crowded.rules", "--players", "1").status == 0
    ran = bones("check", "crowded.rules")
    assert ran.status == 1 and "100,000" in ran.out


def test_a_wrong_call_exits_with_2(bones):
    for arguments in ["missing.rules"], ["pig", "--set", "gaol=3"], ["pig", "--players", "9"], ["pig", "--with", "x"]:
        ran = bones("check", *arguments)
        assert (ran.status, ran.out) == (2, "") and ran.err


def test_watching_follows_includes_and_outlives_a_missing_file(write, tmp_path):
    write("v.rules", 'variant "V" of "pig"\ninclude "more.rules"\n')
    command = ["-m", "rulebones.repl", "check", "v.rules", "--watch", "--json"]
    with pexpect.spawn(sys.executable, command, encoding="utf-8", timeout=60) as watcher:

        def messages():
            watcher.expect("Watching for changes.*\n")
            return [each["message"] for each in json.loads(watcher.before)["diagnostics"]]

        def save(name, text):  # all at once, so that no half-written file is checked
            (tmp_path / write("draft", text)).replace(name)

        assert messages() == ["there is no file 'more.rules'"]
        save("more.rules", "metric m = gaol\n")
        assert messages() == ["nothing is called 'gaol' here"]
        (tmp_path / "v.rules").unlink()
        watcher.expect("there is no file or bundled rulebook[^}]*Watching for changes.*\n")
        save("v.rules", 'variant "V" of "pig"\n')
        assert messages() == []
        watcher.sendintr()
        watcher.expect(pexpect.EOF)
    assert watcher.exitstatus == 130
