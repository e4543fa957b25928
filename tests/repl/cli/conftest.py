import json
import shlex

import pytest

from rulebones.repl.cli.app import main


@pytest.fixture
def bones(tmp_path, monkeypatch, capsys):
    """Runs a command line in an empty folder, and gives its exit status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        with pytest.raises(SystemExit) as leaving:
            main(shlex.split(line))
        return leaving.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def figures(bones):
    """A command's JSON, without the times, which differ from run to run."""

    def run(line, status=0):
        code, out, errors = bones(f"{line} --json")
        assert code == status, errors
        return json.loads(out, object_hook=lambda part: {key: part[key] for key in part if key != "seconds"})

    return run
