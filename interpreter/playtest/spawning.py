"""Hands the work to workers that are new Pythons rather than forks, as all are on Windows and macOS.

Such a worker first runs the user's script again, and may die of that. So the work is not among its arguments, which
`multiprocessing` would wait for ever to deliver, but is sent once the worker has said that it is ready.
"""

import multiprocessing
import os
import pickle
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any

from ..game.errors import SetupError

NAME = "rulebones job"
_UNGUARDED = 86
"""The exit status of a worker that, in running the user's script, was itself asked to start workers."""


def leave_if_unguarded() -> None:
    """Ends a worker that is still running the user's script. It says nothing, so that its parent can say it once."""
    # A worker has its name from the start, but learns of its parent only once the script has run.
    if multiprocessing.current_process().name == NAME and multiprocessing.parent_process() is None:
        os._exit(_UNGUARDED)  # the script might catch an exception


def packed(function: Callable[..., Any], shared: Any) -> bytes:
    try:
        return pickle.dumps((function, shared))
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise SetupError(
            f"this cannot be sent to another process: {error}. Define it at the top of a module."
        ) from None


def hand_out(work: bytes, workers: Sequence[BaseProcess], pipes: Sequence[Connection]) -> None:
    """Returns once every worker has loaded the work."""
    for worker, pipe in zip(workers, pipes, strict=True):
        _hear(worker, pipe)
        with suppress(ConnectionError):  # a death is noticed below
            pipe.send_bytes(work)
    for worker, pipe in zip(workers, pipes, strict=True):
        if problem := _hear(worker, pipe):
            raise SetupError(
                f"a job could not load its work: {problem}. Define bots at the top of a module, outside the main guard."
            )


def receive(pipe: Connection) -> tuple[Callable[..., Any], Any] | None:
    """The worker's side of `hand_out`. Gives nothing if the work cannot be loaded or the parent has gone."""
    with suppress(EOFError, ConnectionError):
        pipe.send("")
        work = pipe.recv_bytes()
        try:
            function, shared = pickle.loads(work)
        except Exception as error:
            pipe.send(str(error) or repr(error))
        else:
            pipe.send("")
            return function, shared
    return None


def _hear(worker: BaseProcess, pipe: Connection) -> str:
    """Gives the worker's next report, which is empty if all is well."""
    # On Windows, the pipe of a worker that dies this early never closes.
    if pipe in wait([pipe, worker.sentinel]):
        with suppress(EOFError, ConnectionError):
            return str(pipe.recv())
    worker.join()
    if worker.exitcode == _UNGUARDED:
        raise SetupError(
            "a script that uses several jobs needs a main guard, since each job starts by running the script again. "
            'Put its work under `if __name__ == "__main__":`.'
        )
    raise SetupError(f"a job ended as it started, with exit status {worker.exitcode}. Try one job.")
