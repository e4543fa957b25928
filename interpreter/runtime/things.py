"""Things, zones and cells.

These objects never change once made, so copies of a game share them. What does change about them is in the state's
`values` and `contents`, at places that they name.
"""

from collections.abc import Mapping
from typing import Any, ClassVar

from attrs import define, field

from ...grammar.source import NOWHERE, Span
from .routines import Action, Code, Grant, Rule

EVERYONE = -1
"""Viewers are a bit for each seat."""

# A thing's first slots; its tracks follow. Hot code relies on WHERE being 0 and REVEALED 1.
WHERE, REVEALED, CELL, GRANTS, TRACKS = range(5)


@define(eq=False)
class Field:
    """A `has` or `track` line. A thing's `attribute` holds a printed value itself, and a tracked value's slot."""

    name: str
    tracked: bool
    private: bool = False
    attribute: str = ""
    slot: int = 0
    """For the game's own tracks."""
    bookkeeping: bool = False


@define(eq=False)
class ZonePlan:
    name: str
    kind: "Kind"
    order: int
    visibility: str
    in_play: bool = False
    holds: Code | None = None
    size: Code | None = None
    """Gives a grid's rows and columns."""
    attribute: str = ""
    slot: int = 0
    cards: tuple["Card", ...] = ()
    span: Span = NOWHERE
    description: str = ""
    bookkeeping: bool = False


@define(eq=False, repr=False)
class Kind:
    name: str
    make: type["Thing"] = field(init=False)
    description: str = ""
    fields: dict[Field, Any] = field(factory=dict)
    """Each with its first value or the code for it, in an order in which they can be worked out."""
    printed: tuple[str, ...] = ()
    """The attributes of its `has` fields."""
    tracked: tuple[str, ...] = ()
    zones: tuple[ZonePlan, ...] = ()
    routines: tuple[Rule | Action, ...] = ()
    show: Code | None = None
    size: int = TRACKS
    created: bool = False
    """Play can make more of these."""
    constant: bool = False
    """Neither this kind nor any under it has tracks or abilities."""
    has_secrets: bool = False
    active: bool = False
    """It has rules, actions or zones in play."""
    shareable: bool = False
    """It has no zones, and no field whose values can be equal and yet be told apart, as texts and rolls can."""
    early: dict[Any, "Thing"] = field(factory=dict)
    """Things that were created early in a game, by all that they depend on."""


@define(eq=False)
class Card:
    """A row or entry of a deck. Its values may be code, other cards, or tuples of them."""

    name: str
    kind: Kind
    copies: int
    given: Mapping[Field, Any]
    grants: tuple[Grant, ...]
    description: str
    span: Span


class Thing:
    """Each kind is a subclass, with an attribute for each of its fields and zones."""

    __slots__ = ("at", "card", "first_slots", "given", "grants", "id", "key", "look", "name", "unique", "zones")
    kind: ClassVar[Kind]

    at: int
    id: int
    """Its place in printed order."""
    key: str
    """What saves call it."""
    name: str
    card: Card | None
    given: Mapping[Field, Any]
    grants: tuple[Grant, ...]
    zones: tuple["Zone", ...]
    first_slots: list[Any]
    """A created thing's slots before it first went to a zone."""
    look: Any
    """Equal for things that are printed alike."""
    unique: bool

    @property
    def description(self) -> str:
        return (self.card.description if self.card else "") or self.kind.description

    def __repr__(self) -> str:
        return f"<{self.name} {self.key}>"


class Player(Thing):
    __slots__ = ("index", "next", "previous", "seat")

    index: int
    seat: int
    """As people count, from 1."""
    next: "Player"
    previous: "Player"


class Zone:
    __slots__ = (
        "cells", "columns", "follows_holder", "holder", "in_play", "index", "last_search", "lines", "plain", "plan",
        "private", "quiet", "slot", "takes_any", "told_by_look", "viewers",
    )  # fmt: skip

    def __init__(self, plan: ZonePlan, holder: Thing | None, index: int, slot: int) -> None:
        self.plan = plan
        self.holder = holder
        self.index = index
        self.slot = slot
        """Holds how many of its things are undecided, and the next slot how many lie on top of those."""
        self.in_play = plan.in_play
        self.private = plan.visibility == "private"
        self.plain = plan.holds is None and plan.size is None
        """Anything can simply join it."""
        self.quiet = self.plain and not plan.in_play
        """And no rule comes or goes with what joins or leaves it."""
        self.cells: tuple[Cell, ...] = ()
        self.columns = 0
        self.lines: dict[int, tuple[tuple[Cell, ...], ...]] = {}
        self.last_search: tuple[Any, dict[Cell, Cell]] = (None, {})
        self.viewers: int | None = None
        """Who sees into it, unless that depends on where its holder is."""
        if plan.visibility == "hidden":
            self.viewers = 0
        elif isinstance(holder, Player):
            self.viewers = 1 << holder.index if self.private else EVERYONE
        elif holder is None:
            self.viewers = 0 if self.private else EVERYONE
        self.told_by_look = (self.viewers or 0) if plan.kind.constant and plan.size is None else 0
        """The seats for whom its things differ only in how they are printed."""
        self.takes_any = self.quiet and (holder is None or isinstance(holder, Player))
        """Quiet, and held by no thing, so that nothing can end up inside itself."""
        self.follows_holder = self.viewers is None and not self.private

    @property
    def key(self) -> str:
        return f"{self.holder.key}.{self.plan.name}" if self.holder else self.plan.name

    def __repr__(self) -> str:
        return f"<zone {self.key}>"


class Cell:
    __slots__ = ("column", "neighbours", "row", "slot", "zone")
    plain = quiet = takes_any = False

    def __init__(self, zone: Zone, row: int, column: int, slot: int) -> None:
        self.zone = zone
        self.row = row
        self.column = column
        self.slot = slot
        """Holds its occupant."""
        self.neighbours: tuple[Cell, ...] = ()

    def __str__(self) -> str:
        letters, rest = "", self.column
        while rest:
            rest, letter = divmod(rest - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{letters}{self.row}"

    def __repr__(self) -> str:
        return f"<cell {self}>"
