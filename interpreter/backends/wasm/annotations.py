"""Reads the runtime's annotations, some of which are written as texts."""

from collections.abc import Mapping
from typing import ForwardRef


def resolved(annotation: object, names: Mapping[str, object]) -> object:
    """`names` are the globals of the module that it was written in."""
    while isinstance(annotation, str | ForwardRef):
        annotation = eval(annotation if isinstance(annotation, str) else annotation.__forward_arg__, dict(names))
    return annotation
