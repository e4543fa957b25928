"""Through a real pseudo-terminal."""

import os
import re
import signal
import sys
import time
from contextlib import suppress

import pytest

pexpect = pytest.importorskip("pexpect")
pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")

CLEAR = "\x1b[3J"
READY = "\x1b[?2004h"
"""prompt_toolkit turns bracketed paste on when it starts to read."""


@pytest.fixture
def start():
    children = []

    def spawn(arguments, hangs_up=True, **environment):
        child = pexpect.spawn(
            sys.executable,
            ["-m", "rulebones.repl", "play", *arguments.split()],
            dimensions=(24, 80),
            encoding="utf-8",
            timeout=60,
            ignore_sighup=not hangs_up,
            env=os.environ | {"TERM": "xterm-256color", "PYTHONUTF8": "1"} | environment,
        )
        child.delaybeforesend = None
        children.append(child)
        child.expect_exact(READY)
        return child

    yield spawn
    for child in children:
        child.close(force=True)


def enter(child, keys):
    child.send(keys + "\r")
    child.expect_exact(READY)
    return plain(child.before)


def plain(text):
    return re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", text)


def test_a_whole_game_against_a_bot_with_completion_and_history(start):
    child = start("game_of_bones --bot greedy --seed 1")
    assert re.search(r"\x1b\[[\d;]*3\dm", child.before)
    assert re.search(r"^30\r$", enter(child, "eval count(bone_p\t)"), re.MULTILINE)
    assert re.search(r"^30\r$", enter(child, "\x1b[A"), re.MULTILINE)
    for _ in range(20):
        screen = enter(child, "1")
        if "Game over" in screen:
            break
    assert re.search(r"wins|share the win", screen)
    child.send("\r")
    child.expect(pexpect.EOF)
    assert child.wait() == 0


def test_no_colour(start):
    child = start("skirmish.rules", NO_COLOR="1")
    assert "Mud Troll" in child.before
    assert "\x1b" not in child.before.partition("Dex left")[0]


def test_hot_seat_clears_the_screen_and_keeps_histories_apart(start):
    child = start("spies.rules")
    assert "Almond" not in child.before
    assert "Almond" in enter(child, "")
    enter(child, "111")
    child.send("note\r")
    child.expect_exact(READY)
    assert plain(child.before.rpartition(CLEAR)[2]).strip() == "Pass the screen to Player 2."
    screen = enter(child, "") + enter(child, "\x1b[A\x1b[A") + enter(child, "log")
    assert "Zebra" in screen
    assert not re.search("Almond|111", screen)


@pytest.mark.slow
def test_neither_undo_nor_thinking_changes_the_luck_and_a_narrow_window_is_heeded(start):
    child = start("game_of_bones --bot random --seed 5")
    first = enter(child, "3").partition("Player 1:")[2]
    assert "marked in the log" in " ".join(enter(child, "undo").split())
    assert "would choose" in enter(child, "hint search:20")
    assert enter(child, "3").partition("Player 1:")[2] == first != ""
    child.setwinsize(20, 40)
    child.send("\r")
    child.expect_exact("──")
    child.expect_exact(READY)
    lines = plain(child.before).splitlines()
    assert 5 < len(lines) <= 20
    assert max(map(len, lines)) <= 40


def close_window(child):
    """Leaves the descriptor open on nothing, for pexpect to close."""
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), child.child_fd)


ENDINGS = {
    "Ctrl-C": (lambda child: child.send("\x03"), 130),
    "Ctrl-D": (lambda child: child.send("\x04"), 0),
    "closed": (close_window, None),
    "closed under nohup": (close_window, 2),
    "killed": (lambda child: child.kill(signal.SIGKILL), None),
}


@pytest.mark.slow
@pytest.mark.parametrize("way", ENDINGS)
def test_however_it_ends_resume_is_at_the_same_decision_with_the_same_dice(start, play, way):
    expected = play("market.rules --seed 8", "gamble", "shop", "pear", "done", "gamble").replies
    child = start("market.rules --seed 8", hangs_up="nohup" not in way)
    for line in "gamble", "shop", "pear":
        enter(child, line)
    end, status = ENDINGS[way]
    end(child)
    deadline = time.monotonic() + 60
    while child.isalive() and time.monotonic() < deadline:
        with suppress(pexpect.EOF):
            child.expect(pexpect.TIMEOUT, timeout=0.05)
    assert (child.isalive(), child.exitstatus) == (False, status)
    assert play("--resume", "done", "gamble").replies[1:3] == expected[4:6]


TALE = """game "Tale"
  players 1
phase main
  repeat 3 times
    ask first(players) for step in ["on", "off"] "Go on?"
    for line in 1..40
      say "Line {line}."
"""


def test_a_long_story_is_paged_and_a_choice_may_be_typed_ahead(start, folder):
    (folder / "tale.rules").write_text(TALE)
    child = start("tale.rules")
    first = enter(child, "on")
    assert "Line 23." in first and "Line 24." not in first
    second = enter(child, "")
    assert "Line 40." in second and "Go on?" in second
    enter(child, "on")
    assert "Player 1 chooses off" in enter(child, "off")
    assert "Game over" in enter(child, "q")
