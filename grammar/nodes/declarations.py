"""Declarations, the patches that variants make, and whole files."""

from __future__ import annotations

from typing import Literal

from attrs import field, frozen

from .base import Node
from .directions import Direction
from .expressions import Argument, Clause, Expression, Name, Text, TypeName
from .statements import Block

Visibility = Literal["open", "private", "hidden"]
Shape = Literal["square", "rhombus", "hexagon", "staggered rows", "staggered columns", "map"]
"""How a board is laid out. The four in the middle are hex grids."""
Timing = Literal["before", "instead of", "after", "forbid"]


@frozen
class Described(Node):
    """The base class of declarations."""

    description: str = field(default="", kw_only=True)
    """The quoted text on the first line of its block. Braces in it are ordinary characters."""


@frozen
class Parameter(Node):
    """`name: type`, `name = default` or both."""

    name: Name
    type: TypeName | None = None
    default: Expression | None = None


@frozen
class Include(Described):
    path: str


@frozen
class Option(Described):
    """`option name[: type] = default [, from low to high | , from deck]`

    With a deck, the option is one card if its default is `"Name"` or `none`, and several if it is a list.
    """

    name: Name
    default: Expression
    type: TypeName | None = None
    low: Expression | None = None
    high: Expression | None = None
    deck: Name | None = None


@frozen
class Value(Described):
    """`has name[: type] [= first]` or `track name[: type] [= first] [, private]`, then `[, as bookkeeping]`"""

    sort: Literal["has", "track"]
    name: Name
    type: TypeName | None = None
    first: Expression | None = None
    private: bool = False
    bookkeeping: bool = False


@frozen
class Define(Described):
    """`define name[(parameters)] = e`, whose body is then one `Give`, or the same head over a block."""

    name: Name
    parameters: tuple[Parameter, ...]
    body: Block


@frozen
class Show(Described):
    """`show "text"`: how things of a kind are written in texts and labels."""

    text: Expression


@frozen
class CardFace(Described):
    """`face`: what is drawn on the things of a kind, at the table and in print."""

    body: Block


@frozen
class Cell(Node):
    """One cell of a table, trimmed. The checker reads it by its field's type."""

    text: str


@frozen
class Row(Node):
    cells: tuple[Cell, ...]


@frozen
class Table(Described):
    """`| a | b |` lines, or a spreadsheet. Every row is as wide as the header."""

    header: Row
    rows: tuple[Row, ...]
    sheet: str | None = None
    """The path of the spreadsheet that it was read from, as its deck writes it."""


@frozen
class Use(Node):
    """One ability in `uses a(1), b`."""

    ability: Name
    arguments: tuple[Argument, ...] = ()


@frozen
class Entry(Described):
    """`[new] card "Name"` or `[new] piece "Name"` in a deck: one card, or more about the table's row of that name.

    `with field = value, …` and `uses …` go on its first line or in its block, which may also hold a kind's members.
    """

    sort: Literal["card", "piece"]
    name: Name
    settings: tuple[Argument, ...] = ()
    uses: tuple[Use, ...] = ()
    members: tuple[Declaration, ...] = ()
    new: bool = field(default=False, eq=False)
    """Written with `new`: it is meant as a card of its own, and not as an addition to a row."""
    replaced: tuple[tuple[str, str], ...] | None = field(default=None, eq=False)
    """After `replace card`, each column or field that the old card set, with its value as it was written."""
    clauses: tuple[Clause, ...] = ()
    """`for name in values` after its name makes one entry for each value. Loading writes those out."""


@frozen
class Link(Described):
    """`link "One" to "Other"` in a map."""

    one: Name
    other: Name


@frozen
class Zone(Described):
    """`zone`, `deck` or `grid`: `name of kind [from "file"]`, then in any order a visibility, `, holds n`,
    `, in play`, `, in piles`, `, refilled from zone`, `, as bookkeeping` and a grid's `, rows by columns`. A deck's
    contents are tables and entries.

    A `hex grid` is a grid, and a `map` is a deck, each with its `shape`. A hexagon's `n per side` is in `rows`.
    """

    sort: Literal["zone", "deck", "grid"]
    name: Name
    kind: Name | None
    """`None` only under `extend`."""
    visibility: Visibility | None = None
    holds: Expression | None = None
    in_play: bool = False
    rows: Expression | None = None
    columns: Expression | None = None
    file: Text | None = None
    contents: tuple[Declaration, ...] = ()
    directions: tuple[Direction, ...] = ()
    """How `file` is to be read. Empty after loading, which has applied them."""
    bookkeeping: bool = False
    shape: Shape | None = None
    in_piles: bool = False
    refill: Name | None = None

    @property
    def keyword(self) -> str:
        return "map" if self.shape == "map" else self.sort


@frozen
class Kind(Described):
    """`card K`, `piece K [extends J]`, or `player`, whose name is `Player`.

    Its members are values, defines, zones of all three sorts, a show, a face, rules, modifies and actions.
    """

    sort: Literal["card", "piece", "player"]
    name: Name
    parent: Name | None = None
    members: tuple[Declaration, ...] = ()


@frozen
class Enum(Described):
    """`enum Name: a, b`"""

    name: Name
    values: tuple[Name, ...]


@frozen
class Symbols(Described):
    names: tuple[Name, ...]


@frozen
class Mark(Node):
    """`hit`, `hit 2`, or a bare number, whose symbol is left out."""

    symbol: Name | None
    amount: int


@frozen
class Face(Node):
    """Marks joined by `+`; `blank` has none."""

    marks: tuple[Mark, ...]


@frozen
class Die(Described):
    name: Name
    faces: tuple[Face, ...]


@frozen
class Ability(Described):
    """`ability name[(parameters)] of kind`, holding rules, modifies and actions."""

    name: Name
    parameters: tuple[Parameter, ...]
    kind: Name
    members: tuple[Declaration, ...] = ()


@frozen
class Phase(Described):
    """`phase name[(parameters)]`; `tracks` are the `track` lines that it starts with."""

    name: Name
    parameters: tuple[Parameter, ...] = ()
    tracks: tuple[Value, ...] = ()
    body: Block = ()


@frozen
class Action(Described):
    """`action [name] ["label"] [during a, b] [if condition]`. Its `choose` and `require` lines are in its body."""

    name: Name | None
    label: Text | None
    during: tuple[Name, ...] = ()
    condition: Expression | None = None
    body: Block = ()


@frozen
class Rule(Described):
    """`rule [name]: timing event [with self [as role]] [if condition] [, priority n]`

    `when event` is short for `rule: after event with self`.
    """

    name: Name | None
    timing: Timing
    event: Name
    condition: Expression | None = None
    priority: int = 0
    body: Block = ()
    with_self: bool = False
    role: Name | None = None


@frozen
class Modify(Described):
    """`rule [name]: modify [kind.]define to value [if condition] [, priority n]`"""

    name: Name | None
    kind: Name | None
    define: Name
    value: Expression
    condition: Expression | None = None
    priority: int = 0


@frozen
class Invariant(Described):
    """`invariant name`, `invariant name: after event [if condition]` or `invariant name: at end`"""

    name: Name
    body: Block
    after: Name | None = None
    condition: Expression | None = None
    at_end: bool = False


@frozen
class Scenario(Described):
    """`scenario name`, with `with players = 3, option = value` on its first line or at the start of its block."""

    name: Name
    body: Block
    settings: tuple[Argument, ...] = ()


@frozen
class Possible(Described):
    """`possible name: condition [, within n games]`"""

    name: Name
    condition: Expression
    within: int | None = None


@frozen
class Metric(Described):
    """`metric name = value`"""

    name: Name
    value: Expression


@frozen
class Prefer(Node):
    """`prefer action by score [if condition]` or `prefer name during phase by score [if condition]`"""

    subject: Name
    score: Expression
    during: Name | None = None
    condition: Expression | None = None


@frozen
class Strategy(Described):
    """`strategy name[(parameters)] [extends base[(arguments)]]`"""

    name: Name
    preferences: tuple[Prefer, ...] = ()
    parameters: tuple[Parameter, ...] = ()
    base: Name | None = None
    arguments: tuple[Argument, ...] = ()


@frozen
class Board(Described):
    """`board name [during a, b | of Kind | at end] [, alone] [, if room]`: what to draw.

    The boards of all running phases are drawn, outermost first. `alone` hides the earlier ones, except their `status`
    lines. A kind's board is drawn when a player looks at a thing of that kind. `if room` boards are the first to be
    left out when the screen is full.
    """

    name: Name
    body: Block
    during: tuple[Name, ...] = ()
    alone: bool = False
    kind: Name | None = None
    at_end: bool = False
    if_room: bool = False


@frozen
class Term(Described):
    """`term word, "other words"`: a glossary entry. Its description is shown to a player who looks one of them up."""

    name: Name
    synonyms: tuple[Name, ...] = ()


@frozen
class Replace(Described):
    """`replace <declaration>`. Outside its owner's `extend` block, a member must name the owner, as in
    `replace define Player.score = …`, `replace show Bone "…"`, `replace face Bone` and `replace card "Name" in deck`.
    """

    declaration: Declaration
    owner: Name | None = None


@frozen
class Remove(Described):
    """`remove <sort> [owner.]name`, `remove show Owner`, `remove face Owner`, `remove card "Name" [from deck]`.

    `sort` is the declaration's keyword. The owner is left out in its own `extend` block. In `remove link "A" to "B"`,
    the name and the owner are the link's ends.
    """

    sort: str
    name: Name | None
    owner: Name | None = None


@frozen
class Extend(Described):
    """`extend card K`, `extend piece K`, `extend player`, `extend deck d [from "file"]`, `extend enum E: a, b`,
    `extend ability a`, `extend strategy s`, `extend card "Name" [in deck]`. The block holds what is added, and
    `replace` and `remove` lines.

    An extended ability's `kind` is an empty name.
    """

    addition: Kind | Zone | Enum | Ability | Strategy | Entry
    owner: Name | None = None


@frozen
class Former(Described):
    """`former rule "Card".name with field = value, …`, or `former define`: a member that a card once had.

    Variants written for the earlier card may still remove or replace that member. The card then gets these settings.
    """

    sort: Literal["rule", "define"]
    card: Name
    member: Name
    settings: tuple[Argument, ...]


@frozen
class SetOption(Described):
    """`set option to value`"""

    name: Name
    value: Expression


@frozen
class Players(Node):
    """`players 2` or `players 2 to 4`"""

    fewest: int
    most: int


@frozen
class Header(Described):
    """`game "Title"` or `variant "Title" of "base"`. Its block holds `players` and `conflicts with "a", "b"`."""

    title: str
    base: Text | None = None
    players: Players | None = None
    conflicts: tuple[Text, ...] = ()


@frozen
class File(Node):
    """An included file has no header."""

    header: Header | None
    declarations: tuple[Declaration, ...]


Declaration = (
    Include
    | Option
    | Value
    | Define
    | Show
    | CardFace
    | Table
    | Entry
    | Link
    | Zone
    | Kind
    | Enum
    | Symbols
    | Die
    | Ability
    | Phase
    | Action
    | Rule
    | Modify
    | Invariant
    | Scenario
    | Possible
    | Metric
    | Strategy
    | Board
    | Term
    | Replace
    | Remove
    | Extend
    | Former
    | SetOption
    | Header
)

Patch = Replace | Remove | Extend | SetOption
"""The declarations that change another one."""
