"""Lays out a game's components, as printed and unshuffled, for a number of players and a choice of settings."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import cast

from attrs import Factory, define

from .allocation import count_in, new_index
from .errors import NoOwner, NotSetUp, UnlocatedError
from .fields import evaluate, field_value, fill, tracks_of
from .lifecycle import allocate, blank_thing, make_zone, printed_look
from .links import lay_map
from .live import refresh
from .loop import attempt
from .model import (
    EVERYONE,
    SET_BITS,
    UNFILLED,
    Card,
    CardValue,
    CompiledRules,
    Field,
    FirstValue,
    FixedValue,
    Grant,
    NamedCards,
    Pile,
    Player,
    Printed,
    PrintedGrant,
    State,
    Thing,
    Value,
    Zone,
)
from .tables import key_of, table_of, value_of
from .zones import arrive


@define
class Reprint:
    """The numbers that settings put in place of those printed on a card."""

    copies: int | None = None
    fields: dict[Field, int] = Factory(dict)
    tables: dict[Field, dict[Value, Value]] = Factory(dict)
    """For a field that holds a table, the keys that get other values."""
    arguments: dict[tuple[int, int], int] = Factory(dict)
    """By the place of the ability on the card, and of the argument in the ability."""


Reprints = Mapping[Card | None, Reprint]
_AS_PRINTED = Reprint()


def set_up(compiled: CompiledRules, players: int, options: Mapping[str, Printed], reprints: Reprints) -> State:
    state = State(compiled)
    attempt(state, _set_up, players, options, reprints)
    return state


def _set_up(state: State, players: int, options: Mapping[str, Printed], reprints: Reprints) -> None:
    compiled, values = state.compiled, state.values
    _seat_players(state, players)
    _set_early_options(state, options)
    for plan in compiled.zones:
        values[plan.slot] = make_zone(state, plan, None)
    for player in state.players:
        allocate(state, player)
    homes = {thing: zone for zone in list(state.zones()) for thing in _print(state, zone, reprints)}
    first_copies = {thing.card: thing for thing in reversed(homes)}

    def first_value(value: CardValue) -> FirstValue:
        return FixedValue(_resolved(value.cards, first_copies.get)) if isinstance(value, NamedCards) else value

    for name, option in compiled.options.items():
        values[option.slot] = _resolved(options[name], first_copies.get)
    piles = [pile for zone in dict.fromkeys(homes.values()) for pile in zone.piles]
    absent = {pile.first for pile in piles if not state.values[pile.slot]}  # each only shows what its copies are like
    state.things_present -= len(absent)
    for thing, zone in homes.items():
        assert thing.card is not None
        numbers = {field: FixedValue(value) for field, value in reprints.get(thing.card, _AS_PRINTED).fields.items()}
        thing.given = {field: first_value(value) for field, value in (thing.card.given | numbers).items()}
        if thing not in absent:
            state.where[thing.index] = zone
            state.contents[zone.index].append(thing)
    for zone in state.zones():
        if zone.plan.shape == "map":
            lay_map(zone, state.contents[zone.index])
    things = [*state.players, *homes]
    _fill_values(state, things, reprints)
    for thing in homes:
        assert thing.card is not None
        for printed in _printed_grants(thing.card, reprints.get(thing.card, _AS_PRINTED)):
            arguments = tuple(evaluate(state, first_value(given), thing) for given in printed.arguments)
            thing.grants += (Grant(printed.ability, arguments),)
        state.grants[thing.index] = thing.grants
    _mark_alike(things + [pile.first for pile in piles])  # a pile's first copy will have others like it
    for pile in piles:
        pile.first.first_tracks = tracks_of(state, pile.first)
    _fill_limited_zones(state)
    refresh(state, [thing for thing in things if thing.kind.active or thing.grants])


def _resolved(value: Printed, thing_for: Callable[[Card], Thing | None]) -> Value:
    if isinstance(value, tuple):
        return tuple([_resolved(item, thing_for) for item in value])
    return thing_for(value) if isinstance(value, Card) else cast(Value, value)


def _printed_grants(card: Card, reprint: Reprint) -> list[PrintedGrant]:
    grants = list(card.grants)
    for (ability, argument), value in reprint.arguments.items():
        arguments = list(grants[ability].arguments)
        arguments[argument] = FixedValue(value)
        grants[ability] = PrintedGrant(grants[ability].ability, tuple(arguments))
    return grants


def _seat_players(state: State, count: int) -> None:
    count_in(state, count)
    kind = state.compiled.player
    for seat in range(1, count + 1):
        index = new_index(state)
        printed: list[Value] = [UNFILLED] * kind.printed_count
        state.players += (Player(kind, index, f"player:{seat}", f"Player {seat}", None, {}, index, printed, seat=seat),)
        state.revealed[index] = EVERYONE
    for player in state.players:
        player.next, player.previous = state.players[player.seat % count], state.players[player.index - 1]


def _set_early_options(state: State, options: Mapping[str, Printed]) -> None:
    """The size of a grid may read an option before any card is printed, so a blank thing stands in for each card."""
    stand_ins: dict[Card, Thing] = {}

    def stand_in(card: Card) -> Thing:
        if card not in stand_ins:
            stand_ins[card] = blank_thing(card.kind, -1, "", card.name, card, {}, new_index(state))
        return stand_ins[card]

    for name, option in state.compiled.options.items():
        state.values[option.slot] = _resolved(options[name], stand_in)


def _print(state: State, zone: Zone, reprints: Reprints) -> list[Thing]:
    """Makes a thing for each copy of each card in a deck, or for the top of each pile."""
    things: list[Thing] = []
    for card in zone.plan.cards:
        try:
            copies = _copies(state, card, reprints.get(card, _AS_PRINTED))
            made = 1 if zone.plan.in_piles else copies
            first = count_in(state, made)
            for number in range(first, first + made):
                key = f"{zone.key}:{len(things) + 1}"
                things.append(blank_thing(card.kind, number, key, card.name, card, {}, new_index(state)))
                allocate(state, things[-1])
            if zone.plan.in_piles:
                zone.piles += (Pile(things[-1], len(state.values)),)
                state.values.append(copies)
        except UnlocatedError as error:
            raise UnlocatedError(error.message, span=error.span or card.span) from None
    return things


def _copies(state: State, card: Card, reprint: Reprint) -> int:
    if reprint.copies is not None:
        return reprint.copies
    try:
        copies = card.copies if card.count is None else card.count(state)
    except (NotSetUp, NoOwner):
        hint = "Use numbers, options and 'count(players)'."
        raise UnlocatedError("'copies' reads something that is not there yet", hint) from None
    if copies < 0:
        raise UnlocatedError(f"'copies' comes to {copies} here, and cannot be less than 0")
    return copies


def _fill_values(state: State, things: list[Thing], reprints: Reprints) -> None:
    having: dict[Field, list[Thing]] = {}
    for thing in things:
        for field in thing.kind.fields:
            having.setdefault(field, []).append(thing)
    for field in state.compiled.order:
        if field in state.compiled.tracks:
            state.values[field.slot] = evaluate(state, state.compiled.tracks[field], None)
        for thing in having.get(field, ()):
            fill(state, thing, field, thing.kind.fields[field])
            if changed := reprints.get(thing.card, _AS_PRINTED).tables.get(field):
                _change_table(state, thing, field, changed)


def _change_table(state: State, thing: Thing, field: Field, changed: dict[Value, Value]) -> None:
    pairs = field_value(state, thing, field)
    table = {key_of(pair): value_of(pair) for pair in (pairs if isinstance(pairs, tuple) else ())} | changed
    first = FixedValue(tuple(table_of(state, list(table.values()), list(table))))
    thing.given = {**thing.given, field: first}
    fill(state, thing, field, first)


def _mark_alike(things: list[Thing]) -> None:
    """Sets each thing's `unique` and its look. Where possible a look is a small number, which is quick to compare."""
    looks = [printed_look(thing) for thing in things]
    copies = Counter(looks)
    numbers = {look: number for number, look in enumerate(look for look in copies if copies[look] > 1)}
    for thing, look in zip(things, looks, strict=True):
        created = thing.kind.created
        thing.unique = bool(thing.zones) or isinstance(thing, Player) or (copies[look] == 1 and not created)
        thing.look = thing if thing.unique else look if created else numbers[look]
        if thing.unique or not (created or numbers[look] >= SET_BITS):
            thing.look_bit = 0 if thing.unique else 1 << numbers[look]


def _fill_limited_zones(state: State) -> None:
    """Checks capacities and hands out cells. It comes last, since a capacity may read any first value."""
    for zone in list(state.zones()):
        if not zone.unlimited:
            things, state.contents[zone.index] = state.contents[zone.index], []
            for thing in things:
                try:
                    arrive(state, thing, None, zone)
                except UnlocatedError as error:
                    raise UnlocatedError(error.message, span=zone.plan.span) from None
