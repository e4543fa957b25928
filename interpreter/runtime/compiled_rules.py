"""A lowered rulebook: all that the runtime knows of a game before it is set up."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from attrs import define, field

from ...grammar.source import Span
from .routines import Action, Code, Event, Routine, Rule, Strategy
from .things import Field, Kind, Thing, ZonePlan
from .values import Die

# Slot 0 of every game stays 0, and is shared by the zones that are never undecided.
NEXT_TURN = 1


@define(eq=False)
class Option:
    name: str
    sort: str
    """`number`, `flag`, `text`, `enum`, `row` or `rows`."""
    default: Any
    slot: int
    span: Span
    description: str = ""
    low: int | None = None
    high: int | None = None
    values: dict[str, Any] = field(factory=dict)
    """An enum's words or a deck's cards, by name."""


@define(eq=False, repr=False)
class Scenario(Routine):
    players: int | None = None
    options: dict[str, Any] = field(factory=dict)


class Panel(NamedTuple):
    """What a `show`, `bar`, `status` or `explain` line gives."""

    style: str
    written: str
    title: str | None
    value: Any
    most: int | None
    captions: Mapping[Any, str | tuple[str, ...]] | None = None
    """After `by`: the text or the columns to draw for each item. One that the viewer may not read is left out."""


@define(eq=False, repr=False)
class Board(Routine):
    """`run(state, panels)` appends what `state.viewer` may see, and raises `Unseen` if it cannot go on.

    A kind's board is a sheet, and is given the thing too.
    """

    phases: tuple[Event, ...] = ()
    alone: bool = False
    kind: Kind | None = None
    at_end: bool = False
    if_room: bool = False

    def applies(self, running: Sequence[Routine], over: bool) -> bool:
        return over if self.at_end else not self.phases or any(phase in running for phase in self.phases)


@define(eq=False, repr=False)
class Possible(Routine):
    within: int | None = None
    """A search of fewer games than this may miss it without failing."""


@define(eq=False)
class CompiledRules:
    player: Kind
    main: Event
    values: list[Any] = field(factory=list)
    """The slots of the game itself, of its events, and of its lists of live rules, as they start."""
    options: dict[str, Option] = field(factory=dict)
    tracks: dict[Field, Any] = field(factory=dict)
    order: tuple[Field, ...] = ()
    """Every track and field, each after those that its first value reads."""
    zones: tuple[ZonePlan, ...] = ()
    dice: dict[str, Die] = field(factory=dict)
    events: dict[str, Event] = field(factory=dict)
    actions: dict[str, Action] = field(factory=dict)
    rules: dict[str, Rule] = field(factory=dict)
    hooks: frozenset[int] = frozenset()
    """The slots that list live rules and actions."""
    score: Code | None = None
    invariants: dict[str, Routine] = field(factory=dict)
    always: tuple[Routine, ...] = ()
    at_end: tuple[Routine, ...] = ()
    snapshots: tuple[int, ...] = ()
    """The slots in which events keep the state as they began."""
    scenarios: dict[str, Scenario] = field(factory=dict)
    possibles: dict[str, Possible] = field(factory=dict)
    metrics: dict[str, Routine] = field(factory=dict)
    strategies: dict[str, Strategy] = field(factory=dict)
    boards: tuple[Board, ...] = ()
    sheets: tuple[Board, ...] = ()
    secret_values: bool = False
    """Some choices or rolls are secret, so where the things lie is not all that a seat may not know."""

    def sheets_of(self, thing: Thing) -> list[Board]:
        """Those of its kinds, the widest kind's first."""
        fitting = [(sheet.kind.make, sheet) for sheet in self.sheets if sheet.kind]
        return [sheet for make in reversed(type(thing).__mro__) for own, sheet in fitting if own is make]
