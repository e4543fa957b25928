"""The errors that a rulebook can cause in play."""

from collections.abc import Sequence
from typing import NoReturn, TypeVar

from attrs import frozen

from ...grammar.diagnostics import Diagnostic
from ...grammar.source import Span
from . import limits

Item = TypeVar("Item")

NONE_HINT = "Guard it with 'if … is not none'."


class RuleError(Exception):
    """The rules asked for something that cannot be done."""

    def __init__(self, diagnostic: Diagnostic, chain: tuple[str, ...] = ()) -> None:
        super().__init__(diagnostic, chain)
        self.diagnostic = diagnostic
        self.chain = chain
        """The names of the running phases, actions and rules, outermost first."""

    def __str__(self) -> str:
        return str(self.diagnostic)


class UnlocatedError(Exception):
    """A rule error as the runtime raises it. `locating.py` adds the rulebook's line, and makes it a `RuleError`."""

    def __init__(self, message: str, hint: str = "", span: Span | None = None) -> None:
        self.message = message
        self.hint = hint
        self.span = span


class FailedExpect(UnlocatedError):
    """An `expect` line does not hold. `values` pairs each part of it, as written, with that part's value."""

    def __init__(self, span: Span, reason: str, values: Sequence[tuple[str, str]]) -> None:
        found = "\n".join(f"  {written} is {value}" for written, value in values)
        super().__init__(reason or "this does not hold", found, span)
        self.values = tuple(values)


class NotSetUp(UnlocatedError):
    """Code that runs during set-up read a field or a zone that is not there yet."""


class NoOwner(UnlocatedError):
    """A field or a define of `none` was read."""

    def __init__(self, owner: str, name: str, cause: str) -> None:
        because = f", because {cause}" if cause else ""
        super().__init__(f"'{owner}' is none here{because}, so it has no '{name}'", NONE_HINT)


@frozen
class Breach:
    """A broken invariant."""

    name: str
    span: Span
    reason: str
    values: tuple[tuple[str, str], ...]
    """The parts of the failed `expect` as they are written, each with its value."""
    diagnostic: Diagnostic

    def __str__(self) -> str:
        return str(self.diagnostic)


def present(value: Item | None) -> Item:
    """Returns the value, or raises a rule error if it is `none`."""
    if value is None:
        raise none_error()
    return value


def length(items: Sequence[object]) -> int:
    """Like `len`, but raises a rule error for a range whose length does not fit in 64 bits."""
    if isinstance(items, range) and items and abs(items[-1] - items[0]) >= limits.LARGEST:
        raise uncountable()
    return len(items)


def none_error() -> UnlocatedError:
    return UnlocatedError("this needs a value, but something in it is none", NONE_HINT)


def uncountable() -> UnlocatedError:
    return UnlocatedError(f"this list is longer than the limit of {limits.ITEMS:,} items")


def out_of_memory() -> UnlocatedError:
    hint = "Look for long lists or texts that are kept, or for a loop that never ends."
    return UnlocatedError(f"this passes the limit of {limits.MEGABYTES} MB of memory for one game", hint)


def circular() -> UnlocatedError:
    return UnlocatedError("this goes round in circles, or passes the limit on nesting")


def overflow() -> NoReturn:
    raise UnlocatedError(f"this number passes the limit of 64 bits ({limits.LARGEST:,})")


def within_64_bits(number: int) -> int:
    return number if limits.SMALLEST <= number <= limits.LARGEST else overflow()


def too_long() -> NoReturn:
    raise UnlocatedError(f"this passes the limit of {limits.ITEMS:,} items in a list or a text")


def board_too_long() -> NoReturn:
    raise UnlocatedError(f"this passes the limit of {limits.PANELS:,} lines shown on a board")


def too_many_combinations() -> NoReturn:
    raise UnlocatedError(f"this passes the limit of {limits.COMBINATIONS:,} combinations tried for one decision")


def defines_too_deep(name: str) -> NoReturn:
    hint = "Does it use itself without end?"
    raise UnlocatedError(f"'{name}' passes the limit of defines {limits.DEFINE_DEPTH} deep", hint)
