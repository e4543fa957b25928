"""Runs the tester's job on either back end. A game that native code hands over is played again in Python."""

import time
from collections.abc import Callable, Sequence

from ...backends.wasm import Machine
from ...game.rules import Rules
from ...runtime.bulk.testing.trial import Recorder
from ...runtime.bulk.testing.trials import Trials, seed_of
from ...runtime.errors import Breach, RuleError
from ...runtime.model import State
from .case import Case, start_of
from .faults import Fault, of_breach, of_error
from .plans import GameSetup
from .trails import Follower, case_of, decisions_in

_WORTH_CROSSING = 8
"""If native code plays fewer games than this before it hands over, Python keeps the job for longer."""


class Runner(Recorder):
    """Plays batches of games with one setup, and keeps the shortest game that shows each fault.

    It raises `RulebookError` if the components cannot be laid out.
    """

    def __init__(self, rules: Rules, setup: GameSetup, machine: Machine | None) -> None:
        self.rules, self.setup, self.machine = rules, setup, machine
        self.start: State = start_of(rules, setup)
        self.follower = Follower(rules, setup)
        self.found: dict[Fault, Case] = {}
        self.seed = 0
        """The seed of the latest batch."""

    def play(
        self, make: Callable[[State], Trials], is_enough: Callable[[], bool] = bool, deadline: float | None = None
    ) -> Trials:
        """Runs the job that `make` gives for the first state, and gives it back.

        `is_enough` is asked after each game that Python plays, which includes every game with a fault. `deadline` is
        a value of `time.time()`.
        """
        job, machine, stretch = make(self.start), self.machine, 1
        self.seed = job.seed
        while not job.is_done:
            if machine is not None:
                before, job.recorder = job.totals.games, Recorder()
                job.forget_trial()
                if machine.run(job):
                    break
                if job.is_adding:
                    job, machine = make(self.start), None
                job.forget_trial()
                stretch = 1 if job.totals.games - before >= _WORTH_CROSSING else 2 * stretch
            job.recorder = self
            for _ in range(stretch):
                before = job.totals.games
                while job.step() and job.totals.games == before:
                    pass
                if job.is_done or is_enough() or is_past(deadline):
                    return job
        return job

    def note(self, problems: Sequence[Breach | RuleError], number: int, trail: list[int]) -> None:
        for problem in problems:
            self.keep(of_breach(problem) if isinstance(problem, Breach) else of_error(problem), number, trail)

    def keep(self, fault: Fault, number: int, trail: list[int]) -> None:
        """Keeps a game of the latest batch, unless a shorter one shows the same fault."""
        if fault not in self.found or decisions_in(trail) < self.found[fault].decisions:
            self.found.pop(fault, None)  # an equal fault may have another message
            self.found[fault] = case_of(self.setup, seed_of(self.seed, number), trail)


def is_past(deadline: float | None) -> bool:
    return deadline is not None and time.time() >= deadline
