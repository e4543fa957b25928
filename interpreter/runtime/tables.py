"""Tables of values, such as `[ones: 3, twos: 6]`.

A table is a list of `(PAIR, key, value)` in the order of its keys. So it is copied, compared, saved and searched for
secrets as any list is, and two tables with the same contents are equal however they were built.
"""

from collections.abc import Sequence

from .errors import UnlocatedError, none_error, present, within_64_bits
from .lists import compare, scanned, weighed
from .meter import charge
from .model import Player, State, Value
from .values import PAIR


def is_pair(value: Value) -> bool:
    return isinstance(value, tuple) and len(value) == 3 and value[0] is PAIR


def key_of(pair: Value) -> Value:
    assert isinstance(pair, tuple)
    key: Value = pair[1]
    return key


def value_of(pair: Value) -> Value:
    assert isinstance(pair, tuple)
    value: Value = pair[2]
    return value


def _rank(key: Value) -> Value:
    return key.seat if isinstance(key, Player) else key


def _place_for(table: Sequence[Value], key: Value) -> int:
    """Where a key is in a table, or else where it belongs."""
    if key is None:
        raise none_error()
    rank, low, high = _rank(key), 0, len(table)
    while low < high:
        middle = (low + high) // 2
        if compare(_rank(key_of(table[middle])), rank) < 0:
            low = middle + 1
        else:
            high = middle
    return low


def _is_at(table: Sequence[Value], place: int, key: Value) -> bool:
    return place < len(table) and key_of(table[place]) == key


def table_of(state: State, values: Sequence[Value], keys: Sequence[Value]) -> Sequence[Value]:
    table: list[Value] = []
    for at, key in enumerate(keys):
        place = _place_for(table, key)
        charge(state, 1 + (len(table) - place >> 6))
        if not _is_at(table, place, key):
            table.insert(place, (PAIR, key, values[at]))
        elif value_of(table[place]) != values[at]:
            raise UnlocatedError("this table gives one key two different values")
    return weighed(state, tuple(table))


def look_up(table: Sequence[Value], key: Value, missing: Value) -> Value:
    if key is None:
        return missing
    place = _place_for(table, key)
    return value_of(table[place]) if _is_at(table, place, key) else missing


def with_value(state: State, table: Sequence[Value], key: Value, value: Value) -> Sequence[Value]:
    place = _place_for(table, key)
    pair: Value = (PAIR, key, value)
    return weighed(state, (*table[:place], pair, *table[place + int(_is_at(table, place, key)) :]))


def _number(value: Value) -> int:
    if not isinstance(value, int):
        raise none_error()
    return value


def _after_adding(table: Sequence[Value], pair: Value, sign: int) -> int:
    return _number(look_up(table, key_of(pair), 0)) + sign * _number(value_of(pair))


def added(state: State, table: Sequence[Value], amounts: Sequence[Value], sign: int) -> Sequence[Value]:
    """Adds or subtracts two tables of numbers, key by key."""
    for pair in scanned(state, amounts):
        table = with_value(state, table, key_of(pair), within_64_bits(_after_adding(table, pair, sign)))
    return table


def total_table(state: State, items: Sequence[Sequence[Value] | None]) -> Sequence[Value]:
    """Adds tables of numbers, key by key. Only the totals must fit in 64 bits, so the order never matters."""
    table: Sequence[Value] = ()
    for amounts in scanned(state, items):
        for pair in scanned(state, present(amounts)):
            table = with_value(state, table, key_of(pair), _after_adding(table, pair, 1))
    for pair in table:
        within_64_bits(_number(value_of(pair)))
    return table


def without_key(state: State, table: Sequence[Value], key: Value) -> Sequence[Value]:
    return tuple([pair for pair in scanned(state, table) if key_of(pair) != key])


def keys_of(state: State, table: Sequence[Value]) -> Sequence[Value]:
    return tuple([key_of(pair) for pair in scanned(state, table)])
