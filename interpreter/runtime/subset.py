"""Marks for the native back end, which translates the runtime. `docs/native.md` describes the subset."""

from collections.abc import Callable
from typing import TypeVar

Function = TypeVar("Function", bound=Callable[..., object])

PYTHON_ONLY: set[Callable[..., object]] = set()
INLINED: set[Callable[..., object]] = set()
SPECIALISED: set[Callable[..., object]] = set()


def python_only(function: Function) -> Function:
    """Marks a function that may use all of Python. Native code that calls it hands its job over."""
    PYTHON_ONLY.add(function)
    return function


def inlined(function: Function) -> Function:
    """Marks a function that native code always inlines: a busy one, or one that shrinks once it is inlined."""
    INLINED.add(function)
    return function


def specialised(function: Function) -> Function:
    """Marks a busy function that takes many sorts of value. Native code has a copy for each sort that it is given."""
    SPECIALISED.add(function)
    return function
