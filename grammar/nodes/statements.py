"""Statements. A block is a tuple of them, which is empty if the source has only a description there."""

from __future__ import annotations

from typing import Literal

from attrs import frozen

from .base import Node
from .expressions import Argument, Clause, Expression, ListOf, Name, Text, TypeName

CueVerb = Literal["answer", "cannot", "rolls", "draws", "halt", "edit"]


@frozen
class Let(Node):
    """`let name[: type] = value`"""

    name: Name
    value: Expression
    type: TypeName | None = None


@frozen
class Change(Node):
    """`set target to value`, `add value to target`, `subtract value from target`"""

    verb: Literal["set", "add", "subtract"]
    target: Expression
    value: Expression


@frozen
class Branch(Node):
    condition: Expression
    body: Block


@frozen
class If(Node):
    """`if`, any number of `else if`, and `else`."""

    branches: tuple[Branch, ...]
    otherwise: Block = ()


@frozen
class For(Node):
    """`for name in source [if condition] [, together]`

    The condition is tested just before each item's pass through the body.
    """

    name: Name
    source: Expression
    body: Block
    condition: Expression | None = None
    together: bool = False


@frozen
class Repeat(Node):
    """`repeat count times`"""

    count: Expression
    body: Block


@frozen
class While(Node):
    condition: Expression
    body: Block


@frozen
class Break(Node):
    """`break`"""


@frozen
class TakeTurns(Node):
    """`take turns as name [from first] [until condition]`"""

    name: Name
    body: Block
    first: Expression | None = None
    until: Expression | None = None


@frozen
class PassTurn(Node):
    """`pass turn to player`"""

    player: Expression


@frozen
class Cue(Node):
    """`verb "text", …` under a scenario's `do`: what to answer, roll or draw while that event runs.

    `cannot` checks that a label is not offered at the next decision. `halt`, which has no texts, ends the `do` at the
    next decision. `edit` runs statements at the next decision, which is then asked again.
    """

    verb: CueVerb
    texts: tuple[Text, ...]


@frozen
class Do(Node):
    """`do event[(arguments)] [as result] [, afresh]`"""

    event: Name
    arguments: tuple[Argument, ...] = ()
    result: Name | None = None
    script: tuple[Cue, ...] = ()
    afresh: bool = False


@frozen
class Stop(Node):
    event: Name


@frozen
class Cancel(Node):
    """`cancel`, which may repeat its event's name."""

    event: Name | None = None


@frozen
class EndGame(Node):
    """`end game [won by winners] ["reason"]`"""

    winners: Expression | None = None
    reason: Text | None = None


@frozen
class Give(Node):
    value: Expression


@frozen
class Move(Node):
    """`move what to target [for name in source] [, shuffled] [, on top]`"""

    what: Expression
    target: Expression
    on_top: bool = False
    each: Clause | None = None
    shuffled: bool = False


@frozen
class Deal(Node):
    """`deal count [of called] from source to target [for name in list] [, from bottom] [, on top]`"""

    count: Expression
    source: Expression
    target: Expression
    called: Expression | None = None
    from_bottom: bool = False
    on_top: bool = False
    each: Clause | None = None


@frozen
class Draw(Node):
    """`draw name from source [to target] [, from bottom] [, on top]`"""

    name: Name
    source: Expression
    target: Expression | None = None
    from_bottom: bool = False
    on_top: bool = False


@frozen
class Peek(Node):
    """`peek count from source as name [, from bottom]`"""

    count: Expression
    source: Expression
    name: Name
    from_bottom: bool = False


@frozen
class Reveal(Node):
    """`reveal what [to viewers]`"""

    what: Expression
    viewers: Expression | None = None


@frozen
class Shuffle(Node):
    zone: Expression


@frozen
class Create(Node):
    """`create kind[(field = value, …)] in target [as name]`"""

    kind: Name
    arguments: tuple[Argument, ...]
    target: Expression
    name: Name | None = None


@frozen
class Destroy(Node):
    what: Expression


@frozen
class Reset(Node):
    what: Expression


@frozen
class Grant(Node):
    """`grant ability[(arguments)] to target [, during phase]`"""

    ability: Name
    arguments: tuple[Argument, ...]
    target: Expression
    during: Name | None = None


@frozen
class Revoke(Node):
    """`revoke ability from target`"""

    ability: Name
    target: Expression


@frozen
class Roll(Node):
    """`roll [count of] dice as name [, secretly]`, where `dice` is a die or a list of them."""

    dice: Expression
    name: Name
    count: Expression | None = None
    secretly: bool = False


@frozen
class Pick(Node):
    """`pick name from source at random [, secretly]`"""

    name: Name
    source: Expression
    secretly: bool = False


@frozen
class Note(Node):
    """`note text [if condition] [, supposing track = value]`: a remark that is shown beside a choice.

    It stands at the start of an action or under an `ask … for`. With `supposing`, the text is worked out in a copy of
    the game in which the track has that value.
    """

    text: Expression
    condition: Expression | None = None
    supposing: Change | None = None


@frozen
class Ask(Node):
    """`ask player [for name in source] ["prompt"]`, then its flags in any order.

    `, taking a to b` fills `fewest` and `most`; `, taking n` fills `fewest` alone and means exactly that many.
    `, unless forced` makes a lone choice without asking, and goes on if there is none.
    """

    player: Expression
    name: Name | None = None
    source: Expression | None = None
    prompt: Text | None = None
    if_able: bool = False
    optional: bool = False
    until_done: bool = False
    secretly: bool = False
    fewest: Expression | None = None
    most: Expression | None = None
    unless_forced: bool = False
    notes: tuple[Note, ...] = ()


@frozen
class AskEach(Node):
    """`ask each name in players [if condition] for …`, where the rest of the line and the notes are those of `ask`.

    The players all answer before the body runs for any of them. `ask.player` is the name.
    """

    name: Name
    players: Expression
    condition: Expression | None
    ask: Ask
    body: Block = ()


@frozen
class Say(Node):
    text: Expression


@frozen
class Expect(Node):
    """`expect condition [, "reason"]`"""

    condition: Expression
    reason: Text | None = None


@frozen
class Choose(Node):
    """`choose name in source [if condition]`, at the start of an action."""

    name: Name
    source: Expression
    condition: Expression | None = None


@frozen
class Require(Node):
    """`require condition [, "reason"]`, at the start of an action."""

    condition: Expression
    reason: Text | None = None


BoardStyle = Literal["show", "bar", "status", "explain"]
FaceStyle = Literal["title", "corner", "picture", "colour", "stat", "text", "footer", "back"]


@frozen
class Display(Node):
    """In a board: `show value [by caption] [as "title"]`, `bar value of most [as "title"]`, `status value`,
    `explain words [as "title"]`. In a face: the last three, and a line for each `FaceStyle`.

    The caption is what is drawn for each item, `it`, of a grid, a zone or a list: a text, or a text for each column.
    """

    style: BoardStyle | FaceStyle
    value: Expression
    most: Expression | None = None
    title: Text | ListOf | None = None
    """A list has a heading for each column."""
    caption: Expression | None = None


Statement = (
    Let
    | Change
    | If
    | For
    | Repeat
    | While
    | Break
    | TakeTurns
    | PassTurn
    | Do
    | Stop
    | Cancel
    | EndGame
    | Give
    | Move
    | Deal
    | Draw
    | Peek
    | Reveal
    | Shuffle
    | Create
    | Destroy
    | Reset
    | Grant
    | Revoke
    | Roll
    | Pick
    | Note
    | Ask
    | AskEach
    | Say
    | Expect
    | Choose
    | Require
    | Display
)
Block = tuple[Statement, ...]
