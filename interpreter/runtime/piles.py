"""A deck `in piles`: a supply with one pile for each name.

The zone's list holds the top copy of each pile that has any, in printed order. The copies under it are only a number,
and each is made as it comes to the top. So a pile of a thousand costs no more than a pile of one.
"""

from .allocation import count_in, count_out, new_index, take_reusable
from .errors import UnlocatedError
from .meter import charge
from .model import EVERYONE, Pile, State, Thing, Zone


def pile_called(state: State, zone: Zone, name: str | None) -> Pile | None:
    charge(state, len(zone.piles) >> 3)
    return next((pile for pile in zone.piles if pile.first.name == name), None)


def height(state: State, pile: Pile) -> int:
    count = state.values[pile.slot]
    assert isinstance(count, int)
    return count


def copies_at(state: State, thing: Thing) -> int:
    """How many copies a thing stands for: those of its pile if it is on top of one, and otherwise 1."""
    zone = state.where[thing.index]
    piles = [pile for pile in zone.piles if pile.first.name == thing.name] if zone else []
    return height(state, piles[0]) if piles else 1


def uncover(state: State, zone: Zone, taken: Thing) -> None:
    """The top copy of a pile has left the zone's list, so the next one takes its place."""
    pile = pile_called(state, zone, taken.name)
    assert pile is not None
    state.values[pile.slot] = height(state, pile) - 1
    if height(state, pile):
        _make_top(state, zone, pile)


def put_back(state: State, zone: Zone, thing: Thing) -> None:
    """A thing has just joined the zone's list. It is destroyed, and its pile gains a copy."""
    pile = pile_called(state, zone, thing.name)
    assert pile is not None
    if state.watcher is not None:
        state.watcher.leaving(state, thing, zone, False)
    state.contents[zone.index].remove(thing)
    state.where[thing.index], state.revealed[thing.index] = None, EVERYONE
    count_out(state, thing)
    if state.watcher is not None:
        state.watcher.moved(state, thing, zone, None)
    state.values[pile.slot] = height(state, pile) + 1
    if height(state, pile) == 1:
        _make_top(state, zone, pile)


def require_pile(state: State, zone: Zone, thing: Thing) -> None:
    if thing.zones or pile_called(state, zone, thing.name) is None:
        raise UnlocatedError(f"'{zone.plan.name}' has no pile for this {thing.kind.name}")


def _make_top(state: State, zone: Zone, pile: Pile) -> None:
    first, kind = pile.first, pile.first.kind
    charge(state, 4 + kind.track_count)
    number = count_in(state, 1)
    if kind in state.reusable:
        previous = take_reusable(state, kind)
        index, at = previous.index, previous.at
        state.values[at : at + kind.track_count] = first.first_tracks
    else:
        index, at = new_index(state), len(state.values)
        state.values += first.first_tracks
    copy = Thing(kind, number, "", first.name, first.card, first.given, index, first.printed, at)
    copy.grants, copy.first_tracks, copy.look, copy.look_bit = (
        first.grants,
        first.first_tracks,
        first.look,
        first.look_bit,
    )
    state.where[index], state.grants[index] = zone, first.grants
    above = [each for each in zone.piles[: zone.piles.index(pile)] if height(state, each)]
    state.contents[zone.index].insert(len(above), copy)
    if state.watcher is not None:
        state.watcher.moved(state, copy, None, zone)
