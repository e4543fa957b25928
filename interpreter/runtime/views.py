"""A game as JSON-ready data: what one seat may know, or all of it."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from .asking import taken_so_far
from .choice_texts import labels, prompt
from .fields import field_value, game_zone
from .lists import scanned
from .live import abilities
from .model import Event, EventEntry, State, Thing, Value, Zone
from .piles import copies_at
from .secret_text import as_seen
from .secrets import event_value_viewers, field_viewers, sees
from .simultaneous import finished_reply, gathering, turned_to, waiting_seats
from .tables import is_pair, key_of, value_of
from .texts import describe, zone_name
from .values import Die, EnumValue

Plain: TypeAlias = int | bool | str | Sequence["Plain"] | Mapping[str, "Plain"] | None
"""Data that can be written as JSON."""


class EventValues(NamedTuple):
    event: Event
    values: dict[str, Value]


class Readable(NamedTuple):
    name: str
    value: Value
    viewers: int


def plain(state: State, value: Value, seat: int | None = None) -> Plain:
    """Converts a value to plain Python data. Things, cells, dice and rolls become the text that the seat would read.

    If `seat` is `None`, nothing is hidden.
    """
    if isinstance(value, EnumValue):
        return value.name
    if value is None or isinstance(value, int) or type(value) is str:
        return value
    if isinstance(value, Die):
        return _die_text(value)
    if isinstance(value, Zone):
        value = state.contents[value.index]
    if isinstance(value, range) and len(value[:1001]) > 1000 and seat is not None:
        return f"{value[0]}..{value[-1]}"
    if isinstance(value, tuple) and value and is_pair(value[0]):
        return {
            str(plain(state, key_of(pair), seat)): plain(state, value_of(pair), seat) for pair in scanned(state, value)
        }
    if isinstance(value, tuple | list | range):
        return [plain(state, item, seat) for item in scanned(state, value)]
    text = describe(state, value)
    return str(text) if seat is None else as_seen(text, seat)


@lru_cache(maxsize=4096)
def _die_text(die: Die) -> str:
    """A die with no name is written as all its faces, and a game may have hundreds."""
    return str(die)


def view(state: State, seat: int) -> dict[str, Plain]:
    compiled, values = state.compiled, state.values
    deciding, gathered, waiting = state.seat if state.frame else None, gathering(state), waiting_seats(state)
    if gathered is not None:  # `state.seat` would show who has begun an answer
        deciding = seat if seat in waiting else waiting[0]
    result: dict[str, Plain] = {
        "seat": seat,
        "deciding": deciding,
        "phases": [
            {"name": phase.name, "values": {name: plain(state, value, seat) for name, value in held.items()}}
            for phase, held in event_values(state, seat)
            if phase.sort == "phase"
        ],
        "values": {
            field.name: plain(state, values[field.slot], seat)
            for field in compiled.tracks
            if field_viewers(state, None, field) >> seat & 1
        },
        "zones": {plan.name: _zone(state, game_zone(state, plan), seat) for plan in compiled.zones},
        "players": [_thing(state, player, seat) for player in state.players],
    }
    if gathered is not None:
        result["waiting"] = list(waiting)
        if reply := finished_reply(state, seat):
            result["answer"] = plain(state, reply.answer, seat)
    if deciding == seat:
        own = turned_to(state, seat)
        result |= {"prompt": as_seen(prompt(own), seat), "choices": labels(own)}
        if taking := taken_so_far(own):
            result["taken"] = plain(state, taking.taken, seat)
    if state.frame is None and state.ending is not None:
        ending = state.ending
        result["outcome"] = {
            "winners": [player.index for player in ending.winners],
            "scores": list(ending.scores),
            "reason": as_seen(ending.reason, seat),
        }
    return result


def event_values(state: State, seat: int | None = None) -> list[EventValues]:
    """Each running phase and action with its own values, outermost first. Given a seat, only those that it may read."""
    found: list[EventValues] = []
    outer: dict[Event, list[Value]] = {}
    for entry in state.entries():
        if isinstance(entry, EventEntry):
            event = entry.routine
            values = readable_by(state, event, outer.get(event) or state.values[event.first : event.end])
            held = {each.name: each.value for each in values if seat is None or each.viewers >> seat & 1}
            found.append(EventValues(event, held))
            if entry.saved is not None:
                outer[event] = entry.saved.values
    return found[::-1]


def readable_by(state: State, event: Event, slots: Sequence[Value]) -> list[Readable]:
    """The values of one run of an event, given what that run holds in the event's slots."""
    found: list[Readable] = []
    for place, name in enumerate(event.names):
        shadow = slots[len(event.names) + place] if event.end > event.past else None
        found.append(Readable(name, slots[place], event_value_viewers(state, event, name, shadow)))
    return found


def _zone(state: State, zone: Zone, seat: int) -> list[dict[str, Plain] | None]:
    """A zone's things. One that the seat cannot see is `None`, or on a grid just its cell."""
    found: list[dict[str, Plain] | None] = []
    for thing in state.contents[zone.index]:
        cell = state.cell_of[thing.index]
        seen = _thing(state, thing, seat) if sees(state, seat, thing) else {}
        seen |= {"copies": copies_at(state, thing)} if zone.piles else {}
        found.append((seen | {"cell": str(cell)} if cell else seen) or None)
    return found


def _thing(state: State, thing: Thing, seat: int) -> dict[str, Plain]:
    result: dict[str, Plain] = {
        "name": thing.name,
        "kind": thing.kind.name,
        "shown": as_seen(describe(state, thing), seat),
    }
    readable = (
        field for field in thing.kind.fields if not field.private or field_viewers(state, thing, field) >> seat & 1
    )
    fields = {field.name: field_value(state, thing, field) for field in readable}
    parts: dict[str, Plain] = {
        "values": {
            name: as_seen(zone_name(state, value), seat) if isinstance(value, Zone) else plain(state, value, seat)
            for name, value in fields.items()
        },
        "abilities": list(abilities(state, thing)),
        "zones": {zone.plan.name: _zone(state, zone, seat) for zone in thing.zones},
    }
    return result | {name: part for name, part in parts.items() if part}
