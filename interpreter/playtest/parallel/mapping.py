"""A lazy, ordered, parallel `map`.

Only a few tasks for each worker are submitted ahead of the results that have been read. So memory stays bounded, the
tasks may be endless, and later tasks may be sized by earlier results.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from itertools import islice
from typing import Protocol, TypeVar

from ...game.errors import SetupError

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")
Task_contra = TypeVar("Task_contra", contravariant=True)
Result_co = TypeVar("Result_co", covariant=True)

MOST_JOBS = 256
AHEAD = 4
"""How many tasks for each worker may be submitted before the earliest one's result is read."""


class Workers(Protocol[Task_contra, Result_co]):
    def count(self) -> int:
        """How many tasks can run at once."""

    def submit(self, task: Task_contra) -> Callable[[], Result_co]:
        """Gives a function that waits for the task's result."""


def parallel_map(
    function: Callable[[Shared, Task], Result],
    shared: Shared,
    tasks: Iterable[Task],
    *,
    jobs: int = 1,
    cluster: str | None = None,
) -> Generator[Result, None, None]:
    """Yields `function(shared, task)` for each task, in order. `shared` is sent to each worker only once.

    A task's exception is raised where its result would have been yielded. Workers stop when the generator is closed
    (use `contextlib.closing`), and Ctrl-C reaches only the caller.
    """
    work = partial(function, shared)
    starting = _starting(work, jobs, cluster)
    return (work(task) for task in tasks) if starting is None else _in_order(starting, tasks)


@contextmanager
def kept_workers(
    work: Callable[[Task], Result], jobs: int, cluster: str | None
) -> Iterator[Callable[[Iterable[Task]], Iterator[Result]]]:
    """Yields a map like `parallel_map` that can be called many times, without starting the workers again."""
    with _starting(work, jobs, cluster) or nullcontext() as workers:
        yield lambda tasks: map(work, tasks) if workers is None else _in_order(nullcontext(workers), tasks)


def _starting(
    work: Callable[[Task], Result], jobs: int, cluster: str | None
) -> AbstractContextManager[Workers[Task, Result]] | None:
    """What starts the workers, or `None` if the work is to be done in this process."""
    check_workers(jobs, cluster)
    # Both kinds of workers are imported only when used, since their libraries are slow to import.
    if cluster is not None:
        from .cluster import dask_workers

        return dask_workers(work, cluster)
    if jobs > 1:
        from .processes import local_workers

        return local_workers(work, jobs)
    return None


def check_workers(jobs: int, cluster: str | None) -> None:
    if type(jobs) is not int or not 1 <= jobs <= MOST_JOBS:
        raise SetupError(f"the number of jobs goes from 1 to {MOST_JOBS}, so it cannot be {jobs!r}")
    if jobs > 1 and cluster is not None:
        raise SetupError("give a number of jobs or a cluster, not both: a cluster uses all its workers")


def _in_order(
    starting: AbstractContextManager[Workers[Task, Result]], tasks: Iterable[Task]
) -> Generator[Result, None, None]:
    with starting as workers:
        coming, submitted = iter(tasks), deque[Callable[[], Result]]()
        while True:
            submitted += map(workers.submit, islice(coming, max(0, AHEAD * workers.count() - len(submitted))))
            if not submitted:
                return
            yield submitted.popleft()()
