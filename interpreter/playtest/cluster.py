"""The ordered map on a Dask cluster that is already running. Dask does again what a lost worker had in hand."""

import pickle
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import CancelledError
from functools import partial
from itertools import islice
from operator import call
from typing import Any
from uuid import uuid4

from ..game.errors import SetupError
from .extras import require
from .parallel import AHEAD, Result

PATIENCE = 10
"""Seconds to wait for the scheduler, or for it to have a worker."""

_loaded = threading.local()
"""Rules keep their place in a replay and lower code on first use, so each of a worker's threads has its own."""


def on_cluster(
    function: Callable[..., Result], shared: Any, tasks: Iterable[Any], address: str
) -> Generator[Result, None, None]:
    distributed = require("distributed", "cluster")
    packed = require("cloudpickle", "cluster").dumps((function, shared))
    with _connect(distributed, address) as client:
        # Made by tasks and not scattered, so that they can be made again if the worker that holds them is lost. All
        # that is ours travels as bytes, so the scheduler needs nothing but Dask.
        work = client.submit(pickle.loads, pickle.dumps(_work), pure=False)
        submit = partial(client.submit, call, work, uuid4().hex, client.submit(bytes, packed, pure=False), pure=False)
        coming, pending = iter(tasks), deque[Any]()
        while True:
            room = max(0, AHEAD * _threads(client, address) - len(pending))
            pending += [submit(pickle.dumps(task)) for task in islice(coming, room)]
            if not pending:
                return
            yield _result(distributed, client, pending.popleft(), address)


def _connect(distributed: Any, address: str) -> Any:
    if not address.strip():  # given nothing, Dask would start a cluster of its own
        raise SetupError("a cluster is given by its scheduler's address, such as tcp://127.0.0.1:8786")
    try:
        return distributed.Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise SetupError(f"cannot reach a Dask scheduler at {address}: {error}") from None


def _threads(client: Any, address: str) -> int:
    try:
        if not (threads := sum(client.nthreads().values())):
            client.wait_for_workers(1, timeout=PATIENCE)
    except TimeoutError:
        raise SetupError(f"the cluster at {address} has no workers") from None
    except (OSError, AttributeError, CancelledError):  # a client that has lost its scheduler holds `None` for it
        raise SetupError(f"the scheduler at {address} has gone") from None
    return int(threads) or 1


def _result(distributed: Any, client: Any, future: Any, address: str) -> Any:
    while True:
        try:
            return future.result(timeout=PATIENCE)
        except TimeoutError:
            _threads(client, address)
        except ImportError as error:
            raise SetupError(f"a worker at {address} lacks what the work needs: {error}. Install it there.") from None
        except (CancelledError, distributed.KilledWorker) as error:
            raise SetupError(f"the cluster at {address} gave up on the work: {error}") from None


def _work(label: str, packed: bytes, task: bytes) -> Any:
    if getattr(_loaded, "label", None) != label:
        _loaded.work, _loaded.label = pickle.loads(packed), label
    function, shared = _loaded.work
    return function(shared, pickle.loads(task))
