"""A function as the emitter takes it."""

import inspect
from enum import Enum, auto
from functools import cache
from types import FunctionType
from typing import TypeVar, get_args

from attrs import define

from ....ir import low, walk
from ....runtime.subset import INLINED, SPECIALISED
from .. import prelude
from ..shapes import A_NONE, Shape, annotated, typed
from ..translator import translate


class Origin(Enum):
    RULES = auto()
    RUNTIME = auto()
    PRELUDE = auto()


@define(eq=False)
class Callee:
    name: str
    origin: Origin
    parameters: tuple[low.Variable, ...]
    body: low.Block
    result: Shape
    size: int
    """In nodes."""
    changing: frozenset[low.Variable]
    """The variables that are set in more than one place."""
    defaults: tuple[object, ...] = ()
    generic: object = None
    """The annotation of its result, if that has type variables."""
    always_inlined: bool = False
    is_specialised: bool = False


def rules_callee(definition: low.Definition) -> Callee:
    function, body = definition.function, definition.body
    result = typed(function.result, function.optional) if function.result else A_NONE
    return Callee(
        f"line{function.span.line}", Origin.RULES, (low.STATE, *function.parameters), body, result, *_survey(body)
    )


@cache
def runtime_callee(function: FunctionType, starred: int, limits: tuple[object, ...]) -> Callee:
    """`limits` only keeps a translation from being used after they have changed."""
    parameters, result, body = translate(function, starred)
    origin = Origin.PRELUDE if function.__module__.startswith(prelude.__name__) else Origin.RUNTIME
    return Callee(
        function.__qualname__,
        origin,
        parameters,
        body,
        annotated(result),
        *_survey(body),
        function.__defaults__ or (),
        result if _has_type_variables(result) else None,
        # A function that passes its arguments on is only quick if it is known what it passes them to.
        function in INLINED or takes_starred(function),
        function in SPECIALISED,
    )


def _has_type_variables(annotation: object) -> bool:
    return isinstance(annotation, TypeVar) or any(map(_has_type_variables, get_args(annotation)))


def takes_starred(function: FunctionType) -> bool:
    return bool(function.__code__.co_flags & inspect.CO_VARARGS)


def _survey(body: low.Block) -> tuple[int, frozenset[low.Variable]]:
    nodes = list(walk(*body))
    return len(nodes), frozenset([node.variable for node in nodes if type(node) is low.Assign])
