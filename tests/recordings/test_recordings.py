"""Holds the engine to recorded games, so that a change to it cannot alter play, messages or screens unnoticed.

The recordings say what the engine did, not what is right. After a change that is meant, record again.
"""

from functools import cache

import pytest

from . import store
from .playing import parts
from .subjects import SUBJECTS

COMMAND = "python -m tests.recordings"
recordings = cache(store.read)


@pytest.mark.parametrize(
    "subject", [pytest.param(each, id=each.id, marks=[pytest.mark.slow] * each.slow) for each in SUBJECTS]
)
def test_plays_as_recorded(subject):
    recording = recordings(subject.group).get(subject.name)
    if recording is None:
        pytest.fail(f"This rulebook has no recording. Record it with `{COMMAND} record`.", pytrace=False)
    if recording["text"] != store.fingerprint(subject):
        pytest.fail(f"This rulebook's text has changed. Record again with `{COMMAND} record`.", pytrace=False)
    played = {name: list(steps) for name, steps in parts(subject)}
    for name, steps in played.items():
        kept = recording["parts"].get(name)
        if kept and (number := store.first_difference(kept, steps)) is not None:
            pytest.fail(
                f"Step {number} of {name} is not as recorded. It reads:\n{steps[number][:2000]}\n\n"
                f"Recorded ending: {kept[0]}\nPresent ending:  {store.summary(steps)[0]}\n"
                f"Diff `{COMMAND} show {subject.id} {name}` against its output at a commit that passes.\n"
                f"If the change is meant, record again with `{COMMAND} record {subject.id}`.",
                pytrace=False,
            )
    assert list(played) == list(recording["parts"])


def test_each_recording_has_one_rulebook():
    recorded = [f"{path.stem}:{name}" for path in store.DATA.glob("*.jsonl") for name in recordings(path.stem)]
    assert sorted(recorded) == sorted({each.id for each in SUBJECTS}), f"Record again with `{COMMAND} record`."
