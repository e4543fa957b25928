"""Translates statements."""

import ast
import operator
from types import FunctionType

from ....ir import low
from ....ir.lowering.building import At
from ....runtime.errors import UnlocatedError
from ....runtime.events import Jump
from ....runtime.secrets import Unseen
from ..prelude import lists
from ..prelude.memory import fault, hand_over, throw
from .expressions import binary
from .loops import assign, call, loop, method
from .scope import Scope, temporary

_CAUGHT = (Jump, Unseen)
"""The exceptions that are part of play. Raising any other stops the job, so its handlers never run natively."""


def block(scope: Scope, body: list[ast.stmt]) -> low.Block:
    """A block that is bound to end in an error hands over at once, so the code for its message is not translated."""
    if body and _is_error(scope, body[-1]) and all(isinstance(each, ast.Assign | ast.Expr) for each in body[:-1]):
        body = body[-1:]
    return tuple([line for node in body for line in _statement(scope, node)])


def _is_error(scope: Scope, node: ast.stmt) -> bool:
    return isinstance(node, ast.Raise) and _raised(scope, node) not in _CAUGHT


def _is_rule_error(scope: Scope, node: ast.Raise) -> bool:
    raised = _raised(scope, node)
    cls = raised.__annotations__.get("return") if isinstance(raised, FunctionType) else raised
    return isinstance(cls, type) and issubclass(cls, UnlocatedError)


def _raised(scope: Scope, node: ast.Raise) -> object:
    """The class of the exception, or the function that makes it, or `None` if it is neither."""
    raised = node.exc.func if isinstance(node.exc, ast.Call) else node.exc
    return scope.global_value(raised) if raised and scope.is_global(raised) else None


def _statement(scope: Scope, node: ast.stmt) -> low.Block:
    at, translate = scope.at(node), scope.expression
    match node:
        case ast.Pass() | ast.Assert() | ast.Expr(value=ast.Constant()) | ast.AnnAssign(value=None):
            return ()
        case ast.Expr():
            return (low.Evaluate(at.span, translate(node.value)),)
        case ast.Assign(targets=[target]):
            return assign(scope, target, translate(node.value))
        case ast.Assign():
            held = temporary()
            start = at.declare(held, translate(node.value))
            return (start, *(line for target in node.targets for line in assign(scope, target, at.value(held))))
        case ast.AnnAssign(target=ast.Name(name), value=ast.expr() as value):
            return (scope.set_name(at, name, translate(value), scope.annotation(node.annotation)),)
        case ast.AugAssign():
            return _update(scope, at, node)
        case ast.If():
            return (at.when(translate(node.test), *block(scope, node.body), otherwise=block(scope, node.orelse)),)
        case ast.While(orelse=[]):
            return (low.Loop(at.span, (at.unless(translate(node.test), low.Break(at.span)), *block(scope, node.body))),)
        case ast.For(orelse=[]):
            return loop(scope, node.target, node.iter, lambda: block(scope, node.body), growing=True)
        case ast.Break():
            return (low.Break(at.span),)
        case ast.Continue():
            return (low.Continue(at.span),)
        case ast.Return():
            return _return(scope, at, translate(node.value) if node.value else at.value(None))
        case ast.Raise() if _is_error(scope, node):
            return (low.Evaluate(at.span, call(at, fault if _is_rule_error(scope, node) else hand_over)),)
        case ast.Raise(exc=ast.expr() as raised):
            made = raised if isinstance(raised, ast.Call) else ast.copy_location(ast.Call(raised, [], []), raised)
            return (low.Evaluate(at.span, call(at, throw, translate(made))),)
        case ast.Try(orelse=[]):
            return _try(scope, at, node)
        case ast.Delete(targets=[ast.Subscript(value=items, slice=ast.Slice(lower=lower, upper=upper, step=None))]):
            given = scope.optional(items, lower, upper)
            return (low.Evaluate(at.span, call(at, lists.replace_slice, *given, at.tuple_of())),)
        case ast.Delete(targets=[ast.Subscript(value=items, slice=place)]):
            return (low.Evaluate(at.span, method(at, translate(items), "pop", translate(place))),)
    raise scope.refuse(node)


def _update(scope: Scope, at: At, node: ast.AugAssign) -> low.Block:
    """The owner and the index of the target are worked out once."""

    def updated(old: low.Expression) -> low.Expression:
        value = scope.expression(node.value)
        is_sum = isinstance(node.op, ast.Add)
        return call(at, operator.iadd, old, value) if is_sum else binary(scope, node, node.op, old, value)

    target, owner, index = scope.expression(node.target), temporary(), temporary()
    if isinstance(target, low.Attribute):
        place = at.attribute(owner, target.name)
        return at.declare(owner, target.owner), low.Store(at.span, place, updated(place))
    if isinstance(target, low.Item):
        item = at.item(owner, index)
        held = at.declare(owner, target.sequence), at.declare(index, target.index)
        return (*held, low.Store(at.span, item, updated(item)))
    return assign(scope, node.target, updated(target))


def _return(scope: Scope, at: At, value: low.Expression) -> low.Block:
    if not scope.cleanups:
        return (at.returns(value),)
    held = temporary()
    cleanups = (line for cleanup in reversed(scope.cleanups) for line in block(scope, cleanup))
    return (at.declare(held, value), *cleanups, at.returns(held))


def _try(scope: Scope, at: At, node: ast.Try) -> low.Block:
    """A `finally` block is written out for each way of leaving."""
    if node.finalbody:
        _refuse_loop_exits(scope, [*node.body, *node.handlers])
        scope.cleanups.append(node.finalbody)
    body = block(scope, node.body)
    for handler in node.handlers:
        caught = scope.annotation(handler.type) if handler.type else BaseException
        for cls in _CAUGHT:
            if issubclass(cls, caught):  # type: ignore[arg-type]
                raised = temporary()
                named = (scope.set_name(at, handler.name, at.value(raised)),) if handler.name else ()
                body = (low.Try(at.span, body, named + block(scope, handler.body), cls, raised),)
    if not node.finalbody:
        return body
    scope.cleanups.pop()
    raised, cleanup = temporary(), block(scope, node.finalbody)
    again = low.Evaluate(at.span, call(at, throw, raised))
    return (low.Try(at.span, body, (*cleanup, again), BaseException, raised), *cleanup)


def _refuse_loop_exits(scope: Scope, waiting: list[ast.AST]) -> None:
    for node in waiting:
        if isinstance(node, ast.Break | ast.Continue):
            raise scope.refuse(node, "leaving a loop through a 'finally'")
        if not isinstance(node, ast.For | ast.While):
            waiting += ast.iter_child_nodes(node)
