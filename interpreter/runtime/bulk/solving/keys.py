"""Writes a position as a key. Two positions get the same key only if no rule or check can tell them apart.

A key lists the zones, the tracks, the waiting continuation, the stack and the live rules. Things are numbered in the
order that the listing meets them, and are then described. So a key does not show which of two copies was drawn, or the
order in which things were made. It leaves out the random generator, and the values of events that have ended.

A frame or a stack entry gets a record of its own in the table, and keys hold that record's address. Most positions
share theirs, so keys stay short.
"""

from collections.abc import Sequence
from typing import Final, NamedTuple

from attrs import define, field

from ...model import Cell, Event, FixedValue, Frame, Shared, StackEntry, State, Thing, Zone
from ...references import class_of, fields_of
from ...secret_text import SecretText
from ...subset import inlined
from ...values import EnumValue, Roll
from .table import Table

# A key is packed from tokens. The token for a value has one of these tags in its low three bits.
_NUMBER, _NEGATIVE, _NAMED, _THING, _LIST, _RECORD, _SNAPSHOT, _MARK = 0, 1, 2, 3, 4, 5, 6, 7
_NONE, _FALSE, _TRUE, _VAST, _ENUM, _RANGE, _ROLL, _ZONE, _CELL, _SMALL, _SECRET, _NEW, _LISTED = range(_MARK, 104, 8)
_POSITION, _PART = 0, 1
"""The first token of a key says which it is for."""

_LARGE: Final = 1 << 56
_WORDS_FOR_A_NAME: Final = 32


class Makeup(NamedTuple):
    """What is known before play of the things that were set out, and of what the rules can read."""

    slots: list[int]
    """Those of the game's own tracks."""
    zones: list[Zone]
    """The game's own."""
    sorts: list[int]
    """By `thing.index`: a number that is the same for interchangeable copies, or 0 if it must be described in full."""
    pinned: list[Thing]
    """The things that an option or a printed value names, so that the rules can read them even once destroyed."""
    resets: bool
    """Whether a `reset` may bring back the values that a thing was made with."""
    reads_age: bool
    """Whether code may see a shuffled zone in the order in which its things were made."""


@define(eq=False)
class KeyWriter:
    table: Table
    makeup: Makeup
    _names: dict[object, int] = field(factory=dict)
    """A number for each text, and for each of the rules' own records and functions."""
    _tokens: list[int] = field(factory=list)
    _spare: list[list[int]] = field(factory=list)
    """Empty lists for the tokens of parts, which are written while a key is unfinished."""
    _packed: list[int] = field(factory=list)
    _things: list[Thing] = field(factory=list)
    _numbers: list[int] = field(factory=list)
    """By `thing.index`: 0, or twice its place in `_things` from 1, plus 1 if a value named it before a zone did."""
    _states: list[State] = field(factory=list)
    """The position, and then the snapshots that `earlier` can read."""
    _parts: dict[int, int] = field(factory=dict)
    """The records of the position's frames and stack entries, by their ids."""

    def record(self, state: State, fields: int) -> int:
        """The position's record in the table, or 0 if that is full."""
        self._begin(state)
        self._state(state)
        things, states, written, described, pinned = self._things, self._states, 1, 0, 0
        while True:
            if described < len(things):
                self._printing(things[described])
                for place in range(written):
                    self._condition(states[place], things[described], place > 0)
                described += 1
            elif written < len(states):
                self._state(states[written])
                for place in range(described):
                    self._condition(states[written], things[place], True)
                written += 1
            elif pinned < len(self.makeup.pinned):
                if not self._numbers[self.makeup.pinned[pinned].index]:
                    self._value(self.makeup.pinned[pinned])
                pinned += 1
            else:
                break
        if self.makeup.reads_age:
            for thing in sorted(things, key=lambda each: each.id):
                self._value(thing)
        return self._recorded(fields)

    @property
    def last_size(self) -> int:
        """The words in the last position's key."""
        return len(self._packed)

    def _begin(self, state: State) -> None:
        numbers = self._numbers
        for thing in self._things:
            numbers[thing.index] = 0
        while len(numbers) < len(state.where):
            numbers.append(0)
        self._things.clear()
        self._states.clear()
        self._parts.clear()
        self._states.append(state)
        self._tokens.append(_POSITION)
        for player in state.players:
            self._things.append(player)
            numbers[player.index] = 2 * len(self._things)

    def _recorded(self, fields: int) -> int:
        """Files the tokens as a key, packed seven bits to a byte and seven bytes to a word."""
        tokens, packed, word = self._tokens, self._packed, 1
        packed.clear()
        for token in tokens:
            while True:
                if word >= _LARGE:
                    packed.append(word)
                    word = 1
                if token < 128:
                    word = word * 256 + token
                    break
                word = word * 256 + 128 + (token & 127)
                token >>= 7
        packed.append(word)
        tokens.clear()
        return self.table.record(packed, fields)

    def _state(self, state: State) -> None:
        for zone in self.makeup.zones:
            self._zone(state, zone)
        for slot in self.makeup.slots:
            self._value(state.values[slot])
        ending = state.ending
        if ending is not None:
            self._tokens.append(0)
            self._list(ending.winners)
            self._list(ending.scores)
            self._value(ending.reason)
            return
        self._tokens.append(1 + state.seat)
        self._value(state.frame if state is self._states[0] else None)  # play never goes on from a snapshot
        self._value(state.stack)
        self._value(state.next_turn)
        entry = state.stack
        while entry is not None:
            event = entry.routine
            if isinstance(event, Event):
                for slot in range(event.first, event.end):
                    self._value(state.values[slot])
                if event.ends_grants:
                    self._list(state.expiring[event.number])
                if event.takes_snapshot:
                    self._value(state.snapshots[event.number])
            entry = entry.below
        self._live(state)

    def _live(self, state: State) -> None:
        """The game's own rules and actions are always live, so a list that has no others is left out."""
        compiled, outer = state.compiled, self._open_part()
        for hook, rules in enumerate(state.rules):
            if len(rules) != len(compiled.live_rules[hook]):
                self._value(2 * hook)
                self._list(rules)
        for hook, actions in enumerate(state.actions):
            if len(actions) != len(compiled.live_actions[hook]):
                self._value(2 * hook + 1)
                self._list(actions)
        outer.append(8 * self._close_part(outer) + _RECORD)

    def _zone(self, state: State, zone: Zone) -> None:
        tokens, numbers, things = self._tokens, self._numbers, state.contents[zone.index]
        undecided = state.undecided[zone.index]
        tokens.append(2 * len(things) + (1 if undecided else 0))
        if undecided:
            tokens.append(undecided)
            tokens.append(state.above_undecided[zone.index])
        for pile in zone.piles:
            self._value(state.values[pile.slot])
        for thing in things:
            if numbers[thing.index]:
                self._value(thing)
            else:
                self._things.append(thing)
                numbers[thing.index] = 2 * len(self._things)
                tokens.append(_LISTED)

    def _printing(self, thing: Thing) -> None:
        """What never changes about a thing."""
        sort = self.makeup.sorts[thing.index] if thing.origin else 0
        self._tokens.append(sort)
        if sort:
            return
        self._name(thing.kind if thing.card is None else thing.card)
        if thing.card is None:
            self._other(thing.name)
        for value in thing.printed:
            self._value(value)
        for zone in thing.zones:
            self._tokens.append(len(zone.cells))
            self._tokens.append(zone.columns)
        if self.makeup.resets:
            self._list(thing.grants)
            self._tokens.append(len(thing.given))
            for own, given in thing.given.items():
                self._name(own)
                self._value(given.value if isinstance(given, FixedValue) else None)

    def _condition(self, state: State, thing: Thing, is_snapshot: bool) -> None:
        tokens, index = self._tokens, thing.index
        if is_snapshot and thing.id >= state.things_made:
            tokens.append(0)
            self._list(thing.first_tracks)
            return
        cell, revealed, grants = state.cell_of[index], state.revealed[index], state.grants[index]
        place = 0 if cell is None else 1 + cell.index - cell.zone.cells[0].index
        if revealed or grants:
            tokens.append(2 * place + 2)
            self._value(revealed)
            self._list(grants)
        else:
            tokens.append(2 * place + 1)
        if is_snapshot or self._numbers[index] & 1:
            self._value(state.where[index])
        for slot in range(thing.at, thing.at + thing.kind.track_count):
            self._value(state.values[slot])
        for zone in thing.zones:
            self._zone(state, zone)

    def _list(self, items: Sequence[object]) -> None:
        self._tokens.append(8 * len(items) + _LIST)
        for item in items:
            self._value(item)

    def _value(self, value: object) -> None:
        tokens = self._tokens
        if type(value) is int:
            self._number(value)
        elif value is None:
            tokens.append(_NONE)
        elif isinstance(value, Thing):
            if number := self._numbers[value.index]:
                tokens.append(8 * (number >> 1) + _THING)
            else:
                self._things.append(value)
                self._numbers[value.index] = 2 * len(self._things) + 1
                tokens.append(_NEW)
        elif isinstance(value, Frame | StackEntry):
            self._part(value)
        elif isinstance(value, tuple | list):
            self._list(value)
        elif isinstance(value, bool):
            tokens.append(_TRUE if value else _FALSE)
        else:
            self._other(value)

    def _other(self, value: object) -> None:
        tokens = self._tokens
        if isinstance(value, Shared):
            tokens.append(_SMALL)
            self._fields(value)
        elif isinstance(value, EnumValue):
            tokens.append(_ENUM)
            tokens.append(int(value))
            self._name(value.name)
        elif isinstance(value, Cell):
            tokens.append(_CELL)
            tokens.append(value.index - value.zone.cells[0].index)
            self._other(value.zone)
        elif isinstance(value, Zone):
            tokens.append(_ZONE)
            self._name(value.plan)
            self._value(value.holder)
        elif isinstance(value, Roll):
            self._roll(value)
        elif isinstance(value, range):
            tokens.append(_RANGE)
            self._list([value[0], value[-1]] if value else [])
        elif isinstance(value, State):
            if value not in self._states:
                self._states.append(value)
            tokens.append(8 * self._states.index(value) + _SNAPSHOT)
        elif isinstance(value, SecretText):
            tokens.append(_SECRET)
            self._list(value.parts)
        else:
            self._name(value)

    @inlined
    def _number(self, number: int) -> None:
        if 0 <= number < _LARGE:
            self._tokens.append(8 * number + _NUMBER)
        elif -_LARGE < number < 0:
            self._tokens.append(_NEGATIVE - 8 * number)
        else:
            self._tokens.append(_VAST)
            self._list([number >> 32, number & 0xFFFFFFFF])

    def _roll(self, roll: Roll) -> None:
        self._tokens.append(_ROLL)
        self._tokens.append(len(roll.faces))
        self._amounts(roll)
        for face in roll.faces:
            self._amounts(face)

    def _amounts(self, roll: Roll) -> None:
        self._tokens.append(len(roll.amounts))
        for symbol, amount in roll.amounts.items():
            self._name(symbol.name)
            self._value(amount)

    def _part(self, part: Shared) -> None:
        address = self._parts.get(id(part), 0)
        if not address:
            outer = self._open_part()
            self._fields(part)
            address = self._close_part(outer)
            self._parts[id(part)] = address
        self._tokens.append(8 * address + _RECORD)

    def _open_part(self) -> list[int]:
        """Starts another key, and gives the tokens of the unfinished one."""
        outer = self._tokens
        self._tokens = self._spare.pop() if self._spare else []
        self._tokens.append(_PART)
        return outer

    def _close_part(self, outer: list[int]) -> int:
        address = self._recorded(0) or 1  # once the table is full, the whole key is thrown away
        self._spare.append(self._tokens)
        self._tokens = outer
        return address

    def _fields(self, record: Shared) -> None:
        self._name(class_of(record))
        for value in fields_of(record):
            self._value(value)

    def _name(self, named: object) -> None:
        number = self._names.get(named, -1)
        if number < 0:
            number = len(self._names)
            self._names[named] = number
            # These are not in the store, but they count toward its limit.
            self.table.limit -= _WORDS_FOR_A_NAME + (len(named) if isinstance(named, str) else 0)
        self._tokens.append(8 * number + _NAMED)
