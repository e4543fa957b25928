"""Lays out a game's components, as printed and unshuffled, for a number of players and a choice of options."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from .compiled_rules import CompiledRules
from .errors import Fault
from .lifecycle import allocate, count_in, fill, make_zone, printed_look
from .live import refresh
from .loop import attempt
from .routines import Grant
from .state import State
from .things import EVERYONE, GRANTS, REVEALED, Card, Player, Thing, Zone
from .zones import arrive


def set_up(compiled: CompiledRules, players: int, options: Mapping[str, Any]) -> State:
    """Options are given as the runtime holds them, but with cards in place of things."""
    state = State(compiled)
    attempt(state, _set_up, players, options)
    return state


def _set_up(state: State, players: int, options: Mapping[str, Any]) -> None:
    compiled, values = state.compiled, state.values
    for name, option in compiled.options.items():
        values[option.slot] = options[name]
    count_in(state, players)
    state.players = tuple(_seat(compiled, index) for index in range(players))
    for plan in compiled.zones:
        values[plan.slot] = make_zone(state, plan, None)
    for player in state.players:
        allocate(state, player, player.index, f"player:{player.seat}", f"Player {player.seat}")
        player.next, player.previous = state.players[player.seat % players], state.players[player.index - 1]
        values[player.at + REVEALED] = EVERYONE
    homes = {thing: zone for zone in list(state.zones()) for thing in _print(state, zone)}
    first_copies = {thing.card: thing for thing in reversed(homes)}

    def resolved(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(resolved, value))
        return first_copies.get(value) if isinstance(value, Card) else value

    for option in compiled.options.values():
        values[option.slot] = resolved(values[option.slot])
    for thing, zone in homes.items():
        assert thing.card is not None
        thing.given = {field: resolved(value) for field, value in thing.card.given.items()}
        values[thing.at] = zone
        state.contents[zone.index].append(thing)
    things = [*state.players, *homes]
    _fill_values(state, things)
    for thing in homes:
        assert thing.card is not None
        thing.grants = values[thing.at + GRANTS] = tuple(
            Grant(ability, tuple(given(state, thing) if callable(given) else resolved(given) for given in arguments))
            for ability, arguments, _ in thing.card.grants
        )
    _mark_alike(things)
    _seat_in_limited_zones(state)
    refresh(state, [thing for thing in things if thing.kind.active or thing.grants])


def _seat(compiled: CompiledRules, index: int) -> Player:
    player = compiled.player.make()
    assert isinstance(player, Player)
    player.index, player.seat = index, index + 1
    player.card, player.given, player.grants = None, {}, ()
    return player


def _print(state: State, zone: Zone) -> list[Thing]:
    things: list[Thing] = []
    for card in zone.plan.cards:
        try:
            first = count_in(state, card.copies)
            for number in range(first, first + card.copies):
                thing = card.kind.make()
                thing.card = card
                allocate(state, thing, number, f"{zone.key}:{len(things) + 1}", card.name)
                things.append(thing)
        except Fault as fault:
            raise Fault(fault.message, span=fault.span or card.span) from None
    return things


def _fill_values(state: State, things: list[Thing]) -> None:
    having: dict[Any, list[Thing]] = {}
    for thing in things:
        for field in thing.kind.fields:
            having.setdefault(field, []).append(thing)
    for field in state.compiled.order:
        if field in state.compiled.tracks:
            first = state.compiled.tracks[field]
            state.values[field.slot] = first(state, None) if callable(first) else first
        for thing in having.get(field, ()):
            fill(state, thing, field)


def _mark_alike(things: list[Thing]) -> None:
    looks = [printed_look(thing) for thing in things]
    copies = Counter(looks)
    numbers = {look: number for number, look in enumerate(copies)}
    for thing, look in zip(things, looks, strict=True):
        created = thing.kind.created
        thing.unique = bool(thing.zones) or isinstance(thing, Player) or (copies[look] == 1 and not created)
        thing.look = thing if thing.unique else look if created else numbers[look]


def _seat_in_limited_zones(state: State) -> None:
    """A deck's `holds` may read values that were not there yet when it was filled."""
    for zone in list(state.zones()):
        if not zone.plain:
            things, state.contents[zone.index] = state.contents[zone.index], []
            for thing in things:
                try:
                    arrive(state, thing, None, zone)
                except Fault as fault:
                    raise Fault(fault.message, span=zone.plan.span) from None
