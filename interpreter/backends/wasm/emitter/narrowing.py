"""What a condition shows about the classes of variables. Knowing them only makes code quicker."""

from typing import cast, get_args

from ....ir import low, walk
from .. import shapes
from ..shapes import ANY, NONE

Narrowing = dict[low.Variable, int]
"""The classes that each of some variables may have. It is never changed in place."""


def tested_classes(test: low.Call) -> int:
    """Those of `isinstance(value, classes)`, or of `type(value, cls)`, which stands for `type(value) is cls`."""
    named = cast(low.Constant, test.arguments[1]).value
    if test.function is type:
        return shapes.NUMBER if named is int else shapes.only(cast(type, named))
    return shapes.family(*cast(tuple[type, ...], named if isinstance(named, tuple) else get_args(named) or (named,)))


def given(known: Narrowing, condition: low.Expression, outcome: bool, changing: frozenset[low.Variable]) -> Narrowing:
    """What is known once a condition has come out this way. `changing` are the variables that can be set again."""
    match condition:
        case low.Not():
            return given(known, condition.operand, not outcome, changing)
        case low.Logical() if (condition.operator == "and") == outcome:
            first = given(known, condition.left, outcome, changing)
            if first is not known and not changing.isdisjoint(first):
                first = without(first, {each.variable for each in walk(condition.right) if type(each) is low.Assign})
            return given(first, condition.right, outcome, changing)
        case (
            low.IsNone(value=low.Read() as read)
            | low.Comparison(operator="is", left=low.Read() as read, right=low.Constant(value=None))
        ):
            classes = NONE if outcome else ~NONE
        case low.Call(arguments=(low.Read() as read, _)) if condition.function in (isinstance, type):
            classes = tested_classes(condition) if outcome else ~tested_classes(condition)
        case low.Read() as read if outcome:
            classes = ~NONE
        case _:
            return known
    return known | {read.variable: known.get(read.variable, ANY | shapes.BITS) & classes}


def without(known: Narrowing, variables: frozenset[low.Variable] | set[low.Variable]) -> Narrowing:
    return {variable: classes for variable, classes in known.items() if variable not in variables}


def merged(*paths: Narrowing) -> Narrowing:
    """What is known where these paths meet."""
    found = paths[0]
    for other in paths[1:]:
        if other is not found:
            found = {variable: classes | other[variable] for variable, classes in found.items() if variable in other}
    return found
