"""The files under data/. Each step is kept as a short digest, and each part's last line as it reads."""

import json
from base64 import urlsafe_b64encode
from hashlib import sha256
from pathlib import Path

from . import internals

DATA = Path(__file__).parent / "data"
WIDTH = 4
"""The characters in a step's digest. A changed step goes unnoticed once in 16 million times."""


def digest(text, width=WIDTH):
    return urlsafe_b64encode(sha256(text.encode(errors="replace")).digest()).decode()[:width]


def fingerprint(subject):
    """Changes when the rulebook's text does."""
    if subject.text is not None:
        return digest(subject.text, 12)
    texts = (path.read_text(encoding="utf-8") for path in internals.files_of(subject.load()))
    return digest("".join(sorted(texts)), 12)


def summary(steps):
    """What is kept of a part: how it ends, and its steps' digests run together."""
    return [steps[-1].partition("\n")[0][:160], "".join(map(digest, steps))]


def first_difference(kept, steps):
    """The number of the first step that is not as recorded, or `None`."""
    recorded = [kept[1][start : start + WIDTH] for start in range(0, len(kept[1]), WIDTH)]
    for number, step in enumerate(steps):
        if recorded[number : number + 1] != [digest(step)]:
            return number
    return None if len(steps) == len(recorded) else len(steps) - 1


def read(group):
    """A group's recordings by name, each with `text`, its fingerprint, and `parts`."""
    path = DATA / f"{group}.jsonl"
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return {recording["name"]: recording for recording in map(json.loads, lines)}


def write(group, recordings):
    lines = (json.dumps(recording) + "\n" for recording in recordings)
    (DATA / f"{group}.jsonl").write_text("".join(lines), encoding="utf-8", newline="\n")
