"""What is worth saying about a thing when the rulebook does not say."""

from collections import Counter
from collections.abc import Mapping

from ...runtime.live import abilities
from ...runtime.model import Thing, Value, Zone
from ...runtime.values import BLANK
from ..records.boards import Gauge
from ..sight import Sight
from ..words import spoken

MOST_DETAILED = 12


def gauges(fields: Mapping[str, object]) -> dict[str, Gauge]:
    """The numbers that have a `max_` field beside them, by field."""
    return {
        name: Gauge(spoken(name), value, most)
        for name, value in fields.items()
        if type(value) is int and type(most := fields.get(f"max_{name}")) is int
    }


def notable(sight: Sight, fields: Mapping[str, Value]) -> list[str]:
    """The fields that are not zero, false or empty, each with its value."""
    return [
        spoken(name) if value is True else f"{spoken(name)} {sight.text(value)}"
        for name, value in fields.items()
        if value not in (None, "", (), BLANK) and value is not False and not (type(value) is int and value == 0)
    ]


def tracks_and_abilities(sight: Sight, thing: Thing) -> list[str]:
    levels = gauges(sight.fields(thing))
    figures = [f"{gauge.name} {gauge.value}/{gauge.most}" for gauge in levels.values()]
    tracks = sight.fields(thing, tracked_only=True)
    notes = notable(sight, {name: tracks[name] for name in tracks if name.removeprefix("max_") not in levels})
    return [*figures, *notes, *map(sight.text, abilities(sight.state, thing))]


def on_each_place(sight: Sight, board: Zone) -> dict[Thing, list[str]]:
    """For each place of a map: its tracks, what its zones hold, and the players and things whose tracks name it."""
    state = sight.state
    found = {place: tracks_and_abilities(sight, place) for place in board.places}
    for place, notes in found.items():
        zones = (zone for zone in place.zones if not zone.plan.bookkeeping)
        held = Counter(sight.text(thing) for zone in zones for thing in state.contents[zone.index])
        notes += (text if count == 1 else f"{text} ({count})" for text, count in held.items())
    others = (thing for zone in state.zones() if zone is not board for thing in state.contents[zone.index])
    for visitor in [*state.players, *(thing for thing in others if thing.kind.track_count and sight.sees(thing))]:
        tracks = sight.fields(visitor, tracked_only=True)
        places = {name: value for name, value in tracks.items() if isinstance(value, Thing) and value in found}
        for name, place in places.items():
            found[place].append(sight.text(visitor) + f" ({spoken(name)})" * (len(places) > 1))
    return found
