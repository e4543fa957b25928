"""`move … for`: several moves that happen at once, as when every hand is passed round the table."""

from collections.abc import Sequence

from attrs import define

from .decks import peek
from .errors import UnlocatedError, none_error, present
from .meter import charge
from .model import Cell, State, Thing, Value, Zone
from .zones import arrive, fitting_thing, lift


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
        source, thing = each.source, each.thing
        lift(
            state,
            thing,
            source,
            each.target,
            state.contents[present(source).index].index(thing) if each.by_place else -1,
        )
        state.where[thing.index] = None
    for each in passings:
        arrive(state, each.thing, each.source, each.target, on_top)


def _things_in(state: State, what: Value) -> list[Thing]:
    if isinstance(what, Zone):
        return list(peek(state, len(state.contents[what.index]), what))
    things: list[Thing] = []
    for item in what if isinstance(what, tuple) else (what,):
        if not isinstance(item, Thing):
            raise none_error()
        things.append(item)
    return things
