"""The namespace that lowered functions share.

A function is lowered when it is first called, so a large rulebook starts quickly and pays only for what it plays.
"""

import ast
from collections.abc import Callable, Hashable, Iterator
from itertools import count
from typing import TYPE_CHECKING, Any

from ...grammar import nodes
from ...grammar.tree_cache import collector_paused
from ..runtime import (
    asking,
    chance,
    errors,
    events,
    functions,
    grids,
    live,
    ordering,
    script,
    secrets,
    snapshots,
    texts,
    zones,
)
from ..runtime import lifecycle as making
from ..runtime.compiled_rules import Panel
from ..runtime.duplicate_choices import unlike, untelling
from ..runtime.pairs import Pairs
from ..runtime.recursion import deep_recursion
from ..runtime.routines import Code, Grant, Routine
from ..runtime.values import UNSET

if TYPE_CHECKING:
    from .layout import Layout

Build = Callable[[str], list[ast.stmt]]
"""Gives the definition of a function of that name, and of its helpers."""

_MOST_IN_ADVANCE = 5_000
_MODULES = (
    asking, chance, errors, events, functions, grids, live, making, ordering, script, secrets, snapshots, texts, zones,
)  # fmt: skip
_RUNTIME = {
    name: value
    for module in _MODULES
    for name, value in vars(module).items()
    if getattr(value, "__module__", None) == module.__name__ and not name.startswith("_")
} | {
    "unlike": unlike,
    "untelling": untelling,
    "Panel": Panel,
    "Grant": Grant,
    "UNSET": UNSET,
    "Pairs": Pairs,
}


class Linker:
    def __init__(self, layout: "Layout", guarded_twin: "Linker | None" = None) -> None:
        self.layout = layout
        self.program = layout.program
        self.guarded = guarded_twin is None
        """Its code raises `Unseen` rather than read what `state.viewer` cannot."""
        self.guarded_twin: Linker = guarded_twin or self
        self.sites: list[nodes.Node] = [nodes.Node()]
        self.namespace: dict[str, Any] = _RUNTIME | {"SITES": self.sites}
        self.waiting: list[Callable[[], Code]] = []
        self.seldom: list[Callable[[], Code]] = []
        """Also waiting, but of no use to bots."""
        self._numbers: Iterator[int] = guarded_twin._numbers if guarded_twin else count()  # they pass locals by name
        self.names: dict[Hashable, str] = {}

    def fresh(self, prefix: str) -> str:
        return f"{prefix}{next(self._numbers)}"

    def site(self, node: nodes.Node) -> int:
        self.sites.append(node)
        return len(self.sites) - 1

    def constant(self, value: Any) -> str:
        if id(value) not in self.names:
            name = self.names[id(value)] = self.fresh("c")
            self.namespace[name] = value
        return self.names[id(value)]

    def compile(self, build: Build) -> Code:
        with deep_recursion(), collector_paused():
            name = self.fresh("f")
            exec(compile(ast.Module(build(name), []), "<rules>", "exec"), self.namespace)
            function: Code = self.namespace[name]
            return function

    def later(self, build: Build, install: Callable[[Code], object], seldom: bool = False) -> None:
        """Installs a stand-in that installs the real function when it is first called."""
        made: list[Code] = []

        def make() -> Code:
            if not made:
                made.append(self.compile(build))
                install(made[0])
            return made[0]

        (self.seldom if seldom else self.waiting).append(make)
        install(lambda *arguments: make()(*arguments))

    def attach(self, holder: Any, attribute: str, build: Build, *, seldom: bool = False) -> None:
        self.later(build, lambda code: setattr(holder, attribute, code), seldom)

    def put(self, table: dict[Any, Any], key: Hashable, build: Build) -> None:
        self.later(build, lambda code: table.__setitem__(key, code))

    def function(self, key: Hashable, build: Build, holder: Routine | None = None) -> str:
        """The name under which lowered code calls a function, which may also be a routine's `run`."""

        def install(code: Code) -> None:
            self.namespace[self.names[key]] = code
            if holder is not None:
                holder.run = code

        if key not in self.names:
            self.names[key] = self.fresh("g")
            self.later(build, install)
        return self.names[key]

    def finish(self, for_bots: bool) -> None:
        """Lowers all that is still waiting. For bots that only saves time later, so a vast rulebook is left alone."""
        if for_bots and len(self.waiting) > _MOST_IN_ADVANCE:
            return
        while self.seldom and not for_bots:
            self.seldom.pop()()
        while self.waiting:
            self.waiting.pop()()
