"""Times native simulation beside its yardsticks, and prints a table for docs/performance.md.

    python tests/benchmarks/native.py [--rounds N] [--only released|open_spiel|edit|memory|late ...]

The two sides of a row take turns, round after round, and each figure is the best round, in processor time. The release
that is the first yardstick is taken from this clone's history. It needs Linux, and the `openspiel` extra for two rows.
"""

import argparse
import json
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RELEASED = "19009e0"
CLUMSY = ROOT / "tests/examples/clumsy"
ROUND_SECONDS = 0.5

AGAINST_RELEASED = [
    ("too_many_bones", "veteran", 30),
    ("game_of_bones", "random", 15),
    ("game_of_bones", "greedy", 15),
    *[
        (str(CLUMSY / f"{name}.rules"), bot, 15)
        for name, bots in {"fiefdom": ["money"], "dumplings": ["hungry"], "hexlink": [], "fever": ["medic"]}.items()
        for bot in ["random", *bots]
    ],
]

LONG = """
game "Long"
  players 1
option length = 1, from 1 to 100000
piece Spark
zone fire of Spark
phase main
  repeat length times
    create Spark in fire as spark
    ask first(players) for n in 1..2
    destroy spark
"""


def serve():
    """Runs in a process of its own, with either release. It plays what each line asks for, and answers in a line."""
    from functools import cache

    from rulebones.interpreter import load
    from rulebones.interpreter.playtest.simulation import Setup, Simulation

    loaded = cache(load)
    for line in sys.stdin:
        name, options, bot, games, settings = json.loads(line)
        simulation = Simulation(Setup(loaded(name).with_options(options), bots=bot, seed=0), games, **settings)
        began = time.process_time()
        simulation.run()
        seconds = time.process_time() - began
        peak = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024
        report = simulation.report()
        assert report["games"] > 0.9 * games, report["failures"]  # `fever` has a rare rule error, as real drafts do
        print(json.dumps({"seconds": seconds, "games": games, "decisions": report["decisions"], "peak": peak}))


@contextmanager
def player(source=None):
    """Yields a function that simulates games: natively, or else with the copy of Rulebones in the folder `source`."""
    environment = os.environ | ({"PYTHONPATH": str(source)} if source else {})
    command, settings = [sys.executable, "-u", __file__, "--serve"], {} if source else {"engine": "native"}
    with subprocess.Popen(
        command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:

        def play(name, games, bot="random", **options):
            print(json.dumps([name, options, bot, games, settings]), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield play


def timed(play):
    """Gives a function of a number of games the answer that `player` gives."""

    def run(games):
        began = time.process_time()
        play(games)
        return {"seconds": time.process_time() - began, "games": games}

    return run


def microseconds(runs, unit, rounds):
    """What one game or decision costs in each of the runs, which are functions of a number of games."""
    sizes = [*map(games_for_a_round, runs)]
    results = [[run(games) for run, games in zip(runs, sizes, strict=True)] for _ in range(rounds)]
    return [min(1e6 * each["seconds"] / each[unit] for each in column) for column in zip(*results, strict=True)]


def games_for_a_round(run):
    games = 1
    run(games)  # compiles
    while (seconds := run(games)["seconds"]) < ROUND_SECONDS / 8:
        games *= 4
    return max(games, round(games * ROUND_SECONDS / seconds))


def faster(work, ours, theirs, target):
    return work, f"{ours:.2f} µs", f"{theirs:.2f} µs", f"{theirs / ours:.1f} times as fast", target


def unpacked_release(scratch):
    """A copy of the release, which Python imports if the folder's parent is on its path."""
    copy = scratch / "released/rulebones"
    copy.mkdir(parents=True)
    archive = subprocess.run(["git", "archive", RELEASED], cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
    subprocess.run(["tar", "-x"], cwd=copy, input=archive, check=True)
    return copy


def released(scratch, rounds):
    copy = unpacked_release(scratch)
    with player() as native, player(copy.parent) as old:
        smaller = copy / "rulebooks/too_many_bones/too_many_bones.rules"  # the release cannot read today's
        runs = [partial(play, str(smaller), bot="veteran") for play in (native, old)]
        work = f"Too Many Bones as it was in {RELEASED}, a `veteran` decision on both"
        yield faster(work, *microseconds(runs, "decisions", rounds), "at least 30")
        for name, bot, target in AGAINST_RELEASED:
            costs = microseconds([partial(play, name, bot=bot) for play in (native, old)], "decisions", rounds)
            yield faster(f"`{Path(name).stem}`, a `{bot}` decision, against {RELEASED}", *costs, f"at least {target}")


def open_spiel(_, rounds):
    if find_spec("pyspiel") is None:
        return
    import pyspiel
    from speed import open_spiel_games

    def all_in_cpp(game, games):
        """A search of one simulation plays all its rollouts in C++. It cannot start before Kuhn poker's deal."""
        state, rollouts = game.new_initial_state(), pyspiel.RandomRolloutEvaluator(games, 0)
        while state.is_chance_node():
            state.apply_action(state.legal_actions()[0])
        pyspiel.MCTSBot(game, rollouts, 1, 1, 100, False, 0, False).mcts_search(state)

    with player() as native:
        for name in "tic_tac_toe", "kuhn_poker":
            theirs = [timed(partial(play, pyspiel.load_game(name))) for play in (open_spiel_games, all_in_cpp)]
            ours, driven, alone = microseconds([partial(native, name), *theirs], "games", rounds)
            yield faster(f"`{name}`, a game, against OpenSpiel's C++ driven from Python", ours, driven, "at least 3")
            yield faster("The same against whole games in its C++", ours, alone, "")


def edit(scratch, rounds):
    """Each command is a new process, and its time includes all its threads."""
    rulebook = shutil.copytree(ROOT / "rulebooks/too_many_bones", scratch / "too_many_bones") / "too_many_bones.rules"
    text = rulebook.read_text(encoding="utf-8")

    def seconds(cache, *arguments):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        environment = os.environ | {"XDG_CACHE_HOME": str(scratch / cache)}
        command = [sys.executable, "-m", "rulebones.repl", *arguments, rulebook]
        subprocess.run(command, env=environment, cwd=scratch, stdout=subprocess.DEVNULL, check=True)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    first_game = partial(seconds, "author", "simulate", "--games=1", "--seed=0", "--bot=veteran", "--engine=native")
    first_game()
    results = []
    for number in range(min(rounds, 3)):
        rulebook.write_text(f"{text}\nmetric edited = {number}\n", encoding="utf-8")
        results.append((first_game(), seconds(f"empty {number}", "check")))
    ours, check = map(min, zip(*results, strict=True))
    work = "From an edit of Too Many Bones to its first native game, against an uncached `bones check`"
    yield work, f"{ours:.1f} s", f"{check:.1f} s", f"{ours / check:.2f}", "at most 2"


def memory(*_):
    def peak(games):
        with player() as native:
            return native("tic_tac_toe", games)["peak"]

    peak(1)  # compiling takes memory of its own
    many, few = peak(10_000_000), peak(10_000)
    work = "Peak memory for 10,000,000 games of `tic_tac_toe`, against 10,000"
    yield work, f"{many:.0f} MB", f"{few:.0f} MB", f"{many / few:.2f}", "about 1"


def late(scratch, rounds):
    (rulebook := scratch / "long.rules").write_text(LONG, encoding="utf-8")
    with player() as native:
        runs = [partial(native, str(rulebook), length=length) for length in (2000, 50_000, 100_000)]
        short, half, whole = microseconds(runs, "games", rounds)
    early, after = short / 2000, (whole - half) / 50_000
    work = "A decision after 50,000, against one of the first 2,000"
    yield work, f"{after:.2f} µs", f"{early:.2f} µs", f"{after / early:.2f}", "about 1"


def main():
    parts = {part.__name__: part for part in (released, open_spiel, edit, memory, late)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.serve:
        serve()
        return
    print("| Work | Rulebones | Yardstick | Ratio | Target |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = str(Path(scratch, "cache"))
        for name in arguments.only:
            for row in parts[name](Path(scratch), arguments.rounds):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
