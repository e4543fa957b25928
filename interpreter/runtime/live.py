"""Which rules and actions are in force.

Each event and define has a slot, its hook, that lists them in order. The lists are mended when a thing enters or
leaves play, so rules that are not live cost nothing.
"""

from bisect import insort
from collections.abc import Sequence
from typing import Any

from .errors import Fault, charge, not_running
from .routines import Ability, Event, Grant, Live
from .state import State
from .texts import describe, with_article
from .things import GRANTS, Kind, Player, Thing
from .values import UNSET

_FEW = 32


def in_play(values: list[Any], thing: Thing | None) -> bool:
    while thing is not None and not isinstance(thing, Player):
        zone = values[thing.at]
        if zone is None or not zone.in_play:
            return False
        thing = zone.holder
    return True


def refresh(state: State, things: Sequence[Thing], lost: Sequence[Grant] = ()) -> None:
    """Mends the lists after these things moved or changed abilities."""
    values = state.values
    added: dict[int, list[Live]] = {}
    for gone in lost:
        added.update({hook: [] for routine in gone.ability.routines for hook in routine.hooks})
    touched: set[Thing | None] = set()
    for root in things:
        playing = in_play(values, root)
        family = [root]
        for thing in family:
            if thing in touched:
                continue
            touched.add(thing)
            for zone in thing.zones:
                if zone.in_play:
                    family += state.contents[zone.index]
            if thing.kind.routines or values[thing.at + GRANTS]:
                for live in _lives(values, thing):
                    for hook in live[0].hooks:
                        entries = added.setdefault(hook, [])
                        if playing:
                            entries.append(live)
    for hook, entries in added.items():
        state.steps -= len(values[hook]) >> 2
        lives = [live for live in values[hook] if live[1] not in touched]
        values[hook] = tuple(_merged(state, lives, entries) if entries else lives)
    charge(state, len(touched))


def _lives(values: list[Any], thing: Thing) -> list[Live]:
    lives: list[Live] = [(routine, thing, ()) for routine in thing.kind.routines]
    for ability, arguments, _ in values[thing.at + GRANTS]:
        for routine in ability.routines:
            lives.append((routine, thing, arguments))
    return lives


def _merged(state: State, lives: list[Live], entries: list[Live]) -> list[Live]:
    """By priority, then the game's own first, then in zone order."""
    if len(entries) == 1 and not lives:
        return entries
    positions: dict[Thing, int] = {}

    def order(live: Live) -> list[int]:
        path: list[int] = []
        thing = live[1]
        while thing is not None and (zone := state.values[thing.at]) is not None:
            things = state.contents[zone.index]
            if len(things) > _FEW and thing not in positions:
                positions.update(zip(things, range(len(things)), strict=True))
            path += positions[thing] if len(things) > _FEW else things.index(thing), zone.plan.order
            thing = zone.holder
        if isinstance(thing, Player):
            path += thing.index, len(state.compiled.zones)
        path.append(live[0].rank)
        return path[::-1]

    if len(entries) > _FEW:
        return sorted(lives + entries, key=order)
    for live in entries:
        insort(lives, live, key=order)
    return lives


def set_grants(state: State, thing: Thing, grants: tuple[Grant, ...]) -> None:
    slot = thing.at + GRANTS
    old, state.values[slot] = state.values[slot], grants
    if old != grants:
        charge(state, len(grants))
        refresh(state, [thing], old)
        if state.watcher is not None:
            state.watcher.changed(state, thing, "abilities", slot, old)


def of_kind(things: Sequence[Thing], kind: Kind) -> Sequence[Thing]:
    for thing in things:
        if not issubclass(thing.kind.make, kind.make):
            raise Fault(f"this ability is for {with_article(kind.name)}, but this is {with_article(thing.kind.name)}")
    return things


def grant(state: State, things: Sequence[Thing], given: Grant) -> None:
    values, until = state.values, given.until
    if until is not None:
        if not until.grants:
            raise Fault(f"nothing in these rules lasts during '{until.name}', so an edit cannot either")
        if values[until.grants] is UNSET:
            not_running(until)
        values[until.grants] += tuple((thing, given) for thing in things)
    for thing in things:
        set_grants(state, thing, (*values[thing.at + GRANTS], given))


def revoke(state: State, things: Sequence[Thing], ability: Ability) -> None:
    charge(state, len(things))
    for thing in things:
        set_grants(state, thing, tuple(held for held in state.values[thing.at + GRANTS] if held.ability is not ability))


def expire(state: State, event: Event) -> None:
    for thing, given in state.values[event.grants]:
        held = list(state.values[thing.at + GRANTS])
        if given in held:
            held.remove(given)
            set_grants(state, thing, tuple(held))


def has_ability(state: State, thing: Thing, ability: Ability) -> bool:
    for held in state.values[thing.at + GRANTS]:  # noqa: SIM110 (hot)
        if held[0] is ability:
            return True
    return False


def has_rules(state: State, thing: Thing) -> bool:
    return bool(thing.kind.routines or state.values[thing.at + GRANTS])


def abilities(state: State, thing: Thing) -> tuple[str, ...]:
    return tuple(
        " ".join([ability.name.replace("_", " "), *(describe(state, argument) for argument in arguments)])
        for ability, arguments, _ in state.values[thing.at + GRANTS]
    )
