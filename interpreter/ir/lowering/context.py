"""What lowering knows while it writes one function."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from typing import NamedTuple, Protocol, Self, TypeVar

from ....grammar.source import Span
from ... import ir
from ...runtime import model
from .. import low
from ..order import Demands
from ..passes.guards import add_guards
from ..passes.ordering import settle_order
from ..secrecy import SecretFacts
from .building import At, native
from .layout import Layout

AnyNode = TypeVar("AnyNode", bound=ir.Node)

THIS = ir.Local("self")
"""The key, in `variables`, of the thing that the code belongs to."""
LIVE = ir.Local("live")
"""The key, in `variables`, of the runtime's record of the running rule or action. It holds an ability's arguments."""


class Backend(Protocol):
    def install(self, holder: object, attribute: str, function: low.Function, *, for_people: bool = False) -> None:
        """Makes a record's attribute run a function. Games between bots never call one that is `for_people`."""

    def compile(self, function: low.Function) -> Callable[..., model.Value]:
        """The function, ready to be called."""


class Linkage(ABC):
    """What all the functions of one rulebook share, and how one finds another."""

    def __init__(self, program: ir.Program, demands: Demands | None, backend: Backend) -> None:
        self.program = program
        self.demands = demands
        self.backend = backend
        self.secrets = SecretFacts(program)
        self.kinds = self.secrets.kinds
        self.layout = Layout(program)

    @abstractmethod
    def context(self, mode: ir.Mode = ir.PURE, unit: ir.Unit | None = None, pauses: bool = False) -> "Context": ...

    @abstractmethod
    def define(self, root: ir.Define, mode: ir.Mode) -> low.Function | low.FunctionTable:
        """A define's function, or if it is overridden, that for each kind."""

    @abstractmethod
    def default(self, parameter: ir.Parameter | ir.EventValue, mode: ir.Mode) -> low.Function: ...

    @abstractmethod
    def entry(self, event: ir.Event) -> low.Function:
        """Runs an event. It takes a continuation if the event pauses, a `Live` for an action, and the arguments."""


class Closure(NamedTuple):
    function: low.Function
    """It takes the tuple of locals first."""
    locals: low.Expression


class Context(ABC):
    def __init__(self, linkage: Linkage, mode: ir.Mode, unit: ir.Unit | None, pauses: bool) -> None:
        self.linkage = linkage
        self.program, self.layout = linkage.program, linkage.layout
        self.mode = mode
        self.unit = unit
        self.pauses = pauses
        """The function returns frames to the trampoline."""
        self.variables: dict[ir.Value, low.Variable] = {}
        self.drawer: ir.Local | None = None
        """The player of the innermost loop over players."""
        self.surely_moved: set[ir.Node] = set()
        """See `draws.py`."""

    @abstractmethod
    def expression(self, node: ir.Expression) -> low.Expression: ...

    def optional(self, node: ir.Expression | None) -> low.Expression | None:
        return None if node is None else self.expression(node)

    def prepared(self, node: AnyNode) -> AnyNode:
        """A node of the program, after the passes that this mode needs."""
        if self.linkage.demands is not None:
            node = settle_order(node, self.linkage.demands, self.mode, isinstance(self.unit, ir.Scenario))
        return add_guards(node, self.linkage.secrets) if self.mode.guarded else node

    def bind(self, symbol: ir.Value, optional: bool = True) -> low.Variable:
        variable = self.variables[symbol] = low.Variable(symbol.type, optional, symbol)
        return variable

    def bind_this(self, at: At, kind: ir.Kind | None, thing: low.Expression) -> low.Block:
        if kind is None:
            return ()
        this = self.variables[THIS] = low.Variable(kind, False, THIS)
        return (at.declare(this, at.cast(thing, kind, optional=False)),)

    def bind_live(self, at: At, behaviour: ir.Behaviour, live: low.Variable) -> low.Block:
        """Starts the function of a rule or an action."""
        live.symbol, self.variables[LIVE] = LIVE, live
        return self.bind_this(at, behaviour.kind, at.attribute(live, "owner", optional=True))

    def bind_chosen(self, at: At, action: ir.Event, move: low.Variable) -> low.Block:
        """Binds the `choose` names of a move that has not been made, whose values are not in the state."""
        chosen = tuple([self.bind(value) for value in action.parameters])
        return (low.Unpack(at.span, chosen, at.attribute(move, "values")),)

    def captured(self, nodes: Iterable[ir.Node | None]) -> list[low.Variable]:
        """The variables of this function that some code reads, with their shadows."""
        symbols, shadows = free_symbols(nodes), self.program.secret_flow.shadows
        symbols += [shadows[symbol] for symbol in symbols if symbol in shadows]
        return [self.variables[symbol] for symbol in symbols if symbol in self.variables]

    def closure(
        self,
        span: Span,
        captured: Sequence[low.Variable],
        result: ir.Type | None,
        write: Callable[[Self], low.Block],
        *more: low.Variable,
        optional: bool = True,
    ) -> Closure:
        """A pure function that other code calls later, with the captured variables in one tuple."""
        held, at = native(model.Locals), At(span)

        def body() -> low.Block:
            inner = copy(self)
            inner.mode, inner.pauses = self.mode._replace(decides=None), False
            inner.variables = {variable.symbol: variable for variable in captured if variable.symbol}
            return (low.Unpack(span, tuple(captured), at.value(held)), *write(inner))

        return Closure(low.Function(span, (held, *more), result, body, optional), at.tuple_of(*captured))


def free_symbols(nodes: Iterable[ir.Node | None]) -> list[ir.Value]:
    """The locals, parameters and event values that some code reads and does not itself make, with `THIS` and `LIVE`."""
    read: dict[ir.Value, None] = {}
    made: set[ir.Value] = set()
    for node in ir.walk(*nodes):
        if isinstance(node, ir.ReadLocal):
            read[LIVE if is_ability_parameter(node.local) else node.local] = None
        elif isinstance(node, ir.ReadEventValue):
            read[node.value] = None
        elif isinstance(node, ir.This):
            read[THIS] = None
        elif isinstance(node, ir.Clause):
            made.add(node.local)
    return [symbol for symbol in read if symbol not in made]


def is_ability_parameter(symbol: ir.Value) -> bool:
    return isinstance(symbol, ir.Parameter) and isinstance(symbol.owner, ir.Ability)
