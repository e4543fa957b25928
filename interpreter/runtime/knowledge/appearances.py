"""How values look to one seat, in terms that mean the same in any history that the seat cannot tell from this one.

A thing's identity will not serve, since another history may have another copy of a card in its place. So things are
numbered as they come into sight, and every unseen thing looks like every other.
"""

from attrs import Factory, define

from ..model import Cell, Move, Player, State, Thing, Value, Zone
from ..secret_text import as_seen
from ..secrets import track_viewers

UNSEEN = 0
UNDECIDED = -1
"""An unseen thing that has not been taken from its shuffled zone, nor been given a place there."""


@define(eq=False)
class Looks:
    """Numbers the looks of things. Two things have the same look if they have the same name and printed fields."""

    examples: list[Thing]
    """A thing with each look."""
    numbers: dict[object, int]
    of_cards: list[int]
    """A cache by `thing.index`, with -1 for a look that has not been needed."""
    named: set[int]
    """The `thing.index` of each thing that another's printed field names. The screen tells it from its copies."""
    created: list[Thing | None] = Factory(list)
    of_created: list[int] = Factory(list)
    """By `thing.index`: the latest created thing whose look was needed, and that look. Each history has its own."""

    def of(self, thing: Thing) -> int:
        if not thing.origin or isinstance(thing, Player):
            return self._of_created(thing)
        if self.of_cards[thing.index] < 0:
            self.of_cards[thing.index] = self._number(thing)
        return self.of_cards[thing.index]

    def _of_created(self, thing: Thing) -> int:
        while len(self.created) <= thing.index:
            self.created.append(None)
            self.of_created.append(-1)
        if self.created[thing.index] is not thing:
            self.created[thing.index], self.of_created[thing.index] = thing, self._number(thing)
        return self.of_created[thing.index]

    def _number(self, thing: Thing) -> int:
        is_named = bool(thing.origin) and thing.card is not None and thing.index in self.named
        key = (thing.name, thing.kind.number, _printing(tuple(thing.printed)), thing.index if is_named else -1)
        if key not in self.numbers:
            self.numbers[key] = len(self.examples)
            self.examples.append(thing)
        return self.numbers[key]


def looks_in(start: State) -> Looks:
    named: set[int] = set()
    for things in start.contents:
        for thing in things:
            for value in thing.printed:
                _add_things(value, named)
    return Looks([], {}, [-1] * len(start.where), named)


def _add_things(value: Value, indexes: set[int]) -> None:
    if isinstance(value, Thing):
        indexes.add(value.index)
    elif isinstance(value, tuple):
        for item in value:
            _add_things(item, indexes)


def _printing(value: Value) -> object:
    if isinstance(value, Thing):
        return value.name
    if isinstance(value, tuple):
        return tuple([_printing(item) for item in value])
    if isinstance(value, Zone):
        return value.plan.name
    return (value.row, value.column) if isinstance(value, Cell) else value


@define(eq=False)
class Appearances:
    seat: int
    looks: Looks
    serials: list[int]
    """By `thing.index`: the number that it got when it last came into sight, or `UNSEEN`, or `UNDECIDED`."""
    last_serial: int

    def copy(self) -> "Appearances":
        return Appearances(self.seat, self.looks, self.serials.copy(), self.last_serial)

    def sees(self, thing: Thing) -> bool:
        return self.serials[thing.index] > 0

    def of(self, value: Value) -> object:
        if isinstance(value, int):
            return int(value)  # the back ends differ over whether a flag equals a number
        if isinstance(value, Thing):
            return max(UNSEEN, self.serials[value.index])
        if isinstance(value, str):
            return as_seen(value, self.seat)
        if isinstance(value, tuple):
            return tuple([self.of(item) for item in value])
        if isinstance(value, Zone):
            return self.of_zone(value)
        return (self.of_zone(value.zone), value.row, value.column) if isinstance(value, Cell) else value

    def of_zone(self, zone: Zone) -> object:
        return zone.plan if zone.holder is None else (zone.plan, max(UNSEEN, self.serials[zone.holder.index]))

    def of_move(self, move: Move) -> list[object]:
        return [self.of(part) for part in parts_of(move)]

    def of_thing(self, state: State, thing: Thing) -> list[object]:
        """All that can change about a thing that is in sight."""
        found: list[object] = [(grant.ability, self.of(grant.arguments)) for grant in state.grants[thing.index]]
        if thing.kind.track_count:
            for field in thing.kind.fields:
                slot = thing.at + field.offset
                if field.tracked and (
                    not field.private or track_viewers(state, thing, field.name, slot) >> self.seat & 1
                ):
                    found.append(self.of(state.values[slot]))
        return found

    def unseen_in(self, move: Move) -> Thing | None:
        """The first thing in a move that the seat cannot see."""
        return next((part for part in parts_of(move) if isinstance(part, Thing) and not self.sees(part)), None)


def parts_of(move: Move) -> tuple[Value, ...]:
    return (*move.values, move.live.owner, *move.live.arguments)
