"""Shared fixtures, and what keeps the tests apart from the folders, settings and load of whoever runs them."""

import gc
import json
import math
import os
import shlex
import shutil
import signal
import tempfile
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

import pytest


def pytest_configure(config):
    """Collecting already loads rulebooks, so a fixture would come too late. Parallel workers inherit all this."""
    if hasattr(config, "workerinput"):
        return
    scratch = tempfile.TemporaryDirectory(prefix="rulebones-tests-", ignore_cleanup_errors=True)
    patch = pytest.MonkeyPatch()
    config.add_cleanup(scratch.cleanup)
    config.add_cleanup(patch.undo)
    for name in "XDG_CACHE_HOME", "RULEBONES_AUTOSAVES", "HYPOTHESIS_STORAGE_DIRECTORY", "MPLCONFIGDIR":
        patch.setenv(name, str(Path(scratch.name, name.lower())))
    # Under this, every Python that a test starts would compile all that it imports, and take over twice as long.
    patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Every worker loads every bundled rulebook, so more than a few only take memory."""
    return min(8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    """Keeps each file and each rulebook with one worker, so that its fixtures and its search run once."""
    from xdist.scheduler import LoadScopeScheduling

    return LoadScopeScheduling(config, log) if config.getoption("dist") == "load" else None


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """The rulebooks that collecting loads stay for the whole run, and the garbage collector need not walk them."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(50_000, 20, 20)  # loading rules makes many objects, and little garbage
        gc.enable()


def pytest_sessionfinish():
    """pytest collects garbage several times as it leaves, which took so long that workers were interrupted."""
    gc.freeze()


@pytest.fixture(autouse=True, scope="session")
def flags_stay_here():
    """A pytest that a test starts is a user's own: it is not parallel, and has none of this run's flags."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS") or name.startswith("PYTEST_XDIST_"):
                patch.delenv(name)
        yield


@pytest.fixture(autouse=True, scope="session")
def no_hurry():
    """What Rulebones does when the clock runs out happens only in a test that asks for it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("rulebones.repl.cli.commands.test._SECONDS_BETWEEN_LOG_LINES", math.inf)
        patch.setattr("rulebones.grammar.workbooks.MAX_SECONDS", 300)
        patch.setattr("rulebones.interpreter.runtime.limits.SECONDS", math.inf)
        patch.setattr("rulebones.interpreter.playtest.testing.suite.SECONDS", math.inf)
        patch.setattr("rulebones.interpreter.playtest.testing.suite._SHRINKING_IN_ALL", math.inf)
        yield


@pytest.fixture(autouse=True, scope="session")
def signals_as_at_a_terminal():
    """A run in the background or under nohup ignores these, and so would every process that a test starts."""
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: None)  # unlike ignoring, a handler is not inherited


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    """Makes an empty folder the working one."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def bones(empty_folder, capsys):
    """Runs a command in this process. Its first argument is split as a shell would, and the rest are passed whole."""
    from rulebones.repl.cli.app import main

    def run(line, *arguments):
        with pytest.raises(SystemExit) as ended:
            main([*shlex.split(line), *arguments])
        return Ran(ended.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def write(empty_folder):
    """Writes an indented text as a file in the working folder, and gives the file's name."""

    def save(name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(dedent(text).lstrip("\n"), encoding="utf-8")
        return name

    return save


@pytest.fixture(scope="module")
def browser():
    """Chromium, through Playwright. It lasts for one module, since its event loop would disturb other tests."""
    playwright = pytest.importorskip("playwright.sync_api")
    names = filter(None, [os.environ.get("RULEBONES_BROWSER"), "chromium", "chromium-browser", "google-chrome"])
    with playwright.sync_playwright() as driver:
        path = next(filter(None, map(shutil.which, [*names, driver.chromium.executable_path])), None)
        if path is None:
            pytest.skip("There is no browser. Install Chromium, or name its program in RULEBONES_BROWSER.")
        yield driver.chromium.launch(executable_path=path)
