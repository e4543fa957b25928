"""Small functions that only generated code calls: its checks, and the built-in values and fields."""

from collections.abc import Sequence
from typing import NoReturn

from . import limits
from .errors import NoOwner, UnlocatedError, none_error, overflow
from .model import Event, Kind, Player, State, Thing, Value
from .secret_text import as_seen


def value_is_none() -> NoReturn:
    raise none_error()


def owner_is_none(written: str, member: str) -> NoReturn:
    raise NoOwner(written, member)


def division_by_zero() -> NoReturn:
    raise UnlocatedError("this divides by zero")


def within_64_bits(number: int) -> int:
    return number if limits.SMALLEST <= number <= limits.LARGEST else overflow()


def still_of_kind(thing: Thing | None, kind: Kind, written: str, member: str) -> Thing | None:
    """Checks that a value whose kind was tested earlier is still of that kind. `member` is the field to be read."""
    if thing is None or kind.number <= thing.kind.number < kind.past:
        return thing
    lack = f"which has no '{member}'" if member else f"and a {kind.name} is needed"
    hint = "It has changed since its kind was tested. Test it again."
    raise UnlocatedError(f"'{written}' is a {thing.kind.name} here, {lack}", hint)


def as_viewed(state: State, text: str) -> str:
    return as_seen(text, state.viewer)


def holder(state: State, thing: Thing) -> Thing | None:
    zone = state.where[thing.index]
    return zone.holder if zone else None


def winners(state: State) -> Sequence[Player]:
    return state.ending.winners if state.ending else ()


def ending(state: State) -> str:
    return state.ending.reason if state.ending else ""


def result_of(state: State, event: Event, restored: bool) -> Sequence[Value]:
    """The final values of an event that has just ended. If its slots were `restored`, they are in `state.kept`."""
    return tuple(state.kept if restored else state.values[event.first : event.past])
