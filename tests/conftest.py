import signal

import pytest


@pytest.fixture(autouse=True, scope="session")
def autosaves_out_of_the_way(tmp_path_factory):
    """No test touches the autosaves of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RULEBONES_AUTOSAVES", str(tmp_path_factory.mktemp("autosaves")))
        yield


@pytest.fixture(autouse=True, scope="session")
def signals_as_at_a_terminal():
    """A run in the background or under nohup ignores these, and so would every process that a test starts."""
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: None)  # unlike ignoring, a handler is not inherited
