"""Moving things.

A shuffled hidden zone keeps its things in printed order and only notes that they are undecided: one stretch of its
list, with any that were put on top before it and any that joined the end after it.
"""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from .chance import INCREMENT, MASK, MULTIPLIER, advance_luck, drawing, overrule
from .errors import Fault, charge
from .live import refresh
from .script import scripted_decided
from .secrets import mix
from .state import State
from .texts import as_seen, describe, zone_name
from .things import CELL, EVERYONE, GRANTS, REVEALED, Cell, Thing, Zone

printed_order = attrgetter("id")


def move(state: State, thing: Thing, target: Any, on_top: bool = False) -> None:
    values = state.values
    source = values[thing.at]
    if source is None:
        raise Fault(f"{_name(state, thing)} is in no zone to be moved from", "Has it been destroyed?")
    things = state.contents[source.index]
    was = -1
    if values[source.slot] or source.cells or len(things) > 64:
        was = take_out(state, thing, source)
    else:
        things.remove(thing)
    if target.quiet and source.quiet and not on_top and (target.takes_any or not thing.zones) and state.watcher is None:
        state.contents[target.index].append(thing)
        values[thing.at] = target
        values[thing.at + 1] = 0  # REVEALED
    else:
        arrive(state, thing, source, target, on_top, was)
    if source.private:
        zone = values[thing.at]
        while zone.follows_holder:
            zone = values[zone.holder.at] or source
        if zone.viewers != EVERYONE:
            # The others cannot tell which of them it was.
            mix(state, (thing, *things))


def move_all(state: State, things: Sequence[Thing], target: Any, on_top: bool) -> None:
    charge(state, len(things))
    for thing in reversed(things) if on_top else things:
        move(state, thing, target, on_top)


def move_zone(state: State, source: Zone, target: Any, on_top: bool) -> None:
    things = state.contents[source.index]
    move_all(state, peek(state, len(things), source) if state.values[source.slot] else things.copy(), target, on_top)


def take_out(state: State, thing: Thing, zone: Zone) -> int:
    """Gives the place that it had."""
    values, things = state.values, state.contents[zone.index]
    place = things.index(thing)
    state.steps -= place >> 4
    del things[place]
    if values[zone.slot]:
        above = values[zone.slot + 1]
        if place < above:
            values[zone.slot + 1] -= 1
        elif place < above + values[zone.slot]:
            values[zone.slot] -= 1
    if zone.cells:
        values[values[thing.at + CELL].slot] = values[thing.at + CELL] = None
    return place


def arrive(state: State, thing: Thing, source: Zone | None, target: Any, on_top: bool = False, was: int = -1) -> None:
    """Puts a thing that is in no zone's list into a zone or onto a cell."""
    values = state.values
    if not on_top and (target.takes_any or (target.plain and not (thing.zones and target.holder))):
        zone: Zone = target
        state.contents[zone.index].append(thing)
    else:
        zone = _place(state, thing, target, on_top)
    at = thing.at
    values[at] = zone
    values[at + REVEALED] = 0
    if (zone.in_play or (source is not None and source.in_play)) and (thing.kind.active or values[at + GRANTS]):
        in_order = source is zone and was >= 0 and state.contents[zone.index][was] is thing
        if not in_order:
            refresh(state, [thing])
    if state.watcher is not None:
        state.watcher.moved(state, thing, source, target)


def _place(state: State, thing: Thing, target: Any, on_top: bool) -> Zone:
    values = state.values
    cell: Cell | None = target if type(target) is Cell else None
    zone: Zone = cell.zone if cell else target
    things = state.contents[zone.index]
    if cell is None and is_full(state, zone):
        raise Fault(f"there is no room for {_name(state, thing)}: {as_seen(zone_name(state, zone), None)} is full")
    holder = zone.holder if thing.zones else None
    while holder is not None:
        if holder is thing:
            raise Fault(f"{_name(state, thing)} cannot be moved into a zone that it holds")
        charge(state, 1)
        holder = values[holder.at] and values[holder.at].holder
    if zone.cells:
        cell = cell or next(free for free in zone.cells if values[free.slot] is None)
        if values[cell.slot] is not None:
            raise Fault(f"{cell} is taken by {_name(state, values[cell.slot])}")
        values[cell.slot], values[thing.at + CELL] = thing, cell
        place = len(things)
        while place and values[things[place - 1].at + CELL].slot > cell.slot:
            place -= 1
        state.steps -= len(things) >> 2
        things.insert(place, thing)
    elif on_top:
        things.insert(0, thing)
        if values[zone.slot]:
            values[zone.slot + 1] += 1
    else:
        things.append(thing)
    return zone


def is_full(state: State, zone: Zone) -> bool:
    count, holds = len(state.contents[zone.index]), zone.plan.holds
    return 0 < len(zone.cells) <= count or (holds is not None and count >= holds(state, zone.holder))


def fitting(state: State, things: Any, target: Any) -> Any:
    """Passes on what is to be moved, where the types alone cannot tell that the target takes it."""
    zone = target.zone if type(target) is Cell else target
    found = state.contents[things.index] if type(things) is Zone else [things] if isinstance(things, Thing) else things
    for thing in found:
        if not isinstance(thing, zone.plan.kind.make):
            raise Fault(f"'{zone.plan.name}' is a zone of {zone.plan.kind.name}, and this is a {thing.kind.name}")
    return things


def deal(state: State, count: int, source: Zone, target: Any) -> None:
    values, things = state.values, state.contents[source.index]
    undecided = values[source.slot]
    if (
        count <= undecided
        and target.takes_any
        and source.quiet
        and not values[source.slot + 1]
        and not (state.watcher or state.oracle or state.script)
    ):
        # The same as below, without the detour by the top: card games spend their time here.
        values[source.slot] = left = undecided - count
        state.steps -= count
        while undecided > left:
            state.luck = luck = (state.luck * MULTIPLIER + INCREMENT) & MASK
            thing = things.pop(luck * undecided >> 64)
            state.contents[target.index].append(thing)
            values[thing.at] = target
            values[thing.at + 1] = 0  # REVEALED
            undecided -= 1
    elif things:
        count = min(count, len(things))
        charge(state, count)
        for _ in range(count):
            move(state, _decide(state, source, 0), target)


def draw(state: State, source: Zone) -> Thing | None:
    return _decide(state, source, 0) if state.contents[source.index] else None


def peek(state: State, count: int, source: Zone) -> tuple[Thing, ...]:
    count = min(count, len(state.contents[source.index]))
    charge(state, max(0, count))
    return tuple([_decide(state, source, place) for place in range(count)])


def _decide(state: State, zone: Zone, place: int) -> Thing:
    """The thing at a place, when all above it are decided."""
    values, things = state.values, state.contents[zone.index]
    undecided = values[zone.slot]
    if undecided and place == values[zone.slot + 1]:
        index = advance_luck(state, undecided)
        if state.oracle is not None or state.script is not None:
            index = overrule(state, drawing(zone, things, place, undecided), index)
        things.insert(place, things.pop(place + index))
        values[zone.slot] -= 1
        values[zone.slot + 1] += 1
        if zone.in_play and index:
            refresh(state, [things[place]])
    elif state.script is not None:
        scripted_decided(state, things, place)
    return things[place]


def shuffle(state: State, zone: Zone) -> None:
    values, things = state.values, state.contents[zone.index]
    if zone.cells:
        raise Fault("a grid cannot be shuffled", "Move its things to a zone, shuffle that, and deal them back.")
    charge(state, len(things))
    things.sort(key=printed_order)
    for thing in things:
        values[thing.at + 1] = 0  # REVEALED
    mix(state, tuple(things))
    if zone.slot:
        values[zone.slot], values[zone.slot + 1] = len(things), 0
    else:
        # Someone sees this zone, so its order is settled at once.
        for place in range(len(things) - 1):
            index = advance_luck(state, len(things) - place)
            if state.oracle is not None or state.script is not None:
                index = overrule(state, drawing(zone, things, place, len(things) - place), index)
            things.insert(place, things.pop(place + index))
    if zone.in_play:
        refresh(state, things)
    if state.watcher is not None:
        state.watcher.shuffled(state, zone)


def undecided_things(state: State, zone: Zone) -> list[Thing]:
    undecided = state.values[zone.slot]
    above = state.values[zone.slot + 1] if undecided else 0
    return state.contents[zone.index][above : above + undecided]


def decide_top(state: State, zone: Zone, count: int) -> None:
    """Decides those of the top `count` things that are undecided, in the middle of an expression."""
    above = state.values[zone.slot + 1]
    places = range(above, min(count, above + state.values[zone.slot]))
    charge(state, len(places))
    # A comprehension around this may be going through the old list.
    state.contents[zone.index] = state.contents[zone.index].copy()
    for place in places:
        _decide(state, zone, place)


def decided(state: State, zone: Zone, first: int, count: int, decides: bool) -> list[Thing]:
    """A zone's list, for reading `count` places from `first` (from 0; negative from the end)."""
    things, undecided = state.contents[zone.index], state.values[zone.slot]
    if undecided and count > 0:
        first = first + len(things) if first < 0 else first
        above = state.values[zone.slot + 1]
        if first < above + undecided and first + count > above:
            if decides:
                decide_top(state, zone, first + count)
                return state.contents[zone.index]
            hint = f"Only a statement can decide it. Use 'draw card from {zone.plan.name}' or 'peek' before this."
            raise Fault(f"'{zone.plan.name}' is shuffled, so which thing lies there is not decided yet", hint)
    return things


def _name(state: State, thing: Thing) -> str:
    return as_seen(describe(state, thing), None)
