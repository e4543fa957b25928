"""What is different on Windows, tried against stand-ins for its console and its shell."""

import errno
import io
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from rulebones.interpreter import SetupError
from rulebones.interpreter.playtest import extras, quoting
from rulebones.repl.cli import app as cli
from rulebones.repl.cli.commands import check as check_command
from rulebones.repl.cli.commands import test as test_command
from rulebones.repl.terminal.drawing.screen import Screen

BROKEN = 'game "Broken"\n  players 1\ntrack n = 0\nphase main\n  ask first(players)\n  end game\n'
BROKEN += "action fail during main\n  set n to 1 / n\n"
with_sh = pytest.mark.skipif(os.name == "nt", reason="the stand-in for cls is a POSIX script")


class Terminal(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def on_windows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(quoting, "sys", SimpleNamespace(platform="win32"))


@pytest.fixture
def console(tmp_path, monkeypatch):
    """A classic console. The file `buffer` holds all that it has shown, until its `cls` empties that."""
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: True)
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("PATH", str(tmp_path))
    Path("cls").write_text("#!/bin/sh\n: > buffer\n")
    Path("cls").chmod(0o755)
    with open("buffer", "ab") as buffer, Terminal(buffer, encoding="utf-8") as terminal:
        yield terminal


def shown(console):
    console.flush()
    return Path("buffer").read_bytes().decode()


def bones(*arguments):
    with pytest.raises(SystemExit):
        cli.main(list(arguments))


@with_sh
def test_clearing_the_classic_console_hides_a_hand(console):
    screen = Screen(console)
    screen.say("Your hand: Almond")
    screen.clear()
    screen.say("Pass the screen.")
    assert shown(console) == "Pass the screen.\n"


@with_sh
def test_where_cls_is_forbidden_the_hand_is_pushed_out_of_the_scrollback(console):
    Path("cls").write_text("#!/bin/sh\nexit 1\n")
    screen = Screen(console)
    screen.say("Your hand: Almond")
    screen.clear()
    assert set(shown(console).split("\n")[-9_999:]) == {""}


@with_sh
def test_watching_clears_the_classic_console(console, monkeypatch):
    def watch(check, _):
        check()
        check()
        raise KeyboardInterrupt

    monkeypatch.setattr(check_command, "_watch", watch)
    monkeypatch.setattr(sys, "stdout", console)
    bones("check", "pig", "--watch")
    assert shown(console).count("Checked pig") == 1
    assert "\x1b" not in shown(console)


def test_progress_is_rubbed_out_without_escape_codes(console, monkeypatch):
    monkeypatch.setattr(test_command, "QUIET_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", console)
    bones("test", "pig", "--games", "2")
    *_, last, blank, rest = shown(console).split("\r")
    assert last.strip() and "\x1b" not in shown(console)
    assert (blank, rest) == (" " * len(last), "")


@pytest.mark.parametrize(
    ("word", "typed"),
    [
        (r"failures\pig-low.json", r"failures\pig-low.json"),
        (r"C:\My Games\Bob's.rules", '"C:\\My Games\\Bob\'s.rules"'),
        ("cats&dogs(2).rules", '"cats&dogs(2).rules"'),
        ("a,b=c;d^e", '"a,b=c;d^e"'),
        ("my games\\", r'"my games\\"'),
        (r"a\%PATH%.json", r'"a\\"^%"PATH"^%".json"'),
        ('say "hi"', '"say ""hi"""'),
        ("", '""'),
    ],
)
def test_a_word_is_quoted_for_cmd(word, typed):
    assert quoting.shell_word(word) == typed


def test_elsewhere_a_word_is_quoted_for_sh(monkeypatch):
    monkeypatch.setattr(quoting.sys, "platform", "darwin")
    assert quoting.shell_word("my $games") == "'my $games'"


@pytest.mark.parametrize(
    ("arguments", "command"),
    [
        (["new", "my game"], 'bones play "my game.rules"'),
        (["test", "broken.rules", "--games", "2", "--failures", "my saves"], 'bones play --load "my saves'),
        (["simulate", "broken.rules", "--games", "2", "--failures", "my saves"], 'bones play --load "my saves'),
    ],
)
def test_printed_commands_can_be_pasted_into_cmd(capsys, arguments, command):
    Path("broken.rules").write_text(BROKEN)
    bones(*arguments)
    assert command in capsys.readouterr().out


@pytest.mark.parametrize(
    ("pip", "command"),
    [
        (object(), r'"C:\My Games\python.exe" -m pip install -e ".[plot]"'),
        (None, r'uv pip install -e ".[plot]" --python "C:\My Games\python.exe"'),
    ],
    ids=["pip", "uv"],
)
def test_an_extra_is_installed_into_the_python_that_lacks_it(monkeypatch, pip, command):
    monkeypatch.setattr(extras, "sys", SimpleNamespace(executable=r"C:\My Games\python.exe"))
    monkeypatch.setattr(extras, "find_spec", {"pip": pip}.get)
    with pytest.raises(SetupError) as refused:
        extras.require("no_such_library", "plot")
    assert str(refused.value).endswith(f"run: {command}")


def test_a_pipe_that_nobody_reads_ends_the_command_quietly(monkeypatch, capsys):
    class ClosedPipe(io.TextIOWrapper):
        def write(self, _):
            raise OSError(errno.EINVAL, "Invalid argument")

    with open("pipe", "wb") as file, ClosedPipe(file) as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        patch.setattr(cli, "sys", SimpleNamespace(**vars(sys) | {"platform": "win32"}))
        cli.main(["new", "game"])
    assert capsys.readouterr().err == ""
