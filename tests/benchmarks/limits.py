"""Tries every limit from both sides, and every runaway rulebook, through `bones` under 1 GB and 20 seconds.

    python tests/benchmarks/limits.py [PATTERN]

With PATTERN, only the cases whose names match it. It exits with 1 if any goes wrong.
"""

import re
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent))

from robustness.commands import capped_bones
from robustness.edges import EDGES, PLACE, PLAY
from robustness.runaways import COMMANDS, runaways


def cases():
    """A name, a maker of files, a command, and the words of its error if it should fail."""
    for name, edge in EDGES.items():
        yield f"{name}, at the limit", lambda edge=edge: edge.files(edge.most), PLAY, None
        yield f"{name}, past it", lambda edge=edge: edge.files(edge.beyond or edge.most + 1), PLAY, edge.words
    for (title, command), text in runaways().items():
        yield f"runaway: {title} ({command})", lambda text=text: {"game.rules": text}, COMMANDS[command], "limit"


def went_well(ran, words):
    if "Traceback" in ran.output:
        return False
    if words is None:
        return ran.status == 0 and "limit" not in ran.output
    return ran.status in (0, 1) and words in ran.output and bool(PLACE.search(ran.output))


def main():
    failed = False
    with capped_bones() as bones:
        for name, files, command, words in cases():
            if re.search("".join(sys.argv[1:]), name):
                ran = bones(files(), command)
                fine = went_well(ran, words)
                failed |= not fine
                cost = f"{ran.seconds:5.1f} s {ran.megabytes:4} MB  exit {ran.status:2}"
                print(f"{'ok    ' if fine else 'FAILED'} {cost}  {name}", flush=True)
                if not fine:
                    print(ran.output[-400:], flush=True)
    sys.exit(failed)


if __name__ == "__main__":
    main()
