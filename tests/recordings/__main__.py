"""Records games, or prints them in full. Run it from the repository's root, as `python -m tests.recordings`.

To see how a game has changed, `show` it under a commit that passes and under one that fails, and diff the two.
"""

import argparse
import sys
from fnmatch import fnmatchcase
from itertools import groupby

from . import internals, store
from .playing import parts
from .subjects import SUBJECTS


def record(patterns):
    """A recording whose rulebook is unchanged is kept unless it is named, so that no change in play slips in."""
    for group, subjects in groupby(SUBJECTS, lambda subject: subject.group):
        kept, recordings = store.read(group), []
        for subject in subjects:
            recording, text = kept.get(subject.name), store.fingerprint(subject)
            if not recording or recording["text"] != text or any(fnmatchcase(subject.id, each) for each in patterns):
                print(f"Recording {subject.id}", flush=True)
                played = {name: store.summary(list(steps)) for name, steps in parts(subject)}
                recording = {"name": subject.name, "text": text, "parts": played}
            recordings.append(recording)
        store.write(group, recordings)


def show(pattern, part):
    found = [subject for subject in SUBJECTS if fnmatchcase(subject.id, pattern)]
    if not found:
        sys.exit(f"No rulebook is called {pattern}. The names are like {SUBJECTS[0].id}.")
    for subject in found:
        for name, steps in parts(subject):
            if fnmatchcase(name, part):
                for number, step in enumerate(steps):
                    print(f"=== {subject.id} {name}, step {number}\n{step}")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.recordings", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    recording = commands.add_parser("record", help="record each rulebook that is new or edited, and those named")
    recording.add_argument("rulebooks", nargs="*", help="names such as bundled:pig, with * for any letters")
    showing = commands.add_parser("show", help="print all that is recorded of a rulebook")
    showing.add_argument("rulebook", help="a name such as bundled:pig, with * for any letters")
    showing.add_argument("part", nargs="?", default="*", help="such as game-1, scenarios or prompt")
    arguments = parser.parse_args()
    internals.ignore_the_clock()
    if arguments.command == "record":
        record(arguments.rulebooks)
    else:
        show(arguments.rulebook, arguments.part)


if __name__ == "__main__":
    main()
