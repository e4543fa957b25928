"""Writes one Python function: which locals it has, and which line of the rulebook it is at."""

import ast
from collections.abc import Callable, Hashable, Sequence
from copy import copy
from typing import Any

from ...grammar import nodes
from ..checker.definitions import BuiltIn, Parameter
from ..checker.demands import Need
from ..checker.types import Type
from . import templates
from .linker import Build, Linker

THEN, ME, SELF = "then", "me", "this"
"""The locals for the frame to go on with, the routine's `Live`, and the thing that it belongs to."""

Lines = list[ast.stmt]


class Writer:
    def __init__(
        self, linker: Linker, node: nodes.Node, *, segmented: bool = False, decides: Need | None = None
    ) -> None:
        self.linker = linker
        self.layout = linker.layout
        self.program = linker.program
        self.line = linker.site(node)
        self.segmented = segmented
        """It returns frames to the loop, so it may pause."""
        self.decides = decides if linker.program.demands else None
        """The least need for which this code decides a shuffled zone's order. Pure code has none."""
        self.masking = False
        """In a label or a `show`, whose fields are for those who see them."""
        self.lets: dict[Any, nodes.Let] = {}
        """Those that a label may read."""
        self.defaults: tuple[Parameter, ...] = ()
        """The parameters inside whose defaults this is."""
        self.unit: Any = None
        self.locals: dict[Hashable, str] = {}
        self.used: dict[str, None] = {}
        self.module: Lines = []
        self.pending: list[Callable[[], None]] = []

    def inner(self) -> "Writer":
        """For a block, whose own locals end with it."""
        writer = copy(self)
        writer.locals = dict(self.locals)
        return writer

    def pure(self) -> "Writer":
        writer = copy(self)
        writer.decides = None
        return writer

    @property
    def in_scenario(self) -> bool:
        return isinstance(getattr(self.unit, "node", None), nodes.Scenario)

    def needs_order(self, node: nodes.Node) -> bool:
        demand = self.decides and self.program.demands and self.program.demands.of_nodes.get(node)
        return bool(demand and demand.need >= self.decides)

    def at(self, node: nodes.Node) -> "Writer":
        writer = copy(self)
        writer.line = self.linker.site(node)
        return writer

    def at_caller(self) -> "Writer":
        """For lines whose errors belong to the line that called this function."""
        writer = copy(self)
        writer.line = 0
        return writer

    def py(self, snippet: str, *holes: Any) -> ast.expr:
        return templates.expression(snippet, holes, self.line)

    def lines(self, snippet: str, *holes: Any) -> Lines:
        return templates.statements(snippet, holes, self.line)

    def name(self, identifier: str) -> ast.expr:
        node: ast.expr = templates.placed(ast.Name(identifier, ast.Load()), self.line)
        return node

    def attribute(self, owner: ast.expr, identifier: str) -> ast.expr:
        node: ast.expr = templates.placed(ast.Attribute(owner, identifier, ast.Load()), self.line)
        return node

    def constant(self, value: Any) -> ast.expr:
        if value is None or type(value) in (int, bool, str):
            return self.py("_0", value)
        return self.name(self.linker.constant(value))

    def bind(self, key: Hashable | None = None) -> ast.expr:
        """A new local that lasts to the end of the block, across pauses."""
        name = key if isinstance(key, str) else self.linker.fresh("v")
        self.locals[name if key is None else key] = name
        return self.name(name)

    def temporary(self) -> ast.expr:
        return self.name(self.linker.fresh("t"))

    def reused(self, value: ast.expr) -> tuple[ast.expr, ast.expr]:
        """A value for its first use, and for those after it."""
        if isinstance(value, ast.Name | ast.Constant):
            return value, value
        held = self.temporary()
        return self.py("(_0 := _1)", held, value), held

    def local(self, key: Hashable) -> ast.expr:
        self.used[self.locals[key]] = None
        return self.name(self.locals[key])

    def type_of(self, node: nodes.Node) -> Type:
        found: Type = self.program.type_of[node]
        return found

    def meaning(self, node: nodes.Node) -> Any:
        return self.program.meaning.get(node)

    def is_built_in(self, call: nodes.Call) -> bool:
        return isinstance(self.meaning(call.name), BuiltIn)

    def define(self, name: str, parameters: Sequence[str], body: Lines) -> None:
        parts = (part for line in body for part in ast.walk(line))
        reads = any(type(part) is ast.Name and part.id == "values" for part in parts)
        (function,) = self.lines("def f():\n values = state.values\n _0" if reads else "def f():\n _0", body)
        assert isinstance(function, ast.FunctionDef)
        function.name = name
        function.args.args = [templates.placed(ast.arg(parameter), self.line) for parameter in parameters]
        self.module.append(function)

    def finish(self, name: str, parameters: Sequence[str], body: Lines) -> Lines:
        """The function with all its helpers and segments."""
        self.define(name, parameters, body)
        while self.pending:
            self.pending.pop()()
        return self.module

    def helper(self, write: Callable[["Writer"], Lines]) -> ast.expr:
        """A call of a function of its own."""
        return self.py("_0(state, _1)", *self.function(write))

    def function(self, write: Callable[["Writer"], Lines]) -> tuple[ast.expr, list[ast.expr]]:
        """A new function of the state and of the locals that it reads: its name, and those locals."""
        writer = self.inner()
        writer.used, writer.segmented = {}, False
        body = write(writer)
        outer = set(self.locals.values())
        needed = [name for name in writer.used if name in outer]
        self.used.update(dict.fromkeys(needed))
        name = self.linker.fresh("h")
        self.define(name, ["state", *needed], body)
        return self.name(name), [*map(self.name, needed)]

    def separately(self, write: Callable[["Writer"], Lines]) -> Build:
        """A function of the state and all the present locals, to be lowered some other time."""
        scope = self.inner().pure()

        def build(name: str) -> Lines:
            writer = scope.inner()
            writer.module, writer.pending, writer.segmented = [], [], False
            return writer.finish(name, ["state", *scope.locals.values()], write(writer))

        return build

    def charge(self, steps: int | ast.expr) -> Lines:
        return self.lines("state.steps -= _0\nif state.steps < 0: more_steps(state)", steps) if steps else []

    def watched(self, snippet: str, *holes: Any) -> Lines:
        return self.lines(f"if state.watcher is not None: state.watcher.{snippet}", *holes)
