"""Through a real pseudo-terminal, which sends Ctrl-C to every job as well."""

import os
import re
import sys

import pytest

pexpect = pytest.importorskip("pexpect")
pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_progress_bar_and_then_what_was_done(tmp_path, jobs):
    child = pexpect.spawn(
        sys.executable,
        f"-m rulebones.repl simulate kuhn_poker --games 1000000000 --csv rows.csv --jobs {jobs}".split(),
        cwd=tmp_path,
        encoding="utf-8",
        timeout=60,
        env=os.environ | {"TERM": "xterm", "PYTHONUTF8": "1"},
    )
    try:
        child.expect(r"[1-9]\d+/1000000000")
        child.sendintr()
        out = child.read()
    finally:
        child.close(force=True)
    assert (child.exitstatus, "Interrupted" in out, "Traceback" in out) == (130, True, False)
    games = int(re.search(r"Kuhn Poker: ([\d,]+) games", out)[1].replace(",", ""))
    assert len((tmp_path / "rows.csv").read_text(encoding="utf-8").splitlines()) == games + 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "progress", "told"),
    [
        ("solve pig --engine native", r"Exploring: [1-9]", "positions looked at"),
        ("test pig --exhaustive --engine python", r"Positions with 2 players: [1-9]", "and then it was stopped"),
    ],
)
def test_a_walk_through_positions_shows_progress_and_then_what_it_found(tmp_path, line, progress, told):
    environment = os.environ | {"TERM": "xterm", "PYTHONUTF8": "1"}
    arguments = f"-m rulebones.repl {line}".split()
    child = pexpect.spawn(sys.executable, arguments, cwd=tmp_path, encoding="utf-8", timeout=60, env=environment)
    try:
        child.expect(progress)
        child.sendintr()
        out = child.read()
    finally:
        child.close(force=True)
    assert (child.exitstatus, told in out, "Traceback" in out) == (130, True, False)


@pytest.mark.slow
@pytest.mark.parametrize("at_the_prompt", [False, True])
def test_long_odds_show_progress_and_can_be_stopped(tmp_path, at_the_prompt):
    question = "d6: rolled.pips --sample 999999999"
    arguments = f"-m rulebones.repl {'play pig' if at_the_prompt else f'odds pig {question}'}".split()
    environment = os.environ | {"TERM": "xterm", "PYTHONUTF8": "1", "PROMPT_TOOLKIT_NO_CPR": "1"}
    child = pexpect.spawn(sys.executable, arguments, cwd=tmp_path, encoding="utf-8", timeout=60, env=environment)
    try:
        if at_the_prompt:
            child.expect_exact("\x1b[?2004h")  # prompt_toolkit has started to read
            child.sendline(f"odds {question}")
        child.expect(r"[1-9]\d+/999999999")
        child.sendintr()
        if at_the_prompt:
            child.expect("Stopped.")
            child.expect_exact("\x1b[?2004h")
            child.sendline("quit")
        out = child.read()
    finally:
        child.close(force=True)
    assert (child.exitstatus, "Traceback" in out) == (0 if at_the_prompt else 130, False)
