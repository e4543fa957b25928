import os
import subprocess
import sys

import pytest

from rulebones.interpreter import load, resume

BONES = [sys.executable, "-m", "rulebones.repl", "play"]


def test_a_piped_game_is_played_to_its_winner_and_the_last_line_needs_no_end():
    done = subprocess.run([*BONES, "tic_tac_toe"], input=b"\xef\xbb\xbfA1\r\nb1\n\nA2\nB2\nA3", capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout.count(b"Three in a line. Player 1 wins.") == 1
    assert b"\x1b" not in done.stdout


def test_it_is_the_game_that_the_api_plays(play):
    game = load("game_of_bones").start(seed=3)
    while not game.over:
        game.choose(game.choices[0])
    played = play("game_of_bones --seed 3", *["1"] * 60)
    one, two = game.outcome.scores
    assert played.status == 0
    assert f"Player 1 has {one}, Player 2 has {two}" in " ".join(played.text.split())


def test_bots_fill_every_seat_but_the_first(play):
    text = play("game_of_bones --players 3 --bot greedy --seed 1", "1").replies[1]
    assert [line[:8] for line in text.splitlines() if ": play" in line] == ["Player 1", "Player 2", "Player 3"]


def test_bots_alone_play_it_through_and_read_nothing(play):
    played = play("pig --bot 1=random --bot 2=hold_at_20 --seed 1", "help")
    assert "wins." in played.text
    assert len(played.replies) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("pig --bot 3=random", "a seat from 1 to 2"),
        ("pig --bot nobody", "no bot 'nobody'"),
        ("", "name the rules"),
        ("--resume", "no game to resume"),
        ("--load nothing.json", "no such file"),
        ("--load x.json --seed 1", "--seed cannot go with --load"),
        ("pig --scenario nope", "no scenario"),
    ],
)
def test_a_wrong_call(play, arguments, message):
    played = play(arguments)
    assert played.status == 2
    assert message in played.errors


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("0", "from 1 to 9"),
        ("9" * 5000, "from 1 to 9"),
        ("gamlbe", "Did you mean 'gamble'"),
        ("g", "could be 2 choices"),
        (":gamble", "no command 'gamble'"),
        ("undo x", "not a number"),
        ("eval", "Write: eval EXPRESSION"),
        ("eval coin", "Did you mean 'coins'"),
        ("trip", "divides by zero"),
    ],
)
def test_a_wrong_entry_says_so_and_changes_nothing(play, line, message):
    played = play("market.rules", line, "eval coins", "undo")
    assert message in played.replies[1]
    assert played.replies[2:4] == ["10", "There is nothing to undo."]


def test_a_label_wins_over_a_command_and_a_colon_over_a_label(play):
    replies = play("market.rules", "log", ":log", "eval luck").replies
    assert replies[2:4] == ["Player 1: log", "100"]


@pytest.mark.parametrize(("typed", "value"), [("1", "1"), ("#1", "3"), ("3", "3"), ("#3", "20"), ("20", "20")])
def test_a_label_wins_over_a_number(play, typed, value):
    replies = play("market.rules", "cou", typed, "eval luck").replies
    assert "#1 3" in replies[1]
    assert replies[3] == value


def test_a_label_that_is_turned_down_gives_its_reason(play):
    replies = play("pig", "hold").replies
    assert "Roll first." in replies[1]


@pytest.mark.parametrize(
    ("lines", "basket"),
    [
        (["apple, pear"], "Apple, Pear"),
        (["1 1 3"], "Apple, Apple, Plum"),
        (["3, 2"], "Plum, Pear"),
        (["apple x2"], "Apple, Apple"),
        (["plum, done"], "Plum"),
        (["plum, pear, apple, done"], "Plum, Pear, Apple"),
        (["plum", "pear,", "apple"], "Plum, Pear, Apple"),
        (["pear, pear", "pear, fig", "1 1 2 3", "apple x0", "plum", "done"], "Plum"),
    ],
)
def test_a_list_is_taken_on_one_line_or_not_at_all(play, lines, basket):
    assert play("market.rules", "shop", *lines, "eval basket").replies[len(lines) + 2] == basket


def test_forced_choices_can_play_themselves(play):
    assert "Only one" in play("market.rules", "wait").replies[1]
    replies = play("market.rules --skip-forced", "wait", "eval luck", "undo", "eval luck").replies
    assert (replies[2], replies[4]) == ("7", "0")


def test_real_dice_are_asked_for_and_saved(play):
    played = play("market.rules --real-dice", "gamble", "7", "6", "5", "eval luck", "gamble", "1 2", "save a.json")
    assert "no face '7'" in played.replies[2]
    assert played.replies[5] == "11"
    assert resume("a.json").evaluate("luck") == 3
    assert play("--resume", "undo", "eval luck", "gamble", "undo", "eval luck").replies[5] == "11"


def test_auto_hands_back_after_a_turn_and_is_undone_as_one(play):
    replies = play("pig --seed 2 --bot hold_at_20", "auto turn", "undo", "log", "auto game").replies
    assert "Player 2: roll" in replies[1]
    assert "── Player 1" in replies[1]
    assert "Player" not in replies[3]
    assert "wins." in replies[4]


def test_look_and_rules(play):
    lines = "look troll", "look thick hide 1", "look A2", "look attack die", "rules defeat", "look gnome", "help why"
    replies = play("skirmish.rules --seed 1", *lines).replies
    assert "thick hide 1: Ignores 1 of each attack." in replies[1]
    assert "Ignores 1 of each" in replies[2]
    assert "Mud Troll 4/4" in replies[3]
    assert "[hit] [hit] [hit] [hit] [hit 2] [bones]" in replies[4]
    assert "rule defeat: after damage" in replies[5]
    assert "Nothing in sight" in replies[6]
    assert "why not CHOICE" in " ".join(replies[7].split())


def test_odds(play):
    assert "1/36" in play("market.rules", "odds 2 of d6").replies[1]


def test_the_odds_of_a_condition(play):
    question = "odds 2 d6: rolled.pips > 10"
    _, exact, sampled, wrong, *_ = play(
        "market.rules", question, f"{question} --sample 50", f"{question} --sample x"
    ).replies
    assert "exactly 1/12" in exact and "from 50 samples" in sampled and "'x' is not a number" in wrong


def test_output_that_cannot_be_written_ends_play_with_a_message():
    if not os.path.exists("/dev/full"):
        pytest.skip("needs a device that is always full")
    with open("/dev/full", "w") as full:
        done = subprocess.run([*BONES, "pig"], input=b"roll\n", stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (2, b"No space left on device\n")


NUMBERS = """game "Numbers"
  players 1
track bid = 0
track again: list of number
phase main
  ask first(players) for n in -1..8
  set bid to n
  ask first(players) for some in [1, 1, 3, 4, 4], taking 0 to 5
  set again to some
  ask first(players) for rest in 1..2, optional
"""


@pytest.mark.parametrize(
    ("lines", "result"),
    [
        (["20", "9", "8", "1, 2", "1, 1"], "8: 1, 1"),
        (["-1", "2", "4 3"], "-1: 4, 3"),
        (["03", "#1, #2"], "3: 1, 3"),
        (["#10", "#4"], "8: nothing"),
    ],
)
def test_where_labels_are_numbers_a_typed_number_is_never_a_position(play, folder, lines, result):
    (folder / "numbers.rules").write_text(NUMBERS)
    replies = play("numbers.rules", *lines, 'eval "{bid}: {again}"', "3").replies
    assert replies[-3].strip('"') == result
    assert "#3 pass" in replies[-4] and "3 is not a choice" in replies[-2]
