"""The unit of work that either back end can run."""

from collections.abc import Mapping
from typing import ClassVar

from attrs import define

from ..model import State


@define(eq=False)
class Job:
    """A batch of work, such as some games, done one small step at a time.

    In Python it is run by `while job.step(): pass`. The native back end copies the job into its own memory, runs the
    same loop there, and copies the `RESULTS` back. It frees memory only between steps, so a step should make at most
    one decision.
    """

    RESULTS: ClassVar[tuple[str, ...]] = ()
    """The attributes to copy back. The native back end may hand the job over in the middle of any step, so they must
    make sense at every moment. They hold plain data, the rules' own records and the things of `start`."""

    FIXED: ClassVar[Mapping[str, object]] = {"script": None, "ledger": None}
    """Attributes of `State` that keep one value throughout. Native code for their other values is left out."""

    CODE_SIZE: ClassVar[int] = 1
    """Roughly how much of the runtime it reaches, as a multiple of what plain play does. It is for estimating the time
    to compile."""

    start: State
    """What the games are cloned from. It never changes, so the native back end copies it once for many jobs."""

    def step(self) -> bool:
        """Does the next piece of work, and says whether there is more."""
        raise NotImplementedError

    def recover(self) -> bool:
        """Native code cannot catch a rule error, so it abandons the step and calls this.

        If `step` would have caught the error, this does what its handler does and gives `True`, and the next step
        follows. Otherwise the job is handed over.
        """
        return False
