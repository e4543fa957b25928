"""A checked rulebook: its symbol table, and the code of each symbol."""

from __future__ import annotations

import typing
from collections.abc import Hashable

from attrs import define, field

from ...grammar import nodes
from ...grammar.diagnostics import Diagnostic
from ...grammar.source import Span
from ..runtime.values import Die, EnumValue
from .expressions import Expression, Node
from .statements import Block, HeadingLine, Let, Note
from .symbols import (
    Ability,
    Action,
    Behaviour,
    Card,
    Define,
    Enum,
    Event,
    EventValue,
    Field,
    Kind,
    Local,
    Member,
    Parameter,
    Phase,
    Plain,
    Rule,
    Setting,
    Strategy,
    Symbol,
    Unit,
    Value,
    Zone,
)


@define(eq=False)
class ActionCode(Node):
    heading: tuple[HeadingLine, ...]
    label: Expression | None
    notes: tuple[Note, ...]
    body: Block
    """It may read the heading's `let` names, which are worked out again before it."""


@define(eq=False)
class RuleCode(Node):
    condition: Expression | None
    body: Block


@define(eq=False)
class ModifierCode(Node):
    result: Local
    it: Local | None
    """The thing whose define this is. Its type is the kind that the rule names, which may be a narrower one."""
    parameters: tuple[Local, ...]
    condition: Expression | None
    value: Expression


@define(eq=False)
class GridSize(Node):
    rows: Expression
    columns: Expression | None
    """A hexagon has only the length of its side, in `rows`."""


@define(eq=False)
class Printed:
    """A value that a table's cell gives, or that names cards."""

    value: CellValue


CellValue: typing.TypeAlias = "Plain | Card | tuple[CellValue, ...]"


@define(eq=False)
class CardCode:
    """A card's own values, where `self` is the card. An ability's argument that is left out is its default's code."""

    fields: dict[Field, Printed | Expression] = field(factory=dict)
    abilities: list[tuple[Ability, tuple[Printed | Expression, ...]]] = field(factory=list)
    copies: Expression | None = None
    """It may read the options and the number of players."""


# What a rulebook says about itself, apart from its rules


@define(eq=False, repr=False)
class Invariant(Unit):
    node: nodes.Invariant
    after: Event | None = None
    condition: Expression | None = None
    body: Block = ()


@define(eq=False, repr=False)
class Scenario(Unit):
    node: nodes.Scenario
    players: int | None = None
    options: dict[str, Setting] = field(factory=dict)
    body: Block = ()
    problems: tuple[Diagnostic, ...] = ()
    """Why it does not fit the variants that were stacked on its game. It cannot be run if there are any."""


@define(eq=False, repr=False)
class Possible(Unit):
    node: nodes.Possible
    condition: Expression


@define(eq=False, repr=False)
class Metric(Unit):
    node: nodes.Metric
    value: Expression


@define(eq=False)
class Answer:
    """What `prefer name during phase` scores."""

    phase: Phase
    local: Local
    choosers: tuple[Local, ...] = ()
    """The names that `ask each` lines give to the player who is choosing."""


@define(eq=False)
class Preference(Node):
    subject: Action | Answer
    condition: Expression | None
    score: Expression


@define(eq=False)
class StrategyCode(Node):
    arguments: tuple[Expression, ...]
    """One for each parameter of the strategy that it extends."""
    preferences: tuple[Preference, ...]
    """Its own lines, without those of its base."""


@define(eq=False, repr=False)
class Board(Unit):
    node: nodes.Board
    phases: tuple[Phase, ...] = ()
    kind: Kind | None = None
    """The kind that it is the sheet of."""
    body: Block = ()


@define(eq=False, repr=False)
class Face(Unit):
    node: nodes.CardFace
    kind: Kind
    body: Block = ()


@define(eq=False, repr=False)
class Term(Symbol):
    node: nodes.Term


@define(eq=False, repr=False)
class SecretFlow:
    """Where secrets may go in the code. `secrecy.py` explains the graph that its nodes belong to."""

    reached: set[Hashable] = field(factory=set)
    """The nodes that a secret may reach."""
    followed: set[Value] = field(factory=set)
    """The locals and events' parameters that have a shadow in play."""
    told: set[Span] = field(factory=set)
    """The places where a name is read after everyone has been told its value."""
    moved: dict[Span, frozenset[Hashable]] = field(factory=dict)
    """The places where a name is read after its things were moved or revealed, with the nodes for where they went."""
    shadows: dict[Value, Local] = field(factory=dict)
    """The hidden local that holds the shadow of each followed local."""


@define(eq=False, repr=False)
class Program:
    thing: Kind
    player: Kind
    types: dict[str, Kind | Enum] = field(factory=dict)
    values: dict[str, Value] = field(factory=dict)
    functions: dict[str, Define] = field(factory=dict)
    """The game's defines that have parameters."""
    symbols: dict[str, EnumValue] = field(factory=dict)
    dice: dict[str, Die] = field(factory=dict)
    abilities: dict[str, Ability] = field(factory=dict)
    events: dict[str, Event] = field(factory=dict)
    rules: dict[str, Rule] = field(factory=dict)
    behaviours: list[Behaviour] = field(factory=list)
    """The game's own rules and actions, in source order."""
    zones: list[Zone] = field(factory=list)
    terms: dict[str, Term] = field(factory=dict)
    fields: list[Field] = field(factory=list)
    """Every field but the overrides, each after those that its first value reads."""

    invariants: dict[str, Invariant] = field(factory=dict)
    scenarios: dict[str, Scenario] = field(factory=dict)
    possibles: dict[str, Possible] = field(factory=dict)
    metrics: dict[str, Metric] = field(factory=dict)
    strategies: dict[str, Strategy] = field(factory=dict)
    boards: dict[str, Board] = field(factory=dict)
    faces: dict[Kind, Face] = field(factory=dict)

    first_values: dict[Field, Expression] = field(factory=dict)
    """Of each field that has one written, overriding fields too."""
    defaults: dict[Parameter | EventValue, Expression] = field(factory=dict)
    """Of parameters, and of phases' tracks."""
    shows: dict[Kind, Expression] = field(factory=dict)
    capacities: dict[Zone, Expression] = field(factory=dict)
    grid_sizes: dict[Zone, GridSize] = field(factory=dict)
    card_code: dict[Card, CardCode] = field(factory=dict)
    define_code: dict[Define, Block] = field(factory=dict)
    phase_code: dict[Phase, Block] = field(factory=dict)
    action_code: dict[Action, ActionCode] = field(factory=dict)
    rule_code: dict[Rule, RuleCode] = field(factory=dict)
    modifier_code: dict[Rule, ModifierCode] = field(factory=dict)
    strategy_code: dict[Strategy, StrategyCode] = field(factory=dict)

    passes_turns: bool = False
    """Some statement is `pass turn`."""
    lingering: set[Kind] = field(factory=set)
    """The kinds that some loop goes through `together`."""
    edition: int = 0
    """The edition of the language that it is played by. A game from an old save keeps the one that it began with."""
    secret_values: bool = False
    """Some choices or rolls are secret."""
    secret_flow: SecretFlow = field(factory=SecretFlow)

    def members(self) -> list[Member]:
        """The fields, zones and defines of every kind."""
        return [member for kind in self.thing.family() for member in [*kind.members.values(), *kind.functions.values()]]

    def body_of(self, event: Event) -> Block:
        """What an event does. An action starts by working out its heading's `let` names again."""
        if isinstance(event, Phase):
            return self.phase_code[event]
        assert isinstance(event, Action)
        code = self.action_code[event]
        return (*(line for line in code.heading if isinstance(line, Let)), *code.body)

    def played(self) -> list[Unit]:
        """All that play can reach from `main`, which leaves out what only scenarios use."""
        units: list[Unit] = [self.events["main"]]
        reached = set(units)
        for unit in units:
            units += (callee for callee in unit.calls if callee not in reached)
            reached.update(unit.calls)
        return units
