"""The other ways to take things from a deck: from its bottom, by name, and after shuffling its discards back in."""

from .decks import decide_bottom, decide_place, move_zone, peek, shuffle_part
from .errors import present
from .meter import charge
from .model import Cell, State, Thing, Zone
from .ordering import in_order_if_namesakes_differ
from .zones import fitting_thing, move


def refill(state: State, deck: Zone, wanted: int) -> None:
    """If a deck has fewer things than are wanted, its discards are shuffled and go under those that it has left."""
    plan, left = deck.plan.refill, len(state.contents[deck.index])
    if plan is None or left >= wanted:
        return
    discards = state.values[plan.slot] if plan.is_the_games else present(deck.holder).zones[plan.offset]
    assert isinstance(discards, Zone)
    if state.contents[discards.index]:
        peek(state, left, deck)
        move_zone(state, discards, deck, False)
        shuffle_part(state, deck, left, len(state.contents[deck.index]) - left)


def draw_from_end(state: State, deck: Zone, from_bottom: bool) -> Thing | None:
    """Decides which thing is at one end, and gives it without moving it."""
    refill(state, deck, 1)
    count = len(state.contents[deck.index])
    if count == 0:
        return None
    return decide_bottom(state, deck, count - 1) if from_bottom else decide_place(state, deck, 0)


def place_of(state: State, thing: Thing) -> int:
    return state.contents[present(state.where[thing.index]).index].index(thing)


def deal_from_end(
    state: State, count: int, deck: Zone, target: Zone | Cell | None, from_bottom: bool, on_top: bool
) -> None:
    for _ in range(count if deck.plan.refill or deck.piles else min(count, len(state.contents[deck.index]))):
        charge(state, 1)
        thing = draw_from_end(state, deck, from_bottom)
        if thing is None:
            return
        place = len(state.contents[deck.index]) - 1 if from_bottom else 0
        move(state, fitting_thing(thing, present(target)), present(target), on_top, place)


def peek_at_end(state: State, count: int, deck: Zone, from_bottom: bool) -> tuple[Thing, ...]:
    """The things in the order that they would be dealt."""
    refill(state, deck, count)
    if not from_bottom:
        return peek(state, count, deck)
    size = len(state.contents[deck.index])
    charge(state, max(0, min(count, size)))
    return tuple([decide_bottom(state, deck, size - 1 - place) for place in range(min(count, size))])


def deal_by_name(state: State, count: int, deck: Zone, target: Zone | Cell | None, name: str, on_top: bool) -> None:
    dealt: set[Thing] = set()  # a deck may be dealt back into itself
    for _ in range(count):
        thing = _first_called(state, deck, name, dealt)
        if thing is not None and in_order_if_namesakes_differ(state, deck, thing):
            thing = _first_called(state, deck, name, dealt)
        if thing is None:
            return
        dealt.add(thing)
        move(state, thing, present(target), on_top)


def _first_called(state: State, deck: Zone, name: str, dealt: set[Thing]) -> Thing | None:
    things = state.contents[deck.index]
    charge(state, 1 + (len(things) >> 2))
    return next((thing for thing in things if thing.name == name and thing not in dealt), None)
