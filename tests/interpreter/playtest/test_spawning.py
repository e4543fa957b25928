"""Scripts whose jobs are new Pythons, as on Windows and macOS. A second thread makes them so on Linux too."""

import subprocess
import sys

import pytest

HEAD = """
import threading
from rulebones.interpreter.playtest.parallel import spread

threading.Thread(target=threading.Event().wait, daemon=True).start()
LARGE = bytes(1_000_000)  # more than a pipe holds

def size(shared, task):
    return len(shared) + task
"""


@pytest.fixture
def run(tmp_path):
    def run(body):
        (tmp_path / "script.py").write_text(HEAD + body)
        return subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, timeout=300)

    return run


def test_a_script_with_a_main_guard_works(run):
    done = run("if __name__ == '__main__':\n    print(*spread(size, LARGE, [1, 2], jobs=2))")
    assert (done.returncode, done.stdout, done.stderr) == (0, "1000001 1000002\n", "")


def test_a_script_without_one_is_told_so_once(run):
    done = run(
        "from rulebones.interpreter import load\n"
        "from rulebones.interpreter.playtest.simulation import simulate\n"
        "print(simulate(load('pig'), 10, jobs=2))"
    )
    assert (done.returncode, done.stdout, done.stderr.count("Traceback")) == (1, "", 1)
    assert 'under `if __name__ == "__main__":`' in done.stderr.splitlines()[-1]


def test_even_if_it_catches_everything_and_has_much_to_send(run):
    done = run("try:\n    list(spread(size, LARGE, [1], jobs=2))\nexcept BaseException as error:\n    print(error)")
    assert (done.stdout.count("needs a main guard"), done.stderr) == (1, "")


@pytest.mark.slow
def test_a_function_defined_under_the_guard_is_named(run):
    done = run("if __name__ == '__main__':\n    def hidden(*_): pass\n    list(spread(hidden, 0, [1], jobs=2))")
    assert done.stderr.count("Traceback") == 1
    assert "'hidden'" in done.stderr.splitlines()[-1] and "outside the main guard" in done.stderr


@pytest.mark.slow
def test_a_job_that_dies_as_it_starts_is_an_error_and_not_a_hang(run):
    done = run("if __name__ != '__main__':\n    raise SystemExit(3)\nlist(spread(size, LARGE, [1], jobs=2))")
    assert "a job ended as it started, with exit status 3" in done.stderr.splitlines()[-1]
