"""Runs a job that goes through positions, on either back end, within a cap on memory."""

import mmap
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Literal, TypeVar

from ...backends.wasm import Machine
from ...game.errors import SetupError
from ...game.rules import Rules
from ...runtime.bulk.solving.frontier import Frontier
from ...runtime.bulk.solving.jobs import Exploring
from ...runtime.bulk.solving.keys import KeyWriter
from ...runtime.bulk.solving.luck import EveryOutcome
from ...runtime.bulk.solving.records import POSITIONS, STOPS, USED, VALUED
from ...runtime.bulk.solving.sight import Sight
from ...runtime.bulk.solving.stepping import BREACH, FULL, INTERRUPTED, TOO_MUCH_CHANCE, TOO_MUCH_WORK, Stepper
from ...runtime.bulk.solving.table import MOST_WORDS, Table
from ...runtime.bulk.store import Store, load, save
from ...runtime.errors import RuleError
from ...runtime.model import Possible, State, Watcher
from ...runtime.recursion import allow_depth
from ..engines import EngineChoice, EngineName, EngineUsed, on_restart
from .makeup import makeup_of
from .retracing import Stumble, last_stumble

MEGABYTES = 1_000
"""The usual cap."""
MOST_MEGABYTES = 32_000

Progress = Callable[[int, int, float], None]
"""A callback that takes the positions found, how many of them have a value, and the share of the cap that is used."""

Limit = Literal["memory", "work", "chance", "interrupted"]
LIMITS: dict[int, Limit] = {
    FULL: "memory",
    TOO_MUCH_WORK: "work",
    TOO_MUCH_CHANCE: "chance",
    INTERRUPTED: "interrupted",
}
"""The word that reports have for each reason to stop that is no fault of the rules."""

Explorer = TypeVar("Explorer", bound=Exploring)

_WORDS_A_MEGABYTE = 1_000_000 // 8
_MOST_FOR_STATES = 16 * _WORDS_A_MEGABYTE
_WORK_FOR_A_WORD = 6
"""The cap on memory caps the work too. The usual one allows about a minute of native code."""
_SECONDS_BETWEEN_LOOKS = 0.05
_DEEPEST_FRAMES = 1_000
"""A key's frames are written by recursion, and nest as deeply as events do."""

assert MOST_MEGABYTES * _WORDS_A_MEGABYTE < MOST_WORDS


class Runner:
    """Runs the jobs of one command. They share an engine, a clock and a count of Ctrl-Cs."""

    def __init__(
        self, rules: Rules, job: type[Exploring], engine: EngineName, megabytes: int, progress: Progress
    ) -> None:
        if type(megabytes) is not int or not 1 <= megabytes <= MOST_MEGABYTES:
            raise SetupError(f"the cap on memory goes from 1 to {MOST_MEGABYTES:,} MB, so it cannot be {megabytes!r}")
        self.rules, self.megabytes, self.progress = rules, megabytes, progress
        self.seconds, self.stops = 0.0, 0
        self.engine: EngineUsed = "python"
        self._choice = EngineChoice(engine, job)

    def stepper(
        self, start: State, fields: int, watcher: Watcher | None, checking: bool, sought: list[Possible]
    ) -> Stepper:
        words = self.megabytes * _WORDS_A_MEGABYTE
        store = Store(words)
        keys = KeyWriter(Table(store, words), makeup_of(self.rules, start))
        oracle = EveryOutcome(watcher if isinstance(watcher, Sight) else None)
        return Stepper(start, store, keys, fields, oracle, watcher, checking, sought, _WORK_FOR_A_WORD * words)

    def frontier(self, stepper: Stepper) -> Frontier:
        return Frontier(stepper, min(_MOST_FOR_STATES, stepper.store.size // 32))

    def run(self, make: Callable[[], Explorer]) -> tuple[Explorer, Stumble | None]:
        """Runs a job from `make`, and gives it with the step at which the rules went wrong, if they did.

        A job cannot move from one back end to the other, so it is begun again if the engine changes.
        """
        allow_depth(_DEEPEST_FRAMES)
        self._choice.reconsider([self.rules.engine], self.seconds, _SECONDS_BETWEEN_LOOKS)
        if not self._choice.native and (done := self._in_python(make(), may_change=True)):
            return done
        machine = self._choice.machine(self.rules.engine)
        if machine:
            if done := self._natively(machine, make()):
                return done
            on_restart.get()()
        done = self._in_python(make(), may_change=False)
        assert done is not None
        return done

    def _natively(self, machine: Machine, job: Explorer) -> tuple[Explorer, Stumble | None] | None:
        """Gives `None` if the job was handed over for anything but a fault in the rules."""
        began, self.engine = time.perf_counter(), "native"
        with self._counting_ctrl_c():
            finished = machine.run(job, lambda: self._look(job.store))
        self.seconds += time.perf_counter() - began
        stumble = None if finished or job.store.words is None else last_stumble(job)
        return (job, stumble) if finished or stumble else None

    def _in_python(self, job: Explorer, may_change: bool) -> tuple[Explorer, Stumble | None] | None:
        """Gives `None` if it is better to begin again natively."""
        try:
            job.store.words = memoryview(mmap.mmap(-1, 8 * job.store.size)).cast("q")
        except (OSError, OverflowError):
            raise SetupError(
                f"this machine cannot spare {self.megabytes:,} MB, so give a lower cap on memory"
            ) from None
        self.engine, last, is_faulty = "python", time.perf_counter(), True
        with self._counting_ctrl_c(), suppress(RuleError):
            while job.step():
                if (now := time.perf_counter()) > last + _SECONDS_BETWEEN_LOOKS:
                    self.seconds, last = self.seconds + now - last, now
                    self._look(job.store)
                    left = self.seconds  # nobody knows, so it is taken to be as much again
                    if may_change and not self.stops and self._choice.reconsider([self.rules.engine], left, left):
                        return None
            is_faulty = job.findings.stop == BREACH
        self.seconds += time.perf_counter() - last
        stumble = last_stumble(job) if is_faulty else None
        if is_faulty and stumble is None:  # only the limit on time can fail to strike twice
            raise SetupError("a step of these rules came near the limit on time between two decisions, and passed it")
        return job, stumble

    def _look(self, store: Store) -> None:
        try:
            self.progress(load(store, POSITIONS), load(store, VALUED), load(store, USED) / store.size)
        except KeyboardInterrupt:
            self.stops += 1
        save(store, STOPS, self.stops)

    @contextmanager
    def _counting_ctrl_c(self) -> Iterator[None]:
        """The job is told of each Ctrl-C, so that it can stop with its store in order. A third stops it outright."""
        if threading.current_thread() is not threading.main_thread() or not callable(signal.getsignal(signal.SIGINT)):
            yield
            return

        def count(*_: object) -> None:
            self.stops += 1
            if self.stops > 2:
                raise KeyboardInterrupt

        before = signal.signal(signal.SIGINT, count)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, before)
