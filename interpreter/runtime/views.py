"""A game as JSON-ready data: what one seat may know, or all of it."""

from typing import Any

from .asking import labels, prompt, taken_so_far
from .functions import whole
from .live import abilities
from .routines import Event
from .secrets import owner_bit, sees
from .state import State
from .texts import as_seen, describe, zone_name
from .things import CELL, Field, Thing, Zone
from .values import Word


def plain(state: State, value: Any, seat: int | None = None) -> Any:
    """Numbers, flags, texts, none and lists as Python's, and all else as it reads. With no seat, nothing is hidden."""
    if isinstance(value, Word):
        return value.name
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, Zone):
        value = state.contents[value.index]
    if isinstance(value, range) and len(value[:1001]) > 1000 and seat is not None:
        return f"{value[0]}..{value[-1]}"
    if isinstance(value, tuple | list | range):
        return [plain(state, item, seat) for item in whole(state, value)]
    text = describe(state, value)
    return str(text) if seat is None else as_seen(text, seat)


def view(state: State, seat: int) -> dict[str, Any]:
    compiled, values = state.compiled, state.values
    deciding = state.seat if state.frame else None
    result: dict[str, Any] = {
        "seat": seat,
        "deciding": deciding,
        "phases": [
            {"name": phase.name, "values": {name: plain(state, value, seat) for name, value in held.items()}}
            for phase, held in event_values(state, private=False)
            if phase.sort == "phase"
        ],
        "values": {
            field.name: plain(state, values[field.slot], seat) for field in compiled.tracks if not field.private
        },
        "zones": {plan.name: _zone(state, values[plan.slot], seat) for plan in compiled.zones},
        "players": [_thing(state, player, seat) for player in state.players],
    }
    if deciding == seat:
        result |= {"prompt": as_seen(prompt(state), seat), "choices": labels(state)}
        if taking := taken_so_far(state):
            result["taken"] = plain(state, taking[0], seat)
    if state.frame is None and state.ending is not None:
        winners, scores, reason = state.ending
        result["outcome"] = {
            "winners": [player.index for player in winners],
            "scores": list(scores),
            "reason": as_seen(reason, seat),
        }
    return result


def event_values(state: State, private: bool = True) -> list[tuple[Event, dict[str, Any]]]:
    """Each running phase and action with its own values, outermost first."""
    found = []
    outer: dict[Event, list[Any]] = {}
    for event, _, hidden, _ in state.entries():
        if isinstance(event, Event) and event.sort != "turns":
            held = outer.get(event) or state.values[event.first : event.past]
            pairs = zip(event.names, held, strict=False)
            found.append((event, {name: value for name, value in pairs if private or name not in event.private}))
            outer[event] = hidden
    return found[::-1]


def field_value(state: State, thing: Thing, field: Field) -> Any:
    value = getattr(thing, field.attribute)
    return state.values[value] if field.tracked else value


def _zone(state: State, zone: Zone, seat: int) -> list[dict[str, Any] | None]:
    """An unseen thing is `None`, or just its cell on a grid."""
    found: list[dict[str, Any] | None] = []
    for thing in state.contents[zone.index]:
        cell = state.values[thing.at + CELL]
        seen = _thing(state, thing, seat) if sees(state, seat, thing) else {}
        found.append((seen | {"cell": str(cell)} if cell else seen) or None)
    return found


def _thing(state: State, thing: Thing, seat: int) -> dict[str, Any]:
    own = owner_bit(state.values, thing) >> seat & 1
    result = {"name": thing.name, "kind": thing.kind.name, "shown": as_seen(describe(state, thing), seat)}
    fields = {field.name: field_value(state, thing, field) for field in thing.kind.fields if own or not field.private}
    parts = {
        "values": {
            name: as_seen(zone_name(state, value), seat) if isinstance(value, Zone) else plain(state, value, seat)
            for name, value in fields.items()
        },
        "abilities": list(abilities(state, thing)),
        "zones": {zone.plan.name: _zone(state, zone, seat) for zone in thing.zones},
    }
    return result | {name: part for name, part in parts.items() if part}
