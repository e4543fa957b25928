"""The other ways to take things from a deck: from its bottom, by name, and after shuffling its discards back in."""

from collections.abc import Sequence

from .decks import decide_all, decide_bottom, decide_place, move_zone, peek, shuffle, shuffle_part
from .errors import UnlocatedError, present
from .meter import charge
from .model import DEALING, Cell, State, Thing, Value, Zone
from .ordering import in_order_if_namesakes_differ, order_rules
from .secrets import viewers, zone_viewers
from .zones import fitting_thing, move


def refill(state: State, deck: Zone, wanted: int, from_bottom: bool) -> None:
    """If a deck has fewer things than are wanted, its discards are shuffled and go behind those that it has left."""
    discards = _discards_of(state, deck)
    if discards is not None and len(state.contents[deck.index]) < wanted and state.contents[discards.index]:
        shuffle_in(state, discards, deck, from_bottom)


def _discards_of(state: State, deck: Zone) -> Zone | None:
    plan = deck.plan.refill
    if plan is None:
        return None
    discards = state.values[plan.slot] if plan.is_the_games else present(deck.holder).zones[plan.offset]
    assert isinstance(discards, Zone)
    return discards


def shuffle_in(state: State, source: Zone, target: Zone, on_top: bool) -> None:
    """Moves all of a zone's things in a random order. The things already in the target keep theirs."""
    count = len(state.contents[source.index])
    if would_show(state, state.contents[source.index], target):
        shuffle(state, source)  # or the order in which they appear would tell where each had lain
    decide_all(state, source)
    decide_all(state, target)
    move_zone(state, source, target, on_top)
    shuffle_arrivals(state, target, count, on_top)


def would_show(state: State, things: Sequence[Thing], target: Zone) -> bool:
    """Whether moving the things to a zone would show one of them to a seat that does not see it now."""
    charge(state, len(things) >> 2)
    onlookers = zone_viewers(state, target)
    return any(viewers(state, thing) & onlookers != onlookers for thing in things)


def shuffle_arrivals(state: State, zone: Zone, count: int, on_top: bool) -> None:
    shuffle_part(state, zone, 0 if on_top else len(state.contents[zone.index]) - count, count)
    order_rules(state, zone)


def draw_from_end(state: State, deck: Zone, from_bottom: bool) -> Thing | None:
    """Decides which thing is at one end, and gives it without moving it."""
    refill(state, deck, 1, from_bottom)
    count = len(state.contents[deck.index])
    if count == 0:
        return None
    return decide_bottom(state, deck, count - 1) if from_bottom else decide_place(state, deck, 0)


def place_of(state: State, thing: Thing) -> int:
    return state.contents[present(state.where[thing.index]).index].index(thing)


def deal_from_end(
    state: State, count: int, deck: Zone, target: Zone | Cell | None, from_bottom: bool, on_top: bool, drawer: Value
) -> None:
    discards = _discards_of(state, deck)
    if discards is target:
        refill(state, deck, count, from_bottom)  # later, it would take back what has just been dealt
    has_more = bool(deck.piles) or (discards is not None and discards is not target)
    for _ in range(count if has_more else min(count, len(state.contents[deck.index]))):
        charge(state, 1)
        thing = draw_from_end(state, deck, from_bottom)
        if thing is None:
            return
        if state.ledger is not None:
            state.ledger.drew(state, thing, drawer, DEALING)
        place = len(state.contents[deck.index]) - 1 if from_bottom else 0
        move(state, fitting_thing(thing, present(target)), present(target), on_top, place)


def peek_at_end(state: State, count: int, deck: Zone, from_bottom: bool) -> tuple[Thing, ...]:
    """The things in the order that they would be dealt."""
    if deck.piles and count > 1:
        hint = f"To look at the top copy of each pile, use '{deck.plan.name}' as a list."
        raise UnlocatedError("only one thing of a deck in piles can be peeked at", hint)
    refill(state, deck, count, from_bottom)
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
