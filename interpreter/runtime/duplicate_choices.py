"""Merges choices among interchangeable things, such as two copies of a card in one hand.

Things that the chooser cannot see are never merged, and are listed in a scrambled order, so the list reveals nothing.
"""

from collections.abc import Hashable, Sequence

from .fields import tracks_of
from .generator import scramble
from .model import Action, Move, State, Thing, Value, Zone
from .secrets import owner_bit, sees


def shuffle_unseen(state: State, items: Sequence[Value]) -> Sequence[Value]:
    """The items, with the things that the chooser cannot see scrambled. It does not step the random generator."""
    places: list[int] = []
    unseen: list[Thing] = []
    for place, item in enumerate(items):
        if isinstance(item, Thing) and not sees(state, state.seat, item):
            places.append(place)
            unseen.append(item)
    if len(places) < 2:
        return items
    salt = scramble(state.luck ^ state.things_made ^ len(places) << 32)
    unseen.sort(key=lambda thing: scramble(salt + thing.id) >> 2)
    shuffled = list(items)
    for place, thing in zip(places, unseen, strict=True):
        shuffled[place] = thing
    return shuffled


def distinct_things(state: State, zone: Zone) -> list[Value]:
    """A zone's things, keeping only the first of those that the chooser can see to be alike."""
    things = state.contents[zone.index]
    if zone.cells or not zone.plan.kind.constant or not (zone.viewers or 0) >> state.seat & 1:
        return distinct_items(state, things)
    # The chooser sees them all, and they can differ only in how they are printed.
    firsts: dict[Value, Value] = {}
    for thing in things:
        if thing.look not in firsts:
            firsts[thing.look] = thing
    return [*firsts.values()]


def distinct_items(state: State, items: Sequence[Value]) -> list[Value]:
    """Like `distinct_things`, for any list."""
    firsts: dict[object, Value] = {}
    for item in shuffle_unseen(state, items):
        firsts.setdefault(_likeness(state, item), item)
    return list(firsts.values())


def distinct_moves(state: State, moves: list[Move]) -> list[Move]:
    """Merges whole moves. It serves actions whose requirements may allow one copy of a card and not another."""
    firsts: dict[Hashable, Move] = {}
    for move in moves:
        firsts.setdefault(_move_likeness(state, move), move)
    return [*firsts.values()]


def _move_likeness(state: State, move: Move) -> Hashable:
    live = move.live
    if isinstance(live.routine, Action) and live.routine.may_be_alike:
        items = (live.owner, *move.values)
        for item in items:
            if isinstance(item, Thing) and not item.unique:
                # Choosing one thing twice differs from choosing two copies, so the key has each item's first place.
                likenesses = tuple([(_likeness(state, each), items.index(each)) for each in items])
                return live.routine, live.arguments, likenesses
    return live.routine, live.arguments, live.owner, move.values


def _likeness(state: State, item: Value) -> object:
    """A key that is equal for items that the chooser knows to be interchangeable."""
    if not isinstance(item, Thing) or item.unique:
        return item
    if state.cell_of[item.index] is not None or not sees(state, state.seat, item):
        return item
    if item.kind.has_secrets and not owner_bit(state, item) >> state.seat & 1:
        return item
    return item.look, state.where[item.index], state.grants[item.index], tuple(tracks_of(state, item))
