"""Room in the state for things that are made, and its reuse once they are destroyed."""

from . import limits
from .errors import UnlocatedError
from .model import Kind, State, Thing, ThingLink
from .subset import inlined


def count_in(state: State, count: int) -> int:
    """Counts new things toward `limits.THINGS`, and gives the id for the first of them."""
    if state.things_present + count > limits.THINGS:
        raise UnlocatedError(f"this passes the limit of {limits.THINGS:,} things")
    state.things_present += count
    state.things_made += count
    return state.things_made - count


def count_out(state: State, thing: Thing) -> None:
    """Notes that a thing has been destroyed, so that its room can be used again once nothing refers to it."""
    state.things_present -= 1
    state.destroyed = ThingLink(thing, state.destroyed)
    state.until_collection -= 1


@inlined
def new_index(state: State) -> int:
    """Makes room for one more thing in each of the state's lists by `thing.index`, and gives the new index."""
    state.where.append(None)
    state.revealed.append(0)
    state.cell_of.append(None)
    state.grants.append(())
    return len(state.where) - 1


def take_reusable(state: State, kind: Kind) -> Thing:
    reusable = dict(state.reusable)
    link = reusable.pop(kind)
    if link.rest is not None:
        reusable[kind] = link.rest
    state.reusable = reusable
    return link.thing
