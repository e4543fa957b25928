"""Moves of several things as one: passing every hand round the table at once, and shuffling things into a zone."""

from collections.abc import Sequence

from attrs import define

from .dealing import place_of, shuffle_arrivals, shuffle_in, would_show
from .decks import decide_all
from .errors import UnlocatedError, none_error, present
from .meter import charge
from .model import Cell, State, Thing, Value, Zone
from .zones import arrive, fitting_thing, fitting_zone, lift, move


@define(eq=False)
class _Passing:
    thing: Thing
    source: Zone | None
    target: Zone | Cell
    by_place: bool


def move_at_once(state: State, moved: Sequence[Value], targets: Sequence[Zone | Cell | None], on_top: bool) -> None:
    """Every thing leaves before any arrives, so that full zones and taken cells can be swapped."""
    passings: list[_Passing] = []
    for place, what in enumerate(moved):
        things = _things_in(state, what)
        charge(state, 1 + len(things))
        for thing in reversed(things) if on_top else things:
            target = present(targets[place])
            passings.append(
                _Passing(fitting_thing(thing, target), state.where[thing.index], target, isinstance(what, Zone))
            )
    if len({each.thing for each in passings}) < len(passings):
        raise UnlocatedError("this moves one thing to two places at once")
    for each in passings:
        lift(state, each.thing, each.source, each.target, place_of(state, each.thing) if each.by_place else -1)
        state.where[each.thing.index] = None
    for each in passings:
        arrive(state, each.thing, each.source, each.target, on_top)


def move_shuffled(state: State, what: Value, target: Zone, on_top: bool) -> None:
    """The things arrive in a random order, and the rest of the zone keeps its own."""
    if isinstance(what, Zone):
        shuffle_in(state, fitting_zone(state, what, target), target, on_top)
        return
    things = list(dict.fromkeys(_things_in(state, what)))
    if len(things) > 1 and would_show(state, things, target):
        hint = "Move them to a hidden zone first, and then move that whole zone with ', shuffled'."
        raise UnlocatedError(f"'{target.plan.name}' would show each of these as it arrives, before the shuffle", hint)
    decide_all(state, target)
    for thing in things:
        charge(state, 1)
        move(state, fitting_thing(thing, target), target, on_top)
    shuffle_arrivals(state, target, len(things), on_top)


def _things_in(state: State, what: Value) -> list[Thing]:
    if isinstance(what, Zone):
        decide_all(state, what)
        return state.contents[what.index].copy()
    things: list[Thing] = []
    for item in what if isinstance(what, tuple) else (what,):
        if not isinstance(item, Thing):
            raise none_error()
        things.append(item)
    return things
