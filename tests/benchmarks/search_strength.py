"""How well `search` plays. Run it as a script, with the names of some parts or none for all.

    python tests/benchmarks/search_strength.py [--games N] [--jobs N] [--seed N] [PART ...]

Times are processor time. The part `open_spiel` needs the `openspiel` extra.
"""

import argparse
from collections import Counter
from functools import cache
from pathlib import Path
from random import Random
from statistics import fmean
from time import process_time

from rulebones.interpreter import load
from rulebones.interpreter.playtest.bots.players import bot_named
from rulebones.interpreter.playtest.simulation import simulate
from rulebones.interpreter.runtime.bulk.search.searching import OneSearch

CLUMSY = Path(__file__).resolve().parents[1] / "examples/clumsy"
LINES = ["A1 B1 C1", "A2 B2 C2", "A3 B3 C3", "A1 A2 A3", "B1 B2 B3", "C1 C2 C3", "A1 B2 C3", "C1 B2 A3"]
SQUARES = " ".join(LINES[:3]).split()
"""In the order of OpenSpiel's actions."""


@cache
def value(mover, other):
    """Tic-tac-toe by minimax, for the side to move."""
    if any(other.issuperset(line.split()) for line in LINES):
        return -1
    return max((-value(other, mover | {square}) for square in set(SQUARES) - mover - other), default=0)


def best_squares(mover, other):
    free = [square for square in SQUARES if square not in mover | other]
    return [square for square in free if -value(other, mover | {square}) == value(mover, other)]


def perfect(game, random):
    """Any of the best squares."""
    mover, other = (
        frozenset(game.evaluate(f"[m.cell for m in squares if m.owner {test} chooser]")) for test in ("is", "is not")
    )
    return random.choice(best_squares(mover, other))


def match(name, bot, rival, games, jobs=1, seed=0):
    """The games that the bot won alone, drew and lost, playing each of two seats equally often."""
    rules, results = load(name), Counter()
    for seat, seats in enumerate([(bot, rival), (rival, bot)]):
        rows = []
        simulate(rules, games // 2, players=2, bots=seats, seed=2 * seed + seat, jobs=jobs, each_game=rows.append)
        assert not any(row.failure for row in rows)
        results.update((seat in row.winners) - (1 - seat in row.winners) for row in rows)
    return results[1], results[0], results[-1]


def rivals(given):
    yield "Game", "Against", "Won", "Drawn", "Lost"
    for name, rival, games in [
        ("tic_tac_toe", "random", 100),
        ("tic_tac_toe", perfect, 100),
        ("game_of_bones", "random", 20),
        ("game_of_bones", "greedy", 60),
    ]:
        results = match(name, "search", rival, given.games or games, given.jobs, given.seed)
        yield f"`{name}`", getattr(rival, "__name__", rival), *results


def hex(given):
    """The first player has a proven win."""
    rules, games = load(CLUMSY / "hexlink.rules", options={"size": 4}), given.games or 100
    report = simulate(rules, games, bots="search", seed=given.seed, jobs=given.jobs)
    yield "Game", "The first player's wins", "Target"
    yield "Hex on 4 by 4", f"{report['seats'][0]['wins']} of {games}", "95%"


def open_spiel(given):
    """Each bot plays a perfect player, and then they play each other. OpenSpiel's solver is on, as ours is."""
    import pyspiel

    rules, theirs, games = load("tic_tac_toe"), pyspiel.load_game("tic_tac_toe"), given.games or 1000
    machine, random = rules.engine.machine(OneSearch), Random(given.seed)

    def losses(one, other):
        lost = Counter()
        for number in range(games):
            game, state, marks = rules.start(seed=0), theirs.new_initial_state(), [frozenset(), frozenset()]
            seats = (one, other) if number % 2 else (other, one)
            while not game.over:
                bot, began = seats[game.seat], process_time()
                square = bot(game, state, marks)
                seconds[bot] += process_time() - began
                decisions[bot] += 1
                marks = [marks[1], marks[0] | {square}]
                game.choose(square)
                state.apply_action(SQUARES.index(square))
            lost.update(seats[1 - winner] for winner in game.outcome.winners)
        return lost[one], lost[other]

    def flawless(_game, _state, marks):
        return random.choice(best_squares(*marks))

    yield "Tries", "Bot", f"Lost to perfect play, of {games:,}", "Lost to the other", "Milliseconds a decision"
    for tries in 30, 100, 300, 1000:
        search, seconds, decisions = bot_named(rules, f"search:{tries}"), Counter(), Counter()
        rollouts = pyspiel.RandomRolloutEvaluator(1, given.seed)
        mcts = pyspiel.MCTSBot(theirs, rollouts, 2, tries, 1000, True, given.seed, False)
        bots = {
            "`search`": lambda game, *_, search=search: game.choices[search.decide(game, random, machine)].label,
            "OpenSpiel": lambda _game, state, _marks, mcts=mcts: SQUARES[mcts.step(state)],
        }
        for (name, bot), to_other in zip(bots.items(), losses(*bots.values()), strict=True):
            to_perfect = losses(bot, flawless)[0]
            yield tries, name, to_perfect, to_other, f"{1000 * seconds[bot] / decisions[bot]:.2f}"
        report = simulate(rules, games, bots=f"search:{tries}", seed=given.seed, engine="native")
        yield tries, "`search` in `simulate`", "", "", f"{1000 * report['seconds'] / report['decisions']:.2f}"


def adventure(given):
    """Both bots play the same adventures of Too Many Bones, whose luck soon differs.

    For each game of `search`, `veteran` plays 100 from the same opening, which has the same Tyrant and Gearloc. The
    interval is the one that `simulate` reports for the wins of `search`.
    """
    rules, games, searched = load("too_many_bones"), given.games or 40, []
    began = process_time()
    report = simulate(
        rules, games, bots="search", seed=given.seed, jobs=given.jobs, each_game=searched.append, engine="native"
    )
    seconds = process_time() - began if given.jobs == 1 else report["seconds"] * given.jobs
    assert report["games"] == games
    openings = [(rules.start(seed=row.seed), row.seed) for row in searched]
    veterans = [simulate(game, 100, bots="veteran", seed=seed, engine="native") for game, seed in openings]
    seat = report["seats"][0]
    yield "Adventures", "`search` wins", "95% interval", "`veteran` wins", "Milliseconds a decision"
    yield (
        games,
        f"{seat['wins']} ({seat['win_rate']:.0%})",
        " to ".join(f"{end:.0%}" for end in seat["win_rate_interval"]),
        f"{fmean(each['seats'][0]['win_rate'] for each in veterans):.0%}",
        f"{1000 * seconds / report['decisions']:.0f}",
    )


def main():
    parts = {part.__name__: part for part in (rivals, hex, open_spiel, adventure)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--games", type=int)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    for name in given.parts or parts:
        for number, row in enumerate(parts[name](given)):
            print(f"| {' | '.join(map(str, row))} |" + f"\n{'|---' * len(row)}|" * (number == 0), flush=True)
        print()


if __name__ == "__main__":
    main()
