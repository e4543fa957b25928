"""Typed expressions. Any of them may turn out to be `none`, whatever its type; the `checks` pass deals with that.

Where a list is read at once, as a loop's source or a built-in function's argument, a zone may stand in its place.
Where one is kept, the checker wraps the zone in `ZoneAsList`.
"""

from __future__ import annotations

import typing
from collections.abc import Callable
from enum import IntEnum

from attrs import define, field

from ...grammar.source import Span
from ..runtime.built_ins import BuiltIn
from . import symbols
from .symbols import Plain, Type


@define(eq=False)
class Node:
    span: Span = field(repr=False)


@define(eq=False)
class Typed(Node):
    type: Type


@define(eq=False)
class Invalid(Typed):
    """Stands for a mistake, or for a field of an item of a list that is always empty, which is then `none`."""


@define(eq=False)
class Literal(Typed):
    """A number, a flag, `none`, a text with no `{…}` in it, or a constant by its name."""

    value: Plain


@define(eq=False)
class Named(Typed):
    """An event or an ability as the argument of a built-in function."""

    symbol: symbols.Event | symbols.Ability


# Reading a name


@define(eq=False)
class This(Typed):
    """`self`"""

    implied: bool = False
    """It is not written: it is the owner of a bare field name."""


@define(eq=False)
class ReadLocal(Typed):
    local: symbols.Local | symbols.Parameter


@define(eq=False)
class ReadOption(Typed):
    option: symbols.Option


@define(eq=False)
class ReadField(Typed):
    """A printed field or a track. Only the game's own tracks have no owner."""

    field: symbols.Field
    """The first declaration of the field, never a subkind's override of it."""
    owner: Expression | None


@define(eq=False)
class ReadZone(Typed):
    zone: symbols.Zone
    owner: Expression | None


@define(eq=False)
class ReadEventValue(Typed):
    value: symbols.EventValue
    qualified: bool = False
    """It is written `event.value`, which is an error while that event is not running."""


@define(eq=False)
class ReadPhaseValue(Typed):
    """Only for a value of two phases or more. That of one phase is a `ReadEventValue`."""

    value: symbols.PhaseValue


@define(eq=False)
class ReadResult(Typed):
    """A value of an event that `do … as result` kept."""

    result: Expression
    value: symbols.EventValue


GameValueName = typing.Literal["players", "chooser", "winners", "ended", "ending"]
PropertyName = typing.Literal["name", "description", "seat", "cell", "holder", "row", "column", "occupant", "faces"]


@define(eq=False)
class ReadGame(Typed):
    name: GameValueName


@define(eq=False)
class ReadProperty(Typed):
    """A built-in field of a thing, a cell, a roll or a die."""

    owner: Expression
    name: PropertyName


@define(eq=False)
class ReadAmount(Typed):
    """`roll.symbol`"""

    owner: Expression
    symbol: symbols.Constant


# Calls


class Need(IntEnum):
    """How much the order of a list matters where it is used."""

    NEVER = 0
    FOR_RESULT = 1
    """Inside a define: it matters only to a caller that needs the order of the define's result."""
    ALWAYS = 2


class Mode(typing.NamedTuple):
    """Which version of a piece of code this is. Passes compile a define once for each mode that it is called in."""

    guarded: bool = False
    """It acts for one seat, and refuses to read what that seat cannot see."""
    decides: Need | None = None
    """It decides the order of a shuffled zone at each read whose need is at least this. Pure code never does."""
    early: bool = False
    """It may run while things are being set up, so it checks that each field that it reads is there yet."""


PURE = Mode()


@define(eq=False)
class CallDefine(Typed):
    """Also a define without parameters, which is read like a field."""

    define: symbols.Define
    """The first declaration of the define. In play, the owner's kind picks which override runs."""
    owner: Expression | None
    arguments: tuple[Expression, ...] = ()
    mode: Mode = PURE


@define(eq=False)
class Default(Typed):
    """An argument that was left out."""

    parameter: symbols.Parameter | symbols.EventValue
    mode: Mode = PURE


@define(eq=False)
class CallBuiltIn(Typed):
    """The arguments are in declared order. `min(a, b)` is given as `min([a, b])`."""

    function: BuiltIn
    arguments: tuple[Expression, ...]
    decides: bool = False
    """It reads a zone by position, and may decide that much of the zone's order."""


@define(eq=False)
class Can(Typed):
    """`can(action)`"""

    action: symbols.Action
    owner: This | None
    """`self`, in the code of a thing that has the action. Otherwise any thing's copy of the action counts."""
    guarded: bool = False
    """It refuses if the action's conditions read what its seat cannot see."""


@define(eq=False)
class Earlier(Typed):
    """`earlier(value)`"""

    value: Expression
    event: symbols.Event


# Operators


@define(eq=False)
class Not(Typed):
    operand: Expression


@define(eq=False)
class Negate(Typed):
    operand: Expression


@define(eq=False)
class Binary(Typed):
    left: Expression
    right: Expression


ArithmeticOperator = typing.Literal["+", "-", "*", "/", "%"]
OrderOperator = typing.Literal["<", "<=", ">", ">="]


@define(eq=False)
class Arithmetic(Binary):
    operator: ArithmeticOperator


@define(eq=False)
class Combine(Binary):
    """`+` on lists, texts or rolls, and `-` on lists."""

    operator: typing.Literal["+", "-"]


@define(eq=False)
class Logical(Binary):
    operator: typing.Literal["and", "or"]


@define(eq=False)
class Compare(Binary):
    operator: OrderOperator


@define(eq=False)
class Same(Binary):
    """`left is right`"""

    negated: bool = False


@define(eq=False)
class Contains(Binary):
    """`left in right`"""

    negated: bool = False


@define(eq=False)
class Range(Binary):
    """`left..right`"""


@define(eq=False)
class IsKind(Typed):
    thing: Expression
    kind: symbols.Kind
    negated: bool = False


@define(eq=False)
class Conditional(Typed):
    condition: Expression
    chosen: Expression
    otherwise: Expression


# Lists and texts


@define(eq=False)
class Text(Typed):
    parts: tuple[str | Expression, ...]


@define(eq=False)
class MakeList(Typed):
    items: tuple[Expression, ...]


@define(eq=False)
class Clause(Node):
    local: symbols.Local
    source: Expression
    condition: Expression | None = None


@define(eq=False)
class Comprehension(Typed):
    item: Expression
    clauses: tuple[Clause, ...]
    key: Expression | None = None


# Conversions. Each has the span of the expression inside it.


@define(eq=False)
class ZoneAsList(Typed):
    """A zone's present contents."""

    zone: Expression


@define(eq=False)
class Narrow(Typed):
    """A thing that is used as a narrower kind than its declared one, because a test showed it to be so."""

    thing: Expression
    certain: bool
    """Nothing can have changed it since the test. Otherwise its kind is checked again in play."""


# Only passes make these.


@define(eq=False)
class CallRuntime(Typed):
    function: Callable[..., object]
    arguments: tuple[Expression, ...]


@define(eq=False)
class Probe(Typed):
    """Pure code that may see shuffled zones in printed order. A checked game also tries it in other orders."""

    value: Expression
    zones: tuple[symbols.Zone, ...]
    always: bool = False
    """It is tried even in a game that is not checked."""


@define(eq=False)
class ReadShadow(Typed):
    """Who knows the value of a name, or who has been shown a private track. See `runtime/shadows.py`."""

    name: ReadLocal | ReadField | ReadEventValue | ReadPhaseValue | ReadResult


Expression = (
    Invalid
    | Literal
    | Named
    | This
    | ReadLocal
    | ReadOption
    | ReadField
    | ReadZone
    | ReadEventValue
    | ReadPhaseValue
    | ReadResult
    | ReadGame
    | ReadProperty
    | ReadAmount
    | CallDefine
    | Default
    | CallBuiltIn
    | Can
    | Earlier
    | Not
    | Negate
    | Arithmetic
    | Combine
    | Logical
    | Compare
    | Same
    | Contains
    | Range
    | IsKind
    | Conditional
    | Text
    | MakeList
    | Comprehension
    | ZoneAsList
    | Narrow
    | CallRuntime
    | Probe
    | ReadShadow
)
