"""The built-in functions that pick items out of a list. Positions count from 1.

A shuffled zone's order may be undecided, so each function that reads by position has a second body for zones. In a
statement, that body decides just the places that it reads. Elsewhere, reading an undecided place is a rule error.
"""

from collections.abc import Sequence

from ..decks import decided, undecided_things
from ..errors import present, within_64_bits
from ..lists import Item, contains, is_range, scanned
from ..model import State, Thing, Value, Zone
from ..ordering import in_order_if_namesakes_differ
from ..subset import specialised
from .declaring import Gives, Order, Takes, built_in, for_zones


@built_in("first(list)", Takes.LIST, gives=Gives.ITEM, order=Order.POSITION)
def first(items: Sequence[Item]) -> Item | None:
    """The first item, or none."""
    return items[0] if items else None


@for_zones("first")
def first_in_zone(state: State, zone: Zone, decides: bool) -> Thing | None:
    return first(decided(state, zone, 0, 1, decides))


@built_in("last(list)", Takes.LIST, gives=Gives.ITEM, order=Order.POSITION)
def last(items: Sequence[Item] | None) -> Item | None:
    """The last item, or none."""
    return items[-1] if items else None


@for_zones("last")
def last_in_zone(state: State, zone: Zone | None, decides: bool) -> Thing | None:
    return None if zone is None else last(decided(state, zone, -1, 1, decides))


@built_in("item(list, position)", Takes.LIST, Takes.NUMBER, gives=Gives.ITEM, order=Order.POSITION)
def item(items: Sequence[Item] | None, position: int) -> Item | None:
    """The item at a position, or none."""
    if position < 1:
        return None
    found = present(items)
    if is_range(found):  # it may be too long for `len`
        return first(found[position - 1 : position])
    return found[position - 1] if position <= len(found) else None


@for_zones("item")
def item_in_zone(state: State, zone: Zone | None, position: int, decides: bool) -> Thing | None:
    return item(decided(state, present(zone), position - 1, 1, decides), position) if position >= 1 else None


@built_in("take(list, number)", Takes.LIST, Takes.NUMBER, gives=Gives.ITEMS, order=Order.POSITION)
def take(state: State, items: Sequence[Item], number: int) -> Sequence[Item]:
    """The first so many items."""
    return _kept(state, items[: max(0, number)])


@for_zones("take")
def take_from_zone(state: State, zone: Zone, number: int, decides: bool) -> Sequence[Thing]:
    return take(state, decided(state, zone, 0, number, decides), number)


@built_in("skip(list, number)", Takes.LIST, Takes.NUMBER, gives=Gives.ITEMS, order=Order.REST)
def skip(state: State, items: Sequence[Item], number: int) -> Sequence[Item]:
    """All but the first so many items."""
    return _kept(state, items[max(0, number) :])


@for_zones("skip")
def skip_in_zone(state: State, zone: Zone, number: int, decides: bool) -> Sequence[Thing]:
    return skip(state, decided(state, zone, 0, number, decides), number)


@built_in("position(list, item)", Takes.LIST, Takes.ITEM, gives=Gives.NUMBER, order=Order.POSITION)
def position(state: State, items: Sequence[Value], wanted: Value) -> int:
    """Where an item first stands, or 0."""
    return within_64_bits(items.index(wanted) + 1) if contains(state, items, wanted) else 0


@for_zones("position")
def position_in_zone(state: State, zone: Zone, wanted: Value, decides: bool) -> int:
    things = state.contents[zone.index]
    if wanted in undecided_things(state, zone):
        things = decided(state, zone, 0, len(things), decides)
    return position(state, things, wanted)


@built_in("named(things, name)", Takes.THINGS, Takes.TEXT, gives=Gives.ITEM, order=Order.SEARCH)
def named(state: State, things: Sequence[Thing | None], name: str | None) -> Thing | None:
    """The first thing of that name, or none."""
    for thing in scanned(state, things):
        if present(thing).name == name:
            return thing
    return None


@for_zones("named")
def named_in_zone(state: State, zone: Zone, name: str | None, decides: bool) -> Thing | None:
    found = named(state, state.contents[zone.index], name)
    if decides and found is not None and in_order_if_namesakes_differ(state, zone, found):
        return named(state, state.contents[zone.index], name)
    return found


@built_in("reversed(list)", Takes.LIST, gives=Gives.ITEMS, order=Order.KEPT)
def backwards(state: State, items: Sequence[Item]) -> Sequence[Item]:
    """The items from the last to the first."""
    return _kept(state, items[::-1])


@built_in("distinct(list)", Takes.LIST, gives=Gives.ITEMS, order=Order.KEPT, distinct=True)
@specialised
def distinct(state: State, items: Sequence[Item]) -> Sequence[Item]:
    """The items without repeats."""
    return tuple(dict.fromkeys(scanned(state, items)))


def _kept(state: State, items: Sequence[Item]) -> Sequence[Item]:
    """Copies the items into a list. A range stays a range, since it may be too long to write out."""
    return items if is_range(items) else tuple(scanned(state, items))
