"""Keeps choices from being told apart by what the chooser cannot see, or from being listed twice."""

from collections.abc import Hashable, Sequence
from typing import Any

from .chance import scramble
from .secrets import owner_bit, sees
from .state import State
from .things import CELL, GRANTS, Thing, Zone


def untelling(state: State, items: Sequence[Any]) -> Sequence[Any]:
    """The items with the unseen things among them in an order that says nothing. It uses up no luck."""
    places = [
        place for place, item in enumerate(items) if isinstance(item, Thing) and not sees(state, state.seat, item)
    ]
    if len(places) < 2:
        return items
    mixed = list(items)
    salt = scramble(state.luck ^ state.stock.made ^ len(places) << 32)
    unseen = sorted((items[place] for place in places), key=lambda thing: scramble(salt + thing.id))
    for place, thing in zip(places, unseen, strict=True):
        mixed[place] = thing
    return mixed


def unlike(state: State, zone: Zone) -> list[Any]:
    """A zone's things, with those that the chooser can see to be alike given once."""
    things = state.contents[zone.index]
    if zone.told_by_look >> state.seat & 1:
        firsts = {}
        for thing in things:
            if thing.look not in firsts:
                firsts[thing.look] = thing
        return [*firsts.values()]
    return unlike_items(state, things)


def unlike_items(state: State, items: Sequence[Any]) -> list[Any]:
    firsts: dict[Hashable, Any] = {}
    for item in untelling(state, items):
        firsts.setdefault(_likeness(state, item), item)
    return list(firsts.values())


def merge_moves(state: State, moves: list[Any]) -> list[Any]:
    """The same for whole moves, once their requirements have had their say about each thing."""
    firsts: dict[Hashable, Any] = {}
    for move in moves:
        firsts.setdefault(_move_likeness(state, move) if move[0][0].may_be_alike else move, move)
    return [*firsts.values()]


def _move_likeness(state: State, move: Any) -> Hashable:
    routine, owner, arguments = move[0]
    items = (owner, *move[1:])
    for item in items:
        if isinstance(item, Thing) and not item.unique:
            # One thing chosen twice differs from two alike ones, so each also counts where it first stands.
            return (routine, arguments, *[(_likeness(state, item), items.index(item)) for item in items])
    same: Hashable = move
    return same


def _likeness(state: State, item: Any) -> Any:
    if not isinstance(item, Thing) or item.unique:
        return item
    values, at = state.values, item.at
    if values[at + CELL] is not None or not sees(state, state.seat, item):
        return item
    if item.kind.has_secrets and not owner_bit(values, item) >> state.seat & 1:
        return item
    return (item.look, values[at], *values[at + GRANTS : at + item.kind.size])
