"""How quickly a move reaches a full table: `python tests/benchmarks/table.py [SEEDS] [ROUNDS]`. Times are by the clock.

Of SEEDS adventures that `veteran` plays with four players against the Tyrant who gives most days, the longest is played
twice. At the prompt, each choice is timed with its drawing and its autosave. At a `bones serve` on 127.0.0.1, it is
timed from its POST until the last of 4 players and 50 spectators has read the update. The target is a ratio of 10.

For memory, in each of ROUNDS rounds the last move is then undone and made again 100 times, and every spectator leaves
and comes back. One more never reads. The game's history does not grow meanwhile, so neither should the server.
"""

import asyncio
import gc
import html
import io
import json
import os
import re
import subprocess
import sys
import tempfile
from http.client import HTTPConnection
from random import Random
from statistics import median, quantiles
from time import perf_counter
from urllib.parse import urlencode, urlsplit

import psutil
from websockets.asyncio.client import connect

from rulebones.interpreter import load
from rulebones.interpreter.playtest.bots.players import bot_named
from rulebones.interpreter.session import Opening, Preferences, Session
from rulebones.repl.terminal.dialogue import Dialogue
from rulebones.repl.terminal.drawing.screen import Screen
from rulebones.repl.terminal.errors import Quit
from rulebones.repl.terminal.keyboard import Keyboard
from rulebones.repl.terminal.terminal import Terminal

PLAYERS, SPECTATORS, REPLAYED, TYRANT = 4, 50, 100, "Old Skerrow"


def adventure(rules, seed):
    game, bot, random, moves = rules.start(players=PLAYERS, seed=seed), bot_named(rules, "veteran"), Random(seed), []
    while not game.over:
        moves.append((game.seat, bot(game, random)))
        game.choose(game.choices[moves[-1][1]])
    return seed, moves


class Output(io.StringIO):
    encoding = "utf-8"


class Typist(Keyboard):
    def __init__(self, screen, moves):
        super().__init__(screen)
        self.seconds, self._moves, self._began = [], iter(moves), None

    def read(self, *_):
        if self._began:
            self.seconds.append(perf_counter() - self._began)
        if (move := next(self._moves, None)) is None:
            raise Quit
        self._screen.file, self._began = Output(), perf_counter()
        return f"#{move[1] + 1}"


def at_the_prompt(rules, seed, moves):
    screen = Screen(Output())
    typist, session = Typist(screen, moves), Session(Opening.new(rules, PLAYERS, seed, None, Preferences()), bot_named)
    gc.freeze()  # as `bones play` does
    try:
        Dialogue(Terminal(session, screen, typist)).run()
    except Quit:
        assert session.over
    return typist.seconds


class Crowd:
    """The pages that are open at the table."""

    def __init__(self, links):
        self.links, self.sockets, self.tickets = links, [], {}
        self.everyone = urlsplit(links["watch"]).path.replace(
            key_in(links["watch"]), "-".join(map(key_in, links["seats"]))
        )

    async def join(self, url):
        socket = await connect(url.replace("http", "ws") + "live", proxy=None, max_size=None, ping_interval=None)
        await self.read(socket)
        return socket

    async def read(self, socket):
        while not (parts := json.loads(await socket.recv())["parts"]):
            pass
        for reader, _, markup in parts:
            if found := re.search(r'data-ticket="(\w+)"', markup):
                self.tickets[reader] = html.unescape(found[1])

    async def send(self, command, seat, **fields):
        """The seconds until every page has the update."""
        url, began = urlsplit(self.links["seats"][seat]), perf_counter()
        connection, path = HTTPConnection(url.netloc), self.everyone if command == "undo" else url.path
        connection.request("POST", path + command, urlencode({"seat": seat, "ticket": self.tickets[seat]} | fields))
        response = connection.getresponse()
        assert response.status == 204, response.read()
        connection.close()
        for socket in self.sockets:
            await self.read(socket)
        return perf_counter() - began


def key_in(url):
    return url.split("/")[-2]


async def at_the_table(links, server, moves, rounds):
    crowd, seconds, megabytes = Crowd(links), [], []
    for url in links["seats"] + [links["watch"]] * SPECTATORS:
        crowd.sockets.append(await crowd.join(url))
    for count, (seat, index) in enumerate(moves):
        seconds.append(await crowd.send("choose", seat, choice=index))
        if count % (len(moves) // 5) == 0:
            megabytes.append(server.memory_info().rss / 1e6)
    print("Megabytes at each fifth of the game:", *(f"{each:.0f}" for each in megabytes))
    megabytes, _stuck = [], await crowd.join(links["watch"])
    for _ in range(rounds):
        for seat, index in moves[-1:] * REPLAYED:
            await crowd.send("undo", seat)
            await crowd.send("choose", seat, choice=index)
        for place in range(PLAYERS, PLAYERS + SPECTATORS):
            await crowd.sockets[place].close()
            crowd.sockets[place] = await crowd.join(links["watch"])
        megabytes.append(server.memory_info().rss / 1e6)
    print(f"After each round of {2 * REPLAYED} more commands:", *(f"{each:.0f}" for each in megabytes))
    return seconds


def main(seeds="10", rounds="8"):
    rules = load("too_many_bones", options={"party_size": PLAYERS, "tyrant": TYRANT})
    seed, moves = max((adventure(rules, seed) for seed in range(int(seeds))), key=lambda found: len(found[1]))
    flags = ["--players", PLAYERS, "--set", f"party_size={PLAYERS}", "--set", f"tyrant={TYRANT}", "--seed", seed]
    command = [
        sys.executable,
        "-m",
        "rulebones.repl",
        "serve",
        "too_many_bones",
        "--port",
        "0",
        "--json",
        *map(str, flags),
    ]
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(RULEBONES_AUTOSAVES=folder, COLUMNS="80", LINES="24")
        prompt = at_the_prompt(rules, seed, moves)
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
            try:
                links = json.loads(server.stdout.readline())
                table = asyncio.run(at_the_table(links, psutil.Process(server.pid), moves, int(rounds)))
            finally:
                server.kill()
    print(f"\n{len(moves):,} moves. Median milliseconds:\n{'':16}{'prompt':>8}{'table':>8}{'ratio':>8}")
    for name, part in ("all", slice(None)), ("first 100", slice(100)), ("last 100", slice(-100, None)):
        one, many = median(prompt[part]), median(table[part])
        print(f"{name:16}{1e3 * one:8.1f}{1e3 * many:8.1f}{many / one:8.1f}")
    ratios = [many / one for one, many in zip(prompt, table, strict=True)]
    over = sum(ratio > 10 for ratio in ratios)
    print(f"Move by move, 95% of the ratios are under {quantiles(ratios, n=20)[-1]:.1f}, and {over} are over 10.")


if __name__ == "__main__":
    main(*sys.argv[1:])
