import pytest


@pytest.fixture(autouse=True, scope="session")
def autosaves_out_of_the_way(tmp_path_factory):
    """No test touches the autosaves of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RULEBONES_AUTOSAVES", str(tmp_path_factory.mktemp("autosaves")))
        yield
