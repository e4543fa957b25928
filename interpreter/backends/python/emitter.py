"""Turns one function of the low IR into Python's `ast`.

Nothing from a rulebook is ever parsed as code: its names become numbered ones, and its texts become constants. Python's
line numbers index the rulebook's spans, which is how an error finds its way back to what the author wrote.
"""

import ast
from collections.abc import Callable, Sequence
from functools import cache
from itertools import repeat, starmap
from typing import Protocol, TypedDict, assert_never, cast

import attrs

from ....grammar.source import NOWHERE, Span
from ...ir import low, walk
from ...runtime import errors, generated, meter, model

_LOAD, _STORE = ast.Load(), ast.Store()
_OPERATORS: dict[str, ast.operator] = {
    "+": ast.Add(),
    "-": ast.Sub(),
    "*": ast.Mult(),
    "/": ast.FloorDiv(),
    "%": ast.Mod(),
}
_COMPARISONS: dict[str, ast.cmpop] = {
    "is": ast.Is(),
    "==": ast.Eq(),
    "in": ast.In(),
    "<": ast.Lt(),
    "<=": ast.LtE(),
    ">": ast.Gt(),
    ">=": ast.GtE(),
}
_SMALL = 2**30 - 1
"""Python compares numbers below this quickest, so the real limit is tested only beyond it."""
_LONGEST_CHAIN = 8
_CALLS = (low.Call, low.CallMethod, low.Invoke, low.Dispatch)


class Position(TypedDict):
    lineno: int
    col_offset: int


class Names(Protocol):
    """The globals that emitted functions share."""

    def of_constant(self, constant: low.Constant) -> str: ...
    def of_runtime(self, function: Callable[..., object]) -> str: ...
    def of_function(self, function: low.Function) -> str: ...
    def of_table(self, table: low.FunctionTable) -> str: ...
    def position(self, span: Span) -> Position: ...


class Emitter:
    def __init__(self, names: Names) -> None:
        self._names = names
        self.variables: dict[low.Variable, str] = {low.STATE: "state"}
        self._reads_slots = False

    def function(self, definition: low.Definition) -> ast.FunctionDef:
        function = definition.function
        at = self._names.position(function.span)
        parameters = [ast.arg(self._name(each), **at) for each in (low.STATE, *function.parameters)]
        body = self._block(definition.body, at)
        if self._reads_slots:
            body.insert(0, _assign("values", _of_state("values", at), at))
        arguments = ast.arguments([], parameters, None, [], [], None, [])
        return ast.FunctionDef(self._names.of_function(function), arguments, body, [], **at)

    def _name(self, variable: low.Variable) -> str:
        return self.variables.setdefault(variable, f"v{len(self.variables)}")

    def _scratch(self) -> str:
        """A name for a value that is read at once, so one serves for all."""
        return "scratch"

    # Statements

    def _block(self, body: low.Block, at: Position) -> list[ast.stmt]:
        return [line for node in body for line in self.statement(node)] or [ast.Pass(**at)]

    def statement(self, node: low.Statement) -> list[ast.stmt]:
        at = self._names.position(node.span)
        match node:
            case low.Declare() | low.Assign():
                before, value = self.prepared(node.value)
                return [*before, _assign(self._name(node.variable), value, at)]
            case low.If():
                return self._if(node, at)
            case low.Evaluate(value=low.CallMethod(owner=low.Read() as owner, name=name, arguments=(argument,))):
                before, value = self.prepared(argument)
                method = ast.Attribute(self.expression(owner), name, _LOAD, **at)
                return [*before, ast.Expr(ast.Call(method, [value], [], **at), **at)]
            case low.Evaluate():
                return [ast.Expr(self.expression(node.value), **at)]
            case low.Return():
                before, result = self.prepared(node.value) if node.value else ([], None)
                return [*before, ast.Return(result, **at)]
            case low.Store():
                target = self.expression(node.target)
                assert isinstance(target, ast.Subscript | ast.Attribute)
                target.ctx = _STORE
                before, value = self.prepared(node.value)
                return [*before, ast.Assign([target], value, **at)]
            case low.Unpack():
                names: list[ast.expr] = [ast.Name(self._name(each), _STORE, **at) for each in node.variables]
                return [ast.Assign([ast.Tuple(names, _STORE, **at)], self.unpacked(node), **at)] if names else []
            case low.Charge():
                steps = ast.Attribute(ast.Name("state", _LOAD, **at), "steps", _STORE, **at)
                spent = ast.Compare(_of_state("steps", at), [ast.Lt()], [ast.Constant(0, **at)], **at)
                refill = ast.Expr(self._call(meter.more_steps, [ast.Name("state", _LOAD, **at)], at), **at)
                return [
                    ast.AugAssign(steps, ast.Sub(), self.expression(node.steps), **at),
                    ast.If(spent, [refill], [], **at),
                ]
            case low.Loop():
                return [ast.While(ast.Constant(True, **at), self._block(node.body, at), [], **at)]
            case low.ForEach():
                variable = ast.Name(self._name(node.variable), _STORE, **at)
                return [ast.For(variable, self.expression(node.source), self._block(node.body, at), [], **at)]
            case low.Break():
                return [ast.Break(**at)]
            case low.Continue():
                return [ast.Continue(**at)]
            case low.Try():
                caught = ast.Name(self._names.of_runtime(node.caught), _LOAD, **at)
                bound = self._name(node.variable) if node.variable else None
                handler = ast.ExceptHandler(caught, bound, self._block(node.otherwise, at), **at)
                return [ast.Try(self._block(node.body, at), [handler], [], [], **at)]
            case low.Suspend():
                raise AssertionError("the pauses pass left a Suspend")
            case _:
                assert_never(node)

    def prepared(self, node: low.Expression) -> tuple[list[ast.stmt], ast.expr]:
        """A statement's value, after any statements that build it.

        A record's fields are set here, since a call of its `__init__` costs more than all the rest. That is
        not done if a field needs a call, which might measure the game's memory and meet the half-built record.
        """
        if not isinstance(node, low.Call) or not (fields := _plain_fields(node.function)):
            return [], self.expression(node)
        if any(isinstance(part, _CALLS) for part in walk(*node.arguments)):
            return [], self.expression(node)
        at = self._names.position(node.span)
        blanks = ast.Name(self._names.of_constant(_blanks(node.function)), _LOAD, **at)
        blank = ast.Call(ast.Name("next", _LOAD, **at), [blanks], [], **at)
        record, lines = ast.Name("record", _LOAD, **at), [_assign("record", blank, at)]
        for name, value in zip(fields, self._all(node.arguments), strict=True):
            lines.append(ast.Assign([ast.Attribute(record, name, _STORE, **at)], value, **at))
        return lines, record

    def unpacked(self, node: low.Unpack) -> ast.expr:
        return self.expression(node.value)

    def _if(self, node: low.If, at: Position) -> list[ast.stmt]:
        tests = [self.expression(branch.condition) for branch in node.branches]
        blocks = [self._block(branch.body, at) for branch in node.branches]
        otherwise = self._block(node.otherwise, at) if node.otherwise else []
        if len(tests) <= _LONGEST_CHAIN:
            for test, block in zip(reversed(tests), reversed(blocks), strict=True):
                otherwise = [ast.If(test, block, otherwise, **at)]
            return otherwise
        # Python nests each `elif` inside the last, so a long chain would overflow its compiler's stack.
        cases = [ast.match_case(ast.MatchAs(**_whole(at)), *case) for case in zip(tests, blocks, strict=True)]
        cases += [ast.match_case(ast.MatchAs(**_whole(at)), None, otherwise)] if otherwise else []
        return [ast.Match(ast.Name("state", _LOAD, **at), cases, **at)]

    # Expressions

    def expression(self, node: low.Expression) -> ast.expr:
        at, names, emit = self._names.position(node.span), self._names, self.expression
        match node:
            case low.Read():
                return ast.Name(self._name(node.variable), _LOAD, **at)
            case low.Constant():
                if node.value is None or (isinstance(node.value, int | str) and type(node.value) in (int, bool, str)):
                    return ast.Constant(node.value, **at)
                return ast.Name(names.of_constant(node), _LOAD, **at)
            case low.Cast():
                return emit(node.value)
            case low.Attribute():
                return ast.Attribute(emit(node.owner), node.name, _LOAD, **at)
            case low.Slot():
                self._reads_slots = True
                return ast.Subscript(ast.Name("values", _LOAD, **at), emit(node.index), _LOAD, **at)
            case low.CheckPresent():
                first, again = self._held(emit(node.value), at)
                test = ast.Compare(first, [ast.IsNot()], [ast.Constant(None, **at)], **at)
                if not (node.member or node.cause):
                    return ast.IfExp(test, again, self._call(generated.value_is_none, [], at), **at)
                details: list[ast.expr] = [ast.Constant(each, **at) for each in (node.owner, node.member, node.cause)]
                return ast.IfExp(test, again, self._call(generated.owner_is_none, details, at), **at)
            case low.Call():
                return self._call(node.function, self._all(node.arguments), at)
            case low.Item():
                return ast.Subscript(emit(node.sequence), emit(node.index), _LOAD, **at)
            case low.Operation():
                return ast.BinOp(emit(node.left), _OPERATORS[node.operator], emit(node.right), **at)
            case low.Comparison():
                return ast.Compare(emit(node.left), [_COMPARISONS[node.operator]], [emit(node.right)], **at)
            case low.IsNone():
                # Python warns of `is` beside a literal.
                is_literal = isinstance(value := emit(node.value), ast.Constant | ast.Tuple | ast.BinOp)
                return ast.Compare(value, [ast.Eq() if is_literal else ast.Is()], [ast.Constant(None, **at)], **at)
            case low.Not():
                return ast.UnaryOp(ast.Not(), emit(node.operand), **at)
            case low.Logical():
                operator = ast.And() if node.operator == "and" else ast.Or()
                return ast.BoolOp(operator, [emit(node.left), emit(node.right)], **at)
            case low.Conditional():
                return ast.IfExp(emit(node.condition), emit(node.chosen), emit(node.otherwise), **at)
            case low.Invoke():
                function = ast.Name(names.of_function(node.function), _LOAD, **at)
                return ast.Call(function, self._all((node.state, *node.arguments)), [], **at)
            case low.Dispatch():
                chosen = ast.Subscript(
                    ast.Name(names.of_table(node.table), _LOAD, **at), emit(node.number), _LOAD, **at
                )
                return ast.Call(chosen, [ast.Name("state", _LOAD, **at), *self._all(node.arguments)], [], **at)
            case low.CallMethod():
                return ast.Call(
                    ast.Attribute(emit(node.owner), node.name, _LOAD, **at), self._all(node.arguments), [], **at
                )
            case low.Tuple():
                return ast.Tuple(self._all(node.items), _LOAD, **at)
            case low.Keep():
                return ast.NamedExpr(ast.Name(self._name(node.variable), _STORE, **at), emit(node.value), **at)
            case low.Length():
                return ast.Call(ast.Name("len", _LOAD, **at), [emit(node.sequence)], [], **at)
            case low.CheckRange():
                first, again = self._held(emit(node.value), at)
                bounds = ast.Constant(-_SMALL, **at), ast.Constant(_SMALL, **at)
                test = ast.Compare(bounds[0], [ast.Lt(), ast.Lt()], [first, bounds[1]], **at)
                return ast.IfExp(test, again, self._call(errors.within_64_bits, [again], at), **at)
            case low.CheckDivisor():
                return ast.BoolOp(ast.Or(), [emit(node.value), self._call(generated.division_by_zero, [], at)], **at)
            case low.FunctionValue():
                return ast.Name(names.of_function(node.function), _LOAD, **at)
            case low.NewBuffer():
                return ast.List([], _LOAD, **at)
            case low.Inline():
                raise AssertionError("the lifting pass left an Inline")
            case _:
                assert_never(node)

    def _all(self, nodes: Sequence[low.Expression]) -> list[ast.expr]:
        return [self.expression(node) for node in nodes]

    def _call(self, function: Callable[..., object], arguments: list[ast.expr], at: Position) -> ast.expr:
        return ast.Call(ast.Name(self._names.of_runtime(function), _LOAD, **at), arguments, [], **at)

    def _held(self, value: ast.expr, at: Position) -> tuple[ast.expr, ast.expr]:
        """A value for its first use, and for the one straight after."""
        if isinstance(value, ast.Name):
            return value, value
        name = self._scratch()
        return ast.NamedExpr(ast.Name(name, _STORE, **at), value, **at), ast.Name(name, _LOAD, **at)


@cache
def _plain_fields(function: Callable[..., object]) -> tuple[str, ...]:
    """The fields of a record whose constructor only stores its arguments. Anything else has none."""
    if isinstance(function, type) and issubclass(function, model.Shared):
        return tuple([field.name for field in attrs.fields(cast(type[attrs.AttrsInstance], function))])
    return ()


@cache
def _blanks(record: Callable[..., object]) -> low.Constant:
    """An endless supply of records with no fields set. Taking the next is quicker than calling `__new__`."""
    return low.Constant(NOWHERE, starmap(object.__new__, repeat((record,))))


def _assign(name: str, value: ast.expr, at: Position) -> ast.stmt:
    return ast.Assign([ast.Name(name, _STORE, **at)], value, **at)


def _of_state(name: str, at: Position) -> ast.expr:
    return ast.Attribute(ast.Name("state", _LOAD, **at), name, _LOAD, **at)


class _Extent(Position):
    end_lineno: int
    end_col_offset: int


def _whole(at: Position) -> _Extent:
    return {"lineno": at["lineno"], "col_offset": 0, "end_lineno": at["lineno"], "end_col_offset": 0}
