"""Replaces a branch with straight code, where doing the work in vain costs less than guessing the branch wrongly.

Branches on a game's own values are close to random, and wrong guesses take about half of native code's time.
"""

import re

from ....ir import low, walk
from ....runtime.model import Move
from ..prelude import lists

_HARMLESS = re.compile(r"\s*((local\.get (?!\$scratch)\S+|i64\.const \S+|i64\.add|i64\.sub)\s+){1,5}")


def selected(test: str, label: str, chosen: str, otherwise: str) -> str | None:
    """Leaves one of two words, if both are harmless to work out. `test` jumps to `label` for the second."""
    condition = test.removesuffix(f"br_if {label}")
    if f"{label} " in condition or condition == test:
        return None
    if not (_HARMLESS.fullmatch(f"{chosen} ") and _HARMLESS.fullmatch(f"{otherwise} ")):
        return None
    return (
        f"{condition} i64.extend_i32_u local.set $scratch {otherwise} {chosen} local.get $scratch i32.wrap_i64 select"
    )


def set_if(test: str, label: str, body: str) -> str | None:
    """For a branch that only sets a variable."""
    value, found, name = body.rpartition(" local.set ")
    text = selected(test, label, value, f"local.get {name}") if found and " " not in name else None
    return text and f"{text} local.set {name}"


def filtered(body: low.Block) -> low.Block:
    """Rewrites a loop's body that ends by adding an item to a list if a condition holds."""
    match body:
        case (*start, low.If(branches=(low.Branch(condition=wanted, body=(last,)),), otherwise=())):
            pass
        case (*start, low.If(branches=(low.Branch(condition=unwanted, body=(low.Continue(),)),), otherwise=()), last):
            wanted = unwanted.operand if isinstance(unwanted, low.Not) else low.Not(unwanted.span, unwanted)
        case _:
            return body
    match last:
        case low.Evaluate(value=low.CallMethod(owner=low.Read() as items, name="append", arguments=(item,))):
            return (*start, _append_if(items, wanted, item)) if _is_harmless(item) else body
    return body


def _append_if(items: low.Read, wanted: low.Expression, item: low.Expression) -> low.Statement:
    span = wanted.span
    if isinstance(wanted, low.Logical) and wanted.operator == "and":
        return low.If(span, (low.Branch(span, wanted.left, (_append_if(items, wanted.right, item),)),))
    flag = low.Not(span, low.Not(span, wanted))
    return low.Evaluate(span, low.Call(span, lists.append_if, (items, flag, item)))


def with_room(body: low.Block) -> tuple[low.Block, low.Read] | None:
    """If a loop's body ends by adding to a list, gives it without the test for room, and the list to make room in."""
    found = _without_test(body)
    mentions = found and [each for each in walk(*body) if getattr(each, "variable", None) is found[1].variable]
    return found if mentions and len(mentions) == 1 else None


def _without_test(body: low.Block) -> tuple[low.Block, low.Read] | None:
    match body:
        case (*start, low.If(branches=(branch,), otherwise=()) as last) if inner := _without_test(branch.body):
            return (*start, low.If(last.span, (low.Branch(branch.span, branch.condition, inner[0]),))), inner[1]
        case (*start, low.Evaluate(value=low.CallMethod(owner=low.Read() as items, name="append") as call)):
            given = (items, low.Constant(call.span, True), *call.arguments)
        case (
            *start,
            low.Evaluate(value=low.Call(function=lists.append_if, arguments=(low.Read() as items, *rest))),
        ):
            given = (items, *rest)
        case _:
            return None
    return (*start, low.Evaluate(items.span, low.Call(items.span, lists.put_next, given))), items


def _is_harmless(node: low.Expression) -> bool:
    match node:
        case low.Tuple(items=parts):
            return all(map(_is_harmless, parts))
        case low.Call(arguments=parts) if node.function is Move:
            return all(map(_is_harmless, parts))
        case low.Cast():  # a value that the condition refuses may not fit
            return False
    return isinstance(node, low.Read | low.Constant)
