"""Workers that are local processes, run by loky.

Unlike `concurrent.futures`, loky can kill workers in the middle of a task, and does not run the user's script again in
each worker, so the script needs no main guard.
"""

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

import cloudpickle
import loky
import psutil

from ...game.errors import SetupError
from .interrupts import ctrl_c_deferred
from .pickling import ADVICE, pack

Task = TypeVar("Task")
Result = TypeVar("Result")

_MOST_ON_WINDOWS = 60
"""Windows cannot wait for more processes than this at once."""
_DIED = "a job was ended from outside. Has the memory run out? Try fewer jobs."

_work: Callable[[Any], object] | bytes
"""In a worker: what to call with each task. It is unpickled by the first task, which can report a failure."""


class _Raised(NamedTuple):
    """A task's exception, pickled here since loky's whole pool breaks on one that cannot be unpickled."""

    pickled: bytes
    traceback: str


class LocalWorkers(Generic[Task, Result]):
    def __init__(self, executor: loky.ProcessPoolExecutor, jobs: int) -> None:
        self._executor, self._jobs = executor, jobs
        self._other_children = set(multiprocessing.active_children())

    def count(self) -> int:
        return self._jobs

    def submit(self, task: Task) -> Callable[[], Result]:
        try:
            with ctrl_c_deferred():  # the first task starts the workers
                return partial(self._result, self._executor.submit(_run, task))
        except loky.BrokenProcessPool:
            raise SetupError(_DIED) from None
        except OSError as error:
            # loky does not stop the workers that it did start, and Python would wait for them at exit.
            for worker in set(multiprocessing.active_children()) - self._other_children:
                worker.terminate()
                worker.join()
            raise SetupError(f"cannot start so many jobs: {error.strerror}") from None

    def _result(self, future: Future[Result | _Raised]) -> Result:
        try:
            result = future.result()
        except loky.BrokenProcessPool:
            raise SetupError(_DIED) from None
        if isinstance(result, _Raised):
            error = pickle.loads(result.pickled)
            error.add_note(f"In a job:\n{result.traceback}")
            raise error
        return result


@contextmanager
def local_workers(work: Callable[[Task], Result], jobs: int) -> Iterator[LocalWorkers[Task, Result]]:
    jobs = min(jobs, _MOST_ON_WINDOWS) if sys.platform == "win32" else jobs
    # A fork starts at once with the rules already loaded, but is only safe on Linux and with no other thread.
    forks = sys.platform == "linux" and threading.active_count() == 1
    executor = loky.ProcessPoolExecutor(
        jobs,
        context=multiprocessing.get_context("fork") if forks else None,
        initializer=_start_worker,
        initargs=(work if forks else pack(work), os.getpid()),
    )
    try:
        yield LocalWorkers(executor, jobs)
    finally:
        with ctrl_c_deferred():
            _shut_down(executor)


def _shut_down(executor: loky.ProcessPoolExecutor) -> None:
    queue: Any = getattr(executor, "_call_queue", None)
    executor.shutdown(kill_workers=True)
    # loky leaves the thread that sends tasks running, or blocked on a full pipe, and it would keep the next pool from
    # forking. There is no public way to end it. If these names change, later pools only start more slowly.
    with suppress(AttributeError):
        queue._reader.close()
        queue._thread.join(timeout=5)


def _start_worker(work: Callable[[Any], object] | bytes, parent: int) -> None:
    global _work
    _work = work
    gc.freeze()  # loky collects garbage after the first task, which would copy all the memory shared with the parent
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()


def _exit_with(parent: int) -> None:
    """A parent that is killed cannot stop its workers, which would wait for a task for ever."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)


def _run(task: object) -> object:
    try:
        return _loaded_work()(task)
    except Exception as error:
        return _Raised(_pickled(error), traceback.format_exc())


def _loaded_work() -> Callable[[Any], object]:
    global _work
    try:
        work: Callable[[Any], object] = pickle.loads(_work) if isinstance(_work, bytes) else _work
    except Exception as error:
        raise SetupError(f"a job could not load its work: {str(error) or repr(error)}. {ADVICE}") from None
    _work = work
    return work


def _pickled(error: Exception) -> bytes:
    # Plain pickle is tried first, since it sends a class by name, and so the parent can catch the exception by its
    # class.
    for dumps in pickle.dumps, cloudpickle.dumps:
        with suppress(Exception):
            pickled: bytes = dumps(error)
            pickle.loads(pickled)
            return pickled
    return pickle.dumps(RuntimeError(repr(error)))
