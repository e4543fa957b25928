"""Has Hypothesis draw plans, play each, and shrink the first one that fails."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from platformdirs import user_cache_path

from .plans import MOST_VALUES, Plan, PlanSpace, drawing_picker

MOST_PLANS = 9
"""After its tenth example, Hypothesis mostly repeats an earlier one with one pick changed. So a search is made of many
short runs, which also lets workers share it."""


class Enough(BaseException):
    """Ends a run. Hypothesis would take an `Exception` for a failure, and shrink it."""


class _Failed(Exception):
    """The plan's games show a fault."""


def explore(
    space: PlanSpace,
    seed: int,
    plans: int,
    styles: int,
    strategic: bool,
    fails: Callable[[Plan], bool],
    still_fails: Callable[[Plan], bool] = bool,
) -> None:
    """Calls `fails` with up to this many plans, each with this many styles. Either callback may raise `Enough`.

    Once a plan fails, `still_fails` is called with simpler ones. The last for which it is true is the simplest.
    """
    import hypothesis  # it is slow to import
    from hypothesis import strategies as st

    verdicts: dict[str, bool] = {}
    is_first, depth = True, _RecursionLimit()

    @st.composite
    def any_plan(draw: st.DrawFn) -> Plan:
        # Hypothesis makes an example new by changing its first pick. Without this one, that would skew the players.
        draw(st.integers(0, MOST_VALUES - 1))
        return space.plan(drawing_picker(draw), styles, strategic)

    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=plans + 1,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(any_plan())
    def no_game_shows_a_fault(plan: Plan) -> None:
        nonlocal is_first
        if is_first:  # every run starts with the simplest plan, which the search has already played
            is_first = False
            return
        key = repr(plan)
        try:
            with depth.for_playing():
                if not verdicts:
                    if fails(plan):
                        verdicts[key] = True
                elif key not in verdicts:
                    verdicts[key] = still_fails(plan)
        except Exception as error:
            raise Enough from error
        if verdicts.get(key):
            raise _Failed

    try:
        with _home.away_from_the_working_folder(), suppress(_Failed):
            no_game_shows_a_fault()
    except Enough as enough:
        if enough.__cause__ is not None:
            raise enough.__cause__ from None
    finally:
        depth.restore()


class _RecursionLimit:
    """Hypothesis sets a limit of its own and warns if it changes, while a rulebook raises the limit as it needs."""

    def __init__(self) -> None:
        self._needed = sys.getrecursionlimit()

    def restore(self) -> None:
        sys.setrecursionlimit(max(self._needed, sys.getrecursionlimit()))

    @contextmanager
    def for_playing(self) -> Iterator[None]:
        theirs = sys.getrecursionlimit()
        self.restore()
        try:
            yield
        finally:
            if sys.getrecursionlimit() != theirs:
                self._needed = max(self._needed, sys.getrecursionlimit())
                sys.setrecursionlimit(theirs)


class _Home:
    """Hypothesis' home folder belongs to the whole process, and a Dask worker searches in several threads."""

    def __init__(self) -> None:
        self._lock, self._users, self._before = threading.Lock(), 0, None

    @contextmanager
    def away_from_the_working_folder(self) -> Iterator[None]:
        """Stops Hypothesis from writing a `.hypothesis` folder into the user's project."""
        from hypothesis import configuration

        with self._lock:
            if not self._users:
                self._before = vars(configuration).get("__hypothesis_home_directory")
                configuration.set_hypothesis_home_dir(user_cache_path("rulebones-hypothesis"))
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    configuration.set_hypothesis_home_dir(self._before)


_home = _Home()
