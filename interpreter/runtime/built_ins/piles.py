"""The built-in function that counts things by name, which also sees under the top of a pile."""

from collections.abc import Sequence

from ..errors import present
from ..lists import scanned
from ..model import State, Thing, Zone
from ..piles import height, pile_called
from .declaring import Gives, Order, Takes, built_in, for_zones


@built_in("copies(things, name)", Takes.THINGS, Takes.TEXT, gives=Gives.NUMBER, order=Order.IGNORED)
def copies(state: State, things: Sequence[Thing | None], name: str) -> int:
    """How many of the things have that name. In a deck in piles, that is the whole pile."""
    count = 0
    for thing in scanned(state, things):
        if present(thing).name == name:
            count += 1
    return count


@for_zones("copies")
def copies_in_zone(state: State, zone: Zone, name: str, decides: bool) -> int:
    if not zone.piles:
        return copies(state, state.contents[zone.index], name)
    pile = pile_called(state, zone, name)
    return 0 if pile is None else height(state, pile)
