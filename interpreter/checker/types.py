"""The types, and which fit which."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from attrs import define, field, frozen

from ...grammar import nodes
from ..runtime.texts import with_article
from ..runtime.values import Word

if TYPE_CHECKING:
    from .definitions import Behaviour, Define, Event, Member, Show


class Type:
    __slots__ = ()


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
UNKNOWN = Simple("unknown")
"""The type of a mistake. It fits everywhere, so that one mistake is reported once."""


@define(eq=False, repr=False)
class Enum(Type):
    name: str
    node: nodes.Enum
    words: dict[str, Word] = field(factory=dict)

    def __str__(self) -> str:
        return self.name


@define(eq=False, repr=False)
class Kind(Type):
    """A kind of thing. A deck entry with members of its own is a kind too, under its deck's."""

    name: str
    node: nodes.Declaration | None = None
    parent: "Kind | None" = None
    is_entry: bool = False
    members: dict[str, "Member"] = field(factory=dict)
    functions: dict[str, "Define"] = field(factory=dict)
    show: "Show | None" = None
    behaviours: list["Behaviour"] = field(factory=list)
    children: list["Kind"] = field(factory=list)
    created: bool = False

    def __str__(self) -> str:
        return self.declared.name

    @property
    def declared(self) -> "Kind":
        return next(kind for kind in self.lineage() if not kind.is_entry)

    def lineage(self) -> Iterator["Kind"]:
        """Itself, then its parents."""
        kind: Kind | None = self
        while kind is not None:
            yield kind
            kind = kind.parent

    def family(self) -> list["Kind"]:
        """Itself and all under it."""
        found = [self]
        for kind in found:
            found += kind.children
        return found

    def is_a(self, other: "Kind") -> bool:
        return other in self.lineage()

    def overlaps(self, other: "Kind") -> bool:
        return self.is_a(other) or other.is_a(self)

    def member(self, name: str) -> "Member | None":
        return next((kind.members[name] for kind in self.lineage() if name in kind.members), None)

    def function(self, name: str) -> "Define | None":
        return next((kind.functions[name] for kind in self.lineage() if name in kind.functions), None)

    def all_members(self) -> dict[str, "Member"]:
        return {name: member for kind in reversed(list(self.lineage())) for name, member in kind.members.items()}


@frozen
class ListOf(Type):
    item: Type

    def __str__(self) -> str:
        return "list" if self.item in (NOTHING, UNKNOWN) else f"list of {self.item}"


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
class Record(Type):
    """What `do … as` keeps."""

    event: "Event"

    def __str__(self) -> str:
        return f"result of '{self.event.name}'"


def a(described: Any) -> str:
    return "none" if described is NONE else with_article(str(described))


def item_of(found: Type) -> Type | None:
    """What a list or zone holds."""
    return found.item if isinstance(found, ListOf | ZoneOf) else UNKNOWN if found is UNKNOWN else None


def is_reference(found: Type) -> bool:
    return found not in (NUMBER, TEXT, FLAG) and not isinstance(found, ListOf | Key)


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
