"""The symbol table's entries: what each declared name stands for. Their code is in `Program`."""

from __future__ import annotations

import typing
from collections.abc import Iterator
from typing import Self, TypeAlias

from attrs import define, field

from ...grammar import nodes
from ...grammar.source import NOWHERE, Span
from ..runtime.model import OptionSort
from ..runtime.values import Die, EnumValue, Roll

Plain: TypeAlias = "int | str | EnumValue | Die | Roll | tuple[Plain, ...] | None"
"""A value that is known before play."""


class Type:
    """The base of the types in `types`. A kind is both a type and a symbol, so the base is here."""

    __slots__ = ()


class _Unknown(Type):
    def __str__(self) -> str:
        return "unknown"


UNKNOWN: Type = _Unknown()
"""The type of a mistake. It fits everywhere, so that one mistake is reported once."""


@define(eq=False, repr=False)
class Symbol:
    name: str
    span: Span = field(default=NOWHERE, kw_only=True)
    """Where its name is declared."""
    description: str = field(default="", kw_only=True)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"


@define(eq=False, repr=False)
class Unit(Symbol):
    """A symbol that has code. The checker fills in the call graph, and works the other fields out from it."""

    calls: dict[Unit, int] = field(factory=dict, kw_only=True)
    """How many times it names each unit that it depends on."""
    size: int = field(default=1, kw_only=True)
    """The number of its statements and expressions."""
    pauses: bool = field(default=False, kw_only=True)
    """It takes a continuation, since it may wait for a decision, or be ended by a `stop` or a `cancel`."""
    recursive: bool = field(default=False, kw_only=True)
    tall: bool = field(default=False, kw_only=True)
    """It starts a very long chain of calls, so it runs by way of the trampoline to keep Python's stack short."""
    steps: int = field(default=0, kw_only=True)
    """The steps that each call is charged. Cheap code is charged none, since its caller pays for it."""


# Types that are declared


@define(eq=False, repr=False)
class Enum(Symbol, Type):
    node: nodes.Enum
    words: dict[str, EnumValue] = field(factory=dict)

    def __str__(self) -> str:
        return self.name


@define(eq=False, repr=False)
class Kind(Symbol, Type):
    """A kind of thing. A deck entry with members of its own is a kind too, under its deck's."""

    node: nodes.Kind | nodes.Entry | None = None
    parent: Kind | None = None
    is_entry: bool = False
    members: dict[str, Member] = field(factory=dict)
    functions: dict[str, Define] = field(factory=dict)
    """Its defines that have parameters."""
    behaviours: list[Behaviour] = field(factory=list)
    children: list[Kind] = field(factory=list)
    created: bool = False
    """Some `create` statement makes one."""

    def __str__(self) -> str:
        return self.declared.name

    @property
    def declared(self) -> Kind:
        """Itself, or for a deck entry the kind that its deck holds."""
        return next(kind for kind in self.lineage() if not kind.is_entry)

    def lineage(self) -> Iterator[Kind]:
        """Itself, then its parents."""
        kind: Kind | None = self
        while kind is not None:
            yield kind
            kind = kind.parent

    def family(self) -> list[Kind]:
        """Itself and all the kinds under it."""
        found = [self]
        for kind in found:
            found += kind.children
        return found

    def is_a(self, other: Kind) -> bool:
        return other in self.lineage()

    def overlaps(self, other: Kind) -> bool:
        return self.is_a(other) or other.is_a(self)

    def member(self, name: str) -> Member | None:
        return next((kind.members[name] for kind in self.lineage() if name in kind.members), None)

    def function(self, name: str) -> Define | None:
        return next((kind.functions[name] for kind in self.lineage() if name in kind.functions), None)

    def all_members(self) -> dict[str, Member]:
        return {name: member for kind in reversed(list(self.lineage())) for name, member in kind.members.items()}


# Names that have a value


@define(eq=False, repr=False)
class Value(Unit):
    type: Type = field(default=UNKNOWN, kw_only=True)
    changes: bool = field(default=False, kw_only=True)
    """`set` may change it."""
    private: bool = field(default=False, kw_only=True)


@define(eq=False, repr=False)
class Local(Value):
    """A name made by `let`, `for`, `draw` or the like."""


@define(eq=False, repr=False)
class Constant(Value):
    """An enum value, a symbol or a die."""

    value: Plain = None


@define(eq=False, repr=False)
class Parameter(Value):
    """A parameter of a define, an ability or a strategy."""

    owner: Define | Ability | Strategy
    place: int
    name_of: Kind | None = None
    """A strategy's parameter with the type `name of Kind` is a text that must name a thing of this kind."""


@define(eq=False, repr=False)
class EventValue(Value):
    """A parameter, `choose` name or track of a phase or an action."""

    owner: Event
    place: int
    bookkeeping: bool = False


@define(eq=False, repr=False)
class PhaseValue(Value):
    """A value that an action or a board takes from whichever of its phases is running."""

    among: tuple[EventValue, ...]


Setting = int | str | list[str] | None
"""An option's value as a caller gives it: enum values and rows are their names."""


@define(eq=False, repr=False)
class Option(Value):
    node: nodes.Option
    sort: OptionSort = "number"
    default: Setting = None
    low: int | None = None
    high: int | None = None
    values: dict[str, EnumValue | Card] = field(factory=dict)
    """An enum's values or a deck's cards, by name."""


@define(eq=False, repr=False)
class Member(Value):
    """A field, zone or define of a kind, or of the game if it has no kind."""

    kind: Kind | None = field(default=None, kw_only=True)
    overrides: Self | None = field(default=None, kw_only=True)

    @property
    def root(self) -> Self:
        """The first declaration, which its type and its slot belong to."""
        member = self
        while member.overrides is not None:
            member = member.overrides
        return member


@define(eq=False, repr=False)
class Field(Member):
    """A `has` or `track` line."""

    node: nodes.Value


@define(eq=False, repr=False)
class Zone(Member):
    node: nodes.Zone
    holds: Kind | None = None
    visibility: nodes.Visibility = "open"
    cards: list[Card] = field(factory=list)
    links: tuple[tuple[int, ...], ...] = ()
    """For each place of a map, the positions in `cards` of its neighbours."""
    refill: Zone | None = None


@define(eq=False, repr=False)
class Define(Member):
    node: nodes.Define
    parameters: tuple[Parameter, ...] = ()
    overridden: list[Define] = field(factory=list)
    """For a first declaration, every define that overrides it, each after its parent's."""
    modifiers: list[Rule] = field(factory=list)


@define(eq=False, repr=False)
class Card(Symbol):
    """A row or an entry of a deck."""

    node: nodes.Row | nodes.Entry
    kind: Kind
    copies: int = 1
    """If `CardCode.copies` works them out, this is 2, since an analysis must allow for several."""
    cells: dict[str, nodes.Cell] = field(factory=dict)
    entries: list[nodes.Entry] = field(factory=list)

    @property
    def is_unnamed(self) -> bool:
        """Whether it is a row with no name of its own, which is therefore called after its kind."""
        return isinstance(self.node, nodes.Row) and not ("name" in self.cells and self.cells["name"].text)


# Behaviour


@define(eq=False, repr=False)
class Ability(Symbol):
    node: nodes.Ability
    kind: Kind | None = None
    parameters: tuple[Parameter, ...] = ()
    behaviours: list[Behaviour] = field(factory=list)


Hook = typing.Literal["afresh", "before", "instead of", "after", "forbid", "modify"]
"""When a rule runs. `afresh` is an `instead of` that stands in for its event's other rules as well as its body."""


@define(eq=False, repr=False)
class Event(Unit):
    """A phase or an action."""

    parameters: tuple[EventValue, ...] = field(default=(), kw_only=True)
    tracks: tuple[EventValue, ...] = field(default=(), kw_only=True)
    rules: list[Rule] = field(factory=list, kw_only=True)
    read_by_name: bool = field(default=False, kw_only=True)
    """Code outside it reads one of its values, as `event.value`."""
    has_grants: bool = field(default=False, kw_only=True)
    """Some ability is granted for as long as it runs."""
    has_snapshot: bool = field(default=False, kw_only=True)
    """One of its invariants uses `earlier`."""

    @property
    def values(self) -> tuple[EventValue, ...]:
        return self.parameters + self.tracks

    @property
    def saves_values(self) -> bool:
        """Whether it saves what its slots held when it starts, and puts that back when it ends."""
        return self.recursive or self.read_by_name or self.has_grants

    def rules_at(self, hook: Hook) -> list[Rule]:
        return [rule for rule in self.rules if rule.hook == hook]


@define(eq=False, repr=False)
class Phase(Event):
    node: nodes.Phase
    actions: list[Action] = field(factory=list)
    questions: dict[str, Type] = field(factory=dict)
    """The type of what each `ask … for name` in it offers."""


@define(eq=False, repr=False)
class Action(Event):
    node: nodes.Action
    kind: Kind | None = None
    ability: Ability | None = None
    phases: tuple[Phase, ...] = ()
    needs_phase: bool = False
    """It, or a rule about it, reads its phase's values."""


@define(eq=False, repr=False)
class Rule(Unit):
    node: nodes.Rule | nodes.Modify
    hook: Hook
    kind: Kind | None = None
    ability: Ability | None = None
    subject: Event | Define | None = None
    """What it is about. Only a rule with a mistake has no subject."""
    role: EventValue | None = None
    """For a rule `with self`, the parameter that has to be its thing, or to list it."""

    @property
    def timing(self) -> str:
        return "instead of" if self.hook == "afresh" else self.hook


Behaviour = Rule | Action


class CardNames(typing.NamedTuple):
    """The texts that a strategy's parameter may be given, if it names a card."""

    kind: Kind
    known: tuple[str, ...]


@define(eq=False, repr=False)
class Strategy(Unit):
    node: nodes.Strategy
    parameters: tuple[Parameter, ...] = ()
    base: Strategy | None = None
    """The strategy that it extends."""
    names: dict[Parameter, CardNames] = field(factory=dict)

    @property
    def heading(self) -> str:
        """Its name and its parameters, as they are declared."""
        return f"{self.name}({', '.join(each.span.text for each in self.node.parameters)})".removesuffix("()")

    def lineage(self) -> list[Strategy]:
        """Itself, then its bases."""
        found = [self]
        while (base := found[-1].base) is not None:
            found.append(base)
        return found
