"""Times the search bot's tries against the release, and prints a table for docs/performance.md.

    python tests/benchmarks/search_speed.py [--rounds N] [GAME ...]

Both sides search at a few points of one game, with the same budget and depth, as a bot at the prompt does. So the time
includes the fresh deals, and copying the job in. The sides take turns, and each figure is the best round, in processor
time. The release is taken from this clone's history.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from random import Random

from native import CLUMSY, RELEASED, unpacked_release

POINTS = 5
GAMES = {
    "tic_tac_toe": ["search:1000:60"],
    "kuhn_poker": ["search:1000:60"],
    "pig": ["search:500:60"],
    "game_of_bones": ["search:500:60", "search:1000:60:random"],
    "too_many_bones": ["search:200:60"],
    "hexlink": ["search:1000:60"],
    "dumplings": ["search:500:60"],
    "fiefdom": ["search:100:60"],
    "trumps": ["search:500:60", "search:1000:60:random"],
    "fever": ["search:200:60"],
}


def todays_search(rules, name):
    """A function that searches a position, and gives the number of tries."""
    from rulebones.interpreter.playtest.bots.players import bot_named
    from rulebones.interpreter.runtime.bulk.search.searching import OneSearch

    bot, machine = bot_named(rules, name), rules.engine.machine(OneSearch)
    return lambda game, random: bot.searched(game, random, machine).tries


def released_search(rules, name):
    from rulebones.interpreter.playtest.bots import bot_named
    from rulebones.interpreter.playtest.search import _Tree

    def search(game, random):
        tree = _Tree(bot, game, random)
        tree.best()
        return sum(choice.visits for choice in tree.choices)

    bot = bot_named(rules, name)
    return search


def serve(side):
    """Runs in a process of its own, with either release. It answers each line with the tries in a second."""
    from rulebones.interpreter import load

    @cache
    def prepared(rulebook, name):
        rules, random, positions = load(rulebook), Random(1), []
        game = rules.start(seed=1)
        while not game.over:
            positions += [game.clone()] * (len(game.choices) > 1)
            game.choose(random.choice(game.choices))
        search = (todays_search if side == "today" else released_search)(rules, name)
        search(positions[-1], random)  # calibrates
        return search, positions[:: -(-len(positions) // POINTS)]

    for line in sys.stdin:
        search, positions = prepared(*json.loads(line))
        began = time.process_time()
        tries = sum(search(game, Random(2)) for game in positions)
        print(tries / (time.process_time() - began))


@contextmanager
def searcher(source=None):
    """Yields a function that times a search: today's, or else that of the copy of Rulebones in the folder `source`."""
    environment = os.environ | ({"PYTHONPATH": str(source)} if source else {})
    command = [sys.executable, "-u", __file__, "--serve", "released" if source else "today"]
    with subprocess.Popen(
        command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:

        def rate(rulebook, bot):
            print(json.dumps([str(rulebook), bot]), file=process.stdin, flush=True)
            return float(process.stdout.readline())

        yield rate


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", nargs="*", metavar="GAME", help=", ".join(GAMES))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--serve", help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.serve:
        serve(given.serve)
        return
    print(f"| Game | Bot | Tries a second | In {RELEASED} | Ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        copy = unpacked_release(Path(scratch))
        with searcher() as today, searcher(copy.parent) as released:
            for name in given.games or GAMES:
                bundled = copy / f"rulebooks/{name}/{name}.rules"  # the release cannot read all of today's
                rulebook = bundled if bundled.exists() else CLUMSY / f"{name}.rules"
                for bot in GAMES[name]:
                    rates = [(today(rulebook, bot), released(rulebook, bot)) for _ in range(given.rounds)]
                    ours, theirs = map(max, zip(*rates, strict=True))
                    print(f"| `{name}` | `{bot}` | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:.1f} |", flush=True)


if __name__ == "__main__":
    main()
