"""Times the search of `bones test`, and prints tables for docs/performance.md.

    python tests/benchmarks/tester.py [--rounds N] [--only released|default|memory ...]

Each search is a new process, and each figure is its processor time, without loading, compiling and the scenarios. The
two sides take turns, with one seed for each round, and the figures are totals over all the rounds. The release that is
the yardstick is taken from this clone's history, and plays its own, smaller Too Many Bones. It needs Linux.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RELEASED = "19009e0"
RULEBOOKS = [
    *("too_many_bones", "game_of_bones", "pig", "tic_tac_toe", "kuhn_poker"),
    *map(str, sorted((ROOT / "tests/examples/clumsy").glob("*.rules"))),
]
ROWS = {
    "games": "Games",
    "decisions": "Decisions, each with its invariants",
    "read_the_screen": "Readings of the labels and boards",
    "read_everything": "Readings of the strategies too",
    **{name: f"`{name}`" for name in ("one_zone_each", "secrets_stay_secret", "copies_agree", "saves_agree")},
}


def serve(name, settings):
    """Runs in a process of its own, with either release. It makes one search, and prints what that did."""
    from rulebones.interpreter import load
    from rulebones.interpreter.playtest.testing import free_checks, suite

    counts, rules, is_native = Counter(), load(name), "engine" in settings

    def counting(function, key):
        def counted(*arguments, **named):
            counts[key] += 1
            return function(*arguments, **named)

        return counted

    reader = import_module(f"{suite.__package__}.{'examining' if is_native else 'trial'}")
    for key in "read_the_screen", "read_everything":
        setattr(reader, key, counting(getattr(reader, key), key))
    audits = free_checks._DESCRIBERS if is_native else free_checks.AUDITS
    audits.update({key: counting(audit, key) for key, audit in audits.items()})
    if is_native:
        reader.check_secrets = counting(reader.check_secrets, "secrets_stay_secret")
        rules.engine.machine(suite.Trials)
    search = suite._Run.search

    def timed(run):
        began = time.process_time()
        search(run)
        counts["seconds"] = time.process_time() - began

    suite._Run.search = timed
    report = suite.run_checks(rules, suite.Settings(**settings))
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024
    print(json.dumps({**counts, "games": report.games + report.more_games, "decisions": report.decisions, "MB": peak}))


def searched(name, source=None, **settings):
    """Searches natively, or else with the copy of Rulebones in the folder `source`."""
    environment = os.environ | ({"PYTHONPATH": str(source)} if source else {})
    wanted = json.dumps([name, settings if source else settings | {"engine": "native"}])
    command = [sys.executable, __file__, "--serve", wanted]
    return Counter(json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout))


def released(scratch, rounds):
    copy = scratch / "released/rulebones"
    copy.mkdir(parents=True)
    archive = subprocess.run(["git", "archive", RELEASED], cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
    subprocess.run(["tar", "-x"], cwd=copy, input=archive, check=True)
    its_rulebook = str(copy / "rulebooks/too_many_bones/too_many_bones.rules")
    searches = {
        RELEASED: partial(searched, "too_many_bones", copy.parent),
        "By default": partial(searched, "too_many_bones"),
        "With `--games 10000`": partial(searched, "too_many_bones", games=10_000),
        "The same, on the release's rulebook": partial(searched, its_rulebook, games=10_000),
    }
    totals = [Counter() for _ in searches]
    for seed in range(1, rounds + 1):
        for total, search in zip(totals, searches.values(), strict=True):
            total.update(search(seed=seed))
    yield "`bones test too_many_bones`, in a second", *searches
    for key, words in ROWS.items():
        theirs, *ours = (total[key] / total["seconds"] for total in totals)
        yield words, f"{theirs:,.2f}", *(f"{rate:,.2f} ({rate / theirs:.1f} times)" for rate in ours)
    yield "The seconds that one search takes", *(f"{total['seconds'] / rounds:.1f}" for total in totals)


def default(*_):
    yield "A default search", "Games", "Decisions", "Seconds"
    for name in RULEBOOKS:
        done = searched(name, seed=1)
        yield f"`{Path(name).stem}`", f"{done['games']:,}", f"{done['decisions']:,}", f"{done['seconds']:.1f}"


def memory(*_):
    searched("game_of_bones", games=1)  # compiling takes memory of its own
    yield "Games of Bones searched", "Peak memory"
    for games in 10_000, 100_000, 1_000_000:
        yield f"{games:,}", f"{searched('game_of_bones', games=games)['MB']:.0f} MB"


def main():
    parts = {part.__name__: part for part in (released, default, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--serve", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.serve:
        serve(*json.loads(arguments.serve))
        return
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = str(Path(scratch, "cache"))
        for name in arguments.only:
            for number, row in enumerate(parts[name](Path(scratch), arguments.rounds)):
                print(f"| {' | '.join(row)} |" + ("" if number else f"\n{'|---' * len(row)}|"), flush=True)
            print()


if __name__ == "__main__":
    main()
