"""The things, cells, zones and values that a choice involves, as plain data that one seat may know."""

from collections.abc import Iterator
from typing import Literal

from attrs import frozen

from ..runtime.model import Action, Cell, Move, Question, State, Thing, Value, Zone
from ..runtime.secret_text import as_seen
from ..runtime.texts import describe, zone_name
from ..runtime.values import EnumValue
from .ids import Ids


@frozen
class Operand:
    """One value in a choice. `attrs.asdict` makes it ready for JSON."""

    sort: Literal["thing", "cell", "zone", "list", "value"]
    text: str
    """As the chooser reads it, so an unseen card is "a Card"."""
    id: str | None = None
    """The chooser's name for a thing, cell or zone. A thing has one for as long as it stays in the chooser's sight."""
    value: "int | str | tuple[Operand, ...] | None" = None
    """A number, flag or text itself, an enum value's name, the text of a die or a roll, or a list's items."""


def operand(state: State, value: Value, ids: Ids) -> Operand:
    """Describes a value as the seat `ids.seat` may know it."""
    told = zone_name(state, value) if isinstance(value, Zone) else describe(state, value)
    text = str(told) if ids.seat is None else as_seen(told, ids.seat)
    match value:
        case Thing():
            return Operand("thing", text, ids.of(value))
        case Cell():
            return Operand("cell", text, ids.of(value))
        case Zone():
            return Operand("zone", text, ids.of(value))
        case tuple() | list() | range():
            return Operand("list", text, value=tuple(operand(state, item, ids) for item in value))
        case EnumValue():
            return Operand("value", text, value=value.name)
        case int() | None:
            return Operand("value", text, value=value)
    return Operand("value", text, value=text)


def named_values(move: Move) -> Iterator[tuple[str, Value]]:
    """An action's `choose` values, or the one answer to an `ask … for`, by the names that the rules give them."""
    routine = move.live.routine
    names = routine.names if isinstance(routine, Action) else (routine.name,) if isinstance(routine, Question) else ()
    # `names` lists an action's tracks after its parameters. The tracks have no values yet, so `zip` drops them.
    return zip(names, move.values, strict=False)


def operands_of(state: State, move: Move, ids: Ids) -> dict[str, Operand]:
    return {name: operand(state, value, ids) for name, value in named_values(move)}


def owner_of(state: State, move: Move, ids: Ids) -> Operand | None:
    owner = move.live.owner
    return None if owner is None else operand(state, owner, ids)
