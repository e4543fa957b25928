"""The records that describe a game's rules and a game in progress.

They share one module because they refer to one another in a circle: a state holds things and rules, and the code of a
rule takes a state. In order, the sections are: components, routines, continuations, compiled rules, and the state.

Only a `State` and its `Meter` change during play. Apart from a board's caches, every other record is fixed once it has
been built, so copies of a game share it. A back end fills in the attributes that hold code, and may replace each with
a compiled form on first use. `docs/architecture.md` has a glossary.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Final, Literal, NamedTuple, NoReturn, Protocol, TypeAlias, Union

from attrs import define, field

from ...grammar.nodes import CueVerb, Shape, Visibility
from ...grammar.source import NOWHERE, Span
from . import limits
from .errors import Breach
from .generator import Bits
from .values import Die, EnumValue, Roll

Value: TypeAlias = Union[int, bool, str, EnumValue, "Thing", "Zone", "Cell", Roll, Die, Sequence["Value"], None]
"""Anything that a rulebook can hold. In play, a list is a tuple or a range."""

Printed: TypeAlias = Union[Value, "Card", Sequence["Printed"]]
"""A value as it is given before set-up, with cards in place of the things that will be made from them."""

Locals: TypeAlias = tuple[Union[Value, "Frame", "Live"], ...]
"""The local variables that a piece of generated code has saved for later."""

Arguments: TypeAlias = tuple[Value, ...]
"""A value for each parameter of a strategy. `None` stands for the parameter's default."""

EVERYONE: Final = -1
"""The set of all seats. A set of seats is a number with one bit for each seat."""

SET_BITS: Final = 60
"""The most members that a set can have if it is to fit in one native number."""

UNFILLED: Final = Die("unfilled", ())
"""A placeholder that a printed field holds until it gets its first value. No rulebook can produce it."""


def no_code(*_: object) -> NoReturn:
    """The default of each attribute that a back end fills in with code."""
    raise AssertionError("the back end gave this record no code")


# Components


@define(eq=False)
class Field:
    """A named value of a thing or of the game. A `has` field is printed and never changes, and a `track` can."""

    name: str
    tracked: bool
    private: bool = False
    offset: int = 0
    """A printed field is `thing.printed[offset]`, and a thing's track is `state.values[thing.at + offset]`."""
    slot: int = 0
    """A track of the game itself is `state.values[slot]`. The slot after a private track's holds its shadow."""
    bookkeeping: bool = False


@define(eq=False)
class FixedValue:
    value: Value


@define(eq=False)
class ComputedValue:
    code: Callable[[State, Thing | None], Value] = no_code
    """Takes the thing that the value is for, or `None` for a track of the game itself."""


@define(eq=False)
class NamedCards:
    """A value in a deck's table that names cards. Set-up replaces each card with its first copy."""

    cards: Printed


FirstValue: TypeAlias = FixedValue | ComputedValue
"""Where a field gets the value that it starts with."""

CardValue: TypeAlias = FixedValue | ComputedValue | NamedCards


class GridSize(NamedTuple):
    rows: int
    columns: int


@define(eq=False)
class ZonePlan:
    """A `zone`, `deck` or `grid` line. Each thing of a kind that has one gets a `Zone` of its own."""

    name: str
    kind: Kind
    order: int
    """Rules in earlier zones fire first. For a zone of the game itself, this is also the zone's `index`."""
    visibility: Visibility
    in_play: bool = False
    holds: Callable[[State, Thing | None], int] | None = None
    """Works out the zone's capacity, given the thing that holds the zone."""
    size: Callable[[State], GridSize] | None = None
    """Only a grid has this."""
    offset: int = 0
    """A thing's zone is `thing.zones[offset]`."""
    slot: int = 0
    """A zone of the game itself is `state.values[slot]`."""
    cards: tuple[Card, ...] = ()
    span: Span = NOWHERE
    description: str = ""
    bookkeeping: bool = False
    shape: Shape | None = None
    links: tuple[tuple[int, ...], ...] = ()
    """For each place of a map, the positions in `cards` of its neighbours."""
    is_the_games: bool = True
    refill: ZonePlan | None = None
    """The zone that is shuffled into it when it runs out. It is the game's, or has the same holder."""
    in_piles: bool = False


@define(eq=False, repr=False)
class Kind:
    """A type of card, piece or player.

    Kinds are numbered in pre-order, so a kind and all its subkinds have the numbers in `range(number, past)`.

    A parent's fields and zones come before its children's, so each has the same offset in every kind that has it.
    """

    name: str
    number: int
    past: int
    parent: Kind | None = None
    description: str = ""
    fields: dict[Field, FirstValue] = field(factory=dict)
    """In dependency order: a field comes after those that its first value reads."""
    printed_count: int = 0
    track_count: int = 0
    zones: tuple[ZonePlan, ...] = ()
    routines: tuple[Rule | Action, ...] = ()
    show: Callable[[State, Thing], str] | None = None
    created: bool = False
    """Whether a `create` statement can make things of this kind."""
    constant: bool = False
    """Whether things of this kind and its subkinds never change, because they have no tracks or abilities."""
    has_secrets: bool = False
    """Whether it has a private field."""
    active: bool = False
    """Whether it has rules, actions or in-play zones, so that moving such a thing may change what is live."""

    def is_a(self, other: Kind) -> bool:
        return other.number <= self.number < other.past


@define(eq=False)
class PrintedGrant:
    """An ability that is printed on a card."""

    ability: Ability
    arguments: tuple[CardValue, ...]


@define(eq=False)
class Card:
    """A row or entry of a deck. Set-up makes one `Thing` for each of its copies."""

    name: str
    kind: Kind
    copies: int
    given: dict[Field, CardValue]
    grants: tuple[PrintedGrant, ...]
    description: str
    span: Span
    count: Callable[[State], int] | None = None
    """Works out its copies, in place of `copies`."""


@define(eq=False, repr=False)
class Thing:
    """A card, piece or player. What can change about it is kept in the state, and found through `index` and `at`."""

    kind: Kind
    id: int
    """Things are numbered in the order that the rulebook lists them, then in the order that they are created."""
    origin: str
    """Its seat, or its place in its deck. It is empty for a thing that was made in play."""
    name: str
    card: Card | None
    given: Mapping[Field, FirstValue]
    """The first values that its card gives, or that its `create` line gives to tracks, in place of its kind's."""
    index: int
    """Its place in `state.where`, `revealed`, `cell_of` and `grants`. A destroyed thing's place is used again."""
    printed: list[Value]
    at: int = -1
    """Where its tracks start in `state.values`, once it has them."""
    zones: tuple[Zone, ...] = ()
    grants: tuple[Grant, ...] = ()
    """The abilities that it starts with."""
    first_tracks: Sequence[Value] = ()
    """For a created thing, the values that its tracks had at first."""
    look: Value = None
    """A key that is equal for things with the same kind, name and printed fields."""
    look_bit: int = -1
    """A bit that stands for its look, or 0 if it is unique. It is -1 if it is created, or there are too many looks."""
    unique: bool = False
    """Whether no other thing can be interchangeable with it."""

    @property
    def key(self) -> str:
        """Its name in saves, which is unique in the game."""
        return self.origin or f"+{self.id}"

    @property
    def description(self) -> str:
        return (self.card.description if self.card else "") or self.kind.description

    def __repr__(self) -> str:
        return f"<{self.name} {self.key}>"


@define(eq=False, repr=False)
class Player(Thing):
    """Players are the first things, so a player's `index` is also its seat, counted from 0."""

    seat: int = 0
    """Counted from 1, as in a rulebook."""
    next: Player = field(init=False)
    previous: Player = field(init=False)


@define(eq=False)
class Pile:
    """The copies of one card in a deck `in piles`. See `piles.py`."""

    first: Thing
    """The copy that was set out, of which the others are copies."""
    slot: int
    """`state.values[slot]` is how many copies the pile has."""


@define(eq=False, repr=False, init=False)
class Zone:
    """A place where things lie. Its contents are in the state."""

    plan: ZonePlan
    holder: Thing | None
    index: int
    """Its place in `state.contents`, `undecided` and `above_undecided`."""
    in_play: bool
    hidden: bool
    private: bool
    unlimited: bool
    """Whether it has neither a capacity nor cells."""
    piles: tuple[Pile, ...]
    viewers: int | None
    """The seats that see into it, or `None` if that depends on where its holder is."""
    cells: tuple[Cell, ...]
    columns: int
    lattice: tuple[Cell | None, ...]
    """Its cells by row and column, with `None` in the corners that a hexagon lacks."""
    has_hexes: bool
    cell_bits: int
    """The bits of all its cells, or 0 if there are too many for one native number."""
    lines: dict[int, tuple[tuple[Cell, ...], ...]]
    """A cache of a grid's straight lines, by their length. It is replaced as a whole, as the native collector needs."""
    last_search: RouteSearch | None
    places: tuple[Thing, ...]
    """Only a map has these. They never leave it."""
    neighbours: tuple[tuple[Thing, ...], ...]
    """For each of a map's places, those that are linked to it."""
    links: tuple[tuple[int, ...], ...]
    """For each place or cell, the positions of its neighbours. On a grid this is a cache, filled when it is needed."""
    distances: list[list[int]]
    """A cache of the steps from each of a map's places to every other. It is replaced as a whole, like `lines`."""

    def __init__(self, plan: ZonePlan, holder: Thing | None, index: int) -> None:
        self.plan = plan
        self.holder = holder
        self.index = index
        self.in_play = plan.in_play
        self.hidden = plan.visibility == "hidden"
        self.private = plan.visibility == "private"
        self.unlimited = plan.holds is None and plan.size is None
        self.piles = ()
        self.viewers = None
        if self.hidden:
            self.viewers = 0
        elif isinstance(holder, Player):
            self.viewers = 1 << holder.index if self.private else EVERYONE
        elif holder is None:
            self.viewers = 0 if self.private else EVERYONE
        self.cells = ()
        self.columns = 0
        self.lattice = ()
        self.has_hexes = False
        self.cell_bits = 0
        self.lines = {}
        self.last_search = None
        self.places = ()
        self.neighbours = ()
        self.links = plan.links
        self.distances = []

    @property
    def key(self) -> str:
        return f"{self.holder.key}.{self.plan.name}" if self.holder else self.plan.name

    def __repr__(self) -> str:
        return f"<zone {self.key}>"


@define(eq=False, repr=False)
class Cell:
    zone: Zone
    row: int
    column: int
    index: int
    """Its place in `state.occupants`. A grid's cells are numbered row by row."""
    neighbours: tuple[Cell, ...] = ()
    bit: int = 0
    """Stands for it in a set of a small grid's cells. One bit is left out after each row, so rows do not touch."""

    def __str__(self) -> str:
        letters, rest = "", self.column
        while rest:
            letters = chr(ord("A") + (rest - 1) % 26) + letters
            rest = (rest - 1) // 26
        return f"{letters}{self.row}"

    def __repr__(self) -> str:
        return f"<cell {self}>"


@define(eq=False)
class RouteSearch:
    """A cached search for routes across a grid. It is valid while the grid's occupants stay the same."""

    start: Cell
    end: Cell | None
    """Where it stopped, unless it went through the whole grid."""
    occupants: list[Thing | None]
    came_from: list[Cell | None]
    """For each of the grid's cells that can be reached, the one before it on the way."""


# Routines. Code that can pause for a decision takes the frame to go on with afterwards, which is called `then`, and
# returns the next frame for the main loop to resume.


@define(eq=False, repr=False)
class Routine:
    """A named piece of a rulebook's behaviour."""

    name: str
    sort: str
    """`phase`, `action`, a rule's timing, `modify`, `invariant` and so on."""
    span: Span = NOWHERE
    description: str = ""

    def __repr__(self) -> str:
        return f"<{self.sort} {self.name}>"


@define(eq=False, repr=False)
class Rule(Routine):
    """A `before`, `after`, `instead of`, `forbid` or `modify` rule."""

    number: int = 0
    subject: str = ""
    """The name of the event or define that it applies to."""
    hook: int = 0
    """While it is live, it is in the list `state.rules[hook]`."""
    rank: int = 0
    """Rules of lower rank come first in that list."""
    about: int = -1
    """For a rule `with self`, the place among its event's parameters of the one that has to be its thing.

    Such a rule is in no hook's list. It is found through that parameter whenever the event happens.
    """
    slot: int = -1
    """That parameter's place in `state.values`."""
    afresh: bool = False
    """Whether it is an `instead of` rule with `do …, afresh`, which replaces the event's other rules as well."""
    pauses: bool = False
    applies: Callable[[State, LiveRule], bool] | None = None
    """Its condition, if it has one."""
    forbids: Callable[[State, LiveRule, Move], bool] = no_code
    guarded_forbids: Callable[[State, LiveRule, Move], bool] = no_code
    """The same, but raises `Unseen` rather than read what `state.viewer` cannot see."""
    run: Callable[[State, LiveRule], None] = no_code
    """Its body, if that cannot pause."""
    start: Callable[[State, Frame, LiveRule], Frame | None] = no_code
    """Its body, if that can pause. An `instead of` rule always counts as one that can."""


@define(eq=False, repr=False)
class Invariant(Routine):
    check: Callable[[State], None] = no_code


@define(eq=False, repr=False)
class Event(Routine):
    """A phase or an action."""

    number: int = 0
    """Its place in `state.runs`, `expiring` and `snapshots`."""
    names: tuple[str, ...] = ()
    """Its parameters, then its tracks. Their values are `state.values[first:past]`."""
    first: int = 0
    past: int = 0
    end: int = 0
    """If any of its values may be secret, their shadows follow them, as `state.values[past:end]`."""
    private: frozenset[str] = frozenset()
    bookkeeping: frozenset[str] = frozenset()
    rolls_for_each: bool = False
    """Whether it rolls inside a loop over things, so that a roll may be for another thing than its argument."""
    saves_values: bool = False
    """Whether each run saves what the event's slots held, and restores that when it ends."""
    nests: bool = False
    """Whether it can run inside itself, and so counts toward `limits.FRAMES`."""
    ends_grants: bool = False
    """Whether some abilities are granted only until it ends. Such an event also saves its values."""
    takes_snapshot: bool = False
    """Whether its invariants use `earlier`, which reads the state as it was when the event began."""
    instead_hook: int = -1
    """The place in `state.rules` of its `instead of` rules, if it has any."""
    offers: int = -1
    """The place in `state.actions` of the actions that a phase offers."""
    merges: bool = False
    """Whether the phase's actions may offer duplicate choices, which then have to be merged."""
    invariants: tuple[Invariant, ...] = ()
    body: Callable[[State, Frame, Live | None], Frame | None] = no_code
    """Its own statements, for when no `instead of` rule applies. An action is given its `Live`."""
    finish: Callable[[State, Frame], Frame | None] = no_code
    """Runs its `after` rules and leaves it."""


@define(eq=False, repr=False)
class Action(Event):
    phases: tuple[Event, ...] = ()
    hooks: tuple[int, ...] = ()
    """The lists in `state.actions` that it is in while it is live: one for each phase, or else one of its own."""
    rank: int = 0
    needs_phase: bool = False
    """Whether it, or a rule about it, reads its phase's values."""
    may_repeat: bool = False
    """Whether it may offer duplicate choices."""
    may_be_alike: bool = False
    """Whether its owner, or a thing that it chooses, may be interchangeable with another thing."""
    label_tells_action: bool = False
    """Whether no other action of its phases can have the same label."""
    label_tells_all: bool = False
    """Whether its label also names its owner and each of its chosen values."""
    offer: Callable[[State, LiveAction, list[Move]], None] = no_code
    """Appends its legal moves."""
    guarded_offer: Callable[[State, LiveAction, list[Move]], None] = no_code
    """The same, but raises `Unseen` rather than read what `state.viewer` cannot see."""
    explain: Callable[[State, LiveAction, list[Refusal]], None] = no_code
    """Appends the reasons why its other moves are not legal."""
    perform: Callable[[State, Frame, Move], Frame | None] = no_code
    label: Callable[[State, Move], str] = no_code
    notes: Callable[[State, Move], list[str]] | None = None
    """Says what the move will do, as far as `state.viewer` may know."""


@define(eq=False, repr=False)
class Question(Routine):
    """One `ask` line. Its name is that of the value asked for, or empty if it offers actions."""

    phase: Event | None = None
    if_able: bool = False
    optional: bool = False
    until_done: bool = False
    unless_forced: bool = False
    secretly: bool = False
    together: bool = False
    """Whether several players answer it from the same position, and no answer shows until all have."""
    taking: bool = False
    of_things: bool = False
    of_open_list: bool = False
    """Whether no secret bears on its list, so that the player may be told how many of each item there are."""
    phases: tuple[Event, ...] = ()
    """Its phase, or all those of its action. `phase` is set only if there is just one."""
    mistyped_in: tuple[Event, ...] = ()
    """The phases whose `prefer` lines expect another type of item, because another `ask` there has the same name."""
    prompt: Callable[[State, Locals], str] | None = None
    notes: Callable[[State, Locals, Value], list[str]] | None = None
    """Says what choosing an item will do."""


@define(eq=False, repr=False)
class Ability(Routine):
    routines: tuple[Rule | Action, ...] = ()


@define(eq=False, repr=False)
class Scenario(Routine):
    players: int | None = None
    options: dict[str, Setting] = field(factory=dict)
    start: Callable[[State, Frame], Frame | None] = no_code


@define(eq=False, repr=False)
class Possible(Routine):
    """A `possible` line: a position that testing should be able to reach."""

    within: int | None = None
    """From `within n games`. A test of fewer games may miss the position without failing."""
    holds: Callable[[State], bool] = no_code


@define(eq=False, repr=False)
class Metric(Routine):
    read: Callable[[State], Value] = no_code


@define(eq=False)
class Scorer:
    """A strategy's `prefer` lines for one action or one `ask … for`."""

    guarded: Callable[[State, Move, Arguments], int] = no_code
    """Scores a move. It raises `Unseen` if that would read something that `state.viewer` cannot see."""
    all_seeing: Callable[[State, Move, Arguments], int] = no_code
    """Scores a move without the guards. That is fair in a state whose unseen things were dealt afresh."""


@define(eq=False, repr=False)
class Strategy(Routine):
    for_actions: list[Scorer | None] = field(factory=list)
    """By each action's `number`."""
    for_answers: list[dict[str, Scorer]] = field(factory=list)
    """By the `number` of a phase, and then by the name in its `ask … for`."""
    arguments: Arguments = ()

    def given(self, arguments: Arguments) -> Strategy:
        """The same strategy with other arguments."""
        return Strategy(self.name, self.sort, self.span, "", self.for_actions, self.for_answers, arguments)

    def scorer_for(self, state: State, move: Move) -> Scorer | None:
        routine = move.live.routine
        if isinstance(routine, Question):
            phase, entry = routine.phase, state.stack
            while phase is None and entry is not None:
                if isinstance(entry.routine, Event) and entry.routine in routine.phases:
                    phase = entry.routine
                entry = entry.below
            return None if phase is None else self.for_answers[phase.number].get(routine.name)
        return self.for_actions[routine.number] if isinstance(routine, Action) else None


class Caption(NamedTuple):
    """What the `by` of a `show` line gives for one item: a text, or a list of texts to be drawn as columns."""

    item: Value
    text: Value


class Panel(NamedTuple):
    """What a `show`, `bar`, `status` or `explain` line gives, or a line of a face."""

    style: str
    written: str
    title: str | Sequence[str] | None
    """A list has the headings of a table's columns."""
    value: Value
    most: int | None
    captions: Sequence[Caption] | None = None
    """A caption that the viewer may not read is left out."""


@define(eq=False, repr=False)
class Board(Routine):
    """A `board` declaration, which says what players are shown. One that shows a single thing is called a sheet."""

    phases: tuple[Event, ...] = ()
    alone: bool = False
    kind: Kind | None = None
    at_end: bool = False
    if_room: bool = False
    draw: Callable[[State, list[Panel], Thing | None], None] = no_code
    """Appends the panels that `state.viewer` may see. It may raise `Unseen` part way. A sheet takes its thing."""


# Moves, continuations and the stack


class Shared:
    """An immutable record that is built during play, and so is shared by copies of a game. It may refer to things.

    Subclasses are attrs classes, so that `references.py` can go through their fields. A back end may build one by
    setting its fields, so no field has a default, a converter or a validator.
    """

    __slots__ = ()


@define(unsafe_hash=True, weakref_slot=False)
class Grant(Shared):
    """An ability that a thing has."""

    ability: Ability
    arguments: tuple[Value, ...]
    until: Event | None = None


@define(weakref_slot=False)
class ExpiringGrant(Shared):
    """An ability that a thing will lose when the event `grant.until` ends."""

    thing: Thing
    grant: Grant


@define(unsafe_hash=True, weakref_slot=False)
class Live(Shared):
    """A routine that applies now, with the thing that it belongs to and the arguments of the ability that gave it."""

    routine: Routine
    owner: Thing | None
    arguments: tuple[Value, ...]


@define(unsafe_hash=True, weakref_slot=False)
class LiveRule(Live):
    routine: Rule
    owner: Thing | None
    arguments: tuple[Value, ...]


@define(unsafe_hash=True, weakref_slot=False)
class LiveAction(Live):
    routine: Action
    owner: Thing | None
    arguments: tuple[Value, ...]


@define(unsafe_hash=True, weakref_slot=False)
class Move(Shared):
    """A choice: an `Action` with the values of its `choose` lines, a `Question` with one answer, `PASS` or `DONE`."""

    live: Live
    values: tuple[Value, ...]


PASS: Final = Move(Live(Routine("pass", "pass"), None, ()), ())
DONE: Final = Move(Live(Routine("done", "done"), None, ()), ())


@define(eq=False)
class Refusal:
    """Why an action does not offer a move. `move` is `None` if a requirement failed before the last `choose` line."""

    move: Move | None
    reason: str
    span: Span


class Frame(Shared):
    """A continuation: what is left to do. Most hold the frame to go on with, so together they form a chain."""

    __slots__ = ()

    def resume(self, state: State) -> Frame | None:
        """Does the next piece of work. Gives the frame after it, or `None` at a decision or the end of the game."""
        raise NotImplementedError


@define(weakref_slot=False)
class Segment(Frame):
    """A continuation in generated code."""

    code: Callable[[State, Segment], Frame | None]
    locals: Locals

    def resume(self, state: State) -> Frame | None:
        return self.code(state, self)


@define(eq=False, weakref_slot=False)
class StackEntry(Shared):
    """Something that is running. The stack is a linked list with the innermost entry first."""

    below: StackEntry | None
    routine: Routine


@define(eq=False, weakref_slot=False)
class SavedRun(Shared):
    """What belonged to an outer run of an event, to be restored when the inner run ends."""

    values: list[Value]
    expiring: tuple[ExpiringGrant, ...]
    snapshot: State | None


@define(eq=False, weakref_slot=False)
class EventEntry(StackEntry):
    routine: Event
    then: Frame | None
    """Where play goes on if the event is stopped or cancelled. An event that cannot pause has no such frame."""
    saved: SavedRun | None


@define(eq=False, weakref_slot=False)
class RuleEntry(StackEntry):
    routine: Rule
    live: LiveRule


@define(eq=False, weakref_slot=False)
class LoopEntry(StackEntry):
    """A loop that has something to undo when it is left."""


@define(eq=False, weakref_slot=False)
class TurnsEntry(LoopEntry):
    """A `take turns` loop. It is put on the stack only if the rulebook uses `pass turn`."""

    outer_next_turn: Player | None


@define(eq=False, weakref_slot=False)
class TogetherEntry(LoopEntry):
    """A `for …, together` loop."""

    lingering: tuple[Thing, ...]
    """Its things that were in play when it began. They stay in play until it ends, wherever they go."""


TURNS: Final = Routine("take turns", "turns")
TOGETHER: Final = Routine("together", "together")


# Compiled rules

OptionSort: TypeAlias = Literal["number", "flag", "text", "enum", "row", "rows"]

Setting: TypeAlias = int | bool | str | Sequence[str] | None
"""An option's value as a user gives it, with enum values and cards by name."""


@define(eq=False)
class Option:
    name: str
    sort: OptionSort
    default: Setting
    slot: int
    span: Span
    description: str = ""
    low: int | None = None
    high: int | None = None
    values: dict[str, EnumValue | Card] = field(factory=dict)
    """An enum's values or a deck's cards, by name."""


@define(eq=False)
class CompiledRules:
    """All that the runtime knows of a game before it is set up."""

    player: Kind
    main: Event
    slot_count: int
    """How many of `state.values` are for the game's own options, tracks and zones and for its events."""
    live_rules: tuple[tuple[LiveRule, ...], ...] = ()
    """For each hook, the rules that belong to no thing and so are always live."""
    live_actions: tuple[tuple[LiveAction, ...], ...] = ()
    subjects: tuple[tuple[int, ...], ...] = ()
    """For each hook, the `about` of its rules that have one."""
    options: dict[str, Option] = field(factory=dict)
    tracks: dict[Field, FirstValue] = field(factory=dict)
    order: tuple[Field, ...] = ()
    """Every track and field, each after those that its first value reads."""
    zones: tuple[ZonePlan, ...] = ()
    dice: dict[str, Die] = field(factory=dict)
    events: dict[str, Event] = field(factory=dict)
    actions: dict[str, Action] = field(factory=dict)
    rules: dict[str, Rule] = field(factory=dict)
    invariants: dict[str, Invariant] = field(factory=dict)
    always: tuple[Invariant, ...] = ()
    at_end: tuple[Invariant, ...] = ()
    scenarios: dict[str, Scenario] = field(factory=dict)
    possibles: dict[str, Possible] = field(factory=dict)
    metrics: dict[str, Metric] = field(factory=dict)
    strategies: dict[str, Strategy] = field(factory=dict)
    boards: tuple[Board, ...] = ()
    sheets: tuple[Board, ...] = ()
    faces: dict[Kind, Board] = field(factory=dict)
    """The `face` that is written in each kind. It is drawn as a sheet is."""
    secret_values: bool = False
    """Whether some choices or rolls are secret. If none are, the only secrets are which things lie where."""
    has_secrets: bool = False
    """Whether there are secret values, or zones that are hidden or private."""
    has_piles: bool = False
    lingers: bool = False
    """Whether some loop goes through things `together`."""
    covers_reveals: bool = False
    """Whether taking a thing out of sight turns the rest of its zone face down, since it may be a secret choice."""
    start: Callable[[State, Frame], Frame | None] = no_code
    """Enters the phase `main`."""
    score: Callable[[State, Player], int] | None = None


# The state


ChanceSort: TypeAlias = Literal["roll", "draw", "pick"]


class Chance(NamedTuple):
    """One roll, draw or pick. Its outcomes are equally likely."""

    sort: ChanceSort
    source: Die | Zone | None
    outcomes: Sequence[Value]
    secret: bool = False
    for_bottom: bool = False
    """Whether a draw decides the last of a zone's undecided places, and not the first."""


class Oracle(Protocol):
    def __call__(self, state: State, chance: Chance, lucky: int, /) -> int:
        """Takes the index of the outcome that the random generator gave, and gives that of the one that happens."""


class Cue(NamedTuple):
    """A line under a scenario's `do`, such as `answer` or `rolls`."""

    verb: CueVerb
    text: str
    span: Span


class Script(NamedTuple):
    """The cues that have not been used yet, while a scenario's `do` runs."""

    then: Frame
    """Where the scenario goes on, even if the game ends."""
    span: Span
    answers: tuple[Cue, ...]
    rolls: tuple[Cue, ...]
    draws: tuple[Cue, ...]
    drawn: frozenset[Thing] = frozenset()
    """The things that have been drawn already, which a later cue is not matched against."""


class Ending(NamedTuple):
    winners: tuple[Player, ...]
    scores: tuple[int, ...]
    reason: str


@define(eq=False, weakref_slot=False)
class ThingLink:
    """A linked list of things."""

    thing: Thing
    rest: ThingLink | None


@define(eq=False)
class Meter:
    """The budget of a decision that has used up its first instalment of steps. See `meter.py`."""

    steps: int
    """The steps that have not been handed out yet."""
    deadline: float
    instalment: int = limits.INSTALMENT
    """The number of steps in the latest instalment."""


@define(eq=False)
class Noting:
    """Who could have worked out an expression, so far. See `guards.py`."""

    seats: int
    things: list[Thing]
    """The things that it has looked at and that not everyone sees."""
    is_final: bool
    """Whether it has also read a secret that seeing a thing would not tell."""
    outer_viewer: int
    outer: Noting | None


@define(eq=False, repr=False, init=False)
class State:
    """A game in progress, as plain data.

    Its lists change in place, so `clone` copies them. Its other values are immutable, so copies share them.
    """

    compiled: CompiledRules
    players: tuple[Player, ...]
    added_copies: bool
    """Whether a setting has made copies of a card that the compiled code takes to have none."""
    values: list[Value]
    """The rulebook's own values: options, tracks, the game's zones, events' values, then things' tracks."""

    # By `thing.index`
    where: list[Zone | None]
    revealed: list[int]
    """The seats that the thing has been revealed to since it last moved."""
    cell_of: list[Cell | None]
    grants: list[tuple[Grant, ...]]

    # By `zone.index`. After a shuffle, `undecided` things have no fixed order yet, and `above_undecided` things lie
    # above them. See `decks.py`.
    contents: list[list[Thing]]
    undecided: list[int]
    above_undecided: list[int]

    # By `cell.index`
    occupants: list[Thing | None]

    # By hook: the rules and actions that are live. See `live.py`.
    rules: list[tuple[LiveRule, ...]]
    actions: list[tuple[LiveAction, ...]]

    # By `event.number`
    runs: list[int]
    """How many runs of the event are under way. Only events that save their values are counted."""
    expiring: list[tuple[ExpiringGrant, ...]]
    snapshots: list[State | None]

    stack: StackEntry | None
    depth: int
    """How many entries on the stack are events that can run inside themselves."""
    next_turn: Player | None
    """The player that `pass turn` named."""
    frame: Frame | None
    """The frame to resume once a move is made, or `None` when the game is over."""
    moves: Sequence[Move]
    seat: int
    """The seat that decides."""
    ending: Ending | None
    luck: Bits
    """The state of the random generator."""
    script: Script | None

    things_made: int
    things_present: int
    """The things that exist now, plus the cells of grids, since both count toward `limits.THINGS`."""
    destroyed: ThingLink | None
    """Destroyed things that something may still refer to."""
    reusable: Mapping[Kind, ThingLink]
    """Destroyed things that nothing refers to, whose places new things of the same kind can take."""
    until_collection: int
    """How many more things may be destroyed before it is worth looking for reusable ones."""

    checking: bool
    """Whether invariants are tested."""
    breaches: tuple[Breach, ...]
    step_limit: int
    """The most steps between two decisions. A tool that expects endless loops may lower it."""
    until_measuring: int
    """How many more steps may be taken before the game's memory is measured."""

    # The remaining attributes are not copied: a clone starts with their defaults.
    watcher: Watcher | None
    oracle: Oracle | None
    ledger: Ledger | None
    steps: int
    """The steps that are left of the present instalment. See `meter.py`."""
    meter: Meter | None
    nesting: int
    """How many calls of recursive defines are under way."""
    reentries: int
    """How many calls of `show` and `can` are under way."""
    viewer: int
    """The seat that guarded code acts for."""
    noting: Noting | None
    shadows: Sequence[Value]
    """The shadows of the arguments of the event that is about to begin. It is empty if everyone knows them."""
    move: Move
    """The move that was just made."""
    answer: Value
    """The result of the `ask … for` that just ended."""
    kept: Sequence[Value]
    """The final values of the event that just ended, kept here when its slots are restored for an outer run."""

    def __init__(self, compiled: CompiledRules) -> None:
        self.compiled = compiled
        self.players = ()
        self.added_copies = False
        self.values = [None] * compiled.slot_count
        self.where = []
        self.revealed = []
        self.cell_of = []
        self.grants = []
        self.contents = []
        self.undecided = []
        self.above_undecided = []
        self.occupants = []
        self.rules = list(compiled.live_rules)
        self.actions = list(compiled.live_actions)
        self.runs = [0] * len(compiled.events)
        self.expiring = [()] * len(compiled.events)
        self.snapshots = [None] * len(compiled.events)
        self.stack = None
        self.depth = 0
        self.next_turn = None
        self.frame = None
        self.moves = ()
        self.seat = 0
        self.ending = None
        self.luck = 0
        self.script = None
        self.things_made = 0
        self.things_present = 0
        self.destroyed = None
        self.reusable = {}
        self.until_collection = 32
        self.checking = False
        self.breaches = ()
        self.step_limit = limits.STEPS
        self.until_measuring = (limits.MEGABYTES << 20) // limits.BYTES_A_STEP
        self._start_afresh()

    def _start_afresh(self) -> None:
        self.watcher = None
        self.oracle = None
        self.ledger = None
        self.steps = limits.INSTALMENT
        self.meter = None
        self.nesting = 0
        self.reentries = 0
        self.viewer = 0
        self.noting = None
        self.shadows = ()
        self.move = PASS
        self.answer = None
        self.kept = ()

    def clone(self) -> State:
        """An independent copy, with no watcher, oracle or ledger."""
        twin = object.__new__(State)
        twin.compiled = self.compiled
        twin.players = self.players
        twin.added_copies = self.added_copies
        twin.values = self.values.copy()
        twin.where = self.where.copy()
        twin.revealed = self.revealed.copy()
        twin.cell_of = self.cell_of.copy()
        twin.grants = self.grants.copy()
        twin.contents = [things.copy() for things in self.contents]
        twin.undecided = self.undecided.copy()
        twin.above_undecided = self.above_undecided.copy()
        twin.occupants = self.occupants.copy()
        twin.rules = self.rules.copy()
        twin.actions = self.actions.copy()
        twin.runs = self.runs.copy()
        twin.expiring = self.expiring.copy()
        twin.snapshots = self.snapshots.copy()
        twin.stack = self.stack
        twin.depth = self.depth
        twin.next_turn = self.next_turn
        twin.frame = self.frame
        twin.moves = self.moves
        twin.seat = self.seat
        twin.ending = self.ending
        twin.luck = self.luck
        twin.script = self.script
        twin.things_made = self.things_made
        twin.things_present = self.things_present
        twin.destroyed = self.destroyed
        twin.reusable = self.reusable
        twin.until_collection = self.until_collection
        twin.checking = self.checking
        twin.breaches = self.breaches
        twin.step_limit = self.step_limit
        twin.until_measuring = self.until_measuring
        twin._start_afresh()
        return twin

    def size(self) -> int:
        """Roughly how many machine words a copy takes."""
        return len(self.values) + 4 * len(self.where) + len(self.occupants) + len(self.rules) + len(self.actions)

    def running(self) -> list[Routine]:
        """The running phases, actions and rules, outermost first."""
        return [entry.routine for entry in self.entries() if not isinstance(entry, LoopEntry)][::-1]

    def entries(self) -> list[StackEntry]:
        """The stack, innermost first."""
        found: list[StackEntry] = []
        entry = self.stack
        while entry is not None:
            found.append(entry)
            entry = entry.below
        return found

    def zones(self) -> list[Zone]:
        """Every zone: the game's, the players', then those of the things in them."""
        zones = [zone for plan in self.compiled.zones if isinstance(zone := self.values[plan.slot], Zone)]
        zones += [zone for player in self.players for zone in player.zones]
        for zone in zones:
            for thing in self.contents[zone.index]:
                zones += thing.zones
        return zones


class Drawing(NamedTuple):
    """What the rulebook's text says of one draw."""

    line: int
    """The number of its line, or 0 for a `deal`, which gives its cards no name by which the rules could use them."""
    is_moved: bool
    """Whether the rulebook goes on to move the thing, whichever it is."""


DEALING: Final = Drawing(0, True)


class Ledger:
    """Is told how things are shuffled, drawn and moved. It is apart from `Watcher`, which costs native code far more.

    A `drawer` is the player of the loop around a draw, if there is one.
    """

    def shuffled(self, state: State, things: Sequence[Thing]) -> None: ...

    def drew(self, state: State, thing: Thing, drawer: Value, drawing: Drawing) -> None:
        """A thing was turned up for the place that it has in its zone, where it still is."""

    def picked(self, state: State, items: Sequence[Value], thing: Thing, drawer: Value, drawing: Drawing) -> None: ...

    def leaving(self, state: State, thing: Thing, target: Zone | Cell, by_place: bool) -> None: ...

    def turn_is(self, state: State, player: Value) -> None:
        """A turn of `take turns` began. `player` is `None` once the loop has ended."""


class Watcher:
    """Is told what happens in a game. It is the base class for narration, traces, coverage and the debugger.

    Each method is called just after the change that it reports, and must not change the state. `sites.current_span()`
    gives the rulebook's line at that moment, and `state.running()` the phases, actions and rules that led there.
    """

    @property
    def listens(self) -> bool:
        """Whether the text of a `say` is worked out for it. That takes steps, and may be a rule error."""
        return True

    @property
    def traces(self) -> bool:
        """Whether it is told of each `tested`. That takes steps."""
        return False

    def tested(self, state: State, shadow: Value) -> None:
        """Which lines run next depends on a value with this shadow."""

    def asking_secretly(self, state: State) -> None:
        """Play has reached a secret `ask`. Whether it then waits is a secret too, so others must be told the same."""

    def chose(self, state: State, move: Move) -> None:
        """Called before the move is made."""

    def answered(self, state: State, player: Player, move: Move) -> None:
        """A choice in a `together` question became public. These come in seat order, once every player has answered."""

    def answered_secretly(self, state: State, player: Player, move: Move) -> None:
        """Called in place of `answered` if the question is asked `secretly`. Only that player knows the move."""

    def paused(self, state: State) -> None:
        """Play has reached a decision or the end."""

    def entered(self, state: State, routine: Routine) -> None:
        """A phase or action began, with its values set, or a rule fired."""

    def left(self, state: State, routine: Routine) -> None:
        """A phase, action or rule ended or was abandoned. It is still on the stack."""

    def turn_began(self, state: State, player: Thing) -> None: ...

    def changed(self, state: State, owner: Thing | Routine | None, name: str, slot: int, old: Value) -> None:
        """A value of a thing, of an event or of the game was set. `state.values[slot]` is the new one."""

    def abilities_changed(self, state: State, thing: Thing) -> None: ...

    def modified(self, state: State, rule: Rule, owner: Thing | None, old: Value, new: Value) -> None: ...

    def forbade(self, state: State, rule: Rule) -> None: ...

    def moved(self, state: State, thing: Thing, source: Zone | None, target: Zone | Cell | None) -> None:
        """A created thing has no source, and a destroyed one no target."""

    def leaving(self, state: State, thing: Thing, zone: Zone, by_place: bool) -> None:
        """Called before a thing is moved or destroyed. `by_place` is set if it is taken as the top one is."""

    def shuffling(self, state: State, zone: Zone) -> None:
        """Called before a zone is shuffled."""

    def shuffled(self, state: State, zone: Zone) -> None: ...

    def revealed(self, state: State, thing: Thing, viewers: int) -> None: ...

    def track_revealed(self, state: State, owner: Thing | Routine | None, name: str, slot: int, viewers: int) -> None:
        """A private track was shown to these seats. They may read it until it next changes."""

    def revealed_privately(self, state: State, things: Sequence[Thing]) -> None:
        """A `reveal … to` showed these things together. Each has already been reported to `revealed`."""

    def rolled(self, state: State, dice: Sequence[Die], roll: Roll, secret: bool) -> None: ...

    def picking(self, state: State, things: Sequence[Thing]) -> None:
        """Called before `picked`, if the pick is among things."""

    def picked(self, state: State, value: Value, secret: bool) -> None: ...

    def said(self, state: State, text: str) -> None:
        """A `say` statement ran. The text may hold secrets, so pass it through `as_seen` before showing it."""

    def checked(self, state: State, invariant: Routine) -> None:
        """One of the invariant's `expect` lines is about to be tested."""
