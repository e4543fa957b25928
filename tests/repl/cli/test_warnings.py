"""Every command shows the warnings that may change a deck or a result."""

import io
import json
import sys

import pytest

from rulebones.repl.cli.app import main

RULES = """variant "Two turns each" of "pig"
set goal to 5
track idle = 0
rule twice: instead of turn
  do turn(roller)
  do turn(roller)
"""


@pytest.fixture
def bones(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"quit\n")))
    (tmp_path / "twice.rules").write_text(RULES)

    def run(*arguments):
        with pytest.raises(SystemExit):
            main(list(arguments))
        return capsys.readouterr()

    return run


@pytest.mark.parametrize(
    "command",
    [
        "simulate twice.rules --games 5 --sweep goal=3..4 --json",
        "compare twice.rules --set2 goal=4 --games 5 --json",
        "test twice.rules --games 2 --json",
        "odds twice.rules d6 --json",
        "show twice.rules --json",
        "diff twice.rules --set goal=4 --json",
        "new again --of twice.rules --json",
        "play twice.rules --bot 2=random",
    ],
)
def test_a_warning_is_shown_once_on_standard_error(bones, command):
    output, errors = bones(*command.split())
    assert errors.count("twice.rules:6:3: warning") == 1 and "afresh" not in output
    assert "never used" not in errors
    assert "--json" not in command or json.loads(output)


def test_check_also_lists_what_is_only_untidy(bones):
    assert "'idle' is never used" in bones("check", "twice.rules").out
