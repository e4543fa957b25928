"""Marks the edge of the code that the native back end translates. `docs/native.md` describes the subset."""

from collections.abc import Callable
from typing import TypeVar

Function = TypeVar("Function", bound=Callable[..., object])

PYTHON_ONLY: set[Callable[..., object]] = set()


def python_only(function: Function) -> Function:
    """Marks a function that may use all of Python. Native code that calls it hands its job over."""
    PYTHON_ONLY.add(function)
    return function
