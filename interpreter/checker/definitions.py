"""What names stand for, and the checked program that lowering reads."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from attrs import define, field

from ...grammar import nodes
from ...grammar.diagnostics import Diagnostic
from ...grammar.source import NOWHERE, Span
from ..runtime.values import Die, Word
from .types import Enum, Kind, Type

if TYPE_CHECKING:
    from .demands import Demands


@define(eq=False, repr=False)
class Definition:
    name: str
    node: Any = None

    @property
    def span(self) -> Span:
        """Where its name is declared."""
        place = getattr(self.node, "name", None) or self.node
        return place.span if isinstance(place, nodes.Node) else NOWHERE

    @property
    def description(self) -> str:
        return str(getattr(self.node, "description", ""))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"


@define(eq=False, repr=False)
class Unit(Definition):
    """Something with code. `calls` is the graph from which `analysis` works out the rest."""

    calls: dict["Unit", int] = field(factory=dict)
    size: int = 1
    carried: int = 0
    """How many names in all are in view where it may pause, since lowering lists them at each such place."""
    pauses: bool = False
    recursive: bool = False
    tall: bool = False
    """So many calls stand under it that it must not hold Python's stack."""
    steps: int = 0
    """What a call is charged, where a few lines could otherwise multiply into more work than the limit."""


@define(eq=False, repr=False)
class Value(Unit):
    """A name with a type, which may be worked out only when it is first needed."""

    type: Type | None = None
    infer: Callable[[], Type] | None = None
    changes: bool = False
    inferred: bool = False
    """No type is written, so it widens to take what is put in it."""
    private: bool = False
    concealed: bool = False
    """It holds things that not everyone sees."""
    luck: tuple[nodes.Statement, ...] = ()
    """The rolls and picks that it was worked out from."""


@define(eq=False, repr=False)
class Local(Value):
    pass


@define(eq=False, repr=False)
class Constant(Value):
    value: Any = None


@define(eq=False, repr=False)
class BuiltIn(Value):
    """A built-in value, field or function."""


@define(eq=False, repr=False)
class Parameter(Value):
    """Of a define or an ability."""

    default: nodes.Expression | None = None
    owner: Any = None
    place: int = 0


@define(eq=False, repr=False)
class EventValue(Parameter):
    """A parameter, `choose` name or track of an event."""


@define(eq=False, repr=False)
class PhaseValue(Value):
    """A value of an action's phase, as the action sees it: one for each phase that it is offered in."""

    action: Any = None
    among: tuple[EventValue, ...] = ()


@define(eq=False, repr=False)
class Option(Value):
    sort: str = "number"
    default: Any = None
    low: int | None = None
    high: int | None = None
    values: dict[str, Any] = field(factory=dict)


@define(eq=False, repr=False)
class Member(Value):
    """Of a kind, or of the game if it has none."""

    kind: Kind | None = None
    overrides: Any = None

    @property
    def root(self) -> Any:
        member = self
        while member.overrides is not None:
            member = member.overrides
        return member


@define(eq=False, repr=False)
class Field(Member):
    """A `has` or `track` line."""


@define(eq=False, repr=False)
class Zone(Member):
    holds: Kind | None = None
    visibility: str = "open"
    cards: list["Card"] = field(factory=list)


@define(eq=False, repr=False)
class Define(Member):
    parameters: tuple[Parameter, ...] = ()
    overridden: list["Define"] = field(factory=list)
    modifiers: list["Rule"] = field(factory=list)


@define(eq=False, repr=False)
class Show(Unit):
    pass


@define(eq=False, repr=False)
class Ability(Definition):
    kind: Kind | None = None
    parameters: tuple[Parameter, ...] = ()
    behaviours: list["Behaviour"] = field(factory=list)


@define(eq=False, repr=False)
class Event(Unit):
    parameters: tuple[EventValue, ...] = ()
    tracks: tuple[EventValue, ...] = ()
    rules: list["Rule"] = field(factory=list)
    invariants: list["Check"] = field(factory=list)
    actions: list["Action"] = field(factory=list)
    questions: dict[str, Type] = field(factory=dict)
    offers: bool = False
    reached: bool = False
    """Its values are read from outside, by its name."""
    grants: bool = False
    remembers: bool = False
    stopped: bool = False

    @property
    def values(self) -> tuple[EventValue, ...]:
        return self.parameters + self.tracks

    @property
    def guarded(self) -> bool:
        return self.recursive or self.reached or self.grants

    def timed(self, timing: str) -> list["Rule"]:
        return [rule for rule in self.rules if rule.hook == timing]


@define(eq=False, repr=False)
class Action(Event):
    kind: Kind | None = None
    ability: Ability | None = None
    phases: tuple[Event, ...] = ()
    heading: tuple[nodes.Statement, ...] = ()
    """Its `if`, `choose` and `require` lines, and any `let` among them."""
    notes: tuple[nodes.Note, ...] = ()
    body: nodes.Block = ()
    needs_phase: bool = False
    scope: Any = None
    """What its body sees, once the heading is checked."""


@define(eq=False, repr=False)
class Rule(Unit):
    kind: Kind | None = None
    ability: Ability | None = None
    timing: str = ""
    subject: Any = None
    locals: tuple[Local, ...] = ()
    """For `modify`: `result`, then `it` for a kind's define, then the define's parameters."""
    afresh: bool = False
    """An `instead of` that runs its event afresh, and so stands in for the event's other rules as well as its body."""

    @property
    def hook(self) -> str:
        return "afresh" if self.afresh else self.timing


Behaviour = Rule | Action


@define(eq=False, repr=False)
class Check(Unit):
    """An invariant, scenario, possible, metric, strategy or board."""

    events: tuple[Event, ...] = ()
    kind: Kind | None = None
    """What a board is the sheet of."""
    settings: dict[str, Any] = field(factory=dict)
    problems: tuple[Diagnostic, ...] = ()
    """Why a scenario does not fit the variants that were stacked on it."""


@define(eq=False, repr=False)
class Card(Definition):
    kind: Any = None
    copies: int = 1
    given: dict[Field, Any] = field(factory=dict)
    """Plain values, other cards, tuples of those, or expressions."""
    grants: list[tuple[Ability, tuple[Any, ...]]] = field(factory=list)
    text: str = ""
    cells: dict[str, nodes.Cell] = field(factory=dict)
    entries: list[nodes.Entry] = field(factory=list)


class Notes:
    """A table about nodes. Equal nodes in two places are two keys."""

    def __init__(self) -> None:
        self.entries: dict[int, tuple[nodes.Node, Any]] = {}

    def __setitem__(self, node: nodes.Node, note: Any) -> None:
        self.entries[id(node)] = (node, note)

    def __getitem__(self, node: nodes.Node) -> Any:
        return self.entries[id(node)][1]

    def __contains__(self, node: nodes.Node) -> bool:
        return id(node) in self.entries

    def get(self, node: nodes.Node) -> Any:
        entry = self.entries.get(id(node))
        return entry and entry[1]


@define(eq=False, repr=False)
class Program:
    thing: Kind
    player: Kind
    types: dict[str, Kind | Enum] = field(factory=dict)
    values: dict[str, Value] = field(factory=dict)
    functions: dict[str, Define] = field(factory=dict)
    symbols: dict[str, Word] = field(factory=dict)
    dice: dict[str, Die] = field(factory=dict)
    abilities: dict[str, Ability] = field(factory=dict)
    events: dict[str, Event] = field(factory=dict)
    rules: dict[str, Rule] = field(factory=dict)
    behaviours: list[Behaviour] = field(factory=list)
    """The game's own rules and actions, in source order."""
    zones: list[Zone] = field(factory=list)
    checks: dict[str, dict[str, Check]] = field(factory=dict)
    """By keyword, then by name."""
    terms: dict[str, Definition] = field(factory=dict)
    order: list[Field] = field(factory=list)
    passes_turns: bool = False
    secret_values: bool = False

    type_of: Notes = field(factory=Notes)
    meaning: Notes = field(factory=Notes)
    """For each name, what it declares or refers to; for a call, `do` or the like, its arguments in order."""
    known: Notes = field(factory=Notes)
    """For each unknown name, those that could have stood there, with their meanings where it is a dictionary."""
    listed: Notes = field(factory=Notes)
    """The zones that are read as lists."""
    secret: Notes = field(factory=Notes)
    """The rolls and picks that go into private tracks."""
    demands: "Demands | None" = None
    """Where the order of a shuffled zone has to be decided, unless that is nowhere."""
    diagnostics: list[Diagnostic] = field(factory=list)

    def played(self) -> list[Unit]:
        """All that play can reach from `main`, which leaves out what only scenarios use."""
        units: list[Unit] = [self.events["main"]]
        reached = set(units)
        for unit in units:
            units += (callee for callee in unit.calls if callee not in reached)
            reached.update(unit.calls)
        return units
