"""Users' scripts, with workers that are forks and with workers that are new Pythons, as on Windows and macOS."""

import subprocess
import sys

import psutil
import pytest

pytestmark = pytest.mark.slow

HEAD = """
import functools, os, threading, time
from rulebones.interpreter import load
from rulebones.interpreter.playtest.parallel import parallel_map
from rulebones.interpreter.playtest.simulation import simulate
"""
SECOND_THREAD = "threading.Thread(target=threading.Event().wait, daemon=True).start()\n"
"""With another thread running, Linux does not fork either."""


@pytest.fixture(params=["", SECOND_THREAD], ids=["fork", "spawn"])
def command(request, tmp_path):
    def command(body):
        (tmp_path / "script.py").write_text(HEAD + request.param + body)
        return [sys.executable, tmp_path / "script.py"]

    return command


def output(command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize("guard", ["if __name__ == '__main__':", "if True:"])
def test_a_script_runs_once_with_or_without_a_main_guard(command, guard):
    script = f"""
LARGE = bytes(1_000_000)  # more than a pipe holds
print("started", flush=True)
{guard}
    def size(shared, task):
        return len(shared) + task
    print(*parallel_map(size, LARGE, [1, 2], jobs=2))
"""
    assert output(command(script)) == "started\n1000001 1000002\n"


def test_bots_may_be_lambdas_and_use_cached_functions(command):
    script = """
@functools.cache
def last(n):
    return last(n - 1) if n else -1

report = simulate(load("kuhn_poker"), 10, bots=lambda game, _: game.choices[last(3)], jobs=2)
print(report["actions"]["call"]["count"])
"""
    assert output(command(script)) == "10\n"


def test_a_script_catches_its_own_exception_and_is_told_of_one_that_cannot_be_sent(command):
    script = """
class Own(Exception):
    pass

class Awkward(Exception):
    def __init__(self, first, second):
        super().__init__(first + second)

def fail(_, awkward):
    raise Awkward("a", "b") if awkward else Own()

for awkward in False, True:
    try:
        list(parallel_map(fail, 0, [awkward], jobs=2))
    except (Own, RuntimeError) as error:
        print(repr(error), "in fail" in error.__notes__[0])
"""
    assert output(command(script)) == """Own() True\nRuntimeError("Awkward('ab')") True\n"""


@pytest.mark.parametrize("command", [SECOND_THREAD], indirect=True)
@pytest.mark.parametrize(
    ("loading", "message"),
    [
        ("__import__, ('my_bots',)", "a job could not load its work: No module named 'my_bots'"),
        ("os._exit, (3,)", "a job was ended from outside"),
    ],
)
def test_work_that_cannot_be_loaded_is_an_error_and_not_a_hang(command, loading, message):
    script = f"""
class Unloadable:
    def __reduce__(self):
        return {loading}

try:
    list(parallel_map(getattr, Unloadable(), ["x"], jobs=2))
except Exception as error:
    print(type(error).__name__, error)
"""
    assert output(command(script)).startswith(f"SetupError {message}")


def test_workers_do_not_outlive_a_script_that_is_killed(command):
    script = """
def linger(*_):
    os.write(1, b"%d\\n" % os.getpid())
    time.sleep(10**6)

list(parallel_map(linger, 0, [1, 2], jobs=2))
"""
    with subprocess.Popen(command(script), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        workers = [psutil.Process(int(parent.stdout.readline())) for _ in range(2)]
        parent.kill()
        try:
            parent.communicate(timeout=300)  # the output ends only when the workers have exited too
        except subprocess.TimeoutExpired:
            for worker in workers:
                worker.kill()
            raise


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on open files")
def test_more_jobs_than_can_be_started_is_an_error_and_not_a_hang(command):
    script = """
import resource
from rulebones.interpreter.playtest.parallel import processes
resource.setrlimit(resource.RLIMIT_NOFILE, (24, 24))
try:
    list(parallel_map(pow, 2, [1], jobs=30))
except Exception as error:
    print(type(error).__name__, error)
"""
    assert output(command(script)) == "SetupError cannot start so many jobs: Too many open files\n"
