"""Any one expression of a rulebook as a function of its own, so that a debugger can work it out for chosen values."""

from collections.abc import Hashable, Sequence
from typing import Any

from ...grammar import nodes
from ..checker import definitions as checked
from ..runtime.routines import Code, Frame
from .expressions import lower
from .linker import Linker
from .writer import ME, SELF, THEN, Lines, Writer


class Fragments:
    def __init__(self, all_seeing: Linker) -> None:
        self._all_seeing = all_seeing
        self._made: dict[Hashable, Code] = {}

    def code(self, node: nodes.Expression, unit: Any, names: tuple[Hashable, ...], guarded: bool) -> Code | None:
        """A function of the state and a value for each name. There is none if the expression needs another local."""
        linker = self._all_seeing.guarded_twin if guarded else self._all_seeing

        def build(name: str) -> Lines:
            writer = Writer(linker, node)
            writer.unit = unit
            for each in names:
                writer.bind(each)
            parameters = ["state", *writer.locals.values()]
            return writer.finish(name, parameters, writer.lines("return _0", lower(writer, node)))

        key = (id(node), names, guarded)  # the program keeps its nodes alive
        if key not in self._made:
            try:
                self._made[key] = linker.compile(build)
            except KeyError:
                return None
        return self._made[key]


def statements_before(block: Sequence[nodes.Node], wanted: nodes.Node) -> list[nodes.Node] | None:
    """The statements whose names are in view at a line: those before it in each block, and the loops around it."""
    before: list[nodes.Node] = []
    for node in block:
        if node is wanted:
            return before
        if isinstance(node, nodes.If):
            blocks = [*(branch.body for branch in node.branches), node.otherwise]
        else:
            blocks = [getattr(node, "body", ())]
        for inner in blocks:
            if (found := statements_before(inner, wanted)) is not None:
                return [*before, node, *found]
        if not any(blocks):
            before.append(node)
    return None


def paused_locals(program: checked.Program, before: Sequence[nodes.Node], rest: Frame) -> dict[Hashable, Any]:
    """The locals in the frame that goes on after a line, which `flow` lists in the order that they were bound."""
    names: list[Hashable] = []
    for node in before:
        if isinstance(node, nodes.For | nodes.Repeat):
            names += [None, None]  # the loop's items, and its place among them
        name = node.result if isinstance(node, nodes.Do) else getattr(node, "name", None)
        if name is not None and isinstance(local := program.meaning.get(name), checked.Local):
            names.append(local)
    variables = rest[0].__code__.co_varnames
    held = dict(zip(variables[variables.index("_") + 1 :], rest[1:], strict=False)) if "_" in variables else {}
    found: dict[Hashable, Any] = {name: held.pop(name) for name in (THEN, ME, SELF) if name in held}
    if len(held) == len(names):
        found.update(zip(names, held.values(), strict=True))
    return {name: value for name, value in found.items() if name not in (None, THEN)}
