"""`expect`, and the values inside one that fails. Those are lowered only when it does."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NoReturn

from ...grammar import nodes
from ..checker.types import Record
from ..runtime.errors import FAULTS, Unmet
from ..runtime.state import State
from ..runtime.texts import describe
from ..runtime.things import Zone
from . import loops
from .expressions import lower
from .writer import THEN, Lines, Writer

_MOST_VALUES = 12
_LONGEST_VALUE = 200
_LITERALS = (nodes.Number, nodes.Flag, nodes.Nothing, nodes.Text)


def lower_expect(writer: Writer, node: nodes.Expect) -> Lines:
    writer = writer.pure()
    scope = writer.inner()
    scope.locals.pop(THEN, None)
    report = writer.constant(partial(_Report(node).fail, scope))
    invariant = isinstance(getattr(writer.unit, "node", None), nodes.Invariant)
    noted = writer.watched("checked(state, _0)", writer.constant(writer.layout[writer.unit])) if invariant else []
    values = [*map(writer.local, scope.locals)]
    return noted + writer.lines("if not _0: _1(state, _2)", lower(writer, node.condition), report, values)


class _Report:
    def __init__(self, node: nodes.Expect) -> None:
        self.node = node
        self.codes: dict[tuple[int, str], Any] = {}

    def fail(self, scope: Writer, state: State, *held: Any) -> NoReturn:
        node = self.node
        reason = self._value(scope, node.reason, state, held) if node.reason else ""
        found = dict.fromkeys(self._values(scope, node.condition, state, held, shown=False))
        raise Unmet(node.condition.span, str(reason), list(found)[:_MOST_VALUES])

    def _values(
        self, scope: Writer, node: nodes.Expression, state: State, held: Sequence[Any], shown: bool = True
    ) -> Iterator[tuple[str, str]]:
        found = scope.program.type_of.get(node)
        if found is None or isinstance(node, _LITERALS) or isinstance(found, Record):
            return
        is_test = isinstance(node, nodes.Binary | nodes.Unary) and str(found) == "flag"
        # `and` and `or` may be all that keeps a part from failing.
        with suppress(*FAULTS):
            if shown and not is_test:
                written = _written(state, self._value(scope, node, state, held))
                if written != node.span.text:
                    yield node.span.text, written
            if isinstance(node, nodes.Call):
                yield from self._inside_call(scope, node, state, held)
            elif not isinstance(node, nodes.Comprehension | nodes.ListOf):
                for part in nodes.children(node):
                    if isinstance(part, nodes.Expression):
                        yield from self._values(scope, part, state, held)

    def _inside_call(
        self, scope: Writer, node: nodes.Call, state: State, held: Sequence[Any]
    ) -> Iterator[tuple[str, str]]:
        fused = loops.fusing(scope, node)
        if fused and fused[0] in ("all", "any"):
            yield from self._culprit(scope, fused[1], fused[0] == "any", state, held)
        elif not (scope.is_built_in(node) and node.name.text == "earlier"):
            for argument in node.arguments:
                yield from self._values(scope, argument.value, state, held)

    def _culprit(
        self, scope: Writer, node: nodes.Comprehension, wanted: bool, state: State, held: Sequence[Any]
    ) -> Iterator[tuple[str, str]]:
        """The first item that settles an `all` or an `any`."""

        def write(writer: Writer) -> Lines:
            headers = loops.open_loops(writer, node, leaves_early=True)
            found = [header[1] for header in headers]
            return loops.nest(
                writer, headers, writer.lines("if _0 == _1: return (_2,)", lower(writer, node.item), wanted, found)
            )

        if culprits := self._run(scope, (id(node), "culprit"), write, state, held):
            inner = scope.inner()
            for clause, value in zip(node.clauses, culprits, strict=True):
                inner.bind(scope.meaning(clause.name))
                yield clause.name.text, _written(state, value)
            yield from self._values(inner, node.item, state, [*held, *culprits], shown=False)

    def _value(self, scope: Writer, node: nodes.Expression, state: State, held: Sequence[Any]) -> Any:
        return self._run(
            scope, (id(node), "value"), lambda writer: writer.lines("return _0", lower(writer, node)), state, held
        )

    def _run(self, scope: Writer, key: tuple[int, str], write: Any, state: State, held: Sequence[Any]) -> Any:
        if key not in self.codes:
            self.codes[key] = scope.linker.compile(scope.separately(write))
        return self.codes[key](state, *held)


def _written(state: State, value: Any) -> str:
    text = str(describe(state, value))
    text = text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"
    if isinstance(value, tuple | range | Zone):
        return "empty" if text == "nothing" else f"[{text}]"
    return f'"{text}"' if isinstance(value, str) else text
