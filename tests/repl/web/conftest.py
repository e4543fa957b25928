import json
import shlex
import subprocess
import sys
from pathlib import Path
from threading import Thread
from typing import NamedTuple

import pytest

from rulebones.interpreter.session import Opening, Preferences
from rulebones.repl.origin import Origin
from rulebones.repl.web.hosting import Hosting

from .clients import PATIENCE, Client

EXAMPLES = Path(__file__).parents[2] / "examples"


class Served(NamedTuple):
    seats: list[Client | None]
    spectator: Client
    host: Hosting | subprocess.Popen
    save: Path


@pytest.fixture(autouse=True)
def folder(empty_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("RULEBONES_AUTOSAVES", str(tmp_path / "autosaves"))


@pytest.fixture
def serve():
    """Serves a bundled game, an example or a file, in a thread. `seed=None` gives the usual, unpredictable luck."""
    running = []

    def start(name, players=None, seed=1, bots=(), options=(), skip_forced=False, **flags):
        example = EXAMPLES / f"{name}.rules"
        origin = Origin(
            str(example) if name not in ("pig", "game_of_bones") and example.exists() else name, (), dict(options)
        )
        preferences = Preferences(dict(bots), skip_forced=skip_forced)
        opening = Opening.new(origin.load_for_play(), players, seed, None, preferences)
        hosting = Hosting(opening, origin.anchored(), **{"port": 0, "seeded": seed is not None} | flags)
        running.append((hosting, thread := Thread(target=hosting.serve, args=[0])))
        thread.start()
        return Served(
            [url and Client(url) for url in hosting.seat_urls], Client(hosting.watch_url), hosting, hosting.save
        )

    yield start
    for hosting, _ in running:
        hosting.stop()
    for _, thread in running:
        thread.join(PATIENCE)


@pytest.fixture
def launch():
    """Runs `bones serve` as a user does."""
    running = []

    def start(arguments):
        command = [sys.executable, "-m", "rulebones.repl", "serve", "--json", *shlex.split(arguments)]
        running.append(process := subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True))
        line = process.stdout.readline()
        assert line, process.stderr.read()
        links = json.loads(line)
        return Served(
            [url and Client(url) for url in links["seats"]], Client(links["watch"]), process, Path(links["save"])
        )

    yield start
    for process in running:
        process.kill()
        process.communicate()
