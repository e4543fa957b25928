"""A real Dask scheduler and two workers, each a process that listens on 127.0.0.1 alone."""

import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from rulebones.interpreter import IllegalChoice, SetupError, load
from rulebones.interpreter.playtest.parallel import cluster
from rulebones.interpreter.playtest.simulation import simulate

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.slow

STALL = Path(__file__).parents[2] / "examples/stall.rules"
NODE = """
import asyncio, sys
from distributed import Scheduler, Worker

async def serve(scheduler=None):
    local = {"host": "127.0.0.1", "port": 0, "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    if not scheduler:
        sys.modules["rulebones"] = None  # only the workers should need it
    async with Worker(scheduler, nthreads=2, local_directory=".", **local) if scheduler else Scheduler(**local) as node:
        print(node.address, flush=True)
        await node.finished()

asyncio.run(serve(*sys.argv[1:]))
"""


@pytest.fixture(autouse=True)
def patience_for_a_busy_machine(monkeypatch):
    monkeypatch.setattr(cluster, "TIMEOUT", 300)


@pytest.fixture(scope="module")
def nodes(tmp_path_factory):
    """The scheduler's address, and the workers' processes by their addresses."""
    with ExitStack() as stack:

        def start(*arguments):
            command, folder = [sys.executable, "-c", NODE, *arguments], tmp_path_factory.mktemp("dask")
            node = stack.enter_context(subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True))
            stack.callback(node.kill)
            return node

        address = start().stdout.readline().strip()
        assert address.startswith("tcp://127.0.0.1:")
        yield address, {worker.stdout.readline().strip(): worker for worker in [start(address), start(address)]}


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("simulate pig --sweep goal=5,9 --games 40 --by winners --bot 1=hold_at_20", 0),
        ("simulate game_of_bones --set Bone#1.copies=0 --bot 1=greedy --rotate --by-card --games 20", 0),
        ("simulate --load begun.json --games 12 --bot 2=search:8", 0),
        (f"simulate {shlex.quote(str(STALL))} --games 8 --bot 'plus(Long Rope, bonus=5),sorter(food)'", 0),
        ("compare pig pig --set goal=5 --set2 goal=9 --games 60", 0),
        ("cards game_of_bones --games 30 --bot greedy", 0),
        ("tune pig --vary goal=2..3 --target wins=5%.. --games 16 --test-games 20", 0),
        ("report kuhn_poker --games 20 --budgets 2 --engine python", 0),
        ("test pig --set goal=9 --games 60", 0),
        ("test broken.rules --set goal=9 --games 60", 1),
        ("test pig --set goal=9 --games 2000 --engine native", 0),
        ("test broken.rules --set goal=9 --engine native", 1),
        ("test pig --set goal=9 --mutate --sample 4 --games 5 --engine native", 0),
    ],
)
def test_a_cluster_changes_nothing(nodes, figures, line, status):
    load("kuhn_poker").start(seed=1).save("begun.json")
    Path("broken.rules").write_text('variant "V" of "pig"\ninvariant low\n  expect all(p.score < 8 for p in players)')
    alone = figures(f"{line} --seed 1", status)
    shutil.rmtree("failures", ignore_errors=True)  # or they would be tried first
    assert figures(f"{line} --seed 1 --cluster {nodes[0]}", status) == alone


def test_a_user_s_bot_is_sent_along_and_its_faults_come_back(nodes):
    rules = load("kuhn_poker")
    report = simulate(rules, 10, bots=lambda game, _: game.choices[-1], cluster=nodes[0])
    assert report["actions"]["call"]["count"] == 10
    with pytest.raises(IllegalChoice, match="the bot chose"):
        simulate(rules, 10, bots=lambda *_: "raise", cluster=nodes[0])
    with pytest.raises(SetupError, match="lacks what the work needs: No module named 'my_bots'"):
        simulate(rules, 10, bots=lambda *_: __import__("my_bots"), cluster=nodes[0])


def test_losing_one_worker_loses_nothing_and_losing_both_is_an_error(nodes, monkeypatch):
    (address, workers), rules, rows, alone = nodes, load("pig", options={"goal": 20}), [], []

    def note(row):
        if row.number == 20:
            # The one that holds the rules and has work in hand is the worst to lose.
            with distributed.Client(address, set_as_default=False) as client:
                held = client.has_what()
            assert len(held) == 2
            workers.pop(max(held, key=lambda worker: len(held[worker]))).kill()
        rows.append(row)

    report = simulate(rules, 2000, seed=1, cluster=address, each_game=note)
    varying = {key: report[key] for key in ("seconds", "engine")}
    assert report == simulate(rules, 2000, seed=1, each_game=alone.append) | varying
    assert rows == alone
    (last,) = workers.values()
    monkeypatch.setattr(cluster, "TIMEOUT", 2)
    with pytest.raises(SetupError, match="has no workers"):
        simulate(rules, 10**6, cluster=address, each_game=lambda _: last.kill())


@pytest.mark.parametrize("address", ["''", "bogus://127.0.0.1"])
def test_a_wrong_address(bones, address):
    status, _, errors = bones(f"simulate pig --cluster {address}")
    assert (status, "scheduler" in errors) == (2, True)
