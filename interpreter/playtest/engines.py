"""Chooses the back end that plays in bulk. Both give the same results, so the choice may depend on the clock."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from typing import Literal, get_args
from weakref import WeakKeyDictionary

from ..backends.wasm import Machine, Unavailable
from ..game.engine import Engine
from ..game.errors import SetupError
from ..runtime.bulk.job import Job
from ..runtime.model import State, Value

EngineName = Literal["auto", "python", "native"]
EngineUsed = Literal["python", "native"]

CACHED = 0.1
"""Native code that can be had in this many seconds is used at once."""
TRIAL = 0.1
"""Python's pace is trusted once it has played for this share of the time that compiling would take."""

while_compiling = ContextVar[Callable[[], AbstractContextManager[None]]]("while_compiling", default=nullcontext)
"""It is entered while native code is fetched, so that a front end can explain a long wait."""
on_restart = ContextVar[Callable[[], None]]("on_restart", default=lambda: None)
"""It is called when native code gives up a whole run and Python begins it again, so that a front end can say so."""

_seconds_in_python: WeakKeyDictionary[Engine, float] = WeakKeyDictionary()
"""How long each rulebook has been played in bulk in Python, so that many short runs add up to a reason to compile."""


class EngineChoice:
    """The back end for one run. It can be sent to a worker, which then calls `machine`.

    Under `auto` a run starts in Python, and calls `reconsider` before its first game and after each batch.
    """

    def __init__(self, name: EngineName, job: type[Job], obstacle: str = "") -> None:
        """`obstacle` is the reason that this run can only be played in Python, if there is one."""
        if name not in get_args(EngineName):
            raise SetupError(f"the engine is auto, python or native, so it cannot be {name!r}")
        if obstacle and name == "native":
            raise _refusal(obstacle)
        self.name: EngineName = "python" if obstacle else name
        self.job = job
        self.native = name == "native"
        self._spent = 0.0

    def reconsider(self, engines: Sequence[Engine], spent: float, left: float) -> bool:
        """Turns to native code if that would save time, and says whether it just did.

        The run has played these rulebooks for `spent` seconds, and expects to need `left` more in Python. Before the
        first game, `left` is the least that it could need.
        """
        if self.native or self.name == "python":
            return False
        distinct = set(engines)
        for engine in distinct:
            _seconds_in_python[engine] = _seconds_in_python.get(engine, 0.0) + spent - self._spent
        self._spent = spent
        earlier = min(_seconds_in_python[engine] for engine in distinct) - spent
        cost = sum(engine.seconds_to_compile(self.job) for engine in distinct)
        trusted = not spent or spent >= TRIAL * cost
        self.native = left > 0 and (cost <= CACHED or (trusted and earlier + left > cost))
        return self.native

    def machine(
        self,
        engine: Engine,
        job: type[Job] | None = None,
        *,
        profiled: bool = False,
        expression: Callable[[State], Value] | None = None,
    ) -> Machine | None:
        """The native code to play with, or `None` to play in Python. The first call may compile it.

        `job` is for a run that has another class of job beside its own.
        """
        if not self.native:
            return None
        try:
            with while_compiling.get()():
                return engine.machine(job or self.job, profiled=profiled, expression=expression)
        except Unavailable as reason:
            if self.name == "native":
                raise _refusal(str(reason)) from None
            self.name, self.native = "python", False
            return None


def _refusal(reason: str) -> SetupError:
    return SetupError(f"the native engine cannot play this: {reason.rstrip('.')}. Use the engine auto or python.")
