"""What the rest of Rulebones knows of native code. It is apart from the compiler, which is slow to import."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from ....grammar.source import Span
from ... import ir
from ...ir.order import Demands
from ...runtime import limits
from ...runtime.bulk.job import Job


class Unavailable(Exception):
    """Native code cannot be had, for the reason given."""


def limits_now() -> tuple[object, ...]:
    """They are constants in native code, and a program may have changed them."""
    return tuple([value for name, value in vars(limits).items() if name.isupper()])


class Request(NamedTuple):
    """Which module is wanted."""

    program: ir.Program
    demands: Demands | None
    job: type[Job]
    profiled: bool
    expression: ir.Expression | None
    key: str
    """Its name in the cache."""


class Machine(ABC):
    """One rulebook's native code for one class of job."""

    samples: Counter[Span]
    """If it was compiled for profiling, how often each part of the rulebook was found running."""

    @abstractmethod
    def run(self, job: Job, meanwhile: Callable[[], None] | None = None) -> bool:
        """Runs a job and copies its `RESULTS` back. Says whether it finished, and was not handed over.

        `meanwhile` is called many times a second while the job runs.
        """
