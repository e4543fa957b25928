"""Rolls, draws and picks. Each is one choice among equally likely outcomes."""

from collections.abc import Sequence
from typing import overload

from . import limits
from .errors import UnlocatedError, length, present
from .generator import next_luck, scaled
from .meter import charge
from .model import Chance, Drawing, State, Thing, Value, Zone
from .script import scripted
from .subset import inlined
from .values import Die, Roll, combine

_MOST_COPIED = 200
"""A draw from more things than this gives the oracle a `ZoneSlice` in place of a copy of them."""


class ZoneSlice(Sequence[Value]):
    """A view of part of a long zone's list. The zone goes on changing, so it is valid only until the oracle returns."""

    def __init__(self, things: list[Thing], start: int, count: int) -> None:
        self._things, self._places = things, range(start, start + count)

    def __len__(self) -> int:
        return len(self._places)

    @overload
    def __getitem__(self, index: int) -> Value: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Value]: ...
    def __getitem__(self, index: int | slice) -> Value:
        if isinstance(index, slice):
            return [self._things[place] for place in self._places[index]]
        return self._things[self._places[index]]


class KnownOutcome(Sequence[Value]):
    """Replaces a `ZoneSlice` that has to be kept. It knows only the length, and the one thing that was drawn."""

    def __init__(self, outcomes: ZoneSlice, index: int) -> None:
        self._count, self._index, self._drawn = len(outcomes), index, outcomes[index]

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, index: int) -> Value: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Value]: ...
    def __getitem__(self, index: int | slice) -> Value:
        if index != self._index:
            raise KeyError(index)
        return self._drawn


def outcomes_of_a_draw(things: list[Thing], start: int, count: int) -> Sequence[Value]:
    return things[start : start + count] if count <= _MOST_COPIED else ZoneSlice(things, start, count)


@inlined
def advance_luck(state: State, count: int) -> int:
    """Steps the generator, and gives a random number in `range(count)`."""
    state.luck = next_luck(state.luck)
    return scaled(state.luck, count)


def _overrule(state: State, chance: Chance, index: int) -> int:
    """Lets a scenario or an oracle choose the outcome. The generator steps anyway, so later dice are the same."""
    if state.script is not None:
        index = scripted(state, chance.sort, chance.outcomes, index)
    if state.oracle is not None:
        index = state.oracle(state, chance, index)
    return index


@inlined
def draw_place(state: State, zone: Zone, start: int, count: int, for_bottom: bool = False) -> int:
    """Picks one of the `count` things that lie from the place `start` in a zone, and gives its place."""
    index = advance_luck(state, count)
    if state.oracle is not None or state.script is not None:
        outcomes = outcomes_of_a_draw(state.contents[zone.index], start, count)
        index = _overrule(state, Chance("draw", zone, outcomes, False, for_bottom), index)
    return start + index


def roll(state: State, dice: Sequence[Die | None], count: int, secret: bool) -> Roll:
    """Rolls each of the dice `count` times."""
    if count * len(dice) > limits.DICE:
        raise UnlocatedError(f"this rolls {count * len(dice):,} dice, past the limit of {limits.DICE:,}")
    rolled = [present(die) for die in dice] * count if count > 0 else []
    charge(state, len(rolled))
    faces: list[Roll] = []
    for die in rolled:
        index = advance_luck(state, len(die.faces))
        if state.oracle is not None or state.script is not None:
            index = _overrule(state, Chance("roll", die, die.faces, secret), index)
        faces.append(die.faces[index])
    result = combine(tuple(faces))
    if state.watcher is not None:
        state.watcher.rolled(state, tuple(rolled), result, secret)
    return result


def pick(state: State, items: Sequence[Value] | None, secret: bool, drawer: Value, drawing: Drawing) -> Value:
    if not items:
        return None
    index = advance_luck(state, length(items))
    if state.oracle is not None or state.script is not None:
        index = _overrule(state, Chance("pick", None, items, secret), index)
    picked = items[index]
    if state.ledger is not None and isinstance(picked, Thing):
        state.ledger.picked(state, items, picked, drawer, drawing)
    if state.watcher is not None:
        if isinstance(picked, Thing):
            state.watcher.picking(state, [item for item in items if isinstance(item, Thing)])
        state.watcher.picked(state, picked, secret)
    return picked
