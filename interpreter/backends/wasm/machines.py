"""A rulebook's native code for each class of job. The compiler and wasmtime are imported only once they are needed."""

from collections.abc import Callable, Mapping
from functools import cache, cached_property
from hashlib import sha256
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import NamedTuple

from ....grammar import cache as disk
from ... import ir
from ...ir.lowering.layout import Layout
from ...ir.order import Demands
from ...runtime.bulk.job import Job
from ...runtime.model import State, Value
from ..pause_points import PausePoint
from .machine import Machine, Request, Unavailable, limits_now

_SECONDS_TO_LOAD = 0.1
_SECONDS_FOR_THE_RUNTIME = 0.8
_SECONDS_A_CHARACTER = 1.5e-6
"""Of the syntax tree as `repr` writes it."""
_MOST_KEPT = 8


class Entered(NamedTuple):
    """An expression that a user entered, which a job holds as the Python back end's code."""

    text: str
    node: ir.Expression
    code: Callable[[State], Value]


class _Wanted(NamedTuple):
    job: type[Job]
    profiled: bool
    entered: Entered | None


class Machines:
    """`layout` and `pause_points` are the Python back end's. `describe` gives a text that settles the program."""

    def __init__(
        self,
        program: ir.Program,
        demands: Demands | None,
        layout: Layout,
        pause_points: Mapping[object, PausePoint],
        describe: Callable[[], str],
    ) -> None:
        self._program, self._demands, self._layout = program, demands, layout
        self._pause_points, self._describe = pause_points, describe
        self._ready: dict[_Wanted, Machine] = {}

    def get(self, job: type[Job], profiled: bool, entered: Entered | None) -> Machine:
        """Compiles it, or reads it from the cache. It may raise `Unavailable`."""
        wanted = _Wanted(job, profiled, entered)
        if wanted not in self._ready:
            try:
                from .compiling import new_machine
            except (ImportError, OSError, RuntimeError) as error:  # the last two say that it has no build for here
                raise Unavailable(f"wasmtime cannot be loaded ({error})") from None
            if len(self._ready) == _MOST_KEPT:
                del self._ready[next(iter(self._ready))]
            node, code = (entered.node, entered.code) if entered else (None, None)
            request = Request(self._program, self._demands, job, profiled, node, self._key(wanted))
            self._ready[wanted] = new_machine(request, self._layout, self._pause_points, code)
        return self._ready[wanted]

    def seconds_to_get(self, job: type[Job]) -> float:
        """A rough estimate."""
        wanted = _Wanted(job, False, None)
        if wanted in self._ready:
            return 0.0
        if disk.holds(self._key(wanted)):
            return _SECONDS_TO_LOAD
        return _SECONDS_FOR_THE_RUNTIME * job.CODE_SIZE + _SECONDS_A_CHARACTER * self._summary[1]

    @cached_property
    def _summary(self) -> tuple[str, int]:
        """The description's digest and its length."""
        description = self._describe()
        return disk.key(description), len(description)

    def _key(self, wanted: _Wanted) -> str:
        text = wanted.entered.text if wanted.entered else ""
        request = repr((wanted.job.__qualname__, wanted.profiled, text, limits_now()))
        return disk.key(_code_digest(), request, self._summary[0])


@cache
def _code_digest() -> str:
    try:
        digest = sha256(version("wasmtime").encode())
    except PackageNotFoundError:
        return ""
    for path in sorted(Path(__file__).parents[2].rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()
