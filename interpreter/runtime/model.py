"""The records that describe a game's rules and a game in progress.

They share one module because they refer to one another in a circle: a state holds things and rules, and the code of a
rule takes a state. In order, the sections are: components, routines, continuations, compiled rules, and the state.

Only a `State` changes during play. Every other record is fixed once it has been built, so copies of a game share it.
A back end fills in the attributes that hold code, and may replace each with a compiled form on first use.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Final, Literal, NamedTuple, NoReturn, TypeAlias, Union

from attrs import define, field

from ...grammar.nodes import CueVerb, Visibility
from ...grammar.source import NOWHERE, Span
from . import limits
from .errors import Breach
from .values import Die, EnumValue, Roll

Value: TypeAlias = Union[int, bool, str, EnumValue, "Thing", "Zone", "Cell", Roll, Die, Sequence["Value"], None]
"""Anything that a rulebook can hold. In play, a list is a tuple or a range."""

Printed: TypeAlias = Union[Value, "Card", Sequence["Printed"]]
"""A value as it is given before set-up, with cards in place of the things that will be made from them."""

Locals: TypeAlias = tuple[Union[Value, "Frame", "Live"], ...]
"""The local variables that a piece of generated code has saved for later."""

EVERYONE: Final = -1
"""A set of viewers has one bit for each seat, so this has them all."""

UNFILLED: Final = Die("unfilled", ())
"""Stands in a printed field until the field has its first value. No rulebook can name it."""


def no_code(*_: object) -> NoReturn:
    raise AssertionError("the back end gave this record no code")


# Components


@define(eq=False)
class Field:
    """A `has` or `track` line."""

    name: str
    tracked: bool
    private: bool = False
    offset: int = 0
    """A printed field is `thing.printed[offset]`, and a thing's track is `state.values[thing.at + offset]`."""
    slot: int = 0
    """A track of the game itself is `state.values[slot]`."""
    bookkeeping: bool = False


@define(eq=False)
class FixedValue:
    value: Value


@define(eq=False)
class ComputedValue:
    code: Callable[[State, Thing | None], Value] = no_code
    """Is given the thing that the value is for, or `None` for a track of the game itself."""


@define(eq=False)
class NamedCards:
    """A value in a deck's table that names cards. Set-up replaces each card with its first copy."""

    cards: Printed


FirstValue: TypeAlias = FixedValue | ComputedValue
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
    """Gives its capacity, for the thing that holds it."""
    size: Callable[[State], GridSize] | None = None
    offset: int = 0
    """A thing's zone is `thing.zones[offset]`."""
    slot: int = 0
    """A zone of the game itself is `state.values[slot]`."""
    cards: tuple[Card, ...] = ()
    span: Span = NOWHERE
    description: str = ""
    bookkeeping: bool = False


@define(eq=False, repr=False)
class Kind:
    """Kinds are numbered in pre-order, so a kind and those under it have the numbers from `number` up to `past`.

    A parent's fields and zones come before its children's, so each has the same offset in every kind that has it.
    """

    name: str
    number: int
    past: int
    parent: Kind | None = None
    description: str = ""
    fields: dict[Field, FirstValue] = field(factory=dict)
    """Each comes after the fields that its first value reads."""
    printed_count: int = 0
    track_count: int = 0
    zones: tuple[ZonePlan, ...] = ()
    routines: tuple[Rule | Action, ...] = ()
    show: Callable[[State, Thing], str] | None = None
    created: bool = False
    """Play can make more of these."""
    constant: bool = False
    """Neither this kind nor any under it has tracks or abilities."""
    has_secrets: bool = False
    active: bool = False
    """It has rules, actions or zones in play."""

    def is_a(self, other: Kind) -> bool:
        return other.number <= self.number < other.past


@define(eq=False)
class PrintedGrant:
    """An ability that is printed on a card."""

    ability: Ability
    arguments: tuple[CardValue, ...]


@define(eq=False)
class Card:
    """A row or entry of a deck."""

    name: str
    kind: Kind
    copies: int
    given: dict[Field, CardValue]
    grants: tuple[PrintedGrant, ...]
    description: str
    span: Span


@define(eq=False, repr=False)
class Thing:
    """A card, token or player. All that can change about it is in the state, at `index` and from `at`."""

    kind: Kind
    id: int
    """Its place in printed order. Created things follow the printed ones."""
    key: str
    """What saves call it."""
    name: str
    card: Card | None
    given: Mapping[Field, FirstValue]
    """The first values that its card or its `create` line gives, in place of its kind's."""
    index: int
    """Its place in `state.where`, `revealed`, `cell_of` and `grants`. A destroyed thing's place is used again."""
    printed: list[Value]
    at: int = -1
    """Where its tracks start in `state.values`, once it has them."""
    zones: tuple[Zone, ...] = ()
    grants: tuple[Grant, ...] = ()
    """The abilities that it starts with."""
    first_tracks: Sequence[Value] = ()
    """A created thing's tracks as it was created."""
    look: Value = None
    """Equal for things that are printed alike."""
    unique: bool = False
    """No other thing can be printed like it."""

    @property
    def description(self) -> str:
        return (self.card.description if self.card else "") or self.kind.description

    def __repr__(self) -> str:
        return f"<{self.name} {self.key}>"


@define(eq=False, repr=False)
class Player(Thing):
    """Players are the first things, so a player's `index` is also its seat, counted from 0."""

    seat: int = 0
    """Counted from 1, as people do."""
    next: Player = field(init=False)
    previous: Player = field(init=False)


@define(eq=False, repr=False, init=False)
class Zone:
    plan: ZonePlan
    holder: Thing | None
    index: int
    """Its place in `state.contents`, `undecided` and `above_undecided`."""
    in_play: bool
    hidden: bool
    private: bool
    unlimited: bool
    """It has neither a capacity nor cells."""
    viewers: int | None
    """Who sees into it, or `None` if that depends on where its holder is."""
    follows_holder: bool
    """It is seen by whoever sees its holder."""
    cells: tuple[Cell, ...]
    columns: int
    lines: dict[int, tuple[tuple[Cell, ...], ...]]
    """A cache of a grid's straight lines, by their length."""
    last_search: RouteSearch | None

    def __init__(self, plan: ZonePlan, holder: Thing | None, index: int) -> None:
        self.plan = plan
        self.holder = holder
        self.index = index
        self.in_play = plan.in_play
        self.hidden = plan.visibility == "hidden"
        self.private = plan.visibility == "private"
        self.unlimited = plan.holds is None and plan.size is None
        self.viewers = None
        if self.hidden:
            self.viewers = 0
        elif isinstance(holder, Player):
            self.viewers = 1 << holder.index if self.private else EVERYONE
        elif holder is None:
            self.viewers = 0 if self.private else EVERYONE
        self.follows_holder = self.viewers is None and not self.private
        self.cells = ()
        self.columns = 0
        self.lines = {}
        self.last_search = None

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

    def __str__(self) -> str:
        letters, rest = "", self.column
        while rest:
            rest, letter = divmod(rest - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{letters}{self.row}"

    def __repr__(self) -> str:
        return f"<cell {self}>"


@define(eq=False)
class RouteSearch:
    """A cached search of a grid, which holds for as long as its occupants stay the same."""

    start: Cell
    occupants: list[Thing | None]
    came_from: dict[Cell, Cell]


# Routines. Code that can pause is given the frame to go on with, `then`, and returns the next frame for the loop.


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
    number: int = 0
    subject: str = ""
    """The event or define that it is about."""
    hook: int = 0
    """While it is live, it is in the list `state.rules[hook]`."""
    rank: int = 0
    """Rules of lower rank come first in that list."""
    afresh: bool = False
    """It is an `instead of` rule that stands in for its event's other rules too."""
    pauses: bool = False
    applies: Callable[[State, LiveRule], bool] | None = None
    """Its condition, if it has one."""
    forbids: Callable[[State, LiveRule, Move], bool] = no_code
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
    private: frozenset[str] = frozenset()
    bookkeeping: frozenset[str] = frozenset()
    rolls_for_each: bool = False
    """It rolls in a loop over things, so its rolls may not be for the thing that it was given."""
    saves_values: bool = False
    """Each run saves what its slots held, and restores that when it ends."""
    nests: bool = False
    """It can run inside itself, so it counts toward the limit on frames."""
    ends_grants: bool = False
    """Some abilities are granted only until it ends. Such an event also saves its values."""
    takes_snapshot: bool = False
    """Its invariants read the state as it began."""
    instead_hook: int = -1
    """The place in `state.rules` of its `instead of` rules, if it has any."""
    offers: int = -1
    """The place in `state.actions` of the actions that a phase offers."""
    merges: bool = False
    """Some of a phase's choices may be duplicates."""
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
    """It, or a rule about it, reads its phase's values."""
    may_be_alike: bool = False
    """Its owner, or a thing that it chooses, may have a twin."""
    offer: Callable[[State, LiveAction, list[Move]], None] = no_code
    """Appends its legal moves."""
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
    taking: bool = False
    of_things: bool = False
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
    within: int | None = None
    """A search of fewer games than this may miss it without failing."""
    holds: Callable[[State], bool] = no_code


@define(eq=False, repr=False)
class Metric(Routine):
    read: Callable[[State], Value] = no_code


@define(eq=False)
class Scorer:
    """A strategy's `prefer` lines for one action or one `ask … for`."""

    guarded: Callable[[State, Move], int] = no_code
    """Raises `Unseen` rather than read what `state.viewer` cannot see."""
    all_seeing: Callable[[State, Move], int] = no_code
    """The same without the guards, for a state whose unseen things were dealt afresh."""


@define(eq=False, repr=False)
class Strategy(Routine):
    scorers: dict[tuple[Event | None, str], Scorer] = field(factory=dict)
    """By an action and an empty name, or by the phase and the name of an `ask … for`."""

    def scorer_for(self, move: Move) -> Scorer | None:
        routine = move.live.routine
        if isinstance(routine, Question):
            return self.scorers.get((routine.phase, routine.name))
        return self.scorers.get((routine, "")) if isinstance(routine, Action) else None


class Caption(NamedTuple):
    """What the `by` of a `show` line gives for one item: a text, or a list of texts to be drawn as columns."""

    item: Value
    text: Value


class Panel(NamedTuple):
    """What a `show`, `bar`, `status` or `explain` line gives."""

    style: str
    written: str
    title: str | None
    value: Value
    most: int | None
    captions: Sequence[Caption] | None = None
    """A caption that the viewer may not read is left out."""


@define(eq=False, repr=False)
class Board(Routine):
    """A board that belongs to a kind is called a sheet."""

    phases: tuple[Event, ...] = ()
    alone: bool = False
    kind: Kind | None = None
    at_end: bool = False
    if_room: bool = False
    draw: Callable[[State, list[Panel], Thing | None], None] = no_code
    """Appends what `state.viewer` may see, and raises `Unseen` if it cannot go on. A sheet is given its thing."""


# Moves, continuations and the stack


class Shared:
    """A record that play builds and that may refer to things. `references.py` goes through the fields of these.

    A back end may build one by setting its fields, so none has a default, a converter or a validator.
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
    thing: Thing
    grant: Grant


@define(unsafe_hash=True, weakref_slot=False)
class Live(Shared):
    """A routine in force, with the thing that it belongs to and its ability's arguments."""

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
    """Why an action does not offer a move. There is no move if it gave up before its last `choose`."""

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
    """Where play goes on if it is stopped or cancelled. An event that cannot pause has no such frame."""
    saved: SavedRun | None


@define(eq=False, weakref_slot=False)
class RuleEntry(StackEntry):
    routine: Rule
    live: LiveRule


@define(eq=False, weakref_slot=False)
class TurnsEntry(StackEntry):
    """A `take turns` loop, in rules that use `pass turn`."""

    outer_next_turn: Player | None


TURNS: Final = Routine("take turns", "turns")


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
    secret_values: bool = False
    """Some choices or rolls are secret, so where the things lie is not all that a seat may not know."""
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


Oracle: TypeAlias = Callable[["State", Chance, int], int]
"""Is told which of a chance's outcomes the generator gave, and says which one happens."""


class Cue(NamedTuple):
    """A line under a scenario's `do`, such as `answer` or `rolls`."""

    verb: CueVerb
    text: str
    span: Span


class Script(NamedTuple):
    """The cues that are left while a scenario's `do` runs."""

    then: Frame
    """Where the scenario goes on, even if the game ends."""
    span: Span
    answers: tuple[Cue, ...]
    rolls: tuple[Cue, ...]
    draws: tuple[Cue, ...]
    drawn: frozenset[Thing] = frozenset()


class Ending(NamedTuple):
    winners: tuple[Player, ...]
    scores: tuple[int, ...]
    reason: str


@define(eq=False, weakref_slot=False)
class ThingLink:
    """A linked list of things."""

    thing: Thing
    rest: ThingLink | None


@define(eq=False, weakref_slot=False)
class AnonymitySet:
    """Things that a seat cannot tell apart unless it sees them, as after a shuffle. The sets form a linked list."""

    things: Sequence[Thing]
    earlier: AnonymitySet | None
    since_pruning: int


@define(eq=False)
class Meter:
    """The budget of a decision that has used up its first instalment of steps. See `meter.py`."""

    steps: int
    """Those not yet handed out."""
    deadline: float
    instalment: int = limits.INSTALMENT
    """How many were handed out last."""


@define(eq=False, repr=False, init=False)
class State:
    """A game as plain data. Its lists change in place. All else is replaced whole, so a copy shares it."""

    compiled: CompiledRules
    players: tuple[Player, ...]
    values: list[Value]
    """The rulebook's own values: options, tracks, the game's zones, events' values, then things' tracks."""

    # By `thing.index`
    where: list[Zone | None]
    revealed: list[int]
    """The seats that were shown it where it lies."""
    cell_of: list[Cell | None]
    grants: list[tuple[Grant, ...]]

    # By `zone.index`. The things that a shuffle left undecided are one stretch of the zone's contents.
    contents: list[list[Thing]]
    undecided: list[int]
    above_undecided: list[int]

    # By `cell.index`
    occupants: list[Thing | None]

    # By hook
    rules: list[tuple[LiveRule, ...]]
    actions: list[tuple[LiveAction, ...]]

    # By `event.number`
    runs: list[int]
    """How many runs of it are under way. Only events that save their values are counted."""
    expiring: list[tuple[ExpiringGrant, ...]]
    snapshots: list[State | None]

    stack: StackEntry | None
    depth: int
    """How many entries on the stack are events that can run inside themselves."""
    next_turn: Player | None
    """The player that `pass turn` named."""
    frame: Frame | None
    """What waits for the decision, or `None` once the game is over."""
    moves: Sequence[Move]
    seat: int
    """The seat that decides."""
    ending: Ending | None
    luck: int
    """The state of the random generator."""
    anonymity: AnonymitySet | None
    script: Script | None

    things_made: int
    things_present: int
    """Cells count too, since both share one limit."""
    destroyed: ThingLink | None
    """Destroyed things that something may still refer to."""
    reusable: Mapping[Kind, ThingLink]
    """Destroyed things that nothing refers to, whose places new things of the same kind can take."""
    until_collection: int
    """How many more things may be destroyed before it is worth looking for reusable ones."""

    checking: bool
    """Invariants are tested."""
    breaches: tuple[Breach, ...]
    step_limit: int
    """Steps between two decisions. A tool that expects endless loops may lower it."""
    until_measuring: int
    """How many more steps may be taken before the game's memory is measured."""

    # A copy starts afresh with the rest.
    watcher: Watcher | None
    oracle: Oracle | None
    steps: int
    """What is left of the present instalment."""
    meter: Meter | None
    nesting: int
    """How many calls of recursive defines are under way."""
    reentries: int
    """How many calls of `show` and `can` are under way."""
    viewer: int
    """The seat that guarded code acts for."""
    move: Move
    """The move that was just made."""
    answer: Value
    """The result of the `ask … for` that just ended."""
    kept: Sequence[Value]
    """The last values of the event that just ended, if its slots have been restored since."""

    def __init__(self, compiled: CompiledRules) -> None:
        self.compiled = compiled
        self.players = ()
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
        self.anonymity = None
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
        self.steps = limits.INSTALMENT
        self.meter = None
        self.nesting = 0
        self.reentries = 0
        self.viewer = 0
        self.move = PASS
        self.answer = None
        self.kept = ()

    def clone(self) -> State:
        """An independent copy, with no watcher and no oracle."""
        twin = State.__new__(State)
        twin.compiled = self.compiled
        twin.players = self.players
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
        twin.anonymity = self.anonymity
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
        return [entry.routine for entry in self.entries() if entry.routine is not TURNS][::-1]

    def entries(self) -> Iterator[StackEntry]:
        """The stack, innermost first."""
        entry = self.stack
        while entry is not None:
            yield entry
            entry = entry.below

    def zones(self) -> Iterator[Zone]:
        """Every zone: the game's, the players', then those of the things in them."""
        zones = [zone for plan in self.compiled.zones if isinstance(zone := self.values[plan.slot], Zone)]
        zones += [zone for player in self.players for zone in player.zones]
        for zone in zones:
            yield zone
            for thing in self.contents[zone.index]:
                zones += thing.zones


class Watcher:
    """Hears what happens in a game, for narration, traces, coverage and the debugger.

    Each method is called just after what it names, and must leave the state as it is. `sites.current_span()` gives the
    rulebook's line at that moment, and `state.running()` what led there.
    """

    def chose(self, state: State, move: Move) -> None:
        """Called before the move is made."""

    def paused(self, state: State) -> None:
        """Play has reached a decision or the end."""

    def entered(self, state: State, routine: Routine) -> None:
        """A phase or action began, with its values set, or a rule fired."""

    def left(self, state: State, routine: Routine) -> None:
        """It ended or was abandoned. It is still on the stack."""

    def turn_began(self, state: State, player: Thing) -> None: ...

    def changed(self, state: State, owner: Thing | Routine | None, name: str, slot: int, old: Value) -> None:
        """A value of a thing, of an event or of the game was set. `state.values[slot]` is the new one."""

    def abilities_changed(self, state: State, thing: Thing) -> None: ...

    def modified(self, state: State, rule: Rule, owner: Thing | None, old: Value, new: Value) -> None: ...

    def forbade(self, state: State, rule: Rule) -> None: ...

    def moved(self, state: State, thing: Thing, source: Zone | None, target: Zone | Cell | None) -> None:
        """A created thing has no source, and a destroyed one no target."""

    def shuffled(self, state: State, zone: Zone) -> None: ...

    def revealed(self, state: State, thing: Thing, viewers: int) -> None: ...

    def rolled(self, state: State, dice: Sequence[Die], roll: Roll, secret: bool) -> None: ...

    def picked(self, state: State, value: Value, secret: bool) -> None: ...

    def said(self, state: State, text: str) -> None:
        """The text may hold secrets, so pass it through `as_seen`."""

    def checked(self, state: State, invariant: Routine) -> None:
        """One of its `expect` lines is about to be tested."""
