"""The low IR: plain functions over the runtime's records, which a back end translates one node at a time.

Nothing here knows of phases, rules or zones. Every check, step count and pause is spelt out by the time that
`passes.finish` is done, and a node's span is the line to blame if it fails.
"""

from __future__ import annotations

import typing
from collections.abc import Callable

from attrs import define, frozen

from ...grammar.source import Span
from ..runtime.model import State
from ..runtime.secrets import Unseen
from .expressions import Node
from .symbols import Type, Value
from .trees import walk


@frozen
class Native(Type):
    """A type that the runtime has and the language lacks, given as its Python annotation."""

    annotation: object


@frozen
class Items(Type):
    """What a loop goes through. Unlike the language's lists, it may be known to hold no `none`."""

    item: Type
    optional: bool


@frozen
class Buffer(Type):
    """A list that is being built."""

    item: Type


@define(eq=False)
class Variable:
    type: Type
    optional: bool = True
    """It may hold `none`."""
    symbol: Value | None = None
    """The rulebook's name for it."""
    temporary: bool = False
    """It is not read after the next pause, so no continuation keeps it."""


STATE = Variable(Native(State), optional=False)


@define(eq=False, repr=False)
class Function:
    """A function's signature. Its body is lowered only when it is needed, so a large rulebook starts quickly."""

    span: Span
    parameters: tuple[Variable, ...]
    """Those after the state, which every function takes first."""
    result: Type | None
    write: Callable[[], Block]
    optional: bool = True
    """Its result may be `none`."""
    pauses: bool = False
    """It returns the next frame to the trampoline, and may hold `Suspend` statements."""
    steps: int = 0
    """What a call is charged."""
    kept: tuple[Variable, ...] = ()
    """For a continuation, what its frame keeps."""


@define(eq=False)
class Definition:
    function: Function
    body: Block


@define(eq=False)
class FunctionTable:
    """Functions with one signature, by the number of a kind or of a rule."""

    functions: dict[int, Function]


# Expressions


@define(eq=False)
class Constant(Node):
    """A value of the language, with its type, or one of the runtime's records."""

    value: object
    type: Type | None = None


@define(eq=False)
class Read(Node):
    variable: Variable
    present: bool = False
    """The variable is known not to hold `none` here."""


@define(eq=False)
class Keep(Node):
    """Gives the value, and keeps it in a temporary variable for later."""

    variable: Variable
    value: Expression


@define(eq=False)
class Slot(Node):
    """One of the state's values."""

    index: Expression


@define(eq=False)
class Attribute(Node):
    owner: Expression
    name: str
    optional: bool = False


@define(eq=False)
class Item(Node):
    sequence: Expression
    index: Expression
    optional: bool = False


@define(eq=False)
class Cast(Node):
    """Says which type of value a slot or the like holds. It does nothing in play."""

    value: Expression
    type: Type
    optional: bool = True


@define(eq=False)
class Tuple(Node):
    items: tuple[Expression, ...]


@define(eq=False)
class NewBuffer(Node):
    pass


@define(eq=False)
class Length(Node):
    sequence: Expression


@define(eq=False)
class Operation(Node):
    """Arithmetic on whole numbers. Division rounds down, and the remainder has the divisor's sign."""

    operator: typing.Literal["+", "-", "*", "/", "%"]
    left: Expression
    right: Expression
    bounded: bool = False
    """The result is known to fit in 64 bits."""


@define(eq=False)
class Comparison(Node):
    """`is` compares identity and `==` value. `in` looks through a short list."""

    operator: typing.Literal["is", "==", "in", "<", "<=", ">", ">="]
    left: Expression
    right: Expression


@define(eq=False)
class IsNone(Node):
    value: Expression


@define(eq=False)
class Not(Node):
    """As in every test, `none` counts as false."""

    operand: Expression


@define(eq=False)
class Logical(Node):
    """Gives the left side if that settles it, and else the right."""

    operator: typing.Literal["and", "or"]
    left: Expression
    right: Expression


@define(eq=False)
class Conditional(Node):
    condition: Expression
    chosen: Expression
    otherwise: Expression


@define(eq=False)
class Call(Node):
    """A call of one of the runtime's functions, or of the constructor of one of its records."""

    function: Callable[..., object]
    arguments: tuple[Expression, ...]


@define(eq=False)
class CallMethod(Node):
    """The owner and the arguments are known to be what the method takes."""

    owner: Expression
    name: str
    arguments: tuple[Expression, ...]


@define(eq=False)
class Invoke(Node):
    """A call of a function of this IR, in this state or in another."""

    function: Function
    state: Expression
    arguments: tuple[Expression, ...]


@define(eq=False)
class Dispatch(Node):
    table: FunctionTable
    number: Expression
    arguments: tuple[Expression, ...]


@define(eq=False)
class FunctionValue(Node):
    function: Function


@define(eq=False)
class Inline(Node):
    """Statements inside an expression, which gives what they return. They set no variable outside."""

    body: Block
    type: Type
    optional: bool = True


@define(eq=False)
class CheckPresent(Node):
    """Gives the value, or raises a rule error if it is `none`."""

    value: Expression
    owner: str = ""
    member: str = ""
    """If the value is a field's owner: how it is written, and the field's name."""
    cause: str = ""
    """Why the value would be `none`, if that is known. `owner` is then how it is written, even with no `member`."""


@define(eq=False)
class CheckRange(Node):
    """Gives a number that was just worked out, or raises a rule error if it needs more than 64 bits."""

    value: Expression


@define(eq=False)
class CheckDivisor(Node):
    """Gives the value, or raises a rule error if it is zero."""

    value: Expression


Expression = (
    Constant
    | Read
    | Keep
    | Slot
    | Attribute
    | Item
    | Cast
    | Tuple
    | NewBuffer
    | Length
    | Operation
    | Comparison
    | IsNone
    | Not
    | Logical
    | Conditional
    | Call
    | CallMethod
    | Invoke
    | Dispatch
    | FunctionValue
    | Inline
    | CheckPresent
    | CheckRange
    | CheckDivisor
)


# Statements


@define(eq=False)
class Declare(Node):
    """A new variable, which lasts to the end of its block."""

    variable: Variable
    value: Expression


@define(eq=False)
class Unpack(Node):
    """Declares a variable for each item of a tuple, which is known to hold values of their types."""

    variables: tuple[Variable, ...]
    value: Expression


@define(eq=False)
class Assign(Node):
    variable: Variable
    value: Expression


@define(eq=False)
class Store(Node):
    target: Slot | Attribute | Item
    value: Expression


@define(eq=False)
class Evaluate(Node):
    value: Expression


@define(eq=False)
class Branch(Node):
    condition: Expression
    body: Block


@define(eq=False)
class If(Node):
    branches: tuple[Branch, ...]
    otherwise: Block = ()


@define(eq=False)
class Loop(Node):
    """Repeats until a `Break` or a `Return`."""

    body: Block


@define(eq=False)
class ForEach(Node):
    variable: Variable
    source: Expression
    body: Block
    lazy: bool = False
    """The source may be a range, which can be far longer than will ever be read."""
    free: bool = False
    """It is charged no steps."""
    growing: bool = False
    """The body may change the source, as only the runtime's own loops do."""


@define(eq=False)
class Break(Node):
    pass


@define(eq=False)
class Continue(Node):
    pass


@define(eq=False)
class Return(Node):
    value: Expression | None


@define(eq=False)
class Try(Node):
    """Runs `otherwise` if the body raises `caught`. By default that is a read of something that its seat cannot see."""

    body: Block
    otherwise: Block = ()
    caught: type[BaseException] = Unseen
    variable: Variable | None = None
    """It is given what was raised."""


@define(eq=False)
class Charge(Node):
    """Uses up steps, and raises a rule error once too many are used between two decisions."""

    steps: Expression


@define(eq=False)
class Suspend(Node):
    """Puts the continuation of this statement in `then`, and runs a body that returns the next frame.

    The `pauses` pass removes these, so a back end never meets one.
    """

    then: Variable
    body: Block


Statement = (
    Declare
    | Unpack
    | Assign
    | Store
    | Evaluate
    | If
    | Loop
    | ForEach
    | Break
    | Continue
    | Return
    | Try
    | Charge
    | Suspend
)
Block = tuple[Statement, ...]


def blocks_of(node: Statement) -> tuple[Block, ...]:
    match node:
        case If():
            return (*(branch.body for branch in node.branches), node.otherwise)
        case Loop() | ForEach() | Suspend():
            return (node.body,)
        case Try():
            return node.body, node.otherwise
    return ()


def statements_in(body: Block) -> list[Statement]:
    """Those of a block and of the blocks under it, but not those inside expressions."""
    found = [*body]
    for node in found:
        for block in blocks_of(node):
            found += block
    return found


def type_of_items(loop: ForEach) -> Type:
    return Items(loop.variable.type, loop.variable.optional)


def free_variables(body: Block) -> list[Variable]:
    """The variables from outside that a block uses, in order of first use."""
    used: dict[Variable, None] = {}
    declared = {STATE}
    for node in walk(*body):
        if isinstance(node, Read | Assign):
            used[node.variable] = None
        elif isinstance(node, Declare | Keep | ForEach):
            declared.add(node.variable)
        elif isinstance(node, Unpack):
            declared.update(node.variables)
        elif isinstance(node, Suspend):
            declared.add(node.then)
    return [variable for variable in used if variable not in declared]
