import json

import pytest

VARYING = ("seconds", "engine")


@pytest.fixture
def figures(bones):
    """A command's JSON, without the times and the engine, which may differ from run to run."""

    def run(line, status=0):
        code, out, errors = bones(f"{line} --json")
        assert code == status, errors
        return json.loads(out, object_hook=lambda part: {key: part[key] for key in part if key not in VARYING})

    return run
