import pytest

from rulebones.interpreter import SetupError
from rulebones.interpreter.backends.wasm import Unavailable
from rulebones.interpreter.playtest.engines import EngineChoice
from rulebones.interpreter.runtime.bulk.job import Job


class Rulebook:
    """Stands in for an `Engine` whose native code takes so long to compile, and then turns out to be unavailable."""

    def __init__(self, seconds):
        self.seconds = seconds

    def seconds_to_compile(self, job, **_):
        return self.seconds

    def machine(self, job, **_):
        raise Unavailable("wasmtime is not installed")


@pytest.mark.parametrize(
    ("compiling", "spent", "left", "native"),
    [
        ([0], 0, 0.001, True),
        ([5], 0, 4, False),
        ([5], 0, 6, True),
        ([5], 0.01, 100, False),  # one game says too little
        ([5], 1, 100, True),
        ([5], 50, 4, False),  # the time that has been spent is gone either way
        ([5, 5], 2, 9, False),
        ([0], 1, 0, False),
    ],
)
def test_auto_compiles_when_that_saves_time(compiling, spent, left, native):
    choice = EngineChoice("auto", Job)
    assert choice.reconsider([*map(Rulebook, compiling)], spent, left) == choice.native == native


def test_short_runs_of_one_rulebook_add_up():
    rulebook = Rulebook(5)
    assert [EngineChoice("auto", Job).reconsider([rulebook], 2, 0.5) for _ in range(4)] == [False, False, False, True]


@pytest.mark.parametrize("choice", [EngineChoice("python", Job), EngineChoice("auto", Job, "a bot is in Python")])
def test_some_runs_stay_in_python(choice):
    assert not choice.reconsider([Rulebook(0)], 1, 1000) and choice.machine(Rulebook(0)) is None


def test_without_native_code_auto_plays_in_python_and_native_says_why():
    choice, rulebook = EngineChoice("auto", Job), Rulebook(0)
    assert choice.reconsider([rulebook], 0, 1) and choice.machine(rulebook) is None
    assert not choice.reconsider([rulebook], 1, 1000)
    with pytest.raises(SetupError, match="wasmtime is not installed"):
        EngineChoice("native", Job).machine(rulebook)
