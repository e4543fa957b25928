"""Lowers `expect`, and works out the values inside one that fails. Those are lowered only when it does."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NoReturn

from ... import ir
from ...runtime import model
from ...runtime.built_ins import tables, totals
from ...runtime.errors import FailedExpect
from ...runtime.locating import RULE_FAILURES
from ...runtime.secret_text import as_seen
from ...runtime.subset import python_only
from ...runtime.texts import describe
from .. import low
from ..passes.kind_tests import add_kind_tests
from .building import At
from .comprehensions import nested_loops
from .context import Context

_MOST_VALUES = 12
_LONGEST_VALUE = 200
_TESTS = (ir.Not, ir.Logical, ir.Compare, ir.Same, ir.Contains, ir.IsKind)

Locals = dict[low.Variable, model.Value | model.Frame | model.Live]


def expect(code: Context, node: ir.Expect) -> low.Block:
    at, captured = At(node.span), code.captured([node])
    given = at.values((low.STATE, at.tuple_of(*captured)))
    failure = low.CallMethod(at.span, at.record(Expectation(code, node, captured)), "fail", given)
    tested = at.unless(code.expression(node.condition), low.Evaluate(at.span, failure))
    if isinstance(code.unit, ir.Invariant):
        return at.notify("checked", at.record(code.layout.invariants[code.unit])), tested
    return (tested,)


class Expectation:
    def __init__(self, code: Context, node: ir.Expect, captured: Sequence[low.Variable]) -> None:
        self._code, self._node, self._captured = code, node, captured
        self._compiled: dict[tuple[ir.Node, bool], Callable[..., model.Value]] = {}

    @python_only
    def fail(self, state: model.State, held: model.Locals) -> NoReturn:
        node, known = self._node, dict(zip(self._captured, held, strict=True))
        reason = self._value(node.reason, state, known) if node.reason else ""
        found = dict.fromkeys(self._values(node.condition, state, known, shown=False))
        raise FailedExpect(node.condition.span, self._reading(state, reason), list(found)[:_MOST_VALUES])

    def _values(
        self, node: ir.Expression, state: model.State, known: Locals, shown: bool = True
    ) -> Iterator[tuple[str, str]]:
        """Each part as it is written, with its value."""
        if _says_nothing(node):
            return
        inner = _as_written(node)
        if isinstance(inner, ir.CallBuiltIn) and inner.function is tables.KEYS:  # what is written is the table
            yield from self._values(inner.arguments[0], state, known, shown)
            return
        # `and` and `or` may be all that keeps a part from failing.
        with suppress(*RULE_FAILURES):
            if shown and not isinstance(inner, _TESTS):
                written = self._written(state, self._value(node, state, known))
                if written != node.span.text:
                    yield node.span.text, written
            if isinstance(inner, ir.CallBuiltIn) and inner.function.body in (totals.any_true, totals.all_true):  # noqa: SIM102
                if isinstance(loop := inner.arguments[0], ir.Comprehension) and not loop.key:
                    yield from self._culprit(loop, inner.function.body is totals.any_true, state, known)
                    return
            for part in _parts(inner):
                yield from self._values(part, state, known)

    def _culprit(
        self, node: ir.Comprehension, wanted: bool, state: model.State, known: Locals
    ) -> Iterator[tuple[str, str]]:
        """The first item that settles an `all` or an `any`."""
        at = At(node.span)

        def write(code: Context) -> low.Block:
            tested = add_kind_tests(node)
            assert isinstance(tested, ir.Comprehension)

            def each() -> low.Block:
                found = at.tuple_of(*(code.variables[clause.local] for clause in node.clauses))
                return (at.when(at.negated(code.expression(tested.item), not wanted), at.returns(found)),)

            return (*nested_loops(code, tested, each), at.returns(None))

        culprits = self._run((node, True), write, state, known)
        if isinstance(culprits, tuple):
            known = dict(known)
            for clause, value in zip(node.clauses, culprits, strict=True):
                known[low.Variable(clause.local.type, symbol=clause.local)] = value
                yield clause.local.name, self._written(state, value)
            yield from self._values(node.item, state, known, shown=False)

    def _value(self, node: ir.Expression, state: model.State, known: Locals) -> model.Value:
        def write(code: Context) -> low.Block:
            return (At(node.span).returns(code.expression(add_kind_tests(node))),)

        return self._run((node, False), write, state, known)

    def _reading(self, state: model.State, value: model.Value) -> str:
        text = describe(state, value)
        return as_seen(text, state.viewer) if self._code.mode.guarded else str(text)

    def _written(self, state: model.State, value: model.Value) -> str:
        text = self._reading(state, value)
        text = text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"
        if isinstance(value, tuple | range | model.Zone):
            return "empty" if text == "nothing" else f"[{text}]"
        return f'"{text}"' if isinstance(value, str) else text

    def _run(
        self, key: tuple[ir.Node, bool], write: Callable[[Context], low.Block], state: model.State, known: Locals
    ) -> model.Value:
        if key not in self._compiled:
            closure = self._code.closure(key[0].span, list(known), low.Native(model.Value), write)
            self._compiled[key] = self._code.linkage.backend.compile(closure.function)
        return self._compiled[key](state, tuple(known.values()))


def _as_written(node: ir.Expression) -> ir.Expression:
    """Without what the checker and the passes wrapped it in."""
    match node:
        case ir.Narrow(thing=inner) | ir.ZoneAsList(zone=inner) | ir.Probe(value=inner):
            return _as_written(inner)
        case ir.CallRuntime(arguments=(inner, *_)) if inner.span is node.span:
            return _as_written(inner)
    return node


def _says_nothing(node: ir.Expression) -> bool:
    node = _as_written(node)
    is_implied = isinstance(node, ir.Default | ir.Named) or (isinstance(node, ir.This) and node.implied)
    is_plain = isinstance(node, ir.Text) or (
        isinstance(node, ir.Literal) and node.type in (ir.TEXT, ir.NONE, ir.NUMBER)
    )
    return is_implied or is_plain or isinstance(node.type, ir.ResultOf)


def _parts(node: ir.Expression) -> list[ir.Expression]:
    match node:
        case ir.Comprehension() | ir.MakeList() | ir.Earlier() | ir.Can():
            return []
        case ir.CallBuiltIn() if node.function in (tables.WRITTEN_OUT, tables.COLLECTED):
            return []
        case ir.CallDefine() if node.arguments:
            return sorted(node.arguments, key=lambda part: (part.span.line, part.span.column))
        case ir.CallBuiltIn(arguments=(ir.MakeList() as listed,)) if not listed.span.text.startswith("["):
            return [*listed.items]  # `min(a, b)`
    return [part for part in ir.children(node) if isinstance(part, ir.Expression)]
