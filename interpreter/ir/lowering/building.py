"""Shorthand for building nodes of the low IR."""

import typing
from collections.abc import Callable, Iterable

from ....grammar.source import Span
from ... import ir
from ...runtime.model import Frame
from .. import low
from ..signatures import signature

Operand = low.Expression | low.Variable | int | str | None
"""A variable stands for a read of it, and a number, flag, text or `None` for that constant."""

FRAME = low.Native(Frame)


class At:
    """Builds nodes that have one span."""

    def __init__(self, span: Span) -> None:
        self.span = span

    def value(self, operand: Operand) -> low.Expression:
        if isinstance(operand, ir.Node):
            return operand
        if isinstance(operand, low.Variable):
            return low.Read(self.span, operand)
        return low.Constant(self.span, operand)

    def values(self, operands: Iterable[Operand]) -> tuple[low.Expression, ...]:
        return tuple([self.value(operand) for operand in operands])

    def record(self, value: object) -> low.Expression:
        """One of the runtime's records, as a constant."""
        return low.Constant(self.span, value)

    def call(self, function: Callable[..., object], *arguments: Operand) -> low.Expression:
        """The state is passed too if the function takes it."""
        given = (low.STATE, *arguments) if signature(function).takes_state else arguments
        return low.Call(self.span, function, self.values(given))

    def invoke(self, function: low.Function, *arguments: Operand) -> low.Expression:
        return low.Invoke(self.span, function, self.value(low.STATE), self.values(arguments))

    def attribute(self, owner: Operand, name: str, optional: bool = False) -> low.Attribute:
        return low.Attribute(self.span, self.value(owner), name, optional)

    def state(self, name: str, optional: bool = False) -> low.Attribute:
        return self.attribute(low.STATE, name, optional)

    def item(self, sequence: Operand, index: Operand, optional: bool = False) -> low.Item:
        return low.Item(self.span, self.value(sequence), self.value(index), optional)

    def slot(self, index: Operand) -> low.Slot:
        return low.Slot(self.span, self.value(index))

    def cast(self, value: Operand, found: ir.Type, optional: bool = True) -> low.Expression:
        return low.Cast(self.span, self.value(value), found, optional)

    def tuple_of(self, *items: Operand) -> low.Expression:
        return low.Tuple(self.span, self.values(items))

    def length(self, items: Operand) -> low.Expression:
        return low.Length(self.span, self.value(items))

    def offset(self, base: Operand, by: Operand) -> low.Expression:
        """A sum that cannot overflow."""
        return self.value(base) if by == 0 else low.Operation(self.span, "+", self.value(base), self.value(by), True)

    def compare(
        self, left: Operand, operator: typing.Literal["is", "==", "in", "<", "<=", ">", ">="], right: Operand
    ) -> low.Expression:
        return low.Comparison(self.span, operator, self.value(left), self.value(right))

    def negated(self, test: Operand, negate: bool = True) -> low.Expression:
        return low.Not(self.span, self.value(test)) if negate else self.value(test)

    def truth(self, test: Operand) -> low.Expression:
        """A flag that is never `none`."""
        return self.negated(self.negated(test))

    def is_present(self, value: Operand) -> low.Expression:
        return self.negated(low.IsNone(self.span, self.value(value)))

    def present(self, value: Operand) -> low.Expression:
        return low.CheckPresent(self.span, self.value(value))

    def both(self, first: Operand, *rest: Operand) -> low.Expression:
        return low.Logical(self.span, "and", self.value(first), self.both(*rest)) if rest else self.value(first)

    def choice(self, test: Operand, chosen: Operand, otherwise: Operand) -> low.Expression:
        return low.Conditional(self.span, self.value(test), self.value(chosen), self.value(otherwise))

    def reused(self, value: low.Expression, found: ir.Type) -> "Reused":
        if isinstance(value, low.Read | low.Constant):
            return Reused(value, value)
        variable = low.Variable(found, temporary=True)
        return Reused(low.Keep(self.span, variable, value), self.value(variable))

    # Statements

    def declare(self, variable: low.Variable, value: Operand) -> low.Statement:
        return low.Declare(self.span, variable, self.value(value))

    def assign(self, variable: low.Variable, value: Operand) -> low.Statement:
        return low.Assign(self.span, variable, self.value(value))

    def run(self, function: Callable[..., object], *arguments: Operand) -> low.Statement:
        return low.Evaluate(self.span, self.call(function, *arguments))

    def append(self, buffer: low.Variable, value: Operand) -> low.Statement:
        return low.Evaluate(self.span, low.CallMethod(self.span, self.value(buffer), "append", (self.value(value),)))

    def when(self, test: Operand, *body: low.Statement, otherwise: low.Block = ()) -> low.Statement:
        return low.If(self.span, (low.Branch(self.span, self.value(test), body),), otherwise)

    def unless(self, test: Operand, *body: low.Statement) -> low.Statement:
        return self.when(self.negated(test), *body)

    def returns(self, value: Operand) -> low.Statement:
        return low.Return(self.span, self.value(value))

    def notify(self, method: str, *arguments: Operand) -> low.Statement:
        """Tells the watcher. The arguments are worked out only if there is one."""
        watcher = self.state("watcher", optional=True)
        call = low.CallMethod(self.span, watcher, method, self.values((low.STATE, *arguments)))
        return self.when(self.is_present(watcher), low.Evaluate(self.span, call))

    def suspend(self, start: Callable[[low.Variable], low.Expression]) -> low.Statement:
        """`start` is given the continuation, and gives the next frame."""
        then = continuation()
        return low.Suspend(self.span, then, (self.returns(start(then)),))


class Reused(typing.NamedTuple):
    """A value that is worked out once and read again."""

    first: low.Expression
    again: low.Expression


def continuation() -> low.Variable:
    return low.Variable(FRAME, optional=False)


def native(annotation: object) -> low.Variable:
    """A variable for one of the runtime's records."""
    return low.Variable(low.Native(annotation), optional=False)


def temporary(found: ir.Type, optional: bool = True) -> low.Variable:
    return low.Variable(found, optional, temporary=True)
