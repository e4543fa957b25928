"""The globals that one rulebook's emitted functions share."""

from collections.abc import Callable

from ....grammar.source import NOWHERE, Span
from ...ir import low
from .emitter import Position


class Namespace:
    """Gives a name to each constant, function and table, and a line number to each span."""

    def __init__(
        self, on_function: Callable[[low.Function, str], None], on_table: Callable[[low.FunctionTable, str], None]
    ) -> None:
        self.sites: list[Span] = [NOWHERE]
        self.globals: dict[str, object] = {"SITES": self.sites}
        self.constants: dict[str, low.Constant] = {}
        self.runtime: dict[Callable[..., object], str] = {}
        self._on_function, self._on_table = on_function, on_table
        self._positions: dict[int, Position] = {id(NOWHERE): {"lineno": 0, "col_offset": 0}}
        self._names: dict[int, str] = {}
        self._named: list[object] = []
        """Keeps each named object alive, so that no other can take its id."""

    def position(self, span: Span) -> Position:
        position = self._positions.get(id(span))
        if position is None:
            position = self._positions[id(span)] = {"lineno": len(self.sites), "col_offset": 0}
            self.sites.append(span)
        return position

    def of_constant(self, constant: low.Constant) -> str:
        if id(constant.value) not in self._names:
            name = self._new_name(constant.value, "constant")
            self.globals[name], self.constants[name] = constant.value, constant
        return self._names[id(constant.value)]

    def of_runtime(self, function: Callable[..., object]) -> str:
        if function not in self.runtime:
            name = self.runtime[function] = f"{function.__name__}_{len(self.runtime)}"
            self.globals[name] = function
        return self.runtime[function]

    def of_function(self, function: low.Function) -> str:
        if id(function) not in self._names:
            self._on_function(function, self._new_name(function, "function"))
        return self._names[id(function)]

    def of_table(self, table: low.FunctionTable) -> str:
        if id(table) not in self._names:
            self._on_table(table, self._new_name(table, "table"))
        return self._names[id(table)]

    def _new_name(self, value: object, prefix: str) -> str:
        name = self._names[id(value)] = f"{prefix}{len(self._named)}"
        self._named.append(value)
        return name
