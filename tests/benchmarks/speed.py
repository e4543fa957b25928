"""Times the Python back end beside its yardsticks, and prints the table in docs/performance.md.

    python tests/benchmarks/speed.py [--rounds N]

All the jobs take turns, round after round, so that a busy machine slows each alike. A job's figure is its best round,
in processor time. The OpenSpiel rows need the `openspiel` extra.
"""

import argparse
import random
import time
from functools import partial
from importlib.util import find_spec

import baseline

from rulebones.interpreter import load, load_text
from rulebones.interpreter.playtest.simulation import simulate

BASELINE_DECISIONS = 40
"""Every bone is played in all but a few games."""

MORE_CARDS = 'variant "More" of "game_of_bones"\nextend deck bone_pile\n  | copies | value |\n' + "".join(
    f"  | 72 | {value} |\n" for value in range(1, 6)
)
MORE_CARDS += "extend deck crypt\n  | copies | needs |\n" + "".join(
    f"  | {9 * copies} | {needs} |\n" for copies, needs in [(3, 7), (2, 8), (2, 9), (3, 10), (1, 15), (1, 20)]
)
IDLE_RULES = 'variant "Idle" of "game_of_bones"\ncard Charm\ndeck charms of Charm\n' + "".join(
    f'  card "Charm {number}"\n    rule: after play if bone.value is {number}\n      do refill\n'
    for number in range(100)
)
ENDLESS = """
game "Endless"
  players 1
piece Spark
zone fire of Spark
phase main
  while true
    create Spark in fire as spark
    ask first(players) for n in 1..2
    destroy spark
"""


def baseline_games(count):
    chooser = random.Random(0)
    for _ in range(count):
        baseline.play(chooser)
    return count


def simulated(rules, games, unit="games", **settings):
    return lambda: simulate(rules, games, seed=0, engine="python", **settings)[unit]


def through_the_api(rules, games):
    def job():
        chooser = random.Random(0)
        for seed in range(games):
            game = rules.start(seed=seed)
            while not game.over:
                game.choose(chooser.choice(game.choices))
        return games

    return job


def copies(game, count=2000):
    def job():
        for _ in range(count):
            game.clone()
        return count

    return job


def after(rules, decisions):
    game = rules.start(seed=0)
    for _ in range(decisions):
        game.choose(game.choices[0])
    return game


def open_spiel_games(game, count):
    chooser = random.Random(0)
    for _ in range(count):
        state = game.new_initial_state()
        while not state.is_terminal():
            # Both games' chance is uniform.
            chance = state.is_chance_node()
            state.apply_action(
                chooser.choice(state.chance_outcomes())[0] if chance else chooser.choice(state.legal_actions())
            )
    return count


def open_spiel_jobs():
    if find_spec("pyspiel") is None:
        return {}
    import open_spiel.python.games  # noqa: F401 (registers the Python games)
    import pyspiel

    def games(name, count):
        return partial(open_spiel_games, pyspiel.load_game(name), count)

    state = pyspiel.load_game("python_tic_tac_toe").new_initial_state()
    for action in range(3):
        state.apply_action(action)
    sizes = {"python_tic_tac_toe": 100, "tic_tac_toe": 2000, "python_kuhn_poker": 600, "kuhn_poker": 3000}
    return {f"spiel {name}": games(name, count) for name, count in sizes.items()} | {"spiel clone": copies(state, 500)}


def all_jobs():
    bones, noughts, endless = load("game_of_bones"), load("tic_tac_toe"), load_text(ENDLESS)
    adventure = load("too_many_bones")
    return {
        "baseline": lambda: baseline_games(1000),
        "bones api": through_the_api(bones, 200),
        "bones": simulated(bones, 400),
        "more cards": simulated(load_text(MORE_CARDS), 40, "decisions"),
        "idle rules": simulated(load_text(IDLE_RULES), 400, "decisions"),
        "tic_tac_toe": simulated(noughts, 1000),
        "kuhn_poker": simulated(load("kuhn_poker"), 4000),
        **{
            f"veteran {size}": simulated(adventure, 8 // size, "decisions", players=size, bots="veteran")
            for size in (1, 4)
        },
        "clone": copies(after(noughts, 3)),
        "clone early": copies(after(endless, 100)),
        "clone late": copies(after(endless, 20_000)),
    } | open_spiel_jobs()


def microseconds_each(jobs, rounds):
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(rounds):
        for name, job in jobs.items():
            start = time.process_time()
            count = job()
            best[name] = min(best[name], (time.process_time() - start) / count * 1e6)
    return best


def two_jobs_over_one():
    rules, best = load("game_of_bones"), {1: float("inf"), 2: float("inf")}
    for jobs in 1, 2, 1, 2:
        start = time.perf_counter()
        simulate(rules, 50_000, seed=0, jobs=jobs, engine="python")
        best[jobs] = min(best[jobs], time.perf_counter() - start)
    return best[1] / best[2]


def rows(cost):
    def against(work, name, yardstick, target):
        if yardstick in cost:
            yield (
                work,
                f"{cost[name]:.1f} µs",
                f"{cost[yardstick]:.1f} µs",
                f"{cost[name] / cost[yardstick]:.2f}",
                target,
            )

    cost |= {f"{name} decision": cost[name] / BASELINE_DECISIONS for name in ("baseline", "bones")}
    yield from against("Game of Bones, a game in `simulate`, against plain Python", "bones", "baseline", "at most 8")
    yield from against("The same through `Game.choose`", "bones api", "baseline", "at most 16")
    for game, target in ("tic_tac_toe", "at most 0.66"), ("kuhn_poker", "under 2"):
        yield from against(f"`{game}`, a game, against OpenSpiel's in Python", game, f"spiel python_{game}", target)
        yield from against("The same against its C++, driven from Python", game, f"spiel {game}", "")
    for size in 1, 4:
        work = f"Too Many Bones, a `veteran` decision, party of {size}, against a plain Python decision"
        yield from against(work, f"veteran {size}", "baseline decision", "at most 100")
    yield from against("`clone()` in tic-tac-toe, against OpenSpiel's in Python", "clone", "spiel clone", "at most 1")
    yield from against("`clone()` after 20,000 decisions, against after 100", "clone late", "clone early", "about 1")
    yield from against("A decision with ten times the cards", "more cards", "bones decision", "at most 1.5")
    yield from against("A decision with 100 rules that are not live", "idle rules", "bones decision", "at most 1.5")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    print("| Work | Rulebones | Yardstick | Ratio | Target |\n|---|---|---|---|---|")
    for row in rows(microseconds_each(all_jobs(), parser.parse_args().rounds)):
        print(f"| {' | '.join(row)} |", flush=True)
    print(f"| Games a second with two jobs against one, by the clock | | | {two_jobs_over_one():.2f} | at least 1.7 |")


if __name__ == "__main__":
    main()
