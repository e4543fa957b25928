"""The built-in function on tables of values, and those that the checker writes for a table's own syntax."""

from collections.abc import Callable, Sequence

from .. import tables
from ..lists import scanned
from ..model import State, Value
from .declaring import BuiltIn, Gives, Order, Takes, built_in


@built_in("values(table)", Takes.TABLE, gives=Gives.VALUES)
def values(state: State, table: Sequence[Value]) -> Sequence[Value]:
    """A table's values, in the order of its keys."""
    return tuple([tables.value_of(pair) for pair in scanned(state, table)])


def _unnamed(usage: str, body: Callable[..., object], first: Takes) -> BuiltIn:
    """The checker gives these calls their types itself, so only the first argument is declared, for the passes."""
    return BuiltIn(usage, (first,), Gives.ARGUMENT, "", body)


WRITTEN_OUT = _unnamed("[key: value, …]", tables.table_of, Takes.LIST)
COLLECTED = _unnamed("[key: value for …]", tables.table_of, Takes.KEYED)
LOOK_UP = _unnamed("table[key]", tables.look_up, Takes.TABLE)
WITH_VALUE = _unnamed("set table[key] to value", tables.with_value, Takes.TABLE)
ADDED = _unnamed("table + table", tables.added, Takes.TABLE)
WITHOUT_KEY = _unnamed("subtract key from table", tables.without_key, Takes.TABLE)
KEYS = _unnamed("for key in table", tables.keys_of, Takes.TABLE)
KEYS.distinct = True

TOTAL = BuiltIn("sum(tables)", (Takes.AMOUNTS,), Gives.TOTAL, "", tables.total_table, Order.IGNORED)
"""What the checker calls in place of `sum`, when that is given a list of tables."""
