"""Which rules and actions are in force.

Each event and define has a slot, its hook, that lists them in order. The lists are mended when a thing enters or
leaves play, so rules that are not live cost nothing.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from .errors import Fault, charge, not_running
from .routines import Ability, Action, Event, Grant, Live, Rule
from .state import State
from .texts import describe, with_article
from .things import GRANTS, Kind, Player, Thing
from .values import UNSET


def in_play(values: list[Any], thing: Thing | None) -> bool:
    while thing is not None and not isinstance(thing, Player):
        zone = values[thing.at]
        if zone is None or not zone.in_play:
            return False
        thing = zone.holder
    return True


def hooks_of(routine: Rule | Action) -> tuple[int, ...]:
    return routine.hooks if isinstance(routine, Action) else (routine.hook,)


def refresh(state: State, things: Sequence[Thing], lost: Sequence[Grant] = ()) -> None:
    """Mends the lists after these things moved or changed abilities."""
    values = state.values
    added: dict[int, list[Live]] = {
        hook: [] for grant in lost for routine in grant.ability.routines for hook in hooks_of(routine)
    }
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
            for live in _lives(values, thing):
                for hook in hooks_of(live[0]):
                    entries = added.setdefault(hook, [])
                    if playing:
                        entries.append(live)
    places: dict[Thing | None, tuple[int, ...]] = {None: ()}
    for hook, entries in added.items():
        charge(state, len(values[hook]))
        lives = [live for live in values[hook] if live[1] not in touched] + entries
        if entries and len(lives) > 1:
            lives.sort(key=lambda live: (getattr(live[0], "rank", 0), _place(state, live[1], places)))
        values[hook] = tuple(lives)


def _lives(values: list[Any], thing: Thing) -> Iterator[Live]:
    for routine in thing.kind.routines:
        yield routine, thing, ()
    for ability, arguments, _ in values[thing.at + GRANTS]:
        for routine in ability.routines:
            yield routine, thing, arguments


def _place(state: State, thing: Thing | None, places: dict[Thing | None, tuple[int, ...]]) -> tuple[int, ...]:
    """Zone order: the game's zones, then each player and theirs; what a thing holds comes right after it."""
    if thing not in places:
        assert thing is not None
        if isinstance(thing, Player):
            places[thing] = (len(state.book.zones), thing.index)
        else:
            zone = state.values[thing.at]
            outer = (*_place(state, zone.holder, places), zone.plan.order)
            for position, neighbour in enumerate(state.contents[zone.index]):
                places[neighbour] = (*outer, position)
    return places[thing]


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


def abilities(state: State, thing: Thing) -> tuple[str, ...]:
    return tuple(
        " ".join([ability.name.replace("_", " "), *(describe(state, argument) for argument in arguments)])
        for ability, arguments, _ in state.values[thing.at + GRANTS]
    )
