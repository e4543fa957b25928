"""Merges choices among interchangeable things, such as two copies of a card in one hand.

Things that the chooser cannot see are never merged, and are listed in a scrambled order, so the list reveals nothing.
"""

from collections import Counter
from collections.abc import Sequence

from .fields import tracks_of
from .generator import scramble
from .model import Action, Move, State, Thing, Value, Zone
from .secrets import owner_bit, sees
from .subset import python_only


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
    kept: list[Value] = []
    seen = 0
    for thing in things:
        is_new = not seen & thing.look_bit
        seen |= thing.look_bit
        if is_new:
            kept.append(thing)
    return kept if seen >= 0 else _first_of_each_look(things)


def _first_of_each_look(things: list[Thing]) -> list[Value]:
    firsts: dict[Value, Value] = {}
    for thing in things:
        firsts.setdefault(thing.look, thing)
    return list(firsts.values())


def distinct_items(state: State, items: Sequence[Value]) -> list[Value]:
    """Like `distinct_things`, for any list."""
    firsts: dict[object, Value] = {}
    for item in shuffle_unseen(state, items):
        firsts.setdefault(_likeness(state, item), item)
    return list(firsts.values())


@python_only
def copies_among(state: State, offered: Sequence[Value], items: Sequence[Value]) -> list[int]:
    """How many of the items each offered one stands for."""
    counts = Counter(_likeness(state, item) for item in items)
    return [counts[_likeness(state, each)] for each in offered]


@python_only
def alike_in_zone(state: State, thing: Thing) -> list[Thing]:
    """The things beside this one that the chooser knows to be interchangeable with it."""
    zone, likeness = state.where[thing.index], _likeness(state, thing)
    if zone is None or likeness is thing:
        return []
    return [each for each in state.contents[zone.index] if each is not thing and _likeness(state, each) == likeness]


def distinct_moves(state: State, moves: list[Move]) -> list[Move]:
    """Merges whole moves. It serves actions whose requirements may allow one copy of a card and not another."""
    kept: list[Move] = []
    seen: set[tuple[object, ...]] = set()
    last: tuple[object, ...] = ()
    for move in moves:
        action = move.live.routine
        if isinstance(action, Action) and (action.may_repeat or state.added_copies):
            likeness, count = _move_likeness(state, action, move), len(seen)
            if not (last and likeness[0] == last[0] and likeness == last):  # copies often lie together
                seen.add(last := likeness)
            if len(seen) == count:
                continue
        kept.append(move)
    return kept


def _move_likeness(state: State, action: Action, move: Move) -> tuple[object, ...]:
    """The part that differs most often comes first, which makes keys quick to tell apart."""
    owner, arguments, values = move.live.owner, move.live.arguments, move.values
    if not (action.may_be_alike or state.added_copies):
        return values[0] if values else action, action, owner, arguments, values
    if len(values) == 1 and (owner is None or owner.unique):
        return _likeness(state, values[0]), action, owner, arguments
    # Choosing one thing twice differs from choosing two copies, so the key has each item's first place.
    items = (owner, *values)
    return action, arguments, tuple([(_likeness(state, each), items.index(each)) for each in items])


def _likeness(state: State, item: Value) -> object:
    """A key that is equal for items that the chooser knows to be interchangeable."""
    if not isinstance(item, Thing) or item.unique:
        return item
    if state.cell_of[item.index] is not None or not sees(state, state.seat, item):
        return item
    if item.kind.has_secrets and not owner_bit(state, item) >> state.seat & 1:
        return item
    look, zone, grants = item.look, state.where[item.index], state.grants[item.index]
    if grants or item.kind.track_count:
        return look, zone, grants, tuple(tracks_of(state, item))
    return look * len(state.contents) + zone.index if type(look) is int and zone is not None else (look, zone)
