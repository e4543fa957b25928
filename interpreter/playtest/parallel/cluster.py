"""Runs tasks on a Dask cluster that is already running. If a worker is lost, Dask runs its tasks again."""

import pickle
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from functools import partial
from operator import call
from typing import Any, Generic, TypeVar
from uuid import uuid4

from ...game.errors import SetupError
from ..extras import require
from .pickling import pack

Task = TypeVar("Task")
Result = TypeVar("Result")

TIMEOUT = 10
"""Seconds to wait for the scheduler, or for it to have a worker."""

_loaded = threading.local()
"""The unpickled work. `Rules` caches as it plays and is not thread-safe, so each of a worker's threads has its own."""


class DaskWorkers(Generic[Task, Result]):
    def __init__(self, client: Any, address: str, packed: bytes) -> None:
        """`client` is a `distributed.Client`, which is only partly annotated."""
        self._client, self._address = client, address
        # The function and its shared data are the results of tasks and are not scattered, so that Dask can make them
        # again if their worker is lost. They travel as bytes, so that the scheduler does not need Rulebones installed.
        run = client.submit(pickle.loads, pickle.dumps(_run), pure=False)
        work = client.submit(bytes, packed, pure=False)
        self._submit = partial(client.submit, call, run, uuid4().hex, work, pure=False)

    def count(self) -> int:
        try:
            if not (threads := sum(self._client.nthreads().values())):
                self._client.wait_for_workers(1, timeout=TIMEOUT)
        except TimeoutError:
            raise SetupError(f"the cluster at {self._address} has no workers") from None
        except (OSError, AttributeError, CancelledError):  # a client that has lost its scheduler holds `None` for it
            raise SetupError(f"the scheduler at {self._address} has gone") from None
        return int(threads) or 1

    def submit(self, task: Task) -> Callable[[], Result]:
        return partial(self._result, self._submit(pickle.dumps(task)))

    def _result(self, future: Future[Result]) -> Result:
        address = self._address
        while True:
            try:
                return future.result(timeout=TIMEOUT)
            except TimeoutError:
                self.count()  # raises if the scheduler or all the workers have gone
            except ImportError as error:
                message = f"a worker at {address} lacks what the work needs: {error}. Install it there."
                raise SetupError(message) from None
            except (CancelledError, require("distributed", "cluster").KilledWorker) as error:
                raise SetupError(f"the cluster at {address} gave up on the work: {error}") from None


@contextmanager
def dask_workers(work: Callable[[Task], Result], address: str) -> Iterator[DaskWorkers[Task, Result]]:
    distributed, packed = require("distributed", "cluster"), pack(work)
    if not address.strip():  # given nothing, Dask would start a cluster of its own
        raise SetupError("a cluster is given by its scheduler's address, such as tcp://127.0.0.1:8786")
    try:
        client = distributed.Client(address, timeout=TIMEOUT, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise SetupError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        yield DaskWorkers(client, address, packed)


def _run(run_id: str, packed: bytes, task: bytes) -> object:
    if getattr(_loaded, "run_id", None) != run_id:
        _loaded.work, _loaded.run_id = pickle.loads(packed), run_id
    return _loaded.work(pickle.loads(task))
