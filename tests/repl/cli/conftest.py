import json

import pytest


@pytest.fixture
def figures(bones):
    """A command's JSON, without the times, which differ from run to run."""

    def run(line, status=0):
        code, out, errors = bones(f"{line} --json")
        assert code == status, errors
        return json.loads(out, object_hook=lambda part: {key: part[key] for key in part if key != "seconds"})

    return run
