import io
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from rulebones.interpreter.session import opening
from rulebones.repl.cli.app import main

HERE = Path(__file__).parent


class Played(NamedTuple):
    status: int
    text: str
    errors: str
    replies: list[str]
    """What came before the first line that was typed, then after each."""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("RULEBONES_AUTOSAVES", str(tmp_path / "autosaves"))
    monkeypatch.setattr(opening.secrets, "randbits", lambda _: 1)  # the seed, where none is given
    for name in "COLUMNS", "LINES", "NO_COLOR":
        monkeypatch.delenv(name, raising=False)
    examples = (HERE.parents[1] / f"examples/{name}.rules" for name in ("skirmish", "sealed_bids"))
    for rules in *HERE.glob("*.rules"), *examples:
        shutil.copy(rules, tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


class Typist(io.BytesIO):
    """Notes where the output stands whenever a line is read. A line that is a function is called instead."""

    def __init__(self, lines, output):
        self.lines, self.output, self.cuts = list(lines), output, []

    def readline(self, _=None):
        while self.lines and callable(self.lines[0]):
            self.lines.pop(0)()
        self.cuts.append(len(self.output.getvalue()))
        line = self.lines.pop(0) if self.lines else None
        return b"" if line is None else (line if isinstance(line, bytes) else line.encode()) + b"\n"


class Output(io.StringIO):
    encoding = "utf-8"


@pytest.fixture
def play(monkeypatch):
    def run(arguments, *lines):
        output, errors = Output(), Output()
        typist = Typist(lines, output)
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as stopped:
            patch.setattr(sys, "stdin", io.TextIOWrapper(typist))
            patch.setattr(sys, "stdout", output)
            patch.setattr(sys, "stderr", errors)
            main(["play", *arguments.split()])
        text = output.getvalue()
        parts = [text[start:end] for start, end in zip([0, *typist.cuts], [*typist.cuts, None], strict=True)]
        replies = [parts[0], *(part.partition("\n")[2] for part in parts[1:])]
        return Played(stopped.value.code, text, errors.getvalue(), [reply.rpartition("\n")[0] for reply in replies])

    return run
