"""How well `search` plays, with seats alternating. Run it as a script, with the names of some matches or none for all.

python tests/benchmarks/search_strength.py [--games N] [--jobs N] [--bot search:500] [MATCH ...]
"""

import argparse
from collections import Counter
from contextlib import closing
from functools import cache
from time import process_time

from rulebones.interpreter import load
from rulebones.interpreter.playtest.parallel import parallel_map
from rulebones.interpreter.playtest.simulation import simulate
from rulebones.interpreter.playtest.simulation.statistics import rate_interval

LINES = ["A1 B1 C1", "A2 B2 C2", "A3 B3 C3", "A1 A2 A3", "B1 B2 B3", "C1 C2 C3", "A1 B2 C3", "C1 B2 A3"]
SQUARES = frozenset(" ".join(LINES).split())


@cache
def value(mover, other):
    """Tic-tac-toe by minimax, for the side to move."""
    if any(other.issuperset(line.split()) for line in LINES):
        return -1
    return max((-value(other, mover | {square}) for square in SQUARES - mover - other), default=0)


def perfect(game, random):
    """Any of the best squares."""
    mover, other = (
        frozenset(game.evaluate(f"[m.cell for m in squares if m.owner {test} chooser]")) for test in ("is", "is not")
    )
    best = [c for c in game.choices if -value(other, mover | {c.label}) == value(mover, other)]
    return random.choice(best)


MATCHES = {
    "noughts-random": ("tic_tac_toe", "random", 200),
    "noughts-perfect": ("tic_tac_toe", perfect, 200),
    "bones-random": ("game_of_bones", "random", 60),
    "bones-greedy": ("game_of_bones", "greedy", 100),
}


def match(name, bot, rival, games, jobs=1):
    """After each pair of games, one from either seat: those won alone, drawn and lost, and the processor seconds."""
    rules, results, seconds = load(name), Counter(), 0
    with closing(parallel_map(pair, (rules, bot, rival), range(games // 2), jobs=jobs)) as pairs:
        for outcomes, spent in pairs:
            results.update(outcomes)
            seconds += spent
            yield results[1], results[0], results[-1], seconds


def pair(table, seed):
    rules, bot, rival = table
    rows, began = [], process_time()
    for seats in (bot, rival), (rival, bot):
        simulate(rules, 1, players=2, bots=seats, seed=2 * seed + len(rows), each_game=rows.append)
    assert [row.failure for row in rows] == ["", ""]
    return [(seat in row.winners) - (1 - seat in row.winners) for seat, row in enumerate(rows)], process_time() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("matches", nargs="*", metavar="MATCH", help=", ".join(MATCHES))
    parser.add_argument("--games", type=int)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--bot", default="search")
    given = parser.parse_args()
    for title in given.matches or MATCHES:
        name, rival, games = MATCHES[title]
        for won, drawn, lost, seconds in match(name, given.bot, rival, given.games or games, given.jobs):
            played = won + drawn + lost
            low, high = rate_interval(won / played, played)
            line = f"{title}: {won} won ({low:.0%} to {high:.0%}), {drawn} drawn, {lost} lost"
            print(f"\r{line}; {seconds / played:.2f} s a game", end="  ", flush=True)
        print()


if __name__ == "__main__":
    main()
