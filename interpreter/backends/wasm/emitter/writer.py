"""What the emitter knows while it writes one function."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from attrs import define, field

from .... import ir
from ....ir import low
from .. import words
from ..shapes import NEVER, Shape
from .callees import Callee
from .code import Address, Need, Word
from .narrowing import Narrowing, given, without
from .operands import CONSTANT, LOCAL, TEST, Operand

Target = low.Function | Callable[..., object]


class Symbols(ABC):
    """What the functions of one module share."""

    fixed: Mapping[str, object]
    """The attributes of `State` whose values are known."""
    is_profiled: bool
    inlined_sizes: dict[object, int]
    """How long a function's text came out when it was inlined with arguments of certain shapes."""

    @abstractmethod
    def callee(self, target: Target, arguments: int) -> Callee: ...

    @abstractmethod
    def shape_of(self, found: ir.Type, optional: bool) -> Shape: ...


class Written(NamedTuple):
    """The text of some statements."""

    text: str
    goes_on: bool = True
    """Whether the code after them can be reached."""


@define
class Exit:
    """Where a `Return` goes."""

    label: str
    wanted: Shape
    nesting: int
    shape: Shape = NEVER
    """Covers each value that is returned by a jump."""
    is_used: bool = False
    only: Operand | None = None
    """The value, if it is returned at the very end and nowhere else, and so needs no jump."""


@define
class Activation:
    """The function that is being written, or one that is being inlined in it."""

    callee: Callee
    variables: dict[low.Variable, Operand] = field(factory=dict)
    locals: dict[low.Variable, str] = field(factory=dict)
    narrowed: Narrowing = field(factory=dict)


class LoopLabels(NamedTuple):
    again: str
    done: str


class Writer(ABC):
    def __init__(self, symbols: Symbols) -> None:
        self.symbols = symbols
        self.activations: list[Activation] = []
        self.exits: list[Exit] = []
        self.loops: list[LoopLabels] = []
        self.nesting = 0
        """How many branches and loops are around the present statement."""
        self.locals: dict[str, None] = {"$scratch": None}
        """`$scratch` is for a value that is read again before any other code runs."""
        self.temporaries = 0
        """How many are in use. A statement frees those that it took."""
        self.needs: list[Need] = []
        self.reads: dict[str, int] = {}
        self.is_general = True
        self._labels = 0

    @abstractmethod
    def expression(self, node: low.Expression) -> Operand: ...

    @abstractmethod
    def block(self, body: low.Block) -> Written: ...

    @abstractmethod
    def call(self, target: Target, *arguments: Operand) -> Operand: ...

    @property
    def activation(self) -> Activation:
        return self.activations[-1]

    def assume(self, known: Narrowing, condition: low.Expression, outcome: bool) -> None:
        """For the code that follows one outcome of a condition. `known` is what held just after it was worked out."""
        self.activation.narrowed = given(known, condition, outcome, self.activation.callee.changing)

    def lasting(self) -> Narrowing:
        """What will still be known after any code, however it is left."""
        known = self.activation.narrowed
        return known and without(known, self.activation.callee.changing)

    def refer(self, need: Need) -> str:
        self.needs.append(need)
        return f"@{len(self.needs) - 1}"

    def label(self) -> str:
        self._labels += 1
        return f"$l{self._labels}"

    def temporary(self) -> str:
        """Take it before emitting any code that runs while it holds a value, since that code may use the next ones."""
        self.temporaries += 1
        name = f"$t{self.temporaries}"
        self.locals[name] = None
        return name

    def local(self, variable: low.Variable) -> str:
        """Functions that are inlined equally deep never run at once, so they share locals."""
        own = self.activation.locals
        if variable not in own:
            own[variable] = f"$v{len(self.activations)}_{len(own)}"
            self.locals[own[variable]] = None
        return own[variable]

    def word(self, operand: Operand) -> str:
        if operand.form is CONSTANT:
            word = words.plain_word(operand.constant)
            return f"{operand.text} i64.const {self.refer(Word(operand.constant)) if word is None else word}"
        if operand.form is TEST:
            return f"{operand.text} i64.extend_i32_u i64.const {words.FALSE} i64.or"
        return operand.text

    def words(self, operands: Sequence[Operand]) -> str:
        return " ".join([self.word(each) for each in operands])

    def address(self, operand: Operand) -> str:
        """The bottom half of its word."""
        if operand.form is CONSTANT:
            word = words.plain_word(operand.constant)
            address = self.refer(Address(operand.constant)) if word is None else word & words.ADDRESS_MASK
            return f"{operand.text} i32.const {address}"
        return operand.text if operand.form is TEST else f"{operand.text} i32.wrap_i64"

    def held(self, *operands: Operand) -> tuple[str, list[Operand]]:
        """Text that works the operands out in order, and then operands that can be used at will."""
        pushes, pops, found = [], [], []
        for operand in operands:
            if operand.form is CONSTANT:
                pushes.append(operand.text)
                operand = operand._replace(text="") if operand.text else operand
            elif operand.form is not LOCAL:
                name = self.temporary()
                pushes.append(self.word(operand))
                pops.append(f"local.set {name}")
                operand = Operand(f"local.get {name}", operand.shape, LOCAL, None, operand.is_small)
            found.append(operand)
        return " ".join(pushes + pops[::-1]), found
