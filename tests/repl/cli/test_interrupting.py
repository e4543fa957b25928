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
