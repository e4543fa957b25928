"""What a seat saw in version 0.1.0.

A fresh deal keeps a changed secret only if the seat's view stays the same, so an old deal depends on what views held
then. Do not improve this, or replace it with `runtime/views.py`, which is free to change.
"""

from ...runtime.asking import taken_so_far
from ...runtime.choice_texts import labels, prompt
from ...runtime.fields import field_value, game_zone
from ...runtime.live import abilities
from ...runtime.model import Player, State, Thing, Value, Zone
from ...runtime.secret_text import as_seen
from ...runtime.texts import describe, zone_name
from ...runtime.values import EnumValue
from ...runtime.views import event_values


def sees(state: State, seat: int, thing: Thing) -> bool:
    while not state.revealed[thing.index] >> seat & 1:
        zone = state.where[thing.index]
        if zone is None:
            return False
        if zone.viewers is not None:
            return bool(zone.viewers >> seat & 1)
        assert zone.holder is not None
        if zone.private:
            return _owns(state, seat, zone.holder)
        thing = zone.holder
    return True


def _owns(state: State, seat: int, thing: Thing | None) -> bool:
    while thing is not None and not isinstance(thing, Player):
        zone = state.where[thing.index]
        thing = zone.holder if zone else None
    return thing is not None and thing.index == seat


def view(state: State, seat: int) -> list[object]:
    """It is only ever compared with another, so its parts have no names."""

    def plain(value: Value) -> object:
        if isinstance(value, EnumValue):
            return value.name
        if value is None or isinstance(value, int):
            return value
        if isinstance(value, Zone):
            value = state.contents[value.index]
        if isinstance(value, range) and len(value[:1001]) > 1000:
            return value[0], value[-1]
        if isinstance(value, tuple | list | range):
            return [plain(item) for item in value]
        return as_seen(describe(state, value), seat)

    def contents(zone: Zone) -> object:
        return [
            (sees(state, seat, thing) and looks(thing), str(state.cell_of[thing.index]))
            for thing in state.contents[zone.index]
        ]

    def looks(thing: Thing) -> object:
        own = _owns(state, seat, thing)
        values = [field_value(state, thing, field) for field in thing.kind.fields if own or not field.private]
        shown = [as_seen(zone_name(state, each), seat) if isinstance(each, Zone) else plain(each) for each in values]
        held = [contents(zone) for zone in thing.zones]
        return thing.name, thing.kind.name, plain(thing), shown, list(abilities(state, thing)), held

    deciding = state.seat if state.frame else None
    seen: list[object] = [
        deciding,
        [
            (event.name, [plain(value) for name, value in held.items() if name not in event.private])
            for event, held in event_values(state)
            if event.sort == "phase"
        ],
        [plain(state.values[field.slot]) for field in state.compiled.tracks if not field.private],
        [contents(game_zone(state, plan)) for plan in state.compiled.zones],
        [looks(player) for player in state.players],
    ]
    if deciding == seat:
        taking = taken_so_far(state)
        seen += [as_seen(prompt(state), seat), labels(state), taking and plain(taking.taken)]
    if state.frame is None and (ending := state.ending) is not None:
        seen += [[player.index for player in ending.winners], list(ending.scores), as_seen(ending.reason, seat)]
    return seen
