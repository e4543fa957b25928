"""Adds the checks that turn `none`, overflow and division by zero into rule errors, each with the line to blame.

Any value that comes from the state, a parameter or a define may be `none`. It is checked wherever it is used as a
number, a list or an owner, or is passed to a runtime function whose annotation does not allow it. A variable that is
known to hold a value, from an earlier check, test or assignment, is not checked again.
"""

from typing import assert_never

from attrs import evolve

from ....grammar.source import Span
from ... import ir
from .. import low
from ..signatures import signature
from .none_causes import cause_of_none

Known = set[low.Variable]
"""The variables that cannot hold `none` at some point."""


def add_checks(body: low.Block) -> low.Block:
    return _block(body, set())


def _block(body: low.Block, known: Known) -> low.Block:
    return tuple([_statement(node, known) for node in body])


def _statement(node: low.Statement, known: Known) -> low.Statement:
    span = node.span
    match node:
        case low.Declare() | low.Assign():
            return type(node)(span, node.variable, _assigned(node.variable, node.value, span, known))
        case low.Store():
            value = _value(node.value, known)  # Python works out the value before the place
            target = _value(node.target, known)
            assert isinstance(target, low.Slot | low.Attribute | low.Item)
            return low.Store(span, target, value)
        case low.Evaluate() | low.Unpack():
            return evolve(node, value=_value(node.value, known))
        case low.Return():
            return node if node.value is None else low.Return(span, _value(node.value, known))
        case low.If():
            return _if(node, known)
        case low.Loop():
            known -= _set_in(node.body)
            return low.Loop(span, _block(node.body, set(known)))
        case low.ForEach():
            source = _present(node.source, span, known)
            known -= _set_in(node.body)
            return evolve(node, source=source, body=_block(node.body, set(known)))
        case low.Try():
            known -= _set_in(node.body + node.otherwise)
            return evolve(node, body=_block(node.body, set(known)), otherwise=_block(node.otherwise, set(known)))
        case low.Charge():
            return low.Charge(span, _present(node.steps, span, known))
        case low.Suspend():
            return low.Suspend(span, node.then, _block(node.body, known))
        case low.Break() | low.Continue():
            return node
        case _:
            assert_never(node)


def _assigned(variable: low.Variable, node: low.Expression, span: Span, known: Known) -> low.Expression:
    value = _value(node, known) if variable.optional else _present(node, span, known)
    (known.discard if may_be_none(value) else known.add)(variable)
    return value


def _set_in(body: low.Block) -> Known:
    return {node.variable for node in low.statements_in(body) if isinstance(node, low.Assign)}


def _if(node: low.If, known: Known) -> low.If:
    branches, outcomes, rest = [], [], set(known)
    for branch in node.branches:
        condition = _value(branch.condition, rest)
        inside = rest | _shown(condition, True)
        branches.append(low.Branch(branch.span, condition, _block(branch.body, inside)))
        outcomes += [] if _leaves(branch.body) else [inside]
        rest |= _shown(condition, False)
    otherwise = _block(node.otherwise, rest)
    outcomes += [] if _leaves(otherwise) else [rest]
    known.clear()
    known.update(set.intersection(*outcomes) if outcomes else ())
    return low.If(node.span, tuple(branches), otherwise)


def _leaves(body: low.Block) -> bool:
    return bool(body) and isinstance(body[-1], low.Return | low.Break | low.Continue)


def _shown(condition: low.Expression, outcome: bool) -> Known:
    """The variables that cannot be `none` if a condition comes out this way."""
    match condition:
        case low.IsNone(value=low.Read(variable=variable) | low.Keep(variable=variable)) if not outcome:
            return {variable}
        case low.Not():
            return _shown(condition.operand, not outcome)
        case low.Logical() if (condition.operator == "and") == outcome:
            return _shown(condition.left, outcome) | _shown(condition.right, outcome)
    return set()


def _present(node: low.Expression, span: Span, known: Known, owner: str = "", member: str = "") -> low.Expression:
    value = _value(node, known)
    if not may_be_none(value):
        return value
    if isinstance(value, low.Read | low.Keep):
        known.add(value.variable)
    cause = cause_of_none(value)
    return low.CheckPresent(span, value, owner or (value.span.text if cause else ""), member, cause)


def _value(node: low.Expression, known: Known) -> low.Expression:
    span = node.span
    match node:
        case low.Read():
            return low.Read(span, node.variable, True) if node.variable in known else node
        case low.Constant() | low.NewBuffer() | low.FunctionValue() | low.CheckRange() | low.CheckDivisor():
            return node
        case low.CheckPresent():
            return _present(node.value, span, known, node.owner, node.member)
        case low.Slot():
            return low.Slot(span, _present(node.index, span, known))
        case low.Attribute():
            return low.Attribute(span, _present(node.owner, span, known), node.name, node.optional)
        case low.Item():
            sequence = _present(node.sequence, span, known)
            return low.Item(span, sequence, _present(node.index, span, known), node.optional)
        case low.Cast():
            return low.Cast(span, _value(node.value, known), node.type, node.optional)
        case low.Call():
            pairs = zip(node.arguments, signature(node.function).takes_none, strict=False)
            given = [_value(each, known) if lenient else _present(each, span, known) for each, lenient in pairs]
            return low.Call(span, node.function, tuple(given))
        case low.Operation():
            return _operation(node, known)
        case low.Comparison(operator="<" | "<=" | ">" | ">="):
            left = _present(node.left, span, known)
            return low.Comparison(span, node.operator, left, _present(node.right, span, known))
        case low.Length():
            return low.Length(span, _present(node.sequence, span, known))
        case low.Keep():
            return low.Keep(span, node.variable, _assigned(node.variable, node.value, span, known))
        case low.Logical():
            left = _value(node.left, known)
            right = _value(node.right, known | _shown(left, node.operator == "and"))
            return low.Logical(span, node.operator, left, right)
        case low.Conditional():
            test = _value(node.condition, known)
            chosen = _value(node.chosen, known | _shown(test, True))
            return low.Conditional(span, test, chosen, _value(node.otherwise, known | _shown(test, False)))
        case low.Inline():
            return evolve(node, body=_block(node.body, set(known)))
        case (
            low.Tuple() | low.Comparison() | low.IsNone() | low.Not() | low.CallMethod() | low.Invoke() | low.Dispatch()
        ):
            return ir.map_children(node, lambda part: _part(part, known))
        case _:
            assert_never(node)


def _part(node: ir.Node, known: Known) -> low.Expression:
    assert isinstance(node, low.Expression)
    return _value(node, known)


def _operation(node: low.Operation, known: Known) -> low.Expression:
    span, operator = node.span, node.operator
    left, right = _present(node.left, span, known), _present(node.right, span, known)
    divisor = right.value if isinstance(right, low.Constant) else None
    if operator in "/%" and not divisor:
        right = low.CheckDivisor(span, right)
    result = low.Operation(span, operator, left, right, node.bounded)
    shrinks = operator == "%" or (operator == "/" and divisor not in (None, -1))
    return result if node.bounded or shrinks else low.CheckRange(span, result)


def may_be_none(node: low.Expression) -> bool:
    match node:
        case low.Read():
            return node.variable.optional and not node.present
        case low.Constant():
            return node.value is None
        case low.Cast():
            return node.optional and may_be_none(node.value)
        case low.Attribute() | low.Item() | low.Inline():
            return node.optional
        case low.Slot():
            return True
        case low.Keep():
            return may_be_none(node.value)
        case low.Call():
            return signature(node.function).gives_none
        case low.Invoke():
            return node.function.optional
        case low.Dispatch():
            return any(function.optional for function in node.table.functions.values())
        case low.Logical():
            return may_be_none(node.left) or may_be_none(node.right)
        case low.Conditional():
            return may_be_none(node.chosen) or may_be_none(node.otherwise)
        case low.Tuple() | low.NewBuffer() | low.Length() | low.Operation() | low.FunctionValue() | low.CallMethod():
            return False
        case low.Comparison() | low.IsNone() | low.Not() | low.CheckPresent() | low.CheckRange() | low.CheckDivisor():
            return False
        case _:
            assert_never(node)
