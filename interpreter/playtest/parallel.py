"""One lazy, ordered map: in this process, over local processes, or on a Dask cluster.

Only a few tasks are under way or waiting to be read at a time, so the tasks may be endless, and may be sized by the
results so far. What they share is sent, and rules in it are loaded, once for each worker.
"""

import multiprocessing
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from ..game.errors import SetupError
from . import spawning

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")

MOST_JOBS = 256
_MOST_ON_WINDOWS = 60
"""Before Python 3.13, Windows cannot wait for many more pipes than this at once."""
AHEAD = 4
"""How many tasks for each worker may be started before the earliest one's result is read."""


def spread(
    function: Callable[[Shared, Task], Result],
    shared: Shared,
    tasks: Iterable[Task],
    *,
    jobs: int = 1,
    cluster: str | None = None,
) -> Generator[Result, None, None]:
    """Gives `function(shared, task)` for each task, in order. The function must stand at the top of a module.

    What a task raises is raised in its turn. Workers stop when the generator is closed (use `contextlib.closing`), and
    Ctrl-C reaches only the caller.
    """
    if type(jobs) is not int or not 1 <= jobs <= MOST_JOBS:
        raise SetupError(f"the number of jobs goes from 1 to {MOST_JOBS}, so it cannot be {jobs!r}")
    if cluster is not None:
        if jobs > 1:
            raise SetupError("give a number of jobs or a cluster, not both: a cluster uses all its workers")
        from .cluster import on_cluster  # it imports this module

        return on_cluster(function, shared, tasks, cluster)
    if jobs == 1:
        return (function(shared, task) for task in tasks)
    spawning.leave_if_unguarded()
    return _in_processes(function, shared, tasks, jobs)


@contextmanager
def undisturbed() -> Iterator[None]:
    """Holds Ctrl-C back until the block is over, so that what it adds up is whole."""
    if threading.current_thread() is not threading.main_thread() or not callable(signal.getsignal(signal.SIGINT)):
        yield
        return
    pressed = []
    before = signal.signal(signal.SIGINT, lambda *_: pressed.append(True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
    if pressed:
        signal.raise_signal(signal.SIGINT)


def _in_processes(
    function: Callable[..., Result], shared: Any, tasks: Iterable[Any], jobs: int
) -> Generator[Result, None, None]:
    # A fork starts at once with the rules already loaded, but is only safe on Linux and with no other thread.
    forks = sys.platform == "linux" and threading.active_count() == 1
    context: Any = multiprocessing.get_context("fork" if forks else "spawn")
    work = None if forks else spawning.packed(function, shared)
    workers, pipes = [], []
    try:
        for _ in range(min(jobs, _MOST_ON_WINDOWS) if sys.platform == "win32" else jobs):
            ours, theirs = context.Pipe()
            pipes.append(ours)
            serve, arguments = (_serve_forked, (pipes, function, shared)) if forks else (_serve_spawned, ())
            worker = context.Process(target=serve, args=(theirs, *arguments), name=spawning.NAME, daemon=True)
            with undisturbed(), theirs:
                _start(worker)
                workers.append(worker)
        if work is not None:
            spawning.hand_out(work, workers, pipes)
        yield from _in_order(pipes, iter(tasks))
    finally:
        for worker in workers:
            worker.kill()
        for worker in workers:
            worker.join()
        for pipe in pipes:
            pipe.close()


def _start(worker: Any) -> None:
    try:
        worker.start()
    except OSError as error:
        raise SetupError(f"cannot start so many jobs: {error.strerror}") from None


def _in_order(pipes: list[Connection], tasks: Iterator[Any]) -> Iterator[Any]:
    idle, busy, finished = list(pipes), dict[Any, int](), dict[int, tuple[bool, Any]]()
    sent = given = 0
    while True:
        try:
            while idle and sent - given < AHEAD * len(pipes) and (task := next(tasks, tasks)) is not tasks:
                idle[-1].send(task)
                busy[idle.pop()] = sent
                sent += 1
            if given == sent:
                return
            if given not in finished:
                ready: list[Any] = wait(list(busy))
                finished.update({busy.pop(pipe): pipe.recv() for pipe in ready})
                idle += ready
                continue
        except (EOFError, ConnectionError):
            raise SetupError("a job was ended from outside. Has the memory run out? Try fewer jobs.") from None
        succeeded, result = finished.pop(given)
        if not succeeded:
            raise result
        given += 1
        yield result


def _serve_forked(pipe: Connection, inherited: list[Connection], function: Callable[..., Any], shared: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for other in inherited:  # with these open, it would not notice that its parent has gone
        other.close()
    _serve(pipe, function, shared)


def _serve_spawned(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if work := spawning.receive(pipe):
        _serve(pipe, *work)


def _serve(pipe: Connection, function: Callable[..., Any], shared: Any) -> None:
    with suppress(EOFError, ConnectionError):
        while True:
            task = pipe.recv()
            try:
                reply: tuple[bool, Any] = (True, function(shared, task))
            except Exception as error:
                reply = (False, _sendable(error))
            pipe.send(reply)


def _sendable(error: Exception) -> Exception:
    where = "".join(traceback.format_exception(error))
    try:
        error = pickle.loads(pickle.dumps(error))
    except Exception:
        error = RuntimeError(repr(error))
    error.add_note(f"In a job:\n{where}")
    return error
