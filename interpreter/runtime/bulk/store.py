"""Flat memory for a job that keeps millions of numbers, which no collector should have to go through."""

from attrs import define

from ..subset import python_only
from .job import Job


@define(eq=False)
class Store:
    """A row of `size` numbers, all 0 at first. The back end supplies it, and Python may use it while the job runs."""

    size: int
    words: "memoryview | None" = None
    owner: object = None
    """Whatever keeps that memory alive."""


@python_only
def load(store: Store, at: int) -> int:
    return store.words[at]  # type: ignore[index]


@python_only
def save(store: Store, at: int, number: int) -> None:
    store.words[at] = number  # type: ignore[index]


@define(eq=False)
class StoringJob(Job):
    """A job with a store. It is run once, and cannot go on in Python if it is handed over."""

    store: Store
