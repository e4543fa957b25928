"""Win rates in Too Many Bones, from adventures played with every invariant checked and a watcher listening.

python tests/benchmarks/balance.py [--games N] [--seed N] [--set-size] [ROW ...]

Each row's games are spread evenly over the Tyrants and party sizes. It exits with 1 after any rule error, broken
invariant or stall, and names the seed.
"""

import argparse
import sys
import time
from collections import defaultdict
from itertools import cycle, product
from random import Random

from rulebones.interpreter import RuleError, load
from rulebones.interpreter.playtest.bots.players import bot_named
from rulebones.interpreter.runtime.model import Watcher

ROWS = {
    "random": ("random", {}, 2000),
    # Random play seldom reaches the later days, unless a wipe only fails the encounter.
    "lasting": ("random", {"party_wipe": "fails_encounter"}, 400),
    "veteran": ("veteran", {}, 1600),
    "easy": ("veteran", {"difficulty": "easy"}, 400),
    "hard": ("veteran", {"difficulty": "hard"}, 400),
}
SIZES = (1, 2, 3, 4)
MOST_DECISIONS = 10_000


def adventure(rules, bot, players, seed):
    """The game as it ended, how many decisions it took, and what went wrong, if anything."""
    game, random = rules.start(players, seed, check=True, watcher=Watcher()), Random(seed)
    for decisions in range(MOST_DECISIONS):
        if game.over:
            return game, decisions, game.breaches
        try:
            game.choose(game.choices[bot(game, random)])
        except RuleError as error:
            return game, decisions, [error]
    return game, MOST_DECISIONS, ["it has stalled"]


def seating(rules, bot_name, tyrant, size, set_size):
    """Only a strategy keeps to one Gearloc a player, so random play is always given the party's size."""
    pinned = set_size or bot_name == "random"
    return rules.with_options({"tyrant": tyrant, "party_size": size if pinned else 0}), 1 if set_size else size


def measure(rules, bot_name, games, first_seed, set_size):
    """Prints a table of win rates, and gives the number of faults."""
    tyrants = rules.start().evaluate("[boss.name for boss in tyrants]")
    tables = [(pair, *seating(rules, bot_name, *pair, set_size)) for pair in product(tyrants, SIZES)]
    bot, wins, faults, decisions = bot_named(rules, bot_name), defaultdict(list), 0, 0
    start = time.process_time()
    for seed, ((tyrant, size), table, players) in zip(range(first_seed, first_seed + games), cycle(tables)):
        game, taken, problems = adventure(table, bot, players, seed)
        decisions += taken
        faults += len(problems)
        for problem in problems:
            print(f"Seed {seed}, {tyrant}, party of {size}: {problem}")
        for group in "All", tyrant, *game.evaluate("[gearloc.name for gearloc in gearlocs]"):
            wins[group, size].append(bool(game.over and game.outcome.winners))
    gearlocs = sorted({group for group, _ in wins} - {"All", *tyrants})
    print(f"{'Party of':<14}" + "".join(f"{size:>16}" for size in SIZES))
    for group in "All", *tyrants, *gearlocs:
        print(f"{group:<14}" + "".join(f"{rate(wins[group, size]):>16}" for size in SIZES))
    print(f"{games} games, {decisions} decisions, {faults} faults, {time.process_time() - start:.0f} s\n", flush=True)
    return faults


def rate(results):
    return f"{sum(results) / len(results):.1%} of {len(results):>3}" if results else "-"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    parser.add_argument("--games", type=int, help="games in each row")
    parser.add_argument("--seed", type=int, default=0, help="the first game's seed")
    parser.add_argument("--set-size", action="store_true", help="one player runs the party, sized by party_size")
    given = parser.parse_args()
    if unknown := set(given.rows) - set(ROWS):
        parser.error(f"there is no row {min(unknown)!r}")
    rules, faults = load("too_many_bones"), 0
    for row in given.rows or ROWS:
        bot_name, options, games = ROWS[row]
        print(f"{row}: {bot_name}, {options or 'default options'}")
        table = rules.with_options(options)
        faults += measure(table, bot_name, given.games or games, given.seed, given.set_size)
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
