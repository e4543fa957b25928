"""Runs jobs in a compiled module."""

from collections import Counter

from ....grammar.source import Span
from ...runtime.bulk.job import Job


class Unavailable(Exception):
    """Native code cannot be had, for the reason given."""


class Machine:
    """One rulebook's native code for one class of job."""

    samples: Counter[Span]
    """If it was compiled for profiling, how often each part of the rulebook was found running."""

    def run(self, job: Job) -> bool:
        """Runs a job and copies its `RESULTS` back. Says whether it finished, and was not handed over."""
        raise NotImplementedError
