"""RULEBONES_EFFORT=100 makes the searches here a hundred times as long, and RULEBONES_SEED=n starts them elsewhere."""

import os

import pytest


@pytest.fixture(autouse=True, scope="module")
def private_cache(tmp_path_factory):
    """Thousands of throwaway rulebooks would push those of other tests out of the cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="module")
def bones(private_cache):
    pytest.importorskip("resource", reason="needs Unix's caps on a process")
    from .commands import capped_bones

    with capped_bones() as run:
        yield run


@pytest.fixture(scope="session")
def effort():
    return int(os.environ.get("RULEBONES_EFFORT", "1"))


@pytest.fixture(scope="session")
def first_seed():
    return int(os.environ.get("RULEBONES_SEED", "0"))
