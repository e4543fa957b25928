"""The types, and which of them fit which. Kinds and enums are in `symbols`."""

from attrs import frozen

from ..runtime.values import BLANK
from .symbols import UNKNOWN, Enum, Event, Kind, Plain, Type


@frozen
class Simple(Type):
    name: str

    def __str__(self) -> str:
        return self.name


NUMBER = Simple("number")
TEXT = Simple("text")
FLAG = Simple("flag")
SYMBOL = Simple("symbol")
DIE = Simple("die")
ROLL = Simple("roll")
NONE = Simple("none")
NOTHING = Simple("nothing")
"""What an empty list holds."""
_DEFAULTS: dict[Type, Plain] = {NUMBER: 0, FLAG: False, TEXT: "", ROLL: BLANK}


@frozen
class ListOf(Type):
    item: Type

    def __str__(self) -> str:
        return "list" if self.item in (NOTHING, UNKNOWN) else f"list of {self.item}"


@frozen
class TableOf(Type):
    key: Type
    value: Type

    def __str__(self) -> str:
        return f"table of {self.key} to {self.value}"


@frozen
class Key(Type):
    """A list whose items differ in type, such as `[card.suit is trump, card.rank]`. It can only be compared."""

    parts: tuple[Type, ...]

    def __str__(self) -> str:
        return f"sorting key [{', '.join(map(str, self.parts))}]"


@frozen
class ZoneOf(Type):
    item: Kind

    def __str__(self) -> str:
        return f"zone of {self.item}"


@frozen
class CellOf(Type):
    """A cell, with what may stand on it."""

    item: Type

    def __str__(self) -> str:
        return "Cell"


@frozen
class ResultOf(Type):
    """What `do … as` keeps."""

    event: Event

    def __str__(self) -> str:
        return f"result of '{self.event.name}'"


def item_of(found: Type) -> Type | None:
    """What a list or zone holds."""
    return found.item if isinstance(found, ListOf | ZoneOf) else UNKNOWN if found is UNKNOWN else None


def innermost(found: Type) -> Type:
    """The type inside all the lists and tables, such as `Card` for a list of lists of cards."""
    while isinstance(found, ListOf | TableOf):
        found = found.item if isinstance(found, ListOf) else found.value
    return found


def default_of(found: Type) -> Plain:
    """What a value of a type starts as, if nothing is written."""
    return () if isinstance(found, ListOf | TableOf) else _DEFAULTS.get(found)


def is_reference(found: Type) -> bool:
    """Whether the word `none` may be written where this type is wanted."""
    return found not in (NUMBER, TEXT, FLAG) and not isinstance(found, ListOf | TableOf | Key)


def is_ordered(found: Type) -> bool:
    if isinstance(found, ListOf):
        return is_ordered(found.item)
    return found in (NUMBER, TEXT, FLAG, SYMBOL, UNKNOWN, NOTHING) or isinstance(found, Enum | Key)


def fits(found: Type, wanted: Type) -> bool:
    if found == wanted or found in (UNKNOWN, NOTHING) or wanted is UNKNOWN:
        return True
    match found, wanted:
        case Kind(), Kind():
            return found.is_a(wanted)
        case (ListOf(item), ListOf(other)) | (ZoneOf(item), ZoneOf(other)):
            return fits(item, other)
        case TableOf(), TableOf():
            return fits(found.key, wanted.key) and fits(found.value, wanted.value)
        case ListOf(item), TableOf():
            return item is NOTHING  # `[]` is the empty table too
        case CellOf(), CellOf():
            return True
        case Key(parts), Key(others):
            return len(parts) == len(others) and all(map(fits, parts, others))
    return found is NONE and is_reference(wanted) and wanted is not NOTHING


def join(left: Type, right: Type) -> Type | None:
    """The narrowest type that covers both."""
    for loosest in UNKNOWN, NOTHING, NONE:
        if left is loosest or right is loosest:
            return right if left is loosest else left
    match left, right:
        case Kind(), Kind():
            return next(kind for kind in left.lineage() if right.is_a(kind))
        case ZoneOf(), ZoneOf():
            return ZoneOf(next(kind for kind in left.item.lineage() if right.item.is_a(kind)))
        case CellOf(), CellOf():
            return CellOf(join(left.item, right.item) or UNKNOWN)
        case Key(parts), Key(others):
            joined = tuple(filter(None, map(join, parts, others)))
            return Key(joined) if len(joined) == len(parts) == len(others) else None
        case TableOf(), TableOf():
            key, value = join(left.key, right.key), join(left.value, right.value)
            return TableOf(key, value) if key and value and not isinstance(value, ZoneOf) else None
        case (TableOf() as table, ListOf(empty)) | (ListOf(empty), TableOf() as table):
            return table if empty is NOTHING else None
        case ListOf(), ListOf():
            if {type(left.item), type(right.item)} == {ZoneOf, ListOf}:
                return None
            item = join(left.item, right.item)
            return item and ListOf(item)
        case (ListOf(one), ZoneOf(other)) | (ZoneOf(other), ListOf(one)):
            return join(ListOf(one), ListOf(other))
    return left if left == right else None


def can_equal(left: Type, right: Type) -> bool:
    if isinstance(left, Kind) and isinstance(right, Kind):
        both = join(left, right)
        return left.overlaps(right) or (isinstance(both, Kind) and both.parent is not None)
    return join(left, right) is not None
