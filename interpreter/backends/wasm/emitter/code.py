"""A function's text before it is linked into a module."""

import re
from collections.abc import Callable
from typing import NamedTuple

from .....grammar.source import Span
from ..shapes import Shape
from .callees import Callee


class Word(NamedTuple):
    """A constant that lies in memory."""

    value: object


class Address(NamedTuple):
    """The bottom half of such a word."""

    value: object


class Name(NamedTuple):
    """A function's. With `shapes`, it is that of a copy which is only for such arguments."""

    callee: Callee
    shapes: tuple[Shape, ...] = ()


class Table(NamedTuple):
    """The address of some bytes."""

    data: bytes


class Jumps(NamedTuple):
    """The address of a table that has, for each number, the index of a function for an indirect call."""

    callees: dict[int, Callee]


class Site(NamedTuple):
    """The number that a profile knows a part of the rulebook by."""

    span: Span


Need = Word | Address | Name | Table | Jumps | Site

_REFERENCE = re.compile(r"@(\d+)")


class Code(NamedTuple):
    text: str
    """What follows the function's name. `@n` stands for `needs[n]`."""
    needs: list[Need]
    reads: dict[str, int]
    """The classes from which each field is read."""
    is_general: bool
    """Whether it would do for any rulebook."""

    def linked(self, resolve: Callable[[Need], object]) -> str:
        return _REFERENCE.sub(lambda found: str(resolve(self.needs[int(found[1])])), self.text)
