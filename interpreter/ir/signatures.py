"""Reads from a runtime function's annotations whether it takes the state, and where it takes or gives `none`."""

from collections.abc import Callable
from functools import cache
from types import NoneType, UnionType
from typing import NamedTuple, TypeVar, Union, get_args, get_origin, get_type_hints

import attrs

from ..runtime import model


class Signature(NamedTuple):
    takes_state: bool
    takes_none: tuple[bool, ...]
    gives_none: bool


@cache
def signature(function: Callable[..., object]) -> Signature:
    hints = get_type_hints(function, localns=vars(model))  # `Value` names the records in quotes
    if isinstance(function, type):
        names = [field.name for field in attrs.fields(function)] if attrs.has(function) else list(hints)
        return Signature(False, tuple(_allows_none(hints[name]) for name in names), False)
    result = hints.pop("return")
    return Signature(
        next(iter(hints.values()), None) is model.State, tuple(map(_allows_none, hints.values())), _allows_none(result)
    )


def _allows_none(annotation: object) -> bool:
    if isinstance(annotation, TypeVar):
        return annotation.__bound__ is None or _allows_none(annotation.__bound__)
    if get_origin(annotation) in (Union, UnionType):
        return any(map(_allows_none, get_args(annotation)))
    return annotation in (NoneType, object)
