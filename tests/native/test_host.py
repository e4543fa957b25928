"""The cache, Ctrl-C, and doing without wasmtime."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from rulebones.grammar import cache
from rulebones.interpreter import SetupError, load_text
from rulebones.interpreter.backends.wasm import compiling, machines
from rulebones.interpreter.playtest.simulation import Setup, simulate
from rulebones.interpreter.playtest.simulation.playouts import Played
from rulebones.interpreter.runtime.bulk.playouts import Playouts

GAME = 'game "Count"\n  players 1\nphase main\n  ask first(players) for n in 1..2\nmetric answer = 42\n'


@pytest.fixture
def compilations(tmp_path, monkeypatch):
    """A list that gains an item at each compilation, with a cache that starts empty."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    found, module_text = [], compiling.module_text
    monkeypatch.setattr(compiling, "module_text", lambda request: found.append(request) or module_text(request))
    return found


def answer(text=GAME, engine="native", **settings):
    return simulate(load_text(text), 3, seed=1, engine=engine, **settings)["metrics"]["answer"]["mean"]


def test_code_is_compiled_once_and_again_after_an_edit(compilations):
    assert [answer(), answer(), answer(GAME.replace("42", "43")), answer()] == [42, 42, 43, 42]
    assert len(compilations) == 2


@pytest.mark.slow
def test_options_need_no_new_code(compilations):
    rules = load_text(GAME.replace("42", "size") + "option size = 1\n")
    reports = [simulate(rules.with_options({"size": size}), 1, engine="native") for size in (5, 6)]
    assert [report["metrics"]["answer"]["mean"] for report in reports] == [5, 6] and len(compilations) == 1


@pytest.mark.slow
@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-99], lambda data: data[:999] + data[:998:-1]])
def test_a_damaged_entry_is_rebuilt(compilations, tmp_path, damage):
    answer()
    (entry,) = tmp_path.rglob(compilations[0].key)
    entry.write_bytes(damage(entry.read_bytes()))
    assert [answer(), answer(), len(compilations)] == [42, 42, 2]


@pytest.mark.slow
def test_code_from_another_release_is_not_used(compilations, monkeypatch):
    answer()
    monkeypatch.setattr(machines, "_code_digest", lambda: "another")
    assert (answer(), len(compilations)) == (42, 2)


@pytest.mark.slow
def test_code_that_wasmtime_refuses_is_rebuilt(compilations):
    """As when a home folder is shared with another sort of computer."""
    answer()
    key = compilations[0].key
    cache.write(key, cache.read(key).replace(b"\x7fELF", b"\x7fELK"))
    assert (answer(), len(compilations)) == (42, 2)


@pytest.mark.slow
def test_no_cache_is_needed(compilations, tmp_path):
    (tmp_path / "rulebones").write_text("a file in the way")
    assert [answer(), answer(), len(compilations)] == [42, 42, 2]


def test_without_wasmtime_auto_plays_in_python_and_native_says_why(monkeypatch):
    monkeypatch.setitem(sys.modules, "wasmtime", None)
    monkeypatch.delitem(sys.modules, compiling.__name__)
    monkeypatch.setattr(machines.Machines, "seconds_to_get", lambda *_: 0.0)
    assert simulate(load_text(GAME), 3)["engine"] == "python"
    with pytest.raises(SetupError, match="wasmtime cannot be loaded"):
        answer()


@pytest.mark.slow
def test_threads_may_share_a_rulebook():
    rules = load_text(
        GAME.replace("42", "luck") + "track luck = 0\nrule: after main\n  pick n from 1..99 at random\n  set luck to n"
    )

    def figures(seed, engine="native"):
        return simulate(rules, 2000, seed=seed, engine=engine)["metrics"]

    with ThreadPoolExecutor(4) as pool:
        assert [*pool.map(figures, range(4))] == [figures(seed, "python") for seed in range(4)]


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
@pytest.mark.parametrize("work", ["ask first(players) for n in 1..2", "say 1"], ids=["many decisions", "one decision"])
def test_ctrl_c_ends_a_job_that_would_go_on_for_hours(work, monkeypatch):
    monkeypatch.setattr("rulebones.interpreter.runtime.limits.DECISIONS", 10**15)
    monkeypatch.setattr("time.monotonic", lambda: 0.0)  # or else a slow decision is handed over
    rules = load_text(f'game "Endless"\n  players 1\nphase main\n  while true\n    {work}\n')
    rules.initial_state(1).step_limit = 10**15
    machine, before = rules.engine.machine(Playouts), set(threading.enumerate())
    subprocess.Popen(["sh", "-c", f"sleep 0.2; kill -INT {os.getpid()}"]).poll()
    with pytest.raises(KeyboardInterrupt):
        Played(Setup(rules), machine, range(1))
    for thread in set(threading.enumerate()) - before:
        thread.join()


@pytest.mark.slow
def test_a_ctrl_c_that_comes_during_a_finalizer_still_stops_a_command():
    program = """
import threading
from rulebones.repl.cli import app

class Fragile:
    def __del__(self):
        raise KeyboardInterrupt

def command(*_, **__):
    Fragile()
    while True:
        threading.Event().wait(0.01)

app.application = lambda _: command
app.main([])
"""
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120)
    assert (ran.returncode, ran.stderr) == (130, b"")


@pytest.mark.slow
def test_a_hand_over_after_faulthandler_has_replaced_the_signal_handlers():
    program = """
import faulthandler
from rulebones.interpreter import load_text
from rulebones.interpreter.playtest.simulation import simulate

rules = load_text('game "Zero"\\n  players 1\\ntrack z = 0\\nphase main\\n  set z to 1 / z')
for switch in faulthandler.enable, faulthandler.disable, faulthandler.enable:
    switch()
    print(simulate(rules, 1, engine="native")["errors"])
"""
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=120)
    assert (ran.returncode, ran.stdout.split()) == (0, ["1"] * 3), ran.stderr
