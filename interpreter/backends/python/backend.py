"""Compiles each function when it is first called, so a large rulebook starts quickly."""

import ast
from collections.abc import Callable
from functools import partial
from typing import cast

from ....grammar.tree_cache import collector_paused
from ...ir import low, passes
from ...runtime.model import Frame, Live, Segment, Value
from ...runtime.recursion import deep_recursion
from ..pause_points import PausePoint, pause_points
from .emitter import Emitter
from .namespace import Namespace

Code = Callable[..., Value]

_MOST_IN_ADVANCE = 5_000


class PythonBackend:
    def __init__(self) -> None:
        self._names = Namespace(self._declare, self._declare_table)
        self._compiled: dict[low.Function, Code] = {}
        self._segments: dict[object, low.Function] = {}
        self._roles: dict[low.Function, str] = {}
        self.pause_points: dict[object, PausePoint] = {}
        """By the code of each continuation."""
        self._waiting: list[Callable[[], Code]] = []
        self._waiting_for_people: list[Callable[[], Code]] = []

    def install(self, holder: object, attribute: str, function: low.Function, *, for_people: bool = False) -> None:
        self._roles[function] = attribute
        self._lazily(function, partial(setattr, holder, attribute), for_people)

    def compile(self, function: low.Function) -> Code:
        with deep_recursion(), collector_paused():
            if function not in self._compiled:
                definitions = passes.finish(function)
                module = ast.Module([Emitter(self._names).function(each) for each in definitions], [])
                exec(compile(module, "<rules>", "exec"), self._names.globals)
                points = pause_points(definitions, self._roles.get(function, ""))
                for definition in definitions:
                    code = cast(Code, self._names.globals[self._names.of_function(definition.function)])
                    self._compiled[definition.function], self._segments[code] = code, definition.function
                    if definition.function in points:
                        self.pause_points[code] = points[definition.function]
            return self._compiled[function]

    def compile_all(self, *, for_bots: bool = False) -> None:
        """Compiles now what would be compiled on first use: all of it, or what games between bots may run.

        For bots that only saves time later, so a vast rulebook is left alone.
        """
        if for_bots and len(self._waiting) > _MOST_IN_ADVANCE:
            return
        while waiting := self._waiting or (None if for_bots else self._waiting_for_people):
            waiting.pop()()

    def kept_by(self, frame: Frame) -> dict[low.Variable, Value | Frame | Live]:
        """The variables that a continuation in generated code holds."""
        if not isinstance(frame, Segment):
            return {}
        return dict(zip(self._segments[frame.code].kept, frame.locals, strict=True))

    def _declare(self, function: low.Function, name: str) -> None:
        self._lazily(function, partial(self._names.globals.__setitem__, name))

    def _declare_table(self, table: low.FunctionTable, name: str) -> None:
        codes: dict[int, Code] = {}
        self._names.globals[name] = codes
        for number, function in table.functions.items():
            self._lazily(function, partial(codes.__setitem__, number))

    def _lazily(self, function: low.Function, put: Callable[[Code], None], for_people: bool = False) -> None:
        """Puts a stub in place, which puts the real function there when it is first called."""

        def real() -> Code:
            put(code := self._compiled.get(function) or self.compile(function))
            return code

        (self._waiting_for_people if for_people else self._waiting).append(real)
        put(lambda *arguments: real()(*arguments))
