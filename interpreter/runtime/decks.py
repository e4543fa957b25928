"""Shuffling, and taking things from the top of a zone.

A hidden zone is shuffled lazily. It keeps its things in printed order and only notes that they are undecided, and each
place is decided when it is first needed. The undecided things are one stretch of the zone's list: things put on top
since lie before it, and things that joined the end lie after it.
"""

from .chance import draw_place
from .errors import UnlocatedError, none_error, present
from .live import refresh
from .meter import charge, more_steps
from .model import DEALING, Cell, Drawing, State, Thing, Value, Zone
from .script import scripted_decided
from .subset import inlined
from .zones import move


def printed_order(thing: Thing) -> int:
    return thing.id


def shuffle(state: State, zone: Zone) -> None:
    _mix(state, zone)
    if zone.in_play:
        refresh(state, state.contents[zone.index])
    if state.watcher is not None:
        state.watcher.shuffled(state, zone)


def shuffle_part(state: State, zone: Zone, start: int, count: int) -> None:
    """Shuffles `count` places from `start`, in a zone whose order is decided. The watcher is shown only that part."""
    things = state.contents[zone.index]
    state.contents[zone.index] = part = things[start : start + count]
    _mix(state, zone)
    if state.watcher is not None:
        state.watcher.shuffled(state, zone)
    state.contents[zone.index] = things[:start] + part + things[start + count :]
    state.above_undecided[zone.index] = start
    if zone.in_play:
        refresh(state, part)


def _mix(state: State, zone: Zone) -> None:
    things = state.contents[zone.index]
    if zone.piles:
        raise UnlocatedError("a deck in piles cannot be shuffled", "Deal from it to a zone, and shuffle that.")
    if zone.cells:
        hint = "Move its things to a zone, shuffle that, and deal them back."
        raise UnlocatedError("a grid cannot be shuffled", hint)
    if zone.places:
        raise UnlocatedError("a map cannot be shuffled", "Shuffle a zone, and deal from it.")
    charge(state, len(things))
    if state.watcher is not None:
        state.watcher.shuffling(state, zone)
    if state.ledger is not None:
        state.ledger.shuffled(state, things)
    things.sort(key=printed_order)
    for thing in things:
        state.revealed[thing.index] = 0
    if zone.hidden:
        state.undecided[zone.index], state.above_undecided[zone.index] = len(things), 0
    else:
        # Someone sees this zone, so its order is decided at once.
        for place in range(len(things) - 1):
            things.insert(place, things.pop(draw_place(state, zone, place, len(things) - place)))


def deal(state: State, count: int, source: Zone | None, target: Zone | Cell | None, drawer: Value = None) -> None:
    """`count` is at least 1. A zone with fewer things deals all that it has."""
    if source is None:
        raise none_error()
    left = len(state.contents[source.index])
    count = count if count < left else left
    state.steps -= count
    if state.steps < 0:
        more_steps(state)
    while count:
        if target is None:
            raise none_error()
        undecided = state.undecided[source.index]
        if undecided and not state.above_undecided[source.index] and not source.in_play:
            place = draw_place(state, source, 0, undecided)  # a thing that is about to leave need not go on top first
            thing = state.contents[source.index][place]
        else:
            thing, place = decide_place(state, source, 0), 0
        if state.ledger is not None:
            state.ledger.drew(state, thing, drawer, DEALING)
        move(state, thing, target, False, place)
        count -= 1


@inlined
def tell_ledger(state: State, drawn: Value, drawer: Value, drawing: Drawing) -> Value:
    """Gives back the thing or the things that were drawn."""
    if state.ledger is not None:
        for thing in drawn if isinstance(drawn, tuple | list) else (drawn,):
            if isinstance(thing, Thing):
                state.ledger.drew(state, thing, drawer, drawing)
    return drawn


def draw(state: State, source: Zone) -> Thing | None:
    """Decides which thing is on top, and gives it without moving it."""
    return decide_place(state, source, 0) if state.contents[source.index] else None


def peek(state: State, count: int, source: Zone) -> tuple[Thing, ...]:
    count = min(count, len(state.contents[source.index]))
    charge(state, max(0, count))
    return tuple([decide_place(state, source, place) for place in range(count)])


def move_zone(state: State, source: Zone, target: Zone | Cell | None, on_top: bool) -> None:
    """Moves all of a zone's things, in their order."""
    things = state.contents[source.index]
    ordered = peek(state, len(things), source) if state.undecided[source.index] else tuple(things)
    charge(state, len(ordered))
    for thing in reversed(ordered) if on_top else ordered:
        move(state, thing, present(target), on_top, state.contents[source.index].index(thing))


def decide_place(state: State, zone: Zone, place: int) -> Thing:
    """Gives the thing at a place, drawing it at random if it is undecided. All places above it must be decided."""
    index = zone.index
    things, undecided = state.contents[index], state.undecided[index]
    if undecided and place == state.above_undecided[index]:
        drawn = draw_place(state, zone, place, undecided)
        things.insert(place, things.pop(drawn))
        state.undecided[index] = undecided - 1
        state.above_undecided[index] = place + 1
        if zone.in_play and drawn != place:
            refresh(state, [things[place]])
    elif state.script is not None:
        scripted_decided(state, things, place)
    return things[place]


def decide_bottom(state: State, zone: Zone, place: int) -> Thing:
    """Like `decide_place`, for a place that has only decided ones below it."""
    index = zone.index
    things, undecided, above = state.contents[index], state.undecided[index], state.above_undecided[index]
    if undecided and place == above + undecided - 1:
        drawn = draw_place(state, zone, above, undecided, True)
        things.insert(place, things.pop(drawn))
        state.undecided[index] = undecided - 1
        if zone.in_play and drawn != place:
            refresh(state, [things[place]])
    elif state.script is not None:
        scripted_decided(state, things, place)
    return things[place]


def undecided_things(state: State, zone: Zone) -> list[Thing]:
    above = state.above_undecided[zone.index]
    return state.contents[zone.index][above : above + state.undecided[zone.index]]


def decide_top(state: State, zone: Zone, count: int) -> None:
    """Decides those of the top `count` things that are undecided, in the middle of an expression."""
    above = state.above_undecided[zone.index]
    places = range(above, min(count, above + state.undecided[zone.index]))
    charge(state, len(places))
    # A comprehension around this may be going through the old list.
    state.contents[zone.index] = state.contents[zone.index].copy()
    for place in places:
        decide_place(state, zone, place)


def decide_all(state: State, zone: Zone) -> None:
    decide_top(state, zone, len(state.contents[zone.index]))


def decided(state: State, zone: Zone, first: int, count: int, decides: bool) -> list[Thing]:
    """Gives a zone's list, once it is safe to read `count` places from `first`. A negative `first` counts from the end.

    Any of those places that are undecided are decided now if `decides` is set. Otherwise they cause a rule error.
    """
    things, undecided = state.contents[zone.index], state.undecided[zone.index]
    if undecided and count > 0:
        first = first + len(things) if first < 0 else first
        above = state.above_undecided[zone.index]
        if first < above + undecided and first + count > above:
            if decides:
                decide_top(state, zone, first + count)
                return state.contents[zone.index]
            name = zone.plan.name
            hint = f"Only a statement can decide it. Use 'draw card from {name}' or 'peek' before this."
            raise UnlocatedError(f"'{name}' is shuffled, so which thing lies there is not decided yet", hint)
    return things
