"""Typed statements. `grammar/nodes/statements.py` gives the syntax of each."""

from __future__ import annotations

import typing

from attrs import define

from ...grammar.nodes import BoardStyle, FaceStyle
from . import symbols
from .expressions import Expression, Node, ReadEventValue, ReadField, ReadLocal, ReadPhaseValue

Place = ReadLocal | ReadField | ReadEventValue | ReadPhaseValue
"""What can be changed. Its type is the declared one, never a narrower."""


@define(eq=False)
class Let(Node):
    local: symbols.Local
    value: Expression


@define(eq=False)
class Change(Node):
    target: Place
    value: Expression


@define(eq=False)
class Set(Change):
    pass


@define(eq=False)
class Add(Change):
    """`add` a number, a text, a roll, or the items of a list or a zone."""


@define(eq=False)
class Subtract(Change):
    """`subtract` a number, or the items of a list or a zone."""


@define(eq=False)
class Append(Change):
    """`add` one item to a list."""


@define(eq=False)
class Remove(Change):
    """`subtract` one item from a list."""


AnyChange = Set | Add | Subtract | Append | Remove


# Flow


@define(eq=False)
class Branch(Node):
    condition: Expression
    body: Block


@define(eq=False)
class If(Node):
    branches: tuple[Branch, ...]
    otherwise: Block = ()


@define(eq=False)
class For(Node):
    local: symbols.Local
    source: Expression
    condition: Expression | None
    body: Block
    together: bool = False
    """Its things stay in play until it ends."""


@define(eq=False)
class Repeat(Node):
    count: Expression
    body: Block


@define(eq=False)
class While(Node):
    condition: Expression
    body: Block


@define(eq=False)
class TakeTurns(Node):
    local: symbols.Local
    first: Expression | None
    until: Expression | None
    body: Block


Loop = For | Repeat | While | TakeTurns


@define(eq=False)
class Break(Node):
    pass


@define(eq=False)
class PassTurn(Node):
    player: Expression


@define(eq=False)
class Cue(Node):
    verb: typing.Literal["answer", "cannot", "rolls", "draws", "halt", "edit"]
    texts: tuple[Expression, ...]


@define(eq=False)
class Do(Node):
    event: symbols.Event
    arguments: tuple[Expression, ...]
    """One for each parameter."""
    result: symbols.Local | None = None
    cues: tuple[Cue, ...] = ()
    afresh: bool = False
    proceeds: bool = False
    """It is inside `instead of` the same event, and goes on with the run that the rule took over."""


@define(eq=False)
class Stop(Node):
    event: symbols.Event


@define(eq=False)
class Cancel(Node):
    event: symbols.Event


@define(eq=False)
class EndGame(Node):
    winners: Expression | None
    reason: Expression | None


@define(eq=False)
class Give(Node):
    value: Expression


# Things. Where a statement takes `things`, they are one thing, a list or a zone.


@define(eq=False)
class Move(Node):
    things: Expression
    target: Expression
    on_top: bool
    shuffled: bool = False


@define(eq=False)
class MoveEach(Node):
    """`move … for`. The two lists pair what is moved with where it goes, and both are made before anything moves."""

    things: Expression
    targets: Expression
    on_top: bool


@define(eq=False)
class Deal(Node):
    count: Expression
    source: Expression
    target: Expression
    called: Expression | None = None
    from_bottom: bool = False
    on_top: bool = False


@define(eq=False)
class Draw(Node):
    local: symbols.Local
    source: Expression
    target: Expression | None
    from_bottom: bool = False
    on_top: bool = False


@define(eq=False)
class Peek(Node):
    local: symbols.Local
    count: Expression
    source: Expression
    from_bottom: bool = False


@define(eq=False)
class Reveal(Node):
    things: Expression
    """It may also be a private track, of any type."""
    viewers: Expression | None


@define(eq=False)
class Shuffle(Node):
    zone: Expression


@define(eq=False)
class FieldValue(Node):
    field: symbols.Field
    """The first declaration of the field, never a subkind's override of it."""
    value: Expression


@define(eq=False)
class Create(Node):
    kind: symbols.Kind
    name: Expression | None
    """What `name = …` gives. If the kind has a field called `name`, it is among the fields too."""
    fields: tuple[FieldValue, ...]
    target: Expression
    local: symbols.Local | None


@define(eq=False)
class Destroy(Node):
    things: Expression


@define(eq=False)
class Reset(Node):
    things: Expression


@define(eq=False)
class Grant(Node):
    ability: symbols.Ability
    arguments: tuple[Expression, ...]
    things: Expression
    during: symbols.Event | None


@define(eq=False)
class Revoke(Node):
    ability: symbols.Ability
    things: Expression


# Chance and players


@define(eq=False)
class RollDice(Node):
    local: symbols.Local
    dice: Expression
    count: Expression | None
    secret: bool
    """It is marked `secretly`, or its result is stored where not everyone sees it."""


@define(eq=False)
class Pick(Node):
    local: symbols.Local
    source: Expression
    secret: bool


@define(eq=False)
class Note(Node):
    text: Expression
    condition: Expression | None
    supposing: AnyChange | None


@define(eq=False)
class AskFor(Node):
    """The `for name in source` of an `ask`, with its `taking` and its notes."""

    local: symbols.Local
    source: Expression
    several: bool
    fewest: Expression | None
    most: Expression | None
    candidate: symbols.Local
    """The item that a note is about."""
    notes: tuple[Note, ...]


@define(eq=False)
class Ask(Node):
    player: Expression
    wanted: AskFor | None
    """The value that it asks for. An `ask` without one offers its phase's actions."""
    prompt: Expression | None
    phases: tuple[symbols.Phase, ...]
    """The phase that it is in, or those of the action that it is in."""
    if_able: bool = False
    optional: bool = False
    until_done: bool = False
    unless_forced: bool = False
    secretly: bool = False
    together: bool = False
    """It is the first statement of an `AskEach`."""

    @property
    def phase(self) -> symbols.Phase | None:
        """The phase that it is in, if that is just one."""
        return self.phases[0] if len(self.phases) == 1 else None


@define(eq=False)
class AskEach(For):
    """`ask each`: a loop over players whose body starts with an `ask … for` of that player.

    The condition and that `ask` run for every player before the rest of the body runs for any. Only lowering needs to
    know that, so an analysis may take it for a plain loop.
    """

    @property
    def ask(self) -> Ask:
        first = self.body[0]
        assert isinstance(first, Ask)
        return first


@define(eq=False)
class Say(Node):
    value: Expression
    decides: bool = False
    """Working it out may decide the order of a zone, so it is worked out even when nobody listens."""


# Checks and boards


@define(eq=False)
class Expect(Node):
    condition: Expression
    reason: Expression | None


@define(eq=False)
class Caption(Node):
    item: symbols.Local
    """`it`"""
    value: Expression


@define(eq=False)
class Display(Node):
    style: BoardStyle | FaceStyle
    value: Expression
    most: Expression | None
    title: Expression | None
    caption: Caption | None


Statement = (
    Let
    | AnyChange
    | If
    | Loop
    | Break
    | PassTurn
    | Do
    | Stop
    | Cancel
    | EndGame
    | Give
    | Move
    | MoveEach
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
    | RollDice
    | Pick
    | Ask
    | Say
    | Expect
    | Display
)
Block = tuple[Statement, ...]


# The heading of an action, which says what choices there are. The manual calls it the opening lines.


@define(eq=False)
class Choose(Node):
    value: symbols.EventValue
    source: Expression
    condition: Expression | None


@define(eq=False)
class Require(Node):
    """Also the `if` on an action's first line."""

    condition: Expression
    reason: Expression | None


HeadingLine = Let | Choose | Require


def breaks_out(block: Block) -> bool:
    """Whether a `break` in this block leaves the loop that is around it."""
    ifs = (node for node in block if isinstance(node, If))
    inner = (body for node in ifs for body in (*(branch.body for branch in node.branches), node.otherwise))
    return any(isinstance(node, Break) for node in block) or any(map(breaks_out, inner))


def statements_in(block: Block) -> list[Statement]:
    """Those of a block and of the blocks under it."""
    found = [*block]
    for node in found:
        if isinstance(node, If):
            found += [line for branch in node.branches for line in branch.body]
            found += node.otherwise
        elif isinstance(node, Loop):
            found += node.body
    return found
