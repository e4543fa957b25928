"""Small functions that only generated code calls: its checks, and the built-in values and fields."""

from collections.abc import Sequence
from typing import NoReturn

from .errors import NONE_HINT, NoOwner, UnlocatedError, none_error
from .lists import scanned
from .model import Event, Kind, Player, State, Thing, Value, Zone
from .texts import with_article


def value_is_none() -> NoReturn:
    raise none_error()


def owner_is_none(written: str, member: str, cause: str) -> NoReturn:
    """`member` is the field to be read, if there is one, and `cause` is why the value is `none`, if that is known."""
    if member:
        raise NoOwner(written, member, cause)
    raise UnlocatedError(f"'{written}' is none here, because {cause}", NONE_HINT)


def division_by_zero() -> NoReturn:
    raise UnlocatedError("this divides by zero")


def still_of_kind(thing: Thing | None, kind: Kind, written: str, member: str) -> Thing | None:
    """Checks that a value whose kind was tested earlier is still of that kind. `member` is the field to be read."""
    if thing is None or kind.number <= thing.kind.number < kind.past:
        return thing
    lack = f"which has no '{member}'" if member else f"and {with_article(kind.name)} is needed"
    hint = "It has changed since its kind was tested. Test it again."
    raise UnlocatedError(f"'{written}' is {with_article(thing.kind.name)} here, {lack}", hint)


def check_kinds(state: State, value: Value, kind: Kind, wanted: str) -> None:
    """Checks a thing, a zone, or lists of them, about to be stored. `wanted` says what the place takes."""
    if isinstance(value, tuple):
        for item in scanned(state, value):
            check_kinds(state, item, kind, wanted)
    elif isinstance(value, Thing | Zone):
        found = value.kind if isinstance(value, Thing) else value.plan.kind
        if not kind.number <= found.number < kind.past:
            name = found.name if isinstance(value, Thing) else f"zone of {found.name}"
            raise UnlocatedError(f"{wanted}, so it cannot take {with_article(name)}")


def list_slot(slot: int, zone_slot: int, name: str, phase: str) -> int:
    """Checks that a value which an action uses as a list is not the zone of that name in one of its phases."""
    if slot == zone_slot:
        raise UnlocatedError(f"'{name}' is a zone in '{phase}', and this action uses it as a list")
    return slot


def holder(state: State, thing: Thing) -> Thing | None:
    zone = state.where[thing.index]
    return zone.holder if zone else None


def winners(state: State) -> Sequence[Player]:
    return state.ending.winners if state.ending else ()


def ending(state: State) -> str:
    return state.ending.reason if state.ending else ""


def result_of(state: State, event: Event, restored: bool) -> Sequence[Value]:
    """The final values of an event that has just ended. If its slots were `restored`, they are in `state.kept`."""
    return tuple(state.kept if restored else state.values[event.first : event.end])
